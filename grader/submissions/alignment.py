"""Which lines of a document are labels: a beam search for the reading of the whole that is least odd."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.keys import Key
from grader.numeric import form_of
from grader.reading import words
from grader.submissions.blocks import Block, list_mark
from grader.submissions.labels import Labels, Marker, is_choice
from grader.submissions.numbering import LabelPath, Numbering

# How odd each thing is.
_SLIGHT = 0.5
_RECOUNTED = 1.5  # parts counted in another way than the paper's, or begun with no heading
_UNANSWERED = 2.0  # a question with nothing under it, or working under a heading
_OTHER_NUMBERING = 2.5  # than the paper's own
_MISFIT = 3.0  # a label in another style than the others, or an answer of another kind than was asked for
_REPEATED = 4.0  # a label that comes again
_STRAY = 5.0  # a label that names no question, or a value under a heading
_AS_TEXT = 6.0  # a line that begins just as the labels do, and is none

_DOUBT = 2.0  # a reading that is no odder than the best by more than this is its rival
_BEAM, _REACH = 30, 9.0

_WORKING = re.compile(r"[^\W\d]{2}|[=(*×]")


@dataclass(frozen=True, slots=True)
class Stretch:
    """A line, or the part of one that starts at a possible label."""

    block: Block
    markers: Sequence[Marker] = ()
    inline: bool = False

    @property
    def marker(self) -> Marker:
        """The likeliest: the longest that is not faint."""
        return next((own for own in reversed(self.markers) if not own.faint), self.markers[-1])


@dataclass(frozen=True, slots=True)
class Turn:
    """At this stretch, the document turns to a question, or to a heading above the questions in `scope`."""

    place: int
    rest: str
    key: Key | None
    scope: tuple[Key, ...] = ()
    stray: str = ""  # a label that names nothing


@dataclass(frozen=True, slots=True)
class _Course:
    """One reading of the document so far."""

    numbering: Numbering
    turns: tuple[Turn, ...] = ()
    key: Key | None = None
    path: LabelPath = ()
    filled: bool = False  # something stands under the last turn
    labelled: frozenset[Key] = frozenset()
    answered: frozenset[Key] = frozenset()
    styles: Mapping[int, str] = field(default_factory=dict)  # of the labels at each depth
    step: tuple[str, int] = ("", 0)  # the style and number of the last step of working
    recounted: bool = False


_Move = tuple[float, _Course]  # with how odd it is


def alignments(stretches: Sequence[Stretch], labels: Labels) -> list[tuple[Turn, ...]]:
    """The best first, and then its rivals."""
    numberings, guesses = list(labels.numberings), _in_sequence(stretches, labels)
    if next((stretch.markers[0].path for stretch in stretches if stretch.markers), ()) == ("0",):
        numberings.append(Numbering({(str(key.number - 1),): key for key in labels.keys}))
    beam = [(_OTHER_NUMBERING * bool(n), _Course(own)) for n, own in enumerate([*numberings, *guesses])]
    for place, stretch in enumerate(stretches):
        if stretch.markers or not all(course.filled for _odd, course in beam):
            moves = [
                (odd + more, new) for odd, old in beam for more, new in _moves(old, place, stretch, labels)
            ]
            moves.sort(key=lambda move: move[0])
            beam = [move for move in moves[:_BEAM] if move[0] <= moves[0][0] + _REACH]
    least, best = next((move for move in beam if move[1].numbering not in guesses), beam[0])
    return list(dict.fromkeys([best.turns, *(course.turns for odd, course in beam if odd <= least + _DOUBT)]))


def _in_sequence(stretches: Sequence[Stretch], labels: Labels) -> list[Numbering]:
    """After a 1a and 1b that the paper doesn't have, a student's 2 may be its third. This is never sure."""
    paths: list[LabelPath] = []
    for marker in (stretch.markers[-1] for stretch in stretches if stretch.markers):
        if marker.path and not marker.key and not (marker.faint and len(marker.path) == 1):
            path = (*paths[-1][:1], *marker.path) if paths and marker.path[0].isalpha() else marker.path
            paths[-1:] = [path] if paths[-1:] == [path[:-1]] else [*paths[-1:], path]
    has_parts = sum(path[1:] in (("a",), ("b",)) for path in paths) > 1
    if (
        has_parts
        and len(paths) <= len(labels.keys)
        and not any(own.nodes >= set(paths) for own in labels.numberings)
    ):
        return [Numbering(dict(zip(paths, labels.keys, strict=False)))]
    return []


def _moves(course: _Course, place: int, stretch: Stretch, labels: Labels) -> Iterator[_Move]:
    if not stretch.markers or (course.key and is_choice(stretch.block.text, course.key)):
        yield _fill(course, stretch.block.text)
        return
    first = stretch.markers[0]
    if first.group:
        yield from _under_title(course, place, first)
        return
    options = [(marker, list(_targets(course, marker))) for marker in stretch.markers]
    for n, (marker, targets) in enumerate(options):
        # Where `1. a)` names a part, the `a)` is hardly the start of an answer.
        cut_short = any(found and (marker.faint or not longer.faint) for longer, found in options[n + 1 :])
        in_steps = _goes_on(course, marker) and marker.style not in course.styles.values()
        for odd, path in targets:
            more, turned = _turn(course, place, marker, path)
            yield odd + more + _MISFIT * cut_short + _REPEATED * in_steps, turned
    keys = [
        (odd, course.numbering.keys.get(path, marker.key)) for marker, own in options for odd, path in own
    ]
    if not keys and first.typed and not first.faint and first.style in ("", *course.styles.values()):
        stray = Turn(place, "", None, stray=first.typed)
        yield _STRAY, replace(course, turns=(*course.turns, stray), key=None, filled=True)
    last = course.key.number if course.key else max((key.number for key in course.labelled), default=0)
    is_due = any(not odd and (key is None or key.number == last + 1) for odd, key in keys)
    yield _as_text(course, stretch, is_due, any(key not in course.labelled for _odd, key in keys))


def _fill(course: _Course, text: str) -> _Move:
    """With text under the last turn. Each question that gets an answer makes the whole less odd."""
    if course.filled:
        return 0, course
    if not course.key:
        odd = 0 if not course.path else _UNANSWERED if _WORKING.search(text) else _STRAY
        return odd, replace(course, filled=True)
    odd = _MISFIT * _is_misfit(course.key, text) - _UNANSWERED * (course.key not in course.answered)
    return odd, replace(course, filled=True, answered=course.answered | {course.key})


def _is_misfit(key: Key, text: str) -> bool:
    """Whether a passage that starts so is plainly an answer of another kind."""
    text = text.strip("*. ").casefold()
    if key.choices:
        return "=" in text and all(choice.value is None and "=" not in choice.text for choice in key.choices)
    return text in {*"abcde", *words.YES, *words.NO} and not text.isdigit() and form_of(key) is not None


def _under_title(course: _Course, place: int, marker: Marker) -> Iterator[_Move]:
    is_own_story = not marker.typed and course.key in marker.group
    if marker.faint or is_own_story:
        odd, filled = _fill(course, marker.typed)
        yield odd + _SLIGHT * marker.faint, filled
    if not is_own_story:
        paths = [course.numbering.paths.get(key, ()) for key in marker.group]
        above = paths[0][:-1]
        while any(path[: len(above)] != above for path in paths):
            above = above[:-1]
        key = marker.group[0] if len(marker.group) == 1 else None
        turns = (*course.turns, Turn(place, marker.rest, key, marker.group))
        yield 0, replace(course, turns=turns, key=key, path=above, filled=not key, styles={}, step=("", 0))


def _targets(course: _Course, marker: Marker) -> Iterator[tuple[float, LabelPath]]:
    """Where the marker may lead from here, and how odd that is."""
    numbering, here = course.numbering, course.path
    if marker.key:
        path = numbering.paths.get(marker.key, ())
        yield _RECOUNTED * (marker.path not in ((), path)), path
        if marker.path in numbering.nodes - numbering.keys.keys():  # `Q1` may head a whole problem
            yield _RECOUNTED, marker.path
        return
    has_words = course.styles and not any(course.styles.values())
    if marker.faint and "n" in marker.style and len(marker.path) == 1 and has_words:
        return
    # Under a question, or in the style of the questions' own numbers, a number does not count parts.
    may_recount = (not course.key or course.recounted) and course.styles.get(1) != marker.style
    for depth in range(len(here), -1, -1):
        if (found := numbering.find(here[:depth], marker.path)) and (
            found[depth] == marker.path[0] or may_recount
        ):
            is_back = found == here[: len(found)] and found not in numbering.keys and bool(marker.style)
            yield _RECOUNTED * (found[depth:] != marker.path) + _REPEATED * is_back, found
    # The numbers may start, or start again, with no heading above them.
    if marker.path[0] == "1" and (course.key or not here):
        tops = list(dict.fromkeys(path[0] for path in numbering.keys))
        starts = list(filter(str.isalpha, tops)) or tops[:1]
        for top in tops[tops.index(here[0]) + 1 :][:1] if here else starts:
            if (top, *marker.path) in numbering.nodes:
                yield _RECOUNTED * (top != tops[0]) * (1 if here else 2), (top, *marker.path)


def _turn(course: _Course, place: int, marker: Marker, path: LabelPath) -> _Move:
    key = course.numbering.keys.get(path) if path in course.numbering.nodes else marker.key
    depth = 1 if marker.key else len(path) - len(marker.path) + 1
    usual = course.styles.get(depth, marker.style)
    odd = 0.0
    if usual != marker.style and marker.typed and not (key and _is_template(marker, key)):
        # Between bare numbers, another indent says more than another sign.
        alike = usual and marker.style and (depth > 1 or _indent(usual) == _indent(marker.style))
        odd += 1 / depth if alike else _MISFIT * bool(marker.style) + _SLIGHT
    if key and (key is not course.key or course.filled):
        odd += _REPEATED * (key in course.labelled) + _SLIGHT * bool(
            course.key and key.number < course.key.number
        )
    title = course.turns[-1].scope if course.turns and not (course.key and course.filled) else ()
    odd += _MISFIT * bool(key and title and key not in title)
    steps = re.match(r"1([.)]) ", marker.rest)  # the first step may stand beside the label
    turned = _Course(
        course.numbering,
        (*course.turns, Turn(place, marker.rest, key, () if key else course.numbering.under(path))),
        key,
        path,
        False,
        course.labelled | {key} if key else course.labelled,
        course.answered,
        {depth: marker.style, **course.styles} if marker.typed else course.styles,
        (f"*n{steps[1]}", 1) if steps else ("", 0),
        course.recounted or (not marker.key and path[depth - 1 :] != marker.path),
    )
    more, turned = _fill(turned, marker.rest) if marker.rest else (0, turned)
    return odd + more, turned


def _is_template(marker: Marker, key: Key) -> bool:
    """Whether it is spelled just as ppl's own template has it."""
    return marker.typed == key.label and marker.style.endswith(":")


