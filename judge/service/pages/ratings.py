"""Head to head: the ratings with their intervals, the matrix of wins, and the judge's faults."""

from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from judge.analysis import BASIS_WORDS
from judge.errors import InputError
from judge.messages import message_of
from judge.reports import ratings_section, shown
from judge.service.context import Shared
from judge.service.pages.leaderboard import IntervalAxis, Runs
from judge.service.pages.rendering import page
from judge.service.reviews import ratings_of
from judge.workspace import voted_runs

router = APIRouter()
# A shorter axis would make a trifling gap look large.
LEAST_AXIS = 950, 1050


@router.get("/pairwise")
def ratings_page(request: Request, service: Shared, run: Runs = None, judge: str = "") -> Response:
    all_runs = voted_runs(service.records)
    shared: dict[str, Any] = {"all_runs": all_runs, "runs": run or all_runs}
    try:
        found = ratings_of(service.records, run or (), judge or None)
    except InputError as error:
        return page(request, "ratings", 422 if run else 200, problem=message_of(error), **shared)
    points = [x for each in found.ratings for x in (each.low, each.high, each.judge_value) if x is not None]
    wins = {(gap.ahead, gap.behind): (gap.win_rate, gap) for gap in found.gaps if gap.win_rate is not None}
    wins |= {(behind, ahead): (1 - rate, gap) for (ahead, behind), (rate, gap) in wins.items()}
    return page(
        request,
        "ratings",
        problem=None,
        found=found,
        basis_words=BASIS_WORDS,
        axis=IntervalAxis(min(*points, *LEAST_AXIS), max(*points, *LEAST_AXIS)),
        wins=wins,
        tables=ratings_section(found).tables[:0:-1],
        shown=shown,
        **shared,
    )
