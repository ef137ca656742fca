"""A run's mean as the experts would have scored it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from judge.stats.calibration.cells import EarlierScores, cells_from, earlier_cells, per_cell
from judge.stats.estimation.completion import CompletedRun, complete
from judge.stats.estimation.intervals import Interval


@dataclass(frozen=True)
class Estimate(Interval):
    """The mean with its 95% interval, the same for each system, and what the experts' scores give on their own."""

    systems: dict[Any, Interval]
    experts_only: Interval
    _completion: CompletedRun = field(repr=False, compare=False)

    @property
    def label_saving(self) -> float | None:
        """About how many times more scores experts alone would need for this width; None once all are scored."""
        return (self.experts_only.width / self.width) ** 2 if self.width > 0 else None

    def labels_needed(self, width: float) -> int:
        """How many more random cells experts must score for an interval this wide, if errors stay as they are."""
        return self._completion.labels_needed(width)


def estimate(
    features: ArrayLike,
    expert: ArrayLike,
    systems: ArrayLike | None = None,
    tasks: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    *,
    exact: ArrayLike | None = None,
    scale: tuple[float, float] | None = None,
    earlier: EarlierScores | None = None,
) -> Estimate:
    """The mean that experts would have given these cells, with a 95% interval, overall and for each system.

    Cross-fitted prediction-powered inference (Zrnic and Candès 2024): calibrated scores stand in for the missing
    ones, and the held-out errors on the scored cells correct their mean. A poor judge widens the interval and does
    not bias it.

    The first four arguments and `scale` are those of `calibrate`. `probabilities` gives each row's chance of being
    chosen for experts, equal by default; give 0 to a row that was picked by hand, and its score is ignored. `exact`
    holds values that are beyond doubt, such as zeros that code proved, and NaN elsewhere. `earlier` is
    `(features, expert, systems, tasks)` of other runs under the same judge: their scores help to fit the model, and
    only this run's correct it, so the interval holds however unlike the runs are.

    >>> truth = np.arange(200.0) % 50
    >>> found = estimate(truth / 2 + 30, np.where(np.arange(200) % 7, np.nan, truth))
    >>> found.low < 24.5 < found.high
    True
    """
    cells = cells_from(features, expert, systems, tasks)
    if not len(cells):
        raise ValueError("an estimate needs at least one cell")
    known = per_cell(exact, len(cells), "exact")
    scored = ~np.isnan(cells.expert[np.isnan(known)])
    chances = per_cell(probabilities, len(cells), "probabilities", default=scored.mean() if len(scored) else 1.0)
    if ((chances < 0) | (chances > 1 + 1e-9)).any():
        raise ValueError("probabilities must lie between 0 and 1")
    run = complete(cells, np.minimum(chances, 1), known, scale, earlier_cells(earlier, cells, tasks))
    overall, several = run.mean(), len(cells.system_names) > 1
    by_system = {
        name: run.only(cells.system == code).mean() if several else overall
        for code, name in enumerate(cells.system_names)
    }
    return Estimate(overall.value, overall.low, overall.high, by_system, run.without_judge().mean(), run)
