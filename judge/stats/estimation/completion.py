"""A run in which predictions stand in for the scores that experts did not give."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from judge.stats.calibration.cells import CellArrays, Codes, Floats, Mask, scale_of
from judge.stats.calibration.prediction import predict
from judge.stats.estimation.corrections import Correction, correction_from, moderated, possible_miss
from judge.stats.estimation.intervals import Interval


@dataclass(frozen=True)
class CompletedRun:
    """`values` holds a score where one is known and a prediction elsewhere.

    `errors` are the held-out errors of the sampled cells, each of which `stands_for` some of the `unscored`.
    `unreached` cells had no chance to be sampled, so the sample says nothing about them. `bottom` is the
    scale's lower end, where the caller stated it. A part of a run keeps the `pooled` correction of the whole.
    """

    values: Floats
    errors: Floats
    stands_for: Floats
    unscored: Mask
    unreached: Mask
    scale: tuple[float, float]
    spread: float = 0.0
    miss: float = 0.0
    bottom: float | None = None
    pooled: Correction | None = None

    @classmethod
    def known(cls, values: Floats, scale: tuple[float, float] | None = None) -> "CompletedRun":
        """A run with a score for every cell."""
        nothing, none = np.zeros(len(values)), np.zeros(len(values), dtype=bool)
        return cls(values, nothing, nothing, none, none, scale or (-np.inf, np.inf))

    def only(self, rows: Mask | Codes, *, whole_runs: bool = False) -> "CompletedRun":
        """Some rows, which must not have been chosen by their experts' scores."""
        columns = ("values", "errors", "stands_for", "unscored", "unreached")
        part = {name: getattr(self, name)[rows] for name in columns}
        return replace(self, **part, bottom=self.bottom if whole_runs else None)

    def mean(self) -> Interval:
        """The shrunken value ranks best, but is biased for an unusual part, so the interval is not built on it."""
        direct = self.direct_mean()
        if not self.pooled or self.pooled.unscored == self.unscored.sum():
            return direct
        corrected = np.clip(self.values + self.pooled.mean, *self.scale)
        shrunken = float(np.where(self.unscored, corrected, self.values).mean())
        return Interval(shrunken, min(direct.low, shrunken), max(direct.high, shrunken))

    def direct_mean(self) -> Interval:
        """The mean, corrected by these cells' own errors alone, with its 95% interval."""
        value, size, correction = float(self.values.mean()), len(self.values), self.correction()
        below, above = self._room(self.unreached if correction else self.unreached | self.unscored) / size
        if correction:
            share = correction.unscored / size
            value += share * correction.mean
            below, above = np.array([below, above]) + share * np.array(correction.reach())
        # Whatever the sample says, the open cells cannot leave the scale.
        open_cells = self.unscored | self.unreached
        known, count = float(self.values[~open_cells].sum()), int(open_cells.sum())
        least, most = ((known + (end * count if count else 0)) / size for end in self.scale)
        return Interval(*(float(min(max(point, least), most)) for point in (value, value - below, value + above)))

    def correction(self) -> Correction | None:
        """None where there is nothing left to correct, or no sample to correct it with."""
        sampled = self.stands_for > 0
        if not self.pooled or not sampled.any() or not self.unscored.any():
            return None
        down, up = self.pooled.misses  # An error that was seen in one system may hide in any other.
        if self.bottom is not None:  # An expert may fail outright a cell that the judge liked.
            down = max(down, float(self.values[self.unscored].mean()) - self.bottom)
        own = correction_from(self.errors[sampled], self.stands_for[sampled], int(self.unscored.sum()), (down, up))
        return own if own.sample == self.pooled.sample else moderated(own, self.pooled)

    def labels_needed(self, width: float) -> int:
        """How many more random cells experts must score for an interval this wide, if errors stay as they are."""
        if self.mean().width <= width:
            return 0
        correction, unscored = self.correction(), int((self.unscored | self.unreached).sum())
        if correction is None:
            return unscored

        def enough(labels: int) -> bool:
            larger = correction.with_more(labels, unscored)
            return sum(larger.reach()) * larger.unscored / len(self.values) <= width

        # Cells that had no chance need a sample of their own, as dense as the others'.
        unreached = ceil(self.unreached.sum() * correction.sample / (correction.sample + correction.unscored))
        return max(1, unreached, bisect_left(range(unscored), True, key=enough))

    def without_judge(self) -> "CompletedRun":
        """The same sample with one constant for every prediction, which is what experts alone would give."""
        sampled = self.stands_for > 0
        if not sampled.any():
            return self
        centre = np.average(self.values[sampled], weights=self.stands_for[sampled])
        values = np.where(self.unscored | self.unreached, centre, self.values)
        return _pooled(replace(self, values=values, errors=np.where(sampled, values - centre, 0.0)))

    def _room(self, blind: Mask) -> Floats:
        """How far down and up the sum of cells without any sample may be: to the scale's ends, where it has them."""
        room = np.abs(np.array(self.scale)[:, None] - self.values[blind])
        return np.where(np.isfinite(room), room, max(3 * self.spread, self.miss)).sum(axis=1)


