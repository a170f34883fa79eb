"""Where a question is put, and the parts of its call."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ppl.compile.events import bare_variables, conjunction, event
from ppl.compile.evidence import check_together, evidence
from ppl.compile.scope import Scope
from ppl.diagnostics import ModelError
from ppl.i18n import _
from ppl.model.events import Event, Evidence
from ppl.model.network import Network
from ppl.questions.base import AnyQuestion
from ppl.syntax import tree

Nodes = Sequence[tree.Expression]


@dataclass(frozen=True, slots=True)
class QueryContext:
    scope: Scope
    network: Network
    observed: Evidence
    sound: bool = True  # False if the model has errors, so that what it lacks may only be missing for now
    example: str = "X | A=a, B=b"  # of the question that is being read

    def evidence(self, call: tree.Call, nodes: Nodes | None = None) -> Evidence:
        own = evidence(given_of(call) if nodes is None else nodes, self.scope, self.network)
        return check_together(self.observed.plus(own), call.span, self.scope)

    def event(self, nodes: Nodes) -> Event:
        return conjunction([event(node, self.scope) for node in nodes])

    def items(self, call: tree.Call, count: int | None = None) -> Nodes:
        """What stands left of the bar."""
        items = call.groups[0] if call.groups else ()
        if len(call.groups) > 1 or (len(items) != count if count is not None else not items):
            raise self.misused(call)
        return items

    def sides(self, call: tree.Call) -> tuple[Nodes, Nodes]:
        if len(call.groups) == 2:
            return call.groups[0], call.groups[1]
        first, second = self.items(call, 2)
        return (first,), (second,)

    def conditions(self, call: tree.Call) -> tuple[tuple[int, ...], Evidence]:
        """What stands right of the bar: the bare variables, and the rest."""
        bare = [node for node in given_of(call) if bare_variables(node, self.scope)]
        rest = self.evidence(call, [node for node in given_of(call) if node not in bare])
        return self.scope.listed(bare), rest

    def misused(self, call: tree.Call) -> ModelError:
        advice = _("for example: {example}").format(example=self.example)
        return ModelError.of(
            "arguments", _("this question does not have the parts it needs"), call.span, advice
        )


Reader = Callable[[tree.Call, QueryContext], AnyQuestion]
# A family's readers, each under an example of its question. The example begins with the question's name.
Readers = Mapping[str, Reader]


def given_of(call: tree.Call) -> Nodes:
    return [item for group in call.given for item in group]
