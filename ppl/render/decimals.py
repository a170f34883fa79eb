"""The decimal mark of each language."""

from __future__ import annotations

from ppl.i18n import current_language

_SWAPPED = str.maketrans(".,", ",.")


def has_decimal_comma(language: str) -> bool:
    return language == "id"


def local_number(text: str, language: str | None = None) -> str:
    """A number in English spelling, such as 1,000.5, as this language or the current one writes it."""
    return text.translate(_SWAPPED) if has_decimal_comma(language or current_language()) else text
