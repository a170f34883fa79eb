"""A graph drawn in arrows alone."""

from __future__ import annotations

import re

from grader.reading.lexemes import WORD
from grader.reading.notation import RELAX, STRESS, plain

_PATH = re.compile(rf"{WORD}(?: *[→←] *{WORD})+")


def as_model(text: str) -> str:
    """`K -> R <- L` in the language. Any other text is left to be read as a model."""
    spelled = re.sub(f"[{STRESS}{RELAX}]", "", plain(re.sub("<[-=]+", "←", text)))
    paths = [re.split(" *([→←]) *", path) for path in _PATH.findall(spelled)]
    rest = re.sub(r"(?m)^[^:{}\n]*:|\b(?:dan|and)\b", "", _PATH.sub("", spelled))
    if not paths or re.search(r"\w", rest):
        return text.replace("**", "")
    edges = (
        f"{path[n - 1]} -> {path[n + 1]}" if path[n] == "→" else f"{path[n + 1]} -> {path[n - 1]}"
        for path in paths
        for n in range(1, len(path), 2)
    )
    return f"edges {', '.join(dict.fromkeys(edges))}"
