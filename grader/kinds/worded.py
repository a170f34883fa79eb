"""Keys that are states, a set of variables, a yes or no, or a model."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from grader.kinds.base import ALL, NONE, Kind, Verdict, each_marked
from grader.reading.brief import Brief, Reading, Unclear
from grader.reading.claims import Script
from grader.reading.entries import scores_in
from grader.reading.names import States
from grader.reading.sets import read_set
from grader.reading.states import read_states
from grader.reading.truth import read_truth
from ppl.i18n import _
from ppl.model.answers import BestStates, Sort, Truth, VariableSet
from ppl.model.names import listing
from ppl.questions.base import SetQuestion


class StatesKind(Kind):
    @property
    def answer(self) -> BestStates:
        assert isinstance(self.key.answer, BestStates)
        return self.key.answer

    @cached_property
    def brief(self) -> Brief:
        sort: Sort = "amount" if self.answer.probability is None else "probability"
        return self._brief(sort, tuple(self.answer.best[0]))

    def hint(self) -> str:
        return _("Give the best value of: {variables}.").format(variables=", ".join(self.answer.value))

    def takes(self, text: str) -> bool:
        variables = (self.key.network.variables[target] for target in self.brief.targets)
        return any(text.casefold() == state.casefold() for variable in variables for state in variable.states)

    def judge(self, script: Script) -> list[Verdict]:
        return each_marked(read_states(script), self.mark)

    def mark(self, said: States) -> Verdict:
        if any(len(states) > 1 for states in said.values()):
            if len(self.brief.targets) == 1 and all(
                own <= {row[v] for row in self.answer.best} for v, own in said.items()
            ):
                return Verdict(ALL)
            return Verdict(NONE, unsure=_("This answer gives a variable more than one state."))
        if not any(
            all(row[variable] in states for variable, states in said.items()) for row in self.answer.best
        ):
            many = _("There are too many equally good answers to tell whether this is one of them.")
            return Verdict(NONE, unsure=many * self.answer.more_ties)
        if missing := [self.key.network.variables[v].name for v in self.brief.targets if v not in said]:
            return Verdict(
                NONE, unsure=_("This answer gives no state for {names}.").format(names=listing(missing))
            )
        return Verdict(ALL)

    def is_repaired(self, script: Script, verdict: Verdict, repairs: Mapping[Fraction, Fraction]) -> bool:
        """The student chose their own best score, and the right scores would have given the key."""
        scores = {state: claim.number.value for state, claim in scores_in(script).items() if claim.number}
        if len(self.brief.targets) > 1 or not scores or not verdict.reading:
            return False
        (target,) = self.brief.targets
        chosen = max(scores, key=lambda state: scores[state])
        right = max(scores, key=lambda state: repairs.get(scores[state], scores[state]))
        return verdict.reading.answer == {target: {chosen}} and {target: right} in self.answer.best


class TruthKind(Kind):
    def hint(self) -> str:
        return _("Answer yes or no.")

    def judge(self, script: Script) -> list[Verdict]:
        return each_marked(
            read_truth(script), lambda said: Verdict(ALL if Truth(said) == self.key.answer else NONE)
        )


class SetKind(Kind):
    def hint(self) -> str:
        return _("List the variables.")

    def takes(self, text: str) -> bool:
        return text in ("-", "–", "—")

    def judge(self, script: Script) -> list[Verdict]:
        question = self.brief.question
        assert isinstance(question, SetQuestion)
        if self.takes(script.text):
            doubt = _("A dash may mean the empty set, or no answer.")
            return each_marked([Reading(None, doubt), Reading(frozenset[int](), "∅")], self.mark)
        return each_marked(read_set(script, question.subjects), self.mark)

    def mark(self, said: frozenset[int]) -> Verdict:
        names = {self.brief.names.variables[variable].name for variable in said}
        return Verdict(ALL if VariableSet(sorted(names)) == self.key.answer else NONE)


class ModelKind(Kind):
    """A model is files as well as text, and is run apart: `grader.models` marks it."""

    def hint(self) -> str:
        return _("Hand in your model as a .ppl file.")

    def judge(self, script: Script) -> list[Verdict]:
        raise Unclear(self.hint())
