"""Hugin's NET language, as Hugin, SamIam, bnlearn, gRain and aGrUM write it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from operator import itemgetter

import numpy as np

from ppl import limits
from ppl.diagnostics import Diagnostic, ModelError, Source
from ppl.formats import Loaded
from ppl.formats.draft import PROBLEMS_SHOWN, FileDraft, Kind
from ppl.formats.export import Export, in_rows
from ppl.formats.places import QUOTED, Passage, Place, at, blank, expected, problem, unquote, unsupported
from ppl.formats.renaming import spell
from ppl.i18n import _
from ppl.model.names import listing

_STRING_OR_COMMENT = re.compile(rf"({QUOTED}?)|%[^\n]*", re.S)
_OPENING = re.compile(r'[\s;]*(?:(\w[^{};="]*)\{|\Z)')
# A value runs to its semicolon. aGrUM leaves an interval such as [0;1.5[ unquoted.
_VALUE = rf'[^=;"{{}}]*(?:(?:{QUOTED}|;(?=[-+]?(?:[0-9.][-+0-9.e]*|inf)[][)]))[^=;"{{}}]*)*'
_ATTRIBUTE = re.compile(rf'[\s;]*(?:([^\s=;{{}}"]+)\s*=({_VALUE});|\}})', re.S)
_ITEM = re.compile(rf'{QUOTED}|[^\s(),"]+', re.S)
_POTENTIAL = re.compile(r"potential\s*\(([^|()]*)(?:\|([^|()]*))?\)\s*", re.I)

_KINDS: dict[str, Kind] = {
    "node": "chance",
    "discrete node": "chance",
    "decision": "decision",
    "discrete decision": "decision",
    "utility": "utility",
}
_KEYWORDS = (
    "net|node|discrete|continuous|decision|utility|function|potential|class|instance|temporal|data|states"
)
_NAME = rf"(?!(?:{_KEYWORDS})\Z)[A-Za-z_][A-Za-z0-9_]*"
_STRING = r'[^"\\\x00-\x1f]+'  # not every reader knows escapes


@dataclass(frozen=True, slots=True)
class _Block:
    opening: str  # all before the brace
    place: Place
    attributes: dict[str, re.Match[str]]  # each value is the second group

    def value(self, attribute: str) -> str:
        return self.attributes[attribute][2] if attribute in self.attributes else ""


def read(source: Source) -> Loaded:
    draft = FileDraft(source, weights=True)
    potentials, refused = [], []
    items = cache(_items)  # most nodes share a few lists of states
    for block in _blocks(source):
        if block.opening[:9].lower() == "potential":
            potentials.append(block)
            draft.check_counts(len(potentials), 0, block.place)
            continue
        *words, name = block.opening.split()
        if (kind := " ".join(words).lower()) in _KINDS:
            draft.declare(name, _states(block, items), block.place, _KINDS[kind])
        elif block.opening.lower().split()[0] != "net":
            if not words:
                raise expected("net {, node … {, potential (…) {", source, source.text, block.place().start)
            if words[0].lower() in _KINDS:
                advice = _("rename the node in the program that made this file, or save it as XMLBIF")
                raise problem("syntax", _("a node's name can't hold a space"), block.place, advice)
            refused.append(unsupported(name, kind, block.place))
            if len(refused) == PROBLEMS_SHOWN:
                break
    if refused:
        raise ModelError(*refused)
    empty = [node for block in potentials if (node := _potential(draft, block))]
    if empty:
        message = _("these have no data, so as in Hugin all their entries are taken to be equal: {names}")
        draft.notes.append(
            Diagnostic("no-data", message.format(names=listing(empty)), severity="warning", file=source.name)
        )
    return draft.finish()


def _blocks(source: Source) -> Iterator[_Block]:
    text = source.text
    if "%" in text:
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or blank(found), text)
    position = 0
    while (opening := _OPENING.match(text, position)) and opening[1]:
        words, start = opening[1].rstrip(), opening.start(1)
        block = _Block(words, at(source, start, start + len(words)), {})
        if words.startswith(("class ", "instance ")):  # these have a syntax of their own
            raise ModelError(unsupported(words.split()[1], words.split()[0], block.place))
        position = opening.end()
        while (attribute := _ATTRIBUTE.match(text, position)) and (name := attribute[1]):
            block.attributes[name] = attribute
            position = attribute.end()
        if not attribute:
            raise expected("name = value; }", source, text, position)
        position = attribute.end()
        yield block
    if not opening:
        raise expected("net {, node … {, potential (…) {", source, text, position)


def _items(value: str) -> tuple[str, ...]:
    found = islice(_ITEM.finditer(value), limits.STATES + 2)  # enough to be refused
    return tuple([unquote(item) if item[0] == '"' else item for item in map(itemgetter(0), found)])


def _states(block: _Block, items: Callable[[str], Sequence[str]]) -> Sequence[str]:
    """Hugin leaves the labels of numbered, interval and Boolean nodes empty."""
    labels = items(block.value("states"))
    if labels and all(labels):
        return labels
    values, subtype = items(block.value("state_values")), list(items(block.value("subtype")))
    if subtype == ["interval"]:
        values = [f"{low} - {high}" for low, high in pairwise(values)]
    elif subtype == ["boolean"]:
        values = ["false", "true"]
    if not labels or len(labels) == len(values):
        return values
    return [label or str(index) for index, label in enumerate(labels)]


def _potential(draft: FileDraft, block: _Block) -> str | None:
    """Fill in one table. Returns its node's name if it had no numbers."""
    parts = _POTENTIAL.fullmatch(block.opening)
    if not parts or len(parts[1].split()) != 1:
        message = _("expected {what} here").format(what="potential (Child | Parent …)")
        raise problem("syntax", message, block.place)
    head = draft.head(parts[1].strip(), (parts[2] or "").replace(",", " ").split(), block.place)
    if head.kind == "decision":
        return None
    if data := block.attributes.get("data"):
        numbers = data[2].replace("(", " ").replace(")", " ")
        draft.fill_from(head, Passage(numbers, at(draft.source, *data.span(2))))
        return None
    if formula := block.attributes.get("model_data"):
        raise ModelError(unsupported(head.name, "model_data", at(draft.source, *formula.span(1))))
    draft.check_room(head.rows * head.width, head.place)
    draft.fill(head, np.full(head.rows * head.width, 1 / head.width if head.kind == "chance" else 0.0))
    return head.name


