"""Say why the DuckDB file cannot be used. It may hold the only copy of the experts' scores, so no advice risks it."""

import errno
import os
import shutil
from pathlib import Path

from judge.errors import InputError, listed
from judge.messages import _, joined

_LOW_SPACE = 16 * 2**20
# DuckDB has one type for all of these, so its own words have to tell them apart.
_BUSY = ("lock", "being used by another process", "already open")
_NEWER = ("version number", "newer version", "storage version")
_NO_SPACE = ("no space left", "file too large", "quota exceeded")


class DiskFull(InputError):
    """The write that met it stored nothing."""


class StoreBusy(InputError):
    """Another program holds the file."""


def is_disk_full(error: BaseException | None) -> bool:
    """Whether this error, or one that it was raised from, comes of a lack of space."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return error is not None and (isinstance(error, DiskFull) or is_disk_full(error.__cause__))


def disk_full(place: Path | str, said: object) -> DiskFull:
    problem = _(
        "the disk is full ({said}). What was stored before is safe; free some space and run the command again.",
        said=said,
    )
    return DiskFull(joined(": ", [str(place), problem]))


def said_by(error: Exception, path: Path) -> str:
    return str(error).replace(str(path), path.name).partition("\n")[0]


def is_busy(error: Exception, path: Path) -> bool:
    words = said_by(error, path).replace(path.name, "").lower().replace("block", "")
    return any(sign in words for sign in _BUSY)


def is_writable(path: Path) -> bool:
    """DuckDB writes a log beside the file, so its folder counts too."""
    return all(os.access(each, os.W_OK) for each in (path, path.parent) if each.exists())


def explained(error: Exception, path: Path, *, writing: bool) -> InputError:
    import duckdb

    said = said_by(error, path)
    words = str(error).lower()
    problem: str
    if isinstance(error, duckdb.OutOfMemoryException):
        problem = _("the machine ran out of memory. Nothing was lost; close other programs and run the command again.")
    elif any(sign in words for sign in _NEWER):
        problem = _(
            "written by a newer DuckDB than this one ({version}). The file is sound: leave it as it is, and "
            "run `pip install --upgrade duckdb`.",
            version=duckdb.__version__,
        )
    elif path.exists() and not os.access(path, os.R_OK):
        problem = _("you may not read it. Ask its owner for permission.")
    elif writing and not is_writable(path):
        problem = _(
            "the workspace is read-only, so nothing can be stored. The file is sound: get permission to "
            "write to it and its folder, or work in a copy of the workspace."
        )
    elif any(sign in words for sign in _NO_SPACE) or (writing and shutil.disk_usage(path.parent).free < _LOW_SPACE):
        return disk_full(path, said)
    else:
        copies = [copy.name for copy in sorted(path.parent.glob(f"{path.stem}.format-*{path.suffix}"))]
        problem = _(
            "cannot be opened or read ({said}), and may be damaged. It holds the experts' scores: keep a "
            "copy of it, and of {name}.wal if there is one, before you try a backup in its place.",
            said=said,
            name=path.name,
        )
        if copies:
            problem = joined(" ", [problem, _("Older copies beside it: {copies}.", copies=listed(copies))])
    return InputError(joined(": ", [str(path), problem]))
