"""What `judge explain` shows, from what is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.cell_reasons import reasons_of
from judge.analysis.estimation import combined, estimate
from judge.analysis.loading import load_scores
from judge.analysis.modes.losses import FailedCell, PointsLost, failed_cells, points_lost
from judge.analysis.modes.rates import ModeMetric, basis_of, mode_metric, one_sided_raters
from judge.analysis.standing import cells_of
from judge.analysis.table import ScoreTable
from judge.errors import listed
from judge.messages import _
from judge.stats import Floats, Interval, Mask
from judge.workspace import MODE_PREFIX, Store, modes_files, modes_of

EXAMPLES = 3


@dataclass(frozen=True)
class ModeRate:
    """A share from 0 to 1. A model's tags of all the cells have no interval until experts' ticks correct them."""

    value: float | None
    low: float | None
    high: float | None
    basis: str


@dataclass(frozen=True)
class ExplainedMode:
    """`count` cells have it, by experts' ticks where they gave any and else by the model's tag."""

    name: str
    definition: str
    count: int
    ticks: int
    rate: ModeRate
    by_system: dict[str, ModeRate]
    examples: list[FailedCell]


@dataclass(frozen=True)
class Explanation:
    """`failures` cells are under the pass line. The `unexplained` ones were asked about every mode, and have none."""

    runs: list[str]
    cells: int
    failures: int
    points_lost: list[PointsLost]
    modes: list[ExplainedMode]
    unexplained: list[FailedCell]
    file: str | None
    notes: list[str]


def explain_runs(
    store: Store, runs: Sequence[str], judge: str | None = None, examples: int | None = EXAMPLES
) -> Explanation:
    """The modes are those of the first run that has any, the commonest first."""
    table, files = load_scores(store, runs, judge), modes_files(store)
    first = next((run for run in table.runs if run in files), "")
    metrics = [mode_metric(store, mode) for mode in modes_of(store, first)]
    systems, failed = table.by(table.system_names()), failed_cells(table)
    has = np.array([_standing(table, metric) for metric in metrics]).reshape(-1, len(table))
    modes = [
        ExplainedMode(
            *(metric.mode.name, metric.mode.definition, int((own >= 0.5).sum())),
            sum(any(metric.given(each) is not None for each in people.experts) for _row, people in table.spoken()),
            _rate(table, metric),
            {name: _rate(part, metric) for name, part in systems.items()},
            _examples(table, metric, own >= 0.5, examples),
        )
        for metric, own in zip(metrics, has, strict=True)
    ]
    left = cells_of(table.where(failed & (has < 0.5).all(axis=0))) if metrics else ()
    return Explanation(
        *(list(table.runs), int(table.scorable.sum()), int(failed.sum())),
        [each for part in table.by_run.values() for each in points_lost(part)],
        sorted(modes, key=lambda mode: -(mode.rate.value or 0)),
        [FailedCell(*cell.verdict.key, reasons_of(cell, table.runs[cell.verdict.run].rubric).why) for cell in left],
        files.get(first),
        list(_notes(table, modes, metrics, int((np.isnan(has).any(axis=0) & table.scorable).sum()))),
    )


def _standing(table: ScoreTable, metric: ModeMetric) -> Floats:
    has = metric.judged(table)
    for row, people in table.spoken():
        if ticks := [tick for score in people.experts if (tick := metric.given(score)) is not None]:
            has[row] = np.mean(ticks)
    return np.where(table.scorable, has, np.nan)


def _rate(table: ScoreTable, metric: ModeMetric) -> ModeRate:
    """Over several runs it is corrected only if each run's rate is."""
    parts = [found for part in table.by_run.values() if (found := estimate(part, metric)).n]
    if not parts:
        return ModeRate(None, None, None, "judge")
    whole = combined([(each.interval or Interval(*[each.value or 0.0] * 3), each.n) for each in parts])
    basis = max(map(basis_of, parts), key=("experts", "calibrated", "judge").index)
    has_interval = all(each.interval for each in parts)
    return ModeRate(whole.value, whole.low if has_interval else None, whole.high if has_interval else None, basis)


def _examples(table: ScoreTable, metric: ModeMetric, has: Mask, most: int | None) -> list[FailedCell]:
    """The lowest scores first."""
    rows, found = np.flatnonzero(has), []
    for row in rows[np.argsort(table.score[rows], kind="stable")][:most]:
        key, tags, place = table.keys[int(row)], metric.tags(table.run[row]), table.position[row]
        if tags["met"][place] == 1:
            found.append(FailedCell(*key, tags["reason"][place], tags["quote"][place]))
        else:
            found.append(FailedCell(*key, " ".join(each.comment for each in table.people[row].experts).strip()))
    return found


def _notes(
    table: ScoreTable, modes: Sequence[ExplainedMode], metrics: Sequence[ModeMetric], untagged: int
) -> Iterator[str]:
    if unread := int(((table.unread != "") & ~table.labelled).sum()):
        yield _("Cells with something that no judge has read: {n}. They may have more faults.", n=unread)
    if untagged:
        yield _("Cells with no answer on some mode: {n}. Each interval allows for either answer there.", n=untagged)
    if any(mode.count and mode.rate.basis == "judge" for mode in modes):
        yield _("A model's tags may be far off. Experts' ticks on ten or more random cells correct a rate.")
    answered = (key for _row, people in table.spoken() for each in people.experts for key in each.conditions)
    ticked = [key for key in answered if key.startswith(MODE_PREFIX)]
    if earlier := sum(key not in {metric.name for metric in metrics} for key in ticked):
        yield _("Ticks given under other definitions do not count: {n}. Import them again if they hold.", n=earlier)
    if ticked and (raters := sorted({name for run in table.runs for name in one_sided_raters(table.store, run)})):
        yield _(
            "The ticks of {raters} do not count: they seem to answer only for some cells, or never to tick.",
            raters=listed(raters),
        )
