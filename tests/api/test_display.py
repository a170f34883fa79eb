import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import ppl

ODD = ppl.parse('var "<script>" <"<b>", y>; var B; prior "<script>" uniform; prior B 0.5')


@pytest.mark.parametrize(
    "question",
    ['"<script>"', "marginals()", 'map("<script>")', 'P("<script>"=y)', 'update(B | "<script>"=y)'],
)
def test_names_stay_text(question):
    result = ODD.query(question)
    for page in (ODD._repr_html_(), result._repr_html_(), result.explain()._repr_html_()):
        assert "&lt;script&gt;" in page
        assert "<script>" not in page
        assert "<b>" not in page


def test_a_large_model_is_a_short_table():
    page = ppl.parse("var X[1..500]; for i in 1..499 { edges X[i] -> X[i+1] }")._repr_html_()
    assert "<svg" not in page
    assert "Rows not shown: 301" in page


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "ppl")
    yield shell
    InteractiveShell.clear_instance()


def test_a_cell_shows_every_answer_that_it_can_and_keeps_the_model(shell):
    cell = "P(A) = 0.25\nquery P(A) expect 0.5\nquery P(not A)"
    with capture_output() as shown, pytest.raises(ppl.QueryError) as caught:
        shell.run_cell_magic("ppl", "coin", cell)
    assert caught.value.diagnostics[0].span.line == 3
    assert [output.data["text/plain"] for output in shown.outputs] == ["q2: P(not A) = 0.75"]
    assert list(shell.user_ns["coin"].variables) == ["A"]
