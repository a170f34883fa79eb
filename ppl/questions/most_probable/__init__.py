"""The most probable states."""
