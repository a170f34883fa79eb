"""What worked solutions are made of: formulas, a document with no format yet, and a run of the engine."""
