"""From a student's text to what stands under each label."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from grader.keys import Key
from grader.marks import Given
from grader.submissions.identity import identity_in
from grader.submissions.labels import Label, Labels
from ppl.i18n import _

_COMMENT = re.compile(r"\s*(?:#(?!\d{1,3}\b)#*|//)\s*")
_TRAILING_COMMENT = re.compile(r"(?<=\s)(?:#|//) .*")
_RULE = re.compile(r"\s*(?:```\w*|[-=_*~|:.… ]{3,})\s*")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff\xad")) | {0xA0: " "}
_ANSWER_WORD = re.compile(r"(?im)(?:^[ *_]{0,9}|(?<=\?) )(?:jawaban|jawab|answer)[ *_]{0,9}:[*_]{0,99}")
_PART = re.compile(r"(\d+)[a-z]$", re.I)
_PARTS = re.compile(r"(?m)^\s{0,9}\(?a(?:[.)]| (?=\d))(?s:.{0,2000}?)^\s{0,9}\(?b(?:[.)]| (?=\d))")
_WORKING = re.compile(r"[^\W\d]{2}|[=(*×]")


class Written(NamedTuple):
    answers: dict[str, Given]  # has every question whose label was found, also with nothing under it
    ids: tuple[str, ...] = ()
    name: str = ""
    strays: tuple[str, ...] = ()  # labels of questions that the paper doesn't have


class _Line(NamedTuple):
    text: str
    label: Label | None = None
    heading: bool = False  # ends the answer above it


def split(text: str, labels: Labels, run_on: bool = True) -> Written:
    """Without `run_on`, as in a program's code, an answer ends with its line."""
    lines, ids, name = _lines(text, labels)
    found = _without_faint({n: line.label for n, line in enumerate(lines) if line.label})
    found, unsure = _without_steps(found)
    sections: list[tuple[Label | None, list[str]]] = [(None, [])]
    named = {key for label in found.values() for key in label.keys}
    for number, line in enumerate(lines):
        if label := found.get(number):
            sections += [(part, [part.rest]) for part in _along_line(label, labels, named)]
        elif line.heading or not run_on:
            sections.append((None, []))
        else:
            sections[-1][1].append(line.text)
    texts: dict[Key, list[str]] = defaultdict(list)
    doubts = dict.fromkeys(unsure, _("A numbered line here could be a step of working or another answer."))
    for label, body in sections:
        for key in label.keys if label else ():
            texts[key] += _answers(key, "\n".join(body), labels)
            if label and len(label.keys) > 1:
                doubts[key] = _("The label {label} could mean either of two questions.").format(
                    label=label.name
                )
    if texts and labels.keys[0] not in texts and any(map(_is_lone_number, sections[0][1])):
        doubts[labels.keys[0]] = _("A number stands before the first label.")
    doubts = _misplaced(lines, texts, labels) | doubts
    answers = {key.label: Given(tuple(texts[key]), doubts.get(key, "")) for key in (*texts, *doubts)}
    strays = dict.fromkeys(label.name for label in found.values() if not label.keys)
    return Written(answers, ids, name, tuple(strays))


def _misplaced(lines: list[_Line], texts: dict[Key, list[str]], labels: Labels) -> dict[Key, str]:
    """Where a question has no label, the signs that its answer stands under another."""
    absent = [key for key in labels.keys if key not in texts]
    if not absent or not texts:
        return {}
    seen = [line.label for line in lines if line.label]
    doubts = {
        label.keys[0]: _("A numbered line here could be a step of working or another answer.")
        for label in seen
        if label.faint and label.keys and label.keys[0] in absent and _is_lone_number(label.rest)
    }
    if any(label.name.casefold() == key.label.casefold() for label in seen for key in label.keys):
        return doubts
    # After 1a and 1b, the student's 2 is the paper's third question.
    parted = [key.number + 1 for key, own in texts.items() if _PARTS.search("\n".join(own))]
    parted += [int(part[1]) for label in seen if not label.keys and (part := _PART.search(label.name))]
    if parted and min(parted) <= absent[-1].number:
        shifted = (key for key in labels.keys if key.number >= min(parted))
        doubts |= dict.fromkeys(shifted, _("The answers are numbered in another way than the questions."))
    return doubts


