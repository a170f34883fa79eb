"""One passage against one key: its readings, what each earns, and where its working goes wrong."""

from __future__ import annotations

from dataclasses import dataclass, replace

from grader.keys import SLIP
from grader.kinds.base import Kind, Verdict
from grader.marking.working import Fault, faults_of, repairs_of
from grader.reading.arguments import gives_up, is_blank
from grader.reading.brief import Unclear
from grader.reading.claims import Script, script_of
from grader.reading.numbers import has_two_readings
from ppl.i18n import _
from ppl.numerals import format_number
from ppl.render.decimals import local_number


@dataclass(frozen=True, slots=True)
class Attempt:
    text: str
    verdicts: tuple[Verdict, ...]  # one for each reading; none if nothing was given
    faults: tuple[Fault, ...] = ()
    decimal: str = "."  # the mark that it was read with


def attempt_of(kind: Kind, text: str, decimal: str) -> Attempt:
    """`decimal` is the mark that the student's numbers show, if any. Raises Unclear with no reading."""
    if verdict := kind.at_once(text):
        return Attempt(text, (verdict,))
    if not kind.takes(text):
        if is_blank(text):
            return Attempt(text, ())
        if gives_up(text):
            raise Unclear(_("This seems to say that there is no answer."))
    usual, other = ",." if kind.brief.language == "id" else ".,"
    if decimal or not has_two_readings(text):
        return _attempt(kind, script_of(text, kind.brief, decimal or usual))
    # Only the assignment's language speaks for one reading of `1.250`, so the other is not ruled out.
    attempts, reasons = [], []
    for mark in (usual, other):
        try:
            attempts.append(_attempt(kind, script_of(text, kind.brief, mark)))
        except Unclear as reason:
            reasons.append(reason)
    if not attempts:
        raise reasons[0]
    first, *rest = sorted(attempts, key=lambda own: (_is_impossible(own, kind), bool(own.faults)))
    remote = [
        replace(v, reading=replace(v.reading, text=_spelled(v), remote=True))
        for own in rest
        for v in own.verdicts
        if v.reading
    ]
    return replace(first, verdicts=(*first.verdicts, *remote))


def _spelled(verdict: Verdict) -> str:
    return "; ".join(local_number(format_number(number.value)) for number in (verdict.entries or {}).values())


def _is_impossible(attempt: Attempt, kind: Kind) -> bool:
    numbers = [number for verdict in attempt.verdicts for number in (verdict.entries or {}).values()]
    return kind.brief.sort == "probability" and any(number.value > 1 for number in numbers)


def _attempt(kind: Kind, script: Script) -> Attempt:
    verdicts, faults = kind.judge(script), faults_of(script)
    if script.withdrawn and not script.is_replaced:
        verdicts += kind.judge(replace(script, withdrawn=frozenset()))
    if faults and faults[0].misquoted:  # then a known mistake's value is met by chance
        verdicts = [replace(v, mistakes=(), note="") if v.mistakes and not v.share else v for v in verdicts]
    if (credit := kind.key.credits.get(SLIP)) and faults and faults[0].arithmetic:
        repairs = repairs_of(script, {})
        note = _("The method is right, and the only fault is in the arithmetic.")
        verdicts = [
            replace(verdict, share=credit, note=note, mistakes=(SLIP,))
            if verdict.share < credit and kind.is_repaired(script, verdict, repairs)
            else verdict
            for verdict in verdicts
        ]
    return Attempt(script.text, tuple(verdicts), tuple(faults), script.decimal)
