"""One side of an equation: a number, arithmetic, a formula in letters or a list. It is parsed, never run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from grader.closeness import stands_for
from grader.reading.lexemes import END, TAB, Lexeme, Lexemes
from grader.reading.numbers import Spelling, read_typed
from ppl import limits
from ppl.diagnostics import Error
from ppl.model.arithmetic import Arithmetic, Operator, evaluate, leaves
from ppl.numerals import Printed

# A lexeme stands for what has no known value, and a range for the lexemes inside the brackets of a list.
_Node = Printed | Arithmetic | Lexeme | range
_Parsed = tuple[_Node, int] | None  # and where it ends
_ZERO = Printed(Fraction(0), 0)


@dataclass(frozen=True, eq=False, slots=True)
class Expression:
    lexemes: Lexemes
    formula: _Node
    number: Printed | None  # a lone number keeps the place of its last digit; any operation loses it
    operands: tuple[Printed, ...] = ()  # none for a lone number
    entries: range | None = None  # where the entries of a list stand in the sentence
    scaled: bool = False  # only in proportion: α⟨0.09, 0.07⟩, or after ∝

    @property
    def symbol(self) -> Lexeme | None:
        return self.lexemes[0] if len(self.lexemes) == 1 and self.lexemes[0].kind == "symbol" else None

    def value_with(self, changes: Mapping[Fraction, Fraction]) -> Fraction:
        """Of an expression that has a number, if some of the numbers in it were others."""
        return evaluate(self.formula, lambda leaf: changes.get(leaf.value, leaf.value))


def _is_said_twice(parts: Sequence[_Node]) -> bool:
    first, second = parts[0], parts[-1]
    return isinstance(first, Printed) and isinstance(second, Printed) and stands_for(first, second.value)


class ExpressionParser:
    """Recursive descent over one sentence. It takes the longest expression that it can, and never fails."""

    def __init__(self, lexemes: Lexemes, spelling: Spelling, listing: bool) -> None:
        """In a `listing`, `1250 -20` is two numbers."""
        self.lexemes, self.spelling, self.listing = [*lexemes, END, END], spelling, listing
        self.depth = 0
        self.brackets: dict[int, _Parsed] = {}
        self.closes: dict[int, int] = {}
        opened = []
        for place, lexeme in enumerate(lexemes):
            if lexeme.kind == "open":
                opened.append(place)
            elif lexeme.kind == "close" and opened:
                self.closes[opened.pop()] = place

    def at(self, start: int) -> tuple[Expression, int] | None:
        may_start = self.lexemes[start].kind == "operator" or self._atom(start)
        if not (may_start and (parsed := self._sum(start))):
            return None
        node, end = parsed
        lexemes, scaled = self.lexemes[start:end], self.lexemes[start - 1].text == "∝"
        if isinstance(node, Printed):
            return Expression(lexemes, node, node, scaled=scaled), end
        parts = list(leaves(node))
        texts = [lexeme.text for lexeme in lexemes]
        if texts[1::3] == ["/"] and (texts[0][-1] == "%") != (texts[2][-1] == "%") and _is_said_twice(parts):
            return Expression(lexemes[:1], parts[0], parts[0]), end  # `0.242 / 24.2%`
        if all(isinstance(part, Printed) for part in parts):
            try:
                number = Printed(evaluate(node, lambda leaf: leaf.value), None)
                return Expression(lexemes, node, number, tuple(parts), scaled=scaled), end
            except Error:
                return Expression(lexemes, node, None), end
        lists = [part for part in parts if isinstance(part, range)]
        entries = lists[0] if len(lists) == 1 else None
        return Expression(lexemes, node, None, (), entries, scaled or node is not entries), end

    def _sum(self, at: int) -> _Parsed:
        return self._joined(at, "+-")

    def _joined(self, at: int, signs: str) -> _Parsed:
        def operand(place: int) -> _Parsed:
            return self._joined(place, "*/") if signs == "+-" else self._factors(place)

        if not (parsed := operand(at)):
            return None
        (first, at), rest = parsed, []
        while (sign := self.lexemes[at]).kind == "operator" and sign.text in signs:
            apart = self.listing and sign.text == "-" and sign.gap and not self.lexemes[at + 1].gap
            if apart or not (parsed := operand(at + 1)):
                break
            rest.append((cast(Operator, sign.text), parsed[0]))
            at = parsed[1]
        return (Arithmetic(first, tuple(rest)) if rest else first), at

    def _factors(self, at: int) -> _Parsed:
        """`(0.95)(0.01)`, which binds tighter than a division before it."""
        if not (parsed := self._signed(at)):
            return None
        (first, at), rest = parsed, list[tuple[Operator, _Node]]()
        while self._multiplies(at) and (parsed := self._signed(at)):
            rest.append(("*", parsed[0]))
            at = parsed[1]
        return (Arithmetic(first, tuple(rest)) if rest else first), at

    def _multiplies(self, at: int) -> bool:
        """Whether what starts here is a factor of what stands before it, with no sign between."""
        last, own = self.lexemes[at - 1], self.lexemes[at]
        if own.gap == TAB:
            return False
        if own.kind == "symbol":
            starts_anew = (
                own.gap and self.lexemes[at + 1].kind in ("equals", "colon") and last.kind == "number"
            )
            return not starts_anew
        if own.kind == "number":
            return last.text == "α" or (last.text == ")" and last.kind == "close" and not own.gap)
        if own.kind != "open" or at not in self.closes:
            return False
        if last.text == "α" or last.text[0] in "ΣΠ" or (last.kind == "close" and own.text == "⟨"):
            return True
        # `0.95(0.01)` is a product, but `0.242 (24.2%)` says one thing twice.
        if self.lexemes[self.closes[at] + 1].kind in ("operator", "equals", "open"):
            return True
        both = last.text == ")" and own.text == "(" and not self.listing
        return both or (not own.gap and last.text.endswith("%") == self.lexemes[at + 1].text.endswith("%"))

    def _signed(self, at: int) -> _Parsed:
        if self.depth > limits.NESTING:
            return None
        self.depth += 1
        sign = self.lexemes[at]
        if sign.kind == "operator" and sign.text in "+-":
            parsed = self._signed(at + 1) if self.lexemes[at + 1].kind != "word" else None
            if parsed and sign.text == "-":
                node, end = parsed
                negative = Arithmetic(_ZERO, (("-", node),))
                parsed = Printed(-node.value, node.decimals) if isinstance(node, Printed) else negative, end
        elif (
            (parsed := self._atom(at))
            and self.lexemes[parsed[1]].text == "^"
            and (power := self._signed(parsed[1] + 1))
        ):
            parsed = Arithmetic(parsed[0], (("^", power[0]),)), power[1]
        self.depth -= 1
        return parsed

    def _atom(self, at: int) -> _Parsed:
        lexeme = self.lexemes[at]
        if lexeme.kind == "number":
            return read_typed(lexeme.text, self.spelling) or lexeme, at + 1
        if lexeme.kind == "symbol" or lexeme.text == "√":
            return lexeme, at + 1
        if lexeme.kind == "word":
            after = self.lexemes[at + 1]
            is_operand = self.lexemes[at - 1].kind == "operator" or (
                after.kind == "operator" and (after.text != "-" or not after.gap)
            )
            return (lexeme, at + 1) if is_operand else None
        if at not in self.closes:
            return None
        if at not in self.brackets:
            self.brackets[at] = self._bracket(at, self.closes[at])
        return self.brackets[at]

    def _bracket(self, at: int, close: int) -> _Parsed:
        if (parsed := self._sum(at + 1)) and parsed[1] == close:
            return parsed[0], close + 1
        kinds = [lexeme.kind for lexeme in self.lexemes[at + 1 : close]]
        is_prose = "word" in kinds and self.lexemes[at].text == "(" and self.lexemes[at - 1].kind != "equals"
        return (range(at + 1, close), close + 1) if kinds.count("number") > 1 and not is_prose else None
