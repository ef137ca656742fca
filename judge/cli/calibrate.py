"""`judge calibrate`."""

from typing import Annotated

import typer

from judge.cli.options import HERE, JsonOption, RunsArgument, WorkspaceOption
from judge.cli.output import number, print_json, print_table, say, warn
from judge.cli.statistics import CriterionOption, JudgesOption, digits_for, open_runs, say_notes
from judge.errors import listed

CELLS_SHOWN = 30


def calibrate(
    runs: RunsArgument,
    judges: JudgesOption = None,
    use: Annotated[
        int | None, typer.Option("--use", metavar="VERSION", min=1, help="Apply this stored calibration; fit none.")
    ] = None,
    criterion: CriterionOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Map a judge onto the experts' scale. A run with too few experts' scores gets a stored calibration."""
    from judge.analysis import calibrate_runs

    found = calibrate_runs(*open_runs(workspace, runs), judges or (), use=use, criterion=criterion)
    for warning in found.warnings:
        warn(f"Warning: {warning}")
    if as_json:
        print_json(found)
        return
    digits, mae = digits_for(found.scale), found.mae
    done = "is stored" if found.fitted else f"was fitted on {listed(found.fitted_on)}, and is applied here"
    say(f"{listed(found.runs)}: judge {found.judge}. Calibration {found.version} {done}.")
    rows = [
        [
            cell.task_id,
            cell.system,
            cell.trial,
            *(number(points, digits) for points in (cell.raw, cell.score, cell.low, cell.high, cell.expert)),
        ]
        for cell in found.cells[:CELLS_SHOWN]
    ]
    headers = ["task", "system", "trial", "raw", "calibrated", "low", "high", "experts"]
    print_table(headers, rows, f"{found.criterion or 'Total'}, with 90% intervals")
    if len(found.cells) > CELLS_SHOWN:
        say(f"And {len(found.cells) - CELLS_SHOWN} more cells, which --json lists.")
    errors = [[number(error, digits + 1) for error in (mae.raw, mae.calibrated, mae.constant)]]
    print_table(["raw judge", "calibrated", "constant"], errors, f"Mean absolute error on {mae.n} held-out cells")
    say_notes(found.notes)
    say()
    say(found.verdict, "bold")
