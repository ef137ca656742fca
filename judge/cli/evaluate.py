"""`judge eval`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from judge.cli.collect import MaxTokensOption, RepeatsOption, TemperatureOption, warn_of_failures
from judge.cli.options import (
    HERE,
    BaseUrlOption,
    BatchOption,
    BudgetOption,
    ConcurrencyOption,
    ForceOption,
    JsonOption,
    WorkspaceOption,
)
from judge.cli.output import dollars, number, print_json, print_table, progress_bars, say, warn
from judge.errors import InputError, counted, listed, percent

FAILURES_SHOWN = 10


def evaluate(
    cases: Annotated[Path, typer.Argument(metavar="CASES", help="JSONL, CSV or XLSX with `input` and `expected`.")],
    prompts: Annotated[list[Path], typer.Option("--prompt", metavar="FILE", help="A prompt with {input}. Repeatable.")],
    models: Annotated[list[str], typer.Option("--model", metavar="M", help="A model to test. Repeatable.")],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    base_url: BaseUrlOption = None,
    repeats: RepeatsOption = 1,
    judge_models: Annotated[
        list[str] | None,
        typer.Option("--judge-model", metavar="M", help="Score with this LLM judge, not by exact match. Repeatable."),
    ] = None,
    judge_base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The judge's endpoint. By default --base-url.")
    ] = None,
    rubric: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The judge's rubric. By default `three-criteria`.")
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", metavar="FILE.csv", help="Export every cell.")] = None,
    run: Annotated[
        str | None, typer.Option("--run", metavar="RUN", help="The run's name; of several, a prefix.")
    ] = None,
    temperature: TemperatureOption = None,
    max_tokens: MaxTokensOption = 4096,
    concurrency: ConcurrencyOption = None,
    budget: BudgetOption = None,
    batch: BatchOption = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Run a set of cases through every prompt and every model, and count the passes."""
    from judge.llm import ModelOptions
    from judge.suites import Asking, Experiment, cell_rows, run_experiment, summary_of
    from judge.text import csv_bytes
    from judge.workspace import OutputFile, Workspace

    # `--prompt prompts/*.txt` and `--model a b` leave all but their first value here.
    suffixes = {prompt.suffix for prompt in prompts} - {""}
    files = [word for word in more or () if Path(word).exists() or Path(word).suffix in suffixes]
    prompts, models = [*prompts, *map(Path, files)], [*models, *(word for word in more or () if word not in files)]
    space = Workspace(workspace)
    if out and (out.suffix.lower() != ".csv" or out.resolve() == cases.resolve() or not out.parent.is_dir()):
        raise InputError(f"--out {out}: name a .csv file other than the cases, in a folder that exists.")
    file = OutputFile(out, force, space.cache_dir / "outputs" / "eval") if out else None
    judge = None
    if judge_models or rubric or judge_base_url:
        judge = ModelOptions(tuple(judge_models or ()), judge_base_url or base_url, concurrency, batch=batch)
        if not judge.with_defaults(space.settings).models:
            raise InputError("--rubric and --judge-base-url are for an LLM judge; name one with --judge-model.")
    tested = ModelOptions(tuple(models), base_url, concurrency, budget=budget, batch=batch)
    asking = Asking(repeats, temperature, max_tokens, retry_failed=True)
    with progress_bars() as progress:
        done = run_experiment(space, Experiment(cases, prompts, tested, asking, judge, rubric, run), progress)

    summaries, rows = [summary_of(variant) for variant in done.variants], list(cell_rows(space, done))
    for warning in done.warnings:
        warn(warning)
    warn_of_failures(done.collected)
    if unjudged := [row for row in rows if row["status"] == "unjudged"]:
        warn(
            f"Incomplete: {counted(len(unjudged), 'cell is', 'cells are')} unjudged. The first: {unjudged[0]['reason']}"
        )
    if file:
        file.write(csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)]))
    if as_json:
        print_json({"runs": summaries, "cells": rows, "usage": done.collected.usage})
    else:
        _show(summaries, rows)
        if len(summaries) > 1:
            where = "" if workspace == HERE else f" --workspace {workspace}"
            say(f"Next: judge compare {summaries[0]['run']} {summaries[1]['run']}{where}")
    if any(summary["missing"] or summary["unjudged"] for summary in summaries):
        raise typer.Exit(1)


def _show(summaries: list[dict[str, Any]], rows: list[dict[str, Any]]) -> None:
    from judge.llm import total_cost
    from judge.workspace import CHECKS_JUDGE

    for summary in summaries:
        failures = [row for row in rows if row["run"] == summary["run"] and row["passed"] is False]
        shown = [
            [
                row["trial"],
                _short(row["input"] or row["task_id"]),
                _short(row["expected"]),
                _short(row["answer"] or row["reason"]),
            ]
            for row in failures[:FAILURES_SHOWN]
        ]
        if failures:
            title = f"{summary['run']}: {len(shown)} of {len(failures)} failures"
            print_table(["trial", "input", "expected", "answer"], shown, title)
        if flips := [f"{flip['task_id']} ({flip['passed']}/{flip['n']})" for flip in summary["flips"]]:
            say(f"Flips between repeats: {listed(flips)}.")
    table = [
        [
            summary["run"],
            f"{summary['passed']}/{summary['n']}",
            summary["pass_rate"] and _shown_rate(summary["pass_rate"]),
            len(summary["flips"]),
            dollars(summary["cost_usd"]),
            number((summary["latency_s"] or {}).get("median"), 2),
        ]
        for summary in summaries
    ]
    print_table(["run", "passed", "share (95% interval)", "flips", "cost", "median latency, s"], table, "Results")
    judging = [summary["judge_cost_usd"] for summary in summaries if summary["judge"] != CHECKS_JUDGE]
    if judging:
        say(f"Judging cost {dollars(total_cost(*judging))} more.")
    if None in judging or any(summary["cost_usd"] is None for summary in summaries):
        say('To see an unknown cost, give the price in judge.toml, under [prices."MODEL"].')


def _short(text: str | None, most: int = 60) -> str:
    line = " ".join((text or "").split())
    return line if len(line) <= most else f"{line[:most]}…"


def _shown_rate(rate: dict[str, float]) -> str:
    return f"{percent(rate['value'])} ({100 * rate['low']:.0f}–{100 * rate['high']:.0f})"
