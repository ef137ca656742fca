"""Take uploaded cells, runs and tables. An upload arrives whole or not at all, and replaces nothing unasked."""

import os
import re
import stat
import struct
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pydantic import BaseModel, Field, SkipValidation
from starlette.exceptions import HTTPException

from judge.errors import InputError, Unreadable, listed
from judge.importing import ImportedAnswers, import_answers
from judge.messages import _, masked, message_of, ngettext
from judge.service.records import Unavailable
from judge.workspace import (
    MB,
    RowChanges,
    RunRecord,
    Store,
    StoreBusy,
    Suite,
    Workspace,
    cell_files,
    is_litter,
    load_mapping,
    open_run,
    record_path,
    validated,
)

DEEPEST = 12
LONGEST_NAME_BYTES = 200
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
_UTF8_NAMES = 0x800
_UNICODE_PATH = 0x7075

Parts = tuple[str, ...]


class Uploaded(BaseModel):
    run: str
    files: list[str] = Field(description="What was stored, by its path in the run.")
    rows: int | None = Field(default=None, description="How many answers a table gave.")
    warnings: SkipValidation[list[str]] = []  # validation would make plain text of messages


def safe_name(name: str, what: str) -> str:
    """One step of a path, which means the same on every system and leads nowhere else."""
    name = unicodedata.normalize("NFC", name)
    if not name or _UNSAFE.search(name) or is_litter(name) or len(name.encode(errors="replace")) > LONGEST_NAME_BYTES:
        raise HTTPException(
            422,
            _(
                '{what} {name} is refused; use a short plain name, without / \\ : * ? " < > | or a leading dot.',
                what=what,
                name=repr(name[:80]),
            ),
        )
    return name


def save_cell(
    workspace: Workspace, run: str, task_id: str, trial: int | None, files: Sequence[tuple[str, IO[bytes]]]
) -> Uploaded:
    folder = workspace.runs_folder / safe_name(run, _("The run's name"))
    task_id = safe_name(task_id, _("The task's ID"))
    found = open_run(folder, workspace.root)
    if task_id not in (known := _tasks(found.suite)):
        raise HTTPException(
            422, _("There is no task `{task_id}`; the tasks are {known}.", task_id=task_id, known=listed(sorted(known)))
        )
    if (trial or 1) in {key.trial for key in found.cell_folders(task_id)}:
        raise HTTPException(
            409,
            _("`{run}` has this trial of {task_id}; name another `trial`, or another run.", run=run, task_id=task_id),
        )
    if len(files) > (most := workspace.settings.limits.cell_files):
        raise HTTPException(413, _("A cell may have {most} files (`cell_files` in judge.toml).", most=most))
    is_first = trial in (None, 1) and not (folder / task_id).exists()
    place = (task_id,) if is_first else (task_id, f"trial-{trial or 1}")
    named = [((safe_name(name, _("The file's name")),), content) for name, content in files]
    with _staged(workspace, folder.joinpath(*place)) as staging:
        for parts, content in named:
            _copy(content, staging, parts, workspace.settings.limits.file_mb)
        _check_record(staging, "/".join(place))
    return Uploaded(run=folder.name, files=["/".join((*place, *parts)) for parts, _content in named])


def amend_cell(
    workspace: Workspace, folder: Path, files: Sequence[tuple[str, IO[bytes]]], gone: Sequence[Path]
) -> None:
    """Add files to a cell, in place of any of their names, and remove others. Nothing goes before all have arrived."""
    limits, named = workspace.settings.limits, [(safe_name(name, _("The file's name")), data) for name, data in files]
    if len({*cell_files(folder).values(), *(folder / name for name, _data in named)} - {*gone}) > limits.cell_files:
        raise HTTPException(
            413, _("A cell may have {most} files (`cell_files` in judge.toml).", most=limits.cell_files)
        )
    with tempfile.TemporaryDirectory(prefix=".upload-", dir=folder) as hidden:
        for name, content in named:
            _copy(content, Path(hidden), (name,), limits.file_mb)
        arrived = {Path(hidden, name).replace(folder / name) for name, _data in named}
        # Where names ignore case, an old file may be the one that has just arrived.
        for path in gone:
            if not any(map(path.samefile, arrived)):
                path.unlink()


