"""Bayesian ridge regression with shrunken task effects, and its exact leave-one-out predictions.

How much each block of regressors may matter is not tuned: the fit averages over a fixed grid of prior variances,
weighted by marginal likelihood. Leaving a cell out has a closed form for the predictions and for those weights too
(Rasmussen and Williams 2006, section 5.4.2), so no held-out score leaks into its own prediction by any route.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.stats.calibration.cells import Codes, Floats

# Points of the grid are fitted together, as many as fill an array of this size.
MOST_NUMBERS = 1_000_000


class RegressorGroup(NamedTuple):
    """Regressors that share a prior variance, and the values that it may take, as multiples of the noise variance."""

    columns: NDArray[Any]  # numbers, or a mask
    variances: Sequence[float]
    odds: Sequence[float] = ()  # the prior weight of each variance; by default they are equal


@dataclass(frozen=True)
class Regression:
    """`predictions` has a value for every cell; a cell that experts scored gets the one made without it."""

    predictions: Floats
    coefficients: Floats


class _CandidateFits(NamedTuple):
    """Each has a row for every point of the grid."""

    evidence: Floats
    coefficients: Floats
    task_effects: Floats
    evidence_without: Floats
    errors_without: Floats


def regress(
    blocks: Sequence[RegressorGroup], target: Floats, task: Codes, task_variances: Sequence[float]
) -> Regression:
    """Fit on the rows where `target` is not NaN. The first coefficient is the intercept."""
    scored = ~np.isnan(target)
    design = np.column_stack([np.ones(scored.sum()), *(block.columns[scored] for block in blocks)])
    centre, spread = target[scored].mean(), target[scored].std()
    if spread <= 1e-12 * abs(centre):
        return Regression(np.full(len(target), centre), np.r_[centre, np.zeros(design.shape[1] - 1)])
    tasks, scored_task = np.unique(task[scored], return_inverse=True)
    if len(tasks) == scored.sum() and len(np.unique(task)) == len(task):
        task_variances = [0.0]
    standard = (target[scored] - centre) / spread
    precisions = _precisions(blocks)
    batches = np.array_split(precisions, min(len(precisions), 1 + len(precisions) * design.size // MOST_NUMBERS))
    fits = [_fits(design, standard, scored_task, variance, batch) for variance in task_variances for batch in batches]
    evidence, coefficients, effects, evidence_without, errors = map(np.concatenate, zip(*fits, strict=True))
    prior = np.tile(_log_prior(blocks), len(task_variances))
    weights = _normalised(evidence + prior)
    averaged = spread * weights @ coefficients
    averaged[0] += centre
    task_effects = np.zeros(task.max() + 1)
    task_effects[tasks] = spread * weights @ effects
    predictions = averaged[0] + task_effects[task]
    slopes = np.split(averaged[1:], np.cumsum([block.columns.shape[1] for block in blocks[:-1]], dtype=int))
    for block, own in zip(blocks, slopes, strict=True):
        predictions += np.einsum("ij,j->i", block.columns, own)  # Unlike `@`, this does not copy a mask into floats.
    predictions[scored] = target[scored] - spread * (_normalised(evidence_without + prior[:, None]) * errors).sum(
        axis=0
    )
    return Regression(predictions, averaged)


def _precisions(blocks: Sequence[RegressorGroup]) -> Floats:
    """A row for each point of the grid: the prior precision of every coefficient but the intercept."""
    used = [block for block in blocks if block.columns.shape[1]]
    grid = np.array(list(product(*(block.variances for block in used))))
    return np.repeat(1 / grid, [block.columns.shape[1] for block in used], axis=1)


def _log_prior(blocks: Sequence[RegressorGroup]) -> Floats:
    """For each point of the grid."""
    odds = (block.odds or [1.0] * len(block.variances) for block in blocks if block.columns.shape[1])
    return np.log(list(product(*odds))).sum(axis=1)


def _fits(design: Floats, target: Floats, task: Codes, task_variance: float, precisions: Floats) -> _CandidateFits:
    size, width = design.shape
    # Task effects are integrated out in closed form, so their number costs nothing.
    counts = np.bincount(task)
    pull = task_variance / (1 + task_variance * counts)
    sums = np.zeros((len(counts), width))
    np.add.at(sums, task, design)
    target_sums = np.bincount(task, target)
    whitened = design - (pull[:, None] * sums)[task]
    whitened_target = target - (pull * target_sums)[task]
    gram, moment = design.T @ whitened, whitened.T @ target

    posteriors = np.repeat(gram[None], len(precisions), axis=0)
    slopes = np.arange(1, width)
    posteriors[:, slopes, slopes] += precisions
    volumes = np.linalg.slogdet(posteriors)[1] - np.log(precisions).sum(axis=1) + np.log1p(task_variance * counts).sum()
    covariances = np.linalg.inv(posteriors)
    coefficients = covariances @ moment
    residuals = whitened_target - coefficients @ whitened.T
    certainty = np.maximum(1 - pull[task] - np.einsum("gij,ij->gi", whitened @ covariances, whitened), 1e-12)
    misfit = np.maximum(residuals @ target, 1e-12)
    misfit_without = np.maximum(misfit[:, None] - residuals**2 / certainty, 1e-9 * misfit[:, None])
    return _CandidateFits(
        evidence=-(volumes + (size - 1) * np.log(misfit)) / 2,
        coefficients=coefficients,
        task_effects=pull * (target_sums - coefficients @ sums.T),
        evidence_without=-(volumes[:, None] + np.log(certainty) + (size - 2) * np.log(misfit_without)) / 2,
        errors_without=residuals / certainty,
    )


def _normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max(axis=0))
    return weights / weights.sum(axis=0)
