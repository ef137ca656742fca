"""The score table: the cells of some runs as columns. Every figure is computed from it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge.analysis.people import People
from judge.scoring import DEFAULT_BANDS, GOOD_SCORE, Summary, summarize_rows
from judge.stats import Codes, Floats, Mask
from judge.workspace import CellKey, JudgeInfo, RunInfo, Store

Objects = NDArray[np.object_]


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """A row for each cell, by run and then in task order. A missing number is NaN. Nothing may change a column.

    `judges` has each run's judge, None where only experts scored. `panel` lists further judges that help to predict.
    """

    store: Store
    stamps: Mapping[str, object]  # the state of the store when the table was read
    runs: Mapping[str, RunInfo]
    judges: Mapping[str, JudgeInfo | None]
    panel: tuple[JudgeInfo, ...]

    position: Codes  # the cell's row in the table of its whole run
    run: Objects
    system: Objects
    task_id: Objects
    trial: Codes
    task: Objects  # the unit that intervals resample
    task_code: Codes
    module: Objects
    language: Objects
    gold: Objects
    output: Objects
    twin: Codes  # equal for identical outputs to one task under one gold card
    samples: Codes  # equal for cells that the same samples considered; 0 for none
    drawn: Mask

    # The judge's own verdict, on the run's scale. Lists are joined by line breaks.
    verdict_row: Codes  # -1 where there is none, or it is `stale`
    stale: Mask
    judge_status: Objects
    judged: Floats
    components: Mapping[str, Floats]
    signals: Mapping[str, Floats]
    judge_rules: Objects
    proved_rules: Objects
    proved_zero: Mask
    provisional: Mask
    sealed: Mask
    unread: Objects  # the checks of what no reader has settled
    doubtful: Mask  # it has a flag, or a finding that is unknown
    faults: Codes  # equal for verdicts whose open findings are of the same kinds
    outcome: Objects
    assessed: Floats
    raw_score: Floats
    has_rubric: Mask
    items_met: Floats
    length: Floats
    cost_usd: Floats
    latency_s: Floats
    judge_cost: Floats  # 0 for a verdict that needed no call
    gold_revision: Objects
    rubric_sha256: Objects
    prompt_sha256: Objects

    # People's records, and what stands: a ruling, else the experts' mean, else the judge's verdict.
    people: Objects
    experts: Floats
    source: Objects
    status: Objects
    score: Floats
    rules: Objects
    reason: Objects

    def __len__(self) -> int:
        return len(self.position)

    def where(self, rows: Mask | Codes) -> "ScoreTable":
        if rows.dtype == bool and rows.all():
            return self
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        columns = {name: _each_column(lambda column: column[rows], [getattr(self, name)]) for name in COLUMNS}
        left = set(columns["run"]) or self.runs.keys()
        runs, judges = ({name: each[name] for name in self.runs if name in left} for each in (self.runs, self.judges))
        return replace(self, runs=runs, judges=judges, **columns)  # type: ignore[arg-type]

    def by(self, labels: Objects | Sequence[Any]) -> dict[Any, "ScoreTable"]:
        """The table split by a column, in the order of first appearance."""
        names = {name: number for number, name in enumerate(dict.fromkeys(labels))}
        if len(names) == 1:
            return dict.fromkeys(names, self)
        codes = np.fromiter(map(names.__getitem__, labels), np.intp, len(self))
        groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return {name: self.where(rows) for name, rows in zip(names, groups, strict=False)}

    @cached_property
    def by_run(self) -> dict[str, "ScoreTable"]:
        return self.by(self.run) if len(self.runs) > 1 else dict.fromkeys(self.runs, self)

    def system_names(self, pattern: str = "{system} ({run})") -> list[str]:
        """Two runs of one product are two systems, named by the pattern."""
        pairs = list(zip(self.run, self.system, strict=True))
        runs = Counter(system for _run, system in set(pairs))
        names = {
            pair: pair[1] if runs[pair[1]] == 1 else pattern.format(run=pair[0], system=pair[1]) for pair in set(pairs)
        }
        return [names[pair] for pair in pairs]

    @property
    def info(self) -> RunInfo:
        """The first run. Runs of one table share a scale."""
        return next(iter(self.runs.values()))

    @property
    def judge(self) -> JudgeInfo | None:
        return next(iter(self.judges.values()))

    @property
    def is_pract(self) -> bool:
        """PRACT's words and sections show only where a run's rubric has its rules."""
        return any(run.is_pract for run in self.runs.values())

    @cached_property
    def keys(self) -> list[CellKey]:
        return list(map(CellKey, self.run, self.system, self.task_id, self.trial.tolist()))

    @cached_property
    def criteria(self) -> list[str]:
        return list(dict.fromkeys([*(name for run in self.runs.values() for name in run.criteria), *self.components]))

    @cached_property
    def scorable(self) -> Mask:
        """All cells but those that are N/A or were not run."""
        return np.asarray((self.status != "na") & (self.status != "missing"))

    @cached_property
    def labelled(self) -> Mask:
        return np.asarray(self.source != "judge")

    def spoken(self) -> Iterator[tuple[int, People]]:
        """The rows that an expert or a lead has touched."""
        return ((row, self.people[row]) for row in np.flatnonzero(self.people.astype(bool)).tolist())

    @cached_property
    def has_points(self) -> bool:
        """An expert gave a score between the ends of the scale."""
        ends = (None, *(self.info.scale or (0, 1)))
        return any(each.final_score not in ends for _row, people in self.spoken() for each in people.experts)

    @cached_property
    def mixes_verdicts(self) -> bool:
        return self.has_points and any(each.is_verdict for _row, people in self.spoken() for each in people.experts)

    @cached_property
    def by_people(self) -> bool:
        """People scored every cell but the zeros that code proved, or nobody else has scored any."""
        if not (self.labelled & self.scorable).any() or (self.mixes_verdicts and self.judge):
            return False
        return bool((self.labelled | self.proved_zero)[self.scorable].all() or np.isnan(self.judged).all())

    @cached_property
    def counts_people(self) -> Mask:
        """Experts' scores are never averaged with a judge's: they count where they are all. A ruling always does."""
        return self.labelled if self.by_people else np.asarray(self.source == "ruling")

    @cached_property
    def summary(self) -> Summary:
        """Of the experts' scores where they gave them all, else of the judge's under a lead's rulings."""
        people, rubric = self.counts_people, self.info.rubric
        scores = np.where(people, self.score, self.judged)
        columns = (
            *(self.module, self.language, np.where(people, self.status, self.judge_status)),
            *(np.where(np.isnan(scores), None, scores), self.provisional & ~people, (self.unread != "") & ~people),  # type: ignore[call-overload]
        )
        rows = zip(*(column.tolist() for column in columns), strict=True)
        found = summarize_rows(rows, rubric.bands if rubric else DEFAULT_BANDS, pass_line(self.info))
        return found.model_copy(update={"basis": "experts"}) if self.by_people else found

    @property
    def sources(self) -> dict[str, int]:
        """How many cells' own scores come from each source."""
        counts = Counter(self.source[~np.isnan(self.score)])
        return {source: counts[source] for source in ("ruling", "experts", "judge")}


