"""One walk over a formula for every format: brackets, decimal marks and places to break a line."""

from __future__ import annotations

from functools import lru_cache

from ppl.diagnostics import printable
from ppl.explain.document import Cell, Equation, Tabular, Text
from ppl.explain.formula import (
    Formula,
    Function,
    Identifier,
    Indexed,
    Listing,
    Negative,
    Numeral,
    Operations,
    Over,
    Phrase,
    Power,
    Ratio,
    Sign,
    Symbol,
)
from ppl.render.decimals import has_decimal_comma, local_number
from ppl.render.rounding import Side, numbers, settle, show

BREAK = "\x00"  # a line may break here; `printable` keeps it out of users' text

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly a formula holds together
_WIDEST = 40  # characters that fit a phone; a wider fraction is written with a slash
_SHORT_PRODUCT = 20
_LINE = 64

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=4096)
def one_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


class Typesetter:
    """Sets formulas as plain text. Each other format overrides the methods of the first part."""

    stacks = False  # whether the format can put one thing above another
    unbroken = 32  # a term of up to this many characters stays on one line

    def __init__(self, language: str, digits: int) -> None:
        self.language, self.digits = language, digits
        self.plain = self if type(self) is Typesetter else Typesetter(language, digits)

    # What differs between formats

    def words(self, text: str) -> str:
        return one_line(text)

    def inline(self, formula: str) -> str:
        """A formula that has been set, as part of a sentence or cell."""
        return formula.replace(BREAK, "")

    def name(self, text: str) -> str:
        return one_line(text)

    def symbol(self, text: str) -> str:
        return text

    def sign(self, text: str, spaced: bool = False) -> str:
        return f" {text} " if spaced else text

    def gap(self) -> str:
        return " "

    def numeral(self, text: str) -> str:
        return text

    def scientific(self, mantissa: str, exponent: str) -> str:
        if not self.stacks:
            return f"{mantissa}e{exponent}"
        power = self.power(self.numeral("10"), self.numeral(exponent.replace("-", "−")))
        return self.numeral(mantissa) + self.sign("×", True) + power

    def fraction(self, above: str, below: str) -> str:
        return f"{above}/{below}"

    def power(self, base: str, exponent: str) -> str:
        return base + exponent.translate(_SUPERSCRIPTS) if exponent.isdecimal() else f"{base}^{exponent}"

    def root(self, inside: str) -> str:
        return f"√({inside})"

    def indexed(self, letter: str, index: int) -> str:
        return letter + str(index).translate(_SUBSCRIPTS)

    def over(self, sign: str, variables: str) -> str:
        return f"{sign}_{{{variables}}} " if " " in variables else f"{sign}_{variables} "

    # What they share

    def cell(self, cell: Cell) -> str:
        match cell:
            case str():
                return self.words(cell)
            case Text(parts):
                return "".join(
                    self.words(part) if isinstance(part, str) else self.inline(self.formula(part))
                    for part in parts
                )
            case Equation():
                sides = settle(cell, self.digits)
                return self.inline("".join(self._side(side, False) for side in sides).strip(BREAK + " "))
        return self.inline(self.formula(cell))

    def lines(self, equation: Equation) -> tuple[str, list[str]]:
        """A displayed equation: its left side, and the lines to align on the right of it."""
        first, *sides = settle(equation, self.digits)
        widths = [len(self.plain._side(side, False)) for side in sides]
        lines: list[str] = []
        room = 0
        for side, width in zip(sides, widths, strict=True):
            if width > room:
                lines.append("")
                # Symbols keep a line to themselves, unless little follows.
                room = _LINE if len(sides) < 3 or any(numbers(side.formula)) else 0
            lines[-1] += self._side(side, True)
            room -= width
        return self._side(first, True), [line.lstrip(BREAK) for line in lines]

    def formula(self, formula: Formula) -> str:
        return self._set(formula, 0, False)[0]

    def _side(self, side: Side, display: bool) -> str:
        relation = BREAK + self.sign(side.relation, True) if side.relation else ""
        return relation + self._set(side.formula, side.extra, display and self.stacks)[0]

    def _kept_whole(self, text: str, formula: Formula, widest: int) -> str:
        if BREAK not in text:
            return text
        plain = text if self is self.plain else self.plain.formula(formula)
        return text.replace(BREAK, "") if len(plain) - plain.count(BREAK) <= widest else text

    def _bracketed(self, inside: str) -> str:
        return self.sign("(") + inside + self.sign(")")

    def _set(self, formula: Formula, extra: int, stack: bool) -> tuple[str, int]:
        def part(inner: Formula, needs: int = _SUM) -> str:
            text, strength = self._set(inner, extra, stack)
            return text if strength >= needs else self._bracketed(text)

        def whole(inner: Formula, needs: int = _SUM) -> str:
            return part(inner, needs).replace(BREAK, "")

        match formula:
            case Numeral():
                return self._number(formula, extra, stack)
            case Identifier(text):
                return self.name(text), _ATOM
            case Symbol(text):
                return self.symbol(text), _ATOM
            case Sign(":"):
                return self.sign(":") + self.gap(), _ATOM
            case Sign(text, spaced):
                return (BREAK if spaced else "") + self.sign(text, spaced), _ATOM
            case Indexed(letter, index):
                return self.indexed(letter, index), _ATOM
            case Phrase(items):
                text = "".join(map(part, items))
                return self._kept_whole(text, formula, self.unbroken), _ATOM
            case Listing(items):
                mark = ";" if has_decimal_comma(self.language) and any(numbers(formula)) else ","
                return (self.sign(mark) + self.gap() + BREAK).join(map(part, items)), _ATOM
            case Operations(sign, (first, *rest)):
                strength = _SUM if sign in "+−" else _PRODUCT
                between = self.gap() + BREAK if sign == " " else BREAK + self.sign(sign, True)
                # A sum inside a sum keeps its brackets too: they show where its terms came from.
                opening = part(first, _SUM if isinstance(first, Numeral) else strength)
                text = between.join([opening, *(part(item, _PRODUCT) for item in rest)])
                widest = {"×": _SHORT_PRODUCT, " ": self.unbroken}.get(sign)
                return self._kept_whole(text, formula, widest) if widest else text, strength
            case Negative(operand):
                return self.sign("−") + part(operand, _PRODUCT), _SUM
            case Ratio(above, below):
                if stack and max(len(self.plain.formula(p)) for p in (above, below)) <= _WIDEST:
                    return self.fraction(whole(above), whole(below)), _POWER
                simple = all(isinstance(p, Numeral) and p.role == "count" for p in (above, below))
                slash = self.sign("/") if simple else BREAK + self.sign("/", True)
                flat = isinstance(above, Operations) and "/" not in self.plain.formula(above)
                needs = _PRODUCT if flat else _POWER
                return part(above, needs) + slash + part(below, _POWER), _PRODUCT
            case Power(base, exponent):
                raised = whole(exponent, _SUM if self.stacks else _ATOM)
                return self.power(whole(base, _ATOM), raised), _POWER
            case Function("√", (argument,)):
                return self.root(whole(argument)), _POWER
            case Function(name, arguments):
                # Brackets do not stretch, so what is in them stays on one level.
                return self.symbol(name) + self._bracketed(
                    self._set(Listing(arguments), extra, False)[0]
                ), _ATOM
            case Over(sign, variables, body):
                return self.over(sign, whole(variables)) + part(body, _PRODUCT), _PRODUCT
        raise TypeError(formula)

    def _number(self, number: Numeral, extra: int, stack: bool) -> tuple[str, int]:
        text = show(number, self.digits, extra).text
        negative, text = text.startswith("-"), text.removeprefix("-")
        if number.role == "count" and text.isdigit() and len(text) > 3:
            text = f"{int(text):,}"
        text = local_number(text, self.language)
        if "/" in text:
            above, below = map(self.numeral, text.split("/"))
            stacked = self.fraction(above, below), _POWER
            text, strength = stacked if stack else (above + self.sign("/") + below, _PRODUCT)
        elif "e" in text:
            text, strength = self.scientific(*text.split("e")), _PRODUCT if self.stacks else _POWER
        else:
            text, strength = self.numeral(text), _ATOM
        return (self.sign("−") + text, _SUM) if negative else (text, strength)


def numeric_columns(table: Tabular) -> list[bool]:
    """Which columns hold whole numbers, and so are set flush right. Probabilities line up on the left."""
    return [
        all(isinstance(cell, Numeral) and cell.value.denominator == 1 for cell in column)
        for column in zip(*table.rows, strict=True)
    ]
