"""A table of answers, as people save it, becomes a run."""
