"""Text to a tree with places. This package knows no probability."""
