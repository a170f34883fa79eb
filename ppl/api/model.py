"""A model, and the questions that Python can put to it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, get_args

from ppl import limits
from ppl.analysis import analyse, analyse_file
from ppl.api.naming import Names, Observations, evidence_of
from ppl.api.result import Result
from ppl.api.sizes import size_in_bytes
from ppl.compile.files import Folder
from ppl.diagnostics import Diagnostic, QueryError, Source
from ppl.files import unix_lines
from ppl.formats import TableOrder, write_network
from ppl.i18n import _
from ppl.inference import Options, engine, full_table
from ppl.inference.impossible import impossible_evidence
from ppl.inference.lowering import ConditionedGraph, observe
from ppl.inference.marginals import all_marginals
from ppl.model.names import suggestion
from ppl.model.notation import spell_evidence
from ppl.numerals import log10
from ppl.program import Program
from ppl.questions.most_probable.question import MostProbable
from ppl.questions.query import Query

if TYPE_CHECKING:
    from ppl.api.predict import Columns, Floats

Value = TypeVar("Value")


class ReadOnly(dict[str, Value]):
    """Unlike a mapping proxy, it prints, pickles and goes into JSON as any dict does."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("a model can't be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A checked model, made by `load` or `parse`. It never changes, so threads can share it.

    Evidence maps variables to states. Both may be in any case, a bool reaches the states of a
    truth-valued variable, and a number is the state of that name. None, NaN, "" and "?" observe nothing.
    """

    _program: Program
    _options: Options
    _beside: dict[int, int]  # the evidence in the file beside a UAI model
    _names: Names = field(init=False)
    variables: dict[str, tuple[str, ...]] = field(init=False)
    """Each variable's states, in declared order."""

    def __post_init__(self) -> None:
        network = self._program.network
        object.__setattr__(self, "_names", Names(network))
        object.__setattr__(self, "variables", ReadOnly(network.variables))

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._program, self._options, self._beside)

    @property
    def parents(self) -> dict[str, tuple[str, ...]]:
        """Each variable's parents."""
        names, parents = list(self.variables), self._program.network.parents
        return {name: tuple(names[p] for p in own) for name, own in zip(names, parents, strict=True)}

    @property
    def queries(self) -> dict[str, str]:
        """The file's own queries by label, as typed. `run` answers them."""
        return {query.label: query.text for query in self._program.queries}

    @property
    def evidence(self) -> dict[str, str]:
        """What the evidence file beside a UAI file observes. It counts only where you pass it."""
        variables = self._program.network.variables
        return {variables[v].name: variables[v].states[state] for v, state in self._beside.items()}

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The warnings and notes from reading the model."""
        return self._program.diagnostics

    def query(self, text: str) -> Result:
        """Answer anything that may follow the word `query`. A failed `expect` raises QueryError."""
        return self._answer(self._program.query(text))

    def answer(self, label: str) -> Result:
        """Answer one of the file's own queries. A failed `expect` raises QueryError."""
        for query in self._program.queries:
            if query.label == label:
                return self._answer(query)
        message = _("there is no query {label}").format(label=label)
        raise QueryError.of("unknown-query", message, help=suggestion(label, self.queries))

    def run(self) -> dict[str, Result]:
        """`answer` each of the file's own queries, by label."""
        return {query.label: self._answer(query) for query in self._program.queries}

    def _answer(self, query: Query) -> Result:
        network = self._program.network
        found = query.answer(network, self._options)
        if mismatch := query.check(found):
            raise QueryError(mismatch)
        return Result(network, query, found, self._options)

    def posterior(self, variable: str | int, evidence: Observations | None = None) -> dict[str, float]:
        """The probability of each state of `variable`, given the evidence."""
        target = self._names.target(variable)
        states = self._names.network.variables[target].states
        with self._given(evidence) as graph:
            shares = engine.posterior(graph, (target,), self._options).table.shares()
        if target in graph.observed:
            shares = [float(state == graph.observed[target]) for state in range(len(states))]
        return dict(zip(states, shares))  # noqa: B905 (the check costs time)

    def marginals(self, evidence: Observations | None = None) -> dict[str, dict[str, float]]:
        """The posterior of every unobserved variable, far quicker than asking for each."""
        network = self._names.network
        with self._given(evidence) as graph:
            fixed = {*graph.observed, *network.decisions}
            wanted = [variable for variable in range(len(network.variables)) if variable not in fixed]
            tables = all_marginals(graph, wanted, self._options)[0]
        return {
            network.variables[v].name: dict(zip(network.variables[v].states, tables[v].shares()))  # noqa: B905
            for v in wanted
        }

    def mpe(self, evidence: Observations | None = None) -> Result:
        """The most probable states of all unobserved variables. `.log10` is of those with the evidence."""
        given = evidence_of(*self._names.observe(evidence))
        pieces = ", ".join(spell_evidence(given, self._names.network.variables))
        return self._answer(
            Query("q1", f"mpe(given {pieces})" if pieces else "mpe()", MostProbable(None, given))
        )

    def log10_probability(self, evidence: Observations | None = None) -> float:
        """Of the evidence (its density, if it has Gaussian features). Right far below 1e-308."""
        weight = self.log10_weight(evidence)
        return weight - self.log10_weight() if self._names.network.potentials else weight

    def log10_weight(self, evidence: Observations | None = None) -> float:
        """`log10_probability` before undirected factors are normalised: the PR task of UAI."""
        with self._given(evidence) as graph:
            if not (weight := engine.weight(graph, self._options)[0]):
                raise engine.ZeroWeight
        return log10(weight)

    @contextmanager
    def _given(self, evidence: Observations | None) -> Iterator[ConditionedGraph]:
        """The way into the engine for a caller that wants floats."""
        network, (observed, likelihoods) = self._names.network, self._names.observe(evidence)
        try:
            yield observe(network, observed, likelihoods)
        except engine.ZeroWeight:
            raise impossible_evidence(network, evidence_of(observed, likelihoods), self._options) from None

    def predict(self, variable: str | int, rows: Columns) -> Floats:
        """The posterior of `variable` for each row of evidence, as an array of rows × states.

        `rows` is a dict of columns or a pandas data frame. A column for `variable` itself is left out.
        """
        from ppl.api.predict import predict

        return predict(self._names, variable, rows, self._options)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the network in the format that the suffix names. A name that had to change is a warning."""
        file = Path(os.path.expanduser(path))
        for diagnostic in write_network(self._program.network, file, full_table, self._beside):
            warnings.warn(str(diagnostic), stacklevel=2)

    def draw(self, evidence: Observations | None = None) -> str:
        """The network as SVG. With `evidence`, even empty, each node shows its posterior."""
        from ppl.render.pictures import network_svg, observed_names, posteriors

        network = self._names.network
        if evidence is None:
            return network_svg(network)
        given = evidence_of(*self._names.observe(evidence))
        return network_svg(network, posteriors(network, given, self._options), observed_names(network, given))

    def __repr__(self) -> str:
        return f"<ppl.Model of {len(self.variables)} variables>"

    def _repr_html_(self) -> str:
        from ppl.api.display import network_html

        return network_html(self._program.network)


def load(
    path: str | os.PathLike[str],
    *,
    table_order: TableOrder | None = None,
    max_memory: int | str = limits.MEMORY,
) -> Model:
    """Read a `.ppl`, BIF, XMLBIF, NET, XDSL or UAI file, gzipped or not.

    `table_order` settles an XDSL or UAI file whose order of rows is in doubt.
    `max_memory` is the budget of each question: bytes, or text such as "2G".
    """
    if table_order not in (None, *get_args(TableOrder)):
        raise ValueError(f"table_order must be one of {get_args(TableOrder)}")
    options = Options(max_memory=size_in_bytes(max_memory))
    found = analyse_file(Path(os.path.expanduser(path)), order=table_order)
    return Model(found.program(), options, found.evidence)


def parse(
    text: str, *, folder: str | os.PathLike[str] | None = ".", max_memory: int | str = limits.MEMORY
) -> Model:
    """Read a model from source text. Its imports and data files are found in `folder`; None forbids them."""
    found = analyse(Source("<text>", unix_lines(text)), Folder(None if folder is None else Path(folder)))
    return Model(found.program(), Options(max_memory=size_in_bytes(max_memory)), {})
