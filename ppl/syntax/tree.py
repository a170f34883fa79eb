"""What a file says, with the place of each part. Nothing here has been given a meaning yet."""

# Annotations are not postponed here: NamedTuple compiles each one that is, which slows every start.

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from ppl.diagnostics import Span

# An expression in an expression, or a statement in a block. mypy takes minutes over the recursive union.
Inner = Any

# Expressions


class Number(NamedTuple):
    """`text` is as typed, less spaces: `01`, `0.95`, `0,95`, `95%`, `1e-6`. It has no sign."""

    text: str
    span: Span


class Name(NamedTuple):
    """A variable, state or constant; also quoted text, the states `+` and `-`, and `_`."""

    text: str
    span: Span
    quoted: bool = False
    subscript: Inner = None  # of `Rain[t]` or `Rain[1..5]`


class Range(NamedTuple):
    low: Inner
    high: Inner
    span: Span


class Unary(NamedTuple):
    operator: Literal["+", "-", "not"]
    operand: Inner
    span: Span


class Operation(NamedTuple):
    """`first`, then each of `+ - * / ^` in turn from the left. Precedence is already in the nesting."""

    first: Inner
    rest: tuple[tuple[Literal["+", "-", "*", "/", "^"], Inner], ...]
    span: Span


class Compare(NamedTuple):
    """The right of `in` is a Vector or a Range. `1 < X < 4` arrives as two, joined by `and`."""

    left: Inner
    relation: Literal["=", "!=", "<", "<=", ">", ">=", "in"]
    right: Inner
    span: Span


class Logic(NamedTuple):
    operator: Literal["and", "or"]
    operands: tuple[Inner, ...]
    span: Span


class Entry(NamedTuple):
    """One item of a list, or one key of a row; `label` is the name before its `:` or `=`."""

    label: Name | None
    value: Inner
    span: Span


class Vector(NamedTuple):
    """A list in `< >`, `[ ]` or `{ }`, or with no brackets."""

    entries: tuple[Entry, ...]
    span: Span
    weights: bool = False  # the word `weights` stands before it


class Call(NamedTuple):
    """`function(a, b; c | d, e; f)`: on each side of the bar, groups split at `;` of items split at `,`.

    `function` is in lower case. It is empty for a whole question as it follows `query` or `ask`.
    """

    function: str
    groups: tuple[tuple[Inner, ...], ...]
    given: tuple[tuple[Inner, ...], ...]
    span: Span


Expression = Number | Name | Range | Unary | Operation | Compare | Logic | Vector | Call

# Statements of a model


class Var(NamedTuple):
    names: tuple[Name, ...]
    states: Vector | None
    span: Span


class Decision(NamedTuple):
    names: tuple[Name, ...]
    states: Vector | None
    seen: tuple[Name, ...]
    span: Span


class Let(NamedTuple):
    name: Name
    value: Expression
    span: Span


class Def(NamedTuple):
    name: Name
    formula: Expression
    span: Span


class Row(NamedTuple):
    """`keys` is None for `else`. A key `*` is the unquoted Name `*`."""

    keys: tuple[Entry, ...] | None
    value: Expression
    span: Span


class Rows(NamedTuple):
    rows: tuple[Row, ...]
    span: Span
    complete: bool = True  # False if a row was left out for its syntax error


class Gate(NamedTuple):
    """`noisy_or`."""

    strengths: Expression
    leak: Expression | None
    span: Span


class TableStatement(NamedTuple):
    """`prior` or `cpt`."""

    children: tuple[Name, ...]
    parents: tuple[Name, ...]
    body: Rows | Gate | Expression
    span: Span


class PlainVar(NamedTuple):
    """A `var` as programs write it, read in one step. `ppl.syntax.in_full` gives it as a Var."""

    name: str
    states: tuple[str, ...]
    span: Span


class PlainTable(NamedTuple):
    """A `prior` or `cpt` as programs write it, with its rows unread. `in_full` gives it as a Table."""

    child: str
    parents: tuple[str, ...]
    body: str
    span: Span


class WeightTable(NamedTuple):
    """A table with one number in each row. Only a utility has a name."""

    kind: Literal["joint", "factor", "utility"]
    name: Name | None
    variables: tuple[Name, ...]
    body: Rows
    span: Span


class ProbabilityStatement(NamedTuple):
    """`P(Alarm | ¬Musuh) = 0.03`."""

    head: Call
    value: Expression
    span: Span


