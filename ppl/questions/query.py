"""A question with its label and options."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ppl.compile.constants import full_name
from ppl.compile.scope import Scope, is_word, once_each
from ppl.diagnostics import Diagnostic, Error, ModelError, Span
from ppl.i18n import _
from ppl.inference import DEFAULT, Options
from ppl.inference.options import Method
from ppl.model.answers import Answer
from ppl.model.network import Network
from ppl.model.notation import spell_name
from ppl.numerals import format_exact
from ppl.questions.base import AnyQuestion
from ppl.questions.context import QueryContext
from ppl.questions.expected import ExpectedValue, mismatch
from ppl.questions.reading import question
from ppl.syntax import tree

_METHODS: tuple[Method, ...] = ("enumeration", "elimination")


@dataclass(frozen=True, slots=True)
class Expected:
    value: ExpectedValue
    span: Span


@dataclass(frozen=True, slots=True)
class Query:
    label: str
    text: str  # the question as typed
    question: AnyQuestion
    span: Span | None = None
    method: Method | None = None
    order: tuple[int, ...] = ()
    expected: Expected | None = None

    def options(self, given: Options) -> Options:
        """Its own `using` and `order` come first. An order only makes sense for elimination."""
        method = self.method or ("elimination" if self.order else given.method)
        return replace(given, method=method, order=self.order or given.order)

    def answer(self, network: Network, options: Options = DEFAULT) -> Answer:
        try:
            return self.question.answer(network, self.options(options))
        except Error as problem:
            raise problem.at(self.span) from None

    def check(self, answer: Answer) -> Diagnostic | None:
        """The mismatch, with both values, if it has an `expect` that fails."""
        if not self.expected or not (found := mismatch(self.expected.value, answer)):
            return None
        span = self.expected.span
        message = _("{label} was expected to be {expected}, but the model gives {found}")
        message = message.format(label=self.label, expected=" ".join(span.text.split()), found=found)
        return Diagnostic("expect", message, span, _("correct the key or, if the key is right, the model"))


def query(node: tree.QueryLine, label: str, context: QueryContext) -> Query:
    """`label` is for a query that has none of its own."""
    scope, asked, options = context.scope, question(node.question, context), once_each(node.options)
    method, key = None, options["expect"].values[0] if "expect" in options else None
    if using := options.get("using"):
        method = next((method for method in _METHODS if is_word(using.values[0], method)), None)
        if not method:
            message = _("the method is enumeration or elimination")
            raise ModelError.of(
                "unknown-method", message, using.values[0].span, _("leave out using to let ppl choose")
            )
    return Query(
        full_name(node.label, scope.constants) if node.label else label,
        _text(node.question, scope),
        asked,
        node.question.span,
        method,
        scope.listed(options["order"].values) if "order" in options else (),
        Expected(asked.expected(key, scope), key.span) if key else None,
    )


def _text(node: tree.Call, scope: Scope) -> str:
    """As typed; in a loop, with the counter's value, so that the results can be told apart."""
    source, position, pieces = node.span.source.text, node.span.start, []
    for name in tree.names_in(node) if scope.constants.outer else ():
        if name.span.start < position or name.span.text.startswith("("):
            continue
        level = scope.constants.find(name.text)
        if name.subscript and not isinstance(name.subscript, tree.Range):
            text = spell_name(full_name(name, scope.constants))
        elif level and level[0].outer and level[1] == name.text and not name.quoted:
            text = format_exact(scope.constants.value(name))
        else:
            continue
        pieces += [source[position : name.span.start], text]
        position = name.span.end
    text = "".join([*pieces, source[position : node.span.end]])
    return " ".join(line.strip() for line in re.sub(r'#[^"\n]*$', "", text, flags=re.M).split("\n"))
