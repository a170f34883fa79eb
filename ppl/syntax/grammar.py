"""The statements of a model. The first word picks the form, which is built on first use."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import pyparsing as pp

from ppl.diagnostics import ModelError, Span
from ppl.i18n import N_, _
from ppl.syntax import tree
from ppl.syntax.blocks import Form, block, data_rows, rows
from ppl.syntax.commas import check_free_list
from ppl.syntax.elements import (
    WORD,
    Element,
    Token,
    grouped,
    keyword,
    later,
    missing,
    name_at,
    node,
    optional,
    separated,
)
from ppl.syntax.expressions import (
    bar,
    comma,
    distribution,
    expression,
    listed_value,
    name,
    question,
    quoted,
    value,
    vector,
    word,
)
from ppl.syntax.page import NormalisedText

FORMS: dict[str, Form] = {}

_first_word = Token(WORD)


def form(word: str, example: str, build: Callable[..., object], rest: Callable[[], Element]) -> None:
    FORMS[word] = Form(later(lambda: node(_first_word + rest(), build)), example)


def a_name() -> Element:
    return name | missing(N_("a name should come here"))


def names() -> Element:
    return separated(a_name(), comma)


def sign(pattern: str, message: str) -> Element:
    return Token(pattern) | missing(message)


def body() -> Element:
    return block(FORMS) | missing(N_("a block in braces should come here"))


def _parents() -> Element:
    return pp.Opt(bar + names(), default=())


def _equals() -> Element:
    return sign(":?=", N_("= should come here"))


def _states() -> Element:
    return optional(pp.Opt(Token("[=:∈]|in ")) + vector)


def _rows(cell: Element, example: str) -> Element:
    def key(*tokens: Any) -> tree.Entry:
        *label, state, span = tokens
        return tree.Entry(label[0] if label else None, state, span)

    state = Token(r"\*", name_at) | listed_value
    named = Token(r"(?=[^,:=\n;]*=[^:=\n;]*[:=])") + a_name() + sign("==?", N_("= should come here"))
    keys = keyword("else") + pp.Opt(pp.NoMatch().leave_whitespace(), default=None) | separated(
        node(pp.Opt(named) + state, key), comma
    )
    colon = sign(r":\s*", N_("a colon should come here, between the states and their numbers"))
    return rows(Form(node(keys + colon + cell, tree.Row) + pp.Opt(Token(r",(?= *[\n}])")), example))


def _table() -> Element:
    leak = keyword("leak") + pp.Opt(Token("[=:]")) + value
    gate = node(keyword("noisy[-_]?or") + (vector | value) + optional(leak), tree.Gate)
    # `{0.2, 0.8}` has no colon, so it is a list and not rows.
    listed = Token(r"(?=\{[^:{}\n0-9]*[0-9][^:{}\n]*\})") + vector
    nothing = Token(r"(?=\n|$)") + missing(N_("numbers, or rows in braces, should come here"))
    cells = listed | later(lambda: _rows(distribution, "T, F: <0.95, 0.05>")) | gate | nothing | distribution
    slide = Token(r"(?=P\()") + missing(N_("a name should come here, with no P( ) around it"))
    return (slide | names()) + _parents() + pp.Opt(Token("[=:]")) + cells


def _grid(kind: Any, head: Callable[[], Element], example: str) -> None:
    def build(*tokens: Any) -> tree.WeightTable:
        return tree.WeightTable(kind, *tokens) if kind == "utility" else tree.WeightTable(kind, None, *tokens)

    def rest() -> Element:
        cells = _rows(value, "Baik, Sukses: 600") | missing(N_("rows in braces should come here"))
        return head() + pp.Opt(Token("[=:]")) + cells

    form(kind, example, build, rest)


def _edges(chains: tuple[tuple[tree.Name, ...], ...], span: Span) -> tree.Edges:
    return tree.Edges(tuple(arrow for chain in chains for arrow in pairwise(chain)), span)


def _chain() -> Element:
    arrow = Token(r"(?:--?>|→)\s*")
    first = arrow | missing(N_("an arrow -> should come here"))
    return grouped(a_name() + first + a_name() + pp.ZeroOrMore(arrow + a_name()))


def _for(counter: tree.Name, values: tree.Expression, inside: Any, span: Span) -> tree.For:
    if not isinstance(values, tree.Range | tree.Vector):
        advice = _("for example: {example}").format(example=FORMS["for"].example)
        raise ModelError.of("syntax", _("a range should come here"), values.span, advice)
    if isinstance(values, tree.Vector):
        _free_list(values)
    return tree.For(counter, values, inside, span)


def _data(title: tree.Name, content: Any, span: Span) -> tree.Data:
    if isinstance(content, tree.Name):
        return tree.Data(title, content, (), span)
    return tree.Data(title, None, content, span)


def _options(**kinds: Element | None) -> Element:
    def option(word: str, *rest: Any) -> tree.Option:
        listed = len(rest) > 1 and isinstance(rest[0], tuple)
        return tree.Option(word, rest[0] if listed else rest[:-1], rest[-1])

    choices = [
        keyword(word, keep=True) + pp.Opt(Token("[=:]")) + rest if rest else keyword(word, keep=True)
        for word, rest in kinds.items()
    ]
    return grouped(pp.ZeroOrMore(node(pp.MatchFirst(choices), option)))


def _source() -> Element:
    lists = dict.fromkeys(("ignore", "gaussian", "words"), names())
    options = _options(smoothing=value, smooth_prior=None, variance=a_name(), **lists)
    return (
        (keyword("from") | missing(N_("from and the name of the data should come here"))) + a_name() + options
    )


def asked() -> Element:
    options = later(
        lambda: _options(
            using=a_name(), order=names(), expect=Token(r"\{ *\}|< *>|\[ *\]", _empty) | distribution
        )
    )
    return question + pp.Opt(Token("(?=[A-Za-z])") + options, default=())


def _empty(page: NormalisedText, start: int, end: int) -> tree.Vector:
    return tree.Vector((), page.span(start, end))


def labelled() -> Element:
    label = Token(rf'(?=(?:{WORD}|"_*"|[0-9]\w*)(?:\[[^][\n]*\])? *:)') + (name | Token(r"\w+", name_at))
    return optional(label + sign(":", N_("a colon should come here"))) + asked()


def _observe(evidence: tree.Call, span: Span) -> tree.Observe:
    if evidence.given:
        raise ModelError.of("syntax", _("observe takes evidence only, with no bar"), evidence.span)
    return tree.Observe(evidence.groups[0], span)


def _slide() -> Element:
    def build(head: tree.Expression, *rest: Any) -> tree.ProbabilityStatement:
        if isinstance(head, tree.Name) and head.subscript and not isinstance(head.subscript, tree.Number):
            advice = _("write {line}").format(line=f"P({head.subscript.span.text})")
            raise ModelError.of("round-brackets", _("a question takes round brackets"), head.span, advice)
        if isinstance(head, tree.Name) and len(rest) > 1:
            advice = _("to name a number, write let {line}").format(line=rest[-1].text)
            message = _("a statement can't start with {word}").format(word=head.span.text)
            raise ModelError.of("unknown-statement", message, head.span, advice)
        if not isinstance(head, tree.Call) or len(rest) == 1:
            advice = _("write query {text} to ask for it, or add = and a number to state it")
            message = _("this line neither states a probability nor asks for one")
            raise ModelError.of("syntax", message, head.span, advice.format(text=head.span.text))
        return tree.ProbabilityStatement(head, *rest)

    stated = Token(r"[=:](?! *\?)") + distribution
    return node(value + pp.Opt(stated), build)


form("var", "var Cuaca <Baik, Buruk>", tree.Var, lambda: names() + _states())
form("prior", "prior Cuaca <0.7, 0.3>", tree.TableStatement, _table)
form("cpt", "cpt Alarm | Musuh { T: 0.95; F: 0.03 }", tree.TableStatement, _table)
form("query", "query P(Musuh | Alarm=T, Cuaca=Baik)", tree.QueryLine, labelled)
form("let", "let p = 0.01", tree.Let, lambda: a_name() + _equals() + value)
form("def", "def Sum = D1 + D2", tree.Def, lambda: a_name() + _equals() + question)
_grid("joint", names, "joint A, B { T, T: 30; T, F: 20; else: 25 }")
form("observe", "observe Alarm=T", _observe, lambda: question)
_grid("factor", names, "factor A, B { T, T: 30; else: 1 }")
_grid(
    "utility",
    lambda: a_name() + (bar | missing(N_("a bar | and the variables should come here"))) + names(),
    "utility Hasil | Aksi { Patroli: 80; Kembali: 30 }",
)
form("decision", "decision Aksi <Patroli, Kembali>", tree.Decision, lambda: names() + _states() + _parents())
form("edges", "edges A -> C, B -> C", _edges, lambda: separated(_chain(), comma))
form(
    "for",
    "for t in 1..5 { prior X[t] 0.5 }",
    _for,
    lambda: (word | missing(N_("a name should come here"))) + membership() + value + body(),
)
form(
    "import",
    'import "alarm.bif"',
    tree.Import,
    lambda: quoted | missing(N_("the name of a file, in quotes, should come here")),
)
form(
    "data",
    'data emails "emails.csv"',
    _data,
    lambda: (
        a_name()
        + pp.Opt(Token("=") | keyword("from"))
        + (
            quoted
            | data_rows
            | missing(N_("rows in braces, or the name of a file in quotes, should come here"))
        )
    ),
)
form(
    "learn",
    "learn Alarm | Musuh from log smoothing 1",
    lambda *tokens: tree.Learn(False, *tokens),
    lambda: a_name() + _parents() + _source(),
)
form(
    "naive_bayes",
    "naive_bayes Kelas from emails smoothing 1 ignore No, Nama",
    lambda child, *rest: tree.Learn(True, child, (), *rest),
    lambda: a_name() + _source(),
)
lone_query = later(lambda: node(labelled(), tree.QueryLine))
FORMS["p"] = FORMS["pr"] = Form(later(_slide), "P(Alarm | ¬Musuh) = 0.03")


def membership() -> Element:
    return keyword("in") | sign("[=∈]", N_("in should come here"))


# The statements of an assignment


def _prose() -> Element:
    text = node(quoted, lambda typed, span: typed.text)
    return text | missing(N_("text in quotes should come here"))


def _title() -> Element:
    return pp.Opt(Token('(?=")') + _prose(), default="")


def _label() -> Element:
    return Token(r"[0-9]\w*", name_at) | name


def _free_list(listed: tree.Vector) -> tuple[tree.Expression, ...]:
    if fault := check_free_list(listed):
        raise ModelError(fault)
    if labels := [entry.label for entry in listed.entries if entry.label]:
        raise ModelError.of("syntax", _("the entries of this list take no names"), labels[0].span)
    return tuple(entry.value for entry in listed.entries)


def _param(title: tree.Name, values: tree.Expression, step: Any, span: Span) -> tree.ParamLine:
    if isinstance(values, tree.Range):
        return tree.ParamLine(title, values, step, span)
    if not isinstance(values, tree.Vector) or step:
        advice = _("for example: {example}").format(example=FORMS["param"].example)
        message = _("a param takes a range with a step, or a list in braces")
        raise ModelError.of("syntax", message, values.span, advice)
    return tree.ParamLine(title, _free_list(values), None, span)


def _ask(content: Any, span: Span) -> tree.Ask | tree.AskModel:
    if isinstance(content, str):
        return tree.AskModel("structure" in content, span)
    return tree.Ask(content, span)


def _choices() -> Element:
    option = node(listed_value, lambda choice, span: tree.Entry(None, choice, span))
    return node(separated(option, comma), tree.Vector)


form(
    "assignment",
    'assignment "Tugas 1" { language id }',
    tree.AssignmentBlock,
    lambda: _title() + pp.Opt(block(FORMS), default=()),
)
form(
    "problem",
    'problem radar "Deteksi radar" { … }',
    tree.ProblemBlock,
    lambda: (_label() | missing(N_("a name should come here"))) + _title() + body(),
)
form(
    "question",
    "question q1 { ask P(Alarm); points 2 }",
    tree.QuestionBlock,
    lambda: optional(_label()) + body(),
)
form(
    "param",
    "param p in 0.01 .. 0.05 step 0.005",
    _param,
    lambda: a_name() + membership() + value + optional(keyword("step") + value),
)
form("require", "require P(Musuh | Alarm) < 0.6", tree.Require, lambda: expression)
form("text", 'text "Berapa peluang alarm berbunyi?"', tree.TextLine, _prose)
form(
    "ask",
    "ask P(Musuh | Alarm)",
    _ask,
    lambda: (
        keyword("model(?: +structure)?(?= *(?:[\n;}]|$))", keep=True)
        | node(asked(), lambda *tokens: tree.QueryLine(None, *tokens))
    ),
)
form("points", "points 2", tree.Points, lambda: value)
form(
    "tolerance",
    "tolerance abs 0.001",
    tree.ToleranceLine,
    lambda: optional(keyword("abs|rel|decimals|sig", keep=True)) + value,
)
form(
    "choices",
    "choices 90%, 50%, 15.4%",
    lambda listed, span: tree.Choices(_free_list(listed), span),
    _choices,
)
form("answer", "answer B", tree.AnswerLine, a_name)
form("follow", "follow p * h / q1", tree.Follow, lambda: value)
form(
    "mistake",
    'mistake h - 0.03 "Peluang tidak dikurangkan." credit 25%',
    tree.MistakeLine,
    lambda: value + _prose() + optional(keyword("credit") + value),
)
form(
    "credit",
    "credit slip 50%",
    tree.Credit,
    lambda: (Token("[A-Za-z]+(?:-[A-Za-z]+)*", name_at) | missing(N_("a name should come here"))) + value,
)
form("section", 'section "Pilihan ganda"', tree.SectionTitle, _prose)
form("language", "language id", tree.Language, a_name)
