"""From a document's blocks to each question's passage, and who wrote it. No block is lost on the way."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, pairwise

from grader.keys import Key
from grader.marks import Response
from grader.reading import words
from grader.reading.notation import BREAK
from grader.submissions.alignment import Stretch, Turn, alignments
from grader.submissions.blocks import Block
from grader.submissions.identity import identity_in
from grader.submissions.labels import Labels
from ppl import limits
from ppl.i18n import _
from ppl.model.names import listing

_ANSWER_HEADING = re.compile(
    r"\W*(?:(?:final )?answers?|jawab(?:an)?(?: akhir)?|hasil(?: akhir)?|results?)\W*", re.I
)
_NUMBER_HEADING = re.compile(r"\W*(?:(?:no|nomor|soal|question|q|problem)\W*){1,2}", re.I)
_VALUE = re.compile(
    r"(?<![\w.,/:-])(?:0?[.,]\d+|\d[\d.,]* ?%|\d{1,3}/\d{1,4}(?!/))(?![\w/])|= ?-?\d|^\d{1,3}$", re.M
)
_LONE_VALUE = re.compile(r"(?:(?:jawab\w*|answer) ?: ?)?[\d.,/]+ ?%?", re.I)
_RESULT = re.compile(r"(?!\()(?:\w+ ?: ?)?(?:.{1,200}= ?)?(?:\d*[.,/]\d+ ?%?|\d+ ?%)")
_RIVALS = 6


@dataclass(frozen=True, slots=True)
class Written:
    answers: Mapping[str, Response] = field(default_factory=dict)  # has every question whose label was found
    ids: tuple[str, ...] = ()
    name: str = ""
    unread: str = ""  # why a question with no answer may have one after all
    loose: bool = False  # it has values that belong to no question


def passages_of(blocks: Sequence[Block], labels: Labels, whole: bool = True) -> Written:
    """With `whole`, a document with no label is the answer to a paper of one question."""
    stretches, people = _stretches(list(_with_tables_turned(blocks, labels)), labels)
    if sum(bool(stretch.markers) for stretch in stretches) > limits.SUBMISSION_LABELS:
        message = _("More than {limit} of its lines begin like a label.")
        reason = message.format(limit=limits.SUBMISSION_LABELS)
        return Written({key.label: Response(unread=reason) for key in labels.keys}, *_who(people), reason)
    best, *rivals = alignments(stretches, labels)
    if whole and not best and len(labels.keys) == 1:
        best, rivals = (Turn(-1, "", labels.keys[0]),), []
    answers, unplaced = _placed(stretches, best, labels)
    for rival in rivals[:_RIVALS]:
        other, _unplaced = _placed(stretches, rival, labels)
        for key in {*answers, *other}:
            own, texts = answers.get(key, Response()), other.get(key, Response()).texts
            if texts != own.texts and texts not in own.rivals:
                answers[key] = own._replace(rivals=(*own.rivals, texts))
    loose = False
    for scope, text in unplaced:
        if _VALUE.search(text) or (text and scope and not any(key in answers for key in scope)):
            loose = True
            for key in (scope or labels.keys) if best else ():
                if not answers.get(key, Response()).texts or (scope and _LONE_VALUE.fullmatch(text)):
                    reason = _("This text stands under no question's label: {text}").format(text=text[:200])
                    answers[key] = answers.get(key, Response())._replace(unread=reason)
    unread = next((stretch.block.unread for stretch in stretches if stretch.block.unread), "")
    if twice := [key.label for key, given in answers.items() if len(set(given.texts)) > 1]:
        reason = _("The label {label} comes twice, and one may be a slip for this question's.").format(
            label=twice[0]
        )
        answers |= {key: Response(unread=reason) for key in labels.keys if key not in answers}
    if strays := dict.fromkeys(turn.stray for turn in best if turn.stray):
        unread = _("These labels name no question: {labels}.").format(labels=listing(strays))
    return Written({key.label: given for key, given in answers.items()}, *_who(people), unread, loose)


def _who(people: Sequence[tuple[str, str]]) -> tuple[tuple[str, ...], str]:
    """All the ids, and the first name."""
    names = (name for _id, name in people if name)
    return tuple(dict.fromkeys(id for id, _name in people if id)), next(names, "")


def lines_of(blocks: Sequence[Block], labels: Labels) -> Written:
    """Of a program's code, where an answer ends with its line."""
    answers: dict[str, Response] = {}
    for block in blocks:
        for marker in labels.markers(block.text)[-1:]:
            key = marker.key or (None if marker.faint else labels.numberings[0].keys.get(marker.path))
            if key and marker.typed and marker.rest:
                answers[key.label] = Response((*answers.get(key.label, Response()).texts, marker.rest))
    people = [person for block in blocks if (person := identity_in(block.text))]
    return Written(answers, *_who(people))


