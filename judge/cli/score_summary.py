"""A scored run, as a person reads it in a terminal."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from judge.analysis import ScoreTable, reasons_in
from judge.cli.costs import show_usage
from judge.cli.figures import published, show_breakdowns, show_reasons, show_table
from judge.cli.output import number, print_table, say
from judge.errors import counted, listed
from judge.reports import cell_names, parts_tables, ranking_table
from judge.scoring import Scoring, breakdowns, open_doubts
from judge.workspace import Verdict, Workspace

MOST_ROWS = 30
WORST_SHOWN = 3


def show_scoring(workspace: Workspace, scoring: Scoring) -> bool:
    """In full under PRACT's rules, and else in short. Gives whether experts' scores have corrected the figure."""
    verdicts, is_pract, figures = scoring.verdicts, scoring.run.is_pract, published(workspace, scoring)
    say(f"Run {scoring.run.name}, judge {scoring.judge.name}: {counted(len(verdicts), 'cell')}", "bold")
    if is_pract:
        _show_cells(workspace, figures.table)
    else:
        _show_worst(workspace, figures.table, scoring.pass_line)
    _show_unscored(verdicts, MOST_ROWS if is_pract else WORST_SHOWN)
    for closure in scoring.closures:
        say(f"Module {closure.module} is closed: {listed(closure.tasks)} failed for one cause, {closure.cause}.")
    show_breakdowns(breakdowns(verdicts, scoring.pass_line))
    for table in [*(parts_tables(figures.table) if is_pract else ()), ranking_table(figures)]:
        show_table(table)
    say()
    for caveat in figures.caveats_of(scoring.run.name):
        say(caveat, "yellow")
    if scoring.usage:
        show_usage(scoring.usage)
    if doubtful := [verdict for verdict in verdicts if verdict.flags or open_doubts(verdict)]:
        say(f"For an expert's eye: {listed(map(_name, doubtful), 8)}. See `judge audit {scoring.run.name}`.")
    return any(figure.is_corrected for figure in figures.ranking)


def next_step(scorings: Sequence[Scoring], *, is_corrected: bool) -> str:
    runs, summaries = shlex.join(each.run.name for each in scorings), [each.summary for each in scorings]
    has_unjudged, by_checks = any(each.unjudged for each in summaries), scorings[0].judge.kind == "checks"
    if is_corrected and not has_unjudged:
        return f"`judge explain {runs}` shows where the points went."
    if any(each.provisional for each in summaries) or (
        by_checks and any(each.unjudged or each.unread for each in summaries)
    ):
        return f"`judge score {runs} --model MODEL` has an LLM read what code cannot settle."
    if has_unjudged:
        return "mend the cause under “No score” and repeat this command; what was judged is not paid for again."
    if by_checks:
        return f"`judge report {runs}` writes a report."
    return f"`judge sample {runs} -n 50 --out sheet.xlsx` deals answers to experts, whose scores test this judge."


def _show_worst(workspace: Workspace, table: ScoreTable, line: float) -> None:
    failed = int((table.score < line).sum())
    worst = table.where(np.argsort(table.score, kind="stable")[: min(failed, WORST_SHOWN)])
    if failed:
        say()
        say(f"The lowest {len(worst)} of {failed} that failed" if len(worst) < failed else "Failed", "bold")
    for name, (_cell, reasons) in zip(cell_names(worst), reasons_in(workspace, worst), strict=True):
        say(": ".join(filter(None, [name, reasons.question])))
        show_reasons(reasons)


def _show_cells(workspace: Workspace, table: ScoreTable) -> None:
    scored = table.where(~np.isnan(table.score))
    is_all = len(scored) <= MOST_ROWS
    shown = scored if is_all else scored.where(np.argsort(scored.score, kind="stable")[:MOST_ROWS])
    rows = [
        [name, cell.verdict.module, number(cell.decided.final_score), f"{cell.verdict.assessed:g}", reasons.why[:600]]
        for name, (cell, reasons) in zip(cell_names(shown), reasons_in(workspace, shown, most=1), strict=True)
    ]
    title = "Scored" if is_all else f"The lowest {len(shown)} of {len(scored)} scored cells"
    print_table(["Cell", "Module", "Score", "Assessed", "Why"], rows, title)


def _show_unscored(verdicts: Sequence[Verdict], most: int) -> None:
    groups = defaultdict(list)
    for verdict in verdicts:
        if verdict.final_score is None:
            groups[verdict.status, verdict.reason or ""].append(_name(verdict))
    rows = [[listed(names, 6), status, reason[:600]] for (status, reason), names in groups.items()]
    if rows:
        print_table(["Cell", "Status", "Why"], rows[:most], "No score")
    if len(rows) > most:
        say(f"And {len(rows) - most} more reasons; --json and `judge report --show-gold` list them all.")


def _name(verdict: Verdict) -> str:
    name = verdict.task_id if verdict.trial == 1 else f"{verdict.task_id}/{verdict.trial}"
    return name if verdict.system == verdict.run else f"{verdict.system}: {name}"
