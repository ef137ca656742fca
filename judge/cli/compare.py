"""`judge compare`."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.options import HERE, JsonOption, JudgeOption, WorkspaceOption
from judge.cli.output import dollars, number, print_json, print_table, progress_bars, say, warn
from judge.errors import InputError

if TYPE_CHECKING:
    from judge.analysis import Comparison

CHANGES_SHOWN = 30


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The run that stands, by name or folder.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The run that may replace it.")],
    gate: Annotated[bool, typer.Option("--gate", help="Exit 1 when B is worse than A, or incomplete.")] = False,
    tolerance: Annotated[float, typer.Option(metavar="POINTS", min=0, help="How much worse B may be, of 100.")] = 0,
    judge: JudgeOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Compare two runs task by task, and say whether the difference could be chance."""
    from judge.analysis import compare_runs
    from judge.workspace import Workspace

    if not math.isfinite(tolerance):
        raise InputError(f"--tolerance is {tolerance}; give a number of points, such as 2.")
    with progress_bars() as progress:
        found = compare_runs(Workspace(workspace), a, b, judge, progress)
    reasons = found.gate_failures(tolerance)
    for warning in found.warnings:
        warn(warning)
    if as_json:
        print_json(asdict(found) | {"gate": {"passed": not reasons, "tolerance": tolerance, "reasons": reasons}})
    else:
        _show(found)
        if gate:
            say(
                f"The gate fails: {'; '.join(reasons)}." if reasons else "The gate passes.",
                "red" if reasons else "green",
            )
    if gate and reasons:
        raise typer.Exit(1)


def _show(found: "Comparison") -> None:
    rows = [
        [
            label,
            side.run,
            side.judge,
            number(side.mean),
            side.basis,
            side.n,
            dollars(side.cost_usd),
            number((side.latency_s or {}).get("median"), 2),
        ]
        for label, side in (("A", found.a), ("B", found.b))
    ]
    print_table(["", "run", "judge", "mean", "basis", "cells", "cost", "median latency, s"], rows)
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
        say(f"B − A: {gap.value:+z.2f} points (95% interval {gap.low:+z.2f} to {gap.high:+z.2f}); {changed}.")
    say(found.conclusion, "bold")
