"""Intervals for a share of successes, and for a plain mean."""

from math import sqrt
from statistics import NormalDist

import numpy as np

from judge.stats.calibration.cells import Codes, Floats
from judge.stats.estimation.corrections import CONFIDENCE, t_quantile
from judge.stats.estimation.intervals import Interval


def share_interval(successes: float, n: float, confidence: float = 0.95) -> Interval:
    """The Wilson (1927) score interval, which keeps a width at none and at all.

    >>> round(share_interval(10, 10).low, 3)
    0.722
    """
    if n <= 0 or not 0 <= successes <= n:
        raise ValueError(f"a share needs 0 <= successes <= n and n > 0, not {successes} of {n}")
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (successes + z * z / 2) / (n + z * z)
    half = z * sqrt(successes * (n - successes) / n + z * z / 4) / (n + z * z)
    return Interval(successes / n, 0.0 if successes == 0 else centre - half, 1.0 if successes == n else centre + half)


def over_tasks(values: Floats, task: Codes, scale: tuple[float, float]) -> Interval:
    """The mean, with a 95% t interval that counts the cells of one task as one piece of evidence.

    Its reach is at least the share of tasks, too small to have shown up, that may lie at an end of the scale.
    """
    mean, tasks = float(values.mean()), len(np.unique(task))
    low, high = np.where(np.isfinite(scale), scale, (values.min(), values.max()))
    sums, unseen = np.bincount(task, values - mean), 1 - (1 - CONFIDENCE) ** (1 / tasks)
    reach = t_quantile(tasks - 1) * sqrt(sums @ sums * tasks / max(tasks - 1, 1)) / len(values)
    down, up = max(reach, unseen * (mean - low)), max(reach, unseen * (high - mean))
    return Interval(mean, min(max(mean - down, scale[0]), mean), max(min(mean + up, scale[1]), mean))
