"""Worked solutions in each format."""

import re
import shutil
import subprocess
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from ppl.explain.document import equation
from ppl.explain.formula import Identifier, Numeral, Power, Ratio, count, labelled, minus, plus, result, times
from ppl.i18n import language
from ppl.model.notation import quote
from ppl.render import html, latex, markdown, pages, render, text
from ppl.render.typeset import Typesetter
from tests.solutions import EXAMPLES, documents

RADAR = (EXAMPLES / "lectures" / "radar.ppl").read_text("utf-8")

NAMES = ["<script>", "a_b%", r"\input{x}$&#^~", "[x](y) *z* | `w`", "{0}[red]", "é中α₁"]


def hostile(name):
    """The name as a variable, a state and a utility, in sentences, headings, equations and tables."""
    name = quote(name)
    return f"""
        var {name} <{name}, other>; var B, C
        prior {name} <0.3, 0.7>
        cpt B | {name} {{ {name}: 0.9; other: 0.2 }}
        cpt C | B {{ T: 0.5; F: 0.1 }}
        decision D
        utility Gain | D, {name} {{ T, {name}: 5; else: 1 }}
        query {name} | B
        query C using elimination
        query best(D)
    """


def number(text):
    return Numeral(Fraction(text))


@pytest.mark.parametrize(
    ("sides", "english", "indonesian"),
    [
        ([times([number("0.5"), number("-2")]), number("-1")], "0.5 × (−2) = −1", "0,5 × (−2) = −1"),
        ([Ratio(count(1), count(3)), *result(Fraction(1, 3))], "1/3 ≈ 0.3333", "1/3 ≈ 0,3333"),
        ([Power(number("2/3"), count(2)), number("4/9")], "(2/3)² = 4/9", "(2/3)² = 4/9"),
        ([minus(count(9), plus([count(1), count(2)])), count(6)], "9 − (1 + 2) = 6", "9 − (1 + 2) = 6"),
        ([Identifier("N"), count(12_500)], "N = 12,500", "N = 12.500"),
        ([Identifier("p"), Numeral(Fraction(25, 10**701), "result")], "p = 2.5e-700", "p = 2,5e-700"),
        (
            [labelled([([Identifier("T")], number("0.25")), ([Identifier("F")], number("0.75"))])],
            "⟨T: 0.25, F: 0.75⟩",
            "⟨T: 0,25; F: 0,75⟩",
        ),
    ],
)
def test_numbers_and_brackets(sides, english, indonesian):
    assert Typesetter("en", 4).cell(equation(*sides)) == english
    assert Typesetter("id", 4).cell(equation(*sides)) == indonesian


@pytest.mark.parametrize(
    ("suffix", "wanted"),
    [(".txt", "0,0392"), (".md", "0{,}0392"), (".tex", "0{,}0392"), (".html", ">0,0392<")],
)
def test_a_solution_keeps_its_language(suffix, wanted):
    with language("id"):
        solutions = documents(RADAR)
    page = render(solutions, suffix)
    assert wanted in page
    assert "0.0095" not in page


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_in_the_terminal(name):
    assert f"Sum out {name}\n" in text.render(documents(hostile(name)))


def test_control_codes_do_not_reach_the_terminal():
    assert "\x1b" not in text.render(documents(hostile("\x1b[2J")), title="\x1b[2J")


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_in_html(name):
    page = LexborHTMLParser(html.render(documents(hostile(name)), title=name))
    assert not page.css("script")
    assert page.css_first("title").text() == page.css_first("h1").text() == name
    assert name in [node.text() for node in page.css("mtext")]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_in_markdown(name):
    source = markdown.render(documents(hostile(name)), title=name)
    page = LexborHTMLParser(MarkdownIt("commonmark").enable("table").render(source))
    assert not page.css("script, a, em, code")
    assert page.css_first("h1").text() == name
    assert name in [node.text() for node in page.css("td")]


def test_latex_escapes_names():
    source = latex.render(documents(hostile("a_b%") + "\n") + documents(hostile("<script>")))
    assert r"\text{a\_b\%}" in source
    assert r"\text{\textless{}script\textgreater{}}" in source
    assert "a_b" not in source


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    models = [hostile(" ".join(NAMES))]
    models += [
        (EXAMPLES / "textbook" / f"{n}.ppl").read_text("utf-8") for n in ("gaussian", "dice", "d-separation")
    ]
    source = latex.render([solution for model in models for solution in documents(model)], title=NAMES[2])
    (tmp_path / "s.tex").write_text(source, "utf-8")
    command = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        "-draftmode",
        "s.tex",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]


def test_the_page_is_self_contained_and_shows_each_picture_once():
    source = html.render(documents(RADAR))
    page = LexborHTMLParser(source)
    assert len(page.css("section.solution")) == 3
    assert len(page.css("figure svg")) == 2  # before and after the alarm
    assert page.css("mfrac")
    assert not re.search(r"""(src|href)="(?!data:|#)|@import|url\((?!#)""", source)


def test_a_fragment_can_leave_out_heading_and_picture():
    fragment = html.fragment(documents(RADAR)[1], heading=False, pictures=False)
    assert "<mn>0.2423</mn>" in fragment
    assert "<svg" not in fragment
    assert "<h2" not in fragment


def test_the_stylesheet_touches_nothing_outside_its_class():
    rules = re.sub(r"/\*.*?\*/|@media[^{]*\{", "", str(pages.stylesheet()))
    selectors = [s.strip() for rule in re.findall(r"([^{}]+)\{", rules) for s in rule.split(",")]
    assert selectors
    assert all(re.match(r"(body)?\.ppl\b", selector) for selector in selectors)
