"""The pages, rendered on the server."""

from fastapi import APIRouter

from judge.service.pages import (
    auditing,
    calibration,
    cell,
    declined,
    explaining,
    leaderboard,
    login,
    ratings,
    runs,
    scoring,
    voting,
)

router = APIRouter(include_in_schema=False)
for pages in (login, runs, leaderboard, cell, scoring, calibration, auditing, explaining, declined, ratings, voting):
    router.include_router(pages.router)