def _pooled(run: CompletedRun) -> CompletedRun:
    sampled = run.stands_for > 0
    if sampled.sum() < 2 or not run.unscored.any():
        return replace(run, pooled=None)
    errors = run.errors[sampled]
    misses = float(max(run.miss, -errors.min())), float(max(run.miss, errors.max()))
    return replace(run, pooled=correction_from(errors, run.stands_for[sampled], int(run.unscored.sum()), misses))


def complete(
    cells: CellArrays,
    probabilities: Floats,
    exact: Floats,
    stated: tuple[float, float] | None,
    earlier: CellArrays | None = None,
) -> CompletedRun:
    """Cells with an `exact` value take no part in the fit, and a score that had no chance of being drawn is ignored."""
    scale, uncertain = scale_of(cells, stated), np.isnan(exact)
    sampled = uncertain & ~np.isnan(cells.expert) & (probabilities > 0)
    open_cells = uncertain & ~sampled
    values = np.where(sampled, cells.expert, exact)
    nothing = np.zeros(len(cells))
    if not open_cells.any():
        return CompletedRun.known(values, scale)
    if sampled.sum() < 2:
        raise ValueError(f"an estimate needs experts' scores for at least 2 random cells, and has {sampled.sum()}")

    predictions = nothing.copy()
    training = replace(cells, expert=np.where(sampled, cells.expert, np.nan))
    predictions[uncertain] = np.clip(predict(training.only(uncertain), stated, earlier), *scale)
    unreached = open_cells & np.isnan(cells.expert) & (probabilities == 0)
    if (unreached == open_cells).all():  # Zero was only a filler for the rows without a score.
        unreached = np.zeros(len(cells), dtype=bool)
    stands_for = nothing.copy()
    stands_for[sampled] = 1 / _after_nonresponse(probabilities, uncertain, sampled)[sampled] - 1
    scores = cells.expert[sampled]
    run = CompletedRun(
        values=np.where(open_cells, predictions, values),
        errors=np.where(sampled, values - predictions, 0.0),
        stands_for=stands_for,
        unscored=open_cells & ~unreached,
        unreached=unreached,
        scale=scale,
        spread=float(scores.std()),
        miss=possible_miss(scores, scale),
        bottom=stated[0] if stated else None,
    )
    return _pooled(run)


def _after_nonresponse(probabilities: Floats, frame: Mask, sampled: Mask) -> Floats:
    """Where experts returned far fewer scores than were drawn, each cell's chance of a score is that much lower."""
    chances = np.nan_to_num(probabilities)
    affected = frame if (frame & ~sampled & (chances == 1)).any() else frame & (chances < 1)
    expected, returned = chances[affected].sum(), (sampled & affected).sum()
    noise = np.sqrt((chances * (1 - chances))[affected].sum())
    return np.where(affected, chances * returned / expected, chances) if returned < expected - 2 * noise else chances
