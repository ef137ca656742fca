"""`judge import answers`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.options import HERE, JsonOption, MapOption, WorkspaceOption
from judge.cli.output import print_json, say, warn
from judge.errors import counted, listed

if TYPE_CHECKING:
    from judge.importing import ImportedAnswers


class Turns(StrEnum):
    LAST = "last"
    ALL = "all"


RunOption = Annotated[
    str | None, typer.Option("--run", metavar="RUN", help="The run that a table makes or updates. By default its stem.")
]
ReplaceOption = Annotated[bool, typer.Option("--replace", help="Let rows that experts scored change or leave the run.")]
RubricOption = Annotated[
    str | None, typer.Option("--rubric", metavar="NAME", help="A table's rubric. By default `general`.")
]
TurnsOption = Annotated[
    Turns, typer.Option("--turns", help="Of a table's conversations, score the product's last turn or all of them.")
]
SkipInvalidOption = Annotated[bool, typer.Option("--skip-invalid", help="Take a table's good rows, and list the bad.")]


def import_answers(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, XLSX or JSONL, with a prompt and an answer.")],
    run: RunOption = None,
    mapping: MapOption = None,
    rubric: RubricOption = None,
    turns: TurnsOption = Turns.LAST,
    skip_invalid: SkipInvalidOption = False,
    replace: ReplaceOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Make a run from a table of answers."""
    import shlex

    from judge.importing import import_answers as import_table, refuse_loss
    from judge.workspace import Workspace

    space, approve = Workspace(workspace), None if replace else refuse_loss
    done = import_table(
        space,
        file,
        run,
        mapping or (),
        rubric,
        skip_invalid=skip_invalid,
        all_turns=turns == Turns.ALL,
        approve=approve,
    )
    warn_of_rows(done)
    if as_json:
        print_json(done)
        return
    for line in described(done):
        say(line)
    say(f"Next: judge score {shlex.quote(done.run)}" + ("" if workspace == HERE else f" --workspace {workspace}"))


def told_runs(gathered: "dict[str, ImportedAnswers | None]", as_json: bool) -> list[str]:
    """Say what became of each table, and give the runs' names."""
    for imported in filter(None, gathered.values()):
        for line in () if as_json else described(imported):
            say(line)
        warn_of_rows(imported)
    return list(gathered)


def warn_of_rows(done: "ImportedAnswers") -> None:
    from judge.importing import invalid_lines

    for line in invalid_lines(done.invalid):
        warn(f"Skipped {line}.")
    for note in done.notes:
        warn(note)


def described(done: "ImportedAnswers") -> Iterator[str]:
    counts = {"added": done.added, "changed": done.changed, "unchanged": done.unchanged, "removed": done.removed}
    counts["kept as stored"] = done.kept
    changes = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    systems = f" by {listed(done.systems)}" if done.systems != [done.run] else ""
    yield f"Run {done.run}: {counted(done.rows, 'answer')}{systems} ({changes})."
    read = [role if columns == [role] else f"{role}={' + '.join(columns)}" for role, columns in done.columns.items()]
    unused = f" Not used: {listed(done.unused_columns)}." if done.unused_columns else ""
    yield f"Columns: {', '.join(read)}.{unused}"
