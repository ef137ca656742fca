"""Means, shares and differences with intervals."""

from judge.stats.estimation.comparisons import Contestant, Lead, lead_over
from judge.stats.estimation.differences import Difference, paired_difference
from judge.stats.estimation.intervals import Interval
from judge.stats.estimation.means import Estimate, estimate
from judge.stats.estimation.shares import share_interval

__all__ = [
    "Contestant",
    "Difference",
    "Estimate",
    "Interval",
    "Lead",
    "estimate",
    "lead_over",
    "paired_difference",
    "share_interval",
]