def save_run(workspace: Workspace, run: str, content: IO[bytes]) -> Uploaded:
    folder, limits = workspace.runs_folder / safe_name(run, _("The run's name")), workspace.settings.limits
    if folder.exists():
        raise HTTPException(
            409, _("The run `{run}` exists; upload under another name, or add its cells one by one.", run=run)
        )
    try:
        with zipfile.ZipFile(content) as archive, _staged(workspace, folder) as staging:
            entries = archive.infolist()
            if len(entries) > limits.zip_parts:
                raise HTTPException(
                    413,
                    _("The zip has over {zip_parts} entries (`zip_parts` in judge.toml).", zip_parts=limits.zip_parts),
                )
            # zipfile gives no more of an entry than its header declares, so the headers can be trusted here.
            if sum(entry.file_size for entry in entries) > limits.unpacked_mb * MB:
                raise HTTPException(
                    413,
                    _(
                        "The zip unpacks past {unpacked_mb:g} MB (`unpacked_mb` in judge.toml).",
                        unpacked_mb=limits.unpacked_mb,
                    ),
                )
            files = _unwrapped(list(_files_in(entries)), _tasks(workspace.suite))
            for parts, entry in files:
                with archive.open(entry) as source:
                    _copy(source, staging, parts, limits.file_mb)
            warnings = _check_run(workspace, staging, run)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise HTTPException(
            422, _("The upload is not a sound zip without a password ({error}).", error=error)
        ) from None
    return Uploaded(run=folder.name, files=["/".join(parts) for parts, _content in files], warnings=warnings)


def save_table(
    workspace: Workspace, run: str, name: str, content: IO[bytes], mapping: Sequence[str], rubric: str | None
) -> Uploaded:
    """The rows go into the store, and the file is not kept."""
    name = safe_name(name, _("The file's name"))
    with tempfile.TemporaryDirectory() as folder:
        _copy(content, Path(folder), (name,), workspace.settings.limits.file_mb)
        try:
            imported = store_table(workspace, Path(folder, name), run, mapping, rubric)
        except StoreBusy as error:
            raise Unavailable(message_of(error)) from None
        except (InputError, Unreadable) as error:
            raise HTTPException(422, as_sent(message_of(error), folder)) from None
    return Uploaded(run=imported.run, files=[], rows=imported.rows, warnings=imported.notes)


def store_table(
    workspace: Workspace,
    path: Path,
    run: str,
    mapping: Sequence[str],
    rubric: str | None,
    *,
    skip_invalid: bool = False,
) -> ImportedAnswers:
    """The caller has settled that the run's earlier rows may be replaced."""
    stored = Store(workspace.database).find_run(run := safe_name(run, _("The run's name")))

    def check(run: str, changes: RowChanges) -> None:
        if stored and stored.is_open and changes.new_cells:
            refusal = ngettext(
                "`{run}` holds imported scores, and the table has {n} other row; upload under another name.",
                "`{run}` holds imported scores, and the table has {n} other rows; upload under another name.",
                changes.new_cells,
                run=run,
            )
            raise HTTPException(409, refusal)

    return import_answers(workspace, path, run, mapping, rubric, skip_invalid=skip_invalid, approve=check)


def as_sent(text: str, folder: Path | str, name: str = "") -> str:
    """A message, with the name that the sender knows in place of our folder."""
    return masked(text, lambda part: part.replace(str(folder), name) if name else part.replace(f"{folder}{os.sep}", ""))


def _tasks(suite: Suite) -> set[str]:
    return {*suite.card_files, *suite.task_ids()}


