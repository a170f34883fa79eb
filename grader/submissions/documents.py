"""From one file's bytes to its text, or to the reason why it has none."""

from __future__ import annotations

import json
import re
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from grader.submissions.layout import with_powers
from ppl import limits
from ppl.diagnostics import Error
from ppl.files import decode
from ppl.formats.sheets import SHEET_SUFFIXES, Sheet, parse_sheet
from ppl.i18n import _
from ppl.numerals import format_count
from ppl.sandbox import Sandbox

_TEXTS = ("", ".txt", ".text", ".md", ".markdown", ".ppl")
_LAID_OUT = (".docx", ".pdf", ".html", ".htm")
PHOTOS = (".jpg", ".jpeg", ".png", ".heic", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".jfif")
_OLE = b"\xd0\xcf\x11\xe0"  # an old Office file, or a new one with a password


class Unreadable(Exception):
    """Its text is the reason, for the student and the lecturer."""


class Document(NamedTuple):
    text: str
    pictures: bool = False
    code: str = ""  # lines that count only for questions that the text leaves out


def suffix_of(name: str) -> str:
    """`21.11.4021` has none."""
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if re.fullmatch(r"\.\d?[a-z]\w{0,8}", suffix) else ""


def read_document(data: bytes, name: str, sandbox: Sandbox) -> Document | Sheet:
    suffix = suffix_of(name)
    if suffix in PHOTOS:
        raise Unreadable(_("It is a scan or photo."))
    if suffix not in (*_TEXTS, *_LAID_OUT, *SHEET_SUFFIXES, ".ipynb"):
        raise Unreadable(_("Files of the kind {suffix} can't be read.").format(suffix=suffix))
    if not data:
        raise Unreadable(_("The file is empty."))
    if data.startswith(_OLE) and suffix != ".xls":
        raise Unreadable(_("It is protected by a password, or is in an old Office format."))
    try:
        if suffix in _TEXTS:
            document: Document | Sheet = _plain(decode(data, name), suffix)
        else:
            document = sandbox.run(_parse, data, name)
    except Error as error:
        raise Unreadable(failure(error)) from None
    if isinstance(document, Document):
        _check(document)
    return document


def failure(error: Error) -> str:
    return _("It can't be read: {reason}.").format(reason=error.diagnostics[0].message)


def _check(document: Document) -> None:
    if len(document.text) + len(document.code) > limits.SUBMISSION_CHARACTERS:
        raise Unreadable(
            _("It has more than {limit} characters.").format(limit=format_count(limits.SUBMISSION_CHARACTERS))
        )
    if not (document.text.strip() or document.code.strip()):
        raise Unreadable(_("It is a scan or photo.") if document.pictures else _("The file is empty."))


def _plain(text: str, suffix: str) -> Document:
    if suffix == ".ppl":  # beside a model, answers can only stand in comments
        comment = re.compile(r"(?m)^[ \t]*(?:#|//)(.*)")
        return Document(comment.sub("", text), code="\n".join(comment.findall(text)))
    pictures = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\n]{0,2000}\)?")
    return Document(pictures.sub("", text), pictures.search(text) is not None)


def _parse(data: bytes, name: str) -> Document | Sheet:
    """Runs in the sandbox."""
    suffix = suffix_of(name)
    try:
        if suffix in SHEET_SUFFIXES:
            return parse_sheet(data, name, limits.SUBMISSION_BYTES)
        if suffix == ".ipynb":
            return _notebook(json.loads(decode(data, name)))
        text, pictures = _laid_out(data, name, suffix)
        return Document(with_powers(text)[: limits.SUBMISSION_CHARACTERS + 1], pictures)
    except (Error, MemoryError):
        raise
    except Exception as error:  # each library has its own, for each way in which a file can be broken
        if "password" in str(error).lower():
            raise Unreadable(_("It is protected by a password.")) from None
        raise Unreadable(_("It is damaged, or is not a {suffix} file.").format(suffix=suffix)) from None


def _laid_out(data: bytes, name: str, suffix: str) -> tuple[str, bool]:
    if suffix == ".docx":
        from grader.submissions.word import read_word

        return read_word(data)
    if suffix == ".pdf":
        from grader.submissions.pdf import read_pdf

        return read_pdf(data)
    from grader.submissions.webpage import read_webpage

    return read_webpage(decode(data, name))


def _notebook(notebook: Any) -> Document:
    """What its reader sees: the prose and what the code printed. The code is never run."""
    text, code, pictures = [], [], False
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            code.append(re.sub(r"(?m)^[ \t]*(?:#|(?:id|name) *=.*)", "", source))
        else:
            prose = _plain(re.sub("(?m)^# ", "## ", source), ".md")  # a heading, not a comment
            text.append(prose.text)
            pictures |= prose.pictures
        for output in cell.get("outputs", ()):
            shown = output.get("data", {})
            if any(kind.startswith("image/") for kind in shown):
                pictures = True
            elif output.get("name") != "stderr":
                text.append("".join(output.get("text") or shown.get("text/plain", "")))
    return Document("\n".join(text), pictures, "\n".join(code))
