"""How much of the reference a submitted model gets right, and where it differs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from grader.closeness import as_written, is_within, passes, stands_for
from grader.keys import Tolerance
from grader.mistakes.asked import same
from grader.models.align import Conditional, Pair, conditional, marginal, rows_of, with_tables
from ppl.diagnostics import QueryError
from ppl.i18n import _, ngettext
from ppl.model.names import listing
from ppl.numerals import Printed, format_number
from ppl.render.decimals import local_number

_FAULTS_SHOWN = 6
_COPIED_DECIMALS = 3


@dataclass(frozen=True, slots=True)
class _Tally:
    right: int
    total: int
    faults: list[str]


def compare(pair: Pair, structure: bool, tolerance: Tolerance | None) -> tuple[Fraction, str]:
    """The share earned and a note. Variables, arrows and rows weigh the same."""
    variables, arrows, utilities = _variables(pair), _arrows(pair), _utilities(pair, tolerance)
    rows = _rows(pair, tolerance)
    if (arrows.faults or rows.faults) and not variables.faults and _same_joint(pair, tolerance):
        rows = _Tally(rows.total, rows.total, [])
        arrows = arrows if structure else _Tally(arrows.total, arrows.total, [])
    tallies = [tally for tally in (variables, arrows, rows, utilities) if tally.total]
    share = sum((Fraction(tally.right, tally.total) for tally in tallies), Fraction(0)) / len(tallies)
    faults = [fault for tally in tallies for fault in tally.faults]
    if (more := len(faults) - _FAULTS_SHOWN) > 0:
        message = ngettext("There is {count} more difference.", "There are {count} more differences.", more)
        faults[_FAULTS_SHOWN:] = [message.format(count=more)]
    return share, " ".join(faults)


def _variables(pair: Pair) -> _Tally:
    faults = []
    for variable, (name, states) in enumerate(pair.variables):
        if variable not in pair.submitted.parents:
            faults.append(_("The variable {name} is missing.").format(name=name))
        elif variable not in pair.reference.parents:
            faults.append(_("The variable {name} does not belong in the model.").format(name=name))
        elif variable in pair.misfits:
            faults.append(
                _("{name} should have the states {states}.").format(name=name, states=listing(states))
            )
    return _Tally(len(pair.variables) - len(faults), len(pair.variables), faults)


def _arrows(pair: Pair) -> _Tally:
    wanted, drawn = (
        {(parent, child) for child, parents in model.parents.items() for parent in parents}
        for model in (pair.reference, pair.submitted)
    )
    faults = []
    for parent, child in sorted(wanted ^ drawn):
        if (parent, child) in drawn:
            turned = (child, parent) in wanted
            message = (
                _("The arrow {arrow} points the wrong way.")
                if turned
                else _("The arrow {arrow} does not belong.")
            )
        elif (child, parent) in drawn:
            continue
        else:
            message = _("The arrow {arrow} is missing.")
        faults.append(message.format(arrow=f"{pair.variables[parent].name} → {pair.variables[child].name}"))
    return _Tally(len(wanted & drawn), len(wanted & drawn) + len(faults), faults)


def _rows(pair: Pair, tolerance: Tolerance | None) -> _Tally:
    right, total, faults = 0, 0, []
    for variable, wanted in pair.reference.tables.items():
        name, rows = pair.variables[variable].name, rows_of(pair.variables, wanted.scope[:-1])
        total += len(rows)
        if (given := pair.submitted.tables.get(variable)) is None:
            if variable in pair.submitted.parents and not pair.misfits:
                faults.append(_("{name} has no table.").format(name=name))
            continue
        wrong = {
            tuple(row[v] for v in wanted.scope[:-1]): row
            for row in _wrong_rows(pair, wanted, given, tolerance)
        }
        right += len(rows) - len(wrong)
        # With other parents the rows can't agree, and the arrow is the thing to mend.
        if set(given.scope) == set(wanted.scope):
            faults += [_wrong_row(pair, given, row) for row in wrong.values()]
        elif wrong:
            faults.append(_("The table of {name} has the wrong parents.").format(name=name))
    return _Tally(right, total, faults)


def _wrong_rows(
    pair: Pair, wanted: Conditional, given: Conditional, tolerance: Tolerance | None
) -> Iterator[dict[int, int]]:
    """The states of the parents, of either table, at which the two disagree."""
    child = wanted.scope[-1]
    parents = list(dict.fromkeys(wanted.scope[:-1] + given.scope[:-1]))
    for states in rows_of(pair.variables, parents):
        row = dict(zip(parents, states, strict=True))
        if not _row_passes(_row(pair, given, row, child), _row(pair, wanted, row, child), tolerance):
            yield row


def _row(pair: Pair, table: Conditional, parents: Mapping[int, int], child: int) -> list[Fraction]:
    return [table.at({**parents, child: state}) for state in range(len(pair.variables[child].states))]


def _written(value: Fraction) -> Printed:
    """The compiler keeps no trailing zeros, so 0.2 is taken as 0.20."""
    decimals = as_written(value).decimals
    return Printed(value, None if decimals is None else max(decimals, 2))


def _row_passes(given: Sequence[Fraction], wanted: Sequence[Fraction], tolerance: Tolerance | None) -> bool:
    if given == wanted:
        return True
    pairs = [(_written(value), target) for value, target in zip(given, wanted, strict=True)]
    if tolerance:
        return all(passes(written, target, tolerance, True) for written, target in pairs)
    # Short decimals are copied from the question, so nothing excuses 0.302 for 0.3. Others are worked out.
    copied = all(10**_COPIED_DECIMALS % target.denominator == 0 for target in wanted)
    if not copied and all(passes(written, target, None, True) for written, target in pairs):
        return True
    # A row must add up to 1, so in <0.33, 0.33, 0.34> one entry takes up the others' rounding.
    rest = [(written.value, target) for written, target in pairs if not stands_for(written, target)]
    return len(rest) <= 1 and all(
        target == max(wanted) or is_within(value, target, target / 20) for value, target in rest
    )


def _spell(pair: Pair, states: Mapping[int, int]) -> str:
    return ", ".join(f"{pair.variables[v].name}={pair.variables[v].states[s]}" for v, s in states.items())


def _wrong_row(pair: Pair, given: Conditional, parents: Mapping[int, int]) -> str:
    name, states = pair.variables[child := given.scope[-1]]
    row = f"P({name} | {_spell(pair, parents)})" if parents else f"P({name})"
    numbers = [
        f"{s}: {format_number(p, 6)}" for s, p in zip(states, _row(pair, given, parents, child), strict=True)
    ]
    return _("The row {row} is not right: it has <{numbers}>.").format(row=row, numbers=listing(numbers))


def _utilities(pair: Pair, tolerance: Tolerance | None) -> _Tally:
    """Only their sum counts, however it is split among tables."""
    wanted, given = pair.reference.utilities, pair.submitted.utilities
    scope = sorted({variable for table in wanted + given for variable in table.scope})
    rows = (
        [dict(zip(scope, states, strict=True)) for states in rows_of(pair.variables, scope)] if wanted else []
    )
    faults = []
    for row in rows:
        value, target = (sum((table.at(row) for table in tables), Fraction(0)) for tables in (given, wanted))
        if not passes(as_written(value), target, tolerance, False):
            message = _("The utility for {row} is not right: it is {value}.")
            faults.append(message.format(row=_spell(pair, row), value=local_number(format_number(value))))
    return _Tally(len(rows) - len(faults), len(rows), faults)


def _same_joint(pair: Pair, tolerance: Tolerance | None) -> bool:
    """Whether the student's arrows can carry the reference's distribution, and their rows are its rows.

    No joint table is built. Two networks are one distribution if they agree on the marginal of each family
    that either has, since then each gives the other the same expected log-probability as itself.
    """
    network, reference, submitted = pair.network, pair.reference, pair.submitted
    redrawn = [v for v, parents in reference.parents.items() if set(parents) != set(submitted.parents[v])]
    if reference.tables.keys() != submitted.tables.keys() or not reference.tables.keys() >= set(redrawn):
        return False
    with suppress(QueryError):  # marginals that depend on a decision have no value
        families = {v: marginal(network, submitted.tables[v].scope) for v in redrawn}
        ideal = {v: conditional(family, network.sizes[v]) for v, family in families.items()}
        for variable, given in submitted.tables.items():
            wrong = list(_wrong_rows(pair, ideal.get(variable, reference.tables[variable]), given, tolerance))
            # A row that can never occur has no bearing on the distribution.
            if wrong and (len(given.scope) == 1 or any(map(marginal(network, given.scope[:-1]).at, wrong))):
                return False
        rebuilt = with_tables(network, ideal)
        checks = [*families.values(), *(marginal(network, reference.tables[v].scope) for v in redrawn)]
        return all(
            all(map(same, c.cells.values(), marginal(rebuilt, c.scope).cells.values())) for c in checks
        )
    return False
