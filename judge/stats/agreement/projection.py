"""Rank judges by how close each is to a model built from them all (Piironen and Vehtari 2017, the reference method).

A hundred scores are too few to order many similar judges by their own errors. The judges together predict the experts
better than any one does, and that prediction exists for every cell of the run, scored or not.
"""

import numpy as np

from judge.stats.calibration.cells import Floats
from judge.stats.calibration.regression import RegressorGroup, regress

# How far a judge's weight may stray from an equal share. Wide enough that one good judge can outvote a herd.
WEIGHT_VARIANCES = (0.1, 1.0, 10.0)


def distances_from_reference(predictions: Floats, expert: Floats) -> Floats:
    """Each judge's mean squared distance. `predictions` has a row for each judge; `expert` is NaN where unscored.

    >>> truth, noise = np.arange(60.0), np.random.default_rng(0).normal(size=(3, 60))
    >>> int(distances_from_reference(truth + [[4], [1], [4]] * noise, np.where(truth % 6, np.nan, truth)).argmin())
    1
    """
    consensus = predictions.mean(axis=0)
    departures = (predictions - consensus).T / (np.nanstd(expert) or 1)
    fit = regress([RegressorGroup(departures, WEIGHT_VARIANCES)], expert - consensus, np.arange(len(expert)), [0.0])
    reference = consensus + departures @ fit.coefficients[1:]
    return ((predictions - reference) ** 2).mean(axis=1)
