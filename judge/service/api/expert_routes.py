"""Experts' scores: the blind queue for experts, and posting by run and task for leads."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.experts import Declined, declines
from judge.messages import _
from judge.service.addresses import RUN
from judge.service.cells import find_cells, known_run, only_match
from judge.service.context import Shared, Who
from judge.service.downloads import FILE, download
from judge.service.material import Material
from judge.service.queues import (
    Revealed,
    decline,
    has_compared,
    note_opened,
    open_blind,
    queue_entries,
    reveal,
    submit_blind,
)
from judge.service.scoresheets import POSTED, FilledScoresheet, Scoresheet, make_score, scoresheet
from judge.workspace import ExpertScore, drawn_cells

router = APIRouter(tags=["experts"])


class Queued(BaseModel):
    code: str
    done: bool
    topic: str = Field(description="How the task's prompt begins.")
    score: float | None = Field(description="Your own.")
    declined: str | None = Field(description="Your reason, if you declined the cell.")


class Declining(BaseModel):
    model_config = POSTED

    reason: str


class Declines(BaseModel):
    declined: list[Declined]


class Queue(BaseModel):
    expert: str
    cells: list[Queued]


class QueuedCell(BaseModel):
    code: str
    version: str
    material: Material
    scoresheet: Scoresheet
    own_score: ExpertScore | None
    revealed: Revealed | None = Field(description="Null until you have scored the cell and asked to `compare`.")


class PostedScore(FilledScoresheet):
    task_id: str
    system: str | None = None
    trial: int | None = None
    rater: str | None = Field(default=None, description="By default the token's name.")
    picked: bool = Field(default=False, description="The cell was chosen because it looked wrong, not at random.")


class PostedScores(BaseModel):
    model_config = ConfigDict(extra="forbid")

    scores: list[PostedScore] = Field(min_length=1, max_length=10_000)


class Scores(BaseModel):
    scores: list[ExpertScore]


def _expert(
    service: Shared,
    caller: Who,
    expert: Annotated[str | None, Query(description="Needed only where there are no tokens.")] = None,
) -> str:
    return service.author(caller, expert, "expert")


Expert = Annotated[str, Depends(_expert)]


@router.get("/queue")
def read_queue(service: Shared, expert: Expert) -> Queue:
    """Your cells from `judge sample`, under codes that tell nothing of the run."""
    cells = [
        Queued(code=dealt.code, done=dealt.done, topic=topic, score=score, declined=dealt.declined)
        for dealt, topic, score in queue_entries(service.root, service.records, expert)
    ]
    return Queue(expert=expert, cells=cells)


@router.get("/queue/{code}")
def read_queued_cell(
    service: Shared, expert: Expert, code: str, findings: bool = True, compare: bool = False
) -> QueuedCell:
    """It is recorded that you were sent the findings. After `compare`, a correction is no longer blind."""
    blind = open_blind(service.records, expert, code)
    material = service.viewer.material(blind.cell, blind=True)
    if not findings:
        material.findings = []
    elif material.findings:
        note_opened(service.records, blind, "findings")
    return QueuedCell(
        code=code,
        version=blind.cell.version,
        material=material,
        scoresheet=scoresheet(blind.cell, service.viewer.gold(blind.cell)),
        own_score=blind.own,
        revealed=reveal(service.root, service.records, blind)
        if compare or has_compared(service.records, blind)
        else None,
    )


@router.get("/queue/{code}/files/{number}", response_class=Response, responses=FILE)
def download_queued_file(service: Shared, expert: Expert, code: str, number: int) -> Response:
    name, content = service.viewer.file(open_blind(service.records, expert, code).cell, number, blind=True)
    return download(f"{code}-{name}", content)


@router.post("/queue/{code}/score", status_code=201)
def score_queued_cell(service: Shared, expert: Expert, code: str, filled: FilledScoresheet) -> ExpertScore:
    blind = open_blind(service.records, expert, code)
    # With `version`, the expert has said which work they saw, whatever has happened on the disk since.
    if filled.version is None and service.viewer.has_changed(blind.cell):
        raise HTTPException(409, _("The cell has changed since it was last scored; a lead must score its run again."))
    return submit_blind(service.records, service.viewer, blind, filled)


@router.post("/queue/{code}/decline", status_code=201)
def decline_queued_cell(service: Shared, expert: Expert, code: str, declining: Declining) -> Queue:
    """Give the cell up. Another expert gets it, if one is free."""
    decline(service.records, open_blind(service.records, expert, code), declining.reason)
    return read_queue(service, expert)


@router.get("/declined")
def list_declined(service: Shared) -> Declines:
    """For leads: the cells that experts declined, and why."""
    return Declines(declined=declines(service.records))


@router.get(RUN + "/scores")
def list_scores(service: Shared, run: str, history: bool = False) -> Scores:
    """Each expert's current score of each cell; with `history`, the earlier ones too."""
    return Scores(scores=service.records.expert_scores(known_run(service.records, run).name, history=history))


@router.post(RUN + "/scores", status_code=201)
def post_scores(service: Shared, caller: Who, run: str, posted: PostedScores) -> Scores:
    """For leads: store scores that were gathered elsewhere. One bad score stops them all."""
    records = service.records
    cells = find_cells(records, known_run(records, run), {each.task_id for each in posted.scores})
    drawn = {cell.key for cell in drawn_cells(records)}
    scores: list[ExpertScore] = []
    spellings: dict[str, str] = {}
    for index, each in enumerate(posted.scores):
        try:
            cell = only_match(cells[each.task_id], each.task_id, each.system, each.trial)
            rater = service.rater(each.rater) if each.rater else service.author(caller, None, "rater")
            chosen: Literal["random", "assumed"] = "random" if cell.key in drawn else "assumed"
            rater = spellings.setdefault(rater.casefold(), rater)
            scores.append(make_score(cell, rater, each, "picked" if each.picked else chosen, "api", service.viewer))
        except HTTPException as error:
            status = 422 if error.status_code == 404 else error.status_code
            raise HTTPException(
                status, _("scores[{index}]: {detail} Nothing was stored.", index=index, detail=error.detail)
            ) from None
    records.add_expert_scores(scores)
    return Scores(scores=scores)
