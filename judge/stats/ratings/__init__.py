"""Ratings of systems from votes on pairs of their answers."""
