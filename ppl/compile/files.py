"""How a model reaches the files that it imports, or takes its data from."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol, TypeVar, cast

from ppl.diagnostics import ModelError
from ppl.i18n import _, current_language
from ppl.model.names import suggestion
from ppl.syntax import tree

Content = TypeVar("Content")


class Files(Protocol):
    def locate(self, name: tree.Name) -> Path:
        """The file that a quoted path names. Raises if it is not there, or may not be read."""

    def read(self, path: Path, reader: Callable[[Path], Content]) -> Content: ...

    def beside(self, path: Path) -> Files:
        """For the statements of an imported file."""


@dataclass(frozen=True, slots=True)
class Folder:
    """Paths start from here. With None, no file may be read."""

    path: Path | None

    def locate(self, name: tree.Name) -> Path:
        """In a path a backslash is Windows' separator, never an escape."""
        if self.path is None:
            advice = _("write what it holds into the model itself")
            raise ModelError.of(
                "no-files", _("this model is not allowed to read other files"), name.span, advice
            )
        typed = name.span.text[1:-1]
        path = self.path / (typed[:1] + typed[1:].replace("\\\\", "\\")).replace("\\", "/")
        if os.path.isfile(path):
            return path
        try:
            beside = os.listdir(path.parent)
        except (OSError, ValueError):
            beside = []
        advice = suggestion(path.name, beside) or _("a path starts from the folder of the file it stands in")
        raise ModelError.of("no-file", _("there is no file {path}").format(path=typed), name.span, advice)

    def read(self, path: Path, reader: Callable[[Path], Content]) -> Content:
        """A grader compiles one text many times, and need read each file once."""
        status = path.stat()
        version = status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size, current_language()
        return cast(Content, _kept(reader, path, version))

    def beside(self, path: Path) -> Files:
        return Folder(path.parent)


NO_FILES = Folder(None)


@lru_cache(maxsize=12)
def _kept(reader: Callable[[Path], object], path: Path, _version: object) -> object:
    return reader(path)
