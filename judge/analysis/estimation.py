"""`estimate` and `compare`: the one way from a score table to a figure, and to the difference of two."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot
from statistics import fmean
from typing import Literal

import numpy as np

from judge.analysis.fitting import FamilyFit, family_fit
from judge.analysis.labels import points_only
from judge.analysis.metrics import TOTAL, Metric
from judge.analysis.table import ScoreTable
from judge.stats import CompletedRun, Contestant, Floats, Interval, Lead, Mask, holm, lead_over

Basis = Literal["experts", "calibrated", "judge", "provisional"]
BY_PEOPLE = ("experts", "calibrated")
# Coverage was measured from this many random scores up.
FEWEST_MEASURED = 10
# With fewer than that, `judge estimate` still gives a rough figure.
FEWEST_ROUGH = 2
LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Estimated:
    """A metric's mean over some cells of one run. `run` holds a score or a prediction for each of the `counted`."""

    table: ScoreTable
    basis: Basis
    counted: Mask
    run: CompletedRun
    fit: FamilyFit | None = None

    @property
    def is_corrected(self) -> bool:
        """It is on the experts' scale, and not the judge's."""
        return self.basis in BY_PEOPLE

    @property
    def n(self) -> int:
        return len(self.run.values)

    @property
    def labelled(self) -> int:
        """The cells whose experts' scores it rests on."""
        if self.fit:
            return self.fit.labels.only(self.fit.rows(self.table)).count
        return int((self.table.labelled & self.counted).sum()) if self.is_corrected else 0

    @cached_property
    def value(self) -> float | None:
        return self._mean.value if self.n else None

    @cached_property
    def interval(self) -> Interval | None:
        """Of 95%. Cells without any score may have any. A judge's own mean of all the cells has no interval."""
        if not self.n or not (self.is_corrected or any(self._room)):
            return None
        mean, kept = self._mean, self.n / (self.n + self.uncounted) if any(self._room) else 1
        down, up = kept * (mean.value - mean.low) + self._room[0], kept * (mean.high - mean.value) + self._room[1]
        return Interval(mean.value, mean.value - down, mean.value + up)

    @cached_property
    def uncounted(self) -> int:
        return int((~self.counted & (self.table.status != "na")).sum())

    @cached_property
    def contestant(self) -> Contestant:
        task = self.table.task_code[self.counted]
        order = np.argsort(task, kind="stable")
        repeat = np.empty_like(task)
        repeat[order] = np.arange(len(task)) - np.searchsorted(task[order], task[order])
        twins = self.table.twin[self.counted]
        return Contestant(self.run, task, self._mean.value, task * 2**32 + repeat, twins, self._room)

    @cached_property
    def _mean(self) -> Interval:
        return self.run.mean()

    @cached_property
    def _room(self) -> tuple[float, float]:
        """How far down and up the cells without any score could move the mean."""
        if not self.uncounted:
            return 0.0, 0.0
        ends = np.where(np.isfinite(self.run.scale), self.run.scale, (self.run.values.min(), self.run.values.max()))
        share = self.uncounted / (self.n + self.uncounted)
        return float(share * max(self._mean.value - ends[0], 0)), float(share * max(ends[1] - self._mean.value, 0))


def estimate(table: ScoreTable, metric: Metric = TOTAL, *, fewest: float = FEWEST_MEASURED) -> Estimated:
    """Of one run, or of cells of it that were not chosen by their scores, such as a part of `table.by(column)`.

    It is the experts' mean where they scored every cell; else calibrated, where the run has random scores and its
    family has `fewest`; else the judge's own mean under a lead's rulings. Experts' scores never mix with a judge's.
    """
    people, ruled = _people_s_scores(table, metric)
    judged, has_people = metric.judged(table), ~np.isnan(people)
    people = np.where(has_people, people, metric.proved(table))
    if has_people.any() and (np.isnan(judged).all() or not np.isnan(people[table.scorable]).any()):
        if metric.needs_points and (points := points_only(table)) is not table:
            return estimate(points, metric, fewest=fewest)
        return _plain(table, metric, people, "experts")
    if table.scorable.any() and fewest < np.inf and (fit := family_fit(table, metric)):
        rows = fit.rows(table)
        known = metric.tested(np.fmax(fit.labels.exact[rows], fit.labels.scores[rows]))
        is_known = not np.isnan(known).any()
        if is_known and np.isnan(metric.proved(table)[table.scorable]).any():  # Some were scored in another run.
            return Estimated(table, "experts", table.scorable, CompletedRun.known(known, metric.scale(table)))
        if fit.labels.count >= fewest and (is_known or (fit.chances[rows] != 0).any()):
            return Estimated(table, "calibrated", table.scorable, fit.completed(table), fit)
    return by_the_judge(table, metric, ruled)


def by_the_judge(table: ScoreTable, metric: Metric = TOTAL, ruled: Floats | None = None) -> Estimated:
    """The judge's own mean under a lead's rulings, whatever experts have scored."""
    ruled = _people_s_scores(table, metric)[1] if ruled is None else ruled
    is_provisional = (table.provisional & table.scorable & np.isnan(ruled)).any()
    scores = np.where(np.isnan(ruled), metric.judged(table), ruled)
    return _plain(table, metric, scores, "provisional" if is_provisional else "judge")


def compare(a: Estimated, b: Estimated) -> Lead | None:
    """`a`'s figure less `b`'s, for two parts of one table. None where they have a score for no task in common."""
    return lead_over(a.contestant, b.contestant) if a.n and b.n else None


def chances_of(leads: Sequence[Lead]) -> list[tuple[float, bool]]:
    """For gaps that are shown together: each one's p-value, adjusted for their number, and whether it may be chance."""
    return [(p_value, p_value >= LEVEL) for p_value in holm([lead.p_value for lead in leads])]


def combined(parts: Sequence[tuple[Interval, int]]) -> Interval:
    """The mean over several runs, from each one's interval and number of cells."""
    total = sum(size for _interval, size in parts)
    value = sum(each.value * size for each, size in parts) / total
    down = hypot(*((each.value - each.low) * size for each, size in parts)) / total
    return Interval(
        value, value - down, value + hypot(*((each.high - each.value) * size for each, size in parts)) / total
    )


def _plain(table: ScoreTable, metric: Metric, scores: Floats, basis: Basis) -> Estimated:
    counted = table.scorable & ~np.isnan(scores)
    return Estimated(table, basis, counted, CompletedRun.known(metric.tested(scores[counted]), metric.scale(table)))


def _people_s_scores(table: ScoreTable, metric: Metric) -> tuple[Floats, Floats]:
    """Each cell's ruling or else its experts' mean; and the rulings alone."""
    scores, ruled = np.full((2, len(table)), np.nan)
    for row, people in table.spoken():
        if people.ruling and (ruling := metric.given(people.ruling)) is not None:
            scores[row] = ruled[row] = ruling
        elif given := [points for score in people.experts if (points := metric.given(score)) is not None]:
            scores[row] = fmean(given) if table.scorable[row] else np.nan
    return scores, ruled
