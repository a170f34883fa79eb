"""A posterior for each of many rows of evidence."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import itemgetter
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ppl.api.naming import (
    EMPTY,
    Names,
    evidence_of,
    is_empty,
    likelihood_of,
    number_of,
    second_column,
    state_of,
)
from ppl.diagnostics import Error, ImpossibleEvidence, QueryError
from ppl.i18n import _, ngettext
from ppl.inference import Options
from ppl.inference.rows import predict as predict_rows
from ppl.model.features import Feature, Gaussian, Words, split_words
from ppl.model.names import listing
from ppl.model.variable import Variable
from ppl.numerals import log10
from ppl.questions.probability.question import Posterior

Floats = NDArray[np.float64]
RowName = Callable[[int], str]  # how a message names the row at an index
Read = TypeVar("Read")

# The usual empty cells, as the byte that reads back as EMPTY. pandas marks its gaps with this very NaN.
_GAPS = dict.fromkeys([None, "", "?", np.nan], EMPTY % 256)
# States that `pandas.read_csv` turns into gaps. Several well-known networks have the first.
_LOST_TO_PANDAS = frozenset(["None", "NA", "N/A", "n/a", "null", "NULL", "NaN", "nan"])


class Columns(Protocol):
    """A dict of lists or arrays, or a pandas data frame."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


def _position(row: int) -> str:
    return _("row {number} (index {index})").format(number=row + 1, index=row)


def predict(
    names: Names, target: object, table: Columns, options: Options, row_name: RowName = _position
) -> Floats:
    network, variable = names.network, names.target(target)
    columns = _columns(names, table)
    rows = len(next(iter(columns.values())))
    columns.pop(network.variables[variable].name, None)  # the labels that a test set comes with
    states: dict[int, NDArray[Any]] = {}
    logs: dict[int, Floats] = {}  # by class variable
    for name, cells in columns.items():
        if name in names.known:
            index, codes = names.known[name]
            states[index] = _encode(cells, codes, network.variables[index], row_name)
            if hasattr(table, "iloc"):
                _warn_of_lost_states(name, codes, states[index])
        else:
            feature = names.features[name]
            own = _log_likelihoods(_listed(cells), feature, row_name)
            logs[feature.parent] = logs.get(feature.parent, 0) + own
    if not rows:
        return np.empty((0, network.sizes[variable]))
    if logs.keys() <= {variable}:
        posteriors = predict_rows(network, variable, states, rows, logs.get(variable), options)
    else:
        lists = {name: _listed(cells) for name, cells in columns.items()}
        posteriors = np.array([_one_row(names, variable, lists, row, options) for row in range(rows)])
    impossible = np.flatnonzero(np.isnan(posteriors[:, 0]))
    if len(impossible):
        raise _impossible(impossible.tolist(), columns, row_name)
    return posteriors


def _columns(names: Names, table: Columns) -> dict[str, Any]:
    """Equally long lists or pandas categoricals, under the names that the model declares."""
    columns: dict[str, Any] = {}
    for name, cells in table.items() if hasattr(table, "items") else ():
        if name not in names.known:
            name = names.name_of(names.find(name))
        if name in columns:
            raise second_column(name)
        if hasattr(array := getattr(cells, "array", cells), "categories"):
            cells = array
        elif isinstance(cells := _listed(cells), str | bytes) or not isinstance(cells, Sequence):
            message = _("the column {name} must be a list, with a value for each row").format(name=name)
            raise QueryError.of("not-columns", message)
        columns[name] = cells
    if not columns:
        message = _("the rows must come as named columns: a dict of lists, or a data frame")
        raise QueryError.of("not-columns", message, help='{"Alarm": ["T", "F"]}')
    if len(set(map(len, columns.values()))) > 1:
        lengths = listing([f"{name} {len(cells)}" for name, cells in columns.items()])
        raise QueryError.of(
            "uneven-columns", _("the columns differ in length: {lengths}").format(lengths=lengths)
        )
    return columns


def _listed(cells: Any) -> Any:
    return cells.tolist() if hasattr(cells, "tolist") else cells


def _encode(cells: Any, codes: Mapping[str, int], variable: Variable, row_name: RowName) -> NDArray[Any]:
    if hasattr(cells, "categories"):
        try:
            states = [state_of(category, variable) for category in cells.categories.tolist()]
            return np.array([*states, EMPTY], np.intp)[
                np.asarray(cells.codes, np.intp)
            ]  # the code of a gap is -1
        except QueryError:  # an error only if some row has that category
            cells = cells.tolist()
    if len(cells) > 1 and len(codes) <= 128:
        try:
            # Twice as quick as `map`: the lookups and the packing each stay inside C.
            return np.frombuffer(bytearray(itemgetter(*cells)({**_GAPS, **codes})), np.int8)
        except (KeyError, TypeError):
            pass
    return np.array(_read_cells(cells, lambda cell: state_of(cell, variable), row_name), np.intp)


