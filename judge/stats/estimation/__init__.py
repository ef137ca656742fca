"""Means, shares and differences with intervals."""
