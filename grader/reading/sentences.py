"""Lexemes in sentences. A chain of `=` over several lines is one sentence, and so is each cell of a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from grader.reading import words
from grader.reading.brief import Brief
from grader.reading.lexemes import END, TAB, Lexeme, Lexemes, has, is_whole, telling, with_operators

_POINTERS = ("←", "✓", "✔", "✅", "*")  # beside a row, these pick it


@dataclass(frozen=True, eq=False)
class Sentence:
    lexemes: Lexemes
    heading: Lexemes = ()  # of a cell: what its column and its row are called
    declared: bool = False  # it is given as the answer: `Jawaban: …`
    asks: bool = False

    @property
    def opening(self) -> str:
        return self.lexemes[0].word

    @cached_property
    def has_talk(self) -> bool:
        """Words that say something, or symbols."""
        return bool(telling(self.lexemes)) or any(lexeme.kind == "symbol" for lexeme in self.lexemes)


def sentences_of(lexemes: Lexemes, brief: Brief) -> list[Sentence]:
    lines = [with_operators(_with_labels(line, brief)) for line in _lines(lexemes)]
    found: list[Sentence] = []
    place = 0
    while place < len(lines):
        rows = _table(lines, place, brief)
        if rows:
            found += _cells(rows, brief)
        else:
            found += _split(lines[place], after=found[-1] if found else None)
        place += len(rows) or 1
    return found


def _lines(lexemes: Lexemes) -> list[list[Lexeme]]:
    lines: list[list[Lexeme]] = []
    for is_break, group in groupby(lexemes, lambda lexeme: lexeme.kind == "line"):
        if is_break:
            continue
        line = list(group)
        if lines and _goes_on(lines[-1], line):
            lines[-1] += [replace(line[0], gap=1), *line[1:]]
        else:
            lines.append(line)
    return lines


def _goes_on(above: Lexemes, line: Lexemes) -> bool:
    last, first = above[-1], line[0]
    if first.kind == "equals" or last.kind in ("equals", "open") or first.kind == "close":
        return True
    if first.kind == "operator" and last.kind in ("number", "symbol", "close") and line[1:2]:
        return line[1].kind not in ("colon", "equals") and (
            first.text != "-" or bool(first.gap and line[1].gap)
        )
    if last.kind == "operator" and last.text != "-":
        return above[-2:-1] != [] and above[-2].kind != "equals"
    # A long product or list is wrapped with an indent.
    wrapped = last.kind == "comma" or (last.kind in ("symbol", "close") and first.kind in ("symbol", "open"))
    return wrapped and first.gap > above[0].gap and any(lexeme.kind == "equals" for lexeme in above)


def _with_labels(line: list[Lexeme], brief: Brief) -> list[Lexeme]:
    """Makes a word of each whole number that names something: `X=1`, `3: 0.5`, `step 2`, `3 decimals`."""
    names, padded = brief.names, [END, END, *line, END, END]
    for place in range(2, len(line) + 2):
        if padded[place].kind != "number" or not padded[place].text.isdigit():
            continue
        name, before, own, after, then = padded[place - 2 : place + 3]
        if after.kind == "operator" and not (after.text == "-" and after.gap and not then.gap):
            continue
        joined = before.kind in ("stop", "equals", "operator")
        if (
            before.kind == "equals"
            and name.word
            and names.state_of(names.meaning(name.text, True)[0], own).states
        ):
            if brief.targets or any(x.kind == "number" and x is not own for x in line) or after.kind != "end":
                padded[place - 1 : place + 1] = replace(before, kind="is"), own.as_word()
        elif (name if joined else before).word in words.REFERENCES and not (joined and after.kind == "end"):
            for n in range(place - 1 - joined, place + 1):
                padded[n] = replace(padded[n], kind="reference", word="")
            if after.word in words.OUT_OF and is_whole(then):
                padded[place + 2] = replace(then, kind="reference")
        elif before.kind == "end" and after.gap == TAB and any(x.kind == "equals" for x in line):
            padded[place] = own.as_word()  # the first column counts the steps, or names a state
        elif after.word in words.PRECISION and not joined:
            padded[place] = own.as_word()
        elif not joined and any(own.text in names.variables[target].states for target in brief.targets):
            starts = before.kind == "end" or before.text == "|"
            row = starts and (
                after.text == "|" or (after.kind == "number" and (then.kind == "end" or after.gap > 1))
            )
            if row or after.kind in ("colon", "equals"):
                padded[place] = own.as_word()
    return padded[2:-2]


def _split(line: Lexemes, after: Sentence | None) -> Iterator[Sentence]:
    """At each full stop, and before a correction. `Jawaban:` on a line of its own declares the next one."""
    waiting = bool(
        after and after.declared and all(x.kind == "colon" or x.word in words.FILLERS for x in after.lexemes)
    )
    start = depth = 0
    for place, (lexeme, following) in enumerate(pairwise([*line, END, END])):
        depth += (lexeme.kind == "open") - (lexeme.kind == "close")
        is_letter = place == start + 1 and len(line[start].word) == 1 and following.kind != "end"  # `C. 24%`
        stops = lexeme.kind == "stop" and (following.gap or not following.word) and not is_letter
        # After another word, as in "we should wait", it is only talk.
        corrects = lexeme.word in words.CORRECTIONS and not depth and not line[place - 1].word
        corrects |= lexeme.word in words.CORRECTIONS and not depth and following.kind in ("comma", "colon")
        if stops or corrects or lexeme.kind == "end":
            if own := line[start:place]:
                asks = own[0].word in words.QUESTIONS or (
                    lexeme.text == "?" and (len(own) > 3 or bool(following.word))
                )
                yield Sentence(own, (), waiting or has(own, words.ANSWERS), asks)
            start, waiting = place + (not corrects), False


def _row(line: Lexemes) -> list[list[Lexeme]]:
    """The cells of a line, between bars or wide gaps."""
    cells: list[list[Lexeme]] = [[]]
    barred = line[0].text == "|"
    for lexeme in line:
        if barred and lexeme.text == "|":
            cells.append([])
        elif not barred and lexeme.gap > 1 and cells[-1]:
            cells.append([lexeme])
        else:
            cells[-1].append(lexeme)
    if barred:
        cells = cells[1 : -1 if not cells[-1] else None]
    if len(cells) > 1 and [lexeme.text in _POINTERS for lexeme in cells[-1]] == [True]:
        cells = [[replace(lexeme, stressed=True) for lexeme in cell] for cell in cells[:-1]]
    aligned = any(cell[-1].kind in ("equals", "operator") for cell in cells if len(cell) > 2)
    return [] if aligned or any(cell and cell[0].kind == "equals" for cell in cells) else cells


def _table(lines: list[list[Lexeme]], start: int, brief: Brief) -> list[list[list[Lexeme]]]:
    """The rows of the table whose header is this line, if it is one."""
    line = lines[start]
    if line[0].text != "|" and not any(lexeme.gap > 1 for lexeme in line[1:]):
        return []
    rows = [_row(line)]
    has_values = any(
        b.kind == "number" and (a.kind == "equals" or not b.text.isdigit())
        for a, b in pairwise([END, *line])
        if not (a.kind == "open" and brief.sort == "amount")  # above amounts, `Rain (0.35)` is a heading
    )
    if len(rows[0]) < 2 or has_values:
        return []
    while start + len(rows) < len(lines) and len(row := _row(lines[start + len(rows)])) > 1:
        rows.append(row)
    return rows if len(rows) > 1 else []


def _cells(rows: list[list[list[Lexeme]]], brief: Brief) -> list[Sentence]:
    """Series by series: down each column, or along each row if the states head the columns."""
    header, *body = rows
    header = [[]] * (len(body[0]) == len(header) + 1) + [
        [x.as_word() if is_whole(x) else x for x in c] for c in header
    ]
    cells: list[tuple[int, int, Sentence]] = []
    for down, row in enumerate(body):
        titles = header if len(row) == len(header) else [[]] * len(row)
        label: list[Lexeme] = []
        for along, (title, cell) in enumerate(zip(titles, row, strict=True)):
            name = brief.names.meaning(title[0].text, False)[0] if len(title) == 1 else None
            if (
                name
                and len(cell) == 1
                and brief.names.state_of(name, cell[0]).states
                and along < len(row) - 1
            ):
                label += [title[0], replace(END, kind="is"), cell[0].as_word()]
            elif any(lexeme.kind == "number" for lexeme in cell):
                cells.append(
                    (
                        down,
                        along + (len(header) - len(row)) * bool(along),
                        Sentence(cell, (*title, replace(END, kind="colon"), *label)),
                    )
                )
            elif cell:
                label += cell
                cells.append((down, along, Sentence(cell)))
    states = [m for title in header[1:] for m in brief.names.mentions(title) if m.states and not m.bare]
    if len(states) < 2:
        cells.sort(key=lambda cell: cell[1])
    return [sentence for _down, _along, sentence in cells]
