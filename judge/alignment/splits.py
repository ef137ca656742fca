"""Which tasks may teach a judge and which test it. A task keeps its side for good, and no score decides it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from judge.workspace import CellKey, SourceCell, Store, TaskSide, add_sides, cell_mark, digest, read_sides

# A prompt that more of the tasks share is a template, and does not make them one task.
MOST_SHARING = 0.25


class TaskSplit(NamedTuple):
    """`unit` numbers the cells' tasks, with tasks that are the same in all but their IDs as one."""

    side: dict[CellKey, TaskSide]
    unit: dict[CellKey, int]


def split_tasks(
    store: Store, cells: Mapping[CellKey, SourceCell], groups: Mapping[CellKey, str], taught: Collection[str]
) -> TaskSplit:
    """New tasks go to the side that has fewer cells, in the order of their hashes."""
    marks, known = _marks(cells, groups), read_sides(store)
    units = _units(marks)
    members = defaultdict(list)
    for key, unit in units.items():
        members[unit].append(key)
    names = {unit: sorted({mark for key in keys for mark in marks[key]}) for unit, keys in members.items()}
    sides: dict[int, TaskSide] = {}
    for unit, keys in members.items():
        given = {known[mark] for mark in names[unit] if mark in known}
        outputs = (cell_mark(key.task_id, output.sha256) for key in keys if (output := cells[key].output))
        if "train" in given or any(mark in taught for mark in outputs):
            sides[unit] = "train"
        elif given:
            sides[unit] = "test"
    sizes = Counter(sides[unit] for unit in units.values() if unit in sides)
    for unit in sorted(members.keys() - sides.keys(), key=lambda unit: digest(names[unit])):
        sides[unit] = "test" if sizes["test"] <= sizes["train"] else "train"
        sizes[sides[unit]] += len(members[unit])
    if new := {mark: sides[unit] for unit in members for mark in names[unit] if mark not in known}:
        add_sides(store, new)
    # A new row can tie a test task to a training one. It then neither tests nor teaches.
    torn = {key for key in cells if sides[units[key]] == "train" and "test" in map(known.get, marks[key])}
    return TaskSplit({key: sides[unit] for key, unit in units.items() if key not in torn}, units)


def _marks(cells: Mapping[CellKey, SourceCell], groups: Mapping[CellKey, str]) -> dict[CellKey, list[str]]:
    prompts, tasks_of = {}, defaultdict(set)
    for key, cell in cells.items():
        texts = [
            cell.task.prompt,
            cell.task.context,
            *(turn.content for turn in (cell.output.turns if cell.output else ())),
        ]
        if words := " ".join(texts).casefold().split():
            prompts[key] = f"prompt {digest(words)[:16]}"
            tasks_of[prompts[key]].add(key.task_id)
    most = MOST_SHARING * len({key.task_id for key in cells})
    shared = {key: [prompt] for key, prompt in prompts.items() if len(tasks_of[prompt]) <= most}
    return {key: [f"task {key.task_id}", f"task {groups[key]}", *shared.get(key, ())] for key in cells}


def _units(marks: Mapping[CellKey, list[str]]) -> dict[CellKey, int]:
    """Cells that share a mark, directly or through others."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = np.array([(own[0], mark) for own in marks.values() for mark in own])
    names, codes = np.unique(links.ravel(), return_inverse=True)
    graph = coo_array((np.ones(len(links)), (codes[::2], codes[1::2])), shape=(len(names), len(names)))
    unit = dict(zip(names.tolist(), connected_components(graph, directed=False)[1].tolist(), strict=True))
    return {key: unit[own[0]] for key, own in marks.items()}
