"""A run's folder that a model is to fill: made anew, or taken up where it was left."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from judge.errors import InputError
from judge.suites.collection.answers import Asking
from judge.suites.collection.questions import message
from judge.workspace import (
    RECORD,
    Run,
    Workspace,
    entries,
    json_bytes,
    load_mapping,
    natural_order,
    open_run,
    seal_run,
    write_whole,
)

MANIFEST = "manifest.json"
ORIGIN = "collected"
ANSWER = "answer.md"


class FolderCollector:
    def __init__(self, run: Run, model: str, tasks: Sequence[str]) -> None:
        self.name, self.model, self.tasks = run.name, model, tasks
        self._run = run
        self._folders: dict[tuple[str, int], Path] = {}

    def due(self, asking: Asking) -> Iterator[tuple[str, int]]:
        for task_id in self.tasks:
            present = {key.trial: folder for key, folder in self._run.cell_folders(task_id).items()}
            for trial in range(1, asking.repeats + 1):
                if trial not in present or (asking.retry_failed and _has_failed(present[trial])):
                    own = f"trial-{trial}" if asking.repeats > 1 or present else ""
                    self._folders[task_id, trial] = present.get(trial, self._run.folder / task_id / own)
                    yield task_id, trial

    def message(self, task_id: str) -> str:
        return message(self._run.suite.task(task_id))

    def keep(self, task_id: str, trial: int, answer: str | None, record: dict[str, Any]) -> None:
        folder = self._folders[task_id, trial]
        if folder.exists():
            if _has_failed(folder) or not (folder / RECORD).exists():
                _fill(folder, answer, record)
            return
        # A new cell appears whole: half of one, left by a crash, would be scored as an empty answer.
        draft = self._run.folder / f".draft-{uuid4().hex}"
        draft.mkdir()
        try:
            _fill(draft, answer, record)
            folder.parent.mkdir(exist_ok=True)
            draft.rename(folder)
        except OSError:
            if not (folder / RECORD).is_file():  # Else another command has just written this cell.
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def finish(self) -> dict[str, str]:
        return seal_run(self._run).problems


def run_folder(workspace: Workspace, run: str) -> Path:
    """The folder under runs/ for a run's name, or for `runs/NAME`."""
    given = Path(run)
    in_runs = any((base / given).resolve().parent == workspace.runs_folder for base in (workspace.root, Path()))
    name = given.name if in_runs else run
    if not re.fullmatch(r"\w([\w .@+=,()-]{0,100}[\w)])?", name):
        raise InputError(f"`{run}` cannot name a run; use letters, digits, dots and hyphens, such as mini-june.")
    return workspace.runs_folder / name


def begin_run(
    workspace: Workspace, name: str, origin: dict[str, Any], tasks: Sequence[str], repeats: int, **manifest: Any
) -> Run:
    """`origin` is all that shapes the answers. A run of another origin is never added to."""
    folder = run_folder(workspace, name)
    held = [entry.name for entry in entries(folder)]
    begun = open_run(folder, workspace.root).manifest.model_dump() if held else {}
    # A start that came to nothing, as with a mistyped model, does not use the name up.
    if held and not (held == [MANIFEST] and ORIGIN in begun):
        if begun.get(ORIGIN) != origin:
            raise InputError(f"{folder} holds answers from another model, prompt or settings; choose another --run.")
        tasks = sorted({*tasks, *begun["tasks"]}, key=natural_order)
        repeats = max(repeats, begun.get("repeats") or 1)
        manifest = begun | manifest
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / MANIFEST, json_bytes(manifest | {"repeats": repeats, ORIGIN: origin, "tasks": list(tasks)}))
    return open_run(folder, workspace.root)


def _has_failed(folder: Path) -> bool:
    return (folder / RECORD).is_file() and load_mapping(folder / RECORD).get("outcome") == "error"


def _fill(folder: Path, answer: str | None, record: dict[str, Any]) -> None:
    if answer is not None:
        write_whole(folder / ANSWER, answer.encode())
    write_whole(folder / RECORD, json_bytes(record))
