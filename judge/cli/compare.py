"""`judge compare`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.figures import show_reasons
from judge.cli.options import HERE, JsonOption, JudgeOption, WorkspaceOption
from judge.cli.output import dollars, number, print_json, print_table, progress_bars, say, warn
from judge.errors import InputError, listed, percent

if TYPE_CHECKING:
    from judge.analysis import Comparison, Figure, ModeChange, ScoreChange

PLOT_WIDTH = 40


def compare(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN... A B", help="Runs in order. B, the last, may replace A, the one before it."),
    ],
    gate: Annotated[bool, typer.Option("--gate", help="Exit 1 when B is worse than A, or incomplete.")] = False,
    tolerance: Annotated[float, typer.Option(metavar="POINTS", min=0, help="How much worse B may be, of 100.")] = 0,
    cells: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many broken and fixed cells show their answers and reasons.")
    ] = 5,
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
        found = compare_runs(Workspace(workspace), runs, judge, progress, slice(cells))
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


def _plotted(trend: Sequence["Figure"]) -> list[str]:
    """Each figure as a dot on its interval, all on one axis."""
    spans = [(each.low, each.value, each.high) if each.has_interval else (each.value,) * 3 for each in trend]
    points = [point for span in spans for point in span if point is not None]
    start, width = min(points, default=0), (max(points, default=0) - min(points, default=0)) or 1
    lines = []
    for span in spans:
        low, dot, high = (round(PLOT_WIDTH * ((point or 0) - start) / width) for point in span)
        lines.append("" if None in span else " " * low + "─" * (dot - low) + "●" + "─" * (high - dot))
    return lines


def _show_modes(modes: Sequence["ModeChange"], a: str, b: str) -> None:
    rows = [
        [
            each.name,
            percent(each.a),
            percent(each.b),
            _figure(100 * each.value, 100 * each.low, 100 * each.high),
            each.basis,
            each.reading,
        ]
        for each in modes
    ]
    if rows:
        print_table(["mode", a, b, "change, points [95%]", "basis", ""], rows, f"Failure modes, from {a} to {b}")


def _show_changes(title: str, changes: Sequence["ScoreChange"]) -> None:
    if changes:
        say()
        say(f"{title}: {len(changes)}", "bold")
    for each in changes:
        if each.before and each.after:
            system = f" ({each.system})" if each.system == each.before.cell.system != each.before.cell.run else ""
            name = f"{each.task_id}{f'/{each.trial}' if each.trial > 1 else ''}{system}"
            say(f"{name}, {number(each.a)} → {number(each.b)}: {each.after.question}".removesuffix(": "))
            show_reasons(each.before, "A")
            show_reasons(each.after, "B")
    if others := [each.task_id for each in changes if not each.after]:
        say(f"Not shown: {listed(others)}. --cells N shows more.")


def _show(found: "Comparison") -> None:
    if len(found.trend) > 2:
        steps = [
            [each.run, _figure(each.value, each.low, each.high), each.basis, each.n, line]
            for each, line in zip(found.trend, _plotted(found.trend), strict=True)
        ]
        print_table(["run", "mean [95%]", "basis", "cells", ""], steps, "Trend")
        _show_modes(found.trend_modes, found.trend[0].run, found.b.run)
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
    _show_changes("Broke", found.broke)
    _show_changes("Fixed", found.fixed)
    _show_modes(found.modes, found.a.run, found.b.run)
    say()
    if gap := found.difference:
        changed = f"{len(found.fixed)} fixed, {len(found.broke)} broke"
        if gap.by_judge:
            say(f"By {gap.by_judge} alone, A has {number(found.a.compared, 2)} and B {number(found.b.compared, 2)}.")
        say(f"B − A: {gap.value:+z.2f} points (95% interval {gap.low:+z.2f} to {gap.high:+z.2f}); {changed}.")
    say(found.conclusion, "bold")
