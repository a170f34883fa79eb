"""A worked solution, in whichever format is wanted."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ppl.diagnostics import FileError
from ppl.explain.document import Document
from ppl.files import write_file
from ppl.i18n import _
from ppl.render import FORMATS, render


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """What `Result.explain` gives. It prints as text, and Jupyter shows it typeset."""

    _document: Document
    _digits: int

    def text(self) -> str:
        return self._render(".txt")

    def markdown(self) -> str:
        return self._render(".md")

    def latex(self) -> str:
        """A whole document."""
        return self._render(".tex")

    def html(self) -> str:
        """A whole page that needs no other file."""
        return self._render(".html")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the file's ending names: .html, .md, .tex or .txt."""
        file = Path(os.path.expanduser(path))
        if file.suffix.lower() not in FORMATS:
            raise FileError.of("unknown-format", wrong_ending(), file=str(file))
        write_file(file, self._render(file.suffix))

    def _render(self, suffix: str) -> str:
        return render([self._document], suffix, digits=self._digits)

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_html_(self) -> str:
        from ppl.api.display import styled
        from ppl.render.html import fragment

        return styled(fragment(self._document, self._digits))


def wrong_ending() -> str:
    return _("a worked solution's file must end in one of {endings}").format(endings=", ".join(FORMATS))
