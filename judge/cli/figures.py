"""The published figures, as a person reads them in a terminal."""

from typing import TYPE_CHECKING

from judge.cli.output import print_table, say

if TYPE_CHECKING:
    from judge.analysis import Figures
    from judge.scoring import Scoring
    from judge.workspace import Workspace


def show_figures(figures: "Figures") -> None:
    from judge.reports import ranking_notes, ranking_table, shown, sources_in_words

    for name, run in figures.table.by_run.items():
        say(f"Run {name}, judge {run.judge.id if run.judge else 'none'}: {sources_in_words(run.sources)}", "bold")
        for caveat in figures.caveats_of(name):
            say(caveat, "yellow")
    table = ranking_table(figures)
    print_table(table.headers, ([shown(value, table.digits) for value in row] for row in table.rows), table.title)
    say()
    said = {caveat for name in figures.table.runs for caveat in figures.caveats_of(name)}
    general = figures.caveats if len(figures.ranking) > 1 else figures.assumptions
    for note in (table.note, *figures.verdicts, *ranking_notes(figures), *general):
        if note not in said:
            say(note)


def published(workspace: "Workspace", scoring: "Scoring") -> "Figures":
    """Of the tasks that were just scored, under the judge that scored them."""
    import numpy as np

    from judge.analysis import Figures, load_scores
    from judge.workspace import Store

    judge, tasks = f"{scoring.judge.name}@{scoring.judge.sha256}", {verdict.task_id for verdict in scoring.verdicts}
    table = load_scores(Store(workspace.database), [scoring.run.name], judge)
    return Figures(table.where(np.array([task in tasks for task in table.task_id], bool)))


def show_published(workspace: "Workspace", scoring: "Scoring") -> None:
    """After a judge's own result: what people's scores make of it, and the gold cards that need a lead."""
    from judge.workspace import Store

    spoken = "SELECT 1 FROM expert_scores WHERE run = ? UNION ALL SELECT 1 FROM rulings LIMIT 1"
    if not Store(workspace.database).query(spoken, scoring.run.name):
        return
    from judge.reports import ranking_table, shown

    figures = published(workspace, scoring)
    if any(figure.is_corrected for figure in figures.ranking):
        table = ranking_table(figures)
        rows = ([shown(value, table.digits) for value in row] for row in table.rows)
        print_table(table.headers, rows, "As the experts would score it, which is the figure to publish")
    for warning in figures.warnings:
        say(warning, "yellow")
