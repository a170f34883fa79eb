"""Which Moodle questions an assignment becomes, and what the lecturer must know about them."""

from __future__ import annotations

import html
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from xml.etree.ElementTree import Element

from grader.assignment import Assignment, confirm_keys, warnings
from grader.keys import SLIP, Key
from grader.platforms.moodle_bank import writing
from grader.platforms.moodle_bank.fields import Field, fields_of
from grader.variants.dealing import distinct_draws
from grader.variants.wording import Prompt, Section, Showing, Wording, wording_of
from ppl.diagnostics import Diagnostic, Severity
from ppl.i18n import _, language
from ppl.numerals import format_exact
from ppl.render.pages import environment
from ppl.render.results import answer_lines


@dataclass(frozen=True, slots=True)
class _Item:
    prompt: Prompt
    fields: list[Field]


def question_bank(
    assignment: Assignment,
    variants: int,
    *,
    per_problem: bool = False,
    showing: Showing = "auto",
    seed: str = "",
) -> tuple[bytes, list[Diagnostic]]:
    """Each Moodle question stands alone, with its problem's text, so a quiz can draw any variant of it."""
    confirm_keys(assignment)
    diagnostics = warnings(assignment)
    draws = distinct_draws(assignment, variants, seed) if assignment.has_variants else [assignment.first_draw]
    if assignment.has_variants and len(draws) < variants:
        message = _("only {count} different variants were found").format(count=len(draws))
        diagnostics.append(Diagnostic("few-variants", message, severity="note"))
    categories: dict[tuple[int, str], list[Element]] = {}
    written = set()
    for draw in draws:
        wording = wording_of(assignment, draw, showing, apart=True)
        diagnostics += wording.diagnostics
        for section in wording.sections:
            if section.problem in written:
                continue
            written.add(section.problem)
            with language(assignment.language):
                items = [_Item(prompt, fields_of(prompt)) for prompt in section.prompts]
            for group in _grouped(items, per_problem):
                first, last = group[0].prompt.key, group[-1].prompt.key
                label = (
                    first.label if first is last else section.problem.name or f"{first.label}–{last.label}"
                )
                own = categories.setdefault((first.number, label), [])
                with language(assignment.language):
                    own.append(_question(f"{label} ({len(own) + 1})", wording, section, group))
                diagnostics += _remarks(label, group)
    title = assignment.paper().title
    elements = [
        e for (_n, label), own in sorted(categories.items()) for e in (writing.category(title, label), *own)
    ]
    return writing.document(elements), list(dict.fromkeys(diagnostics))


def _grouped(items: list[_Item], per_problem: bool) -> list[list[_Item]]:
    together = [item for item in items if per_problem and item.fields]
    return [*([together] if together else []), *([item] for item in items if item not in together)]


def _question(name: str, wording: Wording, section: Section, items: Sequence[_Item]) -> Element:
    def body(boxes: Sequence[Sequence[tuple[str, str]]]) -> str:
        """Braces in the text are escaped before the boxes go in, so that none is taken for a box."""
        template = environment("grader.variants").get_template("moodle.html")
        parts = [
            (item.prompt, [(label, "\0" if box else "") for label, box in own], _hint(item))
            for item, own in zip(items, boxes, strict=True)
        ]
        text = template.render(wording=wording, section=section, parts=parts)
        pieces = text.replace("{", "&#123;").replace("}", "&#125;").split("\0")
        fillings = [*(box for own in boxes for _label, box in own if box), ""]
        return "".join(piece + filling for piece, filling in zip(pieces, fillings, strict=True))

    key, fields = items[0].prompt.key, items[0].fields
    if not fields:
        return writing.essay(name, body([[]]), key.points, _key_for_marker(key), attachments=bool(key.model))
    if _is_single(items):
        return writing.single(name, body([[(fields[0].label, "")]]), key.points, fields[0])
    weighted = zip(items, _weights(items), strict=True)
    return writing.cloze(
        name, body([[(f.label, writing.box(f, w)) for f in item.fields] for item, w in weighted])
    )


def _is_single(items: Sequence[_Item]) -> bool:
    return len(items) == 1 and len(items[0].fields) <= 1


def _weights(items: Sequence[_Item]) -> list[int]:
    """Of each item's boxes. They must be whole numbers, and Moodle takes their sum as the mark."""
    shares = [item.prompt.key.points / len(item.fields) for item in items]
    scale = math.lcm(*(share.denominator for share in shares))
    return [int(share * scale) for share in shares] if any(shares) else [1] * len(shares)


def _hint(item: _Item) -> str:
    if not item.fields:
        return item.prompt.hint
    if item.fields[0].is_choice:
        return ""
    return _(
        "Type a decimal number, not a fraction or a percentage. "
        "The decimal mark is a point, or a comma if your Moodle is in Indonesian."
    )


def _key_for_marker(key: Key) -> str:
    if key.query is None or key.answer is None:
        return html.escape(_("Compare the model with the numbers in the question."))
    return "<br>".join(map(html.escape, answer_lines(key.answer)))


def _remarks(label: str, items: Sequence[_Item]) -> Iterator[Diagnostic]:
    def remark(code: str, message: str, key: Key, severity: Severity = "note") -> Diagnostic:
        return Diagnostic(code, message, key.span, severity=severity)

    for item in items:
        key, fields = item.prompt.key, item.fields
        if not fields:
            message = _("Moodle can't mark {label}, so it is an essay question, to be marked by hand")
            yield remark("moodle-essay", message.format(label=key.label), key, "warning")
        if key.follow:
            message = _("Moodle gives no follow-through marks, so `follow` in {label} has no effect there")
            yield remark("moodle-follow", message.format(label=key.label), key)
        if SLIP in key.credits:
            message = _("Moodle sees no working, so `credit slip` in {label} has no effect there")
            yield remark("moodle-slip", message.format(label=key.label), key)
        for mistake in key.own_mistakes if fields else ():
            allowed = writing.percentage(mistake.credit, in_box=not _is_single(items))
            if abs(Fraction(allowed) / 100 - mistake.credit) > 1e-6:
                message = _("Moodle has no credit of {credit}%, so that mistake in {label} earns {allowed}%")
                credit = format_exact(100 * mistake.credit)
                yield remark(
                    "moodle-credit", message.format(credit=credit, label=key.label, allowed=allowed), key
                )
    if not _is_single(items):
        mark = sum(weight * len(item.fields) for item, weight in zip(items, _weights(items), strict=True))
        if mark != (points := sum((item.prompt.key.points for item in items), Fraction(0))):
            message = _("{label} is worth {mark} in the bank; in the quiz, set its maximum mark to {points}")
            message = message.format(label=label, mark=mark, points=format_exact(points))
            yield remark("moodle-points", message, items[0].prompt.key, "warning")
