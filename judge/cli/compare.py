"""`judge compare`."""

import math
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.options import HERE, JsonOption, JudgeOption, WorkspaceOption
from judge.cli.output import dollars, number, print_json, print_table, progress_bars, say, warn
from judge.errors import InputError

if TYPE_CHECKING:
    from judge.analysis import Comparison

CHANGES_SHOWN = 30


def compare(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN... A B", help="Runs in order. B, the last, may replace A, the one before it."),
    ],
    gate: Annotated[bool, typer.Option("--gate", help="Exit 1 when B is worse than A, or incomplete.")] = False,
    tolerance: Annotated[float, typer.Option(metavar="POINTS", min=0, help="How much worse B may be, of 100.")] = 0,
    judge: JudgeOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Show the trend of some runs, and say whether the difference of the last two could be chance."""
    from judge.analysis import compare_runs
    from judge.workspace import Workspace

    if len(runs) < 2:
        raise InputError(f"Name at least two runs, as in `judge compare {runs[0]} NEW`.")
    if not math.isfinite(tolerance):
        raise InputError(f"--tolerance is {tolerance}; give a number of points, such as 2.")
    with progress_bars() as progress:
        found = compare_runs(Workspace(workspace), runs, judge, progress)
    reasons = found.gate_failures(tolerance)
    for warning in found.warnings:
        warn(warning)
    if as_json:
        print_json(vars(found) | {"gate": {"passed": not reasons, "tolerance": tolerance, "reasons": reasons}})
    else:
        _show(found)
        if gate:
            say(
                f"The gate fails: {'; '.join(reasons)}." if reasons else "The gate passes.",
                "red" if reasons else "green",
            )
    if gate and reasons:
        raise typer.Exit(1)


def _figure(value: float | None, low: float | None, high: float | None) -> str:
    return number(value, 2) + (f" [{number(low, 2)}, {number(high, 2)}]" if low != high else "")


def _show(found: "Comparison") -> None:
    if len(found.trend) > 2:
        steps = [[each.run, _figure(each.value, each.low, each.high), each.basis, each.n] for each in found.trend]
        print_table(["run", "mean [95%]", "basis", "cells"], steps, "Trend")
        say()
    rows = [
        [
            label,
            side.run,
            side.judge,
            _figure(side.mean, side.low, side.high),
            side.basis,
            side.n,
            dollars(side.cost_usd),
            number((side.latency_s or {}).get("median"), 2),
        ]
        for label, side in (("A", found.a), ("B", found.b))
    ]
    print_table(["", "run", "judge", "mean [95%]", "basis", "cells", "cost", "median latency, s"], rows)
    for side in (found.a, found.b):
        if side.missing or side.unjudged:
            say(f"{side.run} is incomplete: {side.missing} missing, {side.unjudged} unjudged.", "yellow")
    for title, changes in (("Fixed", found.fixed), ("Broke", found.broke)):
        shown = [[c.task_id, c.system, c.trial, number(c.a), number(c.b)] for c in changes[:CHANGES_SHOWN]]
        if changes:
            more = f" (the first {len(shown)}; --json has all)" if len(shown) < len(changes) else ""
            print_table(["task", "system", "trial", "A", "B"], shown, f"{title}: {len(changes)}{more}")
    say()
    if gap := found.difference:
        changed = f"{len(found.fixed)} fixed, {len(found.broke)} broke"
        if gap.by_judge:
            say(f"By {gap.by_judge} alone, A has {number(found.a.compared, 2)} and B {number(found.b.compared, 2)}.")
        say(f"B − A: {gap.value:+z.2f} points (95% interval {gap.low:+z.2f} to {gap.high:+z.2f}); {changed}.")
    say(found.conclusion, "bold")
