"""From one file's bytes to its blocks, or to the reason why it has none."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader.submissions.blocks import PICTURE, Block, blocks_of, latex_body
from ppl import limits
from ppl.diagnostics import Error
from ppl.files import decode
from ppl.i18n import _
from ppl.numerals import format_count
from ppl.sandbox import Sandbox
from ppl.sheets.sheet import SHEET_SUFFIXES, Sheet, parse_sheet

_TEXTS = ("", ".txt", ".text", ".md", ".markdown", ".tex", ".ppl")
_LAID_OUT = (".docx", ".pdf", ".html", ".htm")
PHOTOS = (".jpg", ".jpeg", ".png", ".heic", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".jfif")
_OLE = b"\xd0\xcf\x11\xe0"  # an old Office file, or a new one with a password


class Unreadable(Exception):
    """Its text is the reason, for the student and the lecturer."""


@dataclass(frozen=True, slots=True)
class Contents:
    blocks: tuple[Block, ...]
    code: tuple[Block, ...] = ()  # lines that count only for questions that the text leaves out


def suffix_of(name: str) -> str:
    """`21.11.4021` has none."""
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if re.fullmatch(r"\.\d?[a-z]\w{0,8}", suffix) else ""


def read_document(data: bytes, name: str, sandbox: Sandbox) -> Contents | Sheet:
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
        return _plain(decode(data, name), suffix) if suffix in _TEXTS else sandbox.run(_parse, data, name)
    except Error as error:
        raise Unreadable(failure(error)) from None


def failure(error: Error) -> str:
    return _("It can't be read: {reason}.").format(reason=error.diagnostics[0].message)


def _check_length(characters: int) -> None:
    if characters > limits.SUBMISSION_CHARACTERS:
        message = _("It has more than {limit} characters.")
        raise Unreadable(message.format(limit=format_count(limits.SUBMISSION_CHARACTERS)))


def _contents(text: str, code: str = "") -> Contents:
    _check_length(len(text) + len(code))
    contents = Contents(tuple(blocks_of(text)), tuple(blocks_of(code)))
    if not any(block.text for block in (*contents.blocks, *contents.code)):
        raise Unreadable(_("It is a scan or photo.") if contents.blocks else _("The file is empty."))
    return contents


def _plain(text: str, suffix: str) -> Contents:
    _check_length(len(text))
    if suffix == ".ppl":  # beside a model, answers can only stand in comments
        comment = re.compile(r"(?m)^[ \t]*(?:#|//)(.*)")
        return _contents(comment.sub("", text), "\n".join(comment.findall(text)))
    return _contents(latex_body(text) if suffix == ".tex" or r"\begin{document}" in text else text)


def _parse(data: bytes, name: str) -> Contents | Sheet:
    """Runs in the sandbox."""
    suffix = suffix_of(name)
    try:
        if suffix in SHEET_SUFFIXES:
            return parse_sheet(data, name, limits.SUBMISSION_BYTES, formulas=True)
        return (
            _notebook(decode(data, name)) if suffix == ".ipynb" else _contents(_laid_out(data, name, suffix))
        )
    except (Error, MemoryError, Unreadable):
        raise
    except Exception as error:  # each library has its own, for each way in which a file can be broken
        if "password" in str(error).lower():
            raise Unreadable(_("It is protected by a password.")) from None
        raise Unreadable(_("It is damaged, or is not a {suffix} file.").format(suffix=suffix)) from None


def _laid_out(data: bytes, name: str, suffix: str) -> str:
    if suffix == ".docx":
        from grader.submissions.word import read_word

        return read_word(data)
    if suffix == ".pdf":
        from grader.submissions.pdf import read_pdf

        return read_pdf(data)
    from grader.submissions.webpage import read_webpage

    return read_webpage(decode(data, name))


def _notebook(saved: str) -> Contents:
    """What its reader sees: the prose and what the code printed. The code is never run."""
    text, code = [], []
    for cell in json.loads(saved)["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            if not cell.get("outputs") and re.fullmatch(r"[\d.+*/()\s-]+", source):
                text.append(source)  # a sum that was never run
            source = re.sub(r"(?m)^[ \t]*(?:#|(?:id|name) *=.*)", "", source)
            code.append(re.sub(r"(?m)^(\w+) *([-+*/])=", r"\1 = \1 \2", source))
        else:
            text.append(re.sub("(?m)^# ", "## ", source))  # a heading, not a comment
        for output in cell.get("outputs", ()):
            shown = output.get("data", {})
            if any(kind.startswith("image/") for kind in shown):
                text.append(PICTURE)
            elif output.get("name") != "stderr":
                text.append("".join(output.get("text") or shown.get("text/plain", "")))
    return _contents("\n".join(text), "\n".join(code))
