"""The judge against the experts."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from judge.alignment import alignment_verdict, judge_versions
from judge.analysis import scale_of
from judge.messages import _
from judge.service import reviews
from judge.service.context import Shared
from judge.service.pages.plots import calibration_plot
from judge.service.pages.rendering import page
from judge.service.records import Records
from judge.workspace import cell_mark, read_alignments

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
        standings = [records.standing(name, judge or _if_not_default(records, name, agreement.judge)) for name in runs]
        taught = {mark for each in standings if each.judge for mark in each.judge.config.get("taught", ())}
        cells = [cell for standing in standings for cell in standing.cells]
        if taught:
            cells = [
                cell for cell in cells if cell_mark(cell.verdict.task_id, cell.verdict.output_sha256) not in taught
            ]
        plot = calibration_plot(cells, None if isinstance(fitted, str) else fitted, scale_of(standings[0]))
        shown |= {"fitted": fitted, "plot": plot}
    shown["tries"] = [
        (each, alignment_verdict(each)) for each in read_alignments(records) if set(each.runs) & set(runs)
    ]
    own_words = (each for each in reversed(judge_versions(records)) if each.has_own_words)
    shown["versions"] = [each for each in own_words if set(each.runs) & set(runs)]
    return page(request, "calibration", agreement=agreement, judges=records.judges(runs[0]), **shown)


def _likeliest(records: Records, runs: tuple[str, ...]) -> tuple[str, ...]:
    """The run that experts have scored most, with those that can be pooled with it."""
    standings = [records.standing(name) for name in runs]
    best = max(standings, key=lambda each: sum(bool(cell.experts) for cell in each.cells), default=None)
    return tuple(
        each.run.name
        for each in standings
        if each is best or (best and each.run.rubric and each.judge == best.judge and each.sources["experts"])
    )


def _if_not_default(records: Records, run: str, judge: str) -> str | None:
    """Pooled runs are compared by a judge that they share, which need not be each one's latest."""
    return None if records.pick_judge(run).name == judge else judge
