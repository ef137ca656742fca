"""The rows that a run has already, when its table is imported again."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from judge.importing.answers.rows import reference_text
from judge.workspace import AnswerRow, CellKey, Store, Workspace, read_rows, row_ids


class StoredRows:
    def __init__(self, workspace: Workspace, run: str) -> None:
        store, self._run = Store(workspace.database), run
        numbers = [number for number, _task_id, _module in row_ids(store, run) if number is not None]
        self._bodies = dict(read_rows(store, run, numbers))

    def trials(self, row: AnswerRow) -> list[int]:
        """The trials under which this system's same answer to this task is stored."""
        return self._trials.get(self._answer_key(row), [])

    def take(self, row: AnswerRow) -> AnswerRow:
        """The stored row where the two differ only in form, so that its hashes and its scores stay; else `row`."""
        body = self._bodies.pop(row.key(self._run), None)
        if body is None or body == row.model_dump_json(exclude_defaults=True):
            return row
        stored = AnswerRow.model_validate_json(body)
        return stored if _plain(stored) == _plain(row) else row

    def left(self, task_ids: Collection[str | None]) -> Iterator[AnswerRow]:
        """The rows of these tasks that were not taken. None among them stands for any task."""
        keys: list[CellKey] = [key for key in self._bodies if key.task_id in task_ids or None in task_ids]
        return (AnswerRow.model_validate_json(self._bodies[key]) for key in keys)

    @cached_property
    def _trials(self) -> dict[tuple[str, str, int], list[int]]:
        trials = defaultdict(list)
        for row in map(AnswerRow.model_validate_json, self._bodies.values()):
            trials[self._answer_key(row)].append(row.trial)
        return trials

    def _answer_key(self, row: AnswerRow) -> tuple[str, str, int]:
        return row.system or self._run, row.task_id, hash((row.exchange().answer or "").strip())


def _plain(row: AnswerRow) -> dict[str, object]:
    """Without what is never scored. Only a copy of a card's file, which has a `task_id`, shows its notes."""
    shown = row.model_dump(exclude=None if "task_id" in row.gold else {"gold": {"notes"}})
    return shown | {"answer": row.answer and row.answer.strip(), "reference": reference_text(row)}
