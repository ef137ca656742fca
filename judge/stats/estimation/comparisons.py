"""Whether one system beats another on tasks in general, where experts scored only some cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from judge.stats.calibration.cells import Codes, Mask
from judge.stats.estimation.completion import CompletedRun
from judge.stats.estimation.corrections import CONFIDENCE, correction_from, t_quantile
from judge.stats.estimation.differences import FEWEST_TASKS, MOST_TASKS_ENUMERATED, RESAMPLES, paired_difference
from judge.stats.estimation.intervals import Interval

# Means of the same scores in another order differ by this much at most.
ROUNDING = 1e-9
# Two samples are taken as pairs where this share of their scores, or more, is of the same tasks.
LEAST_PAIRED_SHARE = 0.6


class Shortfall(NamedTuple):
    """How many more experts' scores, or else tasks, would settle a gap of the present size."""

    labels: int = 0
    tasks: int = 0


@dataclass(frozen=True)
class Lead(Interval):
    """The first system's figure minus the second's. `on_shared` is the same on the `tasks` that both ran.

    The p-value is two-sided. Of the interval's reach toward zero, `task_reach` is due to the choice of tasks and
    `label_reach` to experts having scored only `labels` of the `cells`.
    """

    tasks: int
    p_value: float
    on_shared: float
    task_reach: float
    label_reach: float
    labels: int
    cells: int

    def shortfall(self, level: float) -> Shortfall:
        """For a test at `level`. Tasks are lacking where their choice alone could explain it. Nothing settles a tie."""
        if abs(self.value) <= ROUNDING:
            return Shortfall()
        target = (self.value * NormalDist().inv_cdf((1 - CONFIDENCE) / 2) / NormalDist().inv_cdf(level / 2)) ** 2
        labels = max(self.labels, 1)
        per_label = self.label_reach**2 / (1 / labels - 1 / self.cells) if labels < self.cells else 0.0
        fully_scored = self.task_reach**2 + per_label / max(self.cells, 1)
        if per_label and self.task_reach**2 < target and self.tasks >= FEWEST_TASKS:
            needed = max(ceil(per_label / (target - self.task_reach**2)), ceil(1.25 * labels))
            return Shortfall(labels=min(needed, self.cells) - self.labels)
        return Shortfall(tasks=max(ceil(self.tasks * fully_scored / target), FEWEST_TASKS, self.tasks + 1) - self.tasks)


class Contestant(NamedTuple):
    """One system's cells, and its published `value`.

    `task` numbers each cell's task. Cells of two systems with one `place` are a pair, and with one `output` too they
    are identical. `room` is how far down and up cells without any score could move the value.
    """

    run: CompletedRun
    task: Codes
    value: float
    place: Codes
    output: Codes | None = None
    room: tuple[float, float] = (0.0, 0.0)


class _Sampled(NamedTuple):
    """What `labels` of the `cells` say: a correction of a mean, and how far down and up that may be wrong."""

    shift: float = 0.0
    down: float = 0.0
    up: float = 0.0
    labels: int = 0
    cells: int = 0


