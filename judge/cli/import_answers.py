"""`judge import answers`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.options import HERE, JsonOption, MapOption, WorkspaceOption
from judge.cli.output import print_json, say, warn
from judge.errors import counted, listed

if TYPE_CHECKING:
    from judge.importing import ImportedAnswers

SKIPPED_SHOWN = 20

RubricOption = Annotated[
    str | None, typer.Option("--rubric", metavar="NAME", help="A table's rubric. By default `general`.")
]
SkipInvalidOption = Annotated[bool, typer.Option("--skip-invalid", help="Take a table's good rows, and list the bad.")]


def import_answers(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, XLSX or JSONL, with a prompt and an answer.")],
    run: Annotated[
        str | None, typer.Option("--run", metavar="RUN", help="The run to make or update. By default the file's stem.")
    ] = None,
    mapping: MapOption = None,
    rubric: RubricOption = None,
    skip_invalid: SkipInvalidOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Make a run from a table of answers."""
    import shlex

    from judge.importing import import_answers as import_table
    from judge.workspace import Workspace

    done = import_table(Workspace(workspace), file, run, mapping or (), rubric, skip_invalid=skip_invalid)
    warn_of_rows(done)
    if as_json:
        print_json(done)
        return
    for line in described(done):
        say(line)
    say(f"Next: judge score {shlex.quote(done.run)}" + ("" if workspace == HERE else f" --workspace {workspace}"))


def warn_of_rows(done: "ImportedAnswers") -> None:
    for row in done.invalid[:SKIPPED_SHOWN]:
        warn(f"Skipped {row}.")
    if rest := done.invalid[SKIPPED_SHOWN:]:
        warn(f"Skipped {len(rest)} more rows, which `judge import answers --json` lists.")
    for note in done.notes:
        warn(note)


def described(done: "ImportedAnswers") -> Iterator[str]:
    counts = {"added": done.added, "changed": done.changed, "unchanged": done.unchanged, "removed": done.removed}
    changes = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    systems = f" by {listed(done.systems)}" if done.systems != [done.run] else ""
    yield f"Run {done.run}: {counted(done.rows, 'answer')}{systems} ({changes})."
    read = [role if columns == [role] else f"{role}={' + '.join(columns)}" for role, columns in done.columns.items()]
    unused = f" Not used: {listed(done.unused_columns)}." if done.unused_columns else ""
    yield f"Columns: {', '.join(read)}.{unused}"