def _lines(text: str, labels: Labels) -> tuple[list[_Line], tuple[str, ...], str]:
    """The lines that may hold answers; and the ids and the name, which the others give."""
    lines: list[_Line] = []
    headings: list[_Line] = []  # the same, for a student whose only labels are headings: `# Soal 1`
    people = []
    for raw in text.translate(_INVISIBLE).split("\n"):
        comment = _COMMENT.match(raw)
        content = _TRAILING_COMMENT.sub("", raw[comment.end() if comment else 0 :]).rstrip()
        if not content or _RULE.fullmatch(content):
            continue
        label = labels.at_start(content)
        if (not label or label.style) and (person := identity_in(content)):
            people.append(person)
            continue
        line = _Line(content, label)
        if titled := labels.titled(content):
            own = label and set(label.keys) <= set(titled)
            line = _Line("", label._replace(rest="") if label and own else None, heading=True)
        if not comment or label:
            headings.append(line)
        if not comment or (comment[0].count("#") > 1 and (label or titled)):
            lines.append(line)
    if not any(line.label and not line.label.style for line in lines):
        named = any(line.label and not line.label.style for line in headings)
        lines = headings if named or not any(line.label for line in lines) else lines
    ids = tuple(dict.fromkeys(id for id, _name in people if id))
    return lines, ids, next((name for _id, name in people if name), "")


def _without_faint(found: dict[int, Label]) -> dict[int, Label]:
    """Drop what looks like a label only in part, where the student has shown how they write labels."""
    clear = {key for label in found.values() if not label.faint for key in label.keys}
    named = {key for label in found.values() if not label.faint and not label.style for key in label.keys}

    def stands(label: Label) -> bool:
        if label.faint:
            return bool(label.keys) and not (clear if label.style else clear.intersection(label.keys))
        return not (label.style and not label.rest and named.intersection(label.keys))

    return {number: label for number, label in found.items() if stands(label)}


def _without_steps(found: dict[int, Label]) -> tuple[dict[int, Label], set[Key]]:
    """Drop each list 1, 2, … that stands under a label. Also, the questions that this leaves in doubt."""
    items = list(found.items())
    last = {key: number for number, label in items for key in label.keys}
    kept: dict[int, Label] = {}
    seen: set[Key] = set()
    unsure: set[Key] = set()
    above: Label | None = None
    place = 0
    while place < len(items):
        steps = _steps([label for _number, label in items[place : place + 100]], above) if above else []
        if above and steps and steps[0].style == above.style:
            # In the student's own style of label, the list may run on into the next question.
            end = items[place + len(steps) - 1][0]
            own = [
                n for n, step in enumerate(steps) if any(k not in seen and last[k] <= end for k in step.keys)
            ]
            if own and own[0] >= 2:
                unsure.update(above.keys, steps[own[0]].keys)
            steps = steps[: own[0]] if own and own[0] >= 2 else [] if own else steps
        elif above and steps:
            # `Soal 1` may head a whole problem, whose questions are 1 and 2.
            end = items[place + len(steps) - 1][0]
            if above.keys == steps[0].keys and all(k not in seen and last[k] <= end for k in steps[1].keys):
                unsure.update(steps[1].keys)
        if steps:
            place += len(steps)
            continue
        number, label = items[place]
        if label.keys or not label.style or (above and label.style == above.style):
            kept[number] = above = label
            seen.update(label.keys)
        place += 1
    return kept, unsure


def _steps(following: list[Label], above: Label) -> list[Label]:
    steps = []
    for count, label in enumerate(following, 1):
        if not label.style or label.style != following[0].style or label.name != str(count):
            break
        steps.append(label)
    # Bare values, numbered as the labels are, are answers given a second time.
    again = steps and steps[0].style == above.style and not any(_WORKING.search(s.rest) for s in steps)
    return steps if len(steps) > 1 and not again else []


def _along_line(label: Label, labels: Labels, named: set[Key]) -> list[Label]:
    """`q1: 0.04, q2: 0.24` holds two labels. In `q2: 0.0095 / q1 = 0.24` the second is only working."""
    parts, line, start = [label], label.rest, 0
    for match in islice(labels.further.finditer(line), 2 * len(labels.keys)):
        before = line[max(start, match.start() - 40) : match.start()].rstrip()
        further = labels.at_start(line[match.start() : match.end() + 2])
        if not further or not further.keys or named.intersection(further.keys):
            continue
        if further.style and line.count("(", start, match.start()) > line.count(")", start, match.start()):
            continue
        if re.search(r"[\w%>)\]},;.]$", before):
            parts[-1] = parts[-1]._replace(rest=line[start : match.start()].rstrip(" ,;"))
            start = match.end() + 2 - len(further.rest)
            parts.append(further._replace(rest=line[start:]))
            named.update(further.keys)
    return parts


def _answers(key: Key, text: str, labels: Labels) -> list[str]:
    """What stands before `Jawab:` restates the question."""
    text = labels.without_story(text)
    before, *answers = _ANSWER_WORD.split(labels.without_question(key, text))
    if not answers or (not any(map(str.strip, answers)) and _is_lone_number(before)):
        answers = [before]
    return [answer.strip() for answer in answers if answer.strip()]


def _is_lone_number(text: str) -> bool:
    return re.fullmatch(r"(?:[^=]{0,40}[:=] ?)?0?[.,]\d+|[\d.,]+ ?%", text.strip()) is not None
