"""What changed between runs: the trend, the failure modes that grew, and the cells that broke or were fixed."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from judge.analysis import BASIS_WORDS, Comparison, compare_in
from judge.errors import InputError
from judge.messages import _, current_language, message_of
from judge.service import reviews
from judge.service.context import Shared
from judge.service.pages.leaderboard import IntervalAxis, Runs
from judge.service.pages.rendering import page
from judge.workspace import Workspace

router = APIRouter()
CHANGES_SHOWN = 20


@router.get("/compare")
def compare_page(
    request: Request, service: Shared, run: Runs = None, judge: str = "", offset: Annotated[int, Query(ge=0)] = 0
) -> Response:
    """The runs come in order, and the last two are A and B."""
    records, runs = service.records, reviews.chosen_runs(service.records, run) if run else ()

    def compared() -> Comparison:
        table = records.table(*runs, judge=judge or None)
        return compare_in(Workspace(service.root), table, runs, slice(offset, offset + CHANGES_SHOWN))

    found, problem, status = None, "", 200
    try:
        if len(runs) > 1:
            found = records.remember(("compare", runs, judge, offset, current_language()), compared)
        else:
            problem = _("Tick two or more runs, the oldest first.")
    except InputError as error:
        problem, status = message_of(error), 422
    return page(
        request,
        "compare",
        status,
        runs=list(runs),
        all_runs=list(dict.fromkeys([*runs, *(each.name for each in records.runs())])),
        judges=list({each.id: each for name in runs for each in records.judges(name)}.values()),
        judge=judge,
        problem=problem,
        found=found,
        axis=found and IntervalAxis.of(found.trend, records.run(runs[0]).scale),
        basis_words=BASIS_WORDS,
        offset=offset,
        limit=CHANGES_SHOWN,
    )
