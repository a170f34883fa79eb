"""One typed answer against one key, for every kind of question."""

from __future__ import annotations

from contextlib import suppress

from grader.answers.arithmetic import has_two_readings
from grader.answers.assignment import read_assignment
from grader.answers.choices import read_choice, written_choice
from grader.answers.form import Form, form_of, read_entries
from grader.answers.sets import read_set
from grader.answers.states import vocabulary_of
from grader.answers.subject import other_subject
from grader.answers.tidy import gives_up, is_blank
from grader.answers.written import Unclear
from grader.answers.yes_no import read_yes_no
from grader.keys import Key
from grader.marking.numbers import judge_numbers
from grader.marking.verdict import ALL, NONE, Verdict
from grader.mistakes.catalogue import OWN
from ppl.i18n import _
from ppl.model.answers import Answer, Printed
from ppl.model.names import listing
from ppl.model.questions import Blanket, EliminationScope
from ppl.model.variable import Variable
from ppl.numerals import format_number
from ppl.render.decimals import local_number


def judge(key: Key, text: str) -> Verdict | None:
    """None if nothing was given. Raises Unclear for what a person has to look at."""
    if not text[-1:].isdigit() and (is_blank(text) or gives_up(text)) and not _is_an_option(key, text):
        if is_blank(text):
            return None
        raise Unclear(_("This seems to say that there is no answer."))
    return _judge_choice(key, text) if key.choices else _judge_typed(key, text)


def passing_choices(key: Key) -> list[int]:
    """Which of `key.choices` would pass as typed answers. `key.right_choice` is not looked at."""
    return [
        place
        for place in range(len(key.choices))
        if (v := _as_typed(key, place)) and v.share == ALL and not v.mistakes
    ]


def _is_an_option(key: Key, text: str) -> bool:
    """Whether what looks like no answer, such as `-` or `tidak tahu`, is a state or a choice here."""
    options = [choice.text for choice in key.choices]
    if key.answer and key.answer.kind == "assignment":
        variables = (key.network.variables[key.network.index[name]] for name in key.answer.value)
        options += [state for variable in variables for state in variable.states]
    if key.answer and key.answer.value == [] and text in ("-", "–", "—"):
        raise Unclear(_("A dash may mean the empty set, or no answer."))
    return text.casefold() in map(str.casefold, options)


def _judge_typed(key: Key, text: str) -> Verdict:
    if form := form_of(key):
        return _judge_numbers(key, form, text)
    assert key.answer
    if key.answer.kind == "assignment":
        return _judge_assignment(key, key.answer, text)
    if key.answer.kind == "set":
        return _judge_set(key, key.answer, text)
    said = read_yes_no(text)
    return Verdict(ALL if said == key.answer.value else NONE, said)


def _judge_numbers(key: Key, form: Form, text: str) -> Verdict:
    entries = read_entries(text, key, form)
    verdict = judge_numbers(key, form, entries)
    if form.sort == "amount" and has_two_readings(text):
        numbers = "; ".join(local_number(format_number(entries[place].value)) for place in sorted(entries))
        note = _("This can be read in two ways, and was read as {numbers}.").format(numbers=numbers)
        verdict = verdict._replace(note=f"{verdict.note} {note}".strip())
    if label := other_subject(text, key):
        doubt = _("The number would earn marks, but it is given as {label}, which is not what was asked.")
        verdict = verdict._replace(doubt=doubt.format(label=label))
    return verdict


def _as_typed(key: Key, place: int) -> Verdict | None:
    form, choice = form_of(key), key.choices[place]
    if form and form.main is not None and (written := written_choice(choice, form.sort)):
        return judge_numbers(key, form, {form.main: written})
    if key.answer:
        with suppress(Unclear):
            return _judge_typed(key, choice.text)
    return None


def _judge_choice(key: Key, text: str) -> Verdict:
    form = form_of(key)
    chosen = read_choice(text, key.choices, form.sort if form else "amount")
    if isinstance(chosen, Printed):
        if not form or form.main is None:
            raise Unclear(_("This number is not one of the choices."))
        return judge_numbers(key, form, {form.main: chosen})
    return judge_chosen(key, chosen)


def judge_chosen(key: Key, chosen: int) -> Verdict:
    """For the choice at that place among `key.choices`."""
    typed = _as_typed(key, chosen) or Verdict(NONE, chosen)
    if chosen == key.right_choice:
        return Verdict(ALL, chosen, entries=typed.entries, right=typed.right)
    # A choice is right or wrong, unless the lecturer gave credit for its mistake.
    credited = OWN in typed.mistakes and len(typed.entries or ()) == 1
    return Verdict(
        typed.share if credited else NONE,
        chosen,
        typed.note * bool(typed.mistakes),
        typed.mistakes,
        typed.entries,
    )


def _judge_assignment(key: Key, answer: Answer, text: str) -> Verdict:
    variables = key.network.variables
    targets = tuple(key.network.index[name] for name in answer.value)
    read = read_assignment(text, vocabulary_of(variables, targets))
    said = {variables[v].name: {variables[v].states[state] for state in states} for v, states in read.items()}
    best = (answer.value, *answer.ties)
    if any(len(states) > 1 for states in said.values()):
        if len(targets) == 1 and all(said[name] <= {row[name] for row in best} for name in said):
            return Verdict(ALL, said)
        raise Unclear(_("This answer gives a variable more than one state."))
    if not any(all(row[name] in states for name, states in said.items()) for row in best):
        if answer.more_ties:
            raise Unclear(_("There are too many equally good answers to tell whether this is one of them."))
        return Verdict(NONE, said)
    if missing := [name for name in answer.value if name not in said]:
        raise Unclear(_("This answer gives no state for {names}.").format(names=listing(missing)))
    return Verdict(ALL, said)


def _judge_set(key: Key, answer: Answer, text: str) -> Verdict:
    network, question = key.network, key.query and key.query.question
    assert isinstance(question, Blanket | EliminationScope)
    subjects = (question.variable,) if isinstance(question, Blanket) else question.order + question.observed
    variables = network.variables + tuple(Variable(feature.name) for feature in network.features)
    said = {variables[v].name for v in read_set(text, vocabulary_of(variables, ()), subjects)}
    return Verdict(ALL if said == set(answer.value) else NONE, said)
