"""The shape of an assignment: which statement belongs where. No number is worked out here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, get_args

from ppl.diagnostics import Diagnostic, ModelError, Span
from ppl.i18n import LANGUAGES, _, current_language
from ppl.syntax import tree

Node = TypeVar("Node", bound=tree.Statement)

_OF_ASSIGNMENTS = get_args(tree.AssignmentStatement)
_SETTINGS = (tree.Language, tree.ToleranceLine, tree.TextLine, tree.Credit)
_IN_PROBLEM = (
    tree.QuestionBlock,
    tree.ParamLine,
    tree.Require,
    tree.TextLine,
    tree.ToleranceLine,
    tree.Credit,
)
_IN_QUESTION = (
    *(tree.TextLine, tree.Ask, tree.AskModel, tree.Points, tree.ToleranceLine),
    *(tree.Choices, tree.AnswerLine, tree.Follow, tree.MistakeLine, tree.Credit),
)
_UNFIT_LABEL = re.compile(r"^(id|nim|npm|nrp|nama|name)$|^[#\s]|[:=\n]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Task:
    """A `question` or a `query`, as written. `label` and `number` are filled in by `number_tasks`."""

    span: Span
    label: str = ""
    number: int = 0
    label_span: Span | None = None
    ask: tree.QueryLine | tree.AskModel | int | None = None  # an int is a place among the queries of loops
    texts: tuple[tree.TextLine, ...] = ()
    points: tree.Points | None = None
    tolerance: tree.ToleranceLine | None = None
    choices: tree.Choices | None = None
    answer: tree.AnswerLine | None = None
    follow: tree.Follow | None = None
    mistakes: tuple[tree.MistakeLine, ...] = ()
    credits: tuple[tree.Credit, ...] = ()
    section: str = ""


@dataclass(frozen=True, slots=True)
class Part:
    """A `problem`, or the top level, whose name is empty."""

    name: str
    title: str
    span: Span | None
    declarations: tuple[tree.Statement, ...]  # the shared ones too
    texts: tuple[tree.TextLine, ...]
    params: tuple[tree.ParamLine, ...]
    requires: tuple[tree.Require, ...]
    tolerance: tree.ToleranceLine | None
    tasks: tuple[Task, ...]
    credits: tuple[tree.Credit, ...]


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    language: str
    tolerance: tree.ToleranceLine | None
    texts: tuple[tree.TextLine, ...]
    parts: tuple[Part, ...]  # the top level first
    credits: tuple[tree.Credit, ...]
    sections: tuple[tree.SectionTitle, ...]


def outline_of(statements: Sequence[tree.Statement]) -> Outline:
    errors: list[Diagnostic] = []
    heading = _only(statements, tree.AssignmentBlock, errors)
    blocks = _all(statements, tree.ProblemBlock)
    loose = [
        s
        for s in statements
        if not isinstance(s, tree.AssignmentBlock | tree.ProblemBlock | tree.SectionTitle)
    ]
    inside = heading.body if heading else ()
    errors += [_misplaced(s) for s in inside if not isinstance(s, _SETTINGS)]
    settings = [s for s in (*inside, *loose) if isinstance(s, _SETTINGS)]

    top = _part("", "", None, [s for s in loose if not isinstance(s, _SETTINGS)], (), errors)
    shared = _without_queries(top.declarations)
    problems = [_part(b.name.text, b.title, b.name.span, b.body, shared, errors) for b in blocks]
    errors += repeated((block.name for block in blocks), _("there is already a problem {name}"))
    for problem in problems:
        if not problem.name:
            errors.append(Diagnostic("no-name", _("a problem needs a name"), problem.span))
    for params in (top.params + problem.params for problem in problems or [replace(top, params=())]):
        errors += repeated((param.name for param in params), _("there is already a param {name}"))

    language = _language(_only(settings, tree.Language, errors), errors)
    tolerance = _only(settings, tree.ToleranceLine, errors)
    credits, sections = _credits(settings, errors), _all(statements, tree.SectionTitle)
    refuse(errors)
    title = heading.title if heading else ""
    return Outline(
        title, language, tolerance, _all(settings, tree.TextLine), (top, *problems), credits, sections
    )


def number_tasks(outline: Outline) -> Outline:
    """Number the questions in file order, and call the nth `qn` unless it has a label."""
    places = sorted(
        (task.span.start, index, which)
        for which, part in enumerate(outline.parts)
        for index, task in enumerate(part.tasks)
    )
    numbered: list[list[Task]] = [[] for _part in outline.parts]
    labels = []
    for number, (start, index, which) in enumerate(places, 1):
        titles = ["", *(section.title for section in outline.sections if section.span.start < start)]
        task = replace(outline.parts[which].tasks[index], section=titles[-1])
        numbered[which].append(task := replace(task, number=number, label=task.label or f"q{number}"))
        labels.append(tree.Name(task.label, task.label_span or task.span))
    advice = _("students answer by label, so each needs its own; the nth question is qn unless it has one")
    twice = repeated(labels, _("there is already a question {name}"))
    errors = [replace(error, code="duplicate-label", help=advice) for error in twice]
    for label in labels:
        if _UNFIT_LABEL.search(label.text):
            message = _("{label} can't be a label: students' lines that begin with it mean something else")
            errors.append(Diagnostic("reserved-label", message.format(label=label.text), label.span))
    refuse(errors)
    parts = zip(outline.parts, numbered, strict=True)
    return replace(outline, parts=tuple(replace(part, tasks=tuple(tasks)) for part, tasks in parts))


def refuse(errors: Iterable[Diagnostic]) -> None:
    """Raise the errors, if there are any, once each and in file order."""
    if distinct := sorted(dict.fromkeys(errors), key=lambda error: error.span.start if error.span else 0):
        raise ModelError(*distinct)


def repeated(names: Iterable[tree.Name], message: str) -> list[Diagnostic]:
    first: dict[str, tree.Name] = {}
    return [
        Diagnostic("duplicate-name", message.format(name=earlier.text), name.span)
        for name in names
        if (earlier := first.setdefault(name.text.casefold(), name)) is not name
    ]


def _part(
    name: str,
    title: str,
    span: Span | None,
    body: Sequence[tree.Statement],
    shared: Sequence[tree.Statement],
    errors: list[Diagnostic],
) -> Part:
    tasks, declarations = [], list(shared)
    for statement in body:
        if isinstance(statement, tree.QuestionBlock):
            tasks.append(_task(statement, errors))
        elif isinstance(statement, tree.QueryLine):
            tasks.append(_labelled(Task(statement.span, ask=statement), statement.label))
        elif not isinstance(statement, _OF_ASSIGNMENTS):
            declarations.append(statement)
        elif not isinstance(statement, _IN_PROBLEM):
            errors.append(_misplaced(statement))
    for loop in _all(body, tree.For):
        for node in tree.walk(loop):
            if isinstance(
                node,
                tree.QuestionBlock
                | tree.ProblemBlock
                | tree.SectionTitle
                | tree.Credit
                | tree.ParamLine
                | tree.Require
                | tree.TextLine,
            ):
                message = _("`{word}` can't stand inside a loop").format(word=_word(node))
                errors.append(Diagnostic("misplaced", message, node.span))
                break
    declarations.sort(key=lambda statement: statement.span.start)
    texts, params, requires = _all(body, tree.TextLine), _all(body, tree.ParamLine), _all(body, tree.Require)
    tolerance = _only(body, tree.ToleranceLine, errors)
    credits = _credits(body, errors)
    return Part(
        name, title, span, tuple(declarations), texts, params, requires, tolerance, tuple(tasks), credits
    )


def _credits(statements: Sequence[tree.Statement], errors: list[Diagnostic]) -> tuple[tree.Credit, ...]:
    credits = _all(statements, tree.Credit)
    errors += repeated((credit.mistake for credit in credits), _("there is already a credit for {name}"))
    return credits


def _task(question: tree.QuestionBlock, errors: list[Diagnostic]) -> Task:
    body = question.body
    misplaced = [_misplaced(s) for s in body if not isinstance(s, _IN_QUESTION)]
    asks = [s for s in body if isinstance(s, tree.Ask | tree.AskModel)]
    errors += misplaced + [_twice(ask) for ask in asks[1:]]
    ask = asks[0] if asks else None
    task = Task(
        question.span,
        ask=ask.query if isinstance(ask, tree.Ask) else ask,
        texts=_all(body, tree.TextLine),
        points=_only(body, tree.Points, errors),
        tolerance=_only(body, tree.ToleranceLine, errors),
        choices=_only(body, tree.Choices, errors),
        answer=_only(body, tree.AnswerLine, errors),
        follow=_only(body, tree.Follow, errors),
        mistakes=_all(body, tree.MistakeLine),
        credits=_credits(body, errors),
    )
    if ask and task.answer:
        message = _("the answer to `ask` is computed, so it can't also be stated")
        errors.append(Diagnostic("answer-and-ask", message, task.answer.span, _("remove `answer` or `ask`")))
    elif not ask and not (task.choices and task.answer) and not misplaced:
        advice = _('add `ask P(…)`, or `choices "…", "…"` with `answer B`')
        errors.append(Diagnostic("no-ask", _("this question has no answer to mark by"), task.span, advice))
    elif isinstance(ask, tree.AskModel) and task.choices:
        errors.append(Diagnostic("misplaced", _("`ask model` can't have choices"), task.choices.span))
    return _labelled(task, question.label or (ask.query.label if isinstance(ask, tree.Ask) else None))


def _labelled(task: Task, label: tree.Name | None) -> Task:
    if label is None:
        return task
    return replace(task, label=label.text if label.quoted else label.span.text, label_span=label.span)


def _without_queries(statements: Sequence[tree.Statement]) -> tuple[tree.Statement, ...]:
    return tuple(
        replace(s, body=_without_queries(s.body)) if isinstance(s, tree.For) else s
        for s in statements
        if not isinstance(s, tree.QueryLine)
    )


def _language(statement: tree.Language | None, errors: list[Diagnostic]) -> str:
    if statement is None:
        return current_language()
    code = statement.code.text.lower()
    if code not in LANGUAGES:
        message = _("there is no language {name}").format(name=statement.code.text)
        advice = _("write `language en` for English or `language id` for Indonesian")
        errors.append(Diagnostic("unknown-language", message, statement.code.span, advice))
    return code


def _all(statements: Iterable[tree.Statement], kind: type[Node]) -> tuple[Node, ...]:
    return tuple(statement for statement in statements if isinstance(statement, kind))


def _only(statements: Iterable[tree.Statement], kind: type[Node], errors: list[Diagnostic]) -> Node | None:
    found = _all(statements, kind)
    errors += map(_twice, found[1:])
    return found[0] if found else None


def _twice(statement: tree.Statement) -> Diagnostic:
    message = _("`{word}` is given twice").format(word=_word(statement))
    return Diagnostic("given-twice", message, statement.span, _("keep one of them"))


def _misplaced(statement: tree.Statement) -> Diagnostic:
    if isinstance(statement, tree.AssignmentBlock | tree.ProblemBlock | tree.SectionTitle):
        advice = _("it belongs at the top level; check for a missing } above it")
    elif isinstance(statement, tree.Language):
        advice = _("put it inside `assignment { … }`")
    elif isinstance(statement, _IN_QUESTION):
        advice = _("put it inside `question { … }`")
    elif isinstance(statement, tree.QueryLine):
        advice = _("inside a question, write `ask` in place of `query`")
    else:
        advice = _("put it in a `problem` or at the top level; check for a missing } above it")
    return Diagnostic("misplaced", _("this can't stand here"), statement.span, advice)


def _word(statement: tree.Statement) -> str:
    return "ask" if isinstance(statement, tree.AskModel) else type(statement).__name__.lower()
