"""Files, numerals and diagnostics, which every other part stands on."""

import gzip
from fractions import Fraction

import pytest

from ppl.diagnostics import Diagnostic, FileError, LimitError, Source, Span
from ppl.files import decode, read_bytes, write_file
from ppl.numerals import format_exact, format_number


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["¬", "2,42 × 10^-1", "Nama: José\nq1: ½\n", "“a” – é", "x" * 5000 + "×", ""]
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "a.txt") == text


def test_a_picture_is_not_text():
    with pytest.raises(FileError, match="not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "a.txt")


def test_the_size_limit_counts_unpacked_bytes(tmp_path):
    path = tmp_path / "a.bif.gz"
    path.write_bytes(gzip.compress(b" " * 3 * 2**20))
    with pytest.raises(LimitError):
        read_bytes(path, 2 * 2**20)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(FileError):
        write_file(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("95/392", "0.2423"),
        ("0.12345", "0.1235"),
        ("1/2", "0.5"),
        ("1/81", "0.0123"),
        ("0.00001234", "0.0000123"),
        ("9.996e-9", "1e-8"),
        ("2e-740", "2e-740"),
        ("0.999996", "0.999996"),
        ("-20", "-20"),
        ("100", "100"),
    ],
)
def test_format_number(value, shown):
    assert format_number(Fraction(value)) == shown


def test_format_exact():
    assert [format_exact(Fraction(text)) for text in ("1/8", "1/3", "10", "0")] == ["0.125", "1/3", "10", "0"]


def test_a_diagnostic_underlines_its_place_and_disarms_control_codes():
    span = Span(Source("a.ppl", "var A\nprior A 2 # \x1b[2J"), 14, 15)
    assert str(Diagnostic("range", "too large", span, "use 0.2")).splitlines() == [
        "error[range]: too large",
        "  --> a.ppl:2:9",
        " 2 | prior A 2 # \ufffd[2J",
        "   |         ^",
        " help: use 0.2",
    ]