class Edges(NamedTuple):
    arrows: tuple[tuple[Name, Name], ...]  # parent, child
    span: Span


class For(NamedTuple):
    name: Name
    values: Range | Vector
    body: tuple[Inner, ...]
    span: Span


class Import(NamedTuple):
    path: Name
    span: Span


class Data(NamedTuple):
    """Either `path` or `rows`, whose first is the header."""

    name: Name
    path: Name | None
    rows: tuple[tuple[Name, ...], ...]
    span: Span


class Option(NamedTuple):
    word: str  # in lower case
    values: tuple[Expression, ...]
    span: Span


class Learn(NamedTuple):
    """`learn`, or `naive_bayes` with the class as its child."""

    naive_bayes: bool
    child: Name
    parents: tuple[Name, ...]
    data: Name
    options: tuple[Option, ...]
    span: Span


class Observe(NamedTuple):
    evidence: tuple[Expression, ...]
    span: Span


class QueryLine(NamedTuple):
    label: Name | None
    question: Call
    options: tuple[Option, ...]  # `using`, `order` and `expect`
    span: Span


class Broken(NamedTuple):
    """Stands where a statement had a syntax error. Only `parse_leniently` gives these."""

    keyword: str
    names: tuple[str, ...]  # what it may have declared or given a table
    span: Span


# Statements of an assignment. The grammar lets any stand in any block; the grader knows where each belongs.


class AssignmentBlock(NamedTuple):
    title: str
    body: tuple[Inner, ...]
    span: Span


class ProblemBlock(NamedTuple):
    name: Name
    title: str
    body: tuple[Inner, ...]
    span: Span


class QuestionBlock(NamedTuple):
    label: Name | None
    body: tuple[Inner, ...]
    span: Span


class ParamLine(NamedTuple):
    """`param p in LOW .. HIGH [step STEP]`, or `param p in {a, b}`."""

    name: Name
    values: Range | tuple[Expression, ...]
    step: Expression | None
    span: Span


class Require(NamedTuple):
    condition: Expression  # Compare, Logic and Unary "not", over numbers and questions
    span: Span


class TextLine(NamedTuple):
    text: str
    span: Span


class Ask(NamedTuple):
    query: QueryLine
    span: Span


class AskModel(NamedTuple):
    structure: bool
    span: Span


class Points(NamedTuple):
    value: Expression
    span: Span


class ToleranceLine(NamedTuple):
    kind: Literal["abs", "rel", "decimals", "sig"] | None  # None for a bare amount
    amount: Expression
    span: Span


class Choices(NamedTuple):
    options: tuple[Expression, ...]  # a choice of words is a quoted Name
    span: Span


class AnswerLine(NamedTuple):
    letter: Name
    span: Span


class Follow(NamedTuple):
    value: Expression
    span: Span


class MistakeLine(NamedTuple):
    value: Expression
    message: str
    credit: Expression | None
    span: Span


class Credit(NamedTuple):
    mistake: Name
    share: Expression
    span: Span


class SectionTitle(NamedTuple):
    title: str
    span: Span


class Language(NamedTuple):
    code: Name
    span: Span


AssignmentStatement = (
    AssignmentBlock
    | ProblemBlock
    | QuestionBlock
    | ParamLine
    | Require
    | TextLine
    | Ask
    | AskModel
    | Points
    | ToleranceLine
    | Choices
    | AnswerLine
    | Follow
    | MistakeLine
    | Credit
    | SectionTitle
    | Language
)

Statement = (
    Var
    | Decision
    | Let
    | Def
    | TableStatement
    | PlainVar
    | PlainTable
    | WeightTable
    | ProbabilityStatement
    | Edges
    | For
    | Import
    | Data
    | Learn
    | Observe
    | QueryLine
    | Broken
    | AssignmentStatement
)


def parts(node: tuple[object, ...]) -> list[tuple[object, ...]]:
    """The nodes, and tuples of nodes, directly inside `node`."""
    return [part for part in node if isinstance(part, tuple) and not isinstance(part, Span)]


def walk(node: tuple[object, ...]) -> Iterator[tuple[object, ...]]:
    """`node` and everything inside it, in the order written."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(parts(node))


def names_in(node: tuple[object, ...]) -> list[Name]:
    return [part for part in walk(node) if isinstance(part, Name)]
