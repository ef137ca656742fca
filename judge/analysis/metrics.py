"""What a figure is the mean of: the total, a criterion, or whether a score meets a test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from judge.analysis.loading import under
from judge.analysis.table import ScoreTable
from judge.errors import InputError, listed
from judge.importing import criterion_named, is_total
from judge.stats import Floats, Mask
from judge.workspace import ExpertScore, JudgeInfo, Ruling, cell_mark


@dataclass(frozen=True)
class Metric:
    """The mean of a criterion, or of the total where that is None; with `test`, the share of scores that meet it.

    Estimates are kept under the name, so two different tests need two names. A metric of anything but scores, such
    as a judge's tags, is a subclass with its own `judged`, `given`, `proved`, `features` and `scale`.
    """

    name: str
    test: Callable[[Floats], Mask] | None = field(default=None, compare=False)
    criterion: str | None = None
    needs_points: bool = field(default=False, compare=False)  # an expert's pass or fail does not tell it

    def judged(self, table: ScoreTable) -> Floats:
        """The judge's score of each cell, before the test."""
        if self.criterion is None:
            return table.judged
        return np.where(np.isnan(table.judged), np.nan, table.components.get(self.criterion, np.nan))

    def given(self, record: ExpertScore | Ruling) -> float | None:
        """One person's score, before the test."""
        if self.criterion is None:
            return record.final_score
        return None if isinstance(record, Ruling) else record.components.get(self.criterion)

    def proved(self, table: ScoreTable) -> Floats:
        """The scores that need no expert, which are the zeros that code proved; NaN for the other cells."""
        lowest = (self.score_scale(table) or (0, 0))[0] if self.criterion else 0.0
        return np.where(table.proved_zero, np.nan_to_num(self.judged(table), nan=lowest), np.nan)

    def features(self, table: ScoreTable) -> Floats:
        """What a model predicts it from."""
        judges = [table.judge, *table.panel]
        return features_of(table, judges, model_columns(table, judges))

    def tested(self, scores: Floats) -> Floats:
        return scores if self.test is None else np.where(np.isnan(scores), np.nan, self.test(scores))

    def scale(self, table: ScoreTable) -> tuple[float, float] | None:
        return (0, 1) if self.test else self.score_scale(table)

    def score_scale(self, table: ScoreTable) -> tuple[float, float] | None:
        if self.criterion is None or not table.info.rubric:
            return table.info.scale
        parts = [run.rubric.components.get(self.criterion) if run.rubric else None for run in table.runs.values()]
        ranges = {(part.low, part.high) if part else None for part in parts}
        return ranges.pop() if len(ranges) == 1 else None


TOTAL = Metric("total", needs_points=True)


def metric_named(table: ScoreTable, name: str | None) -> Metric:
    """The criterion that a user named, or else the total."""
    found = criterion_named(name, table.criteria) if name else None
    if name and not found and not is_total(name):
        raise InputError(
            f"--criterion {name}: {listed(table.runs)} has no such; use {listed([*table.criteria, 'total'])}."
        )
    return Metric(found, criterion=found) if found else TOTAL


def model_columns(table: ScoreTable, judges: Sequence[JudgeInfo | None]) -> list[str | None]:
    """What a model is given of each judge. A total that is only the mean of the criteria would add nothing."""

    def is_mean(own: ScoreTable) -> bool:
        has_parts = np.any([~np.isnan(points) for points in own.components.values()], axis=0)
        return bool((has_parts & ~own.has_rubric & (own.judge_rules == ""))[~np.isnan(own.judged)].all())

    has_rubric = any(run.rubric for run in table.runs.values())
    without_total = table.criteria and not has_rubric and all(is_mean(under(table, judge)) for judge in judges)
    return [*table.criteria] if without_total else [*table.criteria, None]


def features_of(table: ScoreTable, judges: Sequence[JudgeInfo | None], columns: Sequence[str | None]) -> Floats:
    tables = [under(table, judge) for judge in judges]
    return np.column_stack([Metric("", criterion=column).judged(own) for own in tables for column in columns])


def signals_of(table: ScoreTable) -> Floats | None:
    """The judges' further numbers for each cell, such as how much of a fact's wording the answer has."""
    columns = [each for own in (table, *(under(table, j) for j in table.panel)) for each in own.signals.values()]
    return np.column_stack(columns) if columns else None


def taught_cells(table: ScoreTable, judges: Sequence[JudgeInfo | None] = ()) -> Mask:
    """The cells whose scores `judge align` made one of these judges from; by default, one of the table's."""
    judges = judges or [*table.judges.values(), *table.panel]
    if not (marks := {mark for judge in judges if judge for mark in judge.config.get("taught", ())}):
        return np.zeros(len(table), bool)
    return np.array([cell_mark(*cell) in marks for cell in zip(table.task_id, table.output, strict=True)], bool)
