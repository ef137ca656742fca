"""What must be said wherever a figure is shown."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from judge.analysis.figures.figure import Figure
from judge.analysis.notes import simulated_note, wrong_card_warning
from judge.analysis.table import ScoreTable
from judge.messages import _
from judge.scoring import unread_checks

PROVISIONAL = _("Provisional: some scores come from checks alone, which assess only part of the 100 points.")


def card_warnings(table: ScoreTable) -> Iterator[str]:
    """What needs a lead's hand in one run."""
    run = table.info.name
    if warning := wrong_card_warning(table.store, run):
        yield warning
    if waiting := sum(len(people.waiting) for _row, people in table.spoken()):
        yield _(
            "Experts' scores and rulings in {run} that wait since a gold card or the rubric changed: {n}. "
            "`judge carry {run}` confirms them.",
            run=run,
            n=waiting,
        )


def unread_in(table: ScoreTable) -> str:
    """What nothing proves and no reader has settled, in the cells whose verdicts count."""
    return unread_checks("\n".join(table.unread[~table.counts_people]).split())


def run_caveats(table: ScoreTable) -> Iterator[str]:
    missing, unjudged = (int((table.status == status).sum()) for status in ("missing", "unjudged"))
    if missing or unjudged:
        yield _("Incomplete: {missing} missing, {unjudged} unjudged.", missing=missing, unjudged=unjudged)
    if (table.provisional & ~table.labelled).any():
        yield PROVISIONAL
    if (tasks := len(set(table.task_id))) < (cards := table.info.details.get("gold_cards", 0)):
        yield _("The run covers {tasks} of the {cards} tasks that have a gold card.", tasks=tasks, cards=cards)
    if unread := unread_in(table):
        yield _(
            "Not everything was read, so a high score means only that no fault was found: {unread}.",
            unread=unread,
        )
    if outdated := sum(len(people.past) - len(people.waiting) for _row, people in table.spoken()):
        yield _("Experts' scores and rulings left out because the output has changed since: {n}.", n=outdated)
    low, high = table.info.scale or (-np.inf, np.inf)
    if outside := int(((table.score < low - 1e-9) | (table.score > high + 1e-9)).sum()):
        yield _(
            "Scores outside the run's scale of {low:g} to {high:g}, which distort its means: {n}. "
            "If the judge has a scale of its own, import its file again with that --scale.",
            low=low,
            high=high,
            n=outside,
        )
    yield from simulated_note(table)


def mixed_runs(table: ScoreTable, ranking: Sequence[Figure], systems: Mapping[str, ScoreTable]) -> Iterator[str]:
    """What makes a gap mean less than it seems to."""
    raw = {figure.run for figure in ranking if not figure.is_corrected}
    if len({judge.id if judge else None for run, judge in table.judges.items() if run in raw}) > 1:
        yield _("The runs were scored by different judges, so a gap may come from the judges.")
    if len({figure.is_corrected for figure in ranking}) > 1:
        yield _("Only some figures rest on experts' scores, and they are not compared with a judge's own.")
    elif raw and len(ranking) > 1:
        yield _("No experts' scores correct these figures, so a gap may be the judge's bias.")
    if len({np.unique(each.task_code[~np.isnan(each.score)]).tobytes() for each in systems.values()}) > 1:
        yield _("The products have scores for different tasks. The interval of each gap allows for that.")
    editions = Counter(task for task, gold in set(zip(table.task_id, table.gold, strict=True)) if gold)
    if mixed := sum(count > 1 for count in editions.values()):
        yield _("Tasks whose gold card differs between the products: {n}. Score the older runs again.", n=mixed)
    if any(figure.basis == "provisional" for figure in ranking):
        yield PROVISIONAL
    yield from simulated_note(table)