def _indent(style: str) -> int:
    return len(style) - len(style.lstrip())


def _goes_on(course: _Course, marker: Marker) -> bool:
    """Whether it has the number of the next step of the working."""
    style, count = course.step
    is_alike = bool(style) and style in (marker.style, f"*{marker.style.strip()}")
    return is_alike and marker.path == (list_mark(count + 1, "1" if "n" in style else "a"),)


def _as_text(course: _Course, stretch: Stretch, is_due: bool, is_new: bool) -> _Move:
    """`is_due` if the line could be the label that comes next, and `is_new` if one that has not come yet."""
    marker, styles = stretch.marker, course.styles.values()
    is_number, is_short = "n" in marker.style, bool(marker.style) and len(marker.path) == 1
    goes_on = _goes_on(course, marker)
    if (
        course.key
        and is_short
        and marker.rest
        and not stretch.inline
        and (goes_on or marker.path[0] in ("1", "a"))
    ):
        # A step of working. Steps are seldom lettered, and seldom bare values.
        is_value = not _WORKING.search(marker.rest) and not (goes_on and course.step[1] > 1)
        odd = _SLIGHT * (not goes_on) + (not is_number) + is_value * (1 + _MISFIT * (marker.style in styles))
        more, filled = _fill(course, "")
        step = (marker.style, course.step[1] * goes_on + 1)
        return more + odd * (not marker.faint), replace(filled, step=step)
    waits = bool(course.key) and not course.filled
    if (waits and is_short and not is_number and course.key and course.key.choices) or (
        not is_new and not marker.style and (marker.faint or not marker.typed)
    ):
        odd = 0  # a choice's letter, the question copied, or an earlier answer used
    elif stretch.inline:
        odd = (_UNANSWERED + _SLIGHT) * is_due
    elif marker.faint and (
        marker.style or not marker.path or marker.typed.split()[0].casefold() in words.ANSWERS
    ):
        is_talk = is_short and styles and re.match(r"[^\W\d]{2}", marker.rest)
        is_value = is_number and (waits or (is_short and marker.style.endswith(".")))
        odd = (_UNANSWERED + _SLIGHT) * (is_due and not is_talk and not is_value)
    elif not marker.style:
        odd = _AS_TEXT * (1 if marker.faint or not marker.typed else 2.5)
    elif (
        marker.style in styles
        or not styles
        or not is_short
        or any(_is_template(marker, key) for key in course.numbering.paths)
    ):
        odd = _AS_TEXT
    else:  # `3: 0.5` may be an entry of a distribution
        odd = (_REPEATED if marker.style[-1] in ".)" else _UNANSWERED) + _UNANSWERED * (is_due and not waits)
    more, filled = _fill(course, stretch.block.text)
    return odd + more, filled
