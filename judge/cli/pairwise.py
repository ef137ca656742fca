"""`judge pairwise`."""

from itertools import pairwise as neighbours
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli import options as shared
from judge.cli.output import print_json, print_table, say
from judge.cli.statistics import open_runs, say_notes

if TYPE_CHECKING:
    from judge.analysis import Ratings


def pairwise(
    runs: shared.RunsArgument,
    judge: Annotated[
        str | None,
        typer.Option("--judge", metavar="NAME", help="A judge that has voted, or one that judge.toml names."),
    ] = None,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """Rate systems head to head, from experts' and a judge's votes on pairs of answers."""
    from judge.analysis import rate_systems

    found = rate_systems(*open_runs(workspace, runs), judge)
    if as_json:
        print_json(found)
    else:
        show_ratings(found)


def show_ratings(found: "Ratings") -> None:
    from judge.reports import elo_gaps_table, pair_judge_table, ratings_table, shown

    adjacent = set(neighbours(each.name for each in found.ratings))
    gaps = [gap for gap in found.gaps if len(found.ratings) <= 4 or (gap.ahead, gap.behind) in adjacent]
    for table in (
        ratings_table(found),
        elo_gaps_table(gaps),
        *([pair_judge_table(found.judge)] if found.judge else []),
    ):
        print_table(table.headers, [[shown(value) for value in row] for row in table.rows], table.title)
        say(table.note)
    clear = sum(not gap.could_be_chance for gap in found.gaps)
    rest = f"Only neighbours' gaps are shown. Of all {len(found.gaps)}, {clear} are beyond chance; --json has them."
    say_notes([*found.notes, *([rest] if len(gaps) < len(found.gaps) else [])])
