"""A passage as claims: each is a chain of expressions, with what it is said to be the value of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NoReturn

from grader.reading import words
from grader.reading.brief import Brief, Reading, Unclear
from grader.reading.chains import Chain, chains_in, in_shares, result_of
from grader.reading.expressions import Expression, ExpressionParser
from grader.reading.lexemes import Lexeme, Lexemes, has, lex, spell
from grader.reading.notation import plain
from grader.reading.numbers import Spelling, as_percentage, with_lists_apart
from grader.reading.sentences import Sentence, sentences_of
from grader.reading.subjects import Fit, Subject, subject_of
from grader.reading.symbols import Shorthand, shorthand_of
from ppl import limits
from ppl.i18n import _
from ppl.numerals import Printed


@dataclass(frozen=True, eq=False, slots=True)
class Claim:
    chain: tuple[Expression, ...]  # those with a value, in order
    ending: Expression  # the last, which may have none
    typed: Printed | None  # what it comes to
    number: Printed | None  # and what that means: a lone 24.2 for a probability is 24.2%
    subject: Subject
    sentence: Sentence
    place: Chain  # where it stands in that
    worked: bool  # it has arithmetic. A fraction by itself is only a number
    is_bare: bool  # only digits, with no working and no percent sign
    is_given: bool  # a number of the model, with no working
    listed: bool = False  # an entry of a list in brackets

    @property
    def label(self) -> Lexemes:
        return self.place.label

    @property
    def after(self) -> Lexemes:
        return self.place.after

    @property
    def aside(self) -> bool:
        return self.place.aside

    @property
    def before(self) -> Lexemes:
        return self.sentence.lexemes[max(self.place.start - 100, 0) : self.place.start]

    @property
    def operands(self) -> list[Printed]:
        return [operand for expression in self.chain for operand in expression.operands]

    @property
    def text(self) -> str:
        return spell(self.ending.lexemes)

    def answer(self, brief: Brief) -> Printed:
        """Raises Unclear for a formula, and for a sum that is no probability, such as the range 0.2-0.3."""
        if not self.number:
            raise Unclear(_("{text} can't be worked out to a number.").format(text=self.text))
        if brief.sort == "probability" and self.ending.operands and not 0 <= self.number.value <= 1:
            raise Unclear(
                _("The working ends at {text}, which is not between 0 and 1.").format(text=self.text)
            )
        return self.number


@dataclass(frozen=True, eq=False, slots=True)
class Script:
    """What a student wrote for one question."""

    text: str
    brief: Brief
    decimal: str
    sentences: Sequence[Sentence]
    claims: Sequence[Claim]
    withdrawn: frozenset[Sentence]  # what a later correction replaces

    @property
    def is_replaced(self) -> bool:
        """Whether a new answer surely follows the correction. "Wait, that seems low" may be a remark."""
        later = [own for own in self.sentences if own not in self.withdrawn]
        is_short = any(own.declared or 1 < len(own.lexemes) < 8 for own in later)
        return is_short or any(
            claim.worked or claim.subject.fit == Fit.ASKED
            for claim in self.claims
            if claim.sentence not in self.withdrawn
        )

    def hedges(self) -> list[Reading[NoReturn]]:
        hedged = any(has(own.lexemes, words.HEDGES) for own in self.sentences if own not in self.withdrawn)
        return [Reading(None, _("This answer is not stated with certainty."))] if hedged else []


@lru_cache(maxsize=4)  # follow-through asks again for the one just read
def script_of(text: str, brief: Brief, decimal: str) -> Script:
    """`decimal` is the mark that is decimal in `1.250`."""
    if len(text) > limits.ANSWER_CHARACTERS:
        message = _("This answer is longer than {limit} characters.")
        raise Unclear(message.format(limit=limits.ANSWER_CHARACTERS))
    spelled = with_lists_apart(plain(text), brief.size, brief.sort == "amount")
    if brief.sort != "probability" and brief.size == 1 and not brief.targets:  # `1 048 575`, `3 1/2`, `eight`
        spelled = re.sub(
            r"(?<![\w.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)", lambda m: m[0].replace(" ", ""), spelled
        )
        spelled = re.sub(r"(?<![\w.,/])([1-9]\d*) (\d+/\d+)", r"(\1+\2)", spelled)
        spelled = str(words.COUNTS.get(spelled.strip(". ").casefold(), spelled))
    sentences = sentences_of(lex(spelled, brief.names.phrases), brief)
    shorthand = shorthand_of(sentences, brief)
    spelling = Spelling("" if brief.sort == "count" else decimal, brief.unit)
    claims = [claim for sentence in sentences for claim in _claims(sentence, spelling, shorthand)]
    corrected = [n for n, sentence in enumerate(sentences) if sentence.opening in words.CORRECTIONS]
    return Script(text, brief, decimal, sentences, claims, frozenset(sentences[: max(corrected, default=0)]))


def _claims(sentence: Sentence, spelling: Spelling, shorthand: Shorthand) -> Iterator[Claim]:
    brief = shorthand.brief
    if not any(lexeme.kind == "number" for lexeme in sentence.lexemes):
        return
    parser = ExpressionParser(sentence.lexemes, spelling, brief.size > 1)
    for chain in chains_in(parser, range(len(sentence.lexemes)), brief):
        symbols = [side.symbol for side in chain.sides if side.symbol and side.symbol.text[-1] in ")]"]
        sides = chain.sides[: max(n for n, side in enumerate(chain.sides) if not side.symbol) + 1]
        lead = (*sentence.heading, *chain.lead)
        if sides[-1].entries:
            # After `α = 18.69`, a line `= ⟨…⟩` goes on with something else.
            has_subject = not any(side.number for side in sides)
            yield from _entries(parser, chain, sides, symbols * has_subject, lead, sentence, shorthand)
        else:
            subject = subject_of(symbols, (*lead, *chain.label), chain.after, None, shorthand)
            yield _claim(sides, subject, sentence, chain, brief)


def _entries(
    parser: ExpressionParser,
    chain: Chain,
    sides: Sequence[Expression],
    symbols: Sequence[Lexeme],
    lead: Lexemes,
    sentence: Sentence,
    shorthand: Shorthand,
) -> Iterator[Claim]:
    """A claim for each entry of a list, with that entry of each list before it as its chain."""
    brief = shorthand.brief
    lists = [(side.scaled, chains_in(parser, side.entries, brief)) for side in sides if side.entries]
    entries = lists[-1][1]
    label = () if any(side.number for side in sides) else chain.label
    titles = [own for own in label if own.word and brief.names.meaning(own.text, False)[1].exact]
    for n, entry in enumerate(entries):
        alike = [(scaled, own[n]) for scaled, own in lists if len(own) == len(entries)]
        steps = [replace(side, scaled=scaled) for scaled, own in alike for side in own.sides]
        is_titled = len(titles) == len(entries)  # ⟨Sipil, Militer⟩ = ⟨0.4, 0.6⟩
        is_named = is_titled or any(own.word for own in (*entry.label, *entry.after))
        name = (*lead, titles[n]) if is_titled else (*lead, *label, *entry.label)
        subject = subject_of(symbols, name, entry.after, None if is_named else (n, len(entries)), shorthand)
        yield replace(
            _claim(steps, subject, sentence, replace(chain, label=() if n else label), brief), listed=True
        )


def _claim(
    sides: Sequence[Expression], subject: Subject, sentence: Sentence, place: Chain, brief: Brief
) -> Claim:
    chain, ending = [side for side in sides if side.number], sides[-1]
    is_chance, is_lone = brief.sort == "probability", len(chain) == 1
    chain = in_shares(chain) if is_chance and not is_lone else chain
    typed = result_of(chain, brief) if ending.number else None
    is_fraction = (
        is_lone and [own.decimals for own in ending.operands] == [0, 0] and "/" in spell(ending.lexemes)
    )
    worked = any(side.operands for side in chain) and not is_fraction
    is_bare = is_lone and not ending.operands and ending.lexemes[-1].text[-1] in "0123456789)"
    number = as_percentage(typed) if typed and is_bare and is_chance else typed
    is_given = bool(typed and not worked and abs(typed.value) in brief.givens)
    return Claim(tuple(chain), ending, typed, number, subject, sentence, place, worked, is_bare, is_given)
