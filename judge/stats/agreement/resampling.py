"""Intervals that resample tasks, since the cells of one task are alike."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from judge.messages import _, message_of
from judge.stats.calibration.cells import Codes, Floats, Mask
from judge.stats.estimation.corrections import t_quantile
from judge.stats.estimation.shares import share_interval

MOST_GROUPS = 50
FEWEST_TASKS = 5
NORMAL_QUANTILE = 1.96


class Undefined(Exception):
    """A statistic has no value on these scores; the message says why."""


@dataclass(frozen=True)
class Statistic:
    """A value with its 95% interval. `reason` says why the value, or only the interval, is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str | None = None


def jackknife(
    statistic: Callable[..., float],
    task: Codes,
    *columns: Floats,
    bounds: tuple[float, float] = (-inf, inf),
    least_spread: float = 0.0,
) -> Statistic:
    """`statistic(*columns)` with a t interval from leaving out each task, or each of 50 groups of tasks, in turn.

    A statistic bounded by -1 and 1 gets its interval on Fisher's z scale. There its standard error is at least
    `least_spread / sqrt(cells - 3)`, since a few tied ranks can leave the resamples alike by luck.
    """
    try:
        value = float(statistic(*columns))
    except Undefined as why:
        return Statistic(reason=message_of(why))
    group = _groups(task)
    count = int(group.max()) + 1
    if count < FEWEST_TASKS:
        return Statistic(
            value, reason=_("an interval needs {fewest} tasks, and there are {n}", fewest=FEWEST_TASKS, n=count)
        )
    try:
        without = np.array([statistic(*(column[group != left] for column in columns)) for left in range(count)])
    except Undefined:
        return Statistic(value, reason=_("the value rests on a single task, so it has no interval"))
    half = t_quantile(count - 1) * float(np.sqrt((count - 1) * without.var()))
    if bounds == (-1, 1):
        perfect = abs(value) > 1 - 1e-9
        centre = value * (1 - 1 / len(task) ** 2) if perfect else value
        half = max(half / (1 - centre**2), NORMAL_QUANTILE * (least_spread or perfect) / sqrt(len(task) - 3))
        low, high = np.tanh(np.arctanh(centre) + np.array([-half, half]))
    else:
        low, high = max(value - half, bounds[0]), min(value + half, bounds[1])
    return Statistic(value, min(float(low), value), max(float(high), value))


def share(hits: Mask, task: Codes) -> Statistic:
    """Wilson's interval, on as many cells as the tasks' likeness leaves independent."""
    value = float(hits.mean())
    group = np.unique(task, return_inverse=True)[1]
    variance = float((np.bincount(group, hits - value) ** 2).sum()) / len(hits) ** 2
    independent = min(len(hits), value * (1 - value) / variance) if variance > 1e-15 else group.max() + 1
    found = share_interval(value * independent, independent)
    return Statistic(value, float(found.low), float(found.high))


def _groups(task: Codes) -> Codes:
    tasks, group = np.unique(task, return_inverse=True)
    return np.random.default_rng(0).permutation(len(tasks))[group] % MOST_GROUPS
