"""The cells of two runs, paired by task: which were fixed, which broke, and which have no partner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from judge.analysis.table import ScoreTable, pass_line
from judge.stats import Floats

PairKey = tuple[str, str]


@dataclass(frozen=True)
class ScoreChange:
    task_id: str
    system: str
    trial: int
    a: float
    b: float


class Pairing:
    """`scores` has a score, or NaN, for each row of each table. Runs of several systems pair by system too."""

    def __init__(self, a: ScoreTable, b: ScoreTable, scores: Sequence[Floats]) -> None:
        self._a, self._b, self._scores = a, b, scores
        by_system = any(len(set(table.system)) > 1 for table in (a, b))
        self.first, self.second = (_rows(table, by_system) for table in (a, b))
        self._in_a, self._in_b = (
            {key for key, rows in own.items() if any(scored[row] for row in rows)}
            for own, scored in zip(
                (self.first, self.second), (np.isfinite(each).tolist() for each in scores), strict=True
            )
        )

    @cached_property
    def paired(self) -> list[PairKey]:
        """The tasks with a score in both runs."""
        return [key for key in self.first if key in self._in_a and key in self._in_b]

    @property
    def absent(self) -> list[PairKey]:
        """The first run's scored tasks that the second lacks."""
        return [key for key in self.first if key in self._in_a and key not in self.second]

    @property
    def left_out(self) -> list[PairKey]:
        return sorted((self.first.keys() | self.second.keys()) - set(self.paired))

    @property
    def other_gold(self) -> list[PairKey]:
        return [key for key in self.paired if self._a.gold[self.first[key][0]] != self._b.gold[self.second[key][0]]]

    @cached_property
    def line(self) -> float | None:
        """The score of a pass. Scores with no scale have one only where they are 0 and 1, or 0 and 100."""
        given = set(np.unique(np.nan_to_num(np.concatenate(self._scores)))) - {0}
        scale = self._a.info.scale or next(((0, top) for top in (1, 100) if given <= {top}), None)
        return scale[0] + (scale[1] - scale[0]) * pass_line(self._b.info) / 100 if scale else None

    def crossings(self) -> Iterator[ScoreChange]:
        """The cells on opposite sides of the line. Trials pair in order, and a single one with each of the other's."""
        line, (before, after) = self.line, (each.tolist() for each in self._scores)
        for key in self.paired if line is not None else ():
            olds, news = self.first[key], self.second[key]
            for old, new in product(olds, news) if 1 in (len(olds), len(news)) else zip(olds, news, strict=False):
                if before[old] < line <= after[new] or after[new] < line <= before[old]:
                    trial = int(max(self._a.trial[old], self._b.trial[new]))
                    yield ScoreChange(key[1], self._b.system[new], trial, before[old], after[new])


def names_of(keys: Sequence[PairKey]) -> list[str]:
    return [f"{system}/{task_id}" if system else task_id for system, task_id in keys]


def _rows(table: ScoreTable, by_system: bool) -> dict[PairKey, list[int]]:
    rows = defaultdict(list)
    for row, (system, task_id) in enumerate(zip(table.system, table.task_id, strict=True)):
        rows[system if by_system else "", task_id].append(row)
    return dict(rows)
