from dataclasses import replace

import pytest

import grader
from tests.submissions.building import ASSIGNMENT, RIGHT, write

CLASS = {
    "0042.txt": "Nama: Ani Contoh\nq1: 0.0392\nq2: 0.758\nq3: 0.7 atau 0.3",
    "42.txt": f"Nama: =1+1<script>\n{RIGHT}",
}


@pytest.fixture
def graded(tmp_path_factory):
    def grade(files=CLASS, overrides=None):
        folder = write(tmp_path_factory.mktemp("course"), {"tugas.ppl": ASSIGNMENT, "o.csv": overrides or ""})
        report = grader.grade(
            folder / "tugas.ppl", write(folder / "in", files), overrides=overrides and folder / "o.csv"
        )
        return replace(report, students=tuple(sorted(report.students, key=lambda s: s.submission.id)))

    return grade
