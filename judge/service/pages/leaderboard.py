"""Which product is best: the ranking with its intervals, the gaps, the judges side by side, and reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from judge.analysis import Figure, judges_side_by_side
from judge.errors import InputError, listed
from judge.experts import Scale
from judge.messages import _, message_of
from judge.reports import criteria_table, gap_reading, metric_name, ranking_notes
from judge.service import reviews
from judge.service.context import Shared
from judge.service.downloads import report_download
from judge.service.pages.plots import ticks_of
from judge.service.pages.rendering import page

router = APIRouter()
Runs = Annotated[list[str] | None, Query()]
NO_RUN = _("Tick at least one run.")


@dataclass(frozen=True)
class IntervalAxis:
    """The stretch of the scale that a ranking's values and intervals cover."""

    low: float
    high: float

    @classmethod
    def of(cls, figures: Sequence[Figure], scale: tuple[float, float] | None) -> "IntervalAxis":
        points = [x for each in figures for x in (each.value, each.low, each.high, each.judge_mean) if x is not None]
        low, high = min(points, default=0), max(points, default=1)
        # A short axis would make a trifling gap look large.
        margin = max(0.05 * (high - low), 0.05 * (scale[1] - scale[0]) if scale else 0) or 1
        bottom, top = scale or (low - margin, high + margin)
        return cls(max(low - margin, min(bottom, low)), min(high + margin, max(top, high)))

    def at(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def down(self, value: float) -> str:
        """The place on an upright axis, from its top."""
        return self.at(self.high + self.low - value)

    @property
    def ticks(self) -> list[float]:
        return ticks_of(Scale(self.low, self.high))


@router.get("/leaderboard")
def leaderboard_page(
    request: Request, service: Shared, run: Runs = None, judge: str = "", module: str = "", ticked: bool = False
) -> Response:
    """With `ticked` the runs come from a form, and naming none is a slip and not a wish for all."""
    records = service.records
    runs = reviews.chosen_runs(records, run) if run else () if ticked else reviews.comparable_runs(records)
    judges = list({each.id: each for name in runs for each in records.judges(name)}.values())

    figures, side_by_side = None, None
    problem: str | None = NO_RUN if ticked and not runs else None
    try:
        if runs:
            figures = reviews.figures_of(records, runs, judge or None, module)
            side_by_side = records.remember(("judges", runs, judge, module), partial(judges_side_by_side, figures))
    except InputError as error:
        figures, problem = None, message_of(error)
    return page(
        request,
        "leaderboard",
        422 if problem else 200,
        all_runs=[each.name for each in records.runs()],
        runs=runs,
        judges=judges,
        judge=judge,
        modules=list(dict.fromkeys(figures.whole.module)) if figures else [],
        module=module,
        problem=problem,
        figures=figures,
        side_by_side=side_by_side,
        criteria=figures and criteria_table(figures),
        metric=figures and metric_name(figures.table),
        gap_reading=gap_reading,
        listed=listed,
        axis_of=IntervalAxis.of,
        notes=figures and ranking_notes(figures),
    )


@router.get("/report")
def report_file(
    request: Request,
    service: Shared,
    run: Runs = None,
    format: Literal["html", "xlsx", "csv", "md", "ranking"] = "html",
    judge: str = "",
    module: str = "",
) -> Response:
    """In the page's language."""
    if not run:
        return leaderboard_page(request, service, ticked=True)
    records = service.records
    figures = reviews.figures_of(records, reviews.chosen_runs(records, run), judge or None, module)
    return report_download(figures, "csv" if format == "ranking" else format, ranking=format == "ranking")
