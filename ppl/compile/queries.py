"""A question with its label and options."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from ppl.compile.constants import full_name
from ppl.compile.expected import expected
from ppl.compile.questions import QueryContext, question
from ppl.compile.report import error
from ppl.compile.scope import Scope, is_word
from ppl.i18n import _
from ppl.model import questions as q
from ppl.model.answers import Query
from ppl.model.arithmetic import leaves
from ppl.model.notation import spell_name
from ppl.numerals import format_exact
from ppl.syntax import tree

_METHODS: tuple[q.Method, ...] = ("enumeration", "elimination")


def query(node: tree.QueryLine, label: str, asking: QueryContext) -> Query:
    """`label` is for a query that has none of its own."""
    scope, asked, options = asking.scope, question(node.question, asking), once_each(node.options)
    method = None
    if using := options.get("using"):
        method = next((method for method in _METHODS if is_word(using.values[0], method)), None)
        if not method:
            message = _("the method is enumeration or elimination")
            raise error(
                "unknown-method", message, using.values[0].span, _("leave out using to let ppl choose")
            )
    return Query(
        full_name(node.label, scope.constants) if node.label else label,
        _text(node.question, scope),
        asked,
        node.question.span,
        method,
        scope.listed(options["order"].values) if "order" in options else (),
        expected(options["expect"].values[0], asked, asking) if "expect" in options else None,
    )


def once_each(options: Iterable[tree.Option], repeatable: Collection[str] = ()) -> dict[str, tree.Option]:
    found: dict[str, tree.Option] = {}
    for option in options:
        if earlier := found.get(option.word):
            if option.word not in repeatable:
                raise error(
                    "repeated-option", _("{word} is given twice").format(word=option.word), option.span
                )
            option = option._replace(values=earlier.values + option.values)
        found[option.word] = option
    return found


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


def needs_numbers(asked: q.Question) -> bool:
    if isinstance(asked, q.Calculation):
        return any(map(needs_numbers, leaves(asked.formula)))
    return not isinstance(asked, q.Separated | q.Blanket | q.Parameters | q.EliminationScope)