def _placed(
    stretches: Sequence[Stretch], turns: Sequence[Turn], labels: Labels
) -> tuple[dict[Key, Response], list[tuple[tuple[Key, ...], str]]]:
    """Each question's passages; and the text that is under none, with the questions of its heading."""
    passages: dict[Key, list[tuple[str, Sequence[Stretch]]]] = defaultdict(list)
    unplaced = []
    for turn, following in pairwise([Turn(-1, "", None), *turns, Turn(len(stretches), "", None)]):
        below = stretches[turn.place + 1 : following.place]
        text = turn.rest + "".join(("" if own.inline else "\n") + own.block.text for own in below)
        text = labels.without_copies(turn.key, text.strip("\n").rstrip(" ,;"))
        if turn.key:
            passages[turn.key].append((text, stretches[max(turn.place, 0) : following.place]))
        elif not turn.stray:
            unplaced.append((turn.scope, text))
    answers = {}
    for key, own in passages.items():
        blocks = [stretch.block for _text, below in own for stretch in below]
        answers[key] = Response(
            tuple(text for text, _below in own if text),
            doubt=max((block.doubt for block in blocks), default=""),
            unread=max((block.unread for block in blocks), default=""),
            decimal=max((block.decimal for block in blocks), default=""),
        )
    return answers, unplaced


def _stretches(blocks: Sequence[Block], labels: Labels) -> tuple[list[Stretch], list[tuple[str, str]]]:
    """The lines that may hold answers; and the ids and names, which the others give."""
    lines, people = [], []
    for block in blocks:
        markers = labels.markers(block.text) if block.text else []
        if all(marker.style for marker in markers) and (person := identity_in(block.text)):
            people.append(person)
        else:
            lines.append(Stretch(block, markers))

    def is_named(line: Stretch) -> bool:
        return any(
            marker.typed and not marker.style and not marker.faint and not marker.group
            for marker in line.markers
        )

    # In Markdown, `# Soal 1` is a heading. It counts where there are no other such labels.
    plain = [line for line in lines if not line.block.comment]
    exact = any(m.typed == key.label for line in plain for m in line.markers for key in labels.keys)
    headed = not any(map(is_named, plain)) and not exact
    numbered = headed and not any(line.markers for line in plain)
    kept = []
    for line in lines:
        text = line.block.text
        is_heading = is_named(line) or any(m.typed and (numbered or m.group) for m in line.markers)
        is_value = _LONE_VALUE.fullmatch(text) and not text.isdigit()
        if not line.block.comment or (headed and (is_heading or is_value)):
            kept.append(line)
        elif _RESULT.fullmatch(text) and not labels.is_hint(text):
            reason = _("A comment may hold an answer: {text}").format(text=text)
            kept.append(Stretch(Block("", unread=reason)))
    return [stretch for line in kept for stretch in _along_line(line, labels)], people


