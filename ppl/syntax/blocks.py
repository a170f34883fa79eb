"""Runs of statements and of rows. After a syntax error, reading goes on with the next one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyparsing as pp

from ppl import limits
from ppl.diagnostics import LimitError, ModelError
from ppl.i18n import N_, _
from ppl.numerals import format_count
from ppl.syntax import plain
from ppl.syntax.elements import WORD, Element, ParseFailure, Step, name_at, run
from ppl.syntax.page import NormalisedText, too_deep, unescape
from ppl.syntax.tree import Broken, Name, Rows, Statement

_ROW_GAP = re.compile(r"[ \n;]*")
# Bullets come along when a slide is pasted. The last three are PowerPoint's and Word's own.
_STATEMENT_GAP = re.compile(r"(?:[ \n;•◦▪‣●■➢►\uf0a7\uf0b7\uf0d8]+|-(?= +P\())*")
_END = re.compile(r" *(?:[\n;]|$)")
_FIRST_WORD = re.compile(WORD)
_BRACE = re.compile(r"[ \n]*\{")


@dataclass(frozen=True, slots=True)
class Form:
    """How to read what follows a statement's first word."""

    element: Element
    example: str


Forms = Mapping[str, Form]


def attempt(form: Form, page: NormalisedText, start: int, stop: int) -> tuple[int, list[Any]] | None:
    """Read one statement or row to its end. On an error, note it on the page and give None."""
    try:
        try:
            end, nodes = run(form.element, page, start)
        except pp.ParseException as error:
            raise ParseFailure(error.loc, N_("this can't be read")) from None
        if end > stop:
            raise ParseFailure(stop, N_("this can't be read"))
        if not _END.match(page, end, stop):
            raise ParseFailure(end, N_("what came before is complete, so this is left over"))
        return end, list(nodes)
    except ParseFailure as stuck:
        from ppl.syntax.faults import diagnose

        page.errors.append(diagnose(page, start, stuck, form.example))
    except ModelError as error:
        page.errors += error.diagnostics
    except RecursionError:  # brackets that are never closed, and lists in lists, escape the count
        raise too_deep(page.span(start, start + 1)) from None
    return None


def statements(
    forms: Forms, page: NormalisedText, position: int, stop: int, top: bool = False
) -> Iterator[Statement]:
    while (start := _skip(_STATEMENT_GAP, page, position, stop)) < stop and len(page.errors) < limits.ERRORS:
        if top and (found := plain.statement(page.source, page.offset + start)):
            position = found.span.end - page.offset
            yield found
            continue
        first = _FIRST_WORD.match(page, start)
        keyword = first[0].lower() if first else ""
        if keyword in forms and (read := attempt(forms[keyword], page, start, stop)):
            position, nodes = read
            yield from nodes
            continue
        position = _recover(forms, keyword, page, start, stop)
        if keyword not in forms:
            from ppl.syntax.faults import unknown_statement

            page.errors.append(unknown_statement(page, start, position, forms))
        if keyword == "p" and not re.compile(r". *\(").match(page, start):
            keyword = "let"  # p = 0.3
        yield Broken(keyword, _subjects(keyword, page, start, position), page.span(start, position))


def _skip(gap: re.Pattern[str], page: NormalisedText, position: int, stop: int) -> int:
    found = gap.match(page, position, stop)
    return found.end() if found else stop


def _recover(forms: Forms, keyword: str, page: NormalisedText, start: int, stop: int) -> int:
    """Where the next statement starts, past all that may belong to this broken one."""
    starts = re.compile(rf"(?:(?i:{'|'.join(forms)}) +[^ =:,]|[Pp]r? *\()")
    # A list or a table's rows may run on, and then only a keyword shows where the next statement starts.
    position, loose = start, keyword in ("cpt", "joint", "factor", "utility")
    while found := re.compile(r"[\n;][ \n;]*|[{(<,]").search(page, position, stop):
        position = found.end()
        if found.start() in page.closers:
            position = min(page.closers[found.start()] + 1, stop)
            loose &= found[0] != "{"
        elif found[0] == "{" and keyword in ("for", "problem", "question", "assignment", "data"):
            break
        elif found[0] in "{(<,":
            loose = True
        elif starts.match(page, position, stop) or not (loose or _BRACE.match(page, position)):
            return found.start()
    return stop


