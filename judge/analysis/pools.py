"""Stored runs as the arrays that the statistics take."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import numpy as np

from judge.analysis.standing import CellStanding, load_standing, on_run_scale
from judge.analysis.wrong_cards import wrong_card_warning
from judge.errors import InputError, listed
from judge.experts import Borrowed, borrowed_scores
from judge.importing import criterion_named, is_total
from judge.messages import _, ngettext
from judge.scoring import gives_zero, is_current
from judge.stats import Codes, Floats, Mask
from judge.workspace import (
    CHECKS_JUDGE,
    CellKey,
    CellState,
    ExpertScore,
    Item,
    JudgeInfo,
    RunInfo,
    Store,
    Verdict,
    cell_mark,
    drawn_cells,
    read_items,
    samples_considering,
)


@dataclass
class Pool:
    """The cells of some runs that can have a score: all but those that are N/A or were not run.

    Wherever a `criterion` is asked for, None is the total. `considered` gives the samples that could have drawn
    a cell.
    """

    store: Store
    runs: list[RunInfo]
    judges: list[JudgeInfo]
    cells: list[CellStanding] = field(default_factory=list)
    states: dict[CellKey, CellState] = field(default_factory=dict)
    items: dict[CellKey, Item] = field(default_factory=dict)
    drawn: set[CellKey] = field(default_factory=set)
    considered: dict[CellKey, list[int]] = field(default_factory=dict)
    missing: int = 0
    _verdicts: dict[str, list[Verdict | None]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [run.name for run in self.runs]

    @cached_property
    def keys(self) -> list[CellKey]:
        return [cell.verdict.key for cell in self.cells]

    @cached_property
    def systems(self) -> list[str]:
        """Two runs of one product are two systems, named `run/system`."""
        runs_of = Counter(system for _run, system in {key[:2] for key in self.keys})
        return [key.system if runs_of[key.system] == 1 else f"{key.run}/{key.system}" for key in self.keys]

    @cached_property
    def task_names(self) -> list[str]:
        return [self._item(cell).task or cell.verdict.task for cell in self.cells]

    @cached_property
    def task(self) -> Codes:
        return np.unique(self.task_names, return_inverse=True)[1]

    @cached_property
    def borrowed(self) -> dict[CellKey, Borrowed]:
        return borrowed_scores(self.store, self.names)

    def taught_by(self, judge: JudgeInfo | None) -> Mask:
        """The cells whose scores `judge align` made this judge from."""
        marks = set(judge.config.get("taught", ())) if judge else set()
        if not marks:
            return np.zeros(len(self.cells), bool)
        return np.array([cell_mark(key.task_id, self.states[key].output_sha256) in marks for key in self.keys])

    @cached_property
    def taught(self) -> Mask:
        return np.any([self.taught_by(judge) for judge in [None, *self.judges]], axis=0)

    @cached_property
    def taught_tasks(self) -> Mask:
        """A judge may also have learned something of a taught cell's neighbours, in its task and its run."""
        places = [(key.run, task) for key, task in zip(self.keys, self.task_names, strict=True)]
        learned = {places[row] for row in np.flatnonzero(self.taught) if self.cells[row].source != "judge"}
        return self.taught | np.array([place in learned for place in places])

    @cached_property
    def lengths(self) -> Floats:
        return np.array([self._item(cell).length or cell.verdict.length for cell in self.cells], dtype=float)

    @cached_property
    def modules(self) -> list[str]:
        return [self.states[key].module for key in self.keys]

    @cached_property
    def proved_zero(self) -> Mask:
        return np.array([gives_zero(cell.verdict.proved_rules) for cell in self.cells], bool)

    @cached_property
    def criteria(self) -> list[str]:
        listed_by_runs = [name for run in self.runs for name in run.criteria]
        return list(
            dict.fromkeys([*listed_by_runs, *(name for cell in self.cells for name in cell.verdict.components)])
        )

    def criterion(self, name: str | None) -> str | None:
        found = criterion_named(name, self.criteria) if name else None
        if name and not found and not is_total(name):
            raise InputError(
                f"--criterion {name}: {listed(self.names)} has no such; use {listed([*self.criteria, 'total'])}."
            )
        return found

    def scale(self, criterion: str | None) -> tuple[float, float] | None:
        rubric = self.runs[0].rubric
        if criterion and rubric:
            parts = [run.rubric.components.get(criterion) if run.rubric else None for run in self.runs]
            ranges = {(part.low, part.high) if part else None for part in parts}
            return ranges.pop() if len(ranges) == 1 else None
        return self.runs[0].scale

    def verdicts(self, judge: JudgeInfo | None) -> list[Verdict | None]:
        """A judge's verdict on each cell; None where it has given the cell, as it is now, no score."""
        if judge is None:
            return [None] * len(self.cells)
        if judge.id not in self._verdicts:
            if judge == self.judges[0]:
                found = [cell.verdict for cell in self.cells]
            else:
                found = [on_run_scale(v, judge, run) for run in self.runs for v in self.store.verdicts(run.name, judge)]
            usable = {v.key: v for v in found if v.final_score is not None and is_current(v, self.states[v.key])}
            self._verdicts[judge.id] = [usable.get(key) for key in self.keys]
        return self._verdicts[judge.id]

    def judged(self, judge: JudgeInfo | None, criterion: str | None) -> Floats:
        return np.array([points_of(verdict, criterion) if verdict else None for verdict in self.verdicts(judge)], float)

    def unseen(self, judge: JudgeInfo | None, criterion: str | None) -> Floats:
        """The judge's scores of the cells that did not teach it."""
        return np.where(self.taught_by(judge), np.nan, self.judged(judge, criterion))

    def columns(self, judges: Sequence[JudgeInfo] = ()) -> list[str | None]:
        """What a model is given of each judge. A total that is only the mean of the criteria would add nothing."""
        is_mean = not any(run.rubric for run in self.runs) and not any(
            verdict and (verdict.rubric or verdict.rules or not verdict.components)
            for judge in judges or self.judges
            for verdict in self.verdicts(judge)
        )
        return [*self.criteria] if is_mean and self.criteria else [*self.criteria, None]

    def features(self, columns: Sequence[str | None], judges: Sequence[JudgeInfo] = ()) -> Floats:
        return np.column_stack([self.judged(judge, column) for judge in judges or self.judges for column in columns])

    def blind_features(self) -> Floats:
        """For an estimate. No sample can tell how a judge errs on tasks that taught it, so there it has no say."""
        return np.where(self.taught_tasks[:, None], np.nan, self.features(self.columns()))

    def raw(self, criterion: str | None) -> Floats:
        """The judge's own score, or the mean of several judges'."""
        return row_means(np.column_stack([self.judged(judge, criterion) for judge in self.judges]))

    def notes(self) -> list[str]:
        """What makes any figure about these cells less than complete."""
        notes = [warning for run in self.names if (warning := wrong_card_warning(self.store, run))]
        if self.missing:
            notes.append(
                ngettext(
                    "The run is incomplete: no figure covers {n} cell not run.",
                    "The run is incomplete: no figure covers {n} cells not run.",
                    self.missing,
                )
            )
        if self.judges and (unjudged := self.verdicts(self.judges[0]).count(None)):
            name, cells = self.judges[0].name, len(self.cells)
            notes.append(_("{judge} has no score for {n} of the {cells} cells.", judge=name, n=unjudged, cells=cells))
        if any(cell.verdict.provisional for cell in self.cells):
            notes.append(_("The judge's own scores are provisional: they rest on only some of the components."))
        if outdated := sum(cell.outdated for cell in self.cells):
            notes.append(
                _("{n} experts' scores and rulings saw another output or gold card, and do not count.", n=outdated)
            )
        if sighted := sum(score.saw_judge for cell in self.cells for score in cell.experts):
            notes.append(
                ngettext(
                    "{n} score was given or corrected with the judge's in sight, which may flatter the judge.",
                    "{n} scores were given or corrected with the judge's in sight, which may flatter the judge.",
                    sighted,
                )
            )
        if taught := int(self.taught.sum()):
            notes.append(
                ngettext(
                    "{n} cell taught the judge, so its score of that cell is in no error, agreement or estimate.",
                    "{n} cells taught the judge, so its scores of those cells are in no error, agreement or estimate.",
                    taught,
                )
            )
        if simulated := sorted(
            {s.rater for cell in self.cells for s in cell.experts if "simulated" in s.rater.lower()}
        ):
            notes.append(
                _(
                    "Scores by {raters} are simulated, so these figures only show how the command works.",
                    raters=listed(simulated),
                )
            )
        return notes

    def _item(self, cell: CellStanding) -> Item:
        return self.items.get(cell.verdict.key, Item())


