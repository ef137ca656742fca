"""Whether one product beats another on tasks in general."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge.stats.estimation.intervals import Interval

RESAMPLES = 3999
MOST_TASKS_ENUMERATED = 12
MOST_KINDS_COUNTED = 100
# With fewer, even a win on every task has a p-value above 0.05.
FEWEST_TASKS = 6


@dataclass(frozen=True)
class Difference(Interval):
    """`a` minus `b`, with a two-sided p-value, over `pairs` pairs of cells in `tasks` tasks."""

    p_value: float
    pairs: int
    tasks: int


def paired_difference(
    a: ArrayLike, b: ArrayLike, tasks: ArrayLike | None = None, confidence: float = 0.95
) -> Difference:
    """The mean of `a - b`, with an interval and a p-value that resample whole tasks. Pairs with a NaN are left out.

    The p-value is the sign-flip test's (for one pass or fail a task, McNemar's exact test). The interval holds the
    differences that this test does not reject, which are the middle means of random subsets of the tasks
    (Hartigan 1969), so the two never contradict each other.

    >>> found = paired_difference([1] * 8, [0] * 6 + [1] * 2)
    >>> found.value, found.p_value, found.low > 0
    (0.75, 0.03125, True)
    """
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    labels = np.arange(len(first)) if tasks is None else np.asarray(tasks).astype(str)
    if not first.shape == second.shape == labels.shape:
        raise ValueError("a, b and tasks must have one entry for each pair")
    paired = ~np.isnan(first - second)
    if not paired.any():
        raise ValueError("no pair has both scores")
    task = np.arange(paired.sum()) if tasks is None else np.unique(labels[paired], return_inverse=True)[1]
    sums, counts = np.bincount(task, (first - second)[paired]).astype(float), np.bincount(task).astype(float)
    value = float(sums.sum() / counts.sum())
    span = float(np.ptp(np.concatenate([first[paired], second[paired]])))

    means = np.sort(_subset_means(sums, counts))
    tie = 1e-12 * span
    p_value = min(1.0, 2 * (1 + min(np.sum(means <= tie), np.sum(means >= -tie))) / (len(means) + 1))
    tail = int(np.ceil((1 - confidence) / 2 * (len(means) + 1) - 1e-9)) - 1
    if tail < 1:  # The test can reject nothing.
        low, high = -span, span
    elif means[-1] - means[0] <= tie:
        # Every task gave one difference; a share of tasks too small to have shown up may still give another.
        unseen = 1 - (1 - confidence) ** (1 / len(sums))
        low, high = value - unseen * (abs(value) or span), value + unseen * (abs(value) or span)
    else:
        low, high = float(means[tail - 1]), float(means[-tail])
    low, high = max(min(low, value), -span), min(max(high, value), span)
    return Difference(value, low, high, float(p_value), int(paired.sum()), len(sums))


def _subset_means(sums: NDArray[np.float64], counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean difference in every non-empty subset of the tasks, or in a seeded draw of subsets."""
    size, totals = len(sums), np.column_stack([sums, counts])
    if size <= MOST_TASKS_ENUMERATED:
        drawn = ((np.arange(1, 2**size)[:, None] >> np.arange(size)) & 1) @ totals
    elif size < 1000:
        drawn = _drawn_subsets(size) @ totals
    else:
        drawn = _large_subsets(totals)
    drawn = drawn[drawn[:, 1] > 0]
    return drawn[:, 0] / drawn[:, 1]


def _large_subsets(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """Tasks that are alike are drawn by their count. A sum over very many kinds is as good as normal."""
    random = np.random.default_rng(0)
    kinds, counts = np.unique(totals[:, 0] + 1j * totals[:, 1], return_counts=True)
    if len(kinds) > MOST_KINDS_COUNTED:
        return random.multivariate_normal(totals.sum(axis=0) / 2, totals.T @ totals / 4, RESAMPLES, method="eigh")
    return random.binomial(counts, 0.5, (RESAMPLES, len(kinds))) @ np.column_stack([kinds.real, kinds.imag])


@lru_cache(maxsize=1)
def _drawn_subsets(size: int) -> NDArray[np.float64]:
    """Kept, since a ranking tests every pair of its products on the same tasks."""
    return np.random.default_rng(0).integers(0, 2, (RESAMPLES, size), dtype=bool).astype(float)
