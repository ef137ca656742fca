"""Order jobs and follow them. A model is first asked only what it would cost, and that page offers to start."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from judge.messages import _
from judge.service.addresses import address
from judge.service.context import Service, Shared
from judge.service.jobs import JobOrder
from judge.service.pages.operator_forms import Filled
from judge.service.pages.rendering import page
from judge.workspace import JobKind, ScoringJob, Workspace, find_job, recent_jobs

router = APIRouter()


@router.get("/jobs")
def jobs_page(request: Request, service: Shared) -> Response:
    return page(request, "jobs", jobs=[service.jobs.with_progress(job) for job in recent_jobs(service.records)])


@router.get("/jobs/new")
def order_page(
    request: Request, service: Shared, kind: JobKind, run: Annotated[list[str] | None, Query()] = None
) -> Response:
    runs, offered = [each.name for each in service.records.runs()], service.jobs.offered_judges(Workspace(service.root))
    return page(request, "new_job", kind=kind, runs=runs, chosen=run or [], offered=offered)


@router.post("/jobs")
def order_job(service: Shared, form: Filled, kind: JobKind) -> Response:
    if not (runs := form.lists.get("run")):
        raise HTTPException(422, _("Tick at least one run."))
    choice, _colon, name = form.text("judge").partition(":")
    order = JobOrder(
        kind=kind,
        run=runs[0],
        other_runs=runs[1:],
        models={"checks": [], "model": [name]}.get(choice),
        judge=name if choice == "named" else None,
        only=form.text("only").replace(",", " ").split(),
        name=form.text("name"),
        baseline=form.text("baseline") or None,
        pairs=int(form.number("pairs", _("Pairs"), 1, 1_000_000) or 0) or None,
        dry_run=choice != "checks",
    )
    return RedirectResponse(address("jobs", service.jobs.submit(order).id), 303)


@router.get("/jobs/{job_id}")
def job_page(request: Request, service: Shared, job_id: str) -> Response:
    return page(request, "job", job=service.jobs.with_progress(_found(service, job_id)), error=None)


@router.post("/jobs/{job_id}")
def follow_up(request: Request, service: Shared, job_id: str, form: Filled) -> Response:
    """Stop a job, do it again, or do for real what it priced."""
    job, action = _found(service, job_id), form.text("action")
    if action == "stop":
        service.jobs.cancel(job)
        return RedirectResponse(address("jobs", job.id), 303)
    try:
        budget = form.number("budget", _("Spend at most, $"), 0, 1_000_000) if action == "start" else job.budget
        same = job.model_dump(include=JobOrder.model_fields.keys() - {"budget", "dry_run"})
        started = service.jobs.submit(JobOrder(**same, budget=budget, dry_run=job.dry_run and action != "start"))
    except HTTPException as error:
        return page(request, "job", error.status_code, job=job, error=error.detail)
    return RedirectResponse(address("jobs", started.id), 303)


def _found(service: Service, job_id: str) -> ScoringJob:
    if job := find_job(service.records, job_id):
        return job
    raise HTTPException(404, _("There is no such job."))