def _check_run(workspace: Workspace, staging: Path, name: str) -> list[str]:
    try:
        run = open_run(staging, workspace.root)
    except InputError as error:
        raise HTTPException(422, as_sent(message_of(error), staging, name)) from None
    folders, known = run.folder_names(), _tasks(run.suite)
    stray = [folder for folder in folders if folder not in known]
    if stray == folders:
        raise HTTPException(
            422,
            _(
                "The zip has no folder named for a task, such as {known}; it has {folders}.",
                known=listed(sorted(known), 3),
                folders=listed(folders),
            ),
        )
    for task_id in known.intersection(folders):
        for cell in run.cell_folders(task_id).values():
            _check_record(cell, cell.relative_to(staging).as_posix())
    return [_("No task matches the folders {stray}, so they will not be scored.", stray=listed(stray))] if stray else []


def _check_record(cell: Path, name: str) -> None:
    """An upload replaces nothing, so a run.json that cannot be read would leave its cell unjudged for good."""
    try:
        if path := record_path(cell_files(cell)):
            validated(RunRecord, load_mapping(path), path)
    except (InputError, Unreadable) as error:
        raise HTTPException(422, as_sent(message_of(error), cell, name)) from None


def _files_in(entries: list[zipfile.ZipInfo]) -> Iterator[tuple[Parts, zipfile.ZipInfo]]:
    for entry in entries:
        name = _real_name(entry).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.startswith("/") or ".." in parts or len(parts) > DEEPEST or stat.S_ISLNK(entry.external_attr >> 16):
            raise HTTPException(
                422, _("The zip's entry {name} is a link, or leads outside the run; remove it.", name=repr(name[:120]))
            )
        if parts and not name.endswith("/") and not any(map(is_litter, parts)):
            yield tuple(safe_name(part, _("The zip's entry")) for part in parts), entry


def _real_name(entry: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, macOS writes UTF-8 all the same, and a Russian Windows its DOS code page."""
    if not entry.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeEncodeError):
            written = entry.filename.encode("cp437")
            try:
                return (_unicode_path(entry.extra, written) or written).decode()
            except UnicodeDecodeError:
                return written.decode("cp866")
    return entry.filename


def _unicode_path(extra: bytes, written: bytes) -> bytes | None:
    """The name in UTF-8 that some archivers add, since a DOS code page lacks characters such as « and »."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field.startswith(struct.pack("<BI", 1, zlib.crc32(written))):
            return field[5:]
    return None


def _unwrapped(files: list[tuple[Parts, zipfile.ZipInfo]], tasks: set[str]) -> list[tuple[Parts, zipfile.ZipInfo]]:
    """People zip the run's folder as often as its content."""
    while len(tops := {parts[0] for parts, _content in files}) == 1 and not tops & tasks:
        if max(len(parts) for parts, _content in files) < 3 or min(len(parts) for parts, _content in files) < 2:
            break
        files = [(parts[1:], entry) for parts, entry in files]
    return files


@contextmanager
def _staged(workspace: Workspace, target: Path) -> Iterator[Path]:
    """A hidden folder that becomes `target` in one step, if all goes well."""
    workspace.runs_folder.mkdir(exist_ok=True)
    if not target.resolve().is_relative_to(workspace.runs_folder.resolve()):
        raise HTTPException(409, _("This run's folder is a link to a place outside runs/; upload under another name."))
    with tempfile.TemporaryDirectory(prefix=".upload-", dir=workspace.runs_folder) as hidden:
        staging = Path(hidden, "content")
        staging.mkdir()
        yield staging
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            staging.rename(target)
        except OSError as error:
            raise HTTPException(
                409, _("{name} cannot be made ({why}); use another name.", name=target.name, why=error.strerror)
            ) from None


def _copy(source: IO[bytes], staging: Path, parts: Parts, most_mb: float) -> None:
    path, name = staging.joinpath(*parts), "/".join(parts)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            while block := source.read(MB):
                if file.tell() + len(block) > most_mb * MB:
                    raise HTTPException(
                        413,
                        _(
                            "{name} is past the limit of {most_mb:g} MB (`file_mb` in judge.toml).",
                            name=name,
                            most_mb=most_mb,
                        ),
                    )
                file.write(block)
    except (FileExistsError, NotADirectoryError):
        raise HTTPException(422, _("The upload names {name} twice; keep one.", name=name)) from None
