"""From what follows `query` to a question."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from ppl.compile.events import all_bare, arithmetic, bare_variables
from ppl.compile.scope import Scope, is_word
from ppl.diagnostics import ModelError
from ppl.i18n import _
from ppl.model.arithmetic import Arithmetic
from ppl.model.names import suggestion
from ppl.questions.base import AnyQuestion, NumberQuestion
from ppl.questions.calculation.question import Calculation
from ppl.questions.context import QueryContext
from ppl.questions.probability.question import Posterior, Probability
from ppl.questions.registry import question_names, readers
from ppl.syntax import tree


def question(node: tree.Expression, context: QueryContext) -> AnyQuestion:
    call = (
        node
        if isinstance(node, tree.Call) and not node.function
        else tree.Call("", ((node,),), (), node.span)
    )
    first, *others = items = call.groups[0] if call.groups else (call,)
    if first is call:
        raise ModelError.of("arguments", _("say what is asked, left of the bar"), call.span)
    scope = context.scope
    if isinstance(first, tree.Name) and first.subscript and first.text in ("E", "P"):
        _check_square_brackets(first, scope)
    match first:
        case tree.Compare(tree.Call("p" | "e") as asked, "=", tree.Number() as key):
            advice = _("write {line}").format(line=f"{asked.span.text} expect {key.span.text}")
            raise ModelError.of(
                "nested-question", _("a query checks a value with expect, not ="), first.span, advice
            )
    if variables := all_bare(items, scope):
        return Posterior(variables, context.evidence(call))
    if is_word(first, "marginals", "mpe", "meu", "parameters") and not others and not _is_state(first, scope):
        assert isinstance(first, tree.Name)
        return _call(replace(call, function=first.text.lower(), groups=()), context)
    if others or not _is_calculation(first, scope):
        return Probability(context.event(items), context.evidence(call))
    if call.given:
        advice = _("put the evidence inside the brackets, as in P(Musuh | Alarm) or E(D1 + D2 | D1=6)")
        raise ModelError.of(
            "misplaced-evidence", _("this evidence belongs to no question"), call.given[0][0].span, advice
        )
    if isinstance(first, tree.Call):
        return _call(first, context)
    formula = arithmetic(first, lambda leaf: _operand(leaf, context))
    return Calculation(formula) if isinstance(formula, Fraction | Arithmetic) else formula


def _check_square_brackets(node: tree.Name, scope: Scope) -> None:
    """E[X], as many books write a mean, unless E is a family."""
    inside = tree.names_in(node)[1:]
    if any(
        not scope.constants.find(name.text) and scope.vocabulary.match(name.text) is not None
        for name in inside
    ):
        advice = _("write {line}").format(line=f"{node.text}({node.span.text[2:-1]})")
        raise ModelError.of("round-brackets", _("a question takes round brackets"), node.span, advice)


def _is_state(node: tree.Expression, scope: Scope) -> bool:
    return isinstance(node, tree.Name) and bool(scope.vocabulary.owners(node.text, exact=True))


def _is_calculation(node: tree.Expression, scope: Scope) -> bool:
    if isinstance(node, tree.Name):
        named = scope.constants.find(scope.names(node)[0]) or node.text in scope.constants.doubtful
        return bool(named) and not _is_state(node, scope)
    if isinstance(node, tree.Unary):
        return node.operator != "not" and not bare_variables(node.operand, scope)
    return isinstance(node, tree.Call | tree.Number | tree.Operation)


def _operand(node: tree.Expression, context: QueryContext) -> NumberQuestion | Fraction:
    if isinstance(node, tree.Name) and bare_variables(node, context.scope):
        message = _("{name} is a variable, not a number").format(name=node.span.text)
        advice = _("ask for P(…) of an event, or for a mean with E(…)")
        raise ModelError.of("not-a-number", message, node.span, advice)
    if not isinstance(node, tree.Call):
        return context.scope.number(node)
    if not isinstance(found := _call(node, context), NumberQuestion):
        advice = _("name one state or action, as in P(Cuaca=Baik)")
        raise ModelError.of(
            "not-a-number",
            _("the answer to this is not one number, so it can't be used in arithmetic"),
            node.span,
            advice,
        )
    return found


def _call(call: tree.Call, context: QueryContext) -> AnyQuestion:
    name = "p" if call.function in ("pr", "prob") else call.function
    for known, example, read in readers():
        if known.lower() == name:
            return read(replace(call, function=name), replace(context, example=example))
    names, typed = question_names(), call.span.text.lstrip("( ").partition("(")[0].strip()
    advice = suggestion(name, names) or _("the questions are {names}").format(names=", ".join(names))
    raise ModelError.of(
        "unknown-function", _("there is no question called {name}").format(name=typed), call.span, advice
    )
