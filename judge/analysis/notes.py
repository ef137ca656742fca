"""What makes a study of a judge, or an estimate, less than complete."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from judge.analysis.estimation import FEWEST_MEASURED, Estimated
from judge.analysis.labels import Labels, labels_of
from judge.analysis.loading import load_scores, waiting_file
from judge.analysis.metrics import taught_cells
from judge.analysis.table import ScoreTable
from judge.errors import InputError, listed
from judge.experts import declined_note, declines, known_note
from judge.messages import _, ngettext
from judge.workspace import Store, blamed_cards


def scorable_cells(table: ScoreTable) -> ScoreTable:
    if not table.scorable.any():
        raise InputError(
            _("Every cell of {runs} is N/A or was not run, so there is nothing to score.", runs=listed(table.runs))
        )
    return table.where(table.scorable)


def how_to_get_scores(table: ScoreTable) -> str:
    """The commands that bring experts' scores in. A file that waits in calibration/ is named."""
    if ready := waiting_file(table.store, table.info.name):
        return _(
            "Import some with `judge import scores {file} --run {run} --as expert`.", file=ready, run=table.info.name
        )
    return _(
        "Choose cells with `judge sample {runs} -n 100 --out sheet.xlsx`, and import the filled sheet with "
        "`judge import scores sheet.xlsx --as expert`.",
        runs=" ".join(table.runs),
    )


def wrong_card_warning(store: Store, run: str) -> str | None:
    """It follows a gold card which a lead ruled wrong, until that is mended."""
    if tasks := dict.fromkeys(ruling.task_id for ruling in blamed_cards(store, run)):
        return _(
            "{run} is scored with gold cards that a lead ruled wrong: {tasks}. Mend them and score it again.",
            run=run,
            tasks=listed(tasks),
        )
    return None


def simulated_note(table: ScoreTable) -> Iterator[str]:
    raters = {score.rater for _row, people in table.spoken() for score in people.experts}
    if simulated := sorted(rater for rater in raters if rater.lower().startswith("simulated")):
        yield _("The scores by {raters} are simulated: no person gave them.", raters=listed(simulated))


def table_notes(table: ScoreTable) -> Iterator[str]:
    """What limits any statistic of these cells."""
    yield from filter(None, (wrong_card_warning(table.store, run) for run in table.runs))
    if missing := int((table.status == "missing").sum()):
        yield ngettext(
            "The run is incomplete: no figure covers {n} cell not run.",
            "The run is incomplete: no figure covers {n} cells not run.",
            missing,
        )
    table = table.where(table.scorable)
    if table.judge and (unjudged := int(np.isnan(table.judged).sum())):
        yield _(
            "{judge} has no score for {n} of the {cells} cells.", judge=table.judge.name, n=unjudged, cells=len(table)
        )
    if table.provisional.any():
        yield _("The judge's own scores are provisional: they rest on only some of the components.")
    if outdated := sum(len(people.past) for _row, people in table.spoken()):
        yield _(
            "{n} experts' scores and rulings saw another output, gold card or rubric, and do not count.", n=outdated
        )
    if sighted := sum(score.saw_judge for _row, people in table.spoken() for score in people.experts):
        yield ngettext(
            "{n} score was given or corrected with the judge's in sight, which may flatter the judge.",
            "{n} scores were given or corrected with the judge's in sight, which may flatter the judge.",
            sighted,
        )
    if taught := int(taught_cells(table).sum()):
        yield ngettext(
            "{n} cell taught the judge, so its score of that cell is in no error, agreement or estimate.",
            "{n} cells taught the judge, so its scores of those cells are in no error, agreement or estimate.",
            taught,
        )
    yield from simulated_note(table)


def doubted_note(labels: Labels) -> Iterator[str]:
    if doubted := int(labels.doubted.sum()):
        yield _(
            "The choice of {n} scored cells does not look random, since the judge scores them unlike the rest, so they "
            "count as picked. If they were drawn at random, import them again with --random.",
            n=doubted,
        )


def doubts_of(store: Store, runs: Sequence[str]) -> Iterator[str]:
    """For whoever has just imported experts' scores."""
    for run in filter(store.judges, runs):
        with suppress(InputError):
            yield from doubted_note(labels_of(load_scores(store, [run])))


def helping_note(count: int, runs: Sequence[str]) -> str:
    return ngettext(
        "{n} score from {runs} helps to fit the model; only the scores given here set the intervals.",
        "{n} scores from {runs} help to fit the model; only the scores given here set the intervals.",
        count,
        runs=listed(runs),
    )


def estimate_notes(estimates: Sequence[Estimated]) -> Iterator[str]:
    """What the calibrated figures of some runs assume."""
    fitted = [(each.table, each.fit, each.fit.rows(each.table)) for each in estimates if each.fit]
    if not fitted:
        return
    labels = Labels.stacked([fit.labels.only(rows) for _table, fit, rows in fitted])
    runs = {table.info.name for table, _fit, _rows in fitted}
    if assumed := int(labels.assumed.sum()):
        yield _("A random choice is assumed for {n} scored cells that `judge sample` did not draw.", n=assumed)
    for fit in dict.fromkeys(fit for _table, fit, _rows in fitted):
        if others := [name for name in fit.starts if name not in runs]:
            yield helping_note(fit.labels.only(np.isin(fit.table.run, others)).count, others)
    if known := int(
        (~np.isnan(labels.exact)).sum() - sum(table.proved_zero[table.scorable].sum() for table, *_r in fitted)
    ):
        yield known_note(known)
    if declined := declined_note(declines(fitted[0][0].store, runs)):
        yield declined
    if picked := labels.picked_count - int(labels.doubted.sum()):
        yield _("The scores of {n} cells that were picked by hand are left out, to avoid bias.", n=picked)
    yield from doubted_note(labels)
    if labels.count < FEWEST_MEASURED:
        yield _(
            "With only {n} random scores the interval is rough; it is tested from {fewest}.",
            n=labels.count,
            fewest=FEWEST_MEASURED,
        )
    if systems := sorted({name for each in estimates for name in each.table.system[each.counted][each.run.unreached]}):
        yield _(
            "Cells of {systems} had no chance of an expert's score, so the interval allows them any.",
            systems=listed(systems),
        )
