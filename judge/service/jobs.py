"""Run jobs one at a time, and take up again those that a restart cut short."""

import logging
import os
import secrets
import threading
from contextlib import closing
from pathlib import Path

import psutil
from pydantic import Field
from starlette.exceptions import HTTPException

from judge.errors import listed
from judge.llm import ModelOptions
from judge.messages import _, packed
from judge.processes import Failure, Worker
from judge.service.job_process import run_job
from judge.service.scoresheets import POSTED
from judge.service.uploads import safe_name
from judge.workspace import JobProgress, JobTask, ScoringJob, Store, Workspace, claim_job, now, open_jobs, save_job

MOST_ATTEMPTS = 3
IDLE_SECONDS = 30
STOPPED = _("The job was stopped.")


class JobOrder(JobTask):
    """There is no way to name an address: the server's keys go only where its operator sends them."""

    model_config = POSTED

    models: list[str] | None = Field(
        default=None,
        description="Of those that `judge serve --model` or judge.toml names. By default the server's judge; "
        "an empty list scores by checks alone.",
    )
    budget: float | None = Field(default=None, ge=0, description="US dollars. It can only lower the server's budget.")


class Jobs:
    def __init__(self, root: Path, store: Store, models: ModelOptions) -> None:
        self._root, self._store, self._models = root, store, models
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._worker: Worker | None = None
        self._running: str | None = None
        self._cancelled: set[str] = set()
        self._progress: dict[str, JobProgress] = {}

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._wake.set()
        if worker := self._worker:
            worker.close()
        self._thread.join(10)

    def submit(self, order: JobOrder) -> ScoringJob:
        workspace = Workspace(self._root)
        names = sorted({*workspace.run_names(), *(run.name for run in self._store.runs(with_hidden=True))})
        run, *others = runs = [
            *dict.fromkeys(n if n in names else safe_name(n, _("The run's name")) for n in order.runs)
        ]
        for name in set(runs) - set(names):
            raise HTTPException(404, _("There is no run `{run}`; the runs are {names}.", run=name, names=listed(names)))
        if others and order.kind == "score":
            raise HTTPException(422, _("Score one run at a time."))
        own = self._models.with_defaults(workspace.settings)
        # Some providers take an address as a model's name, so a caller may only choose among the operator's.
        offered, named = self.offered_models(workspace), workspace.settings.judges.get(order.judge or "")
        if order.judge and not named:
            raise HTTPException(
                422,
                _(
                    "judge.toml has no judge `{judge}`; it has {judges}.",
                    judge=order.judge,
                    judges=listed(workspace.settings.judges),
                ),
            )
        usual = list((named and named.models) or own.models)
        if stray := [model for model in order.models or () if model not in offered]:
            raise HTTPException(
                422,
                _(
                    "This server does not offer {stray}; it offers {offered}. Its operator adds a model in "
                    "judge.toml or with `judge serve --model`.",
                    stray=listed(stray),
                    offered=listed(offered),
                ),
            )
        job = ScoringJob(
            **order.model_dump(exclude={"run", "other_runs", "models", "budget"}),
            id=secrets.token_hex(8),
            run=run,
            other_runs=others,
            models=usual if order.models is None else order.models,
            budget=min((most for most in (order.budget, own.budget) if most is not None), default=None),
            created_at=now(),
        )
        save_job(self._store, job)
        self._wake.set()
        return job

    def offered_judges(self, workspace: Workspace) -> dict[str, str]:
        """For a form: each choice, and its label."""
        own = list(self._models.with_defaults(workspace.settings).models)
        named = {f"named:{name}": name for name in workspace.settings.judges}
        models = {f"model:{name}": name for name in self.offered_models(workspace) if [name] != own}
        return ({"own": " + ".join(own)} if own else {}) | named | models

    def offered_models(self, workspace: Workspace) -> list[str]:
        settings, own = workspace.settings, self._models.with_defaults(workspace.settings).models
        named = [model for judge in settings.judges.values() for model in judge.models]
        return list(dict.fromkeys([*own, *settings.judge.models, *settings.models, *named]))

    def open_for(self, run: str) -> list[ScoringJob]:
        return [job for job in open_jobs(self._store) if job.run == run and job.kind == "score" and not job.dry_run]

    def cancel(self, job: ScoringJob) -> None:
        """Replies that have come stay in the archive, so the same job later pays only for the rest."""
        self._cancelled.add(job.id)
        if self._running == job.id and (worker := self._worker):
            worker.close()
        elif job.status == "queued":
            save_job(
                self._store,
                job.model_copy(
                    update={"status": "failed", "error": STOPPED, "message": packed(STOPPED), "finished_at": now()}
                ),
            )

    def with_progress(self, job: ScoringJob) -> ScoringJob:
        return job.model_copy(update={"progress": self._progress.get(job.id, job.progress)})

    def _work(self) -> None:
        while not self._stopping.is_set():
            self._wake.clear()
            try:
                if job := claim_job(self._store, _identity(os.getpid()), _is_alive):
                    self._finish(job)
                    continue
            except Exception as error:  # The job is still in the store, and is tried again.
                logging.getLogger(__name__).warning("Scoring jobs are waiting: %s", error)
            self._wake.wait(IDLE_SECONDS)

    def _finish(self, job: ScoringJob) -> None:
        if job.attempts > MOST_ATTEMPTS:
            job.error = _(
                "The service went down {times} times during this job; its log may say why.", times=MOST_ATTEMPTS
            )
        else:
            self._run(job)
        self._running = None
        if job.result is None and job.id in self._cancelled:
            job.error = STOPPED
        if job.result is None and job.error is None and self._stopping.is_set():
            job.status, job.attempts = "queued", job.attempts - 1
        elif job.result is None:
            job.status, job.finished_at = "failed", now()
        else:
            job.status, job.finished_at = "done", now()
        job.message = packed(job.error)
        job.process, job.progress = None, self._progress.get(job.id)
        save_job(self._store, job)
        self._progress.pop(job.id, None)

    def _run(self, job: ScoringJob) -> None:
        # `--base-url` goes with `--model`. Other models keep the address that judge.toml gives them.
        is_own = not self._models.models or set(job.models) <= set(self._models.models)
        base_url = self._models.base_url if is_own else None

        def progress(stage: str, done: int, total: int) -> None:
            self._progress[job.id] = JobProgress(stage=stage, done=done, total=total)

        with closing(Worker(quiet=False)) as self._worker:
            self._running = job.id
            if self._stopping.is_set() or job.id in self._cancelled:
                return
            outcome = self._worker.run(run_job, self._root, job, base_url, progress=progress)
        if not isinstance(outcome, Failure):
            job.result, job.error = outcome
        elif not self._stopping.is_set():
            job.error = _("The job {reason}. The replies that came are kept.", reason=outcome.reason)


def _identity(pid: int) -> str:
    """A process ID alone may be given out again after a restart."""
    return f"{pid}@{psutil.Process(pid).create_time():.0f}"


def _is_alive(identity: str) -> bool:
    pid = int(identity.partition("@")[0])
    try:
        return _identity(pid) == identity and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
