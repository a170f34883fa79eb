"""Expectations, and the weight of a sample."""
