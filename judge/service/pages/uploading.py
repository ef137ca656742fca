"""Add a run, or people's scores and votes. A table is shown before it is imported."""

import secrets
import shutil
import time
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from judge.importing import TABLE_SUFFIXES
from judge.messages import _, ngettext
from judge.service.addresses import address
from judge.service.context import Service, Shared
from judge.service.entering import begin_run
from judge.service.pages.operator_forms import Filled
from judge.service.pages.rendering import page, redirect
from judge.service.previews import Choices, ImportOutcome, import_file, preview_file
from judge.service.uploads import safe_name, save_run
from judge.workspace import Workspace, digest, voted_runs

router = APIRouter()
KEPT_SECONDS = 24 * 3600


@router.get("/upload")
def upload_page(request: Request, service: Shared, run: str = "") -> Response:
    return _upload_page(request, service, {"about": run})


@router.post("/upload")
def upload(request: Request, service: Shared, form: Filled) -> Response:
    workspace, name, kind = Workspace(service.root), form.text("run"), form.text("kind") or "answers"
    try:
        if form.text("action") == "begin":
            _refuse_stored(service, name)
            return redirect(request, address("runs", begin_run(workspace, name, form.text("product")), "manage"))
        if not form.files:
            raise HTTPException(422, _("Choose a file to upload."))
        file_name, content = safe_name(form.files[0][0], _("The file's name")), form.files[0][1]
        if kind != "answers" or file_name.lower().endswith(TABLE_SUFFIXES):
            with (_new_folder(workspace, ticket := secrets.token_hex()) / file_name).open("wb") as file:
                shutil.copyfileobj(content, file)
            return redirect(request, address("upload", ticket, kind=kind, run=name))
        _refuse_stored(service, name := name or Path(file_name).stem.strip())
        done = save_run(workspace, name, content)
    except HTTPException as error:
        return _upload_page(request, service, form.fields, error.status_code, error.detail)
    told = ngettext("{n} file is stored.", "{n} files are stored.", len(done.files))
    notes = [("good", told), *(("warning", each) for each in done.warnings)]
    return redirect(request, address("runs", done.run, "manage"), notes)


@router.get("/upload/{ticket}")
def preview_page(request: Request, service: Shared, ticket: str, choices: Annotated[Choices, Query()]) -> Response:
    workspace = Workspace(service.root)
    outcome = _preview(service, path := _waiting_file(workspace, ticket), choices)
    run = service.records.find_run(choices.run)
    return page(
        request,
        "preview",
        ticket=ticket,
        path=path,
        choices=choices,
        outcome=outcome,
        seen=_version(choices, outcome),
        runs=[each.name for each in service.records.runs()],
        components=list(run.rubric.components) if run and run.rubric else [],
        rubrics=sorted(workspace.rubric_files()),
    )


@router.post("/upload/{ticket}")
def confirm_import(request: Request, service: Shared, ticket: str, form: Filled) -> Response:
    """Only what the page showed is imported. With other choices, or another outcome, the page is shown again."""
    workspace = Workspace(service.root)
    path = _waiting_file(workspace, ticket)
    pairs = [line.strip() for text in form.lists.get("map", []) for line in text.splitlines() if line.strip()]
    given = {name: form.text(name) for name in form.fields} | {"map": pairs, "criteria": form.lists.get("criteria", [])}
    try:
        choices = Choices.model_validate(given | {"scale": form.text("other_scale") or form.text("scale")})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    again = address("upload", ticket, **choices.model_dump(exclude_defaults=True))
    if form.text("action") != "import":
        return RedirectResponse(again, 303)
    if form.text("seen") != _version(choices, _preview(service, path, choices)):
        return redirect(request, again, [("warning", _("Nothing is imported yet: the outcome changed. Look again."))])
    if (done := import_file(workspace, path, choices)).problem:
        return redirect(request, again, [("error", done.problem)])
    shutil.rmtree(path.parent, ignore_errors=True)
    following = (
        address("pairwise", run=done.runs) if choices.kind == "votes" else address("runs", done.runs[0], "manage")
    )
    return redirect(request, following, done.notes)


def _preview(service: Service, path: Path, choices: Choices) -> ImportOutcome:
    key = "preview", path, choices.model_dump_json()
    return service.records.remember(key, lambda: preview_file(Workspace(service.root), path, choices))


def _version(choices: Choices, outcome: ImportOutcome) -> str:
    return digest([outcome.notes, outcome.problem, outcome.columns, choices.model_dump(exclude={"map"})])


def _new_folder(workspace: Workspace, ticket: str) -> Path:
    """A browser cannot be made to send a file again, so the file waits here, for a day at most."""
    for old in (workspace.cache_dir / "uploads").glob("*"):
        if old.stat().st_mtime < time.time() - KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    (folder := workspace.cache_dir / "uploads" / digest(ticket)).mkdir(parents=True)
    return folder


def _waiting_file(workspace: Workspace, ticket: str) -> Path:
    for path in (workspace.cache_dir / "uploads" / digest(ticket)).glob("*"):
        return path
    raise HTTPException(
        404, _("This file has been imported, or has waited for over a day. Upload it again if need be.")
    )


def _refuse_stored(service: Service, name: str) -> None:
    if service.records.find_run(safe_name(name, _("The run's name"))):
        raise HTTPException(409, _("The run `{run}` exists; choose another name.", run=name))


def _upload_page(
    request: Request, service: Service, typed: dict[str, str], status: int = 200, error: str | None = None
) -> Response:
    workspace = Workspace(service.root)
    return page(
        request,
        "upload",
        status,
        error=error,
        typed=typed,
        has_tasks=bool(workspace.suite.task_ids() or workspace.suite.card_files),
        runs=service.run_names(),
        hidden=service.records.hidden_runs(),
        unscored=set(service.unscored_runs()) - set(voted_runs(service.records)),
    )
