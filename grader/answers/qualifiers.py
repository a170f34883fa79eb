"""Words and signs that make the number beside them something other than the answer."""

from __future__ import annotations

import re

from grader.answers.tokens import CHANCE, excerpt
from grader.answers.written import Unclear
from ppl.i18n import _

_BEFORE = (
    # Bounds
    r"(?:lebih|kurang)(?: \w+)? dari(?:pada)?|di ?(?:atas|bawah)|antara|minimal|maksimal|hingga|sampai",
    r"than|at (?:least|most)|above|below|under|over|between|up to|ma(?:x|ks)(?:imum)?|min(?:imum)?",
    # Arithmetic in words
    r"(?:setengah|separuh|akar|komplemen|kebalikan)(?: dari)?|(?:di)?(?:kurangi|tambah|bagi|kali)|dikurang",
    r"(?:half|root|complement|inverse|loss) of|per|minus|twice|times|plus|negative|negatif|rugi",
    r"sqrt|log|ln|exp|sin|cos|tan|odds",
)
_AFTER = (
    # Bounds and denials
    r"atau (?:lebih|kurang)|or (?:more|less)|ke ?(?:atas|bawah)|is (?:wrong|not)|bukan jawaban\w*",
    # Arithmetic in words
    r"(?:di)?(?:kali|bagi|kurangi|tambah)(?:kan)? \w+|times \w+|divided|minus|plus|kuadrat|squared",
    r"per ?(?:mil\w*|seratus|seribu|hundred|thousand)",
)
_QUALIFIED = re.compile(
    rf"(?:\b(?:{'|'.join(_BEFORE)})|[≤≥≠√∝]|[<>]=) ?[(\[]?-?[.,]?\d"
    rf"|[\d%)] ?(?:[!‰≠]|α$|(?:{'|'.join(_AFTER)})\b)",
    re.IGNORECASE,
)

# In a list, `tidak` may be a state and `<` a bracket, so these only hold for a lone number.
_LONE = re.compile(
    r"\b(?:bukan|tidak|not|selain)(?: sekitar| about| around)? ?=? ?-?[.,]?\d"
    r"|^[^<]*> ?[.,]?\d|< ?[.,]?\d[^>]*$"
    r"|(?<![\d.,])0[.,]\d+ ?(?:\(%\)|\(?(?:dalam |in )?per[sc]en|: ?1$)",
    re.IGNORECASE,
)


def refuse_qualified(text: str, lone: bool = False) -> None:
    pattern = _LONE if lone else _QUALIFIED
    # The `> 4` of P(D > 4) is part of an event, and no bound on the answer.
    if pattern.search(text) and (match := pattern.search(text := re.sub(CHANCE, "P(…)", text))):
        message = _("The words or signs beside the number change its meaning: {text}")
        raise Unclear(message.format(text=excerpt(text[match.start() :].partition("\n")[0])))