def lead_over(first: Contestant, second: Contestant) -> Lead | None:
    """None where the two share no task.

    The variance has two terms: which tasks were drawn, and which cells experts scored. The second vanishes when every
    cell is scored, and shrinks where experts scored both systems on the same tasks.
    """
    size = max(first.task.max(initial=0), second.task.max(initial=0)) + 1
    counts = [np.bincount(side.task, minlength=size) for side in (first, second)]
    shared = (counts[0] > 0) & (counts[1] > 0)
    if not (tasks := int(shared.sum())):
        return None
    means = [
        np.bincount(side.task, side.run.values, size)[shared] / count[shared]
        for side, count in zip((first, second), counts, strict=True)
    ]
    between, sampled = paired_difference(means[0], means[1]), _sampled_gap(first, second, shared)
    label_down, label_up = sampled.down, sampled.up

    value, span = first.value - second.value, min(side.run.scale[1] - side.run.scale[0] for side in (first, second))
    is_estimated, has_same_tasks = max(label_down, label_up) > ROUNDING, np.array_equal(counts[0] > 0, counts[1] > 0)
    on_shared, centre = value if has_same_tasks else between.value, between.value + sampled.shift
    # Tasks that only one has move the published gap, and so the interval must hold both gaps.
    moved = value - (on_shared if is_estimated else between.value)
    task_down, task_up = between.value - between.low, between.high - between.value
    low = centre - hypot(task_down, label_down) + min(moved, 0) - first.room[0] - second.room[1]
    high = centre + hypot(task_up, label_up) + max(moved, 0) + first.room[1] + second.room[0]
    low, high = min(max(low, -span), value), max(min(high, span), value)

    p_value = _p_value(low, high, tasks)
    if tasks < FEWEST_TASKS:
        p_value = 1.0 if is_estimated else between.p_value
        low, high = (-span, span) if np.isfinite(span) else (low, high)
    elif abs(low - between.low) + abs(high - between.high) <= ROUNDING:
        # A resampled p-value has a floor, which an adjustment for a hundred pairs would lift above any level.
        at_floor = tasks > MOST_TASKS_ENUMERATED and between.p_value < 3 / RESAMPLES
        p_value = min(between.p_value, p_value) if at_floor else between.p_value
    reaches = (task_down, label_down) if value > 0 else (task_up, label_up)
    return Lead(value, low, high, tasks, p_value, on_shared, *reaches, sampled.labels, sampled.cells)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) adjustment: at level α, the chance of any false rejection among all the tests is α at most.

    >>> holm([0.25, 0.125, 0.5])
    [0.5, 0.375, 0.5]
    """
    order, adjusted = np.argsort(p_values), np.zeros(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


def _sampled_gap(first: Contestant, second: Contestant, shared: Mask) -> _Sampled:
    """Identical outputs differ by nothing, whatever experts would say of them, so they need no sample."""
    rows = [shared[side.task] for side in (first, second)]
    sizes = [int(own.sum()) for own in rows]
    _, in_first, in_second = np.intersect1d(first.place, second.place, assume_unique=True, return_indices=True)
    if first.output is not None and second.output is not None:
        same = first.output[in_first] == second.output[in_second]
        rows[0][in_first[same]] = rows[1][in_second[same]] = False
        in_first, in_second = in_first[~same], in_second[~same]
    a, b = (_sampled(side.run.only(own), size) for side, own, size in zip((first, second), rows, sizes, strict=True))
    paired = int(((first.run.stands_for[in_first] > 0) & (second.run.stands_for[in_second] > 0)).sum())
    labels, cells = a.labels + b.labels, a.cells + b.cells
    if paired >= max(FEWEST_TASKS, LEAST_PAIRED_SHARE * labels / 2) and len(in_first) == max(map(np.sum, rows)):
        one, other = first.run.only(in_first), second.run.only(in_second)
        if not (one.unreached | other.unreached).any() and (one.unscored | other.unscored).any():
            return _sampled_in_pairs(one, other, sizes[0])._replace(labels=labels, cells=cells)
    return _Sampled(a.shift - b.shift, hypot(a.down, b.up), hypot(a.up, b.down), labels, cells)


def _sampled(run: CompletedRun, size: int) -> _Sampled:
    """For a mean over `size` cells, of which those outside `run` are beyond doubt."""
    if not (is_open := run.unscored | run.unreached).any():
        return _Sampled()
    mean, weight, labels = run.direct_mean(), len(is_open) / size, int((run.stands_for > 0).sum())
    down, up = weight * _growth(is_open) * np.array([mean.value - mean.low, mean.high - mean.value])
    return _Sampled(weight * (mean.value - float(run.values.mean())), down, up, labels, labels + int(is_open.sum()))


def _sampled_in_pairs(first: CompletedRun, second: CompletedRun, size: int) -> _Sampled:
    """A judge often errs alike on two answers to one task, and such errors cancel in their difference."""
    both, is_open = (first.stands_for > 0) & (second.stands_for > 0), first.unscored | second.unscored
    errors, stands_for = (first.errors - second.errors)[both], (first.stands_for + second.stands_for)[both]
    miss, count = max(first.miss, second.miss, float(np.abs(errors).max())), int(is_open.sum())
    correction = correction_from(errors, stands_for, count, (miss, miss))
    reach = count / size * _growth(is_open) * correction.even_reach()
    return _Sampled(count / size * correction.mean, reach, reach)


def _growth(is_open: Mask) -> float:
    """Predictions vary less between tasks than real scores do; the scored share says how much of that is missing."""
    return sqrt(2 - is_open.mean())


def _p_value(low: float, high: float, tasks: int) -> float:
    """That of the t test whose 95% interval this is."""
    from scipy.special import stdtr

    if high <= low:
        return 1.0
    return float(2 * stdtr(max(tasks - 1, 1), -t_quantile(tasks - 1) * abs(high + low) / (high - low)))
