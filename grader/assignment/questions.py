"""From a question as written to its key, for one set of values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from string import ascii_uppercase as LETTERS

from grader.assignment.outline import Task
from grader.assignment.params import Values, as_number, asks_model
from grader.assignment.texts import fill, paragraphs, with_values
from grader.assignment.tolerances import tolerance_of
from grader.keys import Choice, FollowRule, Key, OwnMistake, Tolerance
from grader.kinds import passing_choices
from grader.mistakes.catalogue import CREDITED
from grader.numeric import form_of
from ppl.compile.constants import number_of
from ppl.diagnostics import Error, ModelError, Span
from ppl.i18n import _
from ppl.model.names import match_name, suggestion
from ppl.numerals import format_number
from ppl.program import Program
from ppl.questions.query import Query
from ppl.render.results import answer_lines
from ppl.syntax import tree


@dataclass(frozen=True, slots=True)
class Setting:
    """What all questions of one problem share."""

    program: Program
    fixed: Values  # the constants that are the same for everyone
    language: str
    tolerance: Tolerance | None
    labels: Mapping[str, int]  # of the whole assignment, with their numbers
    credits: tuple[tree.Credit, ...]  # the assignment's, and then the problem's
    story: str


def value_of(node: tree.Expression, program: Program, known: Values | None = None) -> object:
    """A number, or the answer to any question."""
    if not asks_model(node):
        return number_of(node, {**program.constants, **(known or {})})
    try:
        return program.question(node, known or {}).answer(program.network).value
    except Error as error:
        raise error.at(node.span) from None


def key_of(task: Task, setting: Setting, earlier: Values) -> Key:
    """`earlier` holds the numeric keys of the problem's questions so far."""
    program, constants = setting.program, setting.program.constants
    query = _query(task, program)
    key = Key(
        task.label,
        task.number,
        paragraphs(task.texts, constants, setting.language),
        _points(task.points, setting),
        program.network,
        query,
        query.answer(program.network) if query else None,
        task.span,
        tolerance_of(task.tolerance, constants) if task.tolerance else setting.tolerance,
        own_mistakes=tuple(_mistake(mistake, task, setting, earlier) for mistake in task.mistakes),
        follow=_follow(task.follow, task, setting) if task.follow else None,
        credits={
            _credited(own.mistake): _share(own.share, own.span, program)
            for own in (*setting.credits, *task.credits)
        },
        section=task.section,
        story=setting.story,
        language=setting.language,
    )
    if (extra := task.follow or next(iter(task.mistakes), None)) and number_in(key) is None:
        message = _("this needs a question whose answer is one number")
        raise ModelError.of("not-a-number", message, extra.span, _("for example: ask P(A | B)"))
    if isinstance(task.ask, tree.AskModel):
        if not program.network.variables:
            message = _("`ask model` needs a model to compare with, and this problem has none")
            raise ModelError.of("no-model", message, task.ask.span)
        return replace(key, model="structure" if task.ask.structure else "joint")
    return _with_choices(key, task.choices, task.answer, setting) if task.choices else key


def _labels_in(node: tree.Expression, labels: Mapping[str, int], constants: Values) -> dict[str, str]:
    """The questions that a formula names: each name as typed, and the label it stands for."""
    inside = {n for call in tree.walk(node) if isinstance(call, tree.Call) for n in tree.names_in(call)}
    found = {}
    for name in tree.names_in(node):
        if name in inside or (label := match_name(name.text, labels)) is None:
            continue
        if name.text not in constants:
            found[name.text] = label
        elif label == name.text:
            message = _("{name} is both a question and a constant").format(name=label)
            raise ModelError.of("duplicate-name", message, name.span, _("rename one of them"))
    return found


def _query(task: Task, program: Program) -> Query | None:
    if isinstance(task.ask, int):
        return replace(program.queries[task.ask], label=task.label)
    if not isinstance(task.ask, tree.QueryLine):
        return None
    query = program.query_of(task.ask, task.label)
    typed, constants = task.ask.question.span.text, plain_constants(program)
    if typed.strip("() ") in constants:  # students read this text, and the constant's value is the key
        return query
    text = with_values(task.ask.question, constants)
    return query if text == typed else replace(query, text=text)


def plain_constants(program: Program) -> Values:
    """The constants whose names can mean nothing else."""
    taken = {name for variable in program.network.variables for name in (variable.name, *variable.states)}
    return {name: value for name, value in program.constants.items() if name not in taken}


def number_in(key: Key) -> Fraction | None:
    """The one number that answers the question, if one does."""
    form = form_of(key)
    return None if form is None or form.main is None else form.values[form.main]


def _points(node: tree.Points | None, setting: Setting) -> Fraction:
    if node is None:
        return Fraction(1)
    drawn = setting.program.constants.keys() - setting.fixed.keys()
    if any(name.text in drawn for name in tree.names_in(node)):
        message = _("points must be the same for everyone, so they can't depend on a param")
    elif not 0 <= (points := number_of(node.value, setting.fixed)) <= 10**6:
        message = _("points must be between 0 and a million")
    else:
        return points
    raise ModelError.of("bad-points", message, node.value.span)


