"""judge report"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from judge.cli.figures import show_figures
from judge.cli.options import HERE, ForceOption, JsonOption, JudgeOption, RunsArgument, WorkspaceOption
from judge.cli.output import print_json, say
from judge.cli.pairwise import show_ratings
from judge.messages import speaking

# An HTML report is known as ours even where the cache is gone or read-only.
PAGE_SIGNATURE = rb"<style>\s:root { --ink: #1c2330;"


class ReportLanguage(StrEnum):
    en = "en"
    ru = "ru"


def report(
    runs: RunsArgument,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="An .html, .xlsx, .csv or .md file. By default reports/RUN.html."),
    ] = None,
    judge: JudgeOption = None,
    show_gold: Annotated[
        bool,
        typer.Option("--show-gold", help="Add questions, answers and reasons, which quote the gold. Do not publish."),
    ] = False,
    ranking: Annotated[
        bool, typer.Option("--ranking", help="In a CSV, a row for each product and not each cell.")
    ] = False,
    language: Annotated[ReportLanguage, typer.Option("--language", help="The file's language.")] = ReportLanguage.en,
    force: ForceOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Write a report of a run, or a leaderboard of several."""
    from judge.analysis import load_figures
    from judge.reports import Report, render
    from judge.workspace import OutputFile, Store, Workspace

    place = Workspace(workspace)
    names = list(dict.fromkeys(place.run_name(run) for run in runs))
    stem = names[0].replace("/", "_").replace("\\", "_") if len(names) == 1 else "leaderboard"
    path = out or place.root / "reports" / f"{stem}.html"
    file = OutputFile(path, force, place.cache_dir / "outputs" / "report", PAGE_SIGNATURE)
    found = Report(load_figures(Store(place.database), names, judge), place if show_gold else None)
    with speaking(language.value):
        file.write(render(found, path.suffix, ranking=ranking))
    if as_json:
        print_json({"out": path, **found.to_json()})
    else:
        if not found.has_only_votes:
            show_figures(found.figures)
        if found.ratings:
            show_ratings(found.ratings)
        say(f"Wrote {path}")
    raise typer.Exit(0 if found.has_only_votes or {"missing", "unjudged"}.isdisjoint(found.figures.table.status) else 1)
