"""The judge against the experts."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from judge.alignment import alignment_verdict, judge_versions
from judge.analysis import load_pooled, points_only, scale_of, taught_cells
from judge.messages import _
from judge.service import reviews
from judge.service.context import Shared
from judge.service.pages.plots import calibration_plot
from judge.service.pages.rendering import page
from judge.service.records import Records
from judge.workspace import read_alignments

router = APIRouter()


@router.get("/calibration")
def calibration_page(
    request: Request, service: Shared, run: Annotated[list[str] | None, Query()] = None, judge: str = ""
) -> Response:
    records = service.records
    everything = reviews.chosen_runs(records, ())
    runs = reviews.chosen_runs(records, run) if run else _likeliest(records, everything)
    shown: dict[str, Any] = {"runs": everything, "chosen": runs, "judge": judge, "fitted": None, "plot": None}
    if not runs:
        return page(request, "calibration", agreement=_("No run has been scored yet."), judges=[], **shown)
    agreement = reviews.or_why_not(reviews.agreement_of, records, runs, judge or None)
    if not isinstance(agreement, str) and agreement.judge:
        fitted = reviews.or_why_not(reviews.calibration_of, records, runs, judge or None)
        table = points_only(load_pooled(records, runs, [judge] if judge else []))
        rated = table.where(~taught_cells(table) & ~np.isnan(table.judged - table.experts))
        plot = calibration_plot(rated, None if isinstance(fitted, str) else fitted, scale_of(table))
        shown |= {"fitted": fitted, "plot": plot}
    shown["tries"] = [
        (each, alignment_verdict(each)) for each in read_alignments(records) if set(each.runs) & set(runs)
    ]
    own_words = (each for each in reversed(judge_versions(records)) if each.has_own_words)
    shown["versions"] = [each for each in own_words if set(each.runs) & set(runs)]
    return page(request, "calibration", agreement=agreement, judges=records.judges(runs[0]), **shown)


def _likeliest(records: Records, runs: tuple[str, ...]) -> tuple[str, ...]:
    """The run that experts have scored most, with those that can be pooled with it."""
    tables = [records.table(name) for name in runs]
    best = max(tables, key=lambda each: (~np.isnan(each.experts)).sum(), default=None)
    return tuple(
        each.info.name
        for each in tables
        if each is best or (best and each.info.rubric and each.judge == best.judge and each.sources["experts"])
    )
