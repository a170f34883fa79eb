"""From the place where the grammar stuck to the likeliest cause, in a student's words."""

from __future__ import annotations

import re
from collections.abc import Collection

from ppl.diagnostics import Diagnostic
from ppl.i18n import _
from ppl.model.names import listing, suggestion
from ppl.model.notation import RESERVED, quote
from ppl.syntax.commas import count_decimal_commas, decimal_commas
from ppl.syntax.elements import WORD, ParseFailure
from ppl.syntax.page import LETTER, NormalisedText

_PART = rf"[A-Za-z0-9_{LETTER}]"
_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}


def diagnose(page: NormalisedText, start: int, stuck: ParseFailure, example: str) -> Diagnostic:
    """`start` is where the statement or row began; `example` is a right one of its kind."""
    at = stuck.position + len(re.compile(" *").findall(page, stuck.position, stuck.position + 10_000)[0])
    found = re.compile(rf'{_PART}+|"_*"|[^\n]|').findall(page, at, at + 200)[0]
    span = page.span(at, at + max(len(found), 1))
    if found == '"' or (page.typed(at, at + 1) in ("“", "”") and len(found) == 1):
        return Diagnostic("unclosed", _("this quote is never closed"), span, _('end the text with "'))
    opener = page.rfind(_OPENERS[stuck.closer], start, at) if stuck.closer else -1
    if stuck.closer in (")", "]"):
        waiting = (i for i in range(at - 1, start - 1, -1) if page[i] == page[opener])
        opener = next((i for i in waiting if page.closers.get(i, at) >= at), opener)
    rest = page[at : at + 200].partition("\n")[0]
    if opener >= 0 and stuck.closer != ")" and stuck.closer in rest:
        whole = page.span(opener, at + rest.index(stuck.closer) + 1)
        if count_decimal_commas(whole) and found.isdigit():
            return decimal_commas(whole)
    if opener >= 0 and opener not in page.closers and stuck.closer not in rest.replace("->", ""):
        follows = re.compile(r"\s*[-+.0-9_\"]").match(page, at)
        if not follows and (not found or found in ";}" or stuck.closer != ">"):
            return unclosed(page, opener)
    if cause := _cause(page, at, found) or _bare_states(page, start, at):
        return cause
    message = _(stuck.message).format(closer=stuck.closer)
    if not found:
        span = page.span(stuck.position, stuck.position + 1)
    return Diagnostic("syntax", message, span, _("for example: {example}").format(example=example))


def _cause(page: NormalisedText, at: int, found: str) -> Diagnostic | None:
    """Slips that can be told from the text around the place."""
    span = page.span(at, at + len(found))
    if found.lower() in RESERVED:
        advice = _("if it is meant as a name, write {name}").format(name=quote(span.text))
        return Diagnostic(
            "syntax", _("the word {word} can't stand here").format(word=span.text), span, advice
        )
    if found == "," and re.compile(r"[^\n;{}<]*:").match(page, at) and page[at - 1] in ">]":
        return Diagnostic("syntax", _("a comma can't separate two rows"), span, _("use ; or a new line"))
    second = re.compile(r",(?= *[Pp]\([^\n]*$)" if found == "=" else r"(?<=[>\]]),$")
    if found in (",", "=") and (comma := second.search(page, max(at - 80, 0), at + 1)):
        message = _("a comma can't separate two statements")
        return Diagnostic("syntax", message, page.span(*comma.span()), _("use ; or a new line"))
    if found == "'" or span.text == "’":
        return Diagnostic(
            "syntax", _("this mark has no meaning here"), span, _("for not A, write ¬A or not A")
        )
    for run in re.compile(rf"{_PART}+(?:[-./]{_PART}+)*").finditer(page, max(at - 80, 0), at + 80):
        if run.start() < at < run.end():
            place = page.span(*run.span())
            if re.fullmatch(r"[0-9]+(\.[0-9]{3}){2,}", run[0]):
                advice = _("write {line}").format(line=run[0].replace(".", ""))
                return Diagnostic("thousands", _("numbers take no thousands separator"), place, advice)
            if re.fullmatch(r"[0-9.]+", run[0]):
                return Diagnostic("syntax", _("this number has more than one decimal point"), place)
            advice = _("write {name} if it is a name, or put * between things to multiply")
            message = _("{text} is neither a name nor a number").format(text=place.text)
            return Diagnostic("syntax", message, place, advice.format(name=quote(place.text)))
    if len(found) == 1 and not found.isascii() and found not in f"{LETTER}≠≤≥∨→∈∉…":
        message = _("the sign {sign} (U+{code}) is not part of the language")
        return Diagnostic("syntax", message.format(sign=span.text, code=f"{ord(span.text):04X}"), span)
    before = re.compile(rf"(?<=[<,] |.[<,]){WORD} +$").search(page, max(at - 80, 0), at)
    if before and (after := re.compile(rf"{WORD}(?: {WORD})*(?= *[,>])").match(page, at)):
        place = page.span(before.start(), after.end())
        advice = _("put a comma between two names, or write {name} for one").format(name=quote(place.text))
        return Diagnostic("syntax", _("a name with a space in it needs quotes"), place, advice)
    return None


def _bare_states(page: NormalisedText, start: int, at: int) -> Diagnostic | None:
    """`var Sky clear, cloudy` and `var Sky (clear, cloudy)`."""
    head = re.compile(rf"(?i:var|decision) +{WORD}[ =:]*").fullmatch(page, start, at)
    states = head and re.compile(rf"\(?({_PART}+(?:, *{_PART}+)+)\)? *(?=[\n;]|$)").match(page, at)
    if not states:
        return None
    advice = _("write {line}").format(line=f"{page.typed(start, at).strip()} <{page.typed(*states.span(1))}>")
    return Diagnostic("syntax", _("a list goes in < > or [ ]"), page.span(at, states.end(1)), advice)


def unclosed(page: NormalisedText, opener: int) -> Diagnostic:
    closer = next(closer for closer, sign in _OPENERS.items() if sign == page[opener])
    message = _("this {opener} is never closed").format(opener=page[opener])
    advice = _("add {closer} where it ends").format(closer=closer)
    return Diagnostic("unclosed", message, page.span(opener, opener + 1), advice)


def unknown_statement(page: NormalisedText, start: int, end: int, keywords: Collection[str]) -> Diagnostic:
    """The statement `page[start:end]` starts with no keyword."""
    text = page[start:end]
    first = re.findall(rf"{WORD}|.", text[:200], re.DOTALL)[0]
    span = page.span(start, start + len(first))
    if first in ")]}":
        message = _("this {closer} closes nothing").format(closer=first)
        return Diagnostic("syntax", message, span, _("take it away, or add the bracket that opens it"))
    advice = suggestion(span.text, keywords) if len(first) > 2 else None
    if re.match(rf"{WORD} *=", text):
        advice = _("to name a number, write let {line}").format(line=page.typed(start, end).strip()[:60])
    elif asked := re.fullmatch(rf"{WORD} +(P\([^=\n]*\)) *", text):
        advice = _("write {line}").format(
            line=f"query {page.typed(start + asked.start(1), start + asked.end(1))}"
        )
    elif re.match(r"[^:\n{]*: *[-<[0-9.]", text):
        advice = _("a row belongs between the braces of a table; a comment starts with #")
    advice = advice or _("statements start with words such as {words}; a comment starts with #").format(
        words=listing(keywords).removesuffix(", …")
    )
    message = _("a statement can't start with {word}").format(word=span.text)
    return Diagnostic("unknown-statement", message, span, advice)
