"""The judge against the experts on each condition that both answered."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from judge.analysis.standing import cells_of
from judge.analysis.table import ScoreTable
from judge.stats import Decisions, decisions
from judge.workspace import MODE_PREFIX, ExpertScore


@dataclass(frozen=True)
class ItemCount:
    """One condition of one task, over all systems and experts. The counts are of those who found it met."""

    task_id: str
    key: str
    condition: str
    both: int
    judge_only: int
    experts_only: int
    neither: int


@dataclass(frozen=True)
class ItemAgreement(Decisions):
    """Each expert's tick counts once. `macro_f1` is the mean F1 of met and not met, as HealthBench reports it.

    `experts` compares two experts who ticked the same item, the ceiling. `by_item` has the most disputed first.
    """

    n: int
    macro_f1: float | None
    cannot_tell: int
    experts: Decisions | None
    by_item: list[ItemCount]


class _Pair(NamedTuple):
    one: bool
    other: bool
    task: int


def item_agreement(pool: ScoreTable) -> ItemAgreement | None:
    """None where no expert has ticked a condition."""
    if not (rows := [row for row, people in pool.spoken() if _keys(people.experts)]):
        return None
    judged, between, cannot_tell = [], [], 0
    counts: dict[tuple[str, str, str], Counter[tuple[bool, bool]]] = {}
    for cell, task in zip(cells_of(pool.where(np.array(rows))), pool.task_code[rows], strict=True):
        answers = cell.verdict.proposal.conditions if cell.verdict.proposal else {}
        for key in _keys(cell.experts):
            ticks = [score.conditions[key] for score in cell.experts if key in score.conditions]
            between += [_Pair(one, other, task) for one, other in combinations(ticks, 2)]
            if (answer := answers.get(key)) is None or answer.met is None:
                cannot_tell += answer is not None
                continue
            judged += [_Pair(answer.met, tick, task) for tick in ticks]
            item = counts.setdefault((cell.verdict.task_id, key, answer.condition), Counter())
            item.update((answer.met, tick) for tick in ticks)
    by_item = [
        ItemCount(*item, count[True, True], count[True, False], count[False, True], count[False, False])
        for item, count in counts.items()
    ]
    found = _compared(judged)
    wrong = found.judge_only + found.experts_only
    scores = [2 * right / (2 * right + wrong) for right in (found.both, found.neither) if right or wrong]
    return ItemAgreement(
        **vars(found),
        n=len(judged),
        macro_f1=sum(scores) / 2 if len(scores) == 2 else None,
        cannot_tell=cannot_tell,
        experts=_compared(between) if between else None,
        by_item=sorted(by_item, key=lambda item: -item.judge_only - item.experts_only),
    )


def _keys(scores: list[ExpertScore]) -> list[str]:
    return list({key: 0 for score in scores for key in score.conditions if not key.startswith(MODE_PREFIX)})


def _compared(pairs: list[_Pair]) -> Decisions:
    one, other, task = np.array(pairs, dtype=int).reshape(-1, 3).T
    return decisions(one.astype(bool), other.astype(bool), task)
