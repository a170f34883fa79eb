"""A paper as a student reads it: texts, givens and choices, and no key."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase as LETTERS
from typing import Literal, NamedTuple

from grader.assignment import Assignment, Draw
from grader.assignment.outline import Part, Task
from grader.assignment.questions import plain_constants
from grader.assignment.texts import spell, with_decimal_mark, with_values
from grader.keys import Key, Problem
from grader.variants.givens import Given, givens_of, stated_in
from ppl.compile import Program
from ppl.diagnostics import Diagnostic
from ppl.i18n import _, language
from ppl.model.questions import Parameters, Posterior
from ppl.syntax import tree

Showing = Literal["auto", "always", "never"]


class Prompt(NamedTuple):
    key: Key
    formula: str  # the question in the language's notation, where the text does not say it
    hint: str  # what form the answer should take
    choices: tuple[tuple[str, str], ...]  # letter and text


class Section(NamedTuple):
    problem: Problem
    givens: list[Given]
    prompts: list[Prompt]


class Wording(NamedTuple):
    title: str
    text: str
    givens: list[Given]  # those that all problems share
    sections: list[Section]
    diagnostics: list[Diagnostic]  # for the lecturer


def wording_of(assignment: Assignment, draw: Draw, showing: Showing = "auto") -> Wording:
    paper, programs = assignment.paper(draw), assignment.programs(draw)
    top = assignment.parts[""]
    # A shared statement that uses a problem's own constant reads differently in each problem.
    own = {name for program in programs.values() for name in program.constants}
    own -= {*draw.get("", {}), *(s.name.text for s in top.declarations if isinstance(s, tree.Let))}
    own |= {
        n
        for n in next(iter(programs.values())).constants
        if len({p.constants.get(n) for p in programs.values()}) > 1
    }
    shared = [s for s in top.declarations if not any(name.text in own for name in tree.names_in(s))]
    starts = {statement.span.start for statement in shared}
    diagnostics: list[Diagnostic] = []

    def shown(statements: Sequence[tree.Statement], problems: Sequence[Problem]) -> list[Given]:
        with language(paper.language):
            givens = givens_of(statements, programs[problems[0].name], assignment.folder)
        return _chosen(givens, paper.text, problems, showing, diagnostics)

    common = shown(shared, paper.problems)
    sections = []
    for problem in paper.problems:
        part = assignment.parts[problem.name]
        givens = shown([s for s in part.declarations if s.span.start not in starts], [problem])
        with language(paper.language):
            pairs = zip(problem.keys, part.tasks, strict=True)
            prompts = [
                _prompt(key, task, part, programs[problem.name], paper.language) for key, task in pairs
            ]
        sections.append(Section(problem, givens, prompts))
    return Wording(paper.title, paper.text, common, sections, diagnostics)


def _chosen(
    givens: list[Given], opening: str, problems: Sequence[Problem], showing: Showing, told: list[Diagnostic]
) -> list[Given]:
    keys = [key for problem in problems for key in problem.keys]
    stories = [opening, *(problem.text for problem in problems)]
    described = any(stories) or any(given.numbers for given in givens)
    stated = described and stated_in("\n".join([*stories, *(key.text for key in keys)]), givens)
    if showing == "never":
        return []
    if showing == "auto" and (asked := next((key for key in keys if key.model), None)):
        if not stated and any(given.numbers for given in givens):
            message = _("the text does not give all of the model's numbers, and {label} asks for the model")
            advice = _("its tables are the key, so they are not printed; state each number in the text")
            told.append(
                Diagnostic(
                    "unstated-givens", message.format(label=asked.label), asked.span, advice, "warning"
                )
            )
        return []
    chosen = [given for given in givens if given.always or showing == "always" or not stated]
    for given in chosen:
        if given.file:
            message = _("the questions refer to {name}, so the students need that file too").format(
                name=given.file
            )
            told.append(Diagnostic("needs-file", message, severity="note"))
    return chosen


def _prompt(key: Key, task: Task, part: Part, program: Program, code: str) -> Prompt:
    choices = tuple(
        (letter, choice.text if choice.value is None else with_decimal_mark(choice.text, code))
        for letter, choice in zip(LETTERS, key.choices, strict=False)
    )
    return Prompt(key, _formula(key, task, part, program, code), _hint(key), choices)


def _formula(key: Key, task: Task, part: Part, program: Program, code: str) -> str:
    if key.query is None:
        return ""
    if key.text:
        # The text replaces the formula, unless it leaves out a number that was drawn for it.
        names = tree.names_in(task.ask.question) if isinstance(task.ask, tree.Query) else []
        drawn = [program.constants[name.text] for name in names if name.text in plain_constants(program)]
        told = " ".join([key.text, *(text.text for text in part.texts)])
        if all(spell(value, code) in told for value in drawn) or any(
            f"{{{name.text}" in told for name in names
        ):
            return ""
    formula = " ".join(key.query.text.split())
    if isinstance(key.query.question, Posterior) and not formula.lower().startswith("p("):
        formula = f"P({formula})"
    observed = [
        with_values(piece, plain_constants(program))
        for node in part.declarations
        if isinstance(node, tree.Observe) and node.span.start < task.span.start
        for piece in node.evidence
    ]
    if observed:
        return _("{question}, having observed {evidence}").format(
            question=formula, evidence=", ".join(observed)
        )
    return formula


def _hint(key: Key) -> str:
    if key.choices:
        return _("Give the letter of your choice.")
    if key.query is None or key.answer is None:
        return _("Hand in your model as a .ppl file.")
    kind, value = key.answer.kind, key.answer.value
    if kind == "number":
        whole = isinstance(key.query.question, Parameters)
        return _("Give a whole number.") if whole else _("Give one number.")
    if kind in ("distribution", "utilities") and not isinstance(next(iter(value.values())), dict):
        return _("Give a number for each of: {states}.").format(states="; ".join(value))
    if kind == "assignment":
        return _("Give the best value of: {variables}.").format(variables=", ".join(value))
    if kind == "boolean":
        return _("Answer yes or no.")
    if kind == "set":
        return _("List the variables.")
    return _("Give every probability, each with its states.")
