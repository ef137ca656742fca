"""Predict people's votes from a judge's, by Bayesian logistic regression.

The terms are the judge's vote, the gap between its own ratings of the two systems, any traits of the battle, and an
effect for each system. The effects hold what the judge gets wrong about a system. How large they are is unknown, so
the fit is averaged over a grid of sizes, each weighted by its evidence under Laplace's approximation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import expit, logit, softmax

from judge.stats.calibration.cells import Floats, Mask
from judge.stats.ratings.battles import NEWTON_STEPS, TOLERANCE, Battles, bradley_terry, laplacian

# All priors are in log odds, where 1 is 174 Elo. The effects' standard deviation has a half-Cauchy prior.
EFFECT_SIZES = np.geomspace(0.04, 2.5, 13)
EFFECT_SCALE = 0.5
# A judge may be fair to most systems and far off on a few, such as its own family. The intervals allow for it.
OUTLIER_SHARE, OUTLIER_SD = 0.05, 0.75
# The mean and standard deviation of the weight of the judge's vote, and of its gap: it helps, but may well not.
JUDGE_PRIOR = 0.5, 1.0
TRAIT_SD = 0.5
# The judge says nothing of the gap between systems that it never compared.
UNSEEN_SD = 1.5
# Until this many votes say otherwise, they are taken to vary as coin tosses do.
PRIOR_VOTES = 10


@dataclass(frozen=True)
class PredictedVotes:
    """`outcomes` are people's where they voted, and predictions elsewhere.

    `covariance` is what the predictions add to the variance of the systems' total wins.
    """

    outcomes: Floats
    covariance: Floats


@dataclass(frozen=True)
class _Posterior:
    mean: Floats
    covariance: Floats
    log_evidence: float


def predict_votes(battles: Battles, judge: Floats, people: Floats, traits: Floats, proved: Mask) -> PredictedVotes:
    """`judge` and `people` are outcomes, NaN where there is no vote. `traits` has a column for each, from -1 to 1.

    Where the judge's outcome is `proved`, it needs no prediction and teaches nothing about the judge.
    """
    judged, voted = ~np.isnan(judge), ~np.isnan(people) & ~proved
    seen = battles.where(judged)
    gap = battles.design @ bradley_terry(seen, judge[judged])[0]
    vote = 2 * np.where(judged, judge, expit(gap)) - 1
    terms = hstack([csr_array(np.column_stack([vote, gap, traits])), battles.design], format="csr")

    is_effect = np.arange(terms.shape[1]) >= 2 + traits.shape[1]
    mean, covariance = np.zeros(len(is_effect)), np.diag(~is_effect * TRAIT_SD**2)
    mean[:2], covariance[[0, 1], [0, 1]] = JUDGE_PRIOR[0], JUDGE_PRIOR[1] ** 2
    # A judge that often votes by place or by chance understates every gap, so small gaps may need a large weight.
    covariance[1, 1] += 2 * EFFECT_SCALE**2 / max(np.mean(gap**2), TOLERANCE)
    covariance[np.ix_(is_effect, is_effect)] = UNSEEN_SD**2 * seen.linked

    known, outcomes = terms[voted], people[voted]
    pilot = _fit(known, outcomes, 1, mean, covariance + np.diag(is_effect * EFFECT_SCALE**2), mean)
    dispersion = _dispersion(battles.where(voted), known, outcomes, pilot)
    fits, wary_fits = [], []
    for size in EFFECT_SIZES:
        prior = covariance + np.diag(is_effect * size**2)
        fits.append(_fit(known, outcomes, dispersion, mean, prior, pilot.mean))
        prior += np.diag(is_effect * _outlier_variances(fits[-1], mean, prior))
        wary_fits.append(_fit(known, outcomes, dispersion, mean, prior, fits[-1].mean))
    size_prior = EFFECT_SIZES / (1 + (EFFECT_SIZES / EFFECT_SCALE) ** 2)
    shares = softmax(np.log(size_prior) + [fit.log_evidence for fit in fits])
    weights = shares @ np.array([fit.mean for fit in fits])
    errors = [fit.covariance + np.outer(fit.mean - weights, fit.mean - weights) for fit in wary_fits]

    predicted = np.where(proved, judge, expit(terms @ weights))
    slope = np.where(voted | proved, 0, predicted * (1 - predicted))
    sensitivity = (battles.design.T @ terms.multiply(slope[:, None])).toarray()
    # The votes that were not cast vary twice: around their predictions, and from one set of tasks to another.
    noise = 2 * dispersion * laplacian(battles.wins(slope, slope))
    completed = np.where(np.isnan(people), predicted, people)
    return PredictedVotes(completed, sensitivity @ np.tensordot(shares, errors, 1) @ sensitivity.T + noise)


def _fit(
    terms: csr_array, outcomes: Floats, dispersion: float, mean: Floats, prior: Floats, start: Floats
) -> _Posterior:
    precision, weights = np.linalg.inv(prior), start.copy()
    for _ in range(NEWTON_STEPS):
        odds = terms @ weights
        information = _information(terms, expit(odds)) / dispersion + precision
        gradient = terms.T @ (outcomes - expit(odds)) / dispersion - precision @ (weights - mean)
        step = np.linalg.solve(information, gradient)
        weights += step / max(1, np.abs(step).max())
        if step @ gradient < TOLERANCE:
            break
    likelihood = np.sum(outcomes * odds - np.logaddexp(0, odds)) / dispersion
    penalty = (weights - mean) @ precision @ (weights - mean) + np.linalg.slogdet(prior @ information)[1]
    return _Posterior(weights, np.linalg.inv(information), likelihood - penalty / 2)


def _information(terms: csr_array, chance: Floats) -> Floats:
    return np.asarray((terms.T @ terms.multiply((chance * (1 - chance))[:, None])).toarray())


def _dispersion(battles: Battles, terms: csr_array, outcomes: Floats, fit: _Posterior) -> float:
    """The votes' variance over that of coin tosses. Ties lower it, and votes that share a task raise it."""
    chance = expit(terms @ fit.mean)
    fitted_share = np.trace(fit.covariance @ _information(terms, chance)) / len(outcomes)
    observed = np.trace(battles.scatter(outcomes - chance)) / 2
    expected = np.sum(chance * (1 - chance)) * (1 - fitted_share)
    return float((observed + PRIOR_VOTES / 4) / (expected + PRIOR_VOTES / 4))


def _outlier_variances(fit: _Posterior, mean: Floats, prior: Floats) -> Floats:
    """What to add to each weight's prior variance: that of an outlier, times the chance that the weight is one."""
    precision = np.linalg.inv(prior)
    score = precision @ (fit.mean - mean)
    variance = 1 / (OUTLIER_SD**-2 + np.diag(precision - precision @ fit.covariance @ precision))
    log_bayes_factor = (score**2 * variance + np.log(variance / OUTLIER_SD**2)) / 2
    return np.asarray(OUTLIER_SD**2 * expit(logit(OUTLIER_SHARE) + log_bayes_factor))
