"""`judge estimate`: stored runs' mean as the experts would have scored them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.estimation import FEWEST_ROUGH, Basis, Estimated, combined, estimate
from judge.analysis.figures.gaps import gaps_between
from judge.analysis.labels import Labels, labels_of
from judge.analysis.loading import load_scores, stored_run
from judge.analysis.metrics import Metric, metric_named
from judge.analysis.notes import doubted_note, estimate_notes, how_to_get_scores, scorable_cells, table_notes
from judge.analysis.table import ScoreTable, mean_of
from judge.errors import InputError, listed
from judge.experts import declines
from judge.messages import _, joined
from judge.stats import Interval
from judge.workspace import Store

MOST_SYSTEMS_ALL_PAIRS = 15


@dataclass(frozen=True)
class SystemEstimate:
    value: float | None
    low: float | None
    high: float | None
    basis: Basis
    cells: int
    labelled: int
    judge_mean: float | None


@dataclass(frozen=True)
class SystemDifference(Interval):
    """`a` minus `b` on tasks in general: the leaderboard's gap. One that is not `clear` could be chance."""

    a: str
    b: str
    tasks: int
    p_value: float
    clear: bool
    more_labels: int
    more_tasks: int


@dataclass(frozen=True)
class Wanted:
    width: float
    more_labels: int


@dataclass(frozen=True)
class RunEstimate:
    """`labelled` cells have a random score; `picked` ones have a score that was left out."""

    runs: list[str]
    judge: str
    criterion: str | None
    scale: tuple[float, float] | None
    overall: Interval
    experts_only: Interval
    label_saving: float | None
    judge_mean: float | None
    wanted: Wanted
    systems: dict[str, SystemEstimate]
    differences: list[SystemDifference]
    cells: int
    labelled: int
    picked: int
    declined: int
    proved_zeros: int
    missing: int
    notes: list[str]


def estimate_runs(
    store: Store,
    runs: Sequence[str],
    judges: Sequence[str] = (),
    *,
    width: float | None = None,
    criterion: str | None = None,
) -> RunEstimate:
    """`width` is the interval's wanted width, from end to end; by default half of the present one."""
    with store.reading():
        for name in runs:
            store.pick_judge(stored_run(store, name).name, judges[0] if judges else None)
        table = load_scores(store, runs, *judges)
    cells, metric = scorable_cells(table), metric_named(table, criterion)
    labels = labels_of(table, metric)
    by_run = {name: estimate(part, metric, fewest=FEWEST_ROUGH) for name, part in table.by_run.items()}
    if not (known := [each for each in by_run.values() if each.is_corrected and each.interval]):
        raise _too_few(table, labels)
    overall = combined([(each.interval, each.n) for each in known if each.interval])
    alone = combined([(each.run.without_judge().direct_mean(), each.n) for each in known])
    wanted = overall.width / 2 if width is None else width
    more = sum(each.run.labels_needed(wanted / overall.width * each.run.mean().width) for each in known if each.fit)
    parts = table.by(table.system_names("{run}/{system}"))
    found = {name: estimate(part, metric, fewest=FEWEST_ROUGH) for name, part in parts.items() if part.scorable.any()}
    found = dict(sorted(found.items(), key=lambda pair: -(pair[1].value or 0)))
    return RunEstimate(
        runs=list(table.runs),
        judge=" + ".join(dict.fromkeys(judge.name for judge in (*table.judges.values(), *table.panel) if judge)),
        criterion=metric.criterion,
        scale=metric.scale(table),
        overall=overall,
        experts_only=alone,
        label_saving=(alone.width / overall.width) ** 2 if any(each.fit for each in known) and overall.width else None,
        judge_mean=mean_of(metric.judged(cells)),
        wanted=Wanted(wanted, more),
        systems={name: _system(each, metric) for name, each in found.items()},
        differences=_differences(found),
        cells=len(cells),
        labelled=labels.count,
        picked=labels.picked_count,
        declined=len({each.key for each in declines(store, list(table.runs))}),
        proved_zeros=int(cells.proved_zero.sum()),
        missing=int((table.status == "missing").sum()),
        notes=[*table_notes(table), *_notes(cells, by_run, overall, len(found))],
    )


def _too_few(table: ScoreTable, labels: Labels) -> InputError:
    picked = _(" ({picked_count} more were picked by hand, and would bias it)", picked_count=labels.picked_count)
    return InputError(
        _(
            "Too few expert scores to estimate {runs}: {count} random cells have one{picked}. {cure}",
            runs=listed(table.runs),
            count=labels.count,
            picked=picked if labels.picked_count else "",
            cure=joined(" ", [*doubted_note(labels), how_to_get_scores(table)]),
        )
    )


def _system(found: Estimated, metric: Metric) -> SystemEstimate:
    table = found.table
    low, high = (found.interval.low, found.interval.high) if found.interval else (None, None)
    judge_mean = mean_of(metric.judged(table)[table.scorable])
    return SystemEstimate(found.value, low, high, found.basis, int(table.scorable.sum()), found.labelled, judge_mean)


def _differences(systems: Mapping[str, Estimated]) -> list[SystemDifference]:
    place = {name: number for number, name in enumerate(systems)}
    return [
        SystemDifference(
            *(gap.value, gap.low, gap.high, gap.ahead, gap.behind, gap.tasks, gap.p_value),
            *(not gap.could_be_chance, gap.more_labels, gap.more_tasks),
        )
        for gap in gaps_between(systems)
        if gap.value is not None and gap.low is not None and gap.high is not None and gap.p_value is not None
        if len(place) <= MOST_SYSTEMS_ALL_PAIRS or place[gap.behind] == place[gap.ahead] + 1
    ]


def _notes(cells: ScoreTable, by_run: Mapping[str, Estimated], overall: Interval, systems: int) -> Iterator[str]:
    if overall.width == 0:
        yield _("Every cell has its score, so nothing is estimated. Other tasks or experts would give another mean.")
    if raw := [name for name, each in by_run.items() if not each.is_corrected]:
        yield _("Cells of {runs} had no chance of an expert's score, so the mean leaves them out.", runs=listed(raw))
    yield from estimate_notes(list(by_run.values()))
    if systems > 1 and np.bincount(cells.task_code).max() == 1:
        yield _("No two systems share a task, so none are compared. Import a `group` for each item to pair them.")
