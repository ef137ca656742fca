"""What a run's answers cost the tested product, in money and in time."""

from collections.abc import Iterable
from math import ceil, fsum, isnan
from statistics import fmean, median


def cost_of(cells: Iterable[tuple[float | None, str, Iterable[str]]]) -> float | None:
    """From each cell's cost, status and rules.

    None where an answered cell has no recorded cost, since a partial sum would pass for the whole.
    """
    known = []
    for cost, status, rules in cells:
        if cost is not None and not isnan(cost):
            known.append(cost)
        elif status not in ("missing", "na") and "product_error" not in rules:
            return None
    return fsum(known) if known else None


def latency_of(seconds: Iterable[float | None]) -> dict[str, float] | None:
    """For one answer."""
    if not (times := sorted(each for each in seconds if each is not None and not isnan(each))):
        return None
    return {"mean": fmean(times), "median": median(times), "p95": times[ceil(0.95 * len(times)) - 1]}
