"""A scored run, as a person reads it in a terminal."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from judge.cli.breakdowns import show_breakdowns
from judge.cli.costs import show_usage
from judge.cli.output import number, print_table, say
from judge.errors import counted, listed, percent
from judge.scoring import Metrics, Scoring, Summary, breakdowns, open_doubts, score_note, summarize, unread_note
from judge.workspace import Verdict

MOST_ROWS = 30


def show_scoring(scoring: Scoring) -> None:
    verdicts, summary = scoring.verdicts, scoring.summary
    say(f"Run {scoring.run.name}, judge {scoring.judge.name}: {counted(len(verdicts), 'cell')}", "bold")
    systems = defaultdict(list)
    for verdict in verdicts:
        systems[verdict.system].append(verdict)
    name = partial(_name, with_system=len(systems) > 1)
    _show_cells([verdict for verdict in verdicts if verdict.status == "scored"], name)
    _show_reasons("Zeros", [verdict for verdict in verdicts if verdict.status == "zero"], name)
    _show_reasons("No score", [verdict for verdict in verdicts if verdict.final_score is None], name)
    for closure in scoring.closures:
        say(f"Module {closure.module} is closed: {listed(closure.tasks)} failed for one cause, {closure.cause}.")
    show_breakdowns(breakdowns(verdicts))
    _show_groups("System", {system: summarize(cells) for system, cells in sorted(systems.items())})
    show_summary(summary)
    if unread := unread_note(verdicts):
        say(f"In all, {unread}: nothing proves them, and no judge has settled them.", "yellow")
    if scoring.usage:
        show_usage(scoring.usage)
    doubtful = [v for v in verdicts if v.flags or open_doubts(v)]
    if doubtful:
        say(f"For an expert's eye: {listed(map(name, doubtful), 8)}. See `judge audit {scoring.run.name}`.")


def show_summary(summary: Summary) -> None:
    """Both metrics, with every caveat that belongs beside them."""
    _show_groups("Module", summary.by_module)
    _show_groups("Language", summary.by_language)
    metrics = {"Product (zeros count)": summary.product, "Diagnostic (above 0)": summary.diagnostic}
    say()
    print_table(
        ["Provisional" if summary.provisional else "Metric", "Mean", "N", "Zeros", "75+", *summary.product.bands],
        [
            [name, number(m.mean), m.n, percent(m.zero_share), percent(m.share_75), *m.bands.values()]
            for name, m in metrics.items()
        ],
    )
    say()
    if summary.provisional:
        say("Provisional: checks assess only part of each cell's 100 points. Name a --model for the rest.", "yellow")
    if not summary.complete:
        say(f"Incomplete: {summary.missing} missing and {summary.unjudged} unjudged cells are left out.", "bold red")


def _show_groups(title: str, groups: Mapping[str, Metrics]) -> None:
    if len(groups) > 1:
        rows = [
            [
                name,
                *(number(g.product.mean), g.product.n, number(g.diagnostic.mean), g.diagnostic.n),
                *(percent(g.product.zero_share), percent(g.product.share_75), g.missing + g.unjudged or None),
            ]
            for name, g in groups.items()
        ]
        say()
        print_table([title, "Product", "N", "Diagnostic", "N", "Zeros", "75+", "Not scored"], rows)


def _show_cells(verdicts: Sequence[Verdict], name: Callable[[Verdict], str]) -> None:
    if not verdicts:
        return
    is_all = len(verdicts) <= MOST_ROWS
    shown = verdicts if is_all else sorted(verdicts, key=lambda verdict: verdict.final_score or 0)[:10]
    print_table(
        ["Cell", "Module", "Score", "Assessed", "Why"],
        [[name(v), v.module, number(v.final_score), f"{v.assessed:g}", score_note(v, most=120)] for v in shown],
        "Scored" if is_all else f"The lowest {len(shown)} of {len(verdicts)} scored cells",
    )


def _show_reasons(title: str, verdicts: Sequence[Verdict], name: Callable[[Verdict], str]) -> None:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[", ".join(verdict.rules) or verdict.status, verdict.reason or ""].append(name(verdict))
    rows = [[listed(names, 6), rule, reason[:600]] for (rule, reason), names in groups.items()]
    if rows:
        print_table(["Cell", "Rule" if title == "Zeros" else "Status", "Why"], rows[: 2 * MOST_ROWS], title)
    if len(rows) > 2 * MOST_ROWS:
        say(f"And {len(rows) - 2 * MOST_ROWS} more reasons; --json and `judge report` list them all.")


def _name(verdict: Verdict, with_system: bool) -> str:
    name = verdict.task_id if verdict.trial == 1 else f"{verdict.task_id}/{verdict.trial}"
    return f"{name} ({verdict.system})" if with_system else name