COLUMNS = [field.name for field in fields(ScoreTable)][5:]


def pass_line(run: RunInfo) -> float:
    """Out of 100."""
    return run.rubric.pass_line if run.rubric else GOOD_SCORE


def verdict_line(run: RunInfo, judge: JudgeInfo | None, low: float, high: float) -> float:
    """Where a judge's score counts as a pass against experts' verdicts. Another tool's judge has no line of ours."""
    return low + (high - low) * (0.5 if judge and judge.kind == "imported" else pass_line(run) / 100)


def mean_of(values: Floats) -> float | None:
    return None if np.isnan(values).all() else float(np.nanmean(values))


def codes_of(labels: Objects | Sequence[str]) -> Codes:
    """Each label's place among the sorted labels."""
    places = {name: number for number, name in enumerate(sorted(set(labels)))}
    return np.fromiter(map(places.__getitem__, labels), np.intp, len(labels))


def stacked(tables: Sequence[ScoreTable]) -> ScoreTable:
    if len(tables) == 1:
        return tables[0]
    sizes = [len(table) for table in tables]
    columns = {
        name: _each_column(lambda *parts: np.concatenate(parts), [getattr(table, name) for table in tables], sizes)
        for name in COLUMNS
    }
    runs = {name: run for table in tables for name, run in table.runs.items()}
    judges = {name: judge for table in tables for name, judge in table.judges.items()}
    columns["task_code"] = codes_of(columns["task"])
    return replace(tables[0], runs=runs, judges=judges, **columns)


def _each_column(change: Callable[..., Any], parts: Sequence[Any], sizes: Sequence[int] = (0,)) -> Any:
    """`change` of a column's parts, or of each column in a group of them. A part that lacks a column has NaN."""
    if isinstance(parts[0], np.ndarray):
        return change(*parts)
    names = dict.fromkeys(name for part in parts for name in part)
    return {
        name: change(*(part.get(name, np.full(size, np.nan)) for part, size in zip(parts, sizes, strict=True)))
        for name in names
    }
