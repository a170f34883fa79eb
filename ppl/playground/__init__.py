"""`ppl serve`: a page to write a model in and click on. `server` speaks HTTP, and `replies` does the work."""
