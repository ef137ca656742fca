"""Estimates of the runs that have enough random experts' scores."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judge.analysis.agreement import trust_of
from judge.analysis.estimates import FEWEST_MEASURED, Fitted, fit_estimate
from judge.analysis.labels import labels_of
from judge.analysis.pools import Pool, load_pool
from judge.analysis.standing import Standing
from judge.errors import InputError
from judge.scoring import GOOD_SCORE
from judge.stats import Estimate, Floats, Mask, Trust, estimate
from judge.workspace import CellKey, Store


@dataclass(frozen=True)
class PooledRuns:
    """Runs of one judge. `fitted` is None where they have too few random scores to publish an estimate."""

    pool: Pool
    fitted: Fitted | None

    @cached_property
    def trust(self) -> tuple[Trust, str]:
        return trust_of(self.pool)

    @cached_property
    def _row_of(self) -> dict[CellKey, int]:
        return {key: row for row, key in enumerate(self.pool.keys)}

    def rows(self, keys: Sequence[CellKey]) -> Mask | None:
        """These cells in the estimate. None where it cannot speak for them: none had a chance of an expert's score."""
        if not self.fitted:
            return None
        rows = np.zeros(len(self.pool.cells), dtype=bool)
        rows[[self._row_of[key] for key in keys if key in self._row_of]] = True
        return rows if (self.fitted.chances[rows] != 0).any() else None

    @cached_property
    def above_zero(self) -> Estimate:
        return self._share(lambda scores: scores > 0)

    @cached_property
    def good(self) -> Estimate:
        return self._share(lambda scores: scores >= GOOD_SCORE)

    def _share(self, holds: Callable[[Floats], Mask]) -> Estimate:
        """The share of cells whose experts' score would meet a test, estimated as the mean is."""
        assert self.fitted
        pool, labels = self.pool, self.fitted.labels
        met, exact = (np.where(np.isnan(each), np.nan, holds(each)) for each in (labels.scores, labels.exact))
        features = pool.blind_features()
        return estimate(features, met, pool.systems, pool.task, self.fitted.chances, exact=exact, scale=(0, 1))


def pool_runs(store: Store, standings: Sequence[Standing], judge: str | None) -> dict[str, PooledRuns]:
    """By run. All are pooled, as `judge estimate` would pool them, unless they share no judge."""
    by_judge: dict[str, list[Standing]] = defaultdict(list)
    for standing in standings:
        if standing.judge:
            by_judge[f"{standing.judge.name}@{standing.judge.sha256}"].append(standing)
    judged = [standing for standing in standings if standing.judge]
    if len(by_judge) > 1 and (together := _pooled(store, judged, judge)) and together.fitted:
        return dict.fromkeys(together.pool.names, together)
    apart = (_pooled(store, own, name) for name, own in by_judge.items())
    return {run: each for each in apart if each for run in each.pool.names}


def _pooled(store: Store, standings: Sequence[Standing], judge: str | None) -> PooledRuns | None:
    if not any(cell.experts for standing in standings for cell in standing.cells):
        return None
    try:
        pool = load_pool(store, [standing.run.name for standing in standings], [judge] if judge else [])
    except InputError:
        return None
    with suppress(InputError):
        if labels_of(pool, None).count >= FEWEST_MEASURED:
            return PooledRuns(pool, fit_estimate(pool))
    return PooledRuns(pool, None)
