"""Whether a choice of cells looks random."""

from math import sqrt

import numpy as np

from judge.stats.agreement.association import midranks
from judge.stats.calibration.cells import Codes, Floats, Mask


def rank_sum_z(values: Floats, chosen: Mask, strata: Codes) -> float:
    """How many standard errors the chosen rows rank above the rest of their strata (van Elteren 1960).

    >>> round(rank_sum_z(np.arange(40.0), np.arange(40) < 10, np.zeros(40, int)), 2)
    -4.69
    """
    total = variance = 0.0
    for stratum in np.unique(strata[chosen]):
        rows = strata == stratum
        size, taken = int(rows.sum()), int(chosen[rows].sum())
        ranks = midranks(values[rows]) / (size + 1) - 0.5
        total += float(ranks[chosen[rows]].sum())
        variance += float(ranks.var()) * taken * (size - taken) / max(size - 1, 1)
    return total / sqrt(variance) if variance > 1e-12 else 0.0
