"""Jobs, kept so that they outlive the service that took them."""

from collections.abc import Callable
from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field

from judge.messages import unpacked
from judge.workspace.storage.database import Database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

_OPEN = "SELECT body FROM jobs WHERE status IN ('queued', 'running') ORDER BY created_at"
JobKind = Literal["score", "pairs", "align", "explain"]


class JobProgress(BaseModel):
    stage: str
    done: int
    total: int


class JobTask(BaseModel):
    """What a job is to do."""

    kind: JobKind = "score"
    run: str
    other_runs: list[str] = Field(default=[], description="Taken together with `run`; not for `score`.")
    judge: str | None = Field(default=None, description="The NAME of a [judges.NAME] in judge.toml.")
    dry_run: bool = Field(default=False, description="Work out the calls, tokens and cost, and call no model.")
    only: list[str] = Field(default=[], description="For `score`: globs of task IDs.")
    samples: int | None = Field(default=None, ge=1, le=100)
    name: str = Field(default="", description="For `align`: the judge to make, or to improve.")
    baseline: str | None = Field(default=None, description="For `pairs`: judge only the pairs with this system.")
    pairs: int | None = Field(default=None, ge=1, description="For `pairs`: how many to judge; by default all.")

    @property
    def runs(self) -> list[str]:
        return [self.run, *self.other_runs]


class ScoringJob(JobTask):
    id: str
    status: Literal["queued", "running", "done", "failed"] = "queued"
    models: list[str] = Field(default=[], description="Empty where the judge is `checks`.")
    budget: float | None = None
    attempts: int = Field(default=0, description="Starts so far, not counting those that a clean stop cut short.")
    progress: JobProgress | None = None
    result: dict[str, Any] | None = Field(
        default=None, description="`judge`, `summary`, `warnings`, `usage` and `unjudged`; of a dry run, `plan`."
    )
    error: str | None = None
    message: dict[str, Any] | None = Field(default=None, description="`error` as a template and its arguments.")
    process: str | None = Field(default=None, description="The service that is running the job.")
    created_at: datetime
    finished_at: datetime | None = None

    @property
    def said(self) -> str:
        """`error`, translatable."""
        return unpacked(self.message, self.error or "")

    @property
    def warnings(self) -> list[str]:
        """The result's warnings, translatable."""
        result = self.result or {}
        pairs = zip_longest(result.get("warning_messages", []), result.get("warnings", []))
        return [unpacked(message, english) for message, english in pairs]


def save_job(database: Database, job: ScoringJob) -> None:
    with database.writing() as connection:
        _write(connection, job)


def find_job(database: Database, job_id: str) -> ScoringJob | None:
    rows = database.query("SELECT body FROM jobs WHERE id = ?", job_id)
    return ScoringJob.model_validate_json(rows[0][0]) if rows else None


def recent_jobs(database: Database, most: int = 100) -> list[ScoringJob]:
    rows = database.query("SELECT body FROM jobs ORDER BY created_at DESC LIMIT ?", most)
    return [ScoringJob.model_validate_json(body) for (body,) in rows]


def open_jobs(database: Database) -> list[ScoringJob]:
    return [ScoringJob.model_validate_json(body) for (body,) in database.query(_OPEN)]


def claim_job(database: Database, process: str, is_alive: Callable[[str], bool]) -> ScoringJob | None:
    """Take the oldest job that no living process has. Of two services on one workspace, only one gets it."""

    def first_free(rows: list[tuple[Any, ...]]) -> ScoringJob | None:
        jobs = (ScoringJob.model_validate_json(body) for (body,) in rows)
        return next(
            (job for job in jobs if not job.process or job.process == process or not is_alive(job.process)), None
        )

    if not first_free(database.query(_OPEN)):
        return None
    with database.writing() as connection:
        if job := first_free(connection.execute(_OPEN).fetchall()):
            job.status, job.process, job.attempts = "running", process, job.attempts + 1
            _write(connection, job)
    return job


def _write(connection: "Connection", job: ScoringJob) -> None:
    row = [job.id, job.status, job.created_at, job.model_dump_json()]
    connection.execute("INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?)", row)
