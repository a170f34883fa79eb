"""The ways in which students, and the headings of a sheet, name a question or copy the paper."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from grader.keys import Key, Paper
from grader.reading import words
from grader.submissions.blocks import list_mark
from grader.submissions.numbering import LabelPath, numberings_of, path_of, sections_of
from ppl.model.names import match_name

_WORD = rf"(?:{'|'.join(sorted(words.LABELS, reverse=True))}|#)[ ._]{{0,3}}(?:ke-? ?)?"
_SECTION_WORD = f"(?:{'|'.join(words.SECTIONS)}) +"
_PART = r"[a-z]|[ivx]{2,4}"
_NO_CALL = r"(?!\((?![ivx]+\)))"  # the P of `P(A)` is no part
_POINTS = r"[(\[]?[\d.,]{1,6} ?(?:points?|poin|pts?|marks?)\b[)\]]?"

_CORRECTING = rf"(?i:(?:{'|'.join(sorted(words.CORRECTIONS))}):? (?:\w+ )??(?={_WORD}\d))"  # `Ralat no. 2:`
_OPENING = re.compile(
    rf"(\s*)(?:[-*+•>|=]{{1,12}}\s+|\\noindent *){{0,3}}(?:\\textbf\{{)?[*_`]{{0,3}}{_CORRECTING}?([(\[]?)"
)
_NUMBERED = re.compile(rf"((?:{_WORD}){{0,3}})(?-i:([A-H])[.-]?)??(\d{{1,3}})(?!\d)", re.I)
_LETTERED = re.compile(rf"((?:{_SECTION_WORD}\(?)?)()({_PART})(?![^\W_]){_NO_CALL}", re.I)
_FURTHER = re.compile(
    rf"[.)_]?\*{{0,2}} {{0,3}}\*{{0,2}}\(?([ivx]{{1,4}}(?![^\W_])|[a-z](?=[ivx]*\b|_){_NO_CALL})"
    r"|\.(\d\d?)(?=[.):]?(?: |$))",
    re.I,
)
_CLOSING = re.compile(
    rf"[*_`}}]{{0,3}}(?P<mark>\.?[)\]]|\.|)[*_`}}]{{0,3}}(?: ?{_POINTS})?"
    r"(?P<sign> *(?:=>|->|→|[:：=≈|\t])| +[-–—](?= )|)(?:[*_`]{2,3}(?=\s|$)|[*_}](?= ))?(?P<space>\s*)",
    re.I,
)
_SPELT = re.compile(rf"^(\W{{0,12}}(?:{_WORD}|{_SECTION_WORD}))({'|'.join(words.COUNTS)})\b[ =]*", re.I)
_SECTION = re.compile(rf"\W{{0,4}}{_SECTION_WORD}({_PART}|\d\d?)(?:[\W_]*$|\W*[.:)–-] )", re.I)
_BEFORE_TITLE = re.compile(rf"^\W*(?:(?:\w+ )?\w{{1,3}}[.):] |{_WORD}|{_SECTION_WORD})", re.I)
_ASIDE = re.compile(rf"^\W{{0,3}}{_POINTS}[:.]?", re.I)
_NO_LETTER = re.compile(r"[\W_]")


@dataclass(frozen=True, slots=True)
class Marker:
    """What may be a label, at the start of a line. Whether it is one depends on the whole document."""

    typed: str  # empty for a text that is copied from the paper
    rest: str
    path: LabelPath = ()
    style: str = ""  # of a bare number or letter, which may also count a step: its indent, n or a, and signs
    key: Key | None = None  # the question that it names outright, by its label or its text
    group: tuple[Key, ...] = ()  # the questions under it, if it is a title
    faint: bool = False  # it has no closing sign, or could well be something else


class Labels:
    def __init__(self, paper: Paper) -> None:
        self.keys, self.numberings = paper.keys, numberings_of(paper)
        self._by_name = {key.label: key for key in self.keys}
        names = "|".join(map(re.escape, sorted(self._by_name, key=len, reverse=True)))
        self._own = re.compile(rf"(?:{_WORD})??({names})(?![^\W_])", re.I)
        self.inline = re.compile(  # where a label may stand in the middle of a line
            rf"(?<=[\s,;])(?<!\d,)(?:\*\*)?(?:(?:{names})(?= ?[:=]|\.)|\d{{1,3}}\.?[a-z](?=[.):]? )"
            rf"|\(?(?:(?:{_WORD})?\d{{1,3}}|{_PART})(?=[.)]\** ))",
            re.I,
        )
        problems, sections = paper.problems, sections_of(paper)
        self._questions = {key: pattern for key in self.keys if (pattern := _copy_of(key.text))}
        self._stories = list(
            filter(None, map(_copy_of, (paper.title, paper.text, *(p.text for p in problems))))
        )
        self._openings = [(pattern, p.keys) for p in problems if (pattern := _copy_of(p.text, 6))]
        self._sections = sections if len(sections) > 1 else [problem.keys for problem in problems]
        self._titles = {_letters(problem.title or problem.name): problem.keys for problem in problems}
        self._titles |= {_letters(_BEFORE_TITLE.sub("", keys[0].section)): keys for keys in sections}
        self._titles.pop("", None)
        answers = [word for p in problems for v in p.network.variables for word in (v.name, *v.states)]
        self._answers = {
            *map(_letters, answers),
            *(_letters(c.text) for key in self.keys for c in key.choices),
        }
        self._hints = {_outline(line) for key in self.keys for line in key.text.splitlines()}
        self.markers = lru_cache(maxsize=10_000)(self._markers)

    def _markers(self, line: str) -> list[Marker]:
        """Each way in which the line may begin with a label or be a title, the shortest first."""
        line = _SPELT.sub(lambda match: f"{match[1]}{words.COUNTS.get(match[2].lower(), match[2])} ", line)
        found = list(self._labels(line))
        rest, named = found[-1].rest if found else line, bool(found and found[0].key)
        asked = [key for key, pattern in self._questions.items() if pattern.match(rest)]
        if len(asked) == 1 and not named:
            return [Marker("", rest, key=asked[0])]
        if len(line) < 200 and (title := self._title(line, rest)):
            return [replace(found[0], rest=rest * title.faint)] if named else [title]
        group = next((keys for pattern, keys in self._openings if pattern.match(rest)), ())
        return [Marker("", rest, group=group)] if group and not named else found

    def _title(self, line: str, rest: str) -> Marker | None:
        """One that could also be someone's answer is faint."""
        for text in dict.fromkeys((line, rest, _BEFORE_TITLE.sub("", line))):
            if (letters := _letters(text)) in self._titles and (text is line or letters not in self._answers):
                return Marker(line, "", group=self._titles[letters], faint=letters in self._answers)
        section = _SECTION.match(line)
        for n, keys in enumerate(self._sections, 1) if section and len(self._sections) > 1 else ():
            if section and section[1] in (str(n), list_mark(n, "I"), list_mark(n, "A")):
                return Marker(line, "", group=keys)
        return None

    def _labels(self, line: str) -> Iterator[Marker]:
        opening = _OPENING.match(line)
        assert opening
        own = self._own.match(line, opening.end())
        name = match_name(own[1], self._by_name) if own and not own[1].isdigit() else None
        if own and name and (marker := _closed(line, opening, own.end(), path_of(name), own[0][0].isdigit())):
            key = self._by_name[name]
            yield replace(marker, key=key, faint=marker.faint and not self._asks(key, marker.rest))
        elif head := _NUMBERED.match(line, opening.end()) or _LETTERED.match(line, opening.end()):
            path, end = (
                tuple(piece.lower().lstrip("0") or "0" for piece in head.groups()[1:] if piece),
                head.end(),
            )
            for _part in range(3):
                if marker := _closed(line, opening, end, path, not head[1]):
                    yield marker
                if not (further := _FURTHER.match(line, end)):
                    break
                path, end = (*path, (further[1] or further[2]).lower()), further.end()

    def of_heading(self, cell: str) -> tuple[Key, ...]:
        """The questions that a heading of a sheet may stand for."""
        cell = " ".join(cell.split())
        if name := match_name(cell, self._by_name):
            return (self._by_name[name],)
        markers = [*self._labels(cell)] or [*self._labels(f"{cell}:")]
        firm = [own for own in markers if not (own.faint and own.rest)]
        labelled = [(own, key) for own in firm if (key := own.key or self.numberings[0].keys.get(own.path))]
        texts = (cell, *(marker.rest for marker in markers))
        worded = tuple(key for key in self.keys if any(self._asks(key, text) for text in texts))
        # A bare number may count something else, so the question's text comes first.
        is_by_text = not labelled or (len(worded) == 1 and labelled[-1][0].style)
        return worded if is_by_text else (labelled[-1][1],)

    def _asks(self, key: Key, text: str) -> bool:
        formula = key.query and key.query.text.replace(" ", "")
        if text.replace(" ", "") in (formula, f"P({formula})", key.text.replace(" ", "") or None):
            return True
        found = key in self._questions and self._questions[key].search(text)
        return bool(found and (2 * len(found[0]) > len(text) or len(found[0].split()) > 3))

    def is_hint(self, line: str) -> bool:
        """Whether it is a line of a question's text, with anyone's numbers, as a template has them."""
        return _outline(line) in self._hints

    def without_copies(self, key: Key | None, text: str) -> str:
        """What is left once the question and the paper's other texts are taken off the start of any line."""
        for pattern in (*self._stories, self._questions.get(key) if key else None):
            if found := pattern and pattern.search(text):
                text = text[: found.start()] + _ASIDE.sub("", text[found.end() :].lstrip("?!*_ ")).lstrip(
                    ":= "
                )
        return _ASIDE.sub("", text).strip()


