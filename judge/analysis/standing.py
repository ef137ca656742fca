"""The records behind rows of the score table, for a view that shows single cells with their reasons."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.loading import load_scores, load_tasks, rescaling
from judge.analysis.people import People, Source
from judge.analysis.table import ScoreTable
from judge.messages import _
from judge.workspace import PAGE_ROWS, ExpertScore, JudgeInfo, Ruling, RunInfo, Store, Verdict, verdicts_in_rows


@dataclass(frozen=True)
class CellStanding:
    verdict: Verdict  # the judge's own
    experts: list[ExpertScore]
    ruling: Ruling | None
    source: Source
    decided: Verdict  # the verdict, with the status, score and rules that stand
    past: Sequence[ExpertScore | Ruling] = ()  # these saw another output, gold card or rubric, and so do not count
    waiting: Sequence[ExpertScore | Ruling] = ()  # those of `past` that saw this output, and that a lead may carry

    @property
    def outdated(self) -> int:
        return len(self.past)


@dataclass(frozen=True)
class Standing:
    run: RunInfo
    judge: JudgeInfo | None  # None for a run that only experts have scored
    cells: list[CellStanding]


def load_standing(store: Store, run: str, judge: str | None = None, tasks: Collection[str] | None = None) -> Standing:
    """A run's cells, or those of `tasks`. One that the judge has not scored as it is now is `unjudged`."""
    table = load_scores(store, [run], judge) if tasks is None else load_tasks(store, run, judge, tasks)
    return Standing(table.info, table.judge, list(cells_of(table)))


def cells_of(table: ScoreTable) -> Iterator[CellStanding]:
    """In the table's order. Verdicts are read a page at a time, so that a large run need not fit in memory."""
    scales = {name: rescaling(table.judges[name], run) for name, run in table.runs.items()}
    for start in range(0, len(table), PAGE_ROWS):
        stored = table.verdict_row[start : start + PAGE_ROWS]
        wanted = np.sort(stored[stored >= 0]).tolist()
        verdicts = dict(zip(wanted, verdicts_in_rows(table.store, wanted), strict=True))
        for row, number in enumerate(stored.tolist(), start):
            verdict = _rescaled(verdicts[number], *scales[table.run[row]]) if number >= 0 else _unjudged(table, row)
            yield _standing(verdict, table.people[row])


def _standing(verdict: Verdict, people: People | None) -> CellStanding:
    if not people:
        return CellStanding(verdict, [], None, "judge", verdict)
    outcome, decided = people.outcome(verdict.status, verdict.rules, verdict.reason), verdict
    if outcome:  # People have read all of the work.
        changes = {name: getattr(outcome, name) for name in ("status", "final_score", "rules", "reason")}
        decided = verdict.model_copy(update=changes | {"provisional": False, "unread": []})
    source = outcome.source if outcome else "judge"
    return CellStanding(verdict, people.experts, people.ruling, source, decided, people.past, people.waiting)


def _rescaled(verdict: Verdict, shift: float, stretch: float) -> Verdict:
    if (shift, stretch) == (0, 1):
        return verdict

    def moved(score: float | None) -> float | None:
        return None if score is None else round(shift + stretch * score, 10)

    components = {name: points if verdict.rubric else moved(points) for name, points in verdict.components.items()}
    totals = {"raw_score": moved(verdict.raw_score), "final_score": moved(verdict.final_score)}
    return verdict.model_copy(update={**totals, "components": components})


def _unjudged(table: ScoreTable, row: int) -> Verdict:
    changed = _("the cell or its gold card changed after this judge scored it; score again")
    return Verdict(
        **{name: getattr(table, name)[row] for name in ("run", "system", "task_id", "module", "language")},
        trial=int(table.trial[row]),
        gold_sha256=table.gold[row],
        output_sha256=table.output[row],
        status="unjudged",
        reason=changed if table.stale[row] else _("this judge has not scored the cell"),
    )
