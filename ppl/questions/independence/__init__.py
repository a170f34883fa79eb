"""Independence by the numbers."""
