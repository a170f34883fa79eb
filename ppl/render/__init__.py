"""Answers, worked solutions and networks as text, Markdown, LaTeX, HTML and SVG."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ppl.explain.document import Document

# A file's suffix -> the module whose `render` writes it.
FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".tex": "latex", ".txt": "text"}


def render(documents: Sequence[Document], suffix: str, title: str = "", digits: int = 4) -> str:
    """A whole file of worked solutions, in the format that `suffix` (a key of FORMATS) names."""
    return str(import_module(f"ppl.render.{FORMATS[suffix.lower()]}").render(documents, title, digits))
