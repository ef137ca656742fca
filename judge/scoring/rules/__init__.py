"""The scoring rules, as pure functions. docs/scoring.md states them."""
