"""The arrays that callers pass, checked once and put in one shape."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class CellArrays:
    """`system` and `task` number each row's label; `system_names` holds the labels as they were given.

    `signals` has a column for each number that is no score but may predict one, such as a panel's spread. `judged`
    is the judge's own word on what the experts score; by default the mean of the features.
    """

    features: Floats
    expert: Floats
    system: Codes
    task: Codes
    system_names: list
    signals: Floats | None = None
    judged: Floats | None = None

    def __len__(self) -> int:
        return len(self.expert)

    def only(self, rows: Mask) -> "CellArrays":
        columns = self.features[rows], self.expert[rows], self.system[rows], self.task[rows]
        signals, judged = (None if each is None else each[rows] for each in (self.signals, self.judged))
        return CellArrays(*columns, self.system_names, signals, judged)

    def followed_by(self, other: "CellArrays") -> "CellArrays":
        names = [name for name, column in vars(self).items() if isinstance(column, np.ndarray)]
        both: dict[str, Any] = {name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in names}
        return replace(self, **both)


class EarlierScores(NamedTuple):
    """Other runs' cells under the same judge. A task that has the same label in both is the same task."""

    features: ArrayLike
    expert: ArrayLike
    systems: ArrayLike | None = None
    tasks: ArrayLike | None = None


def earlier_cells(earlier: EarlierScores | None, cells: CellArrays, tasks: ArrayLike | None) -> CellArrays | None:
    """`earlier`, numbered so that its rows can follow those of `cells`, whose tasks' labels are `tasks`."""
    if earlier is None:
        return None
    earlier = EarlierScores(*earlier)
    found = cells_from(*earlier)
    if found.features.shape[1] != cells.features.shape[1]:
        raise ValueError(f"earlier features need the same {cells.features.shape[1]} columns as features")
    task = found.task + cells.task.max() + 1
    if tasks is not None and earlier.tasks is not None:
        own, other = (np.asarray(labels, dtype=object).astype(str).tolist() for labels in (tasks, earlier.tasks))
        codes = dict(zip(own, cells.task.tolist(), strict=True))
        task = np.array([codes.get(label, code) for label, code in zip(other, task.tolist(), strict=True)], np.intp)
    return CellArrays(found.features, found.expert, found.system + cells.system.max() + 1, task, [])


def cells_from(
    features: ArrayLike, expert: ArrayLike, systems: ArrayLike | None, tasks: ArrayLike | None
) -> CellArrays:
    table = _floats(features)
    if table.ndim == 1:
        table = table[:, None]
    if table.ndim != 2:
        raise ValueError(f"features needs a row per cell and a column per judge and criterion, not shape {table.shape}")
    scores = per_cell(expert, len(table), "expert")
    if np.isinf(table).any() or np.isinf(scores).any():
        raise ValueError("features and expert may hold NaN for a gap, but no infinite value")
    system, names = (
        (np.zeros(len(table), np.intp), []) if systems is None else _numbered(systems, len(table), "systems")
    )
    task = np.arange(len(table)) if tasks is None else _numbered(tasks, len(table), "tasks")[0]
    return CellArrays(table, scores, system, task, names)


def per_cell(values: ArrayLike | None, size: int, name: str, default: float = np.nan) -> Floats:
    array = np.full(size, default) if values is None else _floats(values)
    if array.shape != (size,):
        raise ValueError(f"{name} needs one value for each of the {size} rows of features, not shape {array.shape}")
    return array


def _floats(values: ArrayLike) -> Floats:
    """A masked value is a gap."""
    array = np.asarray(values, dtype=float)
    return np.where(values.mask, np.nan, array) if isinstance(values, np.ma.MaskedArray) else array


def _numbered(labels: ArrayLike, size: int, name: str) -> tuple[Codes, list]:
    given = np.asarray(labels, dtype=object)
    if given.shape != (size,):
        raise ValueError(f"{name} needs one label for each of the {size} rows of features, not shape {given.shape}")
    _, first, codes = np.unique(given.astype(str), return_index=True, return_inverse=True)
    return codes, [label.item() if isinstance(label, np.generic) else label for label in given[first]]


def scale_of(cells: CellArrays, stated: tuple[float, float] | None) -> tuple[float, float]:
    """The scale's ends. Where none is stated, an extreme value that repeats is an end, and another end is unknown."""
    if stated is not None:
        scored = cells.expert[~np.isnan(cells.expert)]
        if not stated[0] < stated[1] or (scored < stated[0] - 1e-9).any() or (scored > stated[1] + 1e-9).any():
            raise ValueError(f"scale must be (lowest, highest) and hold every expert's score, which {stated} does not")
        return stated
    seen = np.concatenate([cells.features.ravel(), cells.expert])
    lowest, highest = np.nanmin(seen), np.nanmax(seen)
    if lowest == highest:
        return -np.inf, np.inf
    return (
        float(lowest) if np.sum(seen == lowest) > 1 else -np.inf,
        float(highest) if np.sum(seen == highest) > 1 else np.inf,
    )
