"""`judge pairwise`."""

import dataclasses
from functools import partial
from itertools import pairwise as neighbours
from typing import TYPE_CHECKING, Annotated, Any

import typer

from judge.cli import import_answers as tables, options as shared
from judge.cli.output import print_json, print_table, progress_bars, say, warn
from judge.cli.rounds import CallsOutOption, RepliesOption, open_files, show_round
from judge.cli.statistics import open_runs, say_notes
from judge.errors import counted

if TYPE_CHECKING:
    from judge.analysis import Ratings


def pairwise(
    runs: Annotated[list[str], typer.Argument(metavar="RUN|FILE...", help="Runs, or tables of answers.")],
    model: shared.ModelsOption = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="SYSTEM", help="Judge only the pairs with this system.")
    ] = None,
    pairs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Judge a balanced random choice of pairs.")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="A judge of judge.toml, or one that has voted.")
    ] = None,
    base_url: shared.BaseUrlOption = None,
    concurrency: shared.ConcurrencyOption = None,
    samples: shared.SamplesOption = None,
    budget: shared.BudgetOption = None,
    batch: shared.BatchOption = False,
    see: shared.SeeOption = False,
    dry_run: shared.DryRunOption = False,
    calls_out: CallsOutOption = None,
    replies: RepliesOption = None,
    mapping: shared.MapOption = None,
    rubric: tables.RubricOption = None,
    run: tables.RunOption = None,
    turns: tables.TurnsOption = tables.Turns.LAST,
    skip_invalid: tables.SkipInvalidOption = False,
    replace: tables.ReplaceOption = False,
    force: shared.ForceOption = False,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """Rate systems head to head from the stored votes. With a model, first judge pairs of their answers."""
    from judge.analysis import rate_systems
    from judge.importing import gather_runs, scratch_copy
    from judge.llm import ModelOptions
    from judge.workspace import Workspace

    space, files = Workspace(workspace), open_files(calls_out, replies, dry_run=dry_run, force=force)
    models = ModelOptions(tuple(model or ()), base_url, concurrency, samples, budget, batch, files=files, see=see)
    gather = partial(
        gather_runs, mapping=mapping or (), rubric=rubric, run=run, skip_invalid=skip_invalid, all_turns=turns == "all"
    )
    extras: dict[str, Any] = {}
    has_votes, code = True, 0
    if models != ModelOptions() or baseline or pairs or dry_run or judge in space.settings.judges:
        from judge.cli.costs import show_plan, show_usage
        from judge.scoring import PairsToJudge, judge_options

        options = judge_options(space, models, judge)
        if dry_run:
            with scratch_copy(space, runs) as scratch, progress_bars() as progress:
                names = tables.told_runs(gather(scratch, runs, may_replace=True), as_json)
                plan = PairsToJudge(
                    scratch, names, options, progress, baseline=baseline, most=pairs, store=False
                ).plan()
            return print_json(plan) if as_json else show_plan(plan)
        runs = tables.told_runs(gather(space, runs, may_replace=replace), as_json)
        with progress_bars() as progress:
            done = PairsToJudge(space, runs, options, progress, baseline=baseline, most=pairs).judge()
        asked = files.finish() if files else None
        waits = bool(asked and asked.to_ask and not replies)
        for warning in () if waits else done.warnings:
            warn(warning)
        if not as_json:
            say(f"{done.judge} read {counted(done.read, 'pair')} in both orders, and code decided {done.by_code}.")
            show_usage(done.usage)
        if asked:
            show_round(asked, as_json)
        judge, extras = done.judge, {"judging": done, "usage": done.usage, "calls": asked}
        has_votes = bool(done.read or done.by_code)
        code = int(bool(done.warnings) and not waits)
    else:
        runs = tables.told_runs(gather(space, runs, may_replace=replace), as_json)
    found = rate_systems(*open_runs(workspace, runs), judge) if has_votes else None
    if as_json:
        print_json((vars(found) if found else {"ratings": [], "gaps": [], "judge": None}) | extras)
    elif found:
        show_ratings(found)
    raise typer.Exit(code)


def show_ratings(found: "Ratings") -> None:
    from judge.reports import ratings_section, shown

    adjacent = set(neighbours(each.name for each in found.ratings))
    gaps = [gap for gap in found.gaps if len(found.ratings) <= 4 or (gap.ahead, gap.behind) in adjacent]
    for table in ratings_section(dataclasses.replace(found, gaps=gaps)).tables:
        print_table(table.headers, [[shown(value) for value in row] for row in table.rows], table.title)
        say(table.note)
    clear = sum(not gap.could_be_chance for gap in found.gaps)
    rest = f"Only neighbours' gaps are shown. Of all {len(found.gaps)}, {clear} are beyond chance; --json has them."
    say_notes([*found.notes, *([rest] if len(gaps) < len(found.gaps) else [])])