def _subjects(keyword: str, page: NormalisedText, start: int, end: int) -> tuple[str, ...]:
    if keyword in ("query", "observe"):
        return ()
    if keyword in ("cpt", "prior", "p", "pr") and (bar := page.find("|", start, end)) >= 0:
        end = bar
    words = re.compile(f'{WORD}|"_*"').finditer(page, start, end)
    return tuple(dict.fromkeys(name_at(page, *word.span()).text for word in words))


def _braces(read: Callable[[NormalisedText, int, int], object]) -> Element:
    """`{ … }`, whose `{` may stand on the next line. `read` makes one node of what is inside."""

    def step(page: NormalisedText, position: int) -> tuple[int, list[Any]]:
        brace = _BRACE.match(page, position)
        if not brace:
            raise pp.ParseException(page, position, "")
        if (closer := page.closers.get(brace.end() - 1)) is None:
            from ppl.syntax.faults import unclosed

            raise ModelError(unclosed(page, brace.end() - 1))
        return closer + 1, [read(page, brace.end(), closer)]

    return Step(step)


def block(forms: Forms) -> Element:
    return _braces(lambda page, start, stop: tuple(statements(forms, page, start, stop)))


def rows(form: Form) -> Element:
    def read(page: NormalisedText, first: int, stop: int) -> Rows:
        found, position, complete = [], first, True
        while (start := _skip(_ROW_GAP, page, position, stop)) < stop:
            if quick := plain.row(page.source, page.offset + start):
                position = quick.span.end - page.offset
                found.append(quick)
            elif len(page.errors) < limits.ERRORS and (row := attempt(form, page, start, stop)):
                position = row[0]
                found += row[1]
            else:
                complete = False
                following = re.compile(r"[\n;](?=[^\n;]*:)").search(page, start, stop)
                position = following.end() if following else stop
        return Rows(tuple(found), page.span(first - 1, stop + 1), complete)

    return _braces(read)


def _cells(page: NormalisedText, start: int, stop: int) -> tuple[tuple[Name, ...], ...]:
    """Rows of data, split at commas or, where the header has none, as a spreadsheet pastes them."""
    text = page.typed(start, stop)
    lines = [line for line in re.sub(plain.COMMENT, "", text).split("\n") if line.strip()] or [""]
    delimiter = next((sign for sign in ",\t;" if sign in lines[0].strip()), ",")
    if len(lines) == 1 or ("," in lines[0] and delimiter == ";"):
        delimiter = ","
    cell = re.compile(
        rf"""[ \xa0]*(?:(?P<quoted>"(?:[^"\\\n]|\\.)*"|“[^”\n]*”)[ \xa0]*(?=[{delimiter};\n#]|//|$)
                     |(?P<bare>(?:(?!(?<!\S)//)[^{delimiter};\n\#])*))
            (?:(?:\#|//).*)?(?P<end>[{delimiter};\n]|$)""",
        re.VERBOSE,
    )
    table: list[list[Name]] = [[]]
    for count, found in enumerate(cell.finditer(text)):
        if count > limits.STATEMENTS:
            raise _too_many_cells(page, start)
        first, last = found.span("bare" if found["quoted"] is None else "quoted")
        span = page.span(start + first, start + first + len(text[first:last].rstrip()))
        if found["quoted"] is None:
            table[-1].append(Name(found["bare"].strip(), span))
        else:
            table[-1].append(Name(unescape(found["quoted"]), span, True))
        if found["end"] != delimiter:
            table.append([])
    return tuple(tuple(row) for row in table if any(cell.text for cell in row))


def _too_many_cells(page: NormalisedText, start: int) -> LimitError:
    message = _("this data has more than {limit} cells").format(limit=format_count(limits.STATEMENTS))
    advice = _('keep it in a file of its own: data d "d.csv"')
    return LimitError.of("too-large", message, page.span(start - 1, start), advice)


data_rows = _braces(_cells)
