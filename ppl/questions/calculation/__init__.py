"""Arithmetic on the answers to other questions."""
