"""A model as plain `.ppl` text that keeps its gates, definitions, joint tables and exact fractions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from ppl.formats.export import ROUNDING, Export, in_rows, labels, spell_floats
from ppl.model.events import And, Comparison, Evidence, InStates, Not, Or
from ppl.model.factor import Decimals, Factor, Ratios
from ppl.model.network import Definition, NoisyOr
from ppl.model.notation import spell_event, spell_evidence, spell_name, spell_state, spell_term
from ppl.numerals import format_exact

# As a weight or utility, the language takes 1.023 for ambiguous: it could be a thousand and twenty-three.
_THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9e])")


def write(export: Export) -> str:
    export.require(".ppl", decisions=True, potentials=True, graphs=True, evidence=True)
    writer = _Writer(export)
    sections = ["\n".join(writer.declarations()), *writer.tables(), *writer.weights()]
    if export.evidence:
        observed = spell_evidence(Evidence.of(export.evidence), export.network.variables)
        sections.append(f"observe {', '.join(observed)}")
    return "\n\n".join(sections) + "\n"


class _Writer:
    def __init__(self, export: Export) -> None:
        self.network = export.network
        self.names = [spell_name(variable.name) for variable in self.network.variables]
        self.states = [list(map(spell_state, variable.states)) for variable in self.network.variables]

    def listed(self, variables: Sequence[int]) -> str:
        return ", ".join(self.names[variable] for variable in variables)

    def given(self, parents: Sequence[int]) -> str:
        return f" | {self.listed(parents)}" if parents else ""

    def block(self, head: str, scope: Sequence[int], rows: Sequence[str]) -> str:
        lines = (f"  {label}: {row}\n" for label, row in zip(labels(self.states, scope), rows, strict=True))
        return f"{head} {{\n{''.join(lines)}}}"

    def declarations(self) -> Iterator[str]:
        network = self.network
        in_turn = iter(network.decisions)  # they are taken in the order they are declared
        for variable, table in enumerate(network.tables):
            if variable in network.decisions:
                decision = next(in_turn)
                yield f"decision {self.declared(decision)}{self.given(network.parents[decision])}"
            elif not isinstance(table, Definition):
                yield f"var {self.declared(variable)}"
            elif isinstance(table.formula, InStates | Comparison | Not | And | Or):
                yield f"def {self.names[variable]} = {spell_event(table.formula, network.variables)}"
            else:
                yield f"def {self.names[variable]} = {spell_term(table.formula, network.variables)}"

    def declared(self, variable: int) -> str:
        return f"{self.names[variable]} <{', '.join(self.states[variable])}>"

    def tables(self) -> Iterator[str]:
        network, arrows = self.network, []
        for joint in network.joints:
            scope = joint.table.scope
            yield self.block(f"joint {self.listed(scope)}", scope, _numbers(joint.table.cells))
        settled = {variable for joint in network.joints for variable in joint.table.scope}.union(
            network.decisions
        )
        for variable, (parents, table) in enumerate(zip(network.parents, network.tables, strict=True)):
            if variable in settled:
                continue
            name = self.names[variable]
            if table is None:
                arrows += [f"edges {self.names[parent]} -> {name}" for parent in parents]
            elif isinstance(table, NoisyOr):
                leak = f" leak {format_exact(table.leak)}" if table.leak else ""
                strengths = ", ".join(map(format_exact, table.strengths))
                yield f"cpt {name}{self.given(parents)} noisy_or <{strengths}>{leak}"
            elif isinstance(table, Factor):
                rows = _distributions(table.cells, network.sizes[variable])
                yield (
                    self.block(f"cpt {name}{self.given(parents)}", parents, rows)
                    if parents
                    else f"prior {name} {rows[0]}"
                )
        if arrows:
            yield "\n".join(arrows)

    def weights(self) -> Iterator[str]:
        for table in self.network.potentials:
            yield self.weighed("factor ", table)
        for utility in self.network.utilities:
            yield self.weighed(f"utility {spell_name(utility.name)} | ", utility.table)

    def weighed(self, opening: str, table: Factor) -> str:
        scope, numbers = table.scope, [_THOUSANDS.sub(r"\g<0>0", number) for number in _numbers(table.cells)]
        if not scope:  # a constant, which the language can only hang on a variable
            scope, numbers = (0,), numbers * self.network.sizes[0]
        return self.block(opening + self.listed(scope), scope, numbers)


def _numbers(cells: Ratios | Decimals) -> list[str]:
    if isinstance(cells, Decimals):
        return spell_floats(np.asarray(cells.written, dtype=np.float64))
    spelled = {above: format_exact(Fraction(above, cells.denominator)) for above in set(cells.numerators)}
    return list(map(spelled.__getitem__, cells.numerators))


def _distributions(cells: Ratios | Decimals, width: int) -> list[str]:
    rows = [f"<{row}>" for row in in_rows(_numbers(cells), width, ", ")]
    if isinstance(cells, Decimals):
        written = np.asarray(cells.written).reshape(-1, width)
        for row in np.flatnonzero((abs(written.sum(axis=1) - 1) > ROUNDING) | (written.max(axis=1) > 1)):
            rows[row] = "weights " + _THOUSANDS.sub(r"\g<0>0", rows[row])
    return rows
