"""A wheel of the running program, made from its own files: no network, checkout or build tool is needed."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Collection, Mapping
from importlib import metadata
from pathlib import Path

from ppl.diagnostics import Diagnostic, FileError
from ppl.i18n import _

_DISTRIBUTION = "ppl-bayes"
_PACKAGES = ("ppl", "grader")
_WHEEL = "Wheel-Version: 1.0\nGenerator: ppl\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content."""
    try:
        installed = metadata.distribution(_DISTRIBUTION)
    except metadata.PackageNotFoundError:
        message = _("ppl is not installed, so it can't put itself into an autograder")
        raise FileError(Diagnostic("not-installed", message, help=_("install it with pip first"))) from None
    stem = f"{_DISTRIBUTION.replace('-', '_')}-{installed.version}"
    root = Path(__file__).parents[__name__.count(".")]
    files = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for package in _PACKAGES
        for path in sorted((root / package).rglob("*"))
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    rows = io.StringIO()
    csv.writer(rows, lineterminator="\n").writerows(
        [*((name, _digest(data), len(data)) for name, data in files.items()), (record, "", "")]
    )
    return f"{stem}-py3-none-any.whl", zip_of({**files, record: rows.getvalue().encode()})


def zip_of(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """The same bytes on any day and any system."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or a zip made on Windows would lose the modes
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