def write(export: Export) -> str:
    export.require("NET", decisions=True)
    network, names = export.network, spell(export, "NET", _NAME, _STRING)
    positions = export.positions()
    top = max(y for _x, y in positions) + 40  # Hugin's y runs upwards
    places = (f"({x} {top - y})" for x, y in positions)
    nodes, potentials = ["net\n{\n  node_size = (120 50);\n}\n"], []

    def node(
        kind: str, name: str, original: str, states: Sequence[str], parents: Sequence[int], rows: list[str]
    ) -> None:
        label = original if re.fullmatch(_STRING, original) else name
        listed = '  states = ("' + '" "'.join(states) + '");\n' if states else ""
        nodes.append(f'{kind} {name}\n{{\n  label = "{label}";\n  position = {next(places)};\n{listed}}}\n')
        given = " | " + " ".join(names.of(parents)) if parents else ""
        data = f"  data = {_nested(rows, [network.sizes[parent] for parent in parents])};\n" if rows else ""
        potentials.append(f"potential ({name}{given})\n{{\n{data}}}\n")

    for variable, parents in enumerate(export.parents()):
        decision = variable in network.decisions
        rows = [] if decision else [f"({row})" for row in export.rows(variable)]
        name, original = names.variables[variable], network.variables[variable].name
        node("decision" if decision else "node", name, original, names.states[variable], parents, rows)
    for name, utility in zip(names.utilities, network.utilities, strict=True):
        original, table = utility.name, utility.table
        values = export.numbers(table, original)
        node("utility", name, original, (), table.scope, values if table.scope else [f"({values[0]})"])
    return "\n".join(nodes + potentials)


def _nested(rows: list[str], sizes: Sequence[int]) -> str:
    """A level of brackets for each parent, the first outermost."""
    for depth, size in reversed(list(enumerate(sizes))):
        rows = [f"({row})" for row in in_rows(rows, size, "\n" + " " * (10 + depth))]
    return rows[0]
