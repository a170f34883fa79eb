"""Markov chains: families in which each member depends on the one before by one table."""
