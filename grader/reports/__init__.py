"""Marks, set out for the lecturer, the students and programs."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from grader.file_names import file_stems
from grader.marks import Report
from grader.reports.data import results_json
from grader.reports.folder import replace_files
from grader.reports.tables import as_csv, as_xlsx, grades_table, review_table
from ppl.diagnostics import Diagnostic

__all__ = ["results_json", "write_results"]


def write_results(
    report: Report,
    folder: Path,
    solutions: bool = True,
    extra: Mapping[str, bytes] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Diagnostic]:
    """Write every result file, and the `extra` ones, or none. Returns warnings.

    Without `solutions`, students' pages show marks but nothing that gives a key away.
    """
    from grader.reports.pages import feedback_pages, report_page  # slow to import, and only --out needs it

    def files() -> Iterator[tuple[str, bytes]]:
        for name, table in ("grades", grades_table(report)), ("review", review_table(report)):
            yield f"{name}.csv", as_csv(table)
            yield f"{name}.xlsx", as_xlsx(table, name)
        stems = file_stems(student.submission.id for student in report.students)
        yield "report.html", report_page(report, stems).encode(errors="replace")
        yield "results.json", f"{json.dumps(results_json(report))}\n".encode()
        yield from (extra or {}).items()
        for done, (stem, page) in enumerate(zip(stems, feedback_pages(report, solutions), strict=True), 1):
            yield f"feedback/{stem}.html", page
            if progress:
                progress(done, len(stems))

    return replace_files(folder, files())
