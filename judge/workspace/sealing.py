"""Fix a run's raw results with hashes, and notice when one has changed since."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from judge.errors import InputError, listed
from judge.messages import _, message_of
from judge.workspace.files import file_sha256, json_bytes, write_whole
from judge.workspace.formats.loading import load_mapping, validated
from judge.workspace.formats.runs import RunRecord
from judge.workspace.runs import RECORD, Run, cell_files, record_path
from judge.workspace.suites import Task


@dataclass
class Sealing:
    """Cells, by their folder within the run."""

    sealed: list[str] = field(default_factory=list)
    already_sealed: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)


def seal_run(run: Run, only: Path | None = None) -> Sealing:
    """Write the hashes of the prompt, the inputs and the outputs into each run.json. Gold is never opened.

    A seal is not overwritten: a cell that changed after it was sealed is reported and left as it is.
    `only` is the folder of the one cell to seal.
    """
    result = Sealing()
    for task_id in only.relative_to(run.folder).parts[:1] if only else run.folder_names():
        task = run.suite.task(task_id)
        for folder in [only] if only else run.cell_folders(task_id).values():
            cell = folder.relative_to(run.folder).as_posix()
            files = cell_files(folder)
            path = record_path(files)
            try:
                data = load_mapping(path) if path else {}
                record = validated(RunRecord, data, path or RECORD)
            except InputError as error:
                result.problems[cell] = message_of(error)
                continue
            hashes = {name: file_sha256(file) for name, file in files.items() if file != path}
            if broken := broken_seal(record, task, hashes):
                result.problems[cell] = broken
            elif record.sha256 and hashes.keys() <= record.sha256.keys() and task.sha256.keys() <= record.sha256.keys():
                result.already_sealed.append(cell)
            else:
                data["sha256"] = record.sha256 | task.sha256 | hashes
                write_whole(path or folder / RECORD, json_bytes(data))
                result.sealed.append(cell)
    return result


def broken_seal(record: RunRecord, task: Task, hashes: dict[str, str]) -> str | None:
    """What has changed since the cell was sealed, given the present hashes of its files."""
    changes = list(_changes(record, task, hashes))
    if not changes:
        return None
    return _(
        "{changes} after the cell was sealed; restore the files, or remove `sha256` from its run.json.",
        changes=listed(changes),
    )


def _changes(record: RunRecord, task: Task, hashes: dict[str, str]) -> Iterator[str]:
    # A seal written by other means may name the task's files without their folder.
    beside = {name.removeprefix(f"tasks/{task.id}/"): value for name, value in task.sha256.items()}
    present = beside | task.sha256 | hashes
    sealed = {_name_in_cell(name, task, present): value for name, value in record.sha256.items()}
    for name, value in sealed.items():
        if name not in present:
            # A workspace may be handed on without tasks/.
            if task.sha256 or not name.startswith("tasks/"):
                yield _("{name} was removed", name=name)
        elif present[name] != value.strip().lower().removeprefix("sha256:"):
            yield _("{name} changed", name=name)
    if sealed:
        added = (name for name in hashes if name not in sealed and not name.startswith("dialog."))
        yield from (_("{name} was added", name=name) for name in added)


def _name_in_cell(name: str, task: Task, present: dict[str, str]) -> str:
    name = name.replace("\\", "/").removeprefix("./")
    if name not in present and name.startswith("runs/") and f"/{task.id}/" in name:
        return name.split(f"/{task.id}/", 1)[1]
    return name
