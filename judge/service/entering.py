"""Enter a product's answers by hand, one task at a time. Nothing here opens a gold card."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from starlette.exceptions import HTTPException

from judge.errors import InputError
from judge.messages import _, message_of
from judge.service.uploads import amend_cell, safe_name, save_cell
from judge.text import decode
from judge.workspace import (
    ANSWER_NAMES,
    MB,
    NA_REASONS,
    RECORD,
    Run,
    RunRecord,
    Workspace,
    cell_files,
    digest,
    file_sha256,
    json_bytes,
    load_mapping,
    natural_order,
    open_run,
    record_path,
    validated,
    write_whole,
)

OUTCOMES = ("answered", "refused", "error", "not_applicable")
_RECORDED = ("outcome", "cause", "quote", "na_reason", "inputs_overwritten")


@dataclass(frozen=True)
class Entered:
    """What a cell's folder holds. `files` are those beside the answer and run.json."""

    trial: int
    folder: Path
    record: RunRecord
    answers: list[Path]
    files: dict[str, Path]
    problem: str | None = None

    @property
    def sealed(self) -> bool:
        return bool(self.record.sha256)

    @property
    def answer(self) -> str:
        return "\n\n".join(decode(path.read_bytes()) for path in self.answers)

    @property
    def version(self) -> str:
        """The form carries this, so that it never replaces an answer that its operator did not see."""
        return digest({name: file_sha256(path) for name, path in cell_files(self.folder).items()})[:16]


@dataclass(frozen=True)
class Handed:
    """What an operator hands in for one cell. `dropped` names files of the cell that are to go."""

    outcome: str
    answer: str = ""
    cause: str = ""
    quote: str = ""
    na_reason: str = ""
    inputs_overwritten: bool = False
    files: Sequence[tuple[str, IO[bytes]]] = ()
    dropped: Sequence[str] = field(default_factory=list)


def begin_run(workspace: Workspace, name: str, product: str) -> str:
    name = safe_name(name.strip(), _("The run's name"))
    if not tasks_of(run := open_run(workspace.runs_folder / name, workspace.root)):
        raise HTTPException(422, _("This workspace has no tasks; put each in tasks/ID/prompt.txt, or upload a table."))
    try:
        run.folder.mkdir(parents=True)
    except FileExistsError:
        raise HTTPException(409, _("The run `{run}` exists; choose another name.", run=name)) from None
    write_whole(run.folder / "manifest.json", json_bytes({"product": product.strip()} if product.strip() else {}))
    return name


def tasks_of(run: Run) -> list[str]:
    """Of the gold cards, only the files' names are seen."""
    return sorted(filter(run.covers, {*run.suite.task_ids(), *run.suite.card_files}), key=natural_order)


def entered(run: Run, task_id: str) -> list[Entered]:
    found = []
    for key, folder in run.cell_folders(task_id).items():
        files, record, problem = cell_files(folder), RunRecord(), None
        if path := record_path(files):
            try:
                record = validated(RunRecord, load_mapping(path), RECORD)
            except InputError as error:
                problem = message_of(error)
        answers = [file for name, file in files.items() if name.lower() in ANSWER_NAMES]
        rest = {name: file for name, file in files.items() if file != path and file not in answers}
        found.append(Entered(key.trial, folder, record, answers, rest, problem))
    return found


def hand_in(workspace: Workspace, run: Run, task_id: str, trial: int, handed: Handed) -> None:
    """Make the cell, or change one that is not sealed."""
    before = next((each for each in entered(run, task_id) if each.trial == trial), None)
    if before and before.sealed:
        raise HTTPException(409, _("This answer is sealed and cannot be changed. Add another trial instead."))
    kept = [name for name in (before.files if before else ()) if name not in handed.dropped]
    answer = handed.answer.replace("\r\n", "\n").encode(errors="replace")
    _check(handed, has_files=bool(kept or handed.files))
    if len(answer) > (most := workspace.settings.limits.answer_mb) * MB:
        raise HTTPException(413, _("The answer is past the limit of {mb} MB.", mb=format(most, "g")))
    earlier = before.record.model_dump(exclude_unset=True, exclude=set(_RECORDED)) if before else {}
    told = {name: getattr(handed, name) for name in _RECORDED if getattr(handed, name)}
    if handed.outcome != "not_applicable":
        told.pop("na_reason", None)
    if handed.outcome == "answered":
        told = {name: value for name, value in told.items() if name not in ("cause", "quote")}
    files = [*handed.files, (RECORD, io.BytesIO(json_bytes(earlier | told)))]
    files += [("answer.md", io.BytesIO(answer))] if answer.strip() else []
    if before:
        record = filter(None, [record_path(cell_files(before.folder))])
        gone = [*before.answers, *record, *(path for name, path in before.files.items() if name not in kept)]
        amend_cell(workspace, before.folder, files, gone)
    else:
        save_cell(workspace, run.name, task_id, trial, files)


def _check(handed: Handed, *, has_files: bool) -> None:
    if handed.outcome not in OUTCOMES:
        raise HTTPException(422, _("Say what the product did."))
    if handed.outcome == "answered" and not handed.answer.strip() and not has_files:
        raise HTTPException(422, _("Paste the answer or attach a file. If the product gave nothing, record an error."))
    if handed.outcome == "not_applicable" and handed.na_reason not in NA_REASONS:
        raise HTTPException(422, _("N/A needs a reason that lies outside the product; choose one."))
    if handed.outcome in ("refused", "error") and not handed.cause.strip():
        raise HTTPException(422, _("Give the cause in a few words."))
    for name, _content in handed.files:
        if name.lower() == RECORD or (name.lower() in ANSWER_NAMES and handed.answer.strip()):
            raise HTTPException(
                422, _("This form writes {name} itself; give the attached file another name.", name=name)
            )
