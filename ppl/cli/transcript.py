"""The output of one `ppl run`: text as each answer comes, or one JSON object at the end."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ppl.cli import common
from ppl.cli.job import Answered
from ppl.diagnostics import Diagnostic, Error
from ppl.files import write_file
from ppl.i18n import _
from ppl.inference import Options
from ppl.render import render
from ppl.render.results import result_json, result_text

if TYPE_CHECKING:
    from ppl.explain.document import Document


class Transcript:
    def __init__(self, as_json: bool, digits: int, explain: bool, out: Path | None, working: Options) -> None:
        """`explain` prints the working, and `out` saves it. It is done with the options `working`."""
        self.as_json, self.digits, self.explain, self.out, self.working = (
            as_json,
            digits,
            explain,
            out,
            working,
        )
        self.title = ""
        self._results: list[dict[str, Any]] = []
        self._diagnostics: list[Diagnostic] = []
        self._documents: list[Document] = []
        self._last = ""

    def tell(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self._diagnostics.append(diagnostic)
            if not self.as_json:
                common.show_diagnostics([diagnostic])

    def say(self, text: str, result: dict[str, Any] | None = None) -> None:
        """One-line items stand together; a longer one has a blank line around it."""
        if not self.as_json:
            common.echo(f"\n{text}" if self._last and "\n" in self._last + text else text)
            self._last = text
        elif result:
            self._results.append(result)

    def show(self, outcome: Answered, remark: str = "", fields: Mapping[str, Any] | None = None) -> None:
        """An answer, then its problems. `remark` follows it in text, and `fields` join it in JSON."""
        query, answer, problems = outcome.query, outcome.answer, outcome.problems
        if answer:
            document = self._work_out(outcome) if self.explain or self.out else None
            working = (
                render([document], ".txt", digits=self.digits).rstrip() if document and self.explain else ""
            )
            if self.as_json:
                extra = {"explanation": working} if working else {}
                self.say("", {**result_json(query, answer), **(fields or {}), **extra})
            else:
                text = working or result_text(query, answer, self.digits)
                self.say(f"{text}\n  {remark}" if remark else text)
        self.tell(problems)

    def _work_out(self, outcome: Answered) -> Document | None:
        from ppl.questions.solution import explain

        assert outcome.answer
        try:
            self._documents.append(explain(outcome.network, outcome.query, outcome.answer, self.working))
        except Error as error:
            self.tell(error.at(outcome.query.span).diagnostics)
            return None
        return self._documents[-1]

    def close(self) -> bool:
        """Write what was held back, and say whether there was an error."""
        if self.out and self._documents:
            try:
                write_file(self.out, render(self._documents, self.out.suffix, self.title, self.digits))
                if not self.as_json:
                    common.echo(_("Wrote {file}").format(file=self.out), err=True)
            except Error as error:
                self.tell(error.diagnostics)
        if self.as_json:
            common.tell(self._diagnostics, {"results": self._results})
        return any(diagnostic.severity == "error" for diagnostic in self._diagnostics)
