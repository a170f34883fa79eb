"""Reading what a student typed under one label. What can't be read with certainty raises `Unclear`."""
