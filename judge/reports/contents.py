"""Gather what a report says from the store."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from judge.analysis import Figures, Standing, estimate_runs, load_figures, unmixed
from judge.errors import InputError
from judge.messages import _
from judge.reports.blocks import ReportSection
from judge.reports.leaderboard import leaderboard_section
from judge.reports.sections import run_section
from judge.scoring import breakdowns, pass_fail_top, summarize
from judge.workspace import Store


@dataclass(frozen=True)
class Report:
    figures: Figures
    show_gold: bool = False

    @property
    def title(self) -> str:
        return _("Evaluation report: {runs}", runs=", ".join(each.run.name for each in self.figures.standings))

    @cached_property
    def extras(self) -> list[tuple[Standing, dict[str, Any]]]:
        """Each run with its estimate when named alone, its pass^k and its needle outcomes, where it has them."""
        return [(each, _breakdowns(each) | _estimate(self.figures.store, each)) for each in self.figures.standings]

    @cached_property
    def leaderboard(self) -> ReportSection | None:
        return leaderboard_section(self.figures) if len(self.figures.entrants) > 1 else None

    @cached_property
    def runs(self) -> list[ReportSection]:
        return [run_section(self.figures, standing, extras, self.show_gold) for standing, extras in self.extras]

    def sections(self) -> list[ReportSection]:
        return [self.leaderboard, *self.runs] if self.leaderboard else self.runs

    def to_json(self) -> dict[str, Any]:
        figures = self.figures
        runs = [
            {
                "run": standing.run.name,
                "judge": standing.judge.name if standing.judge else None,
                "judge_sha256": standing.judge.sha256 if standing.judge else None,
                "figure": figures.of(standing),
                "summary": standing.summary,
                "sources": standing.sources,
                "closures": standing.run.closures,
                "caveats": figures.caveats_of(standing),
                "cells": [
                    cell.decided.key._asdict()
                    | {"status": cell.decided.status, "final_score": cell.decided.final_score, "source": cell.source}
                    for cell in standing.cells
                ],
            }
            | extras
            for standing, extras in self.extras
        ]
        places = [
            each.model_dump() | {"summary": summarize([cell.decided for cell in figures.entrants[each.name].cells])}
            for each in figures.ranking
        ]
        board = {"places": places, "gaps": figures.gaps, "caveats": figures.caveats} if len(places) > 1 else None
        return figures.to_json() | {"runs": runs, "leaderboard": board}


def load_report(store: Store, runs: Sequence[str], judge: str | None = None, show_gold: bool = False) -> Report:
    return Report(load_figures(store, runs, judge), show_gold)


def _breakdowns(standing: Standing) -> dict[str, Any]:
    """A pass is 75 points or more, which means nothing on another scale unless that is pass or fail."""
    cells = unmixed(standing.cells)
    if standing.run.scale == (0, 100):
        return breakdowns(cells)
    if (top := pass_fail_top(cells)) and standing.run.scale in (None, (0, top)):
        return breakdowns(
            [cell.model_copy(update={"final_score": 100}) if cell.final_score else cell for cell in cells]
        )
    return {}


def _estimate(store: Store, standing: Standing) -> dict[str, Any]:
    if not standing.judge or not any(cell.experts for cell in standing.cells):
        return {}
    try:
        found = estimate_runs(store, [standing.run.name], [standing.judge.id])
    except InputError:  # Too few experts' scores: the report stands without an estimate.
        return {}
    return {"estimate": vars(found.overall) | {"labelled": found.labelled, "notes": found.notes}}
