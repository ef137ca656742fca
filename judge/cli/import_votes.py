"""`judge import votes`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from judge.cli.import_answers import SkipInvalidOption
from judge.cli.import_scores import Role
from judge.cli.options import HERE, JsonOption, MapOption, WorkspaceOption, column_map
from judge.cli.output import print_json, say, warn
from judge.errors import counted, listed


def import_votes(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, XLSX or JSONL: a row for each vote.")],
    role: Annotated[Role, typer.Option("--as", case_sensitive=False, help="Whose votes these are.")],
    runs: Annotated[
        list[str] | None,
        typer.Option("--run", metavar="RUN", help="The systems' run; a new name makes one. Repeatable."),
    ] = None,
    rater: Annotated[
        str | None, typer.Option("--rater", metavar="NAME", help="The voter of rows that name none.")
    ] = None,
    mapping: MapOption = None,
    skip_invalid: SkipInvalidOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Import votes on pairs of answers, by experts or by any judge."""
    from judge.importing import import_votes as import_file, invalid_lines
    from judge.workspace import Workspace

    space, columns = Workspace(workspace), column_map(mapping)
    done = import_file(space, file, runs or (), role.value, rater=rater, mapping=columns, skip_invalid=skip_invalid)
    for line in invalid_lines(done.invalid):
        warn(f"Skipped {line}.")
    if as_json:
        print_json(done)
        return
    say(f"{listed(done.runs)}: votes by {listed(done.raters)} on {listed(done.systems)}.")
    say(f"{done.added} added, {done.changed} changed, {done.unchanged} unchanged.")
    if done.invalid or done.empty_rows:
        say(f"Rows skipped: {len(done.invalid)} as invalid, {done.empty_rows} with no vote.")
    if done.repeated:
        say(f"{counted(done.repeated, 'row')} gave way to a later vote of the same voter on the same pair.")
    say(f"Next: judge pairwise {shlex.join(done.runs)}")
