"""Bring the Indonesian catalogue up to date with the code: `python tools/catalogue.py`.

It extracts every message, merges them into ppl.po, compiles ppl.mo and lists what is left to translate.
A reworded message keeps its old translation, marked fuzzy: correct it, delete the mark and run this again.
"""

from __future__ import annotations

import sys
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
PO = ROOT / "ppl" / "locale" / "id" / "LC_MESSAGES" / "ppl.po"
MO = PO.with_suffix(".mo")

PACKAGES = ("ppl", "grader")
TEMPLATES = "**/templates/*.html"
METHODS = [("**.py", "python"), (TEMPLATES, "jinja2.ext:babel_extract")]
# Trimmed as in ppl.render.pages. A template that does not parse is an error, not a page without messages.
OPTIONS = {TEMPLATES: {"trimmed": "true", "silent": "false"}}
KEYWORDS = {"_": None, "N_": None, "gettext": None, "ngettext": (1, 2)}


class Undated(Catalog):
    """Without the dates and tool versions that would change the files on every run."""

    KEPT = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in super().mime_headers if name in self.KEPT]


def extract() -> Catalog:
    """The messages in the code, in the order of their files."""
    found = Catalog()
    for package in PACKAGES:
        for file, _line, text, _comments, _context in extract_from_dir(
            ROOT / package, METHODS, OPTIONS, KEYWORDS
        ):
            found.add(text, locations=[(f"{package}/{file}", 0)])
    return found


def read() -> Catalog:
    with PO.open("rb") as file:
        return read_po(file, abort_invalid=True)


def undated(catalogue: Catalog) -> Catalog:
    """A copy to write. It leaves obsolete messages behind."""
    copy = Undated(catalogue.locale, header_comment=catalogue.header_comment, fuzzy=False)
    for message in catalogue:
        if "%(" not in forms(message.id)[0]:
            message.flags.discard("python-format")  # Babel takes the "% f" of "5% for" for a placeholder
        if message.id:
            copy[message.id] = message
    return copy


def compiled(catalogue: Catalog) -> bytes:
    buffer = BytesIO()
    write_mo(buffer, undated(catalogue))
    return buffer.getvalue()


def write(catalogue: Catalog) -> None:
    text = BytesIO()
    write_po(text, undated(catalogue), width=0, include_lineno=False)
    PO.write_bytes(text.getvalue())
    MO.write_bytes(compiled(catalogue))


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message or its translation is one string, or several if it has a plural."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def unfinished(catalogue: Catalog) -> list[Message]:
    return [
        message for message in catalogue if message.id and (message.fuzzy or not all(forms(message.string)))
    ]


def main() -> int:
    catalogue = read()
    catalogue.update(extract())
    write(catalogue)
    left = unfinished(catalogue)
    for message in left:
        print(f"{'fuzzy' if message.fuzzy else 'new'}: {forms(message.id)[0]!a}")
    print(f"{len(catalogue)} messages, {len(left)} left to translate in {PO.relative_to(ROOT)}")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
