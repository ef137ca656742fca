"""A scored run, as a person reads it in a terminal."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from heapq import nsmallest

from judge.analysis import judges_reasons, work_of
from judge.cli.breakdowns import show_breakdowns
from judge.cli.costs import show_usage
from judge.cli.figures import show_reasons, show_table, with_peoples_scores
from judge.cli.output import number, print_table, say
from judge.errors import counted, listed, percent
from judge.scoring import Metrics, Scoring, breakdowns, open_doubts, summarize, unread_note
from judge.workspace import Store, Verdict, Workspace

MOST_ROWS = 30
WORST_SHOWN = 3


def show_scoring(workspace: Workspace, scoring: Scoring) -> bool:
    """In full under PRACT's rules, and else in short. Gives whether experts' scores have corrected the figure."""
    verdicts, summary, rubric = scoring.verdicts, scoring.summary, scoring.run.rubric
    is_pract = bool(rubric and rubric.has_pract_rules)
    say(f"Run {scoring.run.name}, judge {scoring.judge.name}: {counted(len(verdicts), 'cell')}", "bold")
    systems = defaultdict(list)
    for verdict in verdicts:
        systems[verdict.system].append(verdict)
    name = partial(_name, with_system=len(systems) > 1)
    if is_pract:
        _show_cells(scoring, name)
        _show_reasons("Zeros", [verdict for verdict in verdicts if verdict.status == "zero"], name, 2 * MOST_ROWS)
    else:
        _show_worst(workspace, scoring, name)
    unscored = [verdict for verdict in verdicts if verdict.final_score is None]
    _show_reasons("No score", unscored, name, 2 * MOST_ROWS if is_pract else WORST_SHOWN)
    for closure in scoring.closures:
        say(f"Module {closure.module} is closed: {listed(closure.tasks)} failed for one cause, {closure.cause}.")
    show_breakdowns(breakdowns(verdicts, scoring.pass_line))
    by_system = {system: summarize(cells, line=scoring.pass_line) for system, cells in sorted(systems.items())}
    figures = with_peoples_scores(workspace, scoring)
    is_corrected = bool(figures and any(figure.is_corrected for figure in figures.ranking))
    if is_pract:
        _show_both_metrics(scoring, by_system)
    elif not is_corrected:
        _show_score(scoring, by_system)
    if figures and is_corrected:
        from judge.reports import ranking_table

        show_table(ranking_table(figures), "As the experts would score it, which is the figure to publish")
    say()
    if summary.provisional and not is_corrected:
        say("Provisional: checks assess only part of each cell's 100 points.", "yellow")
    if not summary.complete:
        say(f"Incomplete: {summary.missing} missing and {summary.unjudged} unjudged cells are left out.", "bold red")
    if unread := unread_note(verdicts):
        say(f"In all, {unread}: nothing proves them, and no judge has settled them.", "yellow")
    for warning in figures.warnings if figures else ():
        say(warning, "yellow")
    if scoring.usage:
        show_usage(scoring.usage)
    if doubtful := [v for v in verdicts if v.flags or open_doubts(v)]:
        say(f"For an expert's eye: {listed(map(name, doubtful), 8)}. See `judge audit {scoring.run.name}`.")
    return is_corrected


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


def _show_worst(workspace: Workspace, scoring: Scoring, name: Callable[[Verdict], str]) -> None:
    failed = [
        each for each in scoring.verdicts if each.final_score is not None and each.final_score < scoring.pass_line
    ]
    worst = nsmallest(WORST_SHOWN, failed, key=lambda verdict: verdict.final_score or 0)
    works = work_of(workspace, Store(workspace.database), [verdict.key for verdict in worst])
    if worst:
        say()
        say(f"The lowest {len(worst)} of {len(failed)} that failed" if len(worst) < len(failed) else "Failed", "bold")
    for verdict in worst:
        reasons = judges_reasons(verdict, scoring.run.rubric, works.get(verdict.key))
        say(": ".join(filter(None, [name(verdict), reasons.question])))
        show_reasons(reasons)


def _show_score(scoring: Scoring, by_system: Mapping[str, Metrics]) -> None:
    groups = {name: each.product for name, each in by_system.items() if each.product.n}
    ranked = sorted(groups.items(), key=lambda pair: -(pair[1].mean or 0))
    rows = [[name, number(each.mean), percent(each.share_75), each.n] for name, each in ranked]
    if rows:
        say()
        print_table(["System", "Score", "Passes", "N"], rows)


def _show_both_metrics(scoring: Scoring, by_system: Mapping[str, Metrics]) -> None:
    summary, passes = scoring.summary, f"{scoring.pass_line:g}+"
    for title, groups in (("System", by_system), ("Module", summary.by_module), ("Language", summary.by_language)):
        rows = [
            [
                name,
                *(number(g.product.mean), g.product.n, number(g.diagnostic.mean), g.diagnostic.n),
                *(percent(g.product.zero_share), percent(g.product.share_75), g.missing + g.unjudged or None),
            ]
            for name, g in groups.items()
        ]
        if len(rows) > 1:
            say()
            print_table([title, "Product", "N", "Diagnostic", "N", "Zeros", passes, "Not scored"], rows)
    metrics = {"Product (zeros count)": summary.product, "Diagnostic (above 0)": summary.diagnostic}
    say()
    print_table(
        ["Provisional" if summary.provisional else "Metric", "Mean", "N", "Zeros", passes, *summary.product.bands],
        [
            [name, number(m.mean), m.n, percent(m.zero_share), percent(m.share_75), *m.bands.values()]
            for name, m in metrics.items()
        ],
    )


def _show_cells(scoring: Scoring, name: Callable[[Verdict], str]) -> None:
    if not (verdicts := [verdict for verdict in scoring.verdicts if verdict.status == "scored"]):
        return
    is_all = len(verdicts) <= MOST_ROWS
    shown = verdicts if is_all else sorted(verdicts, key=lambda verdict: verdict.final_score or 0)[:10]
    print_table(
        ["Cell", "Module", "Score", "Assessed", "Why"],
        [
            [
                name(v),
                v.module,
                number(v.final_score),
                f"{v.assessed:g}",
                judges_reasons(v, scoring.run.rubric, most=1).why,
            ]
            for v in shown
        ],
        "Scored" if is_all else f"The lowest {len(shown)} of {len(verdicts)} scored cells",
    )


def _show_reasons(title: str, verdicts: Sequence[Verdict], name: Callable[[Verdict], str], most: int) -> None:
    groups = defaultdict(list)
    for verdict in verdicts:
        reason = verdict.reason or judges_reasons(verdict, None).why
        groups[", ".join(verdict.rules) or verdict.status, reason].append(name(verdict))
    rows = [[listed(names, 6), rule, reason[:600]] for (rule, reason), names in groups.items()]
    if rows:
        print_table(["Cell", "Rule" if title == "Zeros" else "Status", "Why"], rows[:most], title)
    if len(rows) > most:
        say(f"And {len(rows) - most} more reasons; --json and `judge report --show-gold` list them all.")


def _name(verdict: Verdict, with_system: bool) -> str:
    name = verdict.task_id if verdict.trial == 1 else f"{verdict.task_id}/{verdict.trial}"
    return f"{name} ({verdict.system})" if with_system else name
