"""`judge estimate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.options import HERE, JsonOption, RunsArgument, WorkspaceOption
from judge.cli.output import number, print_json, print_table, say
from judge.cli.statistics import CriterionOption, JudgesOption, digits_for, interval, open_runs, say_notes
from judge.errors import InputError, listed

if TYPE_CHECKING:
    from judge.analysis import RunEstimate, SystemDifference


def estimate(
    runs: RunsArgument,
    judges: JudgesOption = None,
    width: Annotated[
        float | None, typer.Option("--width", metavar="POINTS", help="Say how many more scores this width needs.")
    ] = None,
    criterion: CriterionOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Give the runs' mean as the experts would have scored it, with a 95% interval."""
    from judge.analysis import estimate_runs

    if width is not None and not 0 < width < float("inf"):
        raise InputError(f"--width {width:g}: give the interval's wanted width in points, above 0.")
    found = estimate_runs(*open_runs(workspace, runs), judges or (), width=width, criterion=criterion)
    if as_json:
        print_json(found)
    else:
        _show(found)
    raise typer.Exit(1 if found.missing else 0)


def _show(found: "RunEstimate") -> None:
    digits = digits_for(found.scale)
    say(
        f"{listed(found.runs)}: judge {found.judge}; {found.cells} cells, {found.labelled} with a random expert's "
        f"score, {found.proved_zeros} zeros that code proved."
    )
    rows = [
        ["experts and judge", interval(found.overall, digits)],
        ["experts alone", interval(found.experts_only, digits)],
        ["judge alone", number(found.judge_mean, digits)],
    ]
    print_table(["from", "mean [95%]"], rows, f"{found.criterion or 'Total'}, as the experts would have scored it")
    if found.label_saving is not None:
        say(
            f"\nLabel saving {found.label_saving:.2f}{': the judge adds nothing' if found.label_saving < 1.05 else ''}."
        )
        say(f"More random scores needed for a width of {found.wanted.width:.3g}: about {found.wanted.more_labels}.")
    if len(found.systems) > 1:
        _systems(found, digits)
    say_notes(found.notes)


def _lacks(gap: "SystemDifference") -> str | None:
    return f"{gap.more_labels} scores" if gap.more_labels else f"{gap.more_tasks} tasks" if gap.more_tasks else None


def _systems(found: "RunEstimate", digits: int) -> None:
    rows = [
        [name, interval(each, digits), number(each.judge_mean, digits), each.cells, each.labelled]
        for name, each in found.systems.items()
    ]
    print_table(["system", "mean [95%]", "judge alone", "cells", "scored"], rows, "By system")
    rank = {name: place for place, name in enumerate(found.systems)}
    shown = [each for each in found.differences if len(rank) <= 4 or rank[each.b] == rank[each.a] + 1]
    if shown:
        rows = [
            [f"{each.a} − {each.b}", interval(each, digits), each.tasks, "yes" if each.clear else "no", _lacks(each)]
            for each in shown
        ]
        print_table(["", "difference [95%]", "tasks", "clear", "lacks"], rows, "On tasks in general")
    if len(shown) < len(found.differences):
        say("These are neighbours in the ranking; --json has every pair.")
