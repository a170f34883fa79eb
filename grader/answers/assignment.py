"""An answer that gives variables their states: `map`, `mpe` and `best`."""

from __future__ import annotations

import re

from grader.answers import words
from grader.answers.states import Mention, Vocabulary, mentions, settle, split_commas
from grader.answers.tidy import tidy
from grader.answers.tokens import Token, claims, excerpt, tokenise
from grader.answers.written import Unclear
from ppl.i18n import _
from ppl.model.names import listing


def read_assignment(text: str, vocabulary: Vocabulary) -> dict[int, set[int]]:
    """The states named for each variable. Some variables may have none, and some several."""
    tokens = tokenise(re.sub(r"(?<![\w=])-(?=[^\W\d])", "¬", tidy(text)), vocabulary.phrases)
    for claim in claims(tokens):
        claim = _spread(_without_numbers(claim, vocabulary), vocabulary)
        if not (found := list(mentions(claim, vocabulary))):
            continue
        if doubtful := _doubtful(claim, found, vocabulary):
            message = _("It is not clear what {word} means in this answer.")
            raise Unclear(message.format(word=excerpt(doubtful[0].text)))
        return settle(found, vocabulary, vocabulary.targets)
    states = dict.fromkeys(state for v in vocabulary.targets for state in vocabulary.variables[v].states)
    raise Unclear(_("None of the states {states} was found in this answer.").format(states=listing(states)))


def _doubtful(claim: list[Token], found: list[Mention], vocabulary: Vocabulary) -> list[Token]:
    """The tokens that could give the names another meaning."""
    stated = {variable for mention in found if not mention.implied for variable in mention.options}
    implied = any(not stated.issuperset(mention.options) for mention in found)
    doubtful, headings = [], []
    for place, token in enumerate(claim):
        if vocabulary.variable(token, True) is not None or vocabulary.owners(token, True):
            continue
        before, after = (
            any(t.kind in ("equals", "colon") for t in claim[max(i, 0) : i + 1])
            for i in (place - 1, place + 1)
        )
        unknown = (
            token.kind == "word" and token.word not in words.FILLERS and token.word not in words.NEGATIONS
        )
        # A bare `Musuh` is its true state, but not in "Musuh absent" or "Musuh = 0.24".
        if token.word in words.DOUBTS or (implied and (unknown or (before and token.kind == "number"))):
            doubtful.append(token)
        elif unknown and after:
            headings.append(token)
    # Variables under names of the student's own may stand in another order.
    shared = any(len(mention.options) > 1 for mention in found)
    return doubtful + (headings if shared and len(headings) > 1 else [])


def _without_numbers(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Without the arithmetic that backs an answer up, whose 1 or 6 is no state."""
    beside = {i + step for i, token in enumerate(tokens) if token.kind == "operator" for step in (-1, 1)}
    kept = [token for i, token in enumerate(tokens) if token.kind != "number" or i not in beside]
    named = any(token.kind == "word" and vocabulary.owners(token) for token in kept)
    return kept if named else split_commas(kept)


def _spread(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """`TTF` and `110` as a state for each letter."""
    spread = []
    for token in tokens:
        compact = 1 < len(token.text) == len(vocabulary.targets) and token.word not in words.FILLERS
        letters = [token._replace(text=letter) for letter in token.text] if compact else []
        if (
            letters
            and not vocabulary.owners(token)
            and vocabulary.variable(token) is None
            and all(
                vocabulary.state(*pair) is not None for pair in zip(vocabulary.targets, letters, strict=True)
            )
        ):
            spread += letters
        else:
            spread.append(token)
    return spread