def _earlier_labels(node: tree.Expression, task: Task, setting: Setting) -> dict[str, str]:
    names = _labels_in(node, setting.labels, setting.program.constants)
    for label in names.values():
        if setting.labels[label] >= task.number:
            message = _("{label} does not come before this question").format(label=label)
            raise ModelError.of("later-question", message, node.span)
    return names


def _mistake(node: tree.MistakeLine, task: Task, setting: Setting, earlier: Values) -> OwnMistake:
    program = setting.program
    names = _earlier_labels(node.value, task, setting)
    if missing := [label for label in names.values() if label not in earlier]:
        message = _("{label} is not a question of this problem with one number for an answer")
        raise ModelError.of("not-a-number", message.format(label=missing[0]), node.value.span)
    known = {name: earlier[label] for name, label in names.items()}
    value = as_number(value_of(node.value, program, known), node.value.span)
    credit = Fraction(0) if node.credit is None else _share(node.credit, node.span, program)
    return OwnMistake(value, fill(node.message, node.span, program.constants, setting.language), credit)


def _share(node: tree.Expression, span: Span, program: Program) -> Fraction:
    if not 0 <= (share := number_of(node, program.constants)) <= 1:
        message = _("credit is a share of the points, from 0% to 100%")
        raise ModelError.of("bad-credit", message, span, _("for example: credit 25%"))
    return share


def _credited(name: tree.Name) -> str:
    if not (id := match_name(name.text.replace("ized", "ised"), CREDITED)):
        message = _("there is no mistake {name}").format(name=name.text)
        advice = suggestion(name.text, CREDITED) or _("the mistakes are {names}").format(
            names=", ".join(CREDITED)
        )
        raise ModelError.of("unknown-mistake", message, name.span, advice)
    return id


def _follow(node: tree.Follow, task: Task, setting: Setting) -> FollowRule:
    names = _earlier_labels(node.value, task, setting)

    def follow(numbers: Values) -> Fraction:
        known = {name: numbers[label] for name, label in names.items()}
        return as_number(value_of(node.value, setting.program, known), node.value.span)

    if not names:
        follow({})  # a misspelt label is best told as an unknown name
        message = _("`follow` must use the answer to an earlier question, such as q1")
        raise ModelError.of("follow-nothing", message, node.span)
    parts = [part.text for part in tree.walk(node.value) if isinstance(part, tree.Name | tree.Number)]
    return FollowRule(tuple(dict.fromkeys(names.values())), follow, not {*names, "1"}.issuperset(parts))


def _with_choices(key: Key, node: tree.Choices, stated: tree.AnswerLine | None, setting: Setting) -> Key:
    choices = tuple(_choice(option, setting) for option in node.options)
    if not 2 <= len(choices) <= len(LETTERS):
        raise ModelError.of("bad-choices", _("there must be from 2 to 26 choices"), node.span)
    seen = [choice.text if choice.value is None else choice.value for choice in choices]
    for place, option in enumerate(node.options):
        if seen[place] in seen[:place]:
            message = _("this is the same as choice {letter}").format(letter=LETTERS[seen.index(seen[place])])
            raise ModelError.of("same-choice", message, option.span)
    key = replace(key, choices=choices)
    if stated is not None:
        letters = list(LETTERS[: len(choices)])
        if (letter := stated.letter.text.upper()) not in letters:
            message = _("the answer must be one of the letters {letters}").format(letters=", ".join(letters))
            raise ModelError.of("bad-answer", message, stated.letter.span)
        return replace(key, right_choice=letters.index(letter))
    passing = passing_choices(key)
    if len(passing) == 1:
        return replace(key, right_choice=passing[0])
    assert key.query and key.answer
    right = "; ".join(answer_lines(key.answer))
    if passing:
        message = _("choices {letters} would all pass: the key is {key}")
        advice = _("move the choices apart, or state a tighter tolerance")
    else:
        message = _("none of the choices would pass: the key is {key}")
        advice = _("correct the right choice, or write it with more digits")
    message = message.format(letters=", ".join(LETTERS[place] for place in passing), key=right)
    raise ModelError.of("no-single-choice", message, node.span, advice)


def _choice(node: tree.Expression, setting: Setting) -> Choice:
    constants = setting.program.constants
    if isinstance(node, tree.Name) and (node.quoted or node.text not in constants):
        return Choice(fill(node.text, node.span, constants, setting.language), None)
    if isinstance(node, tree.Vector | tree.Compare | tree.Logic):
        return Choice(with_values(node, plain_constants(setting.program)), None)
    value = as_number(value_of(node, setting.program), node.span)
    # A formula would show how the choice was made, and so which one is right.
    return Choice(format_number(value) if tree.names_in(node) else node.span.text, value)
