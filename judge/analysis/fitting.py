"""One fit for all the runs whose experts' scores can inform each other, whichever of them a command names."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judge.analysis.labels import Labels, borrowed_by_any_run, inclusion_probabilities, labels_of
from judge.analysis.loading import run_table
from judge.analysis.metrics import Metric, signals_of, taught_cells
from judge.analysis.table import ScoreTable, codes_of, stacked
from judge.errors import InputError
from judge.experts import scored_alike
from judge.stats import CellArrays, Codes, CompletedRun, Floats, Mask, complete
from judge.workspace import runs_scored_by_experts


@dataclass(frozen=True, eq=False)
class FamilyFit:
    """A family is the runs that share a judge and a rubric, and have random scores. `table` holds them whole."""

    table: ScoreTable
    metric: Metric
    labels: Labels
    chances: Floats
    starts: Mapping[str, int]

    def rows(self, part: ScoreTable) -> Codes:
        """Where the scorable cells of a part of one of the runs stand in `table`."""
        return self.starts[part.info.name] + part.position[part.scorable]

    def completed(self, part: ScoreTable) -> CompletedRun:
        size = len(self.table.by_run[part.info.name]) if len(self.starts) > 1 else len(self.table)
        return self._completed.only(self._places[self.rows(part)], whole_runs=len(part) == size)

    @cached_property
    def _places(self) -> Codes:
        return np.cumsum(self.table.scorable) - 1

    @cached_property
    def _completed(self) -> CompletedRun:
        table, rows, tested = self.table, self.table.scorable, self.metric.tested
        # No sample can tell how a judge errs on tasks that taught it.
        cells = model_inputs(table, self.metric, tested(self.labels.scores), taught_tasks(table)).only(rows)
        return complete(cells, self.chances[rows], tested(self.labels.exact)[rows], self.metric.scale(table))


def family_fit(part: ScoreTable, metric: Metric) -> FamilyFit | None:
    """Of the family of a part of one run. None where nothing has judged it, or it has no random score."""
    store, name = part.store, part.info.name
    if name not in _labelled_runs(part) or (not part.judge and np.isnan(metric.judged(part)).all()):
        return None
    judges = tuple((judge.name, judge.sha256) for judge in (part.judge, *part.panel) if judge)
    kind = judges, part.info.rubric and part.info.rubric.sha256, part.info.scale, frozenset(part.info.criteria)
    tables = store.remember(("family", kind), lambda: relatives(part), part.stamps)
    fit = store.remember(("fit", kind, metric), lambda: _fit(tables, metric), part.stamps)
    return fit if fit and name in fit.starts else None


def relatives(part: ScoreTable) -> list[ScoreTable]:
    """The runs with experts' scores, their own or borrowed, that this table's judges have scored under its rubric."""
    store, wanted = part.store, {judge.id for judge in (part.judge, *part.panel) if judge}
    with store.reading():
        runs = [store.run(name) for name in _labelled_runs(part)]
        alike = [run for run in runs if scored_alike(run, part.info)]
        return [
            run_table(store, run, part.judge, part.stamps, part.panel)
            for run in alike
            if wanted <= {judge.id for judge in store.judges(run.name)}
        ]


def model_inputs(table: ScoreTable, metric: Metric, scores: Floats, blind: Mask) -> CellArrays:
    """The judge has no say on the `blind` rows."""
    features, signals, judged = metric.features(table), signals_of(table), metric.tested(metric.judged(table))
    features, judged = np.where(blind[:, None], np.nan, features), np.where(blind, np.nan, judged)
    signals = None if signals is None else np.where(blind[:, None], np.nan, signals)
    # Identical outputs must get one prediction, so each counts for the first system that gave it.
    _, first, twin = np.unique(table.twin, return_index=True, return_inverse=True)
    system = np.unique(codes_of(table.system_names())[first][twin], return_inverse=True)[1]
    return CellArrays(features, scores, system, table.task_code, [], signals, judged)


def with_earlier_runs(table: ScoreTable, scores: Floats, metric: Metric) -> tuple[CellArrays, list[str]]:
    """A model's inputs for the table's rows, then for those of other runs with random scores; and those runs."""

    def identities(own: ScoreTable) -> Iterator[tuple[str, object]]:
        """A cell with no text is known by the judge's score of it."""
        return zip(own.task_id, np.where(own.output.astype(bool), own.output, own.judged), strict=True)

    tables, given, seen = [table], [scores], set(identities(table))
    for other in (each for each in relatives(table) if each.info.name not in table.runs):
        # A score of one of the table's own outputs would make its held-out error look small.
        unfit = np.array([each in seen for each in identities(other)], bool) | other.proved_zero | taught_tasks(other)
        used = ~unfit & other.scorable & ~np.isnan(other.judged)
        with suppress(InputError):
            if not np.isnan(theirs := labels_of(other, metric).scores[used]).all():
                tables.append(other.where(used))
                given.append(theirs)
    whole = stacked(tables)
    return model_inputs(whole, metric, np.concatenate(given), np.zeros(len(whole), bool)), list(whole.runs)[
        len(table.runs) :
    ]


def taught_tasks(table: ScoreTable) -> Mask:
    """A judge may also have learned something of a taught cell's neighbours, in its task and its run."""
    if not (taught := taught_cells(table)).any():
        return taught
    place = codes_of(table.run) * (table.task_code.max() + 1) + table.task_code
    return taught | np.isin(place, place[taught & table.labelled])


def _labelled_runs(part: ScoreTable) -> list[str]:
    def find() -> list[str]:
        names = {*runs_scored_by_experts(part.store), *(key.run for key in borrowed_by_any_run(part))}
        return sorted(names & part.stamps.keys())

    return part.store.remember("labelled runs", find, part.stamps)


def _fit(tables: list[ScoreTable], metric: Metric) -> FamilyFit | None:
    members = []
    for table in tables:
        with suppress(InputError):  # One run's fault must not stop the others' figures.
            labels = labels_of(table, metric)
            if labels.count or not np.isnan(labels.exact[table.scorable]).any():
                members.append((table, labels, inclusion_probabilities(table, labels)))
    if not members:
        return None
    parts, each, chances = zip(*members, strict=True)
    starts = dict(zip((part.info.name for part in parts), np.cumsum([0, *map(len, parts)]).tolist(), strict=False))
    first = parts[0]  # Most metrics have the same members, and share their table.
    key = "stacked", *starts, *(judge and (judge.name, judge.sha256) for judge in (first.judge, *first.panel))
    return FamilyFit(
        first.store.remember(key, lambda: stacked(parts), first.stamps),
        metric,
        Labels.stacked(each),
        np.concatenate(chances),
        starts,
    )
