"""A run's folder, and what the product left in each of its cells."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from judge.errors import InputError, Unreadable, listed
from judge.messages import _, ngettext
from judge.text import decode, read_text, without_reasoning
from judge.workspace.files import entries, file_sha256, files_under, portable_name
from judge.workspace.formats.conversations import Turn, read_turns, split_conversation
from judge.workspace.formats.limits import MB, Limits
from judge.workspace.formats.loading import digest, load_mapping, validated
from judge.workspace.formats.results import CellKey
from judge.workspace.formats.runs import Manifest, RunRecord
from judge.workspace.suites import Suite, Task

RECORD = "run.json"
DIALOG = "dialog.json"
TRIAL = re.compile(r"trial[-_ ]?([0-9]{1,6})", re.IGNORECASE)
# Double endings are what Notepad makes of a name typed as answer.md.
ANSWER_NAMES = ("answer.md", "answer.txt", "answer.markdown", "answer.md.txt", "answer.txt.txt", "answer")


@dataclass(frozen=True)
class Run:
    name: str
    folder: Path
    manifest: Manifest
    suite: Suite

    @property
    def system(self) -> str:
        return self.manifest.product or self.name

    def covers(self, task_id: str, only: Sequence[str] = ()) -> bool:
        return (task_id in self._listed or matches(task_id, self.manifest.tasks)) and (
            not only or matches(task_id, only)
        )

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self.manifest.tasks)

    def folder_names(self) -> list[str]:
        """The tasks that have a folder in the run."""
        return [entry.name for entry in entries(self.folder) if entry.is_dir()]

    def cell_folders(self, task_id: str) -> dict[CellKey, Path]:
        """The folder of each trial of a task. Empty where the task was not run."""
        folder = self.folder / task_id
        trials, has_own_files = {}, False
        for entry in entries(folder):
            if entry.is_dir() and (match := TRIAL.fullmatch(entry.name)):
                trials[int(match[1])] = Path(entry.path)
            else:
                has_own_files = True
        if has_own_files:
            trials.setdefault(1, folder)
        return {CellKey(self.name, self.system, task_id, trial): trials[trial] for trial in sorted(trials)}


@dataclass(frozen=True)
class Output:
    """What the product left in a cell. A table's row has no folder."""

    folder: Path | None
    record: RunRecord
    answer: str  # without the model's reasoning
    files: list[Path]  # the deliveries: not the answer, the dialog, or a copy of an input
    returned_inputs: list[Path]
    hashes: dict[str, str]  # of every file but run.json, by its name in the cell
    sha256: str  # of what is scored: the answer and the deliveries
    turns: list[Turn] = field(default_factory=list)  # of a conversation, those before the prompt and the answer
    all_turns: bool = False  # `turns` is the whole conversation, and `answer` the product's part of it

    def __post_init__(self) -> None:
        object.__setattr__(self, "answer", without_reasoning(self.answer))


def matches(task_id: str, globs: Sequence[str]) -> bool:
    return any(task_id == glob or fnmatchcase(task_id, glob) for glob in globs)


def cell_files(folder: Path) -> dict[str, Path]:
    """A cell's files by name, without those of other trials."""
    named = {portable_name(path, folder): path for path in files_under(folder, every_link=True)}
    return {name: path for name, path in named.items() if "/" not in name or not TRIAL.fullmatch(name.split("/")[0])}


def record_path(files: dict[str, Path]) -> Path | None:
    return next((path for name, path in files.items() if name.lower() == RECORD), None)


def read_output(folder: Path, task: Task, limits: Limits) -> Output:
    """Read a cell. Raises InputError for a bad run.json, and Unreadable past a limit."""
    files = cell_files(folder)
    recorded = record_path(files)
    record = validated(RunRecord, load_mapping(recorded), recorded) if recorded else RunRecord()
    files = {name: path for name, path in files.items() if path != recorded}
    if len(files) > limits.cell_files:
        raise Unreadable(
            _past(
                ngettext("{folder} holds {n} file", "{folder} holds {n} files", len(files), folder=folder),
                str(limits.cell_files),
                "cell_files",
            )
        )
    answers = [name for wanted in ANSWER_NAMES for name in files if name.lower() == wanted]
    for name, path in files.items():
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
            raise Unreadable(_("{path} is a link to no file inside its cell; put the file itself there.", path=path))
        setting = "answer_mb" if name in answers else "file_mb"
        if (size := path.stat().st_size / MB) > (limit := getattr(limits, setting)):
            raise Unreadable(too_large(str(path), size, limit, setting))
    hashes = {name: file_sha256(path) for name, path in files.items()}
    others = [name for name in files if name not in answers and not _is_dialog(name)]
    inputs = set(task.sha256.values())
    delivered = [name for name in others if hashes[name] not in inputs]
    texts = dict.fromkeys(read_text(files[name]).replace("\r\n", "\n") for name in answers)
    answer = "\n\n".join(text for text in texts if text.strip())
    dialog = next((path for name, path in files.items() if name.lower() == DIALOG), None)
    return Output(
        folder,
        record,
        answer,
        [files[name] for name in delivered],
        [files[name] for name in others if hashes[name] in inputs],
        hashes,
        digest({name: hashes[name] for name in [*answers, *delivered]}),
        split_conversation(_dialog(dialog, limits), task.prompt, answer).turns if dialog else [],
    )


def open_run(folder: Path, root: Path) -> Run:
    """The run in `folder`, scored against the workspace at `root`."""
    path = folder / "manifest.json"
    manifest = validated(Manifest, load_mapping(path), path) if path.is_file() else Manifest()
    suite = root / manifest.suite if manifest.suite else root
    if not suite.resolve().is_relative_to(root.resolve()) or not suite.is_dir():
        folders = listed(entry.name for entry in entries(root) if entry.is_dir())
        raise InputError(
            _(
                "{path}: `suite` must name a folder inside the workspace, which has {folders}.",
                path=path,
                folders=folders,
            )
        )
    return Run(folder.name, folder, manifest, Suite(suite))


def _dialog(path: Path, limits: Limits) -> list[Turn]:
    """A product's raw export may have any shape and size. Only a list of messages is read."""
    try:
        return read_turns(json.loads(decode(path.read_bytes()))) if path.stat().st_size <= limits.answer_mb * MB else []
    except (ValueError, RecursionError):
        return []


def _is_dialog(name: str) -> bool:
    lowered = name.lower()
    return lowered.split(".")[0] == "dialog" and "/" not in name


def _past(what: str, limit: str, setting: str) -> str:
    words = {"what": what, "limit": limit, "setting": setting}
    return _(
        "{what}, past the limit of {limit}; raise `{setting}` under [limits] in judge.toml if it is real work.", **words
    )


def too_large(name: str, megabytes: float, limit: float, setting: str) -> str:
    what = _("{name} is {size} MB", name=name, size=format(megabytes, ".1f"))
    return _past(what, _("{size} MB", size=format(limit, "g")), setting)
