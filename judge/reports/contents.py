"""Gather what a report says from the store."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from judge.analysis import (
    FEWEST_ROUGH,
    Figures,
    Ratings,
    ScoreTable,
    cells_of,
    estimate,
    estimate_notes,
    pass_line,
    rate_systems,
    table_notes,
)
from judge.errors import InputError
from judge.messages import _
from judge.reports.blocks import ReportSection
from judge.reports.cell_rows import cells_for_reading, values_of
from judge.reports.leaderboard import leaderboard_section
from judge.reports.ratings import ratings_section
from judge.reports.sections import run_section
from judge.scoring import breakdowns, pass_fail_top
from judge.workspace import Workspace, brief


@dataclass(frozen=True)
class Report:
    """A `private` one adds the questions, the answers and the reasons of that workspace, which may quote the gold."""

    figures: Figures
    private: Workspace | None = None

    @property
    def title(self) -> str:
        names = ", ".join(self.figures.whole.runs) + (f" ({self.figures.module})" if self.figures.module else "")
        return _("Evaluation report: {runs}", runs=names)

    @cached_property
    def extras(self) -> dict[str, dict[str, Any]]:
        """Each run's estimate, its pass^k and its needle outcomes, where it has them."""
        return {name: _breakdowns(table) | _estimate(table) for name, table in self.figures.table.by_run.items()}

    @cached_property
    def ratings(self) -> Ratings | None:
        """Of the runs' votes on pairs, if any count. They are not split by module."""
        with suppress(InputError):
            return (
                None if self.figures.module else rate_systems(self.figures.whole.store, list(self.figures.whole.runs))
            )
        return None

    @property
    def has_only_votes(self) -> bool:
        return bool(self.ratings and np.isnan(self.figures.table.score).all())

    @cached_property
    def boards(self) -> list[ReportSection]:
        """The sections that compare the systems."""
        by_scores = len(self.figures.systems) > 1 and not self.has_only_votes
        boards = [leaderboard_section(self.figures)] if by_scores else []
        return [*boards, ratings_section(self.ratings)] if self.ratings else boards

    @cached_property
    def runs(self) -> list[ReportSection]:
        return [run_section(self.figures, name, extras, self.private) for name, extras in self.extras.items()]

    def sections(self) -> list[ReportSection]:
        """Each run's ends with its cells, which a workbook keeps on a sheet of their own."""
        if self.has_only_votes:
            return self.boards
        cells = (cells_for_reading(table, self.private) for table in self.figures.table.by_run.values())
        runs = (replace(run, tables=[*run.tables, own]) for run, own in zip(self.runs, cells, strict=True))
        return [*self.boards, *runs]

    def to_json(self) -> dict[str, Any]:
        figures = self.figures
        runs = [
            {
                "run": name,
                "judge": table.judge.name if table.judge else None,
                "judge_sha256": table.judge.sha256 if table.judge else None,
                "figure": figures.runs[name],
                "summary": table.summary,
                "sources": table.sources,
                "closures": table.info.closures,
                "caveats": figures.caveats_of(name),
                "cells": _cells(table),
            }
            | self.extras[name]
            for name, table in figures.table.by_run.items()
        ]
        places = [each.model_dump() | {"summary": figures.systems[each.name].summary} for each in figures.ranking]
        board = {"places": places, "gaps": figures.gaps, "caveats": figures.caveats} if len(places) > 1 else None
        return figures.to_json() | {"runs": runs, "leaderboard": board, "pairwise": self.ratings}


def _cells(table: ScoreTable) -> list[dict[str, Any]]:
    columns = {name: getattr(table, name) for name in ("run", "system", "task_id", "trial", "status", "source")}
    columns["final_score"] = table.score
    return [dict(zip(columns, row, strict=True)) for row in zip(*map(values_of, columns.values()), strict=True)]


def _breakdowns(table: ScoreTable) -> dict[str, Any]:
    """A pass line is out of 100, which means nothing on another scale unless that is pass or fail."""
    if (table.trial == 1).all() and not table.outcome.any() and np.isnan(table.items_met).all():
        return {}
    own = zip(cells_of(table), table.counts_people, strict=True)
    cells = [brief(cell.decided if by_people else cell.verdict) for cell, by_people in own]
    if table.info.scale == (0, 100):
        return breakdowns(cells, pass_line(table.info))
    if (top := pass_fail_top(cells)) and table.info.scale in (None, (0, top)):
        return breakdowns(
            [cell.model_copy(update={"final_score": 100}) if cell.final_score else cell for cell in cells]
        )
    return {}


def _estimate(table: ScoreTable) -> dict[str, Any]:
    """What `judge estimate` gives, even from fewer experts' scores than a published figure needs."""
    found = estimate(table, fewest=FEWEST_ROUGH)
    if not table.judge or not found.is_corrected or not found.interval:
        return {}
    notes = [*table_notes(table), *estimate_notes([found])]
    return {"estimate": vars(found.interval) | {"labelled": found.labelled, "notes": notes}}
