"""The published figures, as a person reads them in a terminal."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from judge.cli.output import number, print_table, say
from judge.errors import listed

if TYPE_CHECKING:
    from judge.analysis import CellReasons, Figures
    from judge.reports import ReportTable
    from judge.scoring import Scoring
    from judge.workspace import Workspace


def show_figures(figures: "Figures") -> None:
    from judge.reports import criteria_table, ranking_notes, ranking_table, sources_in_words

    for name, run in figures.table.by_run.items():
        say(f"Run {name}, judge {run.judge.id if run.judge else 'none'}: {sources_in_words(run.sources)}", "bold")
        for caveat in figures.caveats_of(name):
            say(caveat, "yellow")
    table = ranking_table(figures)
    for each in filter(None, [table, criteria_table(figures)]):
        show_table(each)
    say()
    said = {caveat for name in figures.table.runs for caveat in figures.caveats_of(name)}
    general = figures.caveats if len(figures.ranking) > 1 else figures.assumptions
    for note in (table.note, *figures.verdicts, *ranking_notes(figures), *general):
        if note not in said:
            say(note)


def show_table(table: "ReportTable") -> None:
    from judge.reports import shown

    rows = ([shown(value, table.digits) for value in row] for row in table.rows)
    print_table(table.headers, rows, table.title)


def show_breakdowns(found: Mapping[str, Any]) -> None:
    """Print what `judge.scoring.breakdowns` gives; nothing where it is empty."""
    from judge.reports import breakdown_tables

    for table in breakdown_tables(found):
        if table.rows:
            show_table(table)
    if flips := found.get("flips"):
        names = listed(f"{flip['task_id']} ({flip['passed']}/{flip['n']})" for flip in flips)
        say(f"Tasks that pass in some trials and fail in others: {names}.")


def published(workspace: "Workspace", scoring: "Scoring") -> "Figures":
    """Of the tasks that were just scored, under the judge that scored them."""
    import numpy as np

    from judge.analysis import Figures, load_scores
    from judge.workspace import Store

    judge, tasks = f"{scoring.judge.name}@{scoring.judge.sha256}", {verdict.task_id for verdict in scoring.verdicts}
    table = load_scores(Store(workspace.database), [scoring.run.name], judge)
    return Figures(table.where(np.array([task in tasks for task in table.task_id], bool)))


def show_reasons(reasons: "CellReasons", label: str = "Answer") -> None:
    """An answer, and what was said of it."""
    say(f"  {label}: {reasons.answer or '–'}")
    for each in reasons.remarks:
        say(
            f"    {each.by}, {number(each.score)}" + (f": {' '.join(each.text.split())[:600]}" if each.text else ""),
            "dim",
        )
