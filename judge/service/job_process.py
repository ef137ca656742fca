"""One job of any kind, as it runs in a process of its own."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from judge.alignment import align_judge, alignment_verdict, plan_alignment, plan_modes, tag_modes
from judge.checks import Progress
from judge.errors import InputError, Trouble, Unreadable
from judge.importing import plan_runs
from judge.llm import ModelOptions, Plan, fetch_spending
from judge.messages import _, message_of, packed
from judge.scoring import PairsToJudge, ScoreOptions, judge_options, score_run
from judge.workspace import ScoringJob, Workspace

REASONS_KEPT = 10
Outcome = Plan | dict[str, Any]


def run_job(
    root: Path, job: ScoringJob, base_url: str | None, progress: Progress
) -> tuple[dict[str, Any] | None, str | None]:
    """The job's result, or its error."""
    try:
        workspace = Workspace(root)
        # A job that a restart cut short goes on with what is left of its budget.
        spent = fetch_spending(root, job.id).charged_usd if job.models and not job.dry_run else 0.0
        models = ModelOptions(tuple(job.models), base_url, samples=job.samples, budget=job.budget, job_id=job.id)
        models = models.after_spending(spent)
        if not job.models and job.kind != "score":
            raise InputError(_("This service offers no model; its administrator names one in judge.toml."))
        options = judge_options(workspace, models, job.judge) if job.models else models
        found = _KINDS[job.kind](workspace, job, options, _now_and_then(progress))
        if isinstance(found, Plan):
            return {"plan": found.model_dump(mode="json")}, None
        if job.models:
            usage, whole = found["usage"], fetch_spending(root, job.id)
            found["usage"] = usage.model_copy(update=whole.model_dump(exclude_unset=True)) if usage else whole
    except (InputError, Unreadable, Trouble, OSError) as error:
        return None, message_of(error)
    found["warning_messages"] = [packed(warning) for warning in found["warnings"]]
    return json.loads(to_json(found, inf_nan_mode="null")), None


def _score(workspace: Workspace, job: ScoringJob, models: ModelOptions, progress: Progress) -> Outcome:
    options = ScoreOptions(models if job.models else None, job.only)
    if job.dry_run:
        return plan_runs(workspace, job.runs, options, progress)
    done = score_run(workspace, job.run, options, progress)
    reasons = Counter(verdict.said for verdict in done.verdicts if verdict.status == "unjudged")
    unjudged = [{"reason": why, "message": packed(why), "cells": n} for why, n in reasons.most_common(REASONS_KEPT)]
    found = {"summary": done.summary, "warnings": done.warnings, "usage": done.usage, "unjudged": unjudged}
    return {"judge": done.judge.name} | found


def _pairs(workspace: Workspace, job: ScoringJob, models: ModelOptions, progress: Progress) -> Outcome:
    chosen = PairsToJudge(
        workspace, job.runs, models, progress, baseline=job.baseline, most=job.pairs, store=not job.dry_run
    )
    return chosen.plan() if job.dry_run else vars(chosen.judge()).copy()


def _align(workspace: Workspace, job: ScoringJob, models: ModelOptions, progress: Progress) -> Outcome:
    if job.dry_run:
        return plan_alignment(workspace, job.runs, job.name, models, progress)
    done = align_judge(workspace, job.runs, job.name, models, progress)
    verdict = alignment_verdict(done.result) if done.result else done.stopped
    return {"alignment": done.result, "warnings": [verdict, *done.warnings], "usage": done.usage}


def _explain(workspace: Workspace, job: ScoringJob, models: ModelOptions, progress: Progress) -> Outcome:
    done = (plan_modes if job.dry_run else tag_modes)(workspace, job.runs, models, progress)
    return done if isinstance(done, Plan) else vars(done).copy()


# Each prices its work on a dry run. Otherwise it does the work, and its result has `warnings` and `usage`.
_KINDS = {"score": _score, "pairs": _pairs, "align": _align, "explain": _explain}


def _now_and_then(progress: Progress) -> Progress:
    """Each report crosses a pipe, so a large run sends only a thousand."""

    def report(stage: str, done: int, total: int) -> None:
        if done == total or done % (total // 1000 + 1) == 0:
            progress(stage, done, total)

    return report