def points_of(score: Verdict | ExpertScore, criterion: str | None) -> float | None:
    return score.components.get(criterion) if criterion else score.final_score


def mean_points(scores: Sequence[ExpertScore], criterion: str | None) -> float | None:
    given = [points for score in scores if (points := points_of(score, criterion)) is not None]
    return fmean(given) if given else None


def row_means(table: Floats) -> Floats:
    """NaN for a row that holds nothing else. Rounded, so that equal means tie in a ranking."""
    counts = (~np.isnan(table)).sum(axis=1)
    return np.round(np.nansum(table, axis=1) / np.where(counts, counts, np.nan), 10)


def load_pool(store: Store, runs: Sequence[str], judges: Sequence[str] = (), *, needs_judge: bool = True) -> Pool:
    infos = [_stored_run(store, name) for name in dict.fromkeys(runs)]
    with store.reading():  # Held open, the file is loaded once and cannot change between the queries.
        return _load(store, infos, judges, needs_judge)


def _load(store: Store, infos: list[RunInfo], judges: Sequence[str], needs_judge: bool) -> Pool:
    if len({run.scale for run in infos}) > 1:
        scales = [f"{run.name}: {'{:g} to {:g}'.format(*run.scale) if run.scale else 'none'}" for run in infos]
        raise InputError(
            _("These runs have different scales ({scales}); take them one at a time.", scales=listed(scales))
        )
    names = [run.name for run in infos]
    has_judge = needs_judge or judges or any(map(store.judges, names))
    wanted: list[str | None] = [*judges] or [None]
    chosen = [_shared_judge(store, names, name) for name in wanted] if has_judge else []
    pool = Pool(store, infos, list({judge.id: judge for judge in chosen}.values()))
    for run in infos:
        cells = load_standing(store, run.name, f"{chosen[0].name}@{chosen[0].sha256}" if chosen else None).cells
        pool.cells += [cell for cell in cells if cell.decided.status not in ("na", "missing")]
        pool.missing += sum(cell.decided.status == "missing" for cell in cells)
        pool.states |= store.cells(run.name)
        pool.considered |= samples_considering(store, run.name)
        pool.items |= {} if run.rubric else read_items(store, run.name)
    pool.drawn = {cell.key for cell in drawn_cells(store)}
    if not pool.cells:
        raise InputError(
            _("Every cell of {runs} is N/A or was not run, so there is nothing to score.", runs=listed(names))
        )
    return pool


