"""A syntax tree to a checked network."""
