"""Put a judge's scores on the experts' scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from judge.stats.calibration.cells import (
    CellArrays,
    Codes,
    EarlierScores,
    Floats,
    cells_from,
    earlier_cells,
    per_cell,
    scale_of,
)
from judge.stats.calibration.conformal import conformal_radius
from judge.stats.calibration.prediction import predict

FOLDS = 5


@dataclass(frozen=True)
class Calibration:
    """A score and a 90% interval for each cell. A cell that experts scored gets the values made without its score."""

    scores: Floats
    low: Floats
    high: Floats


def calibrate(
    features: ArrayLike,
    expert: ArrayLike,
    systems: ArrayLike | None = None,
    tasks: ArrayLike | None = None,
    *,
    scale: tuple[float, float] | None = None,
    earlier: EarlierScores | None = None,
) -> Calibration:
    """Predict the experts' total for every cell, with a 90% conformal interval.

    `features` has a row per cell and a column per judge and criterion, NaN for a gap. `expert` is NaN where no expert
    scored. `systems` and `tasks` label the rows. `scale` is the lowest and highest possible total; without it, scores
    stay within those that experts gave. With fewer than nine experts' scores no narrower interval can be promised than
    the whole scale. `earlier` is `(features, expert, systems, tasks)` of other runs, whose scores help the fit alone.

    >>> judge = np.arange(40.0)
    >>> found = calibrate(judge, np.where(judge % 2, np.nan, 2 * judge + 10))
    >>> round(float(found.scores[21]))
    52
    """
    cells = cells_from(features, expert, systems, tasks)
    return calibrate_cells(cells, scale, earlier_cells(earlier, cells, tasks))


def calibrate_cells(cells: CellArrays, scale: tuple[float, float] | None, earlier: CellArrays | None) -> Calibration:
    scored = ~np.isnan(cells.expert)
    if scored.sum() < 2:
        raise ValueError(f"calibration needs experts' scores for at least 2 cells, and has {scored.sum()}")
    ends = scale_of(cells, scale)
    predictions = np.clip(predict(cells, scale, earlier), *ends)
    found = with_intervals(predictions, conformal_radius((cells.expert - predictions)[scored]), ends)
    if scale is not None:
        return found
    # The judge may have another scale, so only the experts' scores are known to lie on theirs.
    scores = np.clip(predictions, np.nanmin(cells.expert), np.nanmax(cells.expert))
    return Calibration(scores, np.minimum(found.low, scores), np.maximum(found.high, scores))


def with_intervals(predictions: Floats, radius: float, scale: tuple[float, float]) -> Calibration:
    scores = np.clip(predictions, *scale)
    radius *= 1 + 1e-9  # Scores come in steps, so errors tie with the radius, and rounding must not lose them.
    return Calibration(scores, np.clip(scores - radius, *scale), np.clip(scores + radius, *scale))


def constant_predictions(expert: ArrayLike, task: Codes) -> Floats:
    """What a judge is up against: the median of the experts' scores in the other folds of tasks."""
    scores = per_cell(expert, len(task), "expert")
    scored = ~np.isnan(scores)
    fold = task % FOLDS
    if len(np.unique(fold[scored])) < 2:
        fold = np.cumsum(scored) % FOLDS
    return np.array([np.median(scores[scored & (fold != held)]) for held in range(FOLDS)])[fold]
