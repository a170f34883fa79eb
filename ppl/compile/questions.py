"""Each form of question."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ppl.compile.events import all_bare, arithmetic, bare_variables, conjunction, event, term
from ppl.compile.evidence import assignments, check_together, evidence
from ppl.compile.report import AlreadyReported, error
from ppl.compile.scope import Scope, is_word
from ppl.diagnostics import ModelError
from ppl.i18n import _
from ppl.model import questions as q
from ppl.model.arithmetic import Arithmetic
from ppl.model.events import Event, Evidence, InStates
from ppl.model.names import listing, suggestion
from ppl.model.network import Network
from ppl.syntax import tree

Nodes = Sequence[tree.Expression]


class QueryContext(NamedTuple):
    """Where a question is put."""

    scope: Scope
    network: Network
    observed: Evidence
    sound: bool = True  # False if the model has errors, so that what it lacks may only be missing for now

    def evidence(self, call: tree.Call, nodes: Nodes | None = None) -> Evidence:
        own = evidence(_given(call) if nodes is None else nodes, self.scope, self.network)
        return check_together(self.observed.plus(own), call.span, self.scope)

    def event(self, nodes: Nodes) -> Event:
        return conjunction([event(node, self.scope) for node in nodes])


def question(node: tree.Expression, asking: QueryContext) -> q.Question:
    call = (
        node
        if isinstance(node, tree.Call) and not node.function
        else tree.Call("", ((node,),), (), node.span)
    )
    first, *others = items = call.groups[0] if call.groups else (call,)
    if first is call:
        raise error("arguments", _("say what is asked, left of the bar"), call.span)
    scope = asking.scope
    if isinstance(first, tree.Name) and first.subscript and first.text in ("E", "P"):
        _check_square_brackets(first, scope)
    match first:
        case tree.Compare(tree.Call("p" | "e") as asked, "=", tree.Number() as key):
            advice = _("write {line}").format(line=f"{asked.span.text} expect {key.span.text}")
            raise error("nested-question", _("a query checks a value with expect, not ="), first.span, advice)
    if variables := all_bare(items, scope):
        return q.Posterior(variables, asking.evidence(call))
    if is_word(first, "marginals", "mpe", "meu", "parameters") and not others and not _is_state(first, scope):
        assert isinstance(first, tree.Name)
        return _call(call._replace(function=first.text.lower(), groups=()), asking)
    if others or not _is_calculation(first, scope):
        return q.Probability(asking.event(items), asking.evidence(call))
    if call.given:
        advice = _("put the evidence inside the brackets, as in P(Musuh | Alarm) or E(D1 + D2 | D1=6)")
        raise error(
            "misplaced-evidence", _("this evidence belongs to no question"), call.given[0][0].span, advice
        )
    if isinstance(first, tree.Call):
        return _call(first, asking)
    formula = arithmetic(first, lambda leaf: _operand(leaf, asking))
    return q.Calculation(formula) if isinstance(formula, Fraction | Arithmetic) else formula


def _check_square_brackets(node: tree.Name, scope: Scope) -> None:
    """E[X], as many books write a mean, unless E is a family."""
    inside = tree.names_in(node)[1:]
    if any(
        not scope.constants.find(name.text) and scope.vocabulary.match(name.text) is not None
        for name in inside
    ):
        advice = _("write {line}").format(line=f"{node.text}({node.span.text[2:-1]})")
        raise error("round-brackets", _("a question takes round brackets"), node.span, advice)


def _is_state(node: tree.Expression, scope: Scope) -> bool:
    return isinstance(node, tree.Name) and bool(scope.vocabulary.owners(node.text, exact=True))


def _is_calculation(node: tree.Expression, scope: Scope) -> bool:
    if isinstance(node, tree.Name):
        named = scope.constants.find(scope.names(node)[0]) or node.text in scope.constants.doubtful
        return bool(named) and not _is_state(node, scope)
    if isinstance(node, tree.Unary):
        return node.operator != "not" and not bare_variables(node.operand, scope)
    return isinstance(node, tree.Call | tree.Number | tree.Operation)


def _operand(node: tree.Expression, asking: QueryContext) -> q.Question | Fraction:
    if isinstance(node, tree.Name) and bare_variables(node, asking.scope):
        message = _("{name} is a variable, not a number").format(name=node.span.text)
        advice = _("ask for P(…) of an event, or for a mean with E(…)")
        raise error("not-a-number", message, node.span, advice)
    if not isinstance(node, tree.Call):
        return asking.scope.number(node)
    if not is_numeric(found := _call(node, asking)):
        advice = _("name one state or action, as in P(Cuaca=Baik)")
        raise error(
            "not-a-number",
            _("the answer to this is not one number, so it can't be used in arithmetic"),
            node.span,
            advice,
        )
    return found


def is_numeric(asked: q.Question) -> bool:
    if isinstance(asked, q.ExpectedUtility):
        return asked.action is not None
    return isinstance(
        asked,
        q.Probability
        | q.Score
        | q.Expectation
        | q.Parameters
        | q.SampleWeight
        | q.MaxUtility
        | q.InformationValue
        | q.Calculation,
    )


def _call(call: tree.Call, asking: QueryContext) -> q.Question:
    name = "p" if call.function in ("pr", "prob") else call.function
    if name not in _FORMS:
        names = [example.partition("(")[0] for _read, example in _FORMS.values()]
        advice = suggestion(name, names) or _("the questions are {names}").format(names=", ".join(names))
        message = _("there is no question called {name}").format(
            name=call.span.text.lstrip("( ").partition("(")[0].strip()
        )
        raise error("unknown-function", message, call.span, advice)
    return _FORMS[name][0](call._replace(function=name), asking)


def _misused(call: tree.Call) -> ModelError:
    example = _FORMS[call.function][1] if call.function else "X | A=a, B=b"
    advice = _("for example: {example}").format(example=example)
    return error("arguments", _("this question does not have the parts it needs"), call.span, advice)


def _items(call: tree.Call, count: int | None = None) -> Nodes:
    """What stands left of the bar."""
    items = call.groups[0] if call.groups else ()
    if len(call.groups) > 1 or (len(items) != count if count is not None else not items):
        raise _misused(call)
    return items


def _given(call: tree.Call) -> Nodes:
    return [item for group in call.given for item in group]


def _sides(call: tree.Call) -> tuple[Nodes, Nodes]:
    if len(call.groups) == 2:
        return call.groups[0], call.groups[1]
    first, second = _items(call, 2)
    return (first,), (second,)


def _probability(call: tree.Call, asking: QueryContext) -> q.Question:
    items = _items(call)
    variables = bare_variables(items[0], asking.scope) if len(items) == 1 else None
    if variables and len(variables) == 1 and asking.scope.variables[variables[0]].true_state is None:
        return q.Posterior(variables, asking.evidence(call))
    return q.Probability(asking.event(items), asking.evidence(call))


def _of_all(make: Callable[[Evidence], q.Question]) -> Callable[[tree.Call, QueryContext], q.Question]:
    def read(call: tree.Call, asking: QueryContext) -> q.Question:
        _items(call, 0)
        if call.function == "meu":
            _need_decisions(call, asking)
        return make(asking.evidence(call))

    return read


def _update(call: tree.Call, asking: QueryContext) -> q.Question:
    if not call.given:
        raise _misused(call)
    variables = asking.scope.listed(_items(call))
    asking.evidence(call)
    pieces = tuple(evidence(group, asking.scope, asking.network) for group in call.given)
    return q.Update(variables, pieces, asking.observed)


def _independent(call: tree.Call, asking: QueryContext) -> q.Question:
    left, right = (all_bare(side, asking.scope) or asking.event(side) for side in _sides(call))
    bare = [node for node in _given(call) if bare_variables(node, asking.scope)]
    rest = [node for node in _given(call) if node not in bare]
    return q.Independent(left, right, asking.scope.listed(bare), asking.evidence(call, rest))


def _observed_variables(call: tree.Call, asking: QueryContext) -> tuple[int, ...]:
    """For questions about the graph, where it matters only which variables are seen."""
    bare = [node for node in _given(call) if bare_variables(node, asking.scope)]
    found = asking.evidence(call, [node for node in _given(call) if node not in bare])
    fixed = [e.variable for e in found.events if isinstance(e, InStates) and len(e.states) == 1]
    if len(fixed) < len(found.events) or found.interventions or found.likelihoods:
        message = _(
            "this question is about the graph, so its evidence can only name variables that are observed"
        )
        advice = _("write X or X=a, and put the question above any observe of another kind")
        raise error("graph-evidence", message, call.span, advice)
    return tuple(dict.fromkeys([*asking.scope.listed(bare), *fixed]))


def _separated(call: tree.Call, asking: QueryContext) -> q.Question:
    left, right = map(asking.scope.listed, _sides(call))
    if shared := set(left) & set(right):
        message = _("{name} is on both sides").format(name=asking.scope.variables[min(shared)].name)
        raise error("repeated-variable", message, call.span)
    return q.Separated(left, right, _observed_variables(call, asking))


def _scope(call: tree.Call, asking: QueryContext) -> q.Question:
    order, observed = asking.scope.listed(_items(call)), _observed_variables(call, asking)
    if shared := set(order) & set(observed):
        message = _("{name} is observed, so it is not eliminated").format(
            name=asking.scope.variables[min(shared)].name
        )
        raise error("observed-target", message, call.span)
    return q.EliminationScope(order, observed)


def _blanket(call: tree.Call, asking: QueryContext) -> q.Question:
    if call.given:
        raise _misused(call)
    return q.Blanket(asking.scope.variable(*_items(call, 1)))


def _parameters(call: tree.Call, asking: QueryContext) -> q.Question:
    if call.given or (call.groups and not is_word(_items(call, 1)[0], "joint")):
        raise _misused(call)
    return q.Parameters(bool(call.groups))


def _need_decisions(call: tree.Call, asking: QueryContext) -> None:
    if not asking.network.utilities:
        if not asking.sound:
            raise AlreadyReported
        advice = _("for example: {example}").format(
            example="utility Hasil | Aksi { Patroli: 80; Kembali: 30 }"
        )
        raise error(
            "no-utility", _("this question needs a utility table, and the model has none"), call.span, advice
        )


def _decision(call: tree.Call, asking: QueryContext) -> q.Question:
    (item,) = _items(call, 1)
    scope, action = asking.scope, None
    if call.function == "best" or bare_variables(item, scope):
        decision = scope.variable(item)
    else:
        (decision, action), *others = assignments([item], scope)
        if others:
            raise _misused(call)
    if decision not in asking.network.decisions:
        names = [scope.variables[index].name for index in asking.network.decisions]
        advice = (
            _("the decisions are {names}").format(names=listing(names))
            if names
            else _("declare it with decision in place of var")
        )
        raise error(
            "not-a-decision",
            _("{name} is not a decision").format(name=scope.variables[decision].name),
            item.span,
            advice,
        )
    _need_decisions(call, asking)
    if call.function == "best":
        return q.BestAction(decision, asking.evidence(call))
    return q.ExpectedUtility(decision, action, asking.evidence(call))


def _information(call: tree.Call, asking: QueryContext) -> q.Question:
    variables = asking.scope.listed(_items(call))
    _need_decisions(call, asking)
    return q.InformationValue(variables, asking.evidence(call))


_FORMS: dict[str, tuple[Callable[[tree.Call, QueryContext], q.Question], str]] = {
    "p": (_probability, "P(Musuh | Alarm=T)"),
    "e": (lambda c, a: q.Expectation(term(_items(c, 1)[0], a.scope), a.evidence(c)), "E(D1 + D2 | D1=6)"),
    "marginals": (_of_all(q.Marginals), "marginals(given Alarm=T)"),
    "map": (lambda c, a: q.MostProbable(a.scope.listed(_items(c)), a.evidence(c)), "map(X, Y | Alarm=T)"),
    "mpe": (_of_all(lambda given: q.MostProbable(None, given)), "mpe(given Alarm=T)"),
    "score": (lambda c, a: q.Score(a.event(_items(c)), a.evidence(c)), "score(Kelas=Spam | gratis=1)"),
    "update": (_update, "update(Musuh | Alarm1; Alarm2)"),
    "indep": (_independent, "indep(A; B | C)"),
    "dsep": (_separated, "dsep(A, B; C | D)"),
    "blanket": (_blanket, "blanket(X)"),
    "parameters": (_parameters, "parameters(joint)"),
    "scope": (_scope, "scope(X, Y | Z=T)"),
    "weight": (
        lambda c, a: q.SampleWeight(tuple(assignments(_items(c), a.scope)), a.evidence(c)),
        "weight(A=T, B=F | C=T)",
    ),
    "eu": (_decision, "EU(Aksi=Patroli | Cuaca=Baik)"),
    "best": (_decision, "best(Aksi | Cuaca=Baik)"),
    "meu": (_of_all(q.MaxUtility), "MEU(given Cuaca=Baik)"),
    "vpi": (_information, "VPI(Cuaca)"),
}
