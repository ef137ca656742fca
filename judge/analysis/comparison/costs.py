"""What a run's answers cost the tested product, in money and in time."""

from collections.abc import Sequence
from math import ceil, fsum
from statistics import fmean, median

from judge.workspace import Verdict


def cost_of(verdicts: Sequence[Verdict]) -> float | None:
    """None where an answered cell has no recorded cost, since a partial sum would pass for the whole."""
    answered = [cell for cell in verdicts if cell.status not in ("missing", "na") and "product_error" not in cell.rules]
    known = [cell.cost_usd for cell in verdicts if cell.cost_usd is not None]
    return fsum(known) if known and all(cell.cost_usd is not None for cell in answered) else None


def latency_of(verdicts: Sequence[Verdict]) -> dict[str, float] | None:
    """Seconds for one answer."""
    times = sorted(cell.latency_s for cell in verdicts if cell.latency_s is not None)
    if not times:
        return None
    return {"mean": fmean(times), "median": median(times), "p95": times[ceil(0.95 * len(times)) - 1]}
