"""Ratings on the Elo scale, with intervals for tasks in general and gaps adjusted for their number."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, stdtr, stdtrit

from judge.stats.calibration.cells import Codes, Floats
from judge.stats.estimation.comparisons import holm
from judge.stats.estimation.intervals import Interval
from judge.stats.ratings.battles import Battles, bradley_terry, chances, laplacian

ELO, MEAN_RATING = 400 / np.log(10), 1000
# Intervals are built around a fit with this many more ties, as Agresti and Coull (1998) do for a share.
# Otherwise a few votes that all agree would look certain.
CAUTIOUS_TIES = 4


class RatingGap(NamedTuple):
    """How far system `a` is above `b`. The interval is its own, and `p_value` has Holm's adjustment."""

    a: int
    b: int
    gap: Interval
    p_value: float


@dataclass(frozen=True)
class EloRatings:
    """Systems of different `groups` never met, even through others: each group has a mean of 1,000, and no gap."""

    ratings: list[Interval]
    gaps: list[RatingGap]
    groups: Codes


def elo_ratings(battles: Battles, outcomes: Floats, added_covariance: Floats | float = 0) -> EloRatings:
    """`added_covariance` is that of `predict_votes`, where some outcomes are its predictions.

    >>> battles = Battles(np.zeros(99, int), np.ones(99, int), np.arange(99), 2)
    >>> [round(each.value) for each in elo_ratings(battles, np.repeat([1, 0.5, 0], [70, 9, 20])).ratings]
    [1095, 905]
    """
    values = ELO * bradley_terry(battles, outcomes)[0]
    cautious, inverse = bradley_terry(battles, outcomes, CAUTIOUS_TIES)
    freedom = max(len(np.unique(battles.task)) - 1, 1)
    of_tasks = battles.scatter(outcomes - expit(battles.design @ cautious)) * (freedom + 1) / freedom
    # A virtual tie counts as half a win and half a loss, so that it adds variance where the votes show none.
    squares = chances(cautious) ** 2
    of_ties = laplacian(battles.virtual_ties(CAUTIOUS_TIES) * (squares + squares.T) / 2)
    covariance = ELO**2 * inverse @ (of_tasks + of_ties + added_covariance) @ inverse
    centres, variances = ELO * cautious, np.maximum(np.diag(covariance), 0)

    def intervals(value: Floats, centre: Floats, error: Floats) -> list[Interval]:
        margin = stdtrit(freedom, 0.975) * error
        bounds = np.column_stack([value, np.minimum(centre - margin, value), np.maximum(centre + margin, value)])
        return [Interval(*row) for row in bounds.tolist()]

    order = np.argsort(-values, kind="stable")
    a, b = (order[side] for side in np.nonzero(np.triu(battles.linked[np.ix_(order, order)], 1)))
    errors = np.sqrt(variances[a] + variances[b] - 2 * covariance[a, b])
    p_values = (2 * stdtr(freedom, -np.maximum(centres[a] - centres[b], 0) / errors)).tolist()
    gaps = intervals(values[a] - values[b], centres[a] - centres[b], errors)
    return EloRatings(
        intervals(MEAN_RATING + values, MEAN_RATING + centres, np.sqrt(variances)),
        list(map(RatingGap, a.tolist(), b.tolist(), gaps, holm(p_values))),
        np.unique(battles.linked.argmax(axis=1), return_inverse=True)[1],
    )