def _warn_of_lost_states(name: str, codes: Mapping[str, int], column: NDArray[Any]) -> None:
    for state in _LOST_TO_PANDAS.intersection(codes):
        if EMPTY in column and codes[state] not in column:
            message = _(
                "the gaps in {name} count as not observed; if they stand for its state {state}, "
                "read the file with keep_default_na=False"
            )
            warnings.warn(message.format(name=name, state=state), stacklevel=4)


def _read_cells(cells: Sequence[Any], read: Callable[[Any], Read], row_name: RowName) -> list[Read]:
    """`read` of each cell, called once for each different value. An error names its first row."""
    try:
        keys = cells
        distinct = dict(zip(keys, cells, strict=True))
    except TypeError:  # a cell that can't be hashed, such as a list
        keys = list(map(repr, cells))
        distinct = dict(zip(keys, cells, strict=True))
    readings = {}
    for key, cell in distinct.items():
        try:
            readings[key] = read(cell)
        except Error as error:
            problem = error.diagnostics[0]
            row = next(row for row, other in enumerate(cells) if other is cell or repr(other) == repr(cell))
            raise type(error)(replace(problem, message=f"{row_name(row)}: {problem.message}")) from None
    return list(map(readings.__getitem__, keys))


def _log_likelihoods(cells: Sequence[Any], feature: Feature, row_name: RowName) -> Floats:
    """Rows × classes; 0 where the cell is empty."""
    if isinstance(feature, Words):
        return _word_logs(cells, feature, row_name)
    return _gaussian_logs(cells, feature, row_name)


def _gaussian_logs(cells: Sequence[Any], feature: Gaussian, row_name: RowName) -> Floats:
    means, variances = np.array(feature.means, float), np.array(feature.variances, float)
    reach = 100 * np.sqrt(variances)
    low, high = float((means - reach).max()), float((means + reach).min())

    def read(cell: object) -> float:
        if is_empty(cell):
            return math.nan
        if not low <= (number := number_of(cell, feature)) <= high:
            likelihood_of(number, feature)  # refuses what a single query would refuse as too far off
        return number

    values = np.array(_read_cells(cells, read, row_name), float)[:, None]
    logs = -((values - means) ** 2 / variances + np.log(math.tau * variances)) / 2
    return np.where(np.isnan(values), 0.0, logs)


def _word_logs(cells: Sequence[Any], feature: Words, row_name: RowName) -> Floats:
    nothing = [0.0] * len(feature.totals)

    @cache
    def logs(word: str) -> list[float]:
        return [log10(chance) * math.log(10) if chance else -math.inf for chance in feature.chances(word)]

    def read(cell: object) -> list[float]:
        words = [] if is_empty(cell) else split_words(str(cell))
        return list(map(sum, zip(nothing, *(logs(w) for w in words if w in feature.counts), strict=True)))

    return np.array(_read_cells(cells, read, row_name), float).reshape(len(cells), len(nothing))


def _one_row(
    names: Names, variable: int, columns: Mapping[str, Sequence[Any]], row: int, options: Options
) -> list[float]:
    """For features of a class other than the target, which the engine takes only a row at a time."""
    evidence = evidence_of(*names.observe({name: cells[row] for name, cells in columns.items()}))
    try:
        return list(map(float, Posterior((variable,), evidence).answer(names.network, options).table.cells))
    except ImpossibleEvidence:
        return [math.nan] * names.network.sizes[variable]


def _impossible(rows: list[int], columns: Mapping[str, Any], row_name: RowName) -> Error:
    first, others = rows[0], len(rows) - 1
    values = {name: _listed(cells)[first] for name, cells in columns.items()}
    seen = listing([f"{name}={value}" for name, value in values.items() if not is_empty(value)])
    message = _("{row} is impossible in this model: {evidence}").format(row=row_name(first), evidence=seen)
    if others:
        message += ngettext(" (so is {count} more row)", " (so are {count} more rows)", others).format(
            count=others
        )
    advice = _("check the row; if the model was learned from data, `smoothing 1` removes its zeros")
    return ImpossibleEvidence.of("impossible-evidence", message, help=advice)
