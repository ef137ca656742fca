"""`judge import tau`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from judge.cli.figures import show_breakdowns
from judge.cli.import_answers import ReplaceOption
from judge.cli.options import (
    HERE,
    BaseUrlOption,
    BatchOption,
    BudgetOption,
    ConcurrencyOption,
    JsonOption,
    WorkspaceOption,
)
from judge.cli.output import print_json, print_table, progress_bars, say, warn
from judge.errors import InputError, listed

if TYPE_CHECKING:
    from judge.workspace import Verdict

FAILURES_SHOWN = 10
FINDINGS_SHOWN = 6


def import_tau(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A τ-bench or τ²-bench results file, or its folder.")],
    run: Annotated[str, typer.Option("--run", metavar="RUN", help="The name to store the run under.")],
    environment: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help="Tool functions to replay calls with. This code is run.")
    ] = None,
    database: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The starting database: a JSON file, or a folder of them.")
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="M", help="A model to judge plain-language assertions.")
    ] = None,
    base_url: BaseUrlOption = None,
    concurrency: ConcurrencyOption = None,
    budget: BudgetOption = None,
    batch: BatchOption = False,
    replace: ReplaceOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Score agent trajectories from τ-bench or τ²-bench, and report pass^k."""
    from judge.scoring import reliability, summarize
    from judge.suites import Environment, import_trajectories
    from judge.workspace import Workspace

    if (environment is None) != (database is None):
        raise InputError("--environment and --database go together: the tools, and the data that they start from.")
    options = None
    if model is not None:
        from judge.llm import ModelOptions

        options = ModelOptions((model,), base_url, concurrency, budget=budget, batch=batch)
    tools = Environment(environment, database) if environment and database else None
    with progress_bars() as progress:
        imported = import_trajectories(Workspace(workspace), file, run, tools, options, progress, may_replace=replace)

    verdicts = imported.verdicts
    summary, repeats = summarize(verdicts), reliability(verdicts)
    if imported.skipped_tools:
        warn(f"Not in {environment}, so taken to change nothing: {listed(imported.skipped_tools, 40)}.")
    _warn_of_oddities(verdicts)
    if as_json:
        about = {"run": run, "judge": imported.judge.name, **imported.run.details, **repeats, "summary": summary}
        extras = {"skipped_tools": imported.skipped_tools, "usage": imported.usage}
        print_json(about | extras | {"cells": [_cell(verdict) for verdict in verdicts]})
    else:
        passed = sum(verdict.final_score == 100 for verdict in verdicts)
        say(f"{run}: {passed} of {summary.product.n} trajectories pass; {summary.na} N/A.", "bold")
        show_breakdowns(repeats)
        _show_sources(verdicts)
        _show_failures(verdicts)
    if not summary.complete:
        raise typer.Exit(1)


def _cell(verdict: "Verdict") -> dict[str, Any]:
    fields = {"task_id", "trial", "system", "status", "final_score", "reason", "findings"}
    return verdict.model_dump(include=fields) | verdict.details


def _warn_of_oddities(verdicts: "list[Verdict]") -> None:
    if noted := [verdict for verdict in verdicts if verdict.details["note"]]:
        first = f"task {noted[0].task_id}: {noted[0].details['note']}"
        warn(f"{len(noted)} simulations record other checks than their task asks for. The first is {first}.")
    if changed := [f"{verdict.task_id} (trial {verdict.trial})" for verdict in verdicts if verdict.flags]:
        warn(f"{len(changed)} rewards differ from the recorded ones: {listed(changed)}.")
    for reason, count in Counter(verdict.reason for verdict in verdicts if verdict.status == "unjudged").items():
        warn(f"Incomplete: {count} unjudged, since {reason}.")


def _show_sources(verdicts: "list[Verdict]") -> None:
    parts = [item for verdict in verdicts for item in verdict.details["parts"].items()]
    counts = Counter((basis, part["source"]) for basis, part in parts if part["counts"])
    sources = ("recomputed", "recorded", "unknown")
    rows = [[basis, *(counts[basis, source] for source in sources)] for basis in sorted({key[0] for key in counts})]
    if rows:
        print_table(["part", "worked out again", "only as recorded", "unknown"], rows, "Where the rewards come from")
    for reason, count in Counter(verdict.reason for verdict in verdicts if verdict.reason).most_common():
        say(f"{count} × {reason}")


def _show_failures(verdicts: "list[Verdict]") -> None:
    from judge.suites import CHECKS

    failures = [verdict for verdict in verdicts if verdict.status == "scored" and not verdict.final_score]
    for verdict in failures[:FAILURES_SHOWN]:
        counted = {check for basis, check in CHECKS.items() if verdict.details["parts"].get(basis, {}).get("counts")}
        failed = [finding for finding in verdict.findings if finding.status == "fail" and finding.check in counted]
        say(f"\nTask {verdict.task_id}, trial {verdict.trial} fails", "bold")
        for finding in failed[:FINDINGS_SHOWN]:
            say(f"  {finding.check}: {finding.subject}: {finding.detail}")
        if len(failed) > FINDINGS_SHOWN:
            say(f"  and {len(failed) - FINDINGS_SHOWN} more")
    if len(failures) > FAILURES_SHOWN:
        say(f"\n{len(failures) - FAILURES_SHOWN} more failures are in --json and in `judge serve`.")
