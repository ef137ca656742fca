"""How far each expert's score lies from what the judge, the other scores and that expert's own habits predict."""

from dataclasses import dataclass, replace

import numpy as np

from judge.stats.calibration.cells import CellArrays, Floats
from judge.stats.calibration.design import row_means
from judge.stats.calibration.prediction import predict

# An expert's offset is shrunk as if they had this many more scores with none.
PRIOR_SCORES = 3
# The second fit takes no score for further than this many standard deviations from the first, so slips do not bend it.
MOST_PULL = 2.0


@dataclass(frozen=True)
class Surprises:
    """`expected` is made without the cell's own scores, and `adjusted` is each rating less its expert's offset."""

    expected: Floats
    adjusted: Floats
    deviation: float  # of the cells' mean adjusted rating from `expected`; a few slips do not move it


def surprises(cells: CellArrays, ratings: Floats, scale: tuple[float, float]) -> Surprises:
    """`ratings` has a row for each cell and a column for each expert, with NaN for a gap."""
    first = _after(predict(replace(cells, expert=row_means(ratings)), scale), ratings)
    reach = MOST_PULL * first.deviation or np.inf
    bounded = np.clip(row_means(first.adjusted), first.expected - reach, first.expected + reach)
    return _after(predict(replace(cells, expert=bounded), scale), ratings)


def robust_deviation(errors: Floats) -> float:
    """The standard deviation that normal errors of this median size would have."""
    return float(np.nanmedian(np.abs(errors))) / 0.6745


def _after(expected: Floats, ratings: Floats) -> Surprises:
    errors = ratings - expected[:, None]
    others = np.nansum(errors, axis=0) - np.nan_to_num(errors)
    adjusted = ratings - others / ((~np.isnan(errors)).sum(axis=0) - 1 + PRIOR_SCORES)
    return Surprises(expected, adjusted, robust_deviation(row_means(adjusted) - expected))
