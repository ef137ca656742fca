"""Each judge's own mean for each product, beside how well it agrees with the experts."""

from dataclasses import dataclass

import numpy as np

from judge.analysis.agreement import JudgeAgreement, agree
from judge.analysis.figures.ranking import Figures
from judge.analysis.loading import under
from judge.errors import InputError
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
    agreements, found = _agreements(figures), dict[str, JudgeMeans]()
    for product, table in figures.systems.items():
        latest = {judge.name: judge for judge in reversed(table.store.judges(table.info.name))}
        for name, judge in (latest | ({table.judge.name: table.judge} if table.judge else {})).items():
            scores = under(table, judge).judged[table.status != "na"]
            if count := int((~np.isnan(scores)).sum()):
                own = found.setdefault(name, JudgeMeans(judge, {}, {}, agreements.get(name)))
                own.means[product], own.cells[product] = float(np.nanmean(scores)), count
    return sorted(
        found.values(),
        key=lambda each: (-((each.agreement and each.agreement.total.spearman.value) or -2), each.judge.name),
    )


def _agreements(figures: Figures) -> dict[str, JudgeAgreement]:
    try:
        table = figures.table
        return agree(table.store, list(table.runs)).judges if (table.source == "experts").any() else {}
    except InputError:
        return {}
