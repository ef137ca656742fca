"""Systems by criteria."""

from collections.abc import Mapping
from dataclasses import dataclass

from judge.analysis.estimation import Basis, estimate
from judge.analysis.metrics import Metric
from judge.analysis.table import ScoreTable
from judge.stats import over_tasks


@dataclass(frozen=True)
class CriterionFigure:
    """A calibrated value has the interval of `judge estimate --criterion`; any other, that over tasks in general."""

    value: float
    low: float
    high: float
    basis: Basis


def criteria_of(systems: Mapping[str, ScoreTable]) -> dict[str, dict[str, CriterionFigure]]:
    """By system and criterion. A criterion that nobody scored is left out."""
    return {
        system: {name: figure for name in table.criteria if (figure := _figure(table, Metric(name, criterion=name)))}
        for system, table in systems.items()
    }


def _figure(table: ScoreTable, metric: Metric) -> CriterionFigure | None:
    found = estimate(table, metric)
    if not found.n or table.proved_zero[found.counted].all():
        return None
    interval = found.interval if found.fit else None
    interval = interval or over_tasks(found.run.values, table.task_code[found.counted], found.run.scale)
    return CriterionFigure(interval.value, interval.low, interval.high, found.basis)
