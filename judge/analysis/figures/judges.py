"""Each judge's own mean for each product, beside how well it agrees with the experts."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from judge.analysis.agreement import JudgeAgreement, agree
from judge.analysis.figures.ranking import Figures
from judge.analysis.standing import on_run_scale
from judge.errors import InputError
from judge.scoring import is_current
from judge.workspace import JudgeInfo


@dataclass(frozen=True)
class JudgeMeans:
    """`means` and `cells` are by product, on the runs' scale."""

    judge: JudgeInfo
    means: dict[str, float]
    cells: dict[str, int]
    agreement: JudgeAgreement | None


def judges_side_by_side(figures: Figures) -> list[JudgeMeans]:
    """The latest version of each judge. Those that follow the experts best come first."""
    store, judges = figures.store, dict[str, JudgeInfo]()
    name_of = {
        cell.verdict.key: name
        for name, each in figures.entrants.items()
        for cell in each.cells
        if cell.decided.status != "na"
    }
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for standing in figures.standings:
        run, states = standing.run, store.cells(standing.run.name)
        latest = {judge.name: judge for judge in reversed(store.judges(run.name))}
        for judge in (latest | ({standing.judge.name: standing.judge} if standing.judge else {})).values():
            judges.setdefault(judge.name, judge)
            for verdict in store.verdicts(run.name, judge, in_brief=True):
                score = on_run_scale(verdict, judge, run).final_score
                if score is not None and verdict.key in name_of and is_current(verdict, states[verdict.key]):
                    scores[judge.name][name_of[verdict.key]].append(score)
    agreements = _agreements(figures)
    found = [
        JudgeMeans(
            judges[name],
            {product: fmean(each) for product, each in own.items()},
            {product: len(each) for product, each in own.items()},
            agreements.get(name),
        )
        for name, own in scores.items()
    ]
    return sorted(
        found, key=lambda each: (-((each.agreement and each.agreement.total.spearman.value) or -2), each.judge.name)
    )


def _agreements(figures: Figures) -> dict[str, JudgeAgreement]:
    try:
        return agree(figures.store, [each.run.name for each in figures.standings]).judges if figures.pooled else {}
    except InputError:
        return {}
