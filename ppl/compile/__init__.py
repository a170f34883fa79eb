"""A syntax tree to a checked network and its queries."""

from ppl.compile.constants import let_values, number_of
from ppl.compile.expansion import is_assignment
from ppl.compile.expected import check_expected
from ppl.compile.program import Program, compile_source, compile_statements, program_of

__all__ = [
    "Program",
    "check_expected",
    "compile_source",
    "compile_statements",
    "is_assignment",
    "let_values",
    "number_of",
    "program_of",
]
