"""The language of everything people read. Messages are translated at the moment they are made."""

from __future__ import annotations

import gettext
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

LANGUAGES = ("en", "id")
CATALOGUES = os.path.join(os.path.dirname(__file__), "locale")

# A context variable, so that threads and playground requests each keep their own language.
_current: ContextVar[str] = ContextVar("language", default="en")


def current_language() -> str:
    return _current.get()


@contextmanager
def language(code: str | None) -> Iterator[None]:
    """Speak `code` inside the block; None keeps the present language."""
    token = _current.set(code or _current.get())
    try:
        yield
    finally:
        _current.reset(token)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation("ppl", CATALOGUES, [code], fallback=True)


def _(message: str) -> str:
    return _catalogue(_current.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(_current.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message for the catalogue where it is stored; `_` translates it where it is used."""
    return message
