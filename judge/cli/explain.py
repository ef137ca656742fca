"""`judge explain`."""

from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli import options as shared
from judge.cli.output import number, print_json, print_table, progress_bars, say, warn
from judge.cli.rounds import CallsOutOption, RepliesOption, open_files, show_round
from judge.cli.statistics import say_notes, share_interval
from judge.errors import InputError, counted, listed

if TYPE_CHECKING:
    from judge.analysis import Explanation, FailedCell, ModeRate

_UNEXPLAINED_SHOWN = 10


def explain(
    runs: shared.RunsArgument,
    model: shared.ModelsOption = None,
    modes: Annotated[Path | None, typer.Option(metavar="FILE", help="A YAML list of `name` and `definition`.")] = None,
    draft_rubric: Annotated[str | None, typer.Option(metavar="NAME", help="Write the modes as a rubric.")] = None,
    judge: shared.JudgeOption = None,
    base_url: shared.BaseUrlOption = None,
    concurrency: shared.ConcurrencyOption = None,
    budget: shared.BudgetOption = None,
    batch: shared.BatchOption = False,
    dry_run: shared.DryRunOption = False,
    calls_out: CallsOutOption = None,
    replies: RepliesOption = None,
    force: shared.ForceOption = False,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """Say what went wrong: the points lost and, with a model, failure modes and their rates."""
    from judge import alignment
    from judge.analysis import explain_runs
    from judge.cli.costs import show_plan, show_usage
    from judge.llm import ModelOptions
    from judge.workspace import Store, Workspace

    space, files = Workspace(workspace), open_files(calls_out, replies, dry_run=dry_run, force=force)
    runs = list(dict.fromkeys(map(space.run_name, runs)))
    options = ModelOptions(tuple(model or ()), base_url, concurrency, None, budget, batch, files=files)
    asks, draft = options != ModelOptions(), alignment.draft_path(space, draft_rubric) if draft_rubric else None
    with progress_bars() as progress:
        if dry_run:
            plan = alignment.plan_modes(space, runs, options, progress, modes, judge)
        else:
            done = alignment.tag_modes(space, runs, options if asks else None, progress, modes, judge)
    if dry_run:
        return print_json(plan) if as_json else show_plan(plan)
    asked, found = files.finish() if files else None, explain_runs(Store(space.database), runs, judge)
    waits = bool(asked and asked.to_ask)
    if draft and not found.modes and not done.warnings:
        raise InputError("--draft-rubric needs modes; give --model to find them, or --modes FILE.")
    # While calls wait, the same command will be run again, and could not write the draft a second time.
    if draft := None if done.warnings else draft:
        alignment.draft_rubric(draft, found.modes)
    for warning in () if waits else done.warnings:
        warn(warning)
    if as_json:
        print_json(vars(found) | {"draft": draft, "calls": asked} | vars(done))
    else:
        show_explanation(found)
        if draft:
            say(f"Wrote the draft {draft}. Nothing uses it until a card or --rubric names it.", "bold")
        if asks:
            show_usage(done.usage)
    if asked:
        show_round(asked, as_json)
    raise typer.Exit(int(bool(replies if waits else done.warnings)))


def show_explanation(found: "Explanation") -> None:
    say(f"{listed(found.runs)}: {found.failures:,} of {counted(found.cells, 'cell')} under the pass line.", "bold")
    for run, basis in dict.fromkeys((each.run, each.basis) for each in found.points_lost):
        own = (each for each in found.points_lost if each.run == run)
        rows = (
            [f"{each.name} ({each.kind})", each.cells, number(each.points, 2), _line(each.worst, 100)] for each in own
        )
        print_table(["Fault", "Cells", "Points", "Worst case"], rows, f"Points off the mean of {run}, by the {basis}")
    for mode in found.modes if any(mode.rate.value is not None for mode in found.modes) else ():
        say()
        say(f"{mode.name}: {_share(mode.rate)}, found in {counted(mode.count, 'cell')}", "bold")
        say(f"  {mode.definition}")
        if len(mode.by_system) > 1:
            say("  " + "; ".join(f"{name} {_share(rate)}" for name, rate in mode.by_system.items()))
        for cell in mode.examples:
            say(f"  - {_line(cell)}")
    if found.unexplained:
        say(f"\nNo mode explains {counted(len(found.unexplained), 'failure')}", "bold")
        for cell in found.unexplained[:_UNEXPLAINED_SHOWN]:
            say(f"  - {_line(cell)}")
    more = f"The modes are in {found.file}; edit it, and run this again with a model."
    say_notes([*found.notes, more if found.file else "With --model, the failures are grouped into modes, with rates."])


def _share(rate: "ModeRate") -> str:
    return "–" if rate.value is None else f"{share_interval(rate)} ({rate.basis})"


def _line(cell: "FailedCell", most: int = 400) -> str:
    quote = cell.quote and f"“{cell.quote}”"
    return shorten(f"{cell.task_id} of {cell.system}: {quote} {cell.reason}", most, placeholder="…")
