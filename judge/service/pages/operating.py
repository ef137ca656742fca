"""A run's page for its operator: seal, score or hide it, and deal its answers to experts."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.analysis import dealt_ballots, sample_pairs, sample_runs
from judge.errors import InputError, listed
from judge.experts import expert_queue, make_pass_fail, split_names, write_sheet, write_vote_sheet
from judge.messages import _, joined, message_of, ngettext
from judge.service.addresses import RUN, address
from judge.service.context import Service, Shared
from judge.service.downloads import download, download_name
from judge.service.entering import entered, tasks_of
from judge.service.pages.operator_forms import Filled
from judge.service.pages.rendering import page, redirect
from judge.workspace import Ballot, Workspace, deals_of, recent_jobs, seal_run, withdraw_deal

router = APIRouter()
MANAGE = RUN + "/manage"
TASKS_SHOWN = 100
Notes = list[tuple[str, str]]


@router.get(MANAGE)
def manage_page(request: Request, service: Shared, run: str, offset: Annotated[int, Query(ge=0)] = 0) -> Response:
    return _manage_page(request, service, service.run_named(run), {}, offset=offset)


@router.post(MANAGE)
def manage(request: Request, service: Shared, run: str, form: Filled) -> Response:
    run, action = service.run_named(run), _ACTIONS.get(form.text("action"))
    if not action:
        raise HTTPException(422, _("The form did not say what to do; reload the page."))
    try:
        return redirect(request, address("runs", run, "manage"), action(service, run, form))
    except HTTPException as error:
        return _manage_page(request, service, run, form.fields, error.status_code, error.detail)
    except InputError as error:
        return _manage_page(request, service, run, form.fields, 422, message_of(error))


@router.get(MANAGE + "/sheet")
def blind_sheet(service: Shared, run: str, pairs: bool = False) -> Response:
    """The cells or the pairs that wait for an expert, as a workbook; with their files, as a zip."""
    run, workspace = service.run_named(run), Workspace(service.root)
    cells, ballots = [each for each in expert_queue(service.records, runs=[run]) if each.waits], _ballots(service, run)
    if not (ballots if pairs else cells):
        raise HTTPException(404, _("No cell of this run waits for an expert; deal a sample first."))
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "sheet")).mkdir()
        # Experts get this file, and the run's name may be the product's.
        path = folder / f"{download_name(['blind'], 'pairs' if pairs else 'sheet')}.xlsx"
        if write_vote_sheet(workspace, ballots, path) if pairs else write_sheet(workspace, cells, path):
            return download(f"{path.stem}.zip", Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes())
        return download(path.name, path.read_bytes())


def _seal(service: Service, run: str, _form: Filled) -> Notes:
    sealing = seal_run(service.folder_run(run))
    told = _("Sealed now: {now}. Sealed before: {before}.", now=len(sealing.sealed), before=len(sealing.already_sealed))
    return [("good", told), *(("error", joined(": ", [cell, problem])) for cell, problem in sealing.problems.items())]


def _sample(service: Service, run: str, form: Filled) -> Notes:
    if not (count := int(form.number("n", _("How many"), 1, 1_000_000) or 0)):
        raise HTTPException(422, _("Say how many cells to draw."))
    people = [service.rater(name) for name in split_names(form.text("experts"))]
    percent = form.number("overlap", _("Shared by two experts, %"), 0, 100) if len(people) > 1 else None
    known = {name.casefold() for name in service.tokens.names()}
    if service.tokens.required and (lacking := [name for name in people if name.casefold() not in known]):
        words = {"names": listed(lacking), "known": listed(service.tokens.names())}
        raise HTTPException(422, _("There is no token for {names}; tokens exist for {known}.", **words))
    runs, overlap, notes = [run, *form.lists.get("with", [])], percent and percent / 100, []
    if form.text("what") == "pairs":
        pairs = sample_pairs(service.records, runs, count, experts=people, overlap=overlap)
        told = ngettext("{n} pair is drawn.", "{n} pairs are drawn.", pairs.pairs)
        hands = [each.expert for each in pairs.ballots]
    else:
        drawn = sample_runs(service.records, runs, count, experts=people, overlap=overlap)
        if form.text("what") == "verdicts":
            make_pass_fail(service.records, drawn.id)
        told, notes = ngettext("{n} cell is drawn.", "{n} cells are drawn.", len(drawn.cells)), drawn.notes
        hands = [name for cell in drawn.cells for name in cell.experts]
    shares = listed((f"{name} ({hands.count(name)})" for name in people), len(people))
    to = _("Dealt to {experts}.", experts=shares) if people else _("Any expert may take them.")
    return [("good", joined(" ", [told, to])), *(("warning", note) for note in notes)]


def _take_back(service: Service, run: str, form: Filled) -> Notes:
    for deal in deals_of(service.records, run):
        if deal.created_at.isoformat() == form.text("deal"):
            withdraw_deal(service.records, deal)
    return [("good", _("The deal is taken back. Scores already given stay, and a filled sheet can still be uploaded."))]


def _hide(service: Service, run: str, form: Filled) -> Notes:
    service.records.hide_run(run, hidden=form.text("action") == "hide")
    return []


_ACTIONS: dict[str, Callable[[Service, str, Filled], Notes]] = {
    "seal": _seal,
    "sample": _sample,
    "take_back": _take_back,
    "hide": _hide,
    "show": _hide,
}


def _ballots(service: Service, run: str) -> list[Ballot]:
    waiting = (each.ballot for each in dealt_ballots(service.records) if each.waits)
    return [ballot for ballot in waiting if run in (ballot.a.key.run, ballot.b.key.run)]


def _manage_page(
    request: Request,
    service: Service,
    run: str,
    typed: dict[str, str],
    status: int = 200,
    error: str | None = None,
    offset: int = 0,
) -> Response:
    records, workspace = service.records, Workspace(service.root)
    shown: dict[str, Any] = {"tasks": None}
    if run in workspace.run_names():
        folder = service.folder_run(run)
        tasks, answered = tasks_of(folder), set(folder.folder_names())
        page_of_tasks = {task: entered(folder, task) for task in tasks[offset : offset + TASKS_SHOWN]}
        shown = {"tasks": page_of_tasks, "total": len(tasks), "answered": len(answered & {*tasks})}
    waiting = {each.code for each in expert_queue(records) if each.waits} | {b.code for b in _ballots(service, run)}
    return page(
        request,
        "manage",
        status,
        run=run,
        error=error,
        typed=typed,
        is_stored=records.find_run(run) is not None,
        is_hidden=run in records.hidden_runs(),
        other_runs=[each.name for each in records.runs() if each.name != run],
        offset=offset,
        limit=TASKS_SHOWN,
        changed=lambda offset: address("runs", run, "manage", offset=offset or None),
        offered=service.jobs.offered_judges(workspace),
        jobs=[service.jobs.with_progress(job) for job in recent_jobs(records) if run in job.runs][:5],
        deals=[(deal, len(waiting.intersection(deal.codes))) for deal in deals_of(records, run)],
        **shown,
    )
