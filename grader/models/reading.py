"""The model in what a student handed in, which may also hold their id, other answers and rounded rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from grader.reading.numbers import read_plain
from ppl.diagnostics import Diagnostic, ModelError, Source
from ppl.i18n import _
from ppl.model.names import listing
from ppl.model.network import Network
from ppl.program import compile_statements
from ppl.syntax import parse_leniently, tree

_HEADINGS = r"nim|npm|nrp|id|nama(?: lengkap)?|name|student(?: id)?|kelas|class|tugas|jawab(?:an)?|answer"
_ENTRY = r"\s*(?:\w+\s*[:=]\s*)?(\d*\.?\d+%?)\s*"


def read_model(source: Source, labels: Sequence[str], rescale: bool) -> tuple[Network, str]:
    """The network, and a remark if rows that were rounded had to be made to add up to 1.

    With `rescale` all entries of such a row change a little. Otherwise its largest takes the rest.
    """
    try:
        return _compile(source, labels), ""
    except ModelError as error:
        rounded = [
            (fault.span, mended)
            for fault in error.diagnostics
            if fault.span and (mended := _mended(fault, rescale))
        ]
        if not rounded:
            raise
    text = rounded[0][0].source.text
    for span, mended in reversed(rounded):
        text = text[: span.start] + mended + text[span.end :]
    remark = _("A row must add up to exactly 1. These miss it only by rounding, which cost nothing: {rows}.")
    rows = listing(dict.fromkeys(span.text for span, _mended in rounded))
    return _compile(source._replace(text=text), labels), remark.format(rows=rows)


def _mended(fault: Diagnostic, rescale: bool) -> str | None:
    """`<0.333, 0.333, 0.333>` as the language takes it. None for an error that rounding can't explain."""
    if fault.code != "row-sum" or not fault.span:
        return None
    row = fault.span.text
    entries = [re.fullmatch(_ENTRY, entry) for entry in row.strip("<>[]⟨⟩").split(",")]
    typed = [entry[1] for entry in entries if entry]
    numbers = [number for text in typed if (number := read_plain("0" * text.startswith(".") + text))]
    decimals = max((number.decimals or 0 for number in numbers), default=0)
    excess = abs(sum((number.value for number in numbers), Fraction(-1)))
    if len(numbers) < len(entries) or decimals < 2 or 2 * excess * 10**decimals >= len(numbers):
        return None
    if rescale:
        return f"weights {row}"
    largest = typed[numbers.index(max(numbers))]
    return re.sub(rf"(?<![\w.]){re.escape(largest)}(?![\w.])", "_", row, count=1)


def _compile(source: Source, labels: Sequence[str]) -> Network:
    """Only the model: its queries are not run, and the student's id and other answers are passed over."""
    source = source._replace(text=re.sub(r"(?m)^ *```\w* *$", "", source.text))
    statements, errors = parse_leniently(source)
    if errors:
        source = source._replace(text=_without_answers(source.text, labels))
        statements, errors = parse_leniently(source)
    if errors:
        raise ModelError(*errors)
    kept = tuple(
        statement for statement in statements if not isinstance(statement, tree.QueryLine | tree.Observe)
    )
    return compile_statements(kept).network


def _without_answers(text: str, labels: Sequence[str]) -> str:
    """Empties each such line that stands outside all brackets, so the others keep their numbers."""
    names = "|".join(map(re.escape, labels))
    heading = re.compile(
        rf"\s*(?:(?:{_HEADINGS}|{names}|(?:no\.?|soal|q) ?\d+)\s*[:=)]|\d+[.):]|(?:nim|npm|nrp|query)\b)",
        re.I,
    )
    lines, depth = [], 0
    for line in text.split("\n"):
        if depth <= 0 and (match := heading.match(line)):
            # "q3: var A, B" has the start of the model in it.
            rest = line[match.end() :]
            line = rest if re.match(r"\s*(?:var|edges|prior|cpt|joint) ", rest) else ""
        code = line.partition("#")[0]
        depth += sum(map(code.count, "{([")) - sum(map(code.count, "})]"))
        lines.append(line)
    return "\n".join(lines)
