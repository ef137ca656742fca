"""Where the points went, by criterion, check and rule. No model is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from judge.analysis.audit.baselines import scale_of
from judge.analysis.cell_reasons import reasons_of
from judge.analysis.standing import cells_of
from judge.analysis.table import ScoreTable, pass_line
from judge.messages import joined
from judge.scoring import gives_zero
from judge.stats import Mask
from judge.workspace import ExpertScore, RunInfo, Verdict

LossKind = Literal["criterion", "check", "rule"]


@dataclass(frozen=True)
class FailedCell:
    run: str
    system: str
    task_id: str
    trial: int
    reason: str
    quote: str = ""


@dataclass(frozen=True)
class PointsLost:
    """`points` is what it takes from the run's mean. A check's points are among its criteria's; a rule's are not."""

    run: str
    kind: LossKind
    name: str
    basis: Literal["judge", "experts"]
    cells: int
    points: float
    by_system: dict[str, int]
    worst: FailedCell


def pass_mark(table: ScoreTable) -> float:
    """A run's pass line, on its own scale."""
    low, high = scale_of(table)
    return low + (high - low) * pass_line(table.info) / 100


def failed_cells(table: ScoreTable) -> Mask:
    marks = {name: pass_mark(part) for name, part in table.by_run.items()}
    return np.asarray(table.scorable & (table.score < [marks[run] for run in table.run]))


def points_lost(table: ScoreTable) -> list[PointsLost]:
    """Of one run, rules and checks before criteria: by its judge, or by its experts where no judge gave a score."""
    by_judge = not np.isnan(table.judged).all()
    scores = table.judged if by_judge else table.experts
    counted = table.scorable & ~np.isnan(scores)
    top = scale_of(table).high
    points: dict[tuple[LossKind, str], float] = defaultdict(float)
    systems: dict[tuple[LossKind, str], Counter[str]] = defaultdict(Counter)
    worst: dict[tuple[LossKind, str], tuple[float, FailedCell]] = {}
    for cell in cells_of(table.where(counted & (scores < top))):
        records = [cell.verdict] if by_judge else [each for each in cell.experts if each.final_score is not None]
        losses = [each for record in records for each in _losses(record, table.info, top) if each[2] > 0]
        for kind, name, lost, why in losses:
            points[kind, name] += lost / len(records) / int(counted.sum())
            if lost > worst.get((kind, name), (0,))[0]:
                worst[kind, name] = (
                    lost,
                    FailedCell(*cell.verdict.key, why or reasons_of(cell, table.info.rubric, most=1).why),
                )
        for cause in {each[:2] for each in losses}:
            systems[cause][cell.verdict.system] += 1
    return [
        PointsLost(
            *(table.info.name, *cause, "judge" if by_judge else "experts", systems[cause].total(), lost),
            *(dict(systems[cause].most_common()), worst[cause][1]),
        )
        for cause, lost in sorted(points.items(), key=lambda pair: (pair[0][0] == "criterion", -pair[1]))
    ]


def _losses(record: Verdict | ExpertScore, run: RunInfo, top: float) -> Iterator[tuple[LossKind, str, float, str]]:
    """The criteria share what the raw score lacks, and the rules share the rest. A zero takes it all."""
    raw = top if record.raw_score is None or gives_zero(record.rules) else record.raw_score
    verdict = record if isinstance(record, Verdict) else None
    for rule in record.rules:
        yield "rule", rule, (raw - (record.final_score or 0)) / len(record.rules), verdict.said if verdict else ""
    parts, deductions = run.rubric.components if run.rubric else {}, verdict.deductions if verdict else []
    worth = {name: part.weight / (part.high - part.low) for name, part in parts.items()}
    taken = sum((Counter(each.points) for each in deductions), Counter[str]())
    given = {
        name: (parts[name].high if name in parts else top) - points
        for name, points in record.components.items()
        if points is not None
    }
    lacks = {name: max(lack, 0) * worth.get(name, 1) for name, lack in ({**taken} | given).items()}
    whole, reasons = sum(lacks.values()), verdict.proposal.reasons if verdict and verdict.proposal else {}
    for name, lack in lacks.items() if whole else [("total", 1)]:
        yield "criterion", name, (top - raw) * lack / (whole or 1), reasons.get(name, "")
    for each in deductions:  # In a cell that passes or fails they have no points, and share alike.
        lack = sum(points * worth.get(name, 1) for name, points in each.points.items())
        share = lack / whole if taken and whole else (record.final_score == 0) / len(deductions)
        yield "check", each.check, (top - raw) * share, joined(": ", filter(None, [each.subject, each.said]))
