"""Rates of a run's cells: passes, pass^k and needle outcomes."""
