"""Exact inference: prune, order, plan, execute. Only the float kernel imports numpy."""

from ppl.inference.formulas import term_values
from ppl.inference.lowering import full_table
from ppl.inference.options import DEFAULT, Options

__all__ = ["DEFAULT", "Options", "full_table", "term_values"]
