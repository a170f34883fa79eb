"""What a lecturer should hear about an assignment that loads."""

from __future__ import annotations

from dataclasses import fields

from grader.assignment.draws import Dealer
from grader.assignment.outline import Task, refuse
from grader.assignment.papers import Assignment
from grader.assignment.params import spell_values
from grader.mistakes import weaknesses
from ppl.diagnostics import Diagnostic
from ppl.i18n import _
from ppl.syntax import tree


def warnings(assignment: Assignment) -> list[Diagnostic]:
    """Questions that a mistake would pass on every draw, and lines that can't be doing what was meant."""
    found = _idle(assignment)
    advice = _("choose other numbers, or state a tighter tolerance such as `tolerance sig 4`")
    for problem in assignment.paper(Dealer(assignment).best).problems:
        for key in problem.keys:
            for weakness in weaknesses(key):
                message = weakness.message + (f" ({spell_values(problem.params)})" if problem.params else "")
                found.append(Diagnostic("weak-question", message, key.span, advice, "warning"))
    return found


def confirm_keys(assignment: Assignment) -> None:
    """Refuse keys that the lecturer's own `expect` disagrees with."""
    keys = assignment.paper().keys
    refuse(filter(None, (key.query.check(key.answer) for key in keys if key.query and key.answer)))


def _idle(assignment: Assignment) -> list[Diagnostic]:
    found = []
    for part in assignment.parts.values():
        if part.name and not part.tasks:
            message = _("this problem has no questions, so it is left out")
            found.append(Diagnostic("empty-problem", message, part.span, severity="warning"))
        users = [part] if part.name else assignment.parts.values()
        nodes = [(user.declarations, *map(_written_in, user.tasks)) for user in users]
        used = {name.text.casefold() for name in tree.names_in(tuple(nodes))}
        for param in part.params:
            if param.name.text.casefold() not in used:
                message = _("no model or question uses {name}, so it changes no answer")
                message = message.format(name=param.name.text)
                found.append(Diagnostic("unused-param", message, param.name.span, severity="warning"))
    return found


def _written_in(task: Task) -> tuple[object, ...]:
    return tuple(getattr(task, field.name) for field in fields(task))
