"""Opening a file gives an analysis, whatever is wrong with it."""

import pytest

from ppl.analysis import analyse, analyse_file
from ppl.diagnostics import ModelError, Source


@pytest.mark.parametrize(
    ("name", "content", "codes"),
    [
        ("good.ppl", b"P(A) = 0.5", []),
        ("faulty.ppl", b"P(A) = 0.5\nvar B <\nquery C", ["syntax"]),
        ("deep.ppl", b"let p = " + b"(" * 500 + b")" * 500, ["too-deep"]),
        ("binary.ppl", bytes(range(256)), ["not-text"]),
        ("cut.bif", b"network x { } variable A {", ["syntax"]),
        ("other.hkb", b"", ["unknown-format"]),
        ("absent.ppl", None, ["no-file"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_reported_and_not_raised(tmp_path, name, content, codes):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    found = analyse_file(tmp_path / name)
    assert [diagnostic.code for diagnostic in found.diagnostics][:1] == codes
    assert (found.compiled is None) == bool(codes)


def test_an_assignment_is_left_to_the_grader():
    found = analyse(Source("a.ppl", "P(A) = 0.5; question q1 { ask P(A) }"))
    assert found.is_assignment and not found.diagnostics
    with pytest.raises(ModelError, match="belongs in an assignment"):
        found.program()
