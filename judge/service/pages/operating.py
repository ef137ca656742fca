"""The operator's pages: add a run, and seal, score, sample or hide one."""

import secrets
import shutil
import tempfile
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from judge.analysis import sample_runs
from judge.errors import InputError, listed
from judge.experts import expert_queue, write_sheet
from judge.importing import TABLE_SUFFIXES
from judge.messages import _, joined, message_of, ngettext
from judge.service.addresses import RUN, address
from judge.service.context import Service, Shared
from judge.service.downloads import download
from judge.service.entering import begin_run, entered, tasks_of
from judge.service.jobs import JobOrder
from judge.service.pages.operator_forms import Filled
from judge.service.pages.rendering import page
from judge.service.replacing import Unconfirmed, confirmed_by, keep_waiting, waiting_file
from judge.service.uploads import safe_name, save_run, save_table
from judge.workspace import Workspace, recent_jobs, seal_run

router = APIRouter()
MANAGE = RUN + "/manage"
TASKS_SHOWN = 100
Notes = Sequence[tuple[str, str]]


@router.get("/upload")
def upload_page(request: Request, service: Shared) -> Response:
    return _upload_page(request, service)


@router.post("/upload")
def upload(request: Request, service: Shared, form: Filled) -> Response:
    workspace, name = Workspace(service.root), form.text("run")
    try:
        if form.text("action") == "begin":
            _refuse_stored(service, name)
            return RedirectResponse(address("runs", begin_run(workspace, name, form.text("product")), "manage"), 303)
        waiting = waiting_file(workspace, name, form.text("waiting"))
        if not form.files and not waiting.is_file():
            raise HTTPException(422, _("Choose a file to upload."))
        file_name, content = form.files[0] if form.files else (form.text("file_name"), BytesIO(waiting.read_bytes()))
        name = name or Path(file_name).stem.strip()
        if file_name.lower().endswith(tuple(TABLE_SUFFIXES)):
            if not form.text("replace"):
                _refuse_stored(service, name)
            # The refusal of an unknown layout shows flags, which may be pasted as they are.
            pairs = form.text("map").replace("--map", "\n").splitlines()
            mapping = [pair.strip().strip("'") for pair in pairs if pair.strip()]
            approve = confirmed_by(form.text("confirmed"))
            done = save_table(workspace, name, file_name, content, mapping, form.text("rubric") or None, approve)
            waiting.unlink(missing_ok=True)
            told = ngettext("{n} answer is stored.", "{n} answers are stored.", done.rows or 0)
        else:
            _refuse_stored(service, name)
            done = save_run(workspace, name, content)
            told = ngettext("{n} file is stored.", "{n} files are stored.", len(done.files))
    except Unconfirmed as asked:
        own = {"run": name, "file_name": file_name, "confirmed": asked.mark, "waiting": secrets.token_hex()}
        keep_waiting(waiting_file(workspace, name, own["waiting"]), content)
        fields = {key: form.text(key) for key in ("replace", "map", "rubric")} | own
        return page(request, "replace", 409, lines=asked.lines, fields=fields)
    except HTTPException as error:
        return _upload_page(request, service, error.status_code, error.detail, form.fields)
    return _manage_page(request, service, done.run, [("good", told), *(("warning", each) for each in done.warnings)])


@router.get(MANAGE)
def manage_page(
    request: Request, service: Shared, run: str, offset: Annotated[int, Query(ge=0)] = 0, dealt: int | None = None
) -> Response:
    drawn = [("good", ngettext("{n} cell is drawn.", "{n} cells are drawn.", dealt))] if dealt is not None else []
    return _manage_page(request, service, run, drawn, offset=offset)


@router.post(MANAGE)
def manage(request: Request, service: Shared, run: str, form: Filled) -> Response:
    run, action = service.run_named(run), _ACTIONS.get(form.text("action"))
    if not action:
        raise HTTPException(422, _("The form did not say what to do; reload the page."))
    try:
        outcome = action(service, run, form)
    except (HTTPException, InputError) as error:
        status, told = (
            (error.status_code, error.detail) if isinstance(error, HTTPException) else (422, message_of(error))
        )
        return _manage_page(request, service, run, [("error", told)], status, typed=form.fields)
    return outcome if isinstance(outcome, Response) else _manage_page(request, service, run, outcome)


@router.get(MANAGE + "/sheet")
def blind_sheet(service: Shared, run: str) -> Response:
    """The cells that wait for an expert, as a workbook; with their files, as a zip."""
    run = service.run_named(run)
    if not (waiting := [each for each in expert_queue(service.records, runs=[run]) if each.waits]):
        raise HTTPException(404, _("No cell of this run waits for an expert; deal a sample first."))
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "sheet")).mkdir()
        if not write_sheet(Workspace(service.root), waiting, folder / "sheet.xlsx"):
            return download("sheet.xlsx", (folder / "sheet.xlsx").read_bytes())
        return download("sheet.zip", Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes())


