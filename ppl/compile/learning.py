"""`learn` and `naive_bayes`: tables and features by counting."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ppl import limits
from ppl.compile.constants import full_name
from ppl.compile.datasets import MISSING, Dataset, dataset
from ppl.compile.draft import Draft
from ppl.compile.expansion import Step
from ppl.compile.report import AlreadyReported, first_at, past_limit
from ppl.compile.rows import spell_row
from ppl.compile.scope import Scope, is_word, once_each, stem_of
from ppl.compile.tables import normalised
from ppl.diagnostics import Diagnostic, Error, ModelError, Span
from ppl.i18n import _
from ppl.model.factor import Factor, Ratios
from ppl.model.features import Gaussian, Words, split_words
from ppl.model.names import match_name, suggestion, unknown_state
from ppl.model.network import Counts
from ppl.model.notation import spell_name
from ppl.model.table import Domain
from ppl.model.variable import Variable
from ppl.syntax import tree

_NAIVE_BAYES_ONLY = ("ignore", "gaussian", "words", "variance")
_IDENTIFIER_ROWS = 5  # in fewer rows, a column may well never repeat a value


@dataclass(frozen=True, slots=True)
class Recipe:
    """One statement, with its columns found."""

    statement: tree.Learn
    data: Dataset
    families: list[tuple[str, ...]]  # for each table, the columns of its parents and then its own
    features: dict[str, str]  # column -> "gaussian" or "words"
    smoothing: Fraction
    smooth_prior: bool
    population: bool


class Learning:
    """Columns become variables first; their tables are counted once every variable has its states."""

    def __init__(self, draft: Draft, files: dict[Path, None]) -> None:
        self.draft, self.files = draft, files
        self.datasets: dict[str, Dataset | None] = {}
        self.places: dict[str, Span] = {}
        self.plans: list[tuple[Recipe, Scope]] = []
        self.undeclared: set[int] = set()  # variables whose states come from the data

    def declare(self, data: Sequence[Step], learners: Sequence[Step]) -> None:
        attempt = self.draft.report.attempt
        for statement, scope in data:
            attempt(statement.span, self._read, statement, scope)
        for statement, scope in learners:
            if not attempt(statement.span, self._plan, statement, scope):
                self.draft.vocabulary.incomplete = True

    def count(self) -> None:
        for plan, scope in self.plans:
            if not self.draft.report.attempt(plan.statement.span, self._count, plan, scope):
                self.draft.excused.update(stem_of(family[-1]) for family in plan.families)
                scope.vocabulary.doubtful.update(map(stem_of, plan.features))

    def _read(self, statement: tree.Data, scope: Scope) -> None:
        name, span = full_name(statement.name, scope.constants), statement.name.span
        if name in self.datasets:
            raise ModelError.of(
                "duplicate-name",
                _("{name} is declared twice").format(name=name),
                span,
                first_at(self.places[name], span),
            )
        self.datasets[name], self.places[name] = None, span
        self.datasets[name] = dataset(statement, scope, self.files, self.draft.report)

    def _dataset(self, node: tree.Name, scope: Scope) -> Dataset:
        typed = full_name(node, scope.constants)
        if (name := match_name(typed, self.datasets)) is None and not scope.vocabulary.incomplete:
            advice = suggestion(typed, self.datasets) or _(
                'name it first: data d "file.csv", and then write from d'
            )
            raise ModelError.of(
                "unknown-data", _("there is no data called {name}").format(name=typed), node.span, advice
            )
        if name is None or (data := self.datasets[name]) is None:
            raise AlreadyReported
        return data

    def _plan(self, statement: tree.Learn, scope: Scope) -> None:
        data, options = (
            self._dataset(statement.data, scope),
            once_each(statement.options, ("ignore", "gaussian", "words")),
        )
        roles: dict[str, str] = {}

        def columns(nodes: Sequence[tree.Expression], role: str) -> list[str]:
            found = []
            for node in nodes:
                assert isinstance(node, tree.Name)
                for column in (data.column(name, node.span) for name in scope.names(node)):
                    if column in roles:
                        message = _("the column {name} is named twice in this statement").format(name=column)
                        raise ModelError.of("repeated-variable", message, node.span)
                    roles[column] = role
                    found.append(column)
            return found

        children, parents = columns([statement.child], "child"), columns(statement.parents, "parent")
        families = [(*parents, child) for child in children]
        for word, option in options.items():
            if word in _NAIVE_BAYES_ONLY and not statement.naive_bayes:
                raise ModelError.of(
                    "unknown-option",
                    _("{word} goes with naive_bayes, not with learn").format(word=word),
                    option.span,
                )
            if word in ("ignore", "gaussian", "words"):
                columns(option.values, word)
        if statement.naive_bayes:
            full_name(statement.child, scope.constants)  # a class is one column
            families += [(children[0], column) for column in data.columns if column not in roles]
        smoothing = scope.number(options["smoothing"].values[0]) if "smoothing" in options else Fraction(0)
        if smoothing < 0:
            raise ModelError.of("negative", _("smoothing can't be negative"), options["smoothing"].span)
        variance = options.get("variance")
        if variance and not is_word(variance.values[0], "population", "sample"):
            raise ModelError.of(
                "unknown-option", _("the variance is population or sample"), variance.values[0].span
            )
        if smoothing and not statement.naive_bayes and not parents and "smooth_prior" not in options:
            message = _("a table without parents is not smoothed")
            span = options["smoothing"].span
            self.draft.report.add(
                Diagnostic("unsmoothed-prior", message, span, _("add smooth_prior to smooth it"), "warning")
            )
        for column in dict.fromkeys(column for family in families for column in family):
            scope.budget.spend(statement.span, len(data.columns[column]))
            self._declare_column(column, data, statement, scope)
        features = {column: role for column, role in roles.items() if role in ("gaussian", "words")}
        scope.vocabulary.feature_names += features
        population = bool(variance and is_word(variance.values[0], "population"))
        self.plans.append(
            (
                Recipe(statement, data, families, features, smoothing, "smooth_prior" in options, population),
                scope,
            )
        )

    def _declare_column(self, column: str, data: Dataset, statement: tree.Learn, scope: Scope) -> None:
        index, cells = scope.vocabulary.match(column), data.columns[column]
        if index is not None and column != scope.variables[index].name in data.columns:
            index = None  # two columns that differ only in case
        if index is not None and index not in self.undeclared:
            return
        if stem_of(column) in scope.vocabulary.doubtful:
            raise AlreadyReported
        states: dict[str, str] = {}
        for cell in (*(scope.variables[index].states if index is not None else ()), *dict.fromkeys(cells)):
            if cell not in MISSING:
                states.setdefault(cell.casefold(), cell)
        if not states:
            raise ModelError.of(
                "no-data", _("the column {name} has no values").format(name=column), statement.span
            )
        if len(states) > limits.STATES:
            raise past_limit(_("a variable can have at most {limit} states"), limits.STATES, statement.span)
        if statement.naive_bayes and len(states) == len(cells) >= _IDENTIFIER_ROWS:
            message = _("no value repeats in the column {name}, so each is a state seen once").format(
                name=column
            )
            advice = _(
                "add ignore {name} if it only numbers the rows, or gaussian {name} if it is a measurement"
            )
            warning = Diagnostic(
                "identifier-column",
                message,
                statement.span,
                advice.format(name=spell_name(column)),
                "warning",
            )
            self.draft.report.add(warning)
        if index is None:
            named = (
                node
                for node in (statement.child, *statement.parents)
                if node.text.casefold() == column.casefold()
            )
            self.undeclared.add(
                self.draft.declare(Variable(column, tuple(states.values())), next(named, statement).span)
            )
        else:
            scope.variables[index] = scope.variables[index]._replace(states=tuple(states.values()))

    def _count(self, plan: Recipe, scope: Scope) -> None:
        draft, span = self.draft, plan.statement.span
        index = {column: scope.vocabulary.find(column, span) for family in plan.families for column in family}
        coded = {column: _coded(plan.data, column, scope.variables[index[column]], scope) for column in index}
        for family in plan.families:
            over = tuple(index[column] for column in family)
            draft.claim(over[-1], span)
            draft.parents[over[-1]] = over[:-1]
            smoothing = plan.smoothing if len(over) > 1 or plan.smooth_prior else Fraction(0)
            _table(over, [coded[column] for column in family], smoothing, span, scope, draft)
        for column, kind in plan.features.items():
            if column in scope.vocabulary.features or scope.vocabulary.match(column) is not None:
                message = _("{name} is declared twice").format(name=column)
                raise ModelError.of(
                    "duplicate-name", message, span, _("a gaussian or words column needs no var")
                )
            (parent,) = plan.families[0]
            pairs = zip(coded[parent], plan.data.columns[column], strict=True)
            seen = Counter(
                (state, cell) for state, cell in pairs if state is not None and cell not in MISSING
            )
            learn = _gaussian if kind == "gaussian" else _words
            scope.vocabulary.features[column] = learn(column, index[parent], seen, plan, scope)


def _coded(data: Dataset, column: str, variable: Variable, scope: Scope) -> list[int | None]:
    codes: dict[str, int | None] = dict.fromkeys(MISSING)
    for cell in dict.fromkeys(data.columns[column]):
        if cell not in codes:
            codes[cell] = scope.vocabulary.state(cell, variable)
            if codes[cell] is None:
                raise data.refuse(column, cell, unknown_state(cell, variable))
    return list(map(codes.__getitem__, data.columns[column]))


def _table(
    over: tuple[int, ...],
    columns: Sequence[Sequence[int | None]],
    smoothing: Fraction,
    span: Span,
    scope: Scope,
    draft: Draft,
) -> None:
    counts = [0] * draft.make_room(over, span)
    domain = Domain.of(over, scope.variables)
    sizes = domain.sizes
    for states, count in Counter(zip(*columns, strict=True)).items():
        if None not in states:
            counts[domain.index(dict(zip(over, states, strict=True)))] = count
    added, scale = smoothing.as_integer_ratio()
    runs = [
        [count * scale + added for count in counts[at : at + sizes[-1]]]
        for at in range(0, len(counts), sizes[-1])
    ]
    for position, run in enumerate(runs):
        if not any(run):
            name = scope.variables[over[-1]].name
            if len(over) == 1:
                raise ModelError.of("no-data", _("the column {name} has no values").format(name=name), span)
            message = _("the data has no value of {name} where {states}, so there is nothing to count")
            message = message.format(name=name, states=spell_row(position, over[:-1], scope))
            raise ModelError.of("unseen-row", message, span, _("add smoothing 1, or more data"))
    draft.tables[over[-1]] = Factor(over, normalised(runs))
    draft.counts[over[-1]] = Counts(tuple(counts), smoothing)


def _gaussian(
    column: str, parent: int, seen: Counter[tuple[int, str]], plan: Recipe, scope: Scope
) -> Gaussian:
    values = Ratios.of(_measurement(plan.data, column, cell) for _state, cell in seen)
    moments = [[0, 0, 0] for _state in scope.variables[parent].states]
    for ((state, _cell), times), value in zip(seen.items(), values.numerators, strict=True):
        for power in range(3):
            moments[state][power] += times * value**power
    means, variances = [], []
    for state, (count, total, squares) in enumerate(moments):
        if count * squares == total**2:
            message = _("{name} needs two different values where {state}, or it has no spread")
            message = message.format(name=column, state=scope.spell(parent, state))
            raise ModelError.of(
                "no-variance", message, plan.statement.span, _("add rows, or ignore this column")
            )
        means.append(Fraction(total, count * values.denominator))
        spread = Fraction(count * squares - total**2, count * values.denominator**2)
        variances.append(spread / (count if plan.population else count - 1))
    return Gaussian(column, parent, tuple(means), tuple(variances))


def _measurement(data: Dataset, column: str, cell: str) -> Fraction:
    try:
        value = data.number(cell)
    except Error as problem:
        raise data.refuse(column, cell, problem.diagnostics[0]) from None
    if value is None:
        message = _("{text} is not a number").format(text=cell)
        advice = _("a gaussian column holds numbers with no unit; write ? for a missing one")
        raise data.refuse(column, cell, Diagnostic("not-a-number", message, help=advice))
    return value


def _words(column: str, parent: int, seen: Counter[tuple[int, str]], plan: Recipe, scope: Scope) -> Words:
    by_class: list[Counter[str]] = [Counter() for _state in scope.variables[parent].states]
    for (state, text), times in seen.items():
        by_class[state].update(split_words(text) * times)
    words = dict.fromkeys(word for _state, text in seen for word in split_words(text))
    if len(words) * len(by_class) > limits.TABLE_CELLS:
        raise past_limit(
            _("the tables would hold more than {limit} numbers"), limits.TABLE_CELLS, plan.statement.span
        )
    totals = tuple(counts.total() for counts in by_class)
    if 0 in totals and not plan.smoothing:
        message = _("the data has no value of {name} where {states}, so there is nothing to count")
        message = message.format(name=column, states=scope.spell(parent, totals.index(0)))
        raise ModelError.of("unseen-row", message, plan.statement.span, _("add smoothing 1, or more data"))
    counts = {word: tuple(own[word] for own in by_class) for word in words}
    return Words(column, parent, counts, totals, plan.smoothing)
