"""A model's givens as its author stated them. Nothing computed from them appears, so no key can."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.assignment.questions import plain_constants
from grader.assignment.texts import spell, with_values
from ppl import limits
from ppl.compile.constants import number_of
from ppl.diagnostics import Error
from ppl.files import read_source
from ppl.formats import format_of
from ppl.i18n import _, current_language
from ppl.model.names import match_name
from ppl.model.variable import Variable
from ppl.numerals import read_numeral
from ppl.program import Program
from ppl.render.decimals import local_number
from ppl.sheets.sheet import read_sheet
from ppl.syntax import in_full, parse, tree

_MENTION = re.compile(
    r"(\d{1,30}(?:[.,]\d{1,30})?)(?:\s*/\s*([1-9]\d{0,30}))?\s*(%|per ?[sc]ent?)?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class StatedTable:
    """A line, or a table under that line."""

    line: str
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    numbers: tuple[tuple[Fraction, ...], ...] = ()  # what a text must mention to replace it: one of each
    always: bool = False  # a graph or data: we can't tell whether a text says it
    file: str = ""  # too large to print, so students need the file


def givens_of(
    statements: Iterable[tree.Statement], program: Program, folder: Path | None
) -> list[StatedTable]:
    return list(_StatementReader(program, folder).read(statements))


def stated_in(text: str, givens: Sequence[StatedTable]) -> bool:
    """Whether the text mentions each number as often as the givens do."""
    mentions = Counter(
        read_numeral(number + "%" * bool(percent)).value / int(below or 1)
        for number, below, percent in _MENTION.findall(text)
    )
    for spellings in sorted((numbers for given in givens for numbers in given.numbers), key=len):
        if (found := next((number for number in spellings if mentions[number] > 0), None)) is None:
            return False
        mentions[found] -= 1
    return True


class _StatementReader:
    def __init__(self, program: Program, folder: Path | None) -> None:
        self._program, self._folder = program, folder or Path()
        self._plain = plain_constants(program)

    def read(self, statements: Iterable[tree.Statement]) -> Iterator[StatedTable]:
        for node in statements:
            if isinstance(node, tree.PlainVar | tree.PlainTable):
                yield from self.read(in_full(node)[0])
            elif isinstance(node, tree.Var | tree.Decision):
                yield from self._variables(node)
            elif isinstance(node, tree.ProbabilityStatement):
                line = f"{self._typed(node.head)} = {self._number(node.value)}"
                yield StatedTable(line, numbers=self._needed(node.value))
            elif isinstance(node, tree.TableStatement):
                yield self._table(node)
            elif isinstance(node, tree.WeightTable):
                yield self._grid(node)
            elif isinstance(node, tree.Def):
                yield StatedTable(f"{self._typed(node.name)} = {self._typed(node.formula)}")
            elif isinstance(node, tree.Edges):
                arrows = (f"{self._typed(parent)} → {self._typed(child)}" for parent, child in node.arrows)
                yield StatedTable(", ".join(arrows), always=True)
            elif isinstance(node, tree.Data):
                yield self._data(node)
            elif isinstance(node, tree.Learn):
                yield StatedTable(self._typed(node), always=True)
            elif isinstance(node, tree.Import):
                yield from self._imported(node.path.text)
            elif isinstance(node, tree.For):
                head = _("for each {name} in {values}:").format(
                    name=node.name.text, values=self._typed(node.values)
                )
                yield from (replace(given, line=f"{head} {given.line}") for given in self.read(node.body))

    def _variables(self, node: tree.Var | tree.Decision) -> Iterator[StatedTable]:
        names = ", ".join(map(self._typed, node.names))
        states = ", ".join(map(self._typed, node.states.entries)) if node.states else "T, F"
        if isinstance(node, tree.Decision):
            line = _("Decision {names}: {states}").format(names=names, states=states)
            seen = _("after seeing {names}").format(names=", ".join(map(self._typed, node.seen)))
            yield StatedTable(f"{line} ({seen})" if node.seen else line)
        elif node.states:
            yield StatedTable(f"{names} ∈ {{{states}}}")

    def _table(self, node: tree.TableStatement) -> StatedTable:
        parents = tuple(map(self._typed, node.parents))
        head = (
            f"P({', '.join(map(self._typed, node.children))}{' | ' if parents else ''}{', '.join(parents)})"
        )
        if isinstance(node.body, tree.Gate):
            gate = node.body
            line = f"{head}: noisy-OR ({self._number(gate.strengths)})"
            numbers = self._needed(gate.strengths, whole=True)
            if gate.leak is not None:
                line += ", " + _("leak {chance}").format(chance=self._number(gate.leak))
                numbers += self._needed(gate.leak)
            return StatedTable(line, numbers=numbers)
        rows = node.body.rows if isinstance(node.body, tree.Rows) else (tree.Row((), node.body, node.span),)
        cells = [self._by_state(row.value, node.children[0]) for row in rows]
        columns = tuple(dict.fromkeys(column for row in cells for column in row))
        body = tuple(
            (*self._keys(row, parents), *(own.get(column, "") for column in columns))
            for row, own in zip(rows, cells, strict=True)
        )
        return StatedTable(
            head, (*parents, *columns), body, tuple(n for row in rows for n in self._needed(row.value))
        )

    def _by_state(self, value: tree.Expression, child: tree.Name) -> dict[str, str]:
        variable, name = self._variable(child), self._typed(child)
        if variable and isinstance(value, tree.Vector) and not value.weights:
            states = [
                e.label.text if e.label else s for e, s in zip(value.entries, variable.states, strict=False)
            ]
            return {
                f"{name} = {state}": self._number(e.value)
                for state, e in zip(states, value.entries, strict=False)
            }
        if variable and variable.true_state is not None and self._value(value) is not None:
            return {f"{name} = {variable.states[variable.true_state]}": self._number(value)}
        return {name: self._number(value)}

    def _grid(self, node: tree.WeightTable) -> StatedTable:
        names, rows = tuple(map(self._typed, node.variables)), node.body.rows
        values = [self._value(row.value) for row in rows]
        if node.kind == "joint":
            counts = all(value is not None and value.denominator == 1 for value in values)
            line, column = _("Joint table"), _("Count") if counts else _("Probability")
        elif node.kind == "utility":
            line, column = _("Utility table"), node.name.text if node.name else _("Utility")
        else:
            line, column = _("Factor"), _("Weight")
        body = tuple((*self._keys(row, names), self._number(row.value)) for row in rows)
        return StatedTable(line, (*names, column), body, tuple((abs(value),) for value in values if value))

    def _data(self, node: tree.Data) -> StatedTable:
        if node.path is None:
            header, *rows = [tuple(cell.text for cell in row) for row in node.rows]
        else:
            sheet = read_sheet(self._folder / node.path.text)
            header, rows = tuple(sheet.header), [tuple(row.cells) for row in sheet.rows]
            if len(rows) > limits.GIVENS_ROWS:
                return _in_file(node.path.text)
        return StatedTable(_("Data: {name}").format(name=node.name.text), header, tuple(rows), always=True)

    def _imported(self, name: str) -> Iterable[StatedTable]:
        path = self._folder / name
        if format_of(path) is None:
            givens = givens_of(parse(read_source(path)), self._program, path.parent)
            if sum(len(given.rows) or 1 for given in givens) <= limits.GIVENS_ROWS:
                return givens
        return [_in_file(name)]

    def _keys(self, row: tree.Row, names: Sequence[str]) -> list[str]:
        if row.keys is None:
            return [_("otherwise"), *[""] * len(names)][: len(names)]
        named = {match_name(key.label.span.text, names): key for key in row.keys if key.label}
        rest = iter(key for key in row.keys if not key.label)
        keys = [named.get(name) or next(rest, None) for name in names]
        if len(row.keys) != len(names) or None in keys:
            return [", ".join(map(self._typed, row.keys)), *[""] * len(names)][: len(names)]
        return [self._typed(key.value) for key in keys if key]

    def _variable(self, name: tree.Name) -> Variable | None:
        network = self._program.network
        if name.subscript is not None:
            return next((v for v in network.variables if v.name.startswith(f"{name.text}[")), None)
        found = match_name(name.text, network.index)
        return None if found is None else network.variables[network.index[found]]

    def _needed(self, node: tree.Expression, whole: bool = False) -> tuple[tuple[Fraction, ...], ...]:
        """A text may give a chance by its complement, and may leave out the last of a distribution."""
        nodes = [entry.value for entry in node.entries] if isinstance(node, tree.Vector) else [node]
        values = [value for node in nodes if (value := self._value(node)) is not None]
        whole = whole or (isinstance(node, tree.Vector) and node.weights)
        if len(nodes) <= 2 and not whole:
            return tuple((value, 1 - value) for value in values[:1] if 0 < value < 1)
        return tuple((value,) for value in values[: len(nodes) - (not whole)] if value)

    def _value(self, node: tree.Expression) -> Fraction | None:
        try:
            return number_of(node, self._program.constants)
        except Error:  # `uniform`, `_`, a list, or a formula over a loop's counter
            return None

    def _number(self, node: tree.Expression) -> str:
        language = current_language()
        if isinstance(node, tree.Vector):
            entries = ((f"{e.label.text}: " if e.label else "") + self._number(e.value) for e in node.entries)
            return (" : " if node.weights else "; ").join(entries)
        if isinstance(node, tree.Name) and node.text.lower() in ("_", "uniform"):
            return _("the rest") if node.text == "_" else _("all equally likely")
        value = self._value(node) if tree.names_in(node) else None
        return (
            self._typed(node).replace(".", local_number(".", language))
            if value is None
            else spell(value, language)
        )

    def _typed(self, node: tree.Expression | tree.Entry | tree.Learn) -> str:
        text = with_values(node, self._plain)
        return " ".join(re.sub(r"(#|\s//).*\n", " ", text).split())  # a comment may give the answer away


def _in_file(name: str) -> StatedTable:
    return StatedTable(_("See the file {name}.").format(name=Path(name).name), always=True, file=name)
