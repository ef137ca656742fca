"""judge score"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from judge.cli import options as shared
from judge.cli.gates import FailUnderOption, score_gate, show_gate
from judge.cli.import_answers import (
    ReplaceOption,
    RubricOption,
    RunOption,
    SkipInvalidOption,
    Turns,
    TurnsOption,
    told_runs,
)
from judge.cli.output import print_json, progress_bars, say, warn
from judge.cli.rounds import CallsOutOption, RepliesOption, open_files, show_round


def score(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN|FILE...", help="Runs, by name or folder, or tables of answers: CSV, XLSX, JSONL."),
    ],
    model: shared.ModelsOption = None,
    judge: Annotated[str | None, typer.Option("--judge", metavar="NAME", help="A judge that judge.toml names.")] = None,
    instructions: Annotated[
        Path | None, typer.Option("--instructions", metavar="FILE", help="Your own wording for the judge.")
    ] = None,
    base_url: shared.BaseUrlOption = None,
    concurrency: shared.ConcurrencyOption = None,
    samples: shared.SamplesOption = None,
    budget: shared.BudgetOption = None,
    batch: shared.BatchOption = False,
    see: shared.SeeOption = False,
    dry_run: shared.DryRunOption = False,
    show_prompt: Annotated[
        bool, typer.Option("--show-prompt", help="A dry run that prints the prompts of --only, or else the first.")
    ] = False,
    calls_out: CallsOutOption = None,
    replies: RepliesOption = None,
    scheduler: Annotated[
        str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run the checks on this Dask cluster.")
    ] = None,
    only: shared.OnlyOption = None,
    fail_under: FailUnderOption = None,
    mapping: shared.MapOption = None,
    rubric: RubricOption = None,
    run: RunOption = None,
    turns: TurnsOption = Turns.LAST,
    skip_invalid: SkipInvalidOption = False,
    replace: ReplaceOption = False,
    force: shared.ForceOption = False,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """Score runs or tables of answers: by checks alone, or with an LLM judge."""
    from judge.cli.costs import show_plan, show_prompts
    from judge.cli.figures import published
    from judge.importing import gather_runs, plan_runs, score_runs, scratch_copy
    from judge.llm import ModelOptions
    from judge.scoring import ScoreOptions, judge_options
    from judge.workspace import Workspace

    space = Workspace(workspace)
    prompts: list[dict[str, Any]] = []

    def preview(body: dict[str, Any]) -> None:
        if (only or not prompts) and body not in prompts:
            prompts.append(body)

    files = open_files(calls_out, replies, dry_run=dry_run or show_prompt, force=force)
    models = ModelOptions(
        tuple(model or ()),
        base_url,
        concurrency,
        samples,
        budget,
        batch,
        0,
        files,
        preview if show_prompt else None,
        see=see,
    )
    options = ScoreOptions(judge_options(space, models, judge, instructions), only or (), scheduler)
    gather = partial(
        gather_runs, mapping=mapping or (), rubric=rubric, run=run, skip_invalid=skip_invalid, all_turns=turns == "all"
    )
    if dry_run or show_prompt:
        with scratch_copy(space, runs) as scratch:
            names = told_runs(gather(scratch, runs, may_replace=True), as_json)
            with progress_bars() as progress:
                plan = plan_runs(scratch, names, options, progress)
        if as_json:
            print_json(plan.model_dump() | {"prompts": prompts} if show_prompt else plan)
        else:
            show_prompts(prompts)
            show_plan(plan)
        return
    names = told_runs(gather(space, runs, may_replace=replace), as_json)
    with progress_bars() as progress:
        scorings = list(score_runs(space, names, options, progress))
    asked = files.finish() if files else None
    waits = bool(asked and asked.to_ask)
    for number, scoring in enumerate(scorings):
        for warning in scoring.warnings:
            warn(warning)
        if not as_json and not waits:
            from judge.cli.score_summary import next_step, show_scoring

            if number:
                say()
            is_corrected = show_scoring(space, scoring)
            if scoring is scorings[-1]:
                say(f"Next: {next_step(scorings, is_corrected=is_corrected)}", "bold")
    if asked:
        show_round(asked, as_json)
    gates = [score_gate(published(space, scoring), fail_under) for scoring in scorings if fail_under is not None]
    for gate in gates:
        show_gate(gate, as_json)
    if as_json:
        contents = [scoring.contents() for scoring in scorings]
        for content, gate in zip(contents, gates, strict=False):
            content["gate"] = gate._asdict()
        print_json((contents[0] if len(runs) == 1 else {"runs": contents}) | ({"calls": asked} if asked else {}))
    if not all(gate.passed for gate in gates):
        raise typer.Exit(1)
    if waits and not replies:
        return
    raise typer.Exit(0 if all(scoring.summary.complete for scoring in scorings) else 1)
