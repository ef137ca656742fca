"""The published figures, as a person reads them in a terminal."""

from typing import TYPE_CHECKING

from judge.cli.output import print_table, say

if TYPE_CHECKING:
    from judge.analysis import Figures
    from judge.workspace import Workspace


def show_figures(figures: "Figures") -> None:
    from judge.reports import ranking_notes, ranking_table, shown, sources_in_words

    for standing in figures.standings:
        judge = standing.judge.id if standing.judge else "none"
        say(f"Run {standing.run.name}, judge {judge}: {sources_in_words(standing.sources)}", "bold")
        for caveat in figures.caveats_of(standing):
            say(caveat, "yellow")
    table = ranking_table(figures)
    print_table(table.headers, ([shown(value, table.digits) for value in row] for row in table.rows), table.title)
    say()
    said = {caveat for standing in figures.standings for caveat in figures.caveats_of(standing)}
    general = figures.caveats if len(figures.ranking) > 1 else figures.assumptions
    for note in (table.note, *figures.verdicts, *ranking_notes(figures), *general):
        if note not in said:
            say(note)


def show_published(workspace: "Workspace", run: str, cells: int) -> None:
    """After a judge's own result: what people's scores make of it, and the gold cards that need a lead."""
    from judge.workspace import LARGE_RUN, Store

    store = Store(workspace.database)
    if not store.query("SELECT 1 FROM expert_scores WHERE run = ? UNION ALL SELECT 1 FROM rulings LIMIT 1", run):
        return
    if cells > LARGE_RUN:
        say(f"These are the judge's own figures. `judge report {run}` takes people's scores into account.")
        return
    from judge.analysis import load_figures
    from judge.reports import ranking_table, shown

    figures = load_figures(store, [run])
    if any(figure.is_corrected for figure in figures.ranking):
        table = ranking_table(figures)
        rows = ([shown(value, table.digits) for value in row] for row in table.rows)
        print_table(table.headers, rows, "As the experts would score it, which is the figure to publish")
    for warning in figures.warnings:
        say(warning, "yellow")
