"""The regressors made from a judge's scores. No expert's score is used here, so folds stay clean."""

from dataclasses import dataclass

import numpy as np

from judge.stats.calibration.cells import Codes, Floats

# With many judges, the leading principal components carry what a hundred labels can use.
MOST_DETAIL_COLUMNS = 24


@dataclass(frozen=True)
class Basis:
    """Turns scores into an overall level and details around it, the same way for any later run."""

    centre: Floats
    spread: Floats
    level_spread: float
    rotation: Floats

    def level_and_details(self, features: Floats) -> tuple[Floats, Floats]:
        level, departures = _split((features - self.centre) / self.spread)
        return level / self.level_spread, departures @ self.rotation


def standardised(columns: Floats) -> Floats:
    """A gap becomes its column's mean."""
    centre, spread = _centre_and_spread(columns)
    return np.nan_to_num((columns - centre) / spread)


def _centre_and_spread(features: Floats) -> tuple[Floats, Floats]:
    count = np.maximum((~np.isnan(features)).sum(axis=0), 1)
    centre = np.nansum(features, axis=0) / count
    spread = np.sqrt(np.nansum((features - centre) ** 2, axis=0) / count)
    spread[spread <= 1e-12 * np.abs(centre)] = np.inf  # A column that never varies says nothing.
    return centre, spread


def basis_for(features: Floats) -> Basis:
    centre, spread = _centre_and_spread(features)
    level, departures = _split((features - centre) / spread)
    variances, axes = np.linalg.eigh(departures.T @ departures / len(features))
    kept = np.flatnonzero(variances > 1e-9)[-MOST_DETAIL_COLUMNS:]
    rotation = axes[:, kept] / np.sqrt(variances[kept].sum() or 1)
    return Basis(centre, spread, float(level.std()) if level.std() > 1e-9 else 1.0, rotation)


def _split(standard: Floats) -> tuple[Floats, Floats]:
    level = np.nansum(standard, axis=1) / np.maximum((~np.isnan(standard)).sum(axis=1), 1)
    return level, np.nan_to_num(standard - level[:, None])


def shape_columns(level: Floats, features: Floats) -> Floats:
    """A bend, and a step each for cells that the judge scored all zero or not at all."""
    bend = (np.clip(level, -3, 3) ** 2 - 1) / 2
    unscored = np.isnan(features).all(axis=1)
    zero = (np.nan_to_num(features) == 0).all(axis=1) & ~unscored
    return np.column_stack([bend, 3.0 * zero, 3.0 * unscored])


def group_means(values: Floats, group: Codes) -> Floats:
    """Each row's group mean."""
    return (np.bincount(group, values) / np.maximum(np.bincount(group), 1))[group]


def row_means(table: Floats) -> Floats:
    """NaN for a row that holds nothing else. Rounded, so that equal means tie in a ranking."""
    counts = (~np.isnan(table)).sum(axis=1)
    return np.round(np.nansum(table, axis=1) / np.where(counts, counts, np.nan), 10)
