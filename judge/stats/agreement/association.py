"""How closely a judge's scores follow the experts' mean."""

from dataclasses import dataclass, field

import numpy as np

from judge.messages import _
from judge.stats.agreement.resampling import Statistic, Undefined, jackknife
from judge.stats.calibration.cells import Codes, Floats

CORRELATION = (-1, 1)
# Standard errors of Fisher's z for normal scores, times the root of the sample (Fieller, Hartley and Pearson 1957).
PEARSON_SPREAD, SPEARMAN_SPREAD, KENDALL_SPREAD = 1.0, 1.03, 0.66
_SAME = 1e-12


@dataclass(frozen=True)
class Association:
    """Over the `n` cells that both scored. `bias` is the judge minus the experts; `kappa` has quadratic weights."""

    n: int
    pearson: Statistic
    spearman: Statistic
    kendall: Statistic
    mae: Statistic
    bias: Statistic
    kappa: Statistic
    judge_varies: bool = field(default=True, kw_only=True)


def association(judge: Floats, experts: Floats, task: Codes, *, with_kendall: bool = True) -> Association:
    """NaN is a gap on either side. Kendall's tau takes longer to import and compute than all the rest."""
    both = ~np.isnan(judge - experts)
    if not both.any():
        none = Statistic(reason=_("no cell has both a judge's and an expert's score"))
        return Association(0, none, none, none, none, none, none)
    pairs = task[both], judge[both], experts[both]
    return Association(
        n=int(both.sum()),
        pearson=jackknife(pearson, *pairs, bounds=CORRELATION, least_spread=PEARSON_SPREAD),
        spearman=jackknife(spearman, *pairs, bounds=CORRELATION, least_spread=SPEARMAN_SPREAD),
        kendall=jackknife(kendall, *pairs, bounds=CORRELATION, least_spread=KENDALL_SPREAD)
        if with_kendall
        else Statistic(),
        mae=jackknife(lambda a, b: np.abs(a - b).mean(), *pairs, bounds=(0, np.inf)),
        bias=jackknife(lambda a, b: (a - b).mean(), *pairs),
        kappa=jackknife(quadratic_kappa, *pairs, bounds=CORRELATION),
        judge_varies=bool(np.ptp(judge[both]) >= _SAME),
    )


def pearson(judge: Floats, experts: Floats) -> float:
    _need_variation(judge, experts)
    a, b = judge - judge.mean(), experts - experts.mean()
    return float(np.clip(a @ b / np.sqrt((a @ a) * (b @ b)), -1, 1))


def spearman(judge: Floats, experts: Floats) -> float:
    return pearson(midranks(judge), midranks(experts))


def kendall(judge: Floats, experts: Floats) -> float:
    """Tau-b, which allows for ties."""
    from scipy.stats import kendalltau

    _need_variation(judge, experts)
    return float(kendalltau(judge, experts, method="asymptotic").statistic)


def quadratic_kappa(judge: Floats, experts: Floats) -> float:
    """Cohen's (1968) kappa with quadratic weights, in the form that needs no categories and so takes means too.

    >>> round(quadratic_kappa(np.array([1.0, 2, 3, 3]), np.array([1.0, 2, 2, 3])), 3)
    0.8
    """
    by_chance = judge.var() + experts.var() + (judge.mean() - experts.mean()) ** 2
    if by_chance < 1e-18:
        raise Undefined(_("the judge and the experts gave one and the same score throughout"))
    return float(1 - ((judge - experts) ** 2).mean() / by_chance)


def midranks(values: Floats) -> Floats:
    place, counts = np.unique(values, return_inverse=True, return_counts=True)[1:]
    return (np.cumsum(counts) - (counts - 1) / 2)[place]


def _need_variation(judge: Floats, experts: Floats) -> None:
    if len(judge) < 3:
        raise Undefined(_("a correlation needs 3 cells with both scores, and there are {n}", n=len(judge)))
    if np.ptp(judge) < _SAME:
        raise Undefined(_("the judge gave every cell the same score"))
    if np.ptp(experts) < _SAME:
        raise Undefined(_("the experts gave every cell the same score"))
