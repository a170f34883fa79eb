"""Probabilities and distributions."""
