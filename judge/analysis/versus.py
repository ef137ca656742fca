"""Judges against each other on the same cells: which errs least once calibrated, and at what cost."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from judge.analysis.labels import labels_of
from judge.analysis.loading import under
from judge.analysis.metrics import features_of, model_columns, taught_cells
from judge.analysis.table import ScoreTable, codes_of
from judge.errors import listed
from judge.messages import _, joined
from judge.stats import FEWEST_ERRORS, Statistic, contest, held_out
from judge.workspace import JudgeInfo

# A judge that nobody named must have scored this share of the cells, or it would shrink everybody's test.
LEAST_SHARE = 0.8


@dataclass(frozen=True)
class Versus:
    """`mae` is the calibrated error of `a` less that of `b`. `better` is null where that may be chance."""

    a: str
    b: str
    n: int
    mae: Statistic
    better: str | None


@dataclass(frozen=True)
class Contender:
    """`cost_per_1000` is in US dollars for 1,000 cells, and null where it is unknown."""

    mae: float
    behind: Statistic | None  # its error less the best judge's
    cost_per_1000: float | None
    clearly_worse: bool


@dataclass(frozen=True)
class JudgeChoice:
    """`judges` has the likeliest `best` first. `cheapest` costs least of those that no other beats beyond chance."""

    n: int
    best: str
    cheapest: str | None
    judges: dict[str, Contender]
    verdict: str


def compare_judges(
    pool: ScoreTable, judges: Mapping[str, JudgeInfo], all_named: bool
) -> tuple[list[Versus], JudgeChoice | None]:
    """Only random scores count: cells that were picked where one judge looked wrong would favour the others."""
    if len(judges) < 2:
        return [], None
    scores = labels_of(pool).scores
    scores[taught_cells(pool, list(judges.values()))] = np.nan
    has_score = {name: ~np.isnan(under(pool, judge).judged) for name, judge in judges.items()}
    counts = {name: int((has & ~np.isnan(scores)).sum()) for name, has in has_score.items()}
    names = [name for name in judges if all_named or counts[name] >= LEAST_SHARE * max(counts.values())]
    rows = np.all([has_score[name] for name in names], axis=0) & ~pool.proved_zero
    expert = scores[rows]
    n = int((~np.isnan(expert)).sum())
    if n < FEWEST_ERRORS or len(names) < 2:
        why = Statistic(reason=_("it needs random scores of {n} cells that all the judges scored", n=FEWEST_ERRORS))
        return [Versus(a, b, n, why, None) for a, b in combinations(names, 2)], None

    system, task = (codes_of(labels[rows]) for labels in (np.array(pool.system_names(), object), pool.task))
    tables = [features_of(pool, [judges[name]], model_columns(pool, [judges[name]]))[rows] for name in names]
    predictions = [held_out(table, expert, system, task, pool.info.scale) for table in tables]
    found = contest(predictions, expert, task)
    versus = [
        Versus(names[a], names[b], n, mae, names[a] if found.beats(a, b) else names[b] if found.beats(b, a) else None)
        for (a, b), mae in found.differences.items()
    ]
    contenders = {
        names[place]: Contender(
            found.errors[place],
            found.gap(place, found.best) if place != found.best else None,
            _cost(pool, judges[names[place]]),
            found.is_beaten(place),
        )
        for place in dict.fromkeys([found.best, *found.ranking])
    }
    costs = {name: each.cost_per_1000 for name, each in contenders.items() if not each.clearly_worse}
    priced = {name: cost for name, cost in costs.items() if cost is not None}
    best, cheapest = names[found.best], min(priced, key=priced.__getitem__, default=None)
    return versus, JudgeChoice(n, best, cheapest, contenders, _verdict(contenders, cheapest))


def _cost(pool: ScoreTable, judge: JudgeInfo) -> float | None:
    """What the verdicts cost when they were made; a cell that needed no call is free."""
    own = under(pool, judge)
    costs = own.judge_cost[~np.isnan(own.judged)]
    return None if judge.kind == "imported" or np.isnan(costs).any() else 1000 * float(costs.mean())


def _verdict(judges: Mapping[str, Contender], cheapest: str | None) -> str:
    best, *close = (name for name, each in judges.items() if not each.clearly_worse)
    if not close:
        return _("{best} is the best judge, beyond chance.", best=best)
    said = [_("{best} is first here, but that may be luck.", best=best)]
    if any(judges[name].mae < judges[best].mae for name in close):
        said.append(_("It did not err least, but over the whole run it is closest to what all the scores suggest."))
    said.append(_("These are not clearly worse: {others}.", others=listed(close, 5)))
    if cheapest:
        cost = judges[cheapest].cost_per_1000
        said.append(_("The cheapest of them is {name}, at ${cost:.2f} for 1,000 cells.", name=cheapest, cost=cost))
    return joined(" ", said)
