"""Exact inference: prune, order, plan, execute. Only the float kernel imports numpy."""

from ppl.inference.formulas import term_values
from ppl.inference.lowering import full_table
from ppl.inference.options import DEFAULT, Options
from ppl.inference.solver import answer, solve

__all__ = ["DEFAULT", "Options", "answer", "full_table", "solve", "term_values"]
