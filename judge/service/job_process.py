"""One scoring job, as it runs in a process of its own."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from judge.errors import InputError, Trouble, Unreadable
from judge.importing import plan_runs
from judge.llm import ModelOptions, fetch_spending
from judge.messages import message_of, packed
from judge.scoring import ScoreOptions, judge_options, score_run
from judge.workspace import ScoringJob, Workspace

REASONS_KEPT = 10


def score_job(
    root: Path, job: ScoringJob, base_url: str | None, progress: Callable[[str, int, int], None]
) -> tuple[dict[str, Any] | None, str | None]:
    """The job's result, or its error."""
    try:
        workspace = Workspace(root)
        # A job that a restart cut short goes on with what is left of its budget.
        spent = fetch_spending(root, job.id).charged_usd if job.models and not job.dry_run else 0.0
        budget = None if job.budget is None else max(0.0, job.budget - spent)
        models = ModelOptions(tuple(job.models), base_url, samples=job.samples, budget=budget, job_id=job.id)
        options = ScoreOptions(judge_options(workspace, models, job.judge) if job.models else None, job.only)
        if job.dry_run:
            return {"plan": plan_runs(workspace, [job.run], options, progress).model_dump(mode="json")}, None
        scoring = score_run(workspace, job.run, options, _now_and_then(progress))
        usage = scoring.usage
        if job.models:
            whole_job = fetch_spending(root, job.id)
            usage = usage.model_copy(update=whole_job.model_dump(exclude_unset=True)) if usage else whole_job
    except (InputError, Unreadable, Trouble, OSError) as error:
        return None, message_of(error)
    reasons = Counter(verdict.said for verdict in scoring.verdicts if verdict.status == "unjudged")
    found = {"summary": scoring.summary, "warnings": scoring.warnings, "usage": usage}
    found["warning_messages"] = [packed(warning) for warning in scoring.warnings]
    found["unjudged"] = [
        {"reason": reason, "message": packed(reason), "cells": count}
        for reason, count in reasons.most_common(REASONS_KEPT)
    ]
    return json.loads(to_json({"judge": scoring.judge.name} | found, inf_nan_mode="null")), None


def _now_and_then(progress: Callable[[str, int, int], None]) -> Callable[[str, int, int], None]:
    """Each report crosses a pipe, so a large run sends only a thousand."""

    def report(stage: str, done: int, total: int) -> None:
        if done == total or done % (total // 1000 + 1) == 0:
            progress(stage, done, total)

    return report
