"""An answer that is one number."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from grader.answers.arithmetic import Sort, decimal, value_of
from grader.answers.chains import Result, results
from grader.answers.qualifiers import refuse_qualified
from grader.answers.tidy import tidy
from grader.answers.tokens import Token, spell, tokenise
from grader.answers.written import Unclear, no_number, stands_for
from ppl import limits
from ppl.i18n import _
from ppl.model.answers import Printed
from ppl.model.names import match_name
from ppl.model.network import Network

# What most students type, read without the tokeniser. `1.250` is left out: it may be 1250.
_PLAIN = re.compile(r"(0|[1-9][0-9]{0,14}(?![.,][0-9]{3}$))(?:[.,]([0-9]{1,30}))?( ?%)?")
# And most of the rest: one line of plain working that ends in a decimal below 1 or in a percentage.
_OPERAND = r"\(*[0-9]+(?:[.,][0-9]+)?\)*"
_WORKING = re.compile(
    rf"(?:P(?:\([\w |,=¬~]*\))? ?[=≈] ?)?(?:{_OPERAND}(?: ?[+*/×] ?{_OPERAND})* ?[=≈] ?)*"
    r"(0[.,][0-9]+|[0-9.,]+ ?%)"
)
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)")
_SPACED_DECIMALS = re.compile(r"(?<![\w.,])0 ?([.,]) (\d+)(?![.,]?\d)")
_DASH = re.compile(r"(?:^|(?<=[^\W\d]\))|(?<=[^\W\d])|(?<=:)) ?- (?=[.\d])|(?<=[^\W\d]{2})-(?=\d)", re.M)
_RESTATED = re.compile(r"(?<![\d.,])(0[.,]\d+) ?/ ?(\d[\d.,]* ?%)$|(?<![\d.,])(\d[\d.,]* ?%) ?/ ?(0[.,]\d+)$")


def read_plain(text: str) -> Printed | None:
    if match := _PLAIN.fullmatch(text):
        whole, part, percent = match.groups("")
        return decimal(whole + part, len(part) + 2 * bool(percent))
    return None


def read_number(text: str, sort: Sort, scale: Fraction, network: Network | None = None) -> Printed:
    """`scale` is the size expected. `network` tells the `A=1` of a condition from an answer."""
    if plain := read_plain(text):
        return as_percentage(plain) if sort == "probability" and text[-1] != "%" else plain
    working = len(text) <= limits.ANSWER_CHARACTERS and _WORKING.fullmatch(text)
    if working and (plain := read_plain(working[1])):
        return plain
    return _read_in_full(text, sort, scale, network)


def _read_in_full(text: str, sort: Sort, scale: Fraction, network: Network | None) -> Printed:
    text = _SPACED_DECIMALS.sub(r"0\1\2", prepared(tidy(text), sort))
    refuse_qualified(text, lone=True)
    if sort != "probability":
        text = _SPACED_THOUSANDS.sub(lambda match: match[0].replace(" ", ""), text)
    elif "%" in text:
        text = _without_restatement(text)
    found, _rest = results(_without_conditions(tokenise(text), network))
    # A formula with letters in it is working if a number follows, and otherwise an unfinished answer.
    found = [r for r in found[:-1] if all(token.kind != "symbol" for token in r.tokens)] + found[-1:]
    if not found:
        raise no_number()
    readings = [read_result(result, sort, scale) for result in found]
    if sort == "probability":
        readings = [as_percentage(r) if is_bare(f) else r for f, r in zip(found, readings, strict=True)]
    best = most_precise(readings)
    for result, reading in zip(found, readings, strict=True):
        if not stands_for(reading, best.value):
            first, second = (spell(r.tokens) for r in (found[readings.index(best)], result))
            message = _("This answer has numbers that disagree: {first} and {second}.")
            raise Unclear(message.format(first=first, second=second))
    return best


def prepared(text: str, sort: Sort) -> str:
    """Tidied text without the dashes that are bullets or stand for a colon."""
    refuse_qualified(text)
    if "-" not in text:
        return text
    if sort == "amount" and _DASH.search(text):
        raise Unclear(_("It is not clear whether the dash before the number is a minus sign."))
    return _DASH.sub(" ", text)


def read_result(result: Result, sort: Sort, scale: Fraction) -> Printed:
    reading = value_of(result.tokens, sort, scale)
    # Working that ends at 24.23 has lost a factor; it is not 24.23%.
    said = is_bare(result) or (result.tokens[-1].text.endswith("%") and reading.decimals is not None)
    negative = reading.value < 0 and reading.decimals is None
    if sort == "probability" and (negative or (reading.value > 1 and not said)):
        message = _("The working ends at {text}, which is not between 0 and 1.")
        raise Unclear(message.format(text=spell(result.tokens)))
    return reading


def is_bare(result: Result) -> bool:
    """Whether it is only digits, with no working and no percent sign."""
    parts = [token.text for token in result.tokens if token.kind not in ("open", "close")]
    return not result.worked and len(parts) == 1 and not parts[0].strip("0123456789.,")


def as_percentage(reading: Printed) -> Printed:
    above, below = reading.value.as_integer_ratio()
    return hundredth(reading) if below < above <= 100 * below else reading


def hundredth(reading: Printed) -> Printed:
    value, decimals = reading
    return Printed(value / 100, None if decimals is None else decimals + 2)


def most_precise(readings: Sequence[Printed]) -> Printed:
    best = max(readings, key=lambda reading: math.inf if reading.decimals is None else reading.decimals)
    # `0.04 (4.0%)` claims no more than `0.04`.
    same = [r for r in readings if r.value == best.value and r.decimals is not None]
    return min(same, key=lambda reading: reading.decimals or 0, default=best)


def _without_restatement(text: str) -> str:
    """In `0.242 / 24.2%` the stroke means "or"."""
    if match := _RESTATED.search(text):
        first, second = (read_plain(part) for part in match.groups() if part)
        if first and second and (stands_for(first, second.value) or stands_for(second, first.value)):
            return text[: match.start()] + match[0].replace("/", " or ")
    return text


def _without_conditions(tokens: list[Token], network: Network | None) -> list[Token]:
    """Without each `A=1` that names a state and has another number beside it."""
    numbers = [place for place, token in enumerate(tokens) if token.kind == "number"]
    if not network or len(numbers) < 2:
        return tokens
    conditions = {
        place
        for place in numbers
        if place >= 2
        and tokens[place - 1].kind == "equals"
        and not any(token.kind == "operator" for token in tokens[place + 1 : place + 2])
        and (name := match_name(tokens[place - 2].text, network.index))
        and tokens[place].text in network.variables[network.index[name]].states
    }
    if len(conditions) == len(numbers):
        return tokens
    return [token for place, token in enumerate(tokens) if not {place, place + 1} & conditions]