def is_choice(line: str, key: Key) -> bool:
    """Whether the line is one of the question's choices, with its letter."""
    return any(_letters(line) == _letters(f"{chr(97 + n)}{own.text}") for n, own in enumerate(key.choices))


def _closed(line: str, opening: re.Match[str], end: int, path: LabelPath, bare: bool) -> Marker | None:
    """The marker that ends here, if what follows lets it be one."""
    closing = _CLOSING.match(line, end)
    assert closing
    typed, rest = line[opening.end() : end], line[closing.end() :].rstrip(" |")
    mark, sign = closing["mark"], closing["sign"].strip(" ")
    is_open, is_decimal = not (mark or sign), mark == "." and line[end + 1 : end + 2].isdigit()
    runs_on = not closing["space"] or (bare and len(path) == 1 and typed[-1:].isalpha())
    if is_open and rest and (runs_on or re.match(r"[*/+×÷^%x](?![*\w])|/", rest)):
        return None
    if (bare and not mark and (opening[2] or re.match(r":\d+\b(?![.,])", line[end:]))) or (
        is_decimal and path == ("0",)
    ):
        return None  # `(1 - 0.7)`, `1:3`, `0.24`
    if is_decimal:  # `2.0,242` is a label and a number, but `3.16%` is more likely one number
        faint = not re.match(r"\d\d?[.,]\d", rest)
    elif bare and re.search(r"\d[.(_]?[a-z]|[a-z][.-]?\d", typed, re.I):  # `1.a` needs no closing sign
        faint = sign == "="
    else:
        faint = sign == "=" or (bare and sign in ("-", "–") and not mark) or (is_open and bool(bare or rest))
    if rest.count("**") % 2 and "**" in line[:end]:
        rest = rest.replace("**", "", 1)
    form, first = (
        "n" if typed[0].isdigit() else "A" if typed[0].isupper() else "a",
        re.match(r"\d*([.(]?)", typed),
    )
    style = f"{opening[1]}{opening[2]}{form}{(first and first[1]) or mark or sign}"
    return Marker(typed, rest, path, style * bare, faint=faint)


def _outline(text: str) -> str:
    return re.sub(r"[\d.,\s]", "", text)


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", text).casefold()


def _copy_of(text: str, most: int | None = None) -> re.Pattern[str] | None:
    """The words of a text at the start of a line, however they are wrapped, and with anyone's numbers."""
    said = re.findall(r"\d[\d.,/]*|[^\W\d_]+|[¬~|]", text)[:most]
    # A bare formula is no copy: students write it in their working, too.
    if sum(word.isalpha() for word in said) < 2 or re.fullmatch(r"\w*\(.*\)\W*", text):
        return None
    spelled = (r"\d[\d.,/]{0,20}" if word[0].isdigit() else re.escape(word) for word in said)
    pieces = r"(?:[^\w¬~|]|_){0,12}".join(spelled)
    ending = r"\)" if text.rstrip("?.! ").endswith(")") and not most else r"(?!\w)[)\]%]?"
    opening = r"^[^\w\n]{0,4}(?:\w+: \W?)?"
    return re.compile(rf"{opening}{pieces}\W{{0,3}}?{ending}(?:[?!]|\.(?!\d))?", re.I | re.M)
