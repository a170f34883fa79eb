"""Finds a student's model among what they handed in, and has it checked in a process of its own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import PurePosixPath

from grader.keys import Key, Paper, Problem, Tolerance
from grader.models.align import align
from grader.models.allowance import allowance, hold_to
from grader.models.compare import compare
from grader.models.reading import read_model
from grader.reading.arguments import is_blank
from grader.reading.brief import Unclear
from ppl import limits
from ppl.diagnostics import Diagnostic, Error, LimitError, Source
from ppl.i18n import _
from ppl.model.network import Network
from ppl.sandbox import Sandbox

_ERRORS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class ModelMark:
    given: str  # the file's name, or the text typed
    share: Fraction
    note: str


@dataclass(frozen=True, slots=True)
class _Task:
    reference: Network
    structure: bool
    tolerance: Tolerance | None
    labels: Sequence[str]  # of the whole paper
    elsewhere: set[str]  # the variables of all the models that the paper asks for, in lower case
    size: int  # the most that a submitted model may have


@cache
def _sandbox() -> Sandbox:
    return Sandbox(limits.SUBMISSION_SECONDS, limits.SUBMISSION_MEMORY)


def mark_model(
    paper: Paper, problem: Problem, key: Key, files: Sequence[Source], texts: Sequence[str]
) -> ModelMark | None:
    """None if there is no model. Raises Unclear for what a person has to look at."""
    files = [file for file in files if file.text.strip()]
    named = [file for file in files if {key.label.casefold(), problem.name.casefold()} & _name_parts(file)]
    typed = [Source(key.label, text) for text in texts if not is_blank(text)]
    if not (sources := [*(named or files), *typed]):
        return None
    if sum(len(source.text.encode(errors="replace")) for source in sources) > limits.SUBMITTED_MODEL_BYTES:
        message = _("The model is larger than the limit of {size} MB.")
        raise Unclear(message.format(size=limits.SUBMITTED_MODEL_BYTES // limits.MIB))
    references = {other.network for other in paper.keys if other.model}
    elsewhere = {name.casefold() for network in references for name in network.index}
    labels = [other.label for other in paper.keys]
    task = _Task(
        key.network, key.model == "structure", key.tolerance, labels, elsewhere, allowance(references)
    )
    try:
        checked = _sandbox().run(_check, task, sources)
    except Unclear:
        raise
    except Exception as error:  # whatever one model sets off, the rest of the class is still marked
        raise Unclear(_("The model could not be checked: {reason}.").format(reason=_reason(error))) from None
    if checked is None:
        return None
    place, share, note = checked
    source = sources[place]
    return ModelMark(source.text if source in typed else source.name, share, note)


def _name_parts(file: Source) -> set[str]:
    stem = PurePosixPath(file.name.replace("\\", "/")).stem.casefold()
    return {stem, *re.findall(r"[^\W_]+", stem)} - {""}


def _reason(error: Exception) -> str:
    if not isinstance(error, Error):
        return type(error).__name__
    faults = [diagnostic for diagnostic in error.diagnostics if diagnostic.severity == "error"]
    return "; ".join(map(_spell, faults[:_ERRORS_SHOWN])) + "; …" * (len(faults) > _ERRORS_SHOWN)


def _spell(fault: Diagnostic) -> str:
    message = f"{fault.message} ({fault.help})" if fault.help else fault.message
    return (
        _("line {line}: {message}").format(line=fault.span.line, message=message) if fault.span else message
    )


def _check(task: _Task, sources: list[Source]) -> tuple[int, Fraction, str] | None:
    """Runs in the worker. Of several models, the one that has most of this problem's variables counts."""
    hold_to(task.size, sources)
    networks, remarks, errors = {}, {}, []
    for place, source in enumerate(sources):
        try:
            networks[place], remarks[place] = read_model(source, task.labels, bool(task.tolerance))
        except LimitError:
            raise
        except Error as error:
            errors.append(error)
    wanted = {name.casefold() for name in task.reference.index}
    overlap = {place: len(wanted.intersection(map(str.casefold, n.index))) for place, n in networks.items()}
    most = max(overlap.values(), default=0)
    if errors and most < len(wanted):
        raise errors[0]
    if not any(network.variables for network in networks.values()):
        return None
    results = [
        (
            place,
            *compare(align(task.reference, networks[place], task.elsewhere), task.structure, task.tolerance),
        )
        for place in networks
        if overlap[place] == most
    ]
    if len({share for _place, share, _note in results}) > 1:
        raise Unclear(_("There are several different models for this question."))
    place, share, note = results[0]
    return place, share, f"{note} {remarks[place]}".strip()
