"""What went wrong: failure modes as bars that open to their cells, and the points lost."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from judge.analysis import BASIS_WORDS
from judge.service import reviews
from judge.service.context import Shared
from judge.service.pages.leaderboard import Runs
from judge.service.pages.rendering import page

router = APIRouter()
CELLS_SHOWN = 30


@router.get("/explain")
def explain_page(request: Request, service: Shared, run: Runs = None, judge: str = "", every: bool = False) -> Response:
    records = service.records
    runs = reviews.chosen_runs(records, run or reviews.comparable_runs(records))
    most = None if every else CELLS_SHOWN
    found = reviews.explanation_of(records, runs, judge or None, most) if runs else None
    all_runs = reviews.chosen_runs(records, ())
    return page(request, "explain", found=found, most=most, judge=judge, all_runs=all_runs, basis_words=BASIS_WORDS)
