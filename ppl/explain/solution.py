"""From a query to its document."""

from __future__ import annotations

from ppl.explain.document import Conclusion, Document, Text
from ppl.i18n import current_language
from ppl.inference.options import DEFAULT, Options
from ppl.model.answers import Answer, Query
from ppl.model.network import Network


def explain(network: Network, query: Query, answer: Answer, options: Options = DEFAULT) -> Document:
    return Document(query.label, query.text, (Conclusion(Text((str(answer.value),))),), current_language())
