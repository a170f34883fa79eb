"""Text to a tree with places. This package knows no probability."""

from ppl.syntax.parser import in_full, parse, parse_expression, parse_leniently, parse_query

__all__ = ["in_full", "parse", "parse_expression", "parse_leniently", "parse_query"]
