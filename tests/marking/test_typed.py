"""What students type, and the status that it is due."""

import csv

import pytest

from grader.marking import mark_paper
from grader.marks import Response, Submission
from ppl import limits
from tests.marking.classroom import HERE, RADAR, mark, marks, paper_of, typed_cases

with (HERE / "answers.tsv").open(encoding="utf-8", newline="") as stream:
    ROWS = [tuple(row.values()) for row in csv.DictReader(stream, delimiter="\t")]

POSTERIOR = RADAR + "query P(Musuh | Alarm)"


@pytest.mark.parametrize(("label", "typed", "status", "mistake"), ROWS)
def test_the_sample_class(label, typed, status, mistake):
    result = mark("tugas.ppl", typed, label)
    assert (result.status, result.mistakes) == (status, (mistake,) if mistake else ())


@pytest.mark.parametrize(("label", "status", "typed"), list(typed_cases()))
def test_spellings(label, status, typed):
    result = mark("kinds.ppl", typed, label)
    assert result.status == status, result.note
    assert result.note or status != "review"


def one(given, **submission):
    return mark_paper(paper_of(POSTERIOR), Submission("1", "", "", {"q1": given}, **submission))[0]


@pytest.mark.parametrize(
    ("texts", "status"),
    [
        (("0.242", "0,242"), "correct"),
        (("0.242", "95/392"), "correct"),
        (("", " 0.242\n"), "correct"),
        (("0.95", "0,95"), "wrong"),
        (("0.95", "0.242"), "review"),
        (("0.95", "0.5"), "wrong"),
        (("-", ""), "blank"),
        ((), "blank"),
    ],
)
def test_a_label_that_comes_twice(texts, status):
    assert one(Response(texts)).status == status


def test_doubt_about_a_cell_or_a_whole_submission_means_review():
    for result in (one(Response(("0.242",), "a date")), one(Response(("0.242",)), doubt="a date")):
        assert (result.status, result.score, result.note, result.given) == ("review", 0, "a date", "0.242")


def test_an_unread_part_may_hold_the_missing_answers():
    unread = one(Response(), unread="a photo")
    assert (unread.status, unread.score) == ("review", 0)
    assert one(Response(("0.242",)), unread="a photo").status == "correct"


def test_an_answer_past_the_limit_is_not_read():
    result = mark(POSTERIOR, "0.242 " + "x" * limits.ANSWER_CHARACTERS)
    assert result.status == "review" and "longer" in result.note


def test_shares_are_exact_and_the_note_names_the_entries():
    die = "var D <1..6>; prior D uniform\nquestion q1 { ask D }"
    assert mark(die, "1/6 " * 6).score == 1
    result = mark(die, "1/6 1/6 1/6 1/6 0.1 0.2333")
    assert (result.status, result.score * 6) == ("partial", 4)
    assert result.note.endswith("Wrong or missing: 5, 6.")


def test_a_question_worth_nothing_still_has_a_status():
    results = marks(RADAR + "question q1 { ask P(Alarm); points 0 }\nquery P(Musuh)", q1="0.0392", q2="0.5")
    assert [result.status for result in results.values()] == ["correct", "wrong"]


def test_a_wrong_choice_is_diagnosed_by_its_value():
    assert mark("kinds.ppl", "A", "pick").mistakes == ("inverse",)


def test_a_blanket_takes_in_word_features():
    text = 'data d { Text, K\n "a b", Spam\n "c", Ham }\n'
    text += "naive_bayes K from d words Text smoothing 1\nquery blanket(K)"
    assert mark(text, "{Text}").status == "correct"


def test_a_state_or_choice_may_look_like_no_answer():
    assert mark("var X <Skip, Go>; prior X <0.6, 0.4>\nquery map(X)", "skip").status == "correct"
    assert mark('question q1 { choices "Ya", "Tidak tahu"; answer B }', "tidak tahu").status == "correct"


def test_a_choice_in_unknown_notation_can_still_be_picked():
    question = 'question q1 { choices "v1.2", "v2.0"; answer B }'
    assert [mark(question, typed).status for typed in ("b", "v2.0", "A")] == ["correct", "correct", "wrong"]


@pytest.mark.parametrize(
    ("language", "other", "typed", "status"),
    [
        ("id", "", "1.250", "correct"),
        ("en", "", "1,250", "correct"),
        ("en", "0,7", "1.250", "correct"),  # the student's habit comes before the language
        ("id", "0.7", "1.250", "wrong"),
        ("en", "", "1.250", "review"),  # by the language 1.25, but nothing of the student's own says so
    ],
)
def test_separators_follow_the_habit_and_then_the_language(language, other, typed, status):
    text = f"assignment {{ language {language} }}\nP(A) = 0.7\nquery P(A)\nquery 1250"
    assert marks(text, q1=other, q2=typed)["q2"].status == status


@pytest.mark.parametrize(
    ("wording", "typed", "status"),
    [
        ("Berapa MEU?", "21 juta", "wrong"),
        ("Berapa MEU, dalam juta rupiah?", "21 juta", "correct"),
        ("Berapa MEU, dalam juta rupiah?", "21", "correct"),
        ("Berapa MEU, dalam juta rupiah?", "Rp21.000.000", "correct"),
        ("Berapa MEU, dalam juta rupiah?", "21 ribu", "wrong"),
        ("Untungnya 21 juta atau 5 juta.", "21 juta", "correct"),
    ],
)
def test_scale_words_count_unless_the_question_states_that_unit(wording, typed, status):
    text = 'decision D <a, b>; utility U | D { a: 21; b: 5 }\nquestion q1 { text "%s"; ask MEU() }'
    assert mark(text % wording, typed).status == status


def test_a_lone_number_has_two_readings_where_a_percentage_is_asked_for():
    text = 'P(A) = 0.008\nquestion q1 { text "How many percent?"; ask P(A) }'
    got = [mark(text, typed).status for typed in ("0,8", "0.8%", "0.008", "0.08")]
    assert got == ["review", "correct", "correct", "wrong"]


@pytest.mark.parametrize(
    ("typed", "status"), [("B", "review"), ("S", "correct"), ("Salah", "correct"), ("A", "wrong")]
)
def test_b_among_benar_and_salah(typed, status):
    assert mark('question q1 { choices "Benar", "Salah"; answer B }', typed).status == status


@pytest.mark.parametrize("line", ["C. 24.2% (X)", "**C. 24.2%**", "[x] C. 24.2%", "C. 24.2% ✓"])
def test_a_marked_choice_in_a_copy_of_the_list(line):
    assert mark("kinds.ppl", f"A. 95%\nB. 50%\n{line}\nD. 1%", "pick").status == "correct"
    assert mark("kinds.ppl", "A. 95%\nB. 50%\nC. 24.2%\nD. 1%", "pick").score == 0


@pytest.mark.parametrize(
    ("typed", "status"), [("K -> R <- L", "correct"), ("R ← K\nL → R", "correct"), ("K -> R -> L", "partial")]
)
def test_arrows_alone_are_a_graph(typed, status):
    assert mark("edges K -> R, L -> R\nquestion q1 { ask model structure }", typed).status == status
