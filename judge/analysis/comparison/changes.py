"""The cells of two runs, paired by task: which were fixed, which broke, and which have no partner."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from judge.analysis.cell_reasons import CellReasons, reasons_in
from judge.analysis.table import ScoreTable, pass_line
from judge.stats import Floats
from judge.workspace import Workspace

PairKey = tuple[str, str]


@dataclass(frozen=True)
class ScoreChange:
    """The cells that were asked for have their reasons `before` and `after`."""

    task_id: str
    system: str
    trial: int
    a: float
    b: float
    before: CellReasons | None = None
    after: CellReasons | None = None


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

    def changes(self, workspace: Workspace, explained: slice, *, broke: bool) -> list[ScoreChange]:
        """The cells that broke, or else those that were fixed; the largest change first."""
        before, after = (each.tolist() for each in self._scores)
        pairs = [(old, new) for old, new in self._crossings if (after[new] < before[old]) == broke]
        pairs.sort(key=lambda pair: -abs(after[pair[1]] - before[pair[0]]))
        a, b = self._a, self._b
        changes = [
            ScoreChange(b.task_id[new], b.system[new], int(max(a.trial[old], b.trial[new])), before[old], after[new])
            for old, new in pairs
        ]
        rows = np.array(pairs[explained], int).reshape(-1, 2).T
        sides = (reasons_in(workspace, table.where(own)) for table, own in zip((a, b), rows, strict=True))
        changes[explained] = [
            replace(change, before=old[1], after=new[1])
            for change, old, new in zip(changes[explained], *sides, strict=True)
        ]
        return changes

    @cached_property
    def _crossings(self) -> list[tuple[int, int]]:
        """The rows on opposite sides of the line. Trials pair in order, and a single one with each of the other's."""
        line, (before, after) = self.line, (each.tolist() for each in self._scores)
        found = []
        for key in self.paired if line is not None else ():
            olds, news = self.first[key], self.second[key]
            for old, new in product(olds, news) if 1 in (len(olds), len(news)) else zip(olds, news, strict=False):
                if before[old] < line <= after[new] or after[new] < line <= before[old]:
                    found.append((old, new))
        return found


def names_of(keys: Sequence[PairKey]) -> list[str]:
    return [f"{system}/{task_id}" if system else task_id for system, task_id in keys]


def _rows(table: ScoreTable, by_system: bool) -> dict[PairKey, list[int]]:
    rows = defaultdict(list)
    for row, (system, task_id) in enumerate(zip(table.system, table.task_id, strict=True)):
        rows[system if by_system else "", task_id].append(row)
    return dict(rows)
