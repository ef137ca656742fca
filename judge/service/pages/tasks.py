"""The page on which an operator takes one task to a product and brings back what it did."""

import threading
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from judge.messages import _
from judge.service.addresses import RUN, address
from judge.service.context import Service, Shared
from judge.service.downloads import download
from judge.service.entering import Handed, entered, hand_in, tasks_of
from judge.service.pages.operator_forms import Filled
from judge.service.pages.rendering import page
from judge.workspace import Run, Workspace, files_under, portable_name, seal_run

router = APIRouter()
TASK = RUN + "/tasks/{task_id:name}"
Trial = Annotated[int, Query(ge=0, le=1000)]
# Two operators may save at once, so the look at a cell and the write are one step.
_turn = threading.Lock()


@router.get(TASK)
def task_page(request: Request, service: Shared, run: str, task_id: str, trial: Trial = 1, saved: str = "") -> Response:
    return _task_page(request, _run_with(service, run, task_id), task_id, trial, saved=saved)


@router.post(TASK)
def save_answer(request: Request, service: Shared, run: str, task_id: str, form: Filled, trial: Trial = 1) -> Response:
    found = _run_with(service, run, task_id)
    with _turn:
        versions = {each.trial: each.version for each in entered(found, task_id)}
        if trial not in versions or form.fields.get("version") in (None, versions[trial]):
            return _saved(request, service, found, task_id, form, trial)
    problem = _(
        "Somebody saved trial {n} after you opened the page, and it stays as they saved it. Yours is not saved yet: "
        "save it here as another trial, or open theirs.",
        n=trial,
    )
    return _task_page(
        request, found, task_id, max(versions) + 1, 409, problem, form.fields, lost_files=bool(form.files)
    )


def _saved(request: Request, service: Service, found: Run, task_id: str, form: Filled, trial: int) -> Response:
    told = {name: form.text(name) for name in ("outcome", "cause", "quote", "na_reason")}
    handed = Handed(
        **told,
        answer=form.fields.get("answer", ""),
        inputs_overwritten=bool(form.text("inputs_overwritten")),
        files=form.files,
        dropped=form.lists.get("drop", []),
    )
    try:
        hand_in(Workspace(service.root), found, task_id, trial, handed)
    except HTTPException as error:
        lost = bool(form.files)
        return _task_page(request, found, task_id, trial, error.status_code, error.detail, form.fields, lost_files=lost)
    if form.text("action") != "seal":
        return RedirectResponse(address("runs", found.name, "tasks", task_id, trial=trial, saved=task_id), 303)
    folder = next(each.folder for each in entered(found, task_id) if each.trial == trial)
    for problem in seal_run(found, only=folder).problems.values():
        return _task_page(request, found, task_id, trial, 409, problem)
    tasks, at = tasks_of(found), tasks_of(found).index(task_id)
    following = next((task for task in (*tasks[at + 1 :], *tasks[:at]) if not found.cell_folders(task)), None)
    steps = ("tasks", following) if following else ("manage",)
    return RedirectResponse(address("runs", found.name, *steps, saved=task_id if following else None), 303)


@router.get(TASK + "/inputs/{number}")
def download_input(service: Shared, run: str, task_id: str, number: int) -> Response:
    files = [path for group in _given_files(_run_with(service, run, task_id), task_id) for path in group.values()]
    if not 1 <= number <= len(files):
        raise HTTPException(404, _("The task has no such file."))
    return download(files[number - 1].name, files[number - 1])


def _run_with(service: Service, run: str, task_id: str) -> Run:
    found = service.folder_run(service.run_named(run))
    if task_id not in tasks_of(found):
        raise HTTPException(404, _("The run has no task `{task}`.", task=task_id))
    return found


def _given_files(run: Run, task_id: str) -> tuple[dict[str, Path], dict[str, Path]]:
    """The task's inputs and the corpus. A link that leads out of tasks/ might lead to the gold."""
    suite, top = run.suite, run.suite.tasks_folder.resolve()

    def named(paths: list[Path], folder: Path) -> dict[str, Path]:
        return {portable_name(path, folder): path for path in paths if path.resolve().is_relative_to(top)}

    inputs = named(suite.task(task_id).inputs, suite.tasks_folder / task_id)
    return inputs, named(files_under(suite.corpus_folder), suite.corpus_folder)


def _task_page(
    request: Request,
    run: Run,
    task_id: str,
    trial: int,
    status: int = 200,
    error: str | None = None,
    typed: dict[str, str] | None = None,
    *,
    saved: str = "",
    lost_files: bool = False,
) -> Response:
    trials, tasks = entered(run, task_id), tasks_of(run)
    cell = next((each for each in trials if each.trial == trial), None)
    if typed is None:
        record = cell.record.model_dump(exclude_none=True) if cell else {"outcome": "answered"}
        typed = record | {"answer": cell.answer if cell else ""}
    inputs, corpus = _given_files(run, task_id)
    at = tasks.index(task_id)
    return page(
        request,
        "task",
        status,
        run=run.name,
        task=run.suite.task(task_id),
        inputs=inputs,
        corpus=corpus,
        trial=trial,
        trials=[each.trial for each in trials],
        cell=cell,
        typed=typed,
        error=error or (cell and cell.problem),
        lost_files=lost_files,
        saved=saved if saved in tasks else "",
        place=(at + 1, len(tasks)),
        neighbours=(tasks[at - 1] if at else None, tasks[at + 1] if at + 1 < len(tasks) else None),
    )
