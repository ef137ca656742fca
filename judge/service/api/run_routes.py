"""Upload runs and read their results."""

from typing import Annotated

from fastapi import APIRouter, Query, UploadFile
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.analysis import CellStanding, Figure, Selection, Source, cells_of
from judge.importing import TABLE_SUFFIXES
from judge.messages import _
from judge.scoring import Summary
from judge.service.addresses import CELL, RUN
from judge.service.cells import find_cell, known_run
from judge.service.context import Service, Shared
from judge.service.downloads import FILE, download
from judge.service.material import Material
from judge.service.queues import standing_of
from judge.service.reviews import figures_of
from judge.service.scoresheets import Scoresheet, scoresheet
from judge.service.uploads import Uploaded, safe_name, save_cell, save_run, save_table
from judge.workspace import Closure, ExpertScore, Ruling, Verdict, Workspace, cell_rulings, cell_scores

router = APIRouter(tags=["runs"])


class RunResult(BaseModel):
    run: str
    product: str | None
    judge: str | None
    figure: Figure = Field(description="The one to publish.")
    summary: Summary = Field(description="Of the experts' scores where they gave them all, else of the judge's.")
    sources: dict[str, int] = Field(description="How many scores are rulings, experts' and the judge's.")
    closures: list[Closure]


class Runs(BaseModel):
    runs: list[RunResult]
    unscored: list[str] = Field(description="Folders under runs/ and tables that nobody has scored.")


class CellResult(Verdict):
    """The judge's verdict, with the `status`, `final_score`, `rules` and `reason` that stand."""

    source: Source
    judge_score: float | None = Field(description="On the run's scale, as the experts' scores are.")
    experts: list[ExpertScore]
    ruling: Ruling | None


class Cells(BaseModel):
    total: int = Field(description="How many cells match, before `offset` and `limit`.")
    cells: list[CellResult]


class CellDetails(CellResult):
    version: str
    material: Material
    scoresheet: Scoresheet
    score_history: list[ExpertScore]
    ruling_history: list[Ruling]


@router.get("/runs")
def list_runs(service: Shared) -> Runs:
    runs = [_run_result(service, run.name) for run in service.records.runs()]
    return Runs(runs=runs, unscored=service.unscored_runs())


@router.post(RUN, status_code=201)
def upload_run(
    service: Shared,
    run: str,
    file: UploadFile,
    mapping: Annotated[list[str] | None, Query(alias="map", description="For a table: ROLE=COLUMN.")] = None,
    rubric: Annotated[str | None, Query(description="For a table; by default `general`.")] = None,
    replace: Annotated[bool, Query(description="Let a table take the place of the run's earlier rows.")] = False,
) -> Uploaded:
    """Make a new run from a zip of its folder or of that folder's content, or from a CSV, XLSX or JSONL table."""
    name = file.filename or ""
    if not name.lower().endswith(tuple(TABLE_SUFFIXES)):
        return save_run(_workspace_for(service, run), run, file.file)
    if not replace and service.records.find_run(safe_name(run, _("The run's name"))):
        raise HTTPException(
            409, _("The run `{run}` exists; upload under another name, or add `replace=true`.", run=run)
        )
    return save_table(Workspace(service.root), run, name, file.file, mapping or (), rubric)


@router.get(RUN)
def read_run(service: Shared, run: str, judge: str | None = None) -> RunResult:
    return _run_result(service, known_run(service.records, run).name, judge)


@router.get(RUN + "/cells")
def list_cells(service: Shared, run: str, wanted: Annotated[Selection, Query()]) -> Cells:
    found = service.records.browse(known_run(service.records, run).name, wanted)
    return Cells(total=len(found.matching), cells=[_cell_result(cell) for cell in cells_of(found.page)])


@router.post(CELL, status_code=201)
def upload_cell(
    service: Shared,
    run: str,
    task_id: str,
    files: list[UploadFile],
    trial: Annotated[int | None, Query(ge=1, le=1000)] = None,
) -> Uploaded:
    """Add one cell: answer.md, the delivered files and run.json. The run is made if it is new."""
    named = [(each.filename or "", each.file) for each in files]
    return save_cell(_workspace_for(service, run), run, task_id, trial, named)


@router.get(CELL)
def read_cell(
    service: Shared,
    run: str,
    task_id: str,
    system: str | None = None,
    trial: int | None = None,
    judge: str | None = None,
) -> CellDetails:
    cell = find_cell(service.records, run, task_id, system, trial)
    return CellDetails(
        **dict(_cell_result(standing_of(service.records, cell.key, judge))),
        version=cell.version,
        material=service.viewer.material(cell, blind=False),
        scoresheet=scoresheet(cell, service.viewer.gold(cell)),
        score_history=cell_scores(service.records, cell.key),
        ruling_history=cell_rulings(service.records, cell.key),
    )


@router.get(CELL + "/files/{number}", response_class=Response, responses=FILE)
def download_file(
    service: Shared, run: str, task_id: str, number: int, system: str | None = None, trial: int | None = None
) -> Response:
    return download(*service.viewer.file(find_cell(service.records, run, task_id, system, trial), number, blind=False))


def _workspace_for(service: Service, run: str) -> Workspace:
    run = safe_name(run, _("The run's name"))
    stored = service.records.find_run(run)
    if stored and stored.folder != f"runs/{run}":
        raise HTTPException(409, _("`{run}` is not a folder under runs/; upload under another name.", run=run))
    return Workspace(service.root)


def _run_result(service: Service, run: str, judge: str | None = None) -> RunResult:
    figures = figures_of(service.records, (run,), judge or None)
    table = figures.table
    return RunResult(
        run=run,
        product=table.info.product,
        judge=table.judge.name if table.judge else None,
        figure=figures.runs[run],
        summary=table.summary,
        sources=table.sources,
        closures=table.info.closures,
    )


def _cell_result(cell: CellStanding) -> CellResult:
    beside = {"source": cell.source, "judge_score": cell.verdict.final_score, "experts": cell.experts}
    return CellResult(**dict(cell.decided), **beside, ruling=cell.ruling)
