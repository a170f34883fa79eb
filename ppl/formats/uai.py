"""The UAI competition's format: BAYES and MARKOV models, and the evidence file beside one."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from ppl import limits
from ppl.diagnostics import ModelError, Source, Span
from ppl.files import read_source
from ppl.formats import Loaded, TableOrder, bulk
from ppl.formats.draft import FileDraft, Head
from ppl.formats.export import Export, in_rows
from ppl.formats.places import Passage, Place, at, blank, expected, problem
from ppl.i18n import _
from ppl.model.names import listing, unknown_state, unknown_variable
from ppl.model.network import Network

_COMMENT = re.compile(r"#.*|^[ \t]*c\b.*", re.M)
# aGrUM's only mark: it follows each scope with the name of its variable.
_NAMED_SCOPE = re.compile(r"^[0-9][0-9 \t]*#", re.M)


class _Words:
    """The words of a file, taken in turn."""

    def __init__(self, source: Source) -> None:
        text = source.text
        self.source = source
        self.text = _COMMENT.sub(blank, text) if "#" in text or "c" in text else text
        # Commas are no part of the format, and `Passage` would count words apart at them.
        if (stray := max(self.text.find(","), self.text.find("_"))) >= 0:
            advice = _("write decimals with a point: 0.5, not 0,5") if text[stray] == "," else None
            raise problem("not-a-number", _("expected a number here"), at(source, stray, stray + 1), advice)
        self.words = self.text.split(None, 3 * limits.TABLE_CELLS)
        self.locate = Passage(self.text, at(source, 0, len(text))).word
        self.taken = 0

    def place(self, index: int) -> Place:
        return partial(self.locate, index)

    def expected(self, what: str, index: int) -> ModelError:
        position = self.locate(index).start if index < len(self.words) else len(self.text)
        return expected(what, self.source, self.text, position)

    def integer(self) -> int:
        word = self.words[self.taken] if self.taken < len(self.words) else ""
        if not (word.isdecimal() and len(word) < 19):
            raise self.expected(_("a whole number"), self.taken)
        self.taken += 1
        return int(word)

    def integers(self) -> list[int]:
        """A count, and then so many numbers."""
        return [self.integer() for _index in range(self.integer())]

    def floats(self, count: int) -> tuple[bulk.Cells, Callable[[int], Span]]:
        first = self.taken
        self.taken += count
        words = self.words[first : self.taken]
        cells = bulk.to_floats(words)
        if cells is None or len(cells) < count:
            wrong = next((i for i, word in enumerate(words) if bulk.to_floats([word]) is None), count)
            raise self.expected(_("a number"), first + wrong)
        return cells, lambda cell: self.locate(first + cell)

    def end(self) -> None:
        if self.taken < len(self.words):
            raise self.expected(_("the end of the file"), self.taken)


def read(source: Source, order: TableOrder | None = None) -> Loaded:
    words, draft = _Words(source), FileDraft(source)
    kind = words.words[0].upper() if words.words else ""
    if kind not in ("BAYES", "MARKOV"):
        raise words.expected("BAYES / MARKOV", 0)
    words.taken, directed = 1, kind == "BAYES"
    _declare(words, draft, directed)
    heads = [_head(words, draft, directed, number) for number in range(words.integer())]
    by_agrum = directed and "#" in source.text and len(_NAMED_SCOPE.findall(source.text)) >= len(heads)
    tables = []
    for head in heads:
        count = head.rows * head.width
        draft.check_room(count, head.place)
        if (found := words.integer()) != count:
            message = _("the variables of this table call for {count} numbers, not {found}")
            raise problem(
                "table-size", message.format(count=count, found=found), words.place(words.taken - 1)
            )
        cells, locate = words.floats(count)
        tables.append((cells, head.width))
        draft.fill_in_order(head, cells, locate, order or (None if by_agrum else "standard"))
    words.end()
    if not directed:
        # A variable that is in no factor is free: each of its states weighs 1.
        for variable in sorted(set(draft.index.values()).difference(*(head.parents for head in heads))):
            head = draft.potential(str(variable), [str(variable)], words.place(2 + variable))
            draft.fill(head, np.ones(head.rows))
    try:
        return draft.finish()
    except ModelError as error:
        advice = _("if these tables are weights and not probabilities, change BAYES to MARKOV")
        if all(np.allclose(cells.reshape(width, -1).sum(axis=0), 1) for cells, width in tables):
            advice = _("these tables are in pgmpy's own order, which is not UAI's: save the network as BIF")
        advised = (replace(d, help=advice) if d.code == "row-sum" else d for d in error.diagnostics)
        raise ModelError(*advised) from None


def _declare(words: _Words, draft: FileDraft, directed: bool) -> None:
    count = words.integer()
    draft.check_counts(count, 0, words.place(1))
    sizes = [words.integer() for _variable in range(count)]
    largest = max(sizes, default=0)
    draft.check_counts(count, largest, words.place(2 + sizes.index(largest) if sizes else 1))
    draft.check_room(sum(sizes), words.place(2))
    states = tuple(map(str, range(largest)))
    for variable, size in enumerate(sizes):
        draft.declare(
            str(variable), states[:size], words.place(2 + variable), "chance" if directed else "potential"
        )


def _head(words: _Words, draft: FileDraft, directed: bool, number: int) -> Head:
    first = words.taken
    scope = list(map(str, words.integers()))
    if not directed:
        return draft.potential(f"#{number}", scope, words.place(first))
    if not scope:
        raise words.expected(_("a table over at least one variable"), first)
    return draft.head(scope[-1], scope[:-1], words.place(first))


def evidence_paths(model: Path) -> tuple[Path, Path]:
    plain = model.with_suffix("") if model.suffix.lower() == ".gz" else model
    return plain.with_name(plain.name + ".evid"), plain.with_suffix(".evid")


def find_evidence(model: Path) -> Path | None:
    return next((path for path in evidence_paths(model) if path.is_file()), None)


def read_evidence(source: Source, network: Network) -> dict[int, int]:
    words = _Words(source)
    if not words.words:
        return {}
    # The form of 2010 starts with a number of samples, which makes the count of words even.
    if len(words.words) % 2 == 0 and words.words[0] == "1":
        words.taken = 1
    evidence: dict[int, int] = {}
    count = words.integer()
    if len(words.words) != words.taken + 2 * count:
        message = _(
            "an evidence file should hold a count, and then so many pairs of a variable and its state"
        )
        advice = _("if it holds several samples, keep only one")
        raise problem("evidence-count", message, words.place(words.taken - 1), advice)
    for _pair in range(count):
        place = words.place(words.taken)
        variable, state = words.integer(), words.integer()
        if variable >= len(network.variables):
            raise ModelError(unknown_variable(str(variable), network.index, place()))
        if state >= network.sizes[variable]:
            raise ModelError(
                unknown_state(str(state), network.variables[variable], words.locate(words.taken - 1))
            )
        if evidence.setdefault(variable, state) != state:
            message = _("variable {name} is observed in two different states").format(name=variable)
            raise problem("conflicting-evidence", message, place)
    return evidence


def write(export: Export) -> str:
    export.require("UAI", potentials=True, evidence=True)
    network = export.network
    directed = [variable for variable, table in enumerate(network.tables) if table is not None]
    scopes = [(*network.parents[variable], variable) for variable in directed]
    tables = list(map(export.rows, directed))
    for potential in network.potentials:
        scopes.append(potential.scope)
        numbers = export.numbers(potential, listing(export.names(potential.scope)))
        tables.append(in_rows(numbers, network.sizes[potential.scope[-1]] if potential.scope else 1))
    lines = ["MARKOV" if network.potentials else "BAYES", str(len(network.sizes)), _spaced(*network.sizes)]
    lines += [str(len(scopes)), *(_spaced(len(scope), *scope) for scope in scopes)]
    for scope, rows in zip(scopes, tables, strict=True):
        lines += ["", str(math.prod(network.sizes[variable] for variable in scope)), *rows]
    _report_losses(export)
    _write_evidence(export)
    return "\n".join([*lines, ""])


def _spaced(*numbers: int) -> str:
    return " ".join(map(str, numbers))


def _report_losses(export: Export) -> None:
    network = export.network
    numbered = (
        (variable.name, *variable.states) == tuple(map(str, (index, *range(len(variable.states)))))
        for index, variable in enumerate(network.variables)
    )
    if not all(numbered):
        changes = listing([f"{variable.name} -> {index}" for index, variable in enumerate(network.variables)])
        message = _(
            "UAI has no names, so variables and states were renamed 0, 1, … in declared order: {changes}"
        )
        export.warn("renamed", message.format(changes=changes))
    if network.potentials and any(network.parents):
        message = _("UAI can't mix arrows with undirected factors, so every table was written as a factor")
        export.warn("arrows-left-out", message)


def _write_evidence(export: Export) -> None:
    if export.evidence:
        pairs = chain.from_iterable(export.evidence.items())
        export.beside[evidence_paths(export.path)[0]] = _spaced(len(export.evidence), *pairs) + "\n"
    elif (old := find_evidence(export.path)) and read_source(old).text.strip() not in ("", "0"):
        message = _("{name} was already there, and will be read as this model's evidence")
        export.warn("old-evidence", message.format(name=old.name))
