"""Choose the pairs of cells that a judge or an expert compares."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from judge.errors import InputError, listed
from judge.messages import _
from judge.workspace import CellKey, digest

CellPair = tuple[CellKey, CellKey]


def system_names(systems: Sequence[tuple[str, str]]) -> list[str]:
    """The name of each run's system. The run is added where two runs have the same."""
    runs = Counter(system for _run, system in systems)
    return [system if runs[system] == 1 else f"{system} ({run})" for run, system in systems]


def choose_pairs(cells: Iterable[CellKey], baseline: str | None = None, most: int | None = None) -> list[CellPair]:
    """Every two systems' cells of the same task and trial, or those of them that hold the `baseline`."""
    by_task = defaultdict(list)
    for key in sorted(cells):
        by_task[key.task_id, key.trial].append(key)
    systems = sorted({key[:2] for keys in by_task.values() for key in keys})
    names = dict(zip(system_names(systems), systems, strict=True))
    if baseline and baseline not in names:
        raise InputError(
            _("--baseline {name}: no such system; use one of {names}.", name=baseline, names=listed(names))
        )
    # Tasks come in a random order, so that a budget that runs out leaves a fair sample.
    pairs = [pair for task in sorted(by_task, key=digest) for pair in combinations(by_task[task], 2)]
    pairs = [(a, b) for a, b in pairs if not baseline or names[baseline] in (a[:2], b[:2])]
    if not pairs:
        raise InputError(
            _(
                "No task has answers of two systems (the systems: {names}). Name runs that share task IDs, or a "
                "table with a `system` column.",
                names=listed(names),
            )
        )
    return _balanced(pairs, systems)[:most] if most else pairs


def _balanced(pairs: list[CellPair], systems: list[tuple[str, str]]) -> list[CellPair]:
    """An order in which every two systems meet in turn, each time on a random task.

    Neighbours in a ring meet first, so that even a few pairs link all the systems. The order comes from a hash:
    the same command chooses the same pairs, and a larger number adds to them.
    """
    place, met = {system: number for number, system in enumerate(systems)}, Counter[tuple[int, int]]()
    turns = {}
    for a, b in sorted(pairs, key=digest):
        first, second = place[a[:2]], place[b[:2]]
        met[first, second] += 1
        turns[a, b] = met[first, second], min(second - first, len(systems) - second + first), first % 2, first
    return sorted(pairs, key=turns.__getitem__)
