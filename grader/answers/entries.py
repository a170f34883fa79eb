"""Answers with several numbers: distributions, utilities, marginals and the steps of an update.

Each reader gives the numbers by their place in the key, with the last variable changing fastest.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.answers import words
from grader.answers.arithmetic import GROUPED, Sort
from grader.answers.chains import Result, results
from grader.answers.number import (
    as_percentage,
    hundredth,
    is_bare,
    most_precise,
    prepared,
    read_plain,
    read_result,
)
from grader.answers.states import Mention, Vocabulary, mentions, settle, vocabulary_of
from grader.answers.tidy import tidy, without_layout
from grader.answers.tokens import Token, excerpt, spell, tokenise
from grader.answers.written import Unclear, no_number, stands_for
from ppl.i18n import _
from ppl.model.answers import Printed

Entries = dict[int, Printed]

_PLAIN_SEPARATOR = re.compile(r" ?; ?|, | ")
_STEP = re.compile(
    r"\b(?:langkah|step|tahap|bukti|evidence|observasi|observation|update|hari|day|setelah|after|t)"
    r"(?: ke)?[ =-]{0,3}\d+(?![.,]?\d| ?[%/])(?= ?[:)=<\[(]| \d)|^\d+[.):] ",
    re.IGNORECASE | re.MULTILINE,
)


class _Entry(NamedTuple):
    label: list[Token]
    number: Printed


def read_table(text: str, vocabulary: Vocabulary, sort: Sort, scale: Fraction) -> Entries:
    """A distribution over the vocabulary's targets, or a utility for each state."""
    size = math.prod(vocabulary.sizes)
    if sort == "probability" and (plain := _plain_list(text, size)):
        return plain
    entries, rest = _entries(_last_list(_tokens(tidy(text), vocabulary, sort, size)), sort, scale)
    return _placed(entries, rest, vocabulary, sort)


def read_marginals(text: str, vocabulary: Vocabulary) -> Entries:
    variables, targets, sizes = vocabulary.variables, vocabulary.targets, vocabulary.sizes
    entries, _rest = _entries(_tokens(tidy(text), vocabulary, "probability", sum(sizes)))
    sections: dict[int, list[_Entry]] = {}
    owner = None
    for entry in entries:
        owner = next(iter(_variables_in(entry.label, vocabulary)[-1:]), owner)
        if owner is None:
            sections = dict(zip(targets, _cut(entries, sizes), strict=True))
            break
        sections.setdefault(owner, []).append(entry)
    placed = {}
    for target, section in sections.items():
        start = sum(sizes[: targets.index(target)])
        own = _placed(section, [], vocabulary_of(variables, (target,)), "probability")
        placed.update({start + place: number for place, number in own.items()})
    return placed


