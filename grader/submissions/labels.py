"""The ways in which students, and the headings of a sheet, name a question."""

from __future__ import annotations

import re
from typing import NamedTuple

from grader.keys import Key, Paper
from ppl.model.names import match_name

_WORD = r"(?:soal|question|pertanyaan|jawaban|jawab|answer|ans|response?|nomor|nomer|number|no|q|#)[ ._]{0,3}"
_NUMBERED = re.compile(rf"((?:{_WORD}){{0,3}})(\d{{1,3}}[a-z]?)", re.I)
_OPENING = re.compile(r"(\s*)(?:[-*+•>|]\s+){0,3}[*_`]{0,3}([(\[]?)")
_POINTS = r"[(\[]?[\d.,]{1,6} ?(?:points?|poin|pts?|marks?)\b[)\]]?"
# A full stop closes a label unless a decimal goes on: `2.42e-1` is a number, `2.0,242` is not.
_CLOSING = re.compile(
    rf"[*_`]{{0,3}}(?P<mark>\.?[)\]]|\.(?!\d)|\.(?=0[.,]\d)|)[*_`]{{0,3}}(?: ?{_POINTS})?"
    r"(?P<sign> *(?:=>|->|→|[:：=≈|\t])| +[-–—](?= )|)(?:[*_`]{2,3}|[*_](?= ))?(?P<space>\s*)",
    re.I,
)
_ASIDE = re.compile(rf"^\W{{0,3}}{_POINTS}[:.]?", re.I)
_GAP = r"[\W_]{0,12}"


class Label(NamedTuple):
    """What may be a label, at the start of a line."""

    keys: tuple[Key, ...]  # none if there is no such question, two if it could be either
    name: str  # as typed
    rest: str
    style: str  # for a bare number, which may also count a step of working: its indent and punctuation
    faint: bool = False  # a word or number with only a space after it, or `3 =`


class Labels:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.keys = paper, paper.keys
        self._by_name = {key.label: key for key in self.keys}
        self._by_place = {str(key.number): key for key in self.keys}
        # `3a` names the question q3a, and `5` names q5 even where that is the first one.
        numbered = ((_NUMBERED.fullmatch(key.label), key) for key in self.keys)
        self._by_digits = {_number(match): key for match, key in numbered if match}
        names = "|".join(map(re.escape, sorted(self._by_name, key=len, reverse=True)))
        self._own = re.compile(rf"(?:{_WORD})??({names})(?![^\W_])", re.I)
        self.further = re.compile(rf"(?<=[\s,;])(?:(?:{names})(?= ?[:=])|\d{{1,3}}(?=\) ))", re.I)
        self._questions = {key: _repeated(key.text) for key in self.keys}
        self._stories = [_repeated(text) for text in (paper.text, *(p.text for p in paper.problems))]
        self._titles = {_letters(p.title): p.keys for p in paper.problems if _is_heading(p.title, p.keys)}

    def at_start(self, line: str) -> Label | None:
        opening = _OPENING.match(line)
        assert opening
        start = opening.end()
        own = self._own.match(line, start)
        if own and not own[1].isdigit() and (name := match_name(own[1], self._by_name)):
            match, bare = own, False
            keys: tuple[Key, ...] = (self._by_name[name],)
        elif numbered := _NUMBERED.match(line, start):
            match, bare = numbered, not numbered[1]
            found = (self._by_place.get(_number(match)), self._by_digits.get(_number(match)))
            keys = tuple(dict.fromkeys(filter(None, found)))
        else:
            return None
        closing = _CLOSING.match(line, match.end())
        assert closing
        rest, closed = line[closing.end() :], bool(closing["mark"] or closing["sign"])
        if not closed and rest and (not closing["space"] or re.match(r"[*/+×÷^](?![*\w])|/", rest)):
            return None
        if bare and not closing["mark"]:
            sum_or_ratio = closing["sign"].strip() in ("-", "–") or re.match(
                r":\d+\b(?![.,])", line[match.end() :]
            )
            if sum_or_ratio or opening[2] or not rest + closing["sign"]:
                return None
        style = f"{opening[1]}{opening[2]}n{closing['mark'] or closing['sign']}" if bare else ""
        faint = style.endswith("=") or (not closed and (bare or not any(map(str.isdigit, match[0]))))
        return Label(keys, match[0], rest.rstrip(" |"), style, faint)

    def of_heading(self, cell: str) -> tuple[Key, ...]:
        """The questions that a heading of a sheet may stand for."""
        cell = " ".join(cell.split())
        label = self.at_start(cell) or self.at_start(f"{cell}:")
        if label and label.keys and not label.style and not (label.faint and label.rest):
            return label.keys
        texts = [cell, label.rest] if label else [cell]
        worded = [key for key in self.keys if any(self._asks(key, text) for text in texts)]
        if len(worded) == 1:
            return (worded[0],)
        return label.keys if label and not label.faint else tuple(worded)

    def _asks(self, key: Key, text: str) -> bool:
        if key.query and text.replace(" ", "") in (
            formula := key.query.text.replace(" ", ""),
            f"P({formula})",
        ):
            return True
        found = (pattern := self._questions[key]) and pattern.search(text)
        return bool(found and (2 * len(found[0]) > len(text) or len(found[0].split()) > 3))

    def without_question(self, key: Key, text: str) -> str:
        """What is left once the question and its choices, copied from the paper, are taken off the front."""
        if (pattern := self._questions[key]) and (found := pattern.match(text := _ASIDE.sub("", text))):
            text = _ASIDE.sub("", text[found.end() :].lstrip("?!*_ ")).lstrip(":= ")
        if len(key.choices) > 1:
            listed = [rf"\s*\(?{chr(65 + n)}[.)] *[^\n]{{1,300}}\n" for n in range(len(key.choices))]
            if found := re.match("".join(listed), f"{text}\n", re.I):
                text = text[found.end() :]
        return text.strip()

    def without_story(self, text: str) -> str:
        """What stands before the text of a problem, copied from the paper."""
        for story in filter(None, self._stories):
            for line in re.finditer("(?m)^.", text):
                if found := story.match(text, line.start()):
                    return text[: line.start()].strip() or text[found.end() :]
        return text

    def titled(self, line: str) -> tuple[Key, ...]:
        """The questions of the problem whose title this line is."""
        if len(line) > 200 or not self._titles:
            return ()
        unnumbered = re.sub(r"^\W*(?:\w+ )?\w{1,3}[.):] ", "", line)
        return self._titles.get(_letters(line)) or self._titles.get(_letters(unnumbered), ())


def _number(match: re.Match[str]) -> str:
    return match[2].lower().lstrip("0")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _is_heading(title: str, keys: tuple[Key, ...]) -> bool:
    """A title that could also be someone's answer must stay in the text."""
    answers = {choice.text for key in keys for choice in key.choices}
    answers.update(word for key in keys[:1] for v in key.network.variables for word in (v.name, *v.states))
    return _letters(title) not in {"", *map(_letters, answers)}


def _repeated(text: str) -> re.Pattern[str] | None:
    """The words of a text, however they are wrapped, and with anyone's numbers."""
    words = re.findall(r"\d[\d.,/]*|[^\W\d_]+", text)
    if sum(not word[0].isdigit() for word in words) < 2:
        return None
    pieces = (r"\d[\d.,/]{0,20}" if word[0].isdigit() else word for word in words)
    return re.compile(_GAP + _GAP.join(pieces) + r"(?!\w)[)\]%]?(?:[?!]|\.(?!\d))?", re.I)
