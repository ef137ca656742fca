"""`judge import scores`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from judge.cli.import_answers import SkipInvalidOption
from judge.cli.options import HERE, JsonOption, MapOption, WorkspaceOption, column_map
from judge.cli.output import print_json, say, warn
from judge.errors import listed


class Role(StrEnum):
    expert = "expert"
    judge = "judge"


def import_scores(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, XLSX or JSONL: long, wide or totals.")],
    role: Annotated[Role, typer.Option("--as", case_sensitive=False, help="Whose scores these are.")],
    run: Annotated[
        str | None, typer.Option("--run", metavar="RUN", help="The run, for rows that name none. A new name makes one.")
    ] = None,
    scale: Annotated[
        str | None, typer.Option("--scale", metavar="1:5", help="The file's lowest and highest score, or `points`.")
    ] = None,
    skip_invalid: SkipInvalidOption = False,
    picked: Annotated[bool, typer.Option("--picked", help="The cells were chosen by hand, not at random.")] = False,
    random: Annotated[
        bool, typer.Option("--random", help="The cells were drawn at random, although they do not look it.")
    ] = False,
    rater: Annotated[
        str | None, typer.Option("--rater", metavar="NAME", help="The rater of rows that name none.")
    ] = None,
    items: Annotated[
        Path | None,
        typer.Option("--items", metavar="FILE", help="A table with each item's group, module and response."),
    ] = None,
    mapping: MapOption = None,
    criteria: Annotated[
        str, typer.Option("--criteria", metavar="A,B", help="The columns that are criteria, in a run with no rubric.")
    ] = "",
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Import experts' scores, or those of any other judge."""
    from judge.experts import import_scores as import_file
    from judge.importing import invalid_lines, parse_scale
    from judge.workspace import Store, Workspace

    done = import_file(
        Workspace(workspace),
        file,
        run,
        "expert" if role is Role.expert else "judge",
        scale="points" if scale == "points" else parse_scale(scale) if scale else None,
        skip_invalid=skip_invalid,
        picked=picked,
        random=random,
        rater=rater,
        items=items,
        mapping=column_map(mapping),
        criteria=[name.strip() for name in criteria.split(",") if name.strip()],
    )
    if role is Role.expert and not (picked or random):
        from judge.analysis import doubts_of

        done.notes.extend(doubts_of(Store(Workspace(workspace).database), done.runs))
    for line in invalid_lines(done.invalid):
        warn(f"Skipped {line}.")
    if as_json:
        print_json(done)
        return
    say(f"{listed(done.runs)}: scores by {listed(done.raters)}, for {listed(done.criteria or ['the total'], 40)}.")
    say(f"{done.added} added, {done.changed} changed, {done.unchanged} unchanged.")
    if done.invalid or done.empty_rows:
        say(f"Of {done.rows} rows, {len(done.invalid)} were skipped as invalid and {done.empty_rows} had no score.")
    for note in done.notes:
        say(note)
