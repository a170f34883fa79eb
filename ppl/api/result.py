"""The answer to one question, as Python sees it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ppl.i18n import language
from ppl.inference import Options
from ppl.model.answers import Answer, BestStates, Kind, Scalar, Truth
from ppl.model.network import Network
from ppl.questions.query import Query
from ppl.render.results import DIGITS, result_json, result_text

if TYPE_CHECKING:
    from ppl.api.explanation import Explanation


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `Model.query` gives. Its properties match the entries of `ppl run --json`."""

    _network: Network
    _query: Query
    _answer: Answer
    _options: Options

    @property
    def label(self) -> str:
        return self._query.label

    @property
    def query(self) -> str:
        """The question as typed."""
        return self._query.text

    @property
    def kind(self) -> Kind:
        """Which shape `value` has."""
        return self._answer.kind

    @property
    def value(self) -> Any:
        """A number, a bool, or dicts and lists of names and numbers."""
        return self._entries["value"]

    @property
    def exact(self) -> Any:
        """A numeric `value` with fractions such as "95/392" for numbers; None if floats were used."""
        return self._entries["exact"]

    @property
    def log10(self) -> float | None:
        """Of a positive number, or of the probability of a `map` or `mpe` together with the evidence."""
        return self._entries.get("log10")

    @property
    def ties(self) -> list[dict[str, str]]:
        """The other assignments that are as good as `value`."""
        return self._answer.ties if isinstance(self._answer, BestStates) else []

    @cached_property
    def _entries(self) -> dict[str, Any]:
        return self.to_json()

    def to_json(self) -> dict[str, Any]:
        """One item of the `results` of `ppl run --json`."""
        return result_json(self._query, self._answer)

    def explain(self, *, lang: str | None = None, prune: bool = True, digits: int = DIGITS) -> Explanation:
        """The worked solution, in "en" or "id". Without `prune`, no variable is dropped beforehand."""
        from ppl.api.explanation import Explanation
        from ppl.questions.solution import explain

        with language(lang):
            options = replace(self._options, prune=prune)
            return Explanation(explain(self._network, self._query, self._answer, options), digits)

    def __float__(self) -> float:
        if not isinstance(self._answer, Scalar | Truth):
            raise TypeError(f"an answer of the kind {self.kind} is not one number")
        return float(self._answer.value)

    def __bool__(self) -> bool:
        # `if model.query("dsep(A; B)")` must not be true for every answer.
        return bool(self._answer.value)

    def __repr__(self) -> str:
        return result_text(self._query, self._answer)

    def _repr_html_(self) -> str:
        from ppl.api.display import result_html

        return result_html(self._query, self._answer)