def _seal(service: Service, run: str, _form: Filled) -> Notes:
    sealing = seal_run(service.folder_run(run))
    told = _("Sealed now: {now}. Sealed before: {before}.", now=len(sealing.sealed), before=len(sealing.already_sealed))
    return [("good", told), *(("error", joined(": ", [cell, problem])) for cell, problem in sealing.problems.items())]


def _score(service: Service, run: str, form: Filled) -> Response:
    """A model is first asked only what it would cost. Its job's page then offers to start."""
    kind, _colon, name = form.text("judge").partition(":")
    order = JobOrder(
        run=run,
        models={"checks": [], "model": [name]}.get(kind),
        judge=name if kind == "named" else None,
        only=form.text("only").replace(",", " ").split(),
        dry_run=kind != "checks",
    )
    return RedirectResponse(address("jobs", service.jobs.submit(order).id), 303)


def _sample(service: Service, run: str, form: Filled) -> Response | Notes:
    if not (count := form.number("n", _("Cells"), 1, 1_000_000)):
        raise HTTPException(422, _("Say how many cells to draw."))
    people = [service.rater(name) for name in form.text("experts").split(",") if name.strip()]
    overlap = form.number("overlap", _("Shared by two experts, %"), 0, 100) if len(set(people)) > 1 else None
    known = {name.casefold() for name in service.tokens.names()}
    if service.tokens.required and (lacking := [name for name in people if name.casefold() not in known]):
        words = {"names": listed(lacking), "known": listed(service.tokens.names())}
        raise HTTPException(422, _("There is no token for {names}; tokens exist for {known}.", **words))
    drawn = sample_runs(service.records, [run], int(count), experts=people, overlap=overlap and overlap / 100)
    # A page that was reloaded must not draw again.
    return RedirectResponse(address("runs", run, "manage", dealt=len(drawn.cells)), 303)


def _hide(service: Service, run: str, form: Filled) -> Response:
    service.records.hide_run(run, hidden=form.text("action") == "hide")
    return RedirectResponse(address("runs", run, "manage"), 303)


_ACTIONS: dict[str, Callable[[Service, str, Filled], Response | Notes]] = {
    "seal": _seal,
    "score": _score,
    "sample": _sample,
    "hide": _hide,
    "show": _hide,
}


def _refuse_stored(service: Service, name: str) -> None:
    if service.records.find_run(safe_name(name, _("The run's name"))):
        raise HTTPException(409, _("The run `{run}` exists; choose another name.", run=name))


def _upload_page(
    request: Request, service: Service, status: int = 200, error: str | None = None, typed: dict[str, str] | None = None
) -> Response:
    workspace, records = Workspace(service.root), service.records
    return page(
        request,
        "upload",
        status,
        error=error,
        typed=typed or {},
        rubrics=sorted(workspace.rubric_files()),
        has_tasks=bool(workspace.suite.task_ids() or workspace.suite.card_files),
        runs=service.run_names(),
        hidden=records.hidden_runs(),
        unscored=set(service.unscored_runs()),
    )


def _manage_page(
    request: Request,
    service: Service,
    run: str,
    notes: Notes,
    status: int = 200,
    *,
    offset: int = 0,
    typed: dict[str, str] | None = None,
) -> Response:
    run, records, workspace = service.run_named(run), service.records, Workspace(service.root)
    shown: dict[str, Any] = {"tasks": None}
    if run in workspace.run_names():
        folder = service.folder_run(run)
        tasks, answered = tasks_of(folder), set(folder.folder_names())
        page_of_tasks = {task: entered(folder, task) for task in tasks[offset : offset + TASKS_SHOWN]}
        shown = {"tasks": page_of_tasks, "total": len(tasks), "answered": len(answered & {*tasks})}
    queue = expert_queue(records, runs=[run])
    return page(
        request,
        "manage",
        status,
        run=run,
        notes=notes,
        typed=typed or {},
        is_stored=records.find_run(run) is not None,
        is_hidden=run in records.hidden_runs(),
        offset=offset,
        limit=TASKS_SHOWN,
        changed=lambda offset: address("runs", run, "manage", offset=offset or None),
        own_models=service.jobs.own_models(workspace),
        models=service.jobs.offered_models(workspace),
        named_judges=list(workspace.settings.judges),
        jobs=[service.jobs.with_progress(job) for job in recent_jobs(records) if job.run == run][:5],
        dealt=len({each.key for each in queue}),
        waiting=len({each.key for each in queue if each.waits}),
        **shown,
    )