def _along_line(line: Stretch, labels: Labels) -> Iterator[Stretch]:
    """`q1: 0.04, q2: 0.24` holds two labels. In `q2: 0.0095 / q1 = 0.24` the second is only working."""
    text, starts = line.block.text, [0]
    if line.markers and line.markers[0].typed and not line.markers[0].group:
        begin = len(text) - len(line.marker.rest)
        for match in islice(labels.inline.finditer(text, begin + 1), 2 * len(labels.keys)):
            before = text[max(begin, starts[-1]) : match.start()]
            last = re.search(r"(?:(\w+)|[%>)\]},;.*⟩])\s*$", before[-40:])
            if (
                last
                and before.count("(") <= before.count(")")
                and not (
                    labels.markers(f"{before.strip()} x")
                    and re.fullmatch(r"[\W\w]{1,3}[.)]\W*", before)
                    and "(" in match[0]
                )
                and (last[1] or "").casefold() not in words.LINKS | words.REFERENCES - {"t"}
            ):
                starts.append(match.start())
    if len(starts) == 1:
        yield line
        return
    for start, end in pairwise([*starts, len(text)]):
        yield Stretch(
            replace(line.block, text=text[start:end]), labels.markers(text[start:end]), inline=bool(start)
        )


def _with_tables_turned(blocks: Sequence[Block], labels: Labels) -> Iterator[Block]:
    """A table of answers as a line for each label. Any other table stays as it is."""
    begun = False  # under a label, a table whose rows or columns are numbered is working
    for is_table, group in groupby(blocks, lambda block: bool(block.cells)):
        rows = list(group)
        # A title may stand above the header.
        turned = ((n, _turned(rows[n:], labels, begun)) for n in range(min(len(rows) - 1, 4) * is_table))
        start, lines = next(((n, lines) for n, lines in turned if lines), (len(rows), []))
        for row in (*rows[:start], *lines):
            yield from (
                (replace(row, text=line) for line in row.text.split(BREAK)) if BREAK in row.text else (row,)
            )
        for row in rows:
            for marker in labels.markers(row.text)[:1] if not row.comment else ():
                begun = not marker.group and (begun or not marker.faint)


def _turned(rows: Sequence[Block], labels: Labels, begun: bool) -> list[Block]:
    header, body = rows[0].cells, rows[1:]
    begun = begun and not _NUMBER_HEADING.fullmatch(header[0])

    def is_label(cell: str, named: bool = begun) -> bool:
        typed = cell.strip("*. ")
        if typed.isdigit():
            return not named
        return len(cell) < 200 and len(labels.of_heading(cell)) == 1 and not (begun and "(" in cell)

    is_across = sum(map(is_label, header)) > 1 and not any(is_label(row.cells[0], True) for row in body)
    if is_across and (not header[0].isdigit() or len(body) == 1):
        return [
            _labelled(body[-1], [cell], [row.cells[place] for row in body if place < len(row.cells)])
            for place, cell in enumerate(header)
            if is_label(cell) or identity_in(f"{cell}: x")
        ]
    answers = [n for n, cell in enumerate(header) if n and _ANSWER_HEADING.fullmatch(cell)]
    lines, number = [], ""
    for row in body if answers and not begun else ():
        if not row.cells[0][:1].isdigit():
            row = replace(row, cells=("",) * (len(header) - len(row.cells)) + row.cells)
        number = row.cells[0] or number  # a merged cell is only in its first row
        parts = [
            cell
            for cell in row.cells[1 : answers[-1]]
            if re.fullmatch(r"\(?[a-z][.)]?(?: ?\(?[ivx]+\)?)?", cell)
        ]
        answer = [cell for cell in row.cells[answers[-1] : answers[-1] + 1] if cell]
        others = [
            cell for cell in row.cells[1:] if cell not in parts and _VALUE.search(cell) and "?" not in cell
        ]
        lines.append(_labelled(row, [number, *parts] if parts or row.cells[0] else [], answer or others))
    return lines


def _labelled(row: Block, label: Sequence[str], answer: Sequence[str]) -> Block:
    """Here a number is surely a label, so it gets a word before it."""
    typed = " ".join(piece.strip(".:* ") for piece in label)
    typed = f"No {typed}" if typed[:1].isdigit() else typed
    return replace(row, text=(f"{typed}: " if typed else "") + "\n".join(filter(None, answer)), cells=())
