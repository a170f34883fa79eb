"""A paper as a student reads it: texts, givens and choices, and no key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS
from typing import Literal

from grader.assignment import Assignment, Draw
from grader.assignment.outline import Part, Task
from grader.assignment.params import Values
from grader.assignment.questions import plain_constants
from grader.assignment.texts import with_values
from grader.keys import Key, Problem
from grader.kinds import kind_of
from grader.variants.givens import StatedTable, givens_of, stated_in
from ppl.diagnostics import Diagnostic
from ppl.i18n import _, language
from ppl.program import Program
from ppl.questions.probability.question import Posterior
from ppl.render.decimals import local_number
from ppl.syntax import tree

Showing = Literal["auto", "always", "never"]


@dataclass(frozen=True, slots=True)
class Prompt:
    key: Key
    formula: str  # the question in the language's notation, where the text does not say it
    hint: str  # what form the answer should take
    choices: tuple[tuple[str, str], ...]  # letter and text


@dataclass(frozen=True, slots=True)
class Section:
    problem: Problem
    givens: list[StatedTable]
    prompts: list[Prompt]


@dataclass(frozen=True, slots=True)
class Wording:
    title: str
    text: str
    givens: list[StatedTable]  # those that all problems share
    sections: list[Section]
    diagnostics: list[Diagnostic]  # for the lecturer
    runs: list[tuple[str, Section, list[Prompt]]]  # as `Paper.runs`


def wording_of(assignment: Assignment, draw: Draw, showing: Showing = "auto", apart: bool = False) -> Wording:
    """With `apart`, each question will be read by itself, and can't lean on the text of another."""
    paper, programs = assignment.paper(draw), assignment.programs(draw)
    shared = _shared(assignment.parts[""], list(programs.values()))
    starts = {statement.span.start for statement in shared}
    diagnostics: list[Diagnostic] = []

    def shown(statements: Sequence[tree.Statement], problems: Sequence[Problem]) -> list[StatedTable]:
        if showing == "never":
            return []
        with language(paper.language):
            givens = givens_of(statements, programs[problems[0].name], assignment.folder)
        if showing == "auto":
            givens = _unstated(givens, paper.text, problems, apart, diagnostics)
        message = _("the questions refer to {name}, so the students need that file too")
        files = (given.file for given in givens if given.file)
        diagnostics.extend(Diagnostic("needs-file", message.format(name=f), severity="note") for f in files)
        return givens

    common = shown(shared, paper.problems)
    sections = []
    for problem in paper.problems:
        part, constants = assignment.parts[problem.name], plain_constants(programs[problem.name])
        givens = shown([s for s in part.declarations if s.span.start not in starts], [problem])
        story = f"{paper.text}\n{problem.text}"
        with language(paper.language):
            prompts = [
                Prompt(key, _formula(key, task, part, constants, story), kind_of(key).hint(), _choices(key))
                for key, task in zip(problem.keys, part.tasks, strict=True)
            ]
        sections.append(Section(problem, givens, prompts))
    runs = [
        (title, section, [prompt for prompt in section.prompts if prompt.key in keys])
        for title, problem, keys in paper.runs
        for section in sections
        if section.problem is problem
    ]
    return Wording(paper.title, paper.text, common, sections, diagnostics, runs)


def _shared(top: Part, programs: Sequence[Program]) -> list[tree.Statement]:
    """The top level's statements, less those whose constants differ from problem to problem."""
    names = {name for program in programs for name in program.constants}
    varying = {n.casefold() for n in names if len({program.constants.get(n) for program in programs}) > 1}
    return [s for s in top.declarations if varying.isdisjoint(n.text.casefold() for n in tree.names_in(s))]


def _unstated(
    givens: list[StatedTable], opening: str, problems: Sequence[Problem], apart: bool, told: list[Diagnostic]
) -> list[StatedTable]:
    pairs = [(problem.text, key) for problem in problems for key in problem.keys]
    asked = next((key for _story, key in pairs if key.model), None)
    texts = [f"{story}\n{key.text}" for story, key in pairs if key.model or not asked]
    if not apart:
        texts = ["\n".join([*(problem.text for problem in problems), *(key.text for _story, key in pairs)])]
    has_numbers = any(given.numbers for given in givens)
    stated = all(stated_in(f"{opening}\n{text}", givens) for text in texts)
    if asked:
        if not stated:
            message = _("the text does not give all of the model's numbers, and {label} asks for the model")
            advice = _("its tables are the key, so they are not printed; state each number in the text")
            message = message.format(label=asked.label)
            told.append(Diagnostic("unstated-givens", message, asked.span, advice, "warning"))
        return []
    described = has_numbers or all(problem.text for problem in problems)
    return [given for given in givens if given.always or not (stated and described)]


def _choices(key: Key) -> tuple[tuple[str, str], ...]:
    return tuple(
        (letter, choice.text if choice.value is None else local_number(choice.text))
        for letter, choice in zip(LETTERS, key.choices, strict=False)
    )


def _formula(key: Key, task: Task, part: Part, constants: Values, story: str) -> str:
    if key.query is None:
        return ""
    observed = [
        piece
        for node in part.declarations
        if isinstance(node, tree.Observe) and node.span.start < task.span.start
        for piece in node.evidence
    ]
    if key.text:
        # The text replaces the formula, unless it leaves out a number of an event, as the k of `D >= k`.
        nodes = tree.walk((task.ask, *observed))
        names = {name.text for n in nodes if isinstance(n, tree.Compare) for name in tree.names_in(n)}
        needed = tuple((abs(constants[name]),) for name in names if name in constants)
        if stated_in(f"{story}\n{key.text}", [StatedTable("", numbers=needed)]):
            return ""
    formula = " ".join(key.query.text.split())
    if isinstance(key.query.question, Posterior) and not formula.lower().startswith("p("):
        formula = f"P({formula})"
    if not observed:
        return formula
    evidence = ", ".join(with_values(piece, constants) for piece in observed)
    return _("{question}, having observed {evidence}").format(question=formula, evidence=evidence)
