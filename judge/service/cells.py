"""Find a cell in the store, with what code has proved about it."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from judge.errors import listed
from judge.messages import _
from judge.scoring import is_current
from judge.workspace import (
    CellKey,
    CellState,
    Mode,
    Rubric,
    RunInfo,
    Store,
    Verdict,
    digest,
    modes_for_experts,
    task_verdicts,
)


@dataclass(frozen=True)
class StoredCell:
    """`checked` is the latest verdict on the cell as it is now, by any judge; it is read for what code found."""

    key: CellKey
    run: RunInfo
    state: CellState
    checked: Verdict
    rubric: Rubric | None
    pass_fail: bool = False  # its sample asks for a verdict
    modes: Sequence[Mode] = ()

    @property
    def version(self) -> str:
        """Forms carry this, so that a score is never tied to work that its author did not see."""
        return digest([self.state.output_sha256, self.state.gold_sha256])[:16]

    def require_version(self, version: str | None) -> None:
        if version is not None and version != self.version:
            raise HTTPException(
                409, _("The work or its gold card has changed since you opened it. Reload the page and look again.")
            )


def known_run(store: Store, name: str) -> RunInfo:
    # macOS spells й as two characters, and an upload stores the name with one.
    if run := store.find_run(name) or store.find_run(unicodedata.normalize("NFC", name)):
        return run
    raise HTTPException(
        404,
        _(
            "No run `{name}` has been scored. Scored runs: {runs}.",
            name=name,
            runs=listed(r.name for r in store.runs()),
        ),
    )


def find_cells(store: Store, run: RunInfo, task_ids: Collection[str]) -> dict[str, list[StoredCell]]:
    """The cells of each of these tasks, the lowest trial first."""
    states = store.cells(run.name, task_ids)
    verdicts = task_verdicts(store, run.name, task_ids)
    current = {each.key: each for each in verdicts if each.key in states and is_current(each, states[each.key])}
    found, modes = defaultdict(list), modes_for_experts(store, run.name)
    for key, state in sorted(states.items(), key=lambda each: (each[0].trial, each[0].system)):
        checked = current.get(key) or Verdict(**key._asdict(), status="unjudged")
        # A run without a rubric keeps its experts' own criteria, whatever rubric a judge used on it.
        rubric = store.rubric(checked.rubric_sha256) if checked.rubric_sha256 and run.rubric else None
        found[key.task_id].append(StoredCell(key, run, state, checked, rubric or run.rubric, modes=modes))
    return found


def matching(cells: list[StoredCell], task_id: str, system: str | None, trial: int | None) -> list[StoredCell]:
    """Those of one task's cells that have this system and trial, where they are given."""
    if not cells:
        raise HTTPException(404, _("The run has no task `{task}`.", task=task_id))
    if found := [cell for cell in cells if system in (None, cell.key.system) and trial in (None, cell.key.trial)]:
        return found
    known = listed(_("{system} trial {trial}", system=cell.key.system, trial=cell.key.trial) for cell in cells)
    raise HTTPException(404, _("`{task}` has no such system or trial; it has {known}.", task=task_id, known=known))


def only_match(cells: list[StoredCell], task_id: str, system: str | None, trial: int | None) -> StoredCell:
    """What is written goes to one cell, which is never guessed."""
    first, *others = matching(cells, task_id, system, trial)
    if others:
        raise HTTPException(
            422,
            _("`{task_id}` has {count} such cells; give `system` and `trial`.", task_id=task_id, count=len(others) + 1),
        )
    return first


def cells_of(store: Store, run: str, task_id: str) -> list[StoredCell]:
    return find_cells(store, known_run(store, run), [task_id])[task_id]


def find_cell(store: Store, run: str, task_id: str, system: str | None, trial: int | None) -> StoredCell:
    """Of several, the lowest trial of the first system."""
    return matching(cells_of(store, run, task_id), task_id, system, trial)[0]