def read_steps(text: str, vocabulary: Vocabulary, steps: int) -> Entries:
    """With one step too few, the prior is taken to be the one left out."""
    size = math.prod(vocabulary.sizes)
    text = _STEP.sub(" ", tidy(re.sub(r"[-=]+>|[→⇒]|\\(?:to|[Rr]ightarrow)\b", ";", text)))
    entries, _rest = _entries(_tokens(text, vocabulary, "probability", steps * size))
    widths = [size]
    if size == 2:
        # One number may stand for each step, unless the numbers pair up into distributions.
        values = [entry.number.value for entry in entries]
        sums = [sum(values[start : start + 2], Fraction(0)) for start in range(0, len(values), 2)]
        if len(values) % 2 or any(abs(total - 1) > Fraction(1, 100) for total in sums):
            widths = [1, 2]
    for width in widths:
        if len(entries) in (steps * width, (steps - 1) * width):
            first = steps - len(entries) // width
            return {
                (first + start // width) * size + place: number
                for start in range(0, len(entries), width)
                for place, number in _placed(
                    entries[start : start + width], [], vocabulary, "probability"
                ).items()
            }
    raise _miscounted(len(entries), steps * size)


def _plain_list(text: str, size: int) -> Entries | None:
    """What most students type, read without the tokeniser."""
    parts = _PLAIN_SEPARATOR.split(text[1:-1] if text[:1] + text[-1:] in ("<>", "[]", "()") else text, size)
    numbers = [
        n for part in parts if (part[:2] in ("0.", "0,") or part[-1:] == "%") and (n := read_plain(part))
    ]
    return dict(enumerate(numbers)) if len(parts) == len(numbers) == size else None


def _tokens(text: str, vocabulary: Vocabulary, sort: Sort, size: int) -> list[Token]:
    text = prepared(without_layout(text), sort)
    if size == 2 and re.fullmatch(r"\d+[.,]\d+ ?[:/] ?\d+[.,]\d+|\d+ ?: ?\d+", text):
        first, second = (Fraction(part.replace(",", ".")) for part in re.split("[:/]", text))
        if first + second in (1, 100):
            raise _one_or_two(text)
    if re.search(r"α ?\*? ?[<\[(][^=]*$", text):
        raise Unclear(_("The distribution is left with α in front, not normalised."))
    text = re.sub(r"(?<![\w.,])[.\d]+(?:,[.\d]+)+", lambda run: _commas(run, sort, size), text)
    return _integer_states(tokenise(text, vocabulary.phrases), vocabulary)


def _commas(run: re.Match[str], sort: Sort, size: int) -> str:
    """A run of digits and commas, with a space after each comma that parts two numbers."""
    text, digits = run.string, run[0].rstrip(".")
    before, after = text[: run.start()], text[run.end() :]
    parts, apart = digits.split(","), run[0].replace(",", ", ")
    whole = all(re.fullmatch(r"0|[1-9]\d*", part) for part in parts)
    if sort == "amount" and GROUPED.fullmatch(digits):
        return run[0]
    if "." in digits or (before.endswith("/") and after.startswith("/")) or re.search(r"\de-?$", before):
        return apart
    if not whole or len(parts) != size or re.search(r"\d", before + after):
        return run[0]
    if size > 2:
        return apart
    if sort == "amount" or sum(map(int, parts)) in (1, 100):
        if before.endswith(tuple("<[({")):
            return apart
        if not after.lstrip().startswith("%") and not re.search(r"\w", before):
            raise _one_or_two(digits)
    return run[0]


def _integer_states(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Makes a word of each whole number that is a state: in `X=1: 0.2`, `1: 0.2` and a row `1 0.2`."""
    marked = list(tokens)
    padded = [Token("break", "\n")] * 2 + [t for t in tokens if t.text != "'"] + [Token("break", "\n")] * 3
    places = [place for place, token in enumerate(tokens) if token.text != "'"]
    for at, place in enumerate(places):
        if tokens[place].kind != "number" or not vocabulary.owners(tokens[place]):
            continue
        name, link, token, after, then, end = padded[at : at + 6]
        declared = any(token.text in vocabulary.states[target].exact for target in vocabulary.targets)
        heads = after.kind in ("colon", "equals") and link.kind not in ("operator", "equals")
        in_row = link.text in "\n|" and (
            (after.kind == "number" and then.text == "\n") or (after.kind, then.kind) == ("bar", "number")
        )
        assigned = link.kind == "equals" and vocabulary.variable(name, True) is not None
        goes_on = after.kind in ("colon", "equals", "number") or (
            after.text == "," and vocabulary.variable(then, True) is not None and end.kind == "equals"
        )
        if (declared and (heads or in_row)) or (assigned and goes_on):
            marked[place] = token._replace(kind="word")
    return marked


def _last_list(tokens: list[Token]) -> list[Token]:
    """In `α<0.09, 0.07> = <0.56, 0.44>` the last list counts."""
    for place in range(len(tokens) - 2, 0, -1):
        if tokens[place].kind == "equals" and tokens[place + 1].text in ("<", "[", "(", "{"):
            depth, chain = 0, tokens[:place]
            for token in chain:
                depth += (token.text in ("<", "[", "(", "{")) - (token.text in (">", "]", ")", "}"))
                if depth <= 0 and (token.kind == "break" or token.word in words.ALTERNATIVES):
                    return tokens
            return tokens[place:] if any(token.kind == "number" for token in chain) else tokens
    return tokens


def _entries(
    tokens: list[Token], sort: Sort = "probability", scale: Fraction = Fraction(1, 2)
) -> tuple[list[_Entry], list[Token]]:
    found, rest = results(tokens, listing=True)
    if not found:
        raise no_number()
    numbers = [read_result(result, sort, scale) for result in found]
    if sort == "probability":
        bare = [number.value for result, number in zip(found, numbers, strict=True) if is_bare(result)]
        # In "99.4, 0.6" both are percentages.
        convert = hundredth if sum(bare) > 50 and max(bare) <= 100 else as_percentage
        if len(bare) == 2 and stands_for(Printed(max(bare) / 100, 3), min(bare)):
            convert = as_percentage
        numbers = [convert(n) if is_bare(r) else n for r, n in zip(found, numbers, strict=True)]
    entries = [_Entry(found[0].label, numbers[0])]
    for earlier, result, number in zip(found, found[1:], numbers[1:], strict=False):
        pair = (entries[-1].number, number)
        if _restates(result, earlier) and all(stands_for(n, most_precise(pair).value) for n in pair):
            entries[-1] = entries[-1]._replace(number=most_precise(pair))
        else:
            entries.append(_Entry(result.label, number))
    return entries, rest


def _restates(result: Result, earlier: Result) -> bool:
    """`0.556 (55.6%)` and `5/9 atau 0.556`: the same entry in another form."""
    aside = not result.label and result.tokens[0].kind == "open"
    alternative = [token.word in words.ALTERNATIVES for token in result.label] == [True]
    forms = [[sign in spell(r.tokens) for sign in "%/"] for r in (result, earlier)]
    return (aside or alternative) and forms[0] != forms[1]


def _mentions(label: list[Token], vocabulary: Vocabulary, abbreviate: bool) -> list[Mention]:
    """What a label names. The last `P(…)` that names anything says it all."""
    for token in reversed(label):
        event = vocabulary.event_in(token) if token.kind == "symbol" else []
        if event and (found := list(mentions(event, vocabulary, abbreviate=True))):
            later = list(mentions(label[label.index(token) + 1 :], vocabulary))
            return later if all(mention.implied for mention in found) and later else found
    label = label[: next((i for i, t in enumerate(label) if t.word in words.CONDITIONS), len(label))]
    if found := list(mentions(label, vocabulary)):
        return found
    last = [token for token in label if token.kind == "word"][-1:]
    if abbreviate and last and len(last[0].text) == len(vocabulary.targets) > 1:
        last = [last[0]._replace(text=letter) for letter in last[0].text]
    return list(mentions(last, vocabulary, abbreviate=True)) if abbreviate else []


def _variables_in(label: list[Token], vocabulary: Vocabulary) -> list[int]:
    found = []
    for token in label:
        for part in vocabulary.event_in(token) if token.kind == "symbol" else [token]:
            variable = vocabulary.variable(part, token.kind == "symbol" or part.word not in words.FILLERS)
            if variable is not None and variable in vocabulary.states:
                found.append(variable)
            elif len(owners := vocabulary.owners(part)) == 1 and part.word not in words.YES | words.NO:
                found += owners
    return found


def _placed(entries: list[_Entry], rest: list[Token], vocabulary: Vocabulary, sort: Sort) -> Entries:
    """Which number is which: by the name before each, the name after each, a heading, or their order."""
    sizes, size = vocabulary.sizes, math.prod(vocabulary.sizes)
    named = [_mentions(entry.label, vocabulary, len(entries) > 1) for entry in entries]
    if len(entries) > 1 and not any(named[1:]):
        named[0] = list(mentions([t for t in entries[0].label if t.kind != "symbol"], vocabulary))
    heading = [mention for mention in named[0] if not mention.implied]
    if len(entries) > 1 and not any(named[1:]) and len(heading) == len(entries) and len(sizes) == 1:
        named = [[mention] for mention in heading]
    elif not named[0] and all(named[1:]) and (last := _mentions(rest, vocabulary, len(entries) > 1)):
        named = [*named[1:], last]
    if not any(named[1:]) and (not named[0] or (len(entries) > 1 and not heading)):
        return _in_order(entries, vocabulary, sort, size)
    placed: Entries = {}
    for entry, found in zip(entries, named, strict=True):
        states = settle(found, vocabulary, vocabulary.targets)
        if [len(states.get(target, ())) for target in vocabulary.targets] != [1] * len(sizes):
            raise _unplaced(entry)
        place = 0
        for target, count in zip(vocabulary.targets, sizes, strict=True):
            place = place * count + min(states[target])
        if placed.setdefault(place, entry.number).value != entry.number.value:
            raise Unclear(_("This answer gives two different numbers for the same entry."))
    return placed


def _in_order(entries: list[_Entry], vocabulary: Vocabulary, sort: Sort, size: int) -> Entries:
    for entry in entries[1:]:
        # Names that are not the model's may stand in another order.
        if any(t.kind == "symbol" or (t.word and t.word not in words.CONJUNCTIONS) for t in entry.label):
            raise _unplaced(entry)
    if len(entries) == size:
        return {place: entry.number for place, entry in enumerate(entries)}
    true_state = vocabulary.variables[vocabulary.targets[0]].true_state
    if len(entries) == 1 and size == 2 and sort == "probability":
        if true_state is None:
            raise _unplaced(entries[0])
        return {true_state: entries[0].number}
    raise _miscounted(len(entries), size)


def _cut(entries: list[_Entry], sizes: Sequence[int]) -> list[list[_Entry]]:
    """Unnamed marginals: every entry of each variable in turn, or one number for each."""
    if len(entries) == len(sizes):
        return [[entry] for entry in entries]
    if len(entries) != sum(sizes):
        raise _miscounted(len(entries), sum(sizes))
    return [entries[sum(sizes[:i]) : sum(sizes[: i + 1])] for i in range(len(sizes))]


def _unplaced(entry: _Entry) -> Unclear:
    if label := spell([token for token in entry.label if token.kind in ("word", "symbol", "not")]):
        return Unclear(_("It is not clear which state {label} stands for.").format(label=label))
    return Unclear(_("It is not clear which state one of the numbers belongs to."))


def _one_or_two(text: str) -> Unclear:
    return Unclear(_("{text} could be one number or two.").format(text=excerpt(text)))


def _miscounted(found: int, wanted: int) -> Unclear:
    message = _("This question asks for {wanted} numbers, and the answer has {found}.")
    return Unclear(message.format(wanted=wanted, found=found))
