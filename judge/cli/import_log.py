"""`judge import log`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from judge.cli.import_answers import ReplaceOption, RubricOption
from judge.cli.options import HERE, JsonOption, WorkspaceOption
from judge.cli.output import number, print_json, print_table, say, warn
from judge.errors import counted


def import_log(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Inspect logs, or promptfoo's results.")],
    run: Annotated[str, typer.Option("--run", metavar="RUN", help="The run to make, or to add to.")],
    scale: Annotated[
        list[str] | None,
        typer.Option("--scale", metavar="[SCORER=]1:5", help="A scorer's lowest and highest value. Repeatable."),
    ] = None,
    system: Annotated[
        str | None, typer.Option("--system", metavar="NAME", help="The system's name, in place of the model's.")
    ] = None,
    rubric: RubricOption = None,
    replace: ReplaceOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Import an Inspect log or a promptfoo result: its answers, and its scorers as judges."""
    from judge.importing import import_logs, parse_scale
    from judge.workspace import Workspace

    scales = {name: parse_scale(ends) for name, _, ends in (text.rpartition("=") for text in scale or ())}
    done = import_logs(Workspace(workspace), files, run, scales=scales, system=system, rubric=rubric, replace=replace)
    for note in done.notes:
        warn(note)
    if as_json:
        print_json(done)
        return
    errored = f"; {done.errored} errored, and stay unjudged" if done.errored else ""
    say(
        f"Run {done.run}: {counted(done.samples, 'sample')} of {counted(done.tasks, 'task')} by "
        f"{counted(len(done.systems), 'system')} ({done.added} added, {done.changed} changed{errored})."
    )
    where = shlex.quote(done.run) + ("" if workspace == HERE else f" --workspace {workspace}")
    if done.judges:
        rows = [[j.name, "{:g} to {:g}".format(*j.scale), j.n, j.unjudged, number(j.mean, 3)] for j in done.judges]
        print_table(["judge", "scale", "scored", "unjudged", "mean"], rows, "Its scorers, as judges")
        say(f"Next: judge report {where}, or judge sample {where} -n 100 to have experts check these judges.")
    else:
        say(f"The log has no scores. Next: judge score {where} --model MODEL")
