"""An answer that gives variables their states: `map`, `mpe` and `best`."""

from __future__ import annotations

import re

from grader.answers import words
from grader.answers.states import Vocabulary, mentions, settle, split_commas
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
        stated = {variable for mention in found if not mention.implied for variable in mention.options}
        implied = any(not stated.issuperset(mention.options) for mention in found)
        for token in claim:
            named = vocabulary.variable(token, True) is not None or vocabulary.owners(token, True)
            # A bare `Musuh` is its true state, but not in "Musuh absent" or "Musuh = 0.24".
            strange = implied and token.kind in ("word", "sign") and token.word not in _HARMLESS
            if not named and (strange or token.word in words.DOUBTS):
                message = _("It is not clear what {word} means in this answer.")
                raise Unclear(message.format(word=excerpt(token.text)))
        return settle(found, vocabulary, vocabulary.targets)
    states = dict.fromkeys(state for v in vocabulary.targets for state in vocabulary.variables[v].states)
    raise Unclear(_("None of the states {states} was found in this answer.").format(states=listing(states)))


_HARMLESS = words.FILLERS | words.NEGATIONS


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
