"""An assignment, which gives a paper with keys for any draw of its params."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.assignment.outline import Outline, Part, Task, number_tasks, outline_of
from grader.assignment.params import Draw, Param, Values, asks_model, holds, param_of
from grader.assignment.questions import Setting, key_of, number_in, value_of
from grader.assignment.search import Unmet, first_draw
from grader.assignment.texts import fill, paragraphs
from grader.assignment.tolerances import tolerance_of
from grader.keys import Key, Paper, Problem, Tolerance
from ppl.compile.constants import let_values, number_of
from ppl.compile.files import Folder
from ppl.diagnostics import Diagnostic, Error, ModelError, Source, Span
from ppl.files import read_source
from ppl.formats import format_of
from ppl.i18n import _
from ppl.numerals import format_number
from ppl.program import Program, compile_statements
from ppl.syntax import parse, tree


def load_assignment(
    file: str | Path | Source, folder: Path | None = None, tolerance: Tolerance | None = None
) -> Assignment:
    """Read and check an assignment. `tolerance` replaces the assignment's own, but no question's.

    The files that it names are read from `folder`: for a path its own, and for a Source none by default.
    """
    if isinstance(file, Source):
        return Assignment(file, folder, tolerance)
    if format_of(Path(file)):
        message = _("this kind of file holds a network, but no questions")
        advice = _('in a .ppl file, write `import "{name}"` and then the questions').format(
            name=Path(file).name
        )
        raise ModelError.of("no-questions", message, help=advice, file=str(file))
    return Assignment(read_source(Path(file)), folder or Path(file).parent, tolerance)


class Assignment:
    """Each problem is worked out once for each set of values, so equal numbers share their keys."""

    def __init__(self, source: Source, folder: Path | None, tolerance: Tolerance | None) -> None:
        self.source, self.folder, self.tolerance = source, folder, tolerance
        self._problems: dict[tuple[object, ...], tuple[Problem, Program] | Error] = {}
        outline = outline_of(parse(source))
        self._fixed = {part.name: let_values(part.declarations, {}) for part in outline.parts}
        self.params = {part.name: self._params(part) for part in outline.parts}
        self.outline: Outline = number_tasks(
            replace(outline, parts=tuple(map(self._unrolled, outline.parts)))
        )
        self.parts = {part.name: part for part in self.outline.parts}
        self.labels = {task.label: task.number for part in self.parts.values() for task in part.tasks}
        if not self.labels:
            advice = _("add a `query`, or a `question { ask … }`")
            message = _("this file has no questions")
            raise ModelError.of("no-questions", message, help=advice, file=source.name)
        self.first_draw = self._first_draw()
        _check_follows(self.paper())

    @property
    def language(self) -> str:
        return self.outline.language

    @property
    def has_variants(self) -> bool:
        return any(self.params.values())

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The compiler's warnings and notes."""
        return tuple(dict.fromkeys(d for program in self.programs().values() for d in program.diagnostics))

    @property
    def files(self) -> tuple[Path, ...]:
        """What its imports and data were read from."""
        return tuple(dict.fromkeys(path for program in self.programs().values() for path in program.files))

    def paper(self, draw: Draw | None = None) -> Paper:
        """With no draw, each param has its first value that meets every `require`."""
        draw = draw or self.first_draw
        problems = [problem for problem, _program in self._worked_out(draw)]
        constants = self._work_out("", draw.get("", {}))[1].constants
        title = fill(self.outline.title, Span(self.source, 0, 0), constants, self.language)
        text = paragraphs(self.outline.texts, constants, self.language)
        problems.sort(key=lambda problem: problem.keys[0].number)
        return Paper(title or Path(self.source.name).stem, self.language, tuple(problems), text)

    def programs(self, draw: Draw | None = None) -> dict[str, Program]:
        """The model of each problem, by name. That of the top level has the empty name."""
        return {problem.name: program for problem, program in self._worked_out(draw or self.first_draw)}

    def drawn(self, name: str, values: Values) -> Problem:
        """One problem, if the values (its own and the top level's) meet its `require`s."""
        part = self.parts[name]
        # Conditions on the numbers alone come first: they are cheap, and may guard against a broken model.
        constants = let_values(part.declarations, values) if part.requires else {}
        on_model = [require for require in part.requires if asks_model(require)]
        for require in part.requires:
            if require not in on_model and not holds(require.condition, lambda n: number_of(n, constants)):
                raise _unmet(require)
        problem, program = self._work_out(name, values)
        for require in on_model:
            if not holds(require.condition, lambda node: value_of(node, program)):
                raise _unmet(require)
        return problem

    def _worked_out(self, draw: Draw) -> list[tuple[Problem, Program]]:
        return [
            self._work_out(name, {**draw.get("", {}), **draw.get(name, {})})
            for name, part in self.parts.items()
            if part.tasks
        ]

    def _work_out(self, name: str, values: Values) -> tuple[Problem, Program]:
        which = (name, *sorted(values.items()))
        if (found := self._problems.get(which)) is None:
            try:
                found = self._build(self.parts[name], values)
            except Error as error:
                found = error
            self._problems[which] = found
        if isinstance(found, Error):
            raise found.with_traceback(None)
        return found

    def _build(self, part: Part, values: Values) -> tuple[Problem, Program]:
        declarations = part.declarations
        if not part.tasks and not any(map(asks_model, part.requires)):
            # Shared declarations need not be a whole model: the problems may bring the tables.
            declarations = tuple(s for s in declarations if isinstance(s, tree.Let))
        program = compile_statements(declarations, Folder(self.folder), values)
        if len(program.queries) != sum(isinstance(task.ask, int) for task in part.tasks):
            message = _("the number of questions must not depend on a param")
            raise ModelError.of("uneven-questions", message, part.span, file=self.source.name)
        tolerance = self.tolerance
        if stated := part.tolerance or (None if tolerance else self.outline.tolerance):
            tolerance = tolerance_of(stated, program.constants)
        title = fill(part.title, part.span or Span(self.source, 0, 0), program.constants, self.language)
        text = paragraphs(part.texts, program.constants, self.language)
        credits = (*self.outline.credits, *part.credits)
        story = f"{text}\n{paragraphs(self.outline.texts, program.constants, self.language)}"
        setting = Setting(
            program, self._fixed[part.name], self.language, tolerance, self.labels, credits, story
        )
        keys = _keys(part.tasks, setting)
        return Problem(part.name, title, text, values, program.network, keys), program

    def _params(self, part: Part) -> tuple[Param, ...]:
        fixed = self._fixed[part.name]
        lets = [s.name for s in part.declarations if isinstance(s, tree.Let)]
        varying = {name.text for name in lets if name.text not in fixed}
        varying.update(param.name.text for param in part.params)
        for param in part.params:
            if any(name.text == param.name.text for name in lets):
                message = _("{name} is both a param and a `let`").format(name=param.name.text)
                raise ModelError.of("duplicate-name", message, param.name.span)
            for name in tree.names_in(param)[1:]:
                if name.text in varying:
                    message = _("the values of a param can't depend on another param")
                    advice = _("give each a fixed range, and relate them with a line such as `require a < b`")
                    raise ModelError.of("dependent-param", message, name.span, advice)
        return tuple(param_of(param, fixed) for param in part.params)

    def _unrolled(self, part: Part) -> Part:
        """With a task for each query that a loop makes. Only the compiler knows how many there are."""
        loops = [s for s in part.declarations if isinstance(s, tree.For)]
        nodes = [
            (loop, node) for loop in loops for node in tree.walk(loop) if isinstance(node, tree.QueryLine)
        ]
        if not nodes:
            return part
        values = {param.name: param.at(0) for param in (*self.params[""], *self.params[part.name])}
        tasks = list(part.tasks)
        for place, query in enumerate(
            compile_statements(part.declarations, Folder(self.folder), values).queries
        ):
            start = query.span.start if query.span else 0
            loop, node = next(pair for pair in nodes if start < pair[1].span.end)
            tasks.append(Task(loop.span, query.label if node.label else "", label_span=node.span, ask=place))
        return replace(part, tasks=tuple(tasks))

    def _first_draw(self) -> Draw:
        # With nothing drawn for all of them, problems stand alone, and each can tell its own errors.
        groups = [list(self.parts)] if self.params[""] else [[name] for name in self.parts]
        draw: dict[str, Values] = {}
        errors = []
        for names in groups:
            params = {name: self.params[name] for name in ("", *names)}
            try:
                draw |= first_draw(params, self.drawn)
            except Error as error:
                errors.append(error)
        _raise_all(errors)
        return draw