def how_to_get_scores(pool: Pool) -> str:
    """The commands that bring experts' scores in. A file that waits in calibration/ is named."""
    runs = " ".join(pool.names)
    if ready := _waiting_file(pool.store, pool.names[0]):
        return _(
            "Import some with `judge import scores {file} --run {run} --as expert`.", file=ready, run=pool.names[0]
        )
    return _(
        "Choose cells with `judge sample {runs} -n 100 --out sheet.xlsx`, and import the filled sheet with "
        "`judge import scores sheet.xlsx --as expert`.",
        runs=runs,
    )


def _waiting_file(store: Store, run: str) -> str | None:
    folder = store.path.parent
    files = sorted(path.name for path in folder.glob("*") if path.name.startswith(f"{run}.") and path != store.path)
    return f"{folder.name}/{files[0]}" if files else None


def _stored_run(store: Store, name: str) -> RunInfo:
    try:
        return store.run(name)
    except InputError as error:
        importing = f"`judge import scores {_waiting_file(store, name) or 'FILE'} --run {name} --as expert`"
        raise InputError(f"{error} Then bring in the experts' scores with {importing}.") from None


def _shared_judge(store: Store, runs: Sequence[str], name: str | None) -> JudgeInfo:
    """One judge, with one configuration, for all the runs."""
    picks = [store.pick_judge(run, name) for run in runs]
    if len({judge.id for judge in picks}) == 1:
        return picks[0]
    others = [{judge.id for judge in store.judges(run)} for run in runs[1:]]
    shared = [judge for judge in store.judges(runs[0]) if all(judge.id in ids for ids in others)]
    fitting = [judge for judge in shared if name is None or judge.name == picks[0].name]
    if fitting:
        return min(fitting, key=lambda judge: judge.name == CHECKS_JUDGE)
    told = listed(f"{run}: {judge.id}" for run, judge in zip(runs, picks, strict=True))
    raise InputError(
        _(
            "These runs were scored by different judges, prompts or rubrics ({judges}), whose scores cannot be pooled. "
            "Score them again with one judge, or take them one at a time.",
            judges=told,
        )
    )
