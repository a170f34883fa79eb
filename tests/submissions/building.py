"""An assignment, and submissions to it in each form. All students are invented."""

import io
import zipfile
from functools import cache

from grader.assignment import load_assignment
from grader.submissions import read_submissions
from ppl.diagnostics import Source

ASSIGNMENT = """
assignment "Tugas 11: Teorema Bayes" { language en }
problem radar "Deteksi radar" {
  var Musuh, Alarm
  P(Musuh) = 0.01
  P(Alarm | Musuh) = 0.95
  P(Alarm | not Musuh) = 0.03
  question q1 { text "Berapa peluang alarm berbunyi?"; ask P(Alarm) }
  question q2 { text "Alarm berbunyi 1 kali. Berapa peluang ada musuh?"; ask P(Musuh | Alarm); points 2 }
}
problem koin "Lempar koin" {
  var Koin
  P(Koin) = 0.3
  text "Sebuah koin muncul gambar dengan peluang 0.3."
  question q3 { ask P(not Koin) }
}
"""
RIGHT = "q1: 0.0392\nq2: 0.242\nq3: 0.7\n"
TEXTS = {"q1": ("0.0392",), "q2": ("0.242",), "q3": ("0.7",)}


@cache
def paper(text=ASSIGNMENT):
    return load_assignment(Source("tugas.ppl", text)).paper()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def read(path, **options):
    return read_submissions(path, paper(), **options)[0]


def by_id(submissions):
    found = {submission.id: submission for submission in submissions}
    assert len(found) == len(submissions)
    return found


def texts(submission):
    return {label: given.texts for label, given in submission.answers.items() if given.texts}


def pdf(drawing):
    """One page, from the operators that draw it."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Size 6>>\n%%EOF".encode()