def _check_follows(paper: Paper) -> None:
    """From right answers, a `follow` must lead to the key. Any other would give marks for wrong working."""
    numbers = {key.label: number for key in paper.keys if (number := number_in(key)) is not None}
    for key in paper.keys:
        if key.follow is None:
            continue
        if not numbers.keys() >= set(key.follow.labels):
            message = _("`follow` can only use questions whose answer is one number")
            raise ModelError.of("not-a-number", message, key.span)
        value = key.follow.value(numbers)
        if abs(value - (right := numbers[key.label])) > abs(right) / 100:
            message = _("with the right earlier answers, `follow` gives {value}, but the key is {key}")
            message = message.format(value=format_number(value), key=format_number(right))
            advice = _("`follow` states how this answer is worked out from earlier ones")
            raise ModelError.of("wrong-follow", message, key.span, advice)


def _keys(tasks: Sequence[Task], setting: Setting) -> tuple[Key, ...]:
    keys: list[Key] = []
    numbers: dict[str, Fraction] = {}
    errors: list[Error] = []
    for task in tasks:
        try:
            keys.append(key := key_of(replace(task, mistakes=()) if errors else task, setting, numbers))
        except Error as error:
            errors.append(error.at(task.span))
            continue
        if (number := number_in(key)) is not None:
            numbers[key.label] = number
    _raise_all(errors)
    return tuple(keys)


def _raise_all(errors: Sequence[Error]) -> None:
    if errors:
        raise type(errors[0])(*dict.fromkeys(d for error in errors for d in error.diagnostics))


def _unmet(require: tree.Require) -> Unmet:
    return Unmet(Diagnostic("unmet-require", _("this `require` does not hold"), require.span))
