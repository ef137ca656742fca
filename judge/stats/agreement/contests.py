"""Which of several judges errs least on the same cells, allowing for having compared many."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from statistics import NormalDist

import numpy as np

from judge.messages import _
from judge.stats.agreement.projection import distances_from_reference
from judge.stats.agreement.resampling import Statistic
from judge.stats.calibration.cells import CellArrays, Codes, Floats, scale_of
from judge.stats.calibration.prediction import predict

FEWEST_PAIRED_TASKS = 6
DRAWS = 2000
FALSE_ALARMS = 0.03  # The spreads are approximate, most of all for pass or fail, so this leaves room below 5%.
_POWER = 0.8
_CORRECTION_CELLS = 1.5  # set by simulation, between none and the two that Yates's correction would make it


@dataclass(frozen=True)
class Contest:
    """`differences[a, b]` is the mean error of judge `a` less that of `b`. Its intervals hold all at once.

    `ranking` has the likeliest best judge first, which among three or more need not be the one that erred least.
    """

    errors: list[float]
    differences: dict[tuple[int, int], Statistic]
    ranking: list[int]

    @property
    def best(self) -> int:
        return next(judge for judge in self.ranking if not self.is_beaten(judge))

    def is_beaten(self, judge: int) -> bool:
        return any(self.beats(other, judge) for other in self.ranking)

    def gap(self, a: int, b: int) -> Statistic:
        """The error of judge `a` less that of `b`, in either order."""
        if a < b:
            return self.differences[a, b]
        found = self.differences[b, a]
        value, low, high = (None if end is None else -end for end in (found.value, found.high, found.low))
        return Statistic(value, low, high, found.reason)

    def beats(self, a: int, b: int) -> bool:
        """Judge `a` errs less than `b`, beyond chance."""
        return a != b and (self.gap(a, b).high or 0) < 0


def held_out(features: Floats, expert: Floats, system: Codes, task: Codes, scale: tuple[float, float] | None) -> Floats:
    """The calibrated judge's score of each cell. One that experts scored is calibrated without that cell."""
    cells = CellArrays(features, expert, system, task, [])
    return np.clip(predict(cells, scale), *scale_of(cells, scale))


def contest(predictions: Sequence[Floats], expert: Floats, task: Codes) -> Contest:
    """Compare judges' `held_out` scores by their mean absolute errors. `expert` is NaN where unscored.

    Each pair gets a t interval over tasks, widened for the largest of many chance differences (Tukey 1953).

    >>> truth, noise = np.arange(40.0), np.tile([1.0, -1.0, 2.0, -2.0], 10)
    >>> found = contest([truth + noise, truth + noise[::-1], truth + 3 * noise], truth, np.arange(40))
    >>> found.beats(0, 1), found.beats(0, 2)
    (False, True)
    """
    scores, scored = np.array(predictions), ~np.isnan(expert)
    errors = np.abs(scores[:, scored] - expert[scored]).mean(axis=1)
    # Two judges make no consensus that either could be held against.
    ranking = np.argsort(distances_from_reference(scores, expert) if len(scores) > 2 else errors, kind="stable")
    differences = _differences(errors, scores[:, scored], expert[scored], task[scored])
    return Contest(errors.tolist(), differences, ranking.tolist())


def _differences(means: Floats, predictions: Floats, expert: Floats, task: Codes) -> dict[tuple[int, int], Statistic]:
    from scipy.special import ndtr, stdtrit

    table, task = np.array([_influence(each, expert) for each in predictions]), np.unique(task, return_inverse=True)[1]
    counts = np.bincount(task)
    pairs, tasks = list(combinations(range(len(table)), 2)), len(counts)
    first, second = np.array(pairs).T
    values = np.round(means[first] - means[second], 12)
    if tasks < FEWEST_PAIRED_TASKS:
        reason = _("an interval needs {fewest} tasks, and there are {n}", fewest=FEWEST_PAIRED_TASKS, n=tasks)
        found = [Statistic(value, reason=reason) for value in values.tolist()]
        return dict(zip(pairs, found, strict=True))
    # How far leaving out each task would move each judge's mean.
    pulls = np.array([np.bincount(task, row) for row in table - table.mean(axis=1)[:, None]]) / (len(task) - counts)
    covariance = pulls @ pulls.T * (tasks - 1) / tasks
    covariance += np.diag(4 * (means / len(task)) ** 2)  # The luck of each judge's own fit, which fades fast.
    spreads = np.sqrt(
        np.maximum(covariance[first, first] + covariance[second, second] - 2 * covariance[first, second], 0)
    )
    level = 1 - FALSE_ALARMS / 2
    if len(pairs) > 1:
        random = np.random.default_rng(0)
        chance = random.multivariate_normal(np.zeros(len(table)), covariance, DRAWS, check_valid="ignore")
        largest = (np.abs(chance[:, first] - chance[:, second]) / np.where(spreads > 1e-9, spreads, np.inf)).max(axis=1)
        level = max(level, float(ndtr(np.quantile(largest, 1 - FALSE_ALARMS))))
    halves = stdtrit(tasks - 1, level) * spreads + _continuity_correction(expert) + 1e-9 * np.abs(expert).max()
    found = [Statistic(v, v - half, v + half) for v, half in zip(values.tolist(), halves.tolist(), strict=True)]
    return dict(zip(pairs, found, strict=True))


def _continuity_correction(expert: Floats) -> float:
    """Between accurate judges of pass or fail a few cells decide, and three to none would pass for proof."""
    at_ends = np.isin(expert, [expert.min(), expert.max()]).mean()
    return float(_CORRECTION_CELLS * at_ends * np.ptp(expert) / len(expert))


def _influence(predicted: Floats, expert: Floats) -> Floats:
    """A cell's own error, and what it adds to the others' by pulling the fit. For pass or fail that doubles it."""
    residuals, centred = expert - predicted, predicted - predicted.mean()
    sides = np.sign(np.round(residuals, 9))
    slope = (sides @ centred) / (centred @ centred) if centred.std() > 1e-9 else 0.0
    return np.abs(residuals) - residuals * np.clip(sides.mean() + slope * centred, -1, 1)


def cells_to_tell(difference: Statistic, cells: int) -> int | None:
    """How many cells in all would show a difference of this size four times in five; None where there is none."""
    if not difference.value or difference.low is None or difference.high is None:
        return None
    critical = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2)
    half = (difference.high - difference.low) / 2 * (1 + NormalDist().inv_cdf(_POWER) / critical)
    return ceil(cells * (half / difference.value) ** 2)
