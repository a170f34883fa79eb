"""The order of work. Declarations may come in any order, so each kind of statement has its own pass."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ppl.compile import declarations, tables
from ppl.compile.draft import Draft
from ppl.compile.expansion import Imported, Step
from ppl.compile.plain import declare_plain, plain_table
from ppl.compile.scope import NAMES_SEARCHED, Scope, stem_of
from ppl.syntax import in_full, tree

Handler = Callable[[Any, Scope, Draft], object]

# A broken statement of these kinds can't have declared anything.
_ONLY_TABLES = ("prior", "cpt", "joint", "factor", "utility")
_READS_FILES = ("import", "data", "naive_bayes", "learn")


def build(steps: Sequence[Step], scope: Scope, draft: Draft, files: dict[Path, None]) -> None:
    kinds = {type(statement) for statement, _scope in steps}

    def of(*wanted: type) -> list[Step]:
        return [step for step in steps if type(step[0]) in wanted] if kinds.intersection(wanted) else []

    for broken, _scope in of(tree.Broken):
        _allow_for(broken, draft)
    _run(of(*_DECLARE), _DECLARE, draft, _doubt)
    learning = None
    if kinds & {tree.Data, tree.Learn}:
        from ppl.compile.learning import Learning

        learning = Learning(draft, files)
        learning.declare(of(tree.Data), of(tree.Learn))
    if not draft.variables and not draft.vocabulary.doubtful:
        declarations.declare_graph(of(tree.Edges), draft)
    if tree.ProbabilityStatement in kinds:
        from ppl.compile import slides

        declared = len(draft.variables)
        _run(
            of(tree.ProbabilityStatement), {tree.ProbabilityStatement: slides.declare_children}, draft, _doubt
        )
        slides.report_complements(range(declared, len(draft.variables)), draft)
    declarations.define(draft)
    _run(of(tree.Edges), {tree.Edges: declarations.connect}, draft, _excuse)
    _run(of(*_FILL), _FILL, draft, _excuse)
    if learning:
        learning.count()
    if tree.ProbabilityStatement in kinds:
        _slides(of(tree.ProbabilityStatement), scope, draft)
    for child, (_rows, missing) in draft.unfinished.items():
        if stem_of(draft.variables[child].name) not in draft.excused:
            draft.report.add(*missing.diagnostics)
    draft.check()


def _run(
    steps: Iterable[Step],
    handlers: dict[type, Handler],
    draft: Draft,
    after_error: Callable[[Any, Draft], None],
) -> None:
    failed: set[int] = set()  # a statement in a loop is not tried again
    for statement, scope in steps:
        if id(statement) not in failed and not draft.report.attempt(
            statement.span, handlers[type(statement)], statement, scope, draft
        ):
            failed.add(id(statement))
            after_error(statement, draft)


def _plainly(
    quick: Handler, handlers: Callable[[], dict[type, Handler]], after_error: Callable[[Any, Draft], None]
) -> Handler:
    """Whatever the quick reader declines goes the long way, which can say what is wrong."""

    def handle(statement: tree.PlainVar | tree.PlainTable, scope: Scope, draft: Draft) -> None:
        if not quick(statement, scope, draft):
            statements, errors = in_full(statement)
            draft.report.add(*errors)
            for full in statements:
                if isinstance(full, tree.Broken):
                    _allow_for(full, draft)
                else:
                    _run([(full, scope)], handlers(), draft, after_error)

    return handle


def _allow_for(broken: tree.Broken, draft: Draft) -> None:
    stems = set(map(stem_of, broken.names))
    draft.excused |= stems
    if broken.keyword not in _ONLY_TABLES:
        draft.vocabulary.doubtful |= stems
    draft.vocabulary.incomplete |= bool(stems.intersection(_READS_FILES)) and (
        broken.keyword in _READS_FILES or broken.keyword == "for"
    )


def _doubt(statement: Any, draft: Draft) -> None:
    """After an error in a declaration, its names and states are not reported as unknown."""
    draft.vocabulary.incomplete |= isinstance(statement, Imported)
    if not isinstance(statement, Imported):
        own = statement.name if isinstance(statement, tree.Def) else statement
        draft.vocabulary.doubtful.update(stem_of(name.text) for name in tree.names_in(own))


def _excuse(statement: Any, draft: Draft) -> None:
    """After an error in a table, no table is missed for what it names, or may have meant to name."""
    from difflib import get_close_matches

    if isinstance(statement, tree.Decision) or getattr(statement, "kind", None) == "utility":
        return
    named = {tree.TableStatement: "children", tree.WeightTable: "variables", tree.Edges: "arrows"}.get(
        type(statement)
    )
    subjects = getattr(statement, named) if named else statement.head.groups
    declared = draft.vocabulary.families
    for stem in {stem_of(name.text) for name in tree.names_in(subjects)}:
        meant = [stem] if stem in declared else get_close_matches(stem, list(declared)[:NAMES_SEARCHED])
        draft.excused.update(meant or [stem])
        if not meant and not isinstance(statement, tree.ProbabilityStatement):
            draft.vocabulary.doubtful.add(stem)  # it was never declared, which need be said only once


def _slides(steps: Sequence[Step], scope: Scope, draft: Draft) -> None:
    from ppl.compile import slides

    slides.report_undeclared(steps, draft)
    lines: dict[int, list[slides.Line | None]] = {}
    totals: dict[int, list[slides.Line]] = {}

    def read(statement: tree.ProbabilityStatement, own: Scope, _draft: Draft) -> None:
        slides.read_line(statement, own, lines)

    def make(child: int) -> None:
        if found := slides.build(child, [line for line in lines[child] if line], scope, draft):
            totals[child] = found

    _run(steps, {tree.ProbabilityStatement: read}, draft, _excuse)
    for child, own in lines.items():
        name, states = draft.variables[child]
        if not all(own) or not draft.excused.isdisjoint(
            map(stem_of, (name, *states)) if draft.excused else ()
        ):
            draft.excused.add(stem_of(name))
        elif own[0]:
            draft.report.attempt(own[0].span, make, child)
    if totals:
        from ppl.compile.totals import apply_totals

        apply_totals(totals, scope, draft)


_DECLARE: dict[type, Handler] = {
    tree.Var: declarations.declare,
    tree.PlainVar: _plainly(declare_plain, lambda: _DECLARE, _doubt),
    tree.Decision: declarations.declare,
    tree.Def: declarations.declare_definition,
    Imported: declarations.merge,
}
_FILL: dict[type, Handler] = {
    tree.TableStatement: tables.table,
    tree.PlainTable: _plainly(plain_table, lambda: _FILL, _excuse),
    tree.WeightTable: tables.grid,
    tree.Decision: declarations.see,
}
