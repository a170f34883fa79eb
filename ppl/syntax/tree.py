"""What a file says, with the place of each part. Nothing here has been given a meaning yet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from ppl.diagnostics import Span


class Node:
    """Nodes are never changed. They are not frozen only because that would slow every start."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]


# Expressions


@dataclass(eq=False, repr=False, slots=True)
class Number(Node):
    """`text` is as typed, less spaces: `01`, `0.95`, `0,95`, `95%`, `1e-6`. It has no sign."""

    text: str
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Name(Node):
    """A variable, state or constant; also quoted text, the states `+` and `-`, and `_`."""

    text: str
    span: Span
    quoted: bool = False
    subscript: Expression | None = None  # of `Rain[t]` or `Rain[1..5]`


@dataclass(eq=False, repr=False, slots=True)
class Range(Node):
    low: Expression
    high: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Unary(Node):
    operator: Literal["+", "-", "not"]
    operand: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Operation(Node):
    """`first`, then each of `+ - * / ^` in turn from the left. Precedence is already in the nesting."""

    first: Expression
    rest: tuple[tuple[Literal["+", "-", "*", "/", "^"], Expression], ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Compare(Node):
    """The right of `in` is a Vector or a Range. `1 < X < 4` arrives as two, joined by `and`."""

    left: Expression
    relation: Literal["=", "!=", "<", "<=", ">", ">=", "in"]
    right: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Logic(Node):
    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Entry(Node):
    """One item of a list, or one key of a row; `label` is the name before its `:` or `=`."""

    label: Name | None
    value: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Vector(Node):
    """A list in `< >`, `[ ]` or `{ }`, or with no brackets."""

    entries: tuple[Entry, ...]
    span: Span
    weights: bool = False  # the word `weights` stands before it


@dataclass(eq=False, repr=False, slots=True)
class Call(Node):
    """`function(a, b; c | d, e; f)`: on each side of the bar, groups split at `;` of items split at `,`.

    `function` is in lower case. It is empty for a whole question as it follows `query` or `ask`.
    """

    function: str
    groups: tuple[tuple[Expression, ...], ...]
    given: tuple[tuple[Expression, ...], ...]
    span: Span


Expression = Number | Name | Range | Unary | Operation | Compare | Logic | Vector | Call

# Statements of a model


@dataclass(eq=False, repr=False, slots=True)
class Var(Node):
    names: tuple[Name, ...]
    states: Vector | None
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Decision(Node):
    names: tuple[Name, ...]
    states: Vector | None
    seen: tuple[Name, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Let(Node):
    name: Name
    value: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Def(Node):
    name: Name
    formula: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Row(Node):
    """`keys` is None for `else`. A key `*` is the unquoted Name `*`."""

    keys: tuple[Entry, ...] | None
    value: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Rows(Node):
    rows: tuple[Row, ...]
    span: Span
    complete: bool = True  # False if a row was left out for its syntax error


@dataclass(eq=False, repr=False, slots=True)
class Gate(Node):
    """`noisy_or`."""

    strengths: Expression
    leak: Expression | None
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class TableStatement(Node):
    """`prior` or `cpt`."""

    children: tuple[Name, ...]
    parents: tuple[Name, ...]
    body: Rows | Gate | Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class PlainVar(Node):
    """A `var` as programs write it, read in one step. `ppl.syntax.in_full` gives it as a Var."""

    name: str
    states: tuple[str, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class PlainTable(Node):
    """A `prior` or `cpt` as programs write it, with its rows unread. `in_full` gives it as a Table."""

    child: str
    parents: tuple[str, ...]
    body: str
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class WeightTable(Node):
    """A table with one number in each row. Only a utility has a name."""

    kind: Literal["joint", "factor", "utility"]
    name: Name | None
    variables: tuple[Name, ...]
    body: Rows
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class ProbabilityStatement(Node):
    """`P(Alarm | ¬Musuh) = 0.03`."""

    head: Call
    value: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Edges(Node):
    arrows: tuple[tuple[Name, Name], ...]  # parent, child
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class For(Node):
    name: Name
    values: Range | Vector
    body: tuple[Statement, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Import(Node):
    path: Name
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Data(Node):
    """Either `path` or `rows`, whose first is the header."""

    name: Name
    path: Name | None
    rows: tuple[tuple[Name, ...], ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Option(Node):
    word: str  # in lower case
    values: tuple[Expression, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Learn(Node):
    """`learn`, or `naive_bayes` with the class as its child."""

    naive_bayes: bool
    child: Name
    parents: tuple[Name, ...]
    data: Name
    options: tuple[Option, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Observe(Node):
    evidence: tuple[Expression, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class QueryLine(Node):
    label: Name | None
    question: Call
    options: tuple[Option, ...]  # `using`, `order` and `expect`
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Broken(Node):
    """Stands where a statement had a syntax error. Only `parse_leniently` gives these."""

    keyword: str
    names: tuple[str, ...]  # what it may have declared or given a table
    span: Span


# Statements of an assignment. The grammar lets any stand in any block; the grader knows where each belongs.


@dataclass(eq=False, repr=False, slots=True)
class AssignmentBlock(Node):
    title: str
    body: tuple[Statement, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class ProblemBlock(Node):
    name: Name
    title: str
    body: tuple[Statement, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class QuestionBlock(Node):
    label: Name | None
    body: tuple[Statement, ...]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class ParamLine(Node):
    """`param p in LOW .. HIGH [step STEP]`, or `param p in {a, b}`."""

    name: Name
    values: Range | tuple[Expression, ...]
    step: Expression | None
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Require(Node):
    condition: Expression  # Compare, Logic and Unary "not", over numbers and questions
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class TextLine(Node):
    text: str
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Ask(Node):
    query: QueryLine
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class AskModel(Node):
    structure: bool
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Points(Node):
    value: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class ToleranceLine(Node):
    kind: Literal["abs", "rel", "decimals", "sig"] | None  # None for a bare amount
    amount: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Choices(Node):
    options: tuple[Expression, ...]  # a choice of words is a quoted Name
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class AnswerLine(Node):
    letter: Name
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Follow(Node):
    value: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class MistakeLine(Node):
    value: Expression
    message: str
    credit: Expression | None
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Credit(Node):
    mistake: Name
    share: Expression
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class SectionTitle(Node):
    title: str
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Language(Node):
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


def parts(node: Node | tuple[object, ...]) -> list[Node | tuple[object, ...]]:
    """The nodes, and tuples of nodes, directly inside `node`."""
    inside = node if isinstance(node, tuple) else [getattr(node, name) for name in node.__match_args__]
    return [part for part in inside if isinstance(part, Node) or type(part) is tuple]


def walk(node: Node | tuple[object, ...]) -> Iterator[Node | tuple[object, ...]]:
    """`node` and everything inside it, in the order written."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(parts(node))


def names_in(node: Node | tuple[object, ...]) -> list[Name]:
    return [part for part in walk(node) if isinstance(part, Name)]
