"""What must be said wherever a figure is shown."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from judge.analysis.figures.means import Figure
from judge.analysis.standing import Standing
from judge.analysis.wrong_cards import wrong_card_warning
from judge.errors import listed
from judge.messages import _
from judge.scoring import Metrics, unread_note
from judge.workspace import Store

PROVISIONAL = _("Provisional: some scores come from checks alone, which assess only part of the 100 points.")


def card_warnings(store: Store, standing: Standing) -> Iterator[str]:
    run = standing.run.name
    if warning := wrong_card_warning(store, run):
        yield warning
    if waiting := sum(len(cell.waiting) for cell in standing.cells):
        yield _(
            "Experts' scores and rulings in {run} that wait since a gold card was edited: {n}. "
            "`judge carry {run}` confirms them.",
            run=run,
            n=waiting,
        )


def summary_caveats(summary: Metrics) -> Iterator[str]:
    if not summary.complete:
        yield _(
            "Incomplete: {missing} cells are missing and {unjudged} are unjudged.",
            missing=summary.missing,
            unjudged=summary.unjudged,
        )
    if summary.provisional:
        yield PROVISIONAL


def run_caveats(standing: Standing) -> Iterator[str]:
    yield from summary_caveats(standing.summary)
    tasks, cards = len({cell.verdict.task_id for cell in standing.cells}), standing.run.details.get("gold_cards", 0)
    if tasks < cards:
        yield _("The run covers {tasks} of the {cards} tasks that have a gold card.", tasks=tasks, cards=cards)
    if unread := unread_note([cell.decided for cell in standing.cells]):
        yield _(
            "No reader has settled everything, so a high score means only that no fault was found: {unread}.",
            unread=unread,
        )
    if outdated := sum(len(cell.past) - len(cell.waiting) for cell in standing.cells):
        yield _("Experts' scores and rulings left out because the output has changed since: {n}.", n=outdated)
    if scale := standing.run.scale:
        scores = [cell.decided.final_score for cell in standing.cells if cell.decided.final_score is not None]
        if outside := sum(not scale[0] - 1e-9 <= score <= scale[1] + 1e-9 for score in scores):
            yield _(
                "Scores outside the run's scale of {low:g} to {high:g}, which distort its means: {n}. "
                "If the judge has a scale of its own, import its file again with that --scale.",
                low=scale[0],
                high=scale[1],
                n=outside,
            )
    yield from _simulated([standing])


def mixed_runs(
    standings: Sequence[Standing], ranking: Sequence[Figure], tasks: Collection[frozenset[str]]
) -> Iterator[str]:
    """What makes a gap mean less than it seems to."""
    raw = {figure.run for figure in ranking if not figure.is_corrected}
    if len({each.judge.id if each.judge else None for each in standings if each.run.name in raw}) > 1:
        yield _("The runs were scored by different judges, so a gap may come from the judges.")
    if len({figure.is_corrected for figure in ranking}) > 1:
        yield _("Only some figures rest on experts' scores, and they are not compared with a judge's own.")
    elif raw and len(ranking) > 1:
        yield _("No experts' scores correct these figures, so a gap may be the judge's bias.")
    if len(set(tasks)) > 1:
        yield _("The products have scores for different tasks. Each gap uses only the tasks that both have.")
    editions = defaultdict(set)
    for verdict in (cell.verdict for standing in standings for cell in standing.cells if cell.verdict.gold_sha256):
        editions[verdict.task_id].add(verdict.gold_sha256)
    if mixed := sum(len(hashes) > 1 for hashes in editions.values()):
        yield _("Tasks whose gold card differs between the products: {n}. Score the older runs again.", n=mixed)
    if not all(figure.complete for figure in ranking):
        yield _("Incomplete: some products have missing or unjudged cells, and are not ranked among complete ones.")
    if any(figure.basis == "provisional" for figure in ranking):
        yield PROVISIONAL
    yield from _simulated(standings)


def _simulated(standings: Sequence[Standing]) -> Iterator[str]:
    raters = {score.rater for standing in standings for cell in standing.cells for score in cell.experts}
    if simulated := sorted(rater for rater in raters if rater.lower().startswith("simulated")):
        yield _("The scores by {raters} are simulated: no person gave them.", raters=listed(simulated))
