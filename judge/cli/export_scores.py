"""`judge export scores`."""

from pathlib import Path
from typing import Annotated

import typer

from judge.cli.options import HERE, ForceOption, JsonOption, WorkspaceOption
from judge.cli.output import print_json, say
from judge.errors import InputError, counted


def export_scores(
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="A .jsonl file that does not exist yet.")],
    runs: Annotated[list[str] | None, typer.Argument(metavar="[RUN...]", help="By default every run.")] = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Save experts' scores, leads' rulings and all votes, with their history, for `judge import scores`."""
    from judge.workspace import OutputFile, Workspace, export_lines

    if out.suffix.lower() != ".jsonl":
        raise InputError(f"--out {out}: end the name with .jsonl. For a spreadsheet, use `judge report`.")
    file = OutputFile(out, force)  # An earlier export may be the only copy of some scores, so it is kept too.
    place = Workspace(workspace)
    lines, counts = export_lines(place.database, [place.run_name(run) for run in runs or ()])
    file.write("".join(f"{line}\n" for line in lines).encode())
    if as_json:
        print_json(
            {"out": out, "scores": counts["expert_scores"], "rulings": counts["rulings"], "votes": counts["votes"]}
        )
    else:
        say(f"Wrote {counted(counts['expert_scores'], 'score')} and {counted(counts['rulings'], 'ruling')} to {out}.")
        if counts["votes"]:
            say(f"It also holds {counted(counts['votes'], 'vote')}.")
        say(f"To bring them into a workspace: judge import scores {out} --as expert")
