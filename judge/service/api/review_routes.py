"""Agreement, calibration, the estimate, the audit queue, rulings and reports."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.analysis import (
    Agreement,
    Audit,
    CalibratedRuns,
    CriterionFigure,
    Explanation,
    Figure,
    Gap,
    Ratings,
    RunEstimate,
)
from judge.experts import EditedCard, confirm, waiting_cards, withdraw_ruling
from judge.messages import _, speaking
from judge.service import reviews
from judge.service.addresses import CELL, RUN
from judge.service.cells import cells_of, known_run, only_match
from judge.service.context import Shared, Who
from judge.service.downloads import FILE, report_download
from judge.workspace import Ruling

router = APIRouter(tags=["review"])


def _runs(
    service: Shared, run: Annotated[list[str] | None, Query(description="Repeatable; by default every run.")] = None
) -> tuple[str, ...]:
    if runs := reviews.chosen_runs(service.records, run or ()):
        return runs
    raise HTTPException(404, _("No run has been scored yet."))


Runs = Annotated[tuple[str, ...], Depends(_runs)]


class Ranking(BaseModel):
    ranking: list[Figure] = Field(description="The highest first.")
    gaps: list[Gap]
    criteria: dict[str, dict[str, CriterionFigure]] = Field(description="By system and criterion.")
    verdicts: list[str] = Field(description="How far each judge can be trusted.")
    caveats: list[str]


@router.get("/ranking")
def read_ranking(service: Shared, runs: Runs, judge: str | None = None) -> Ranking:
    """The published figures, as in `judge report --json`."""
    return Ranking(**reviews.figures_of(service.records, runs, judge).to_json())


@router.get("/agreement")
def read_agreement(service: Shared, runs: Runs, judge: str | None = None) -> Agreement:
    """What `judge agree --json` prints."""
    return reviews.agreement_of(service.records, runs, judge)


@router.get("/calibration")
def read_calibration(service: Shared, runs: Runs, judge: str | None = None) -> CalibratedRuns:
    """What `judge calibrate --json` prints. The fit is not stored."""
    return reviews.calibration_of(service.records, runs, judge)


@router.get("/estimate")
def read_estimate(service: Shared, runs: Runs, judge: str | None = None) -> RunEstimate:
    """What `judge estimate --json` prints."""
    return reviews.estimate_of(service.records, runs, judge)


@router.get("/pairwise")
def read_ratings(
    service: Shared, run: Annotated[list[str] | None, Query()] = None, judge: str | None = None
) -> Ratings:
    """What `judge pairwise --json` prints; by default, of every run that has votes."""
    return reviews.ratings_of(service.records, run or (), judge)


@router.get("/explain")
def read_explanation(
    service: Shared, runs: Runs, judge: str | None = None, examples: Annotated[int, Query(ge=0)] = 3
) -> Explanation:
    """What `judge explain --json` prints with no model."""
    return reviews.explanation_of(service.records, runs, judge, examples)


@router.get("/audit")
def read_audit(
    service: Shared, runs: Runs, judge: str | None = None, gap: float | None = None, ruled: bool = False
) -> Audit:
    """What `judge audit --json` prints."""
    return reviews.audit_of(service.records, runs, judge, gap, ruled)


@router.post(CELL + "/rulings", status_code=201)
def post_ruling(
    service: Shared,
    caller: Who,
    run: str,
    task_id: str,
    decision: reviews.Decision,
    system: str | None = None,
    trial: int | None = None,
) -> reviews.Ruled:
    """Record a lead's final score. Earlier rulings stay in the history."""
    cell = only_match(cells_of(service.records, run, task_id), task_id, system, trial)
    return reviews.rule_on(service.records, cell, service.author(caller, decision.lead, "lead"), decision)


@router.delete(CELL + "/rulings")
def delete_ruling(
    service: Shared,
    caller: Who,
    run: str,
    task_id: str,
    system: str | None = None,
    trial: int | None = None,
    lead: str | None = None,
    reason: Annotated[str, Query(max_length=2000)] = "",
    replaces: Annotated[str | None, Query(description=reviews.REPLACES)] = None,
) -> Ruling:
    """Withdraw the cell's ruling. It stays in the history, and so does the withdrawal."""
    cell = only_match(cells_of(service.records, run, task_id), task_id, system, trial)
    return withdraw_ruling(service.records, cell.key, service.author(caller, lead, "lead"), reason, replaces)


@router.get(RUN + "/carry")
def read_waiting(service: Shared, run: str) -> list[EditedCard]:
    """The edited gold cards under which experts' scores and rulings wait."""
    return waiting_cards(service.records, known_run(service.records, run).name)


@router.post(RUN + "/carry")
def post_carry(
    service: Shared, caller: Who, run: str, only: Annotated[list[str] | None, Query()] = None, lead: str | None = None
) -> list[EditedCard]:
    """Confirm them under the cards that the run was last scored with."""
    cards = waiting_cards(service.records, known_run(service.records, run).name, only or ())
    confirm(service.records, cards, service.author(caller, lead, "lead"))
    return cards


@router.get("/report", response_class=Response, responses=FILE)
def download_report(
    service: Shared,
    runs: Runs,
    format: Literal["html", "xlsx", "csv", "md"] = "html",
    judge: str | None = None,
    ranking: Annotated[bool, Query(description="In a CSV, a row for each product and not for each cell.")] = False,
    language: Literal["en", "ru"] = "en",
    module: Annotated[str, Query(description="Only the tasks of this module.")] = "",
) -> Response:
    """What `judge report` writes, without gold values."""
    with speaking(language):
        return report_download(
            reviews.figures_of(service.records, runs, judge or None, module), format, ranking=ranking
        )
