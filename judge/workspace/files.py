"""List and hash the files of a folder as a person sees them."""

import hashlib
import json
import os
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_LITTER = frozenset({"thumbs.db", "desktop.ini", "__macosx", "icon\r"})


def is_litter(name: str) -> bool:
    """Lock files and other traces that Office, Windows and macOS leave beside real files."""
    lowered = name.lower()
    return lowered.startswith((".", "~$")) or lowered in _LITTER or lowered.endswith((".tmp", ":zone.identifier"))


@lru_cache(maxsize=65536)
def natural_order(name: str) -> tuple[int | str, ...]:
    """A sort key that puts R2 before R10."""
    parts = re.split(r"([0-9]{1,18})", name)
    return (*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, name)


def entries(folder: Path) -> list[os.DirEntry[str]]:
    """What a folder holds, without litter, in natural order. Nothing where there is no such folder."""
    try:
        with os.scandir(folder) as found:
            return sorted((entry for entry in found if not is_litter(entry.name)), key=lambda e: natural_order(e.name))
    except (FileNotFoundError, NotADirectoryError):
        return []


def files_under(folder: Path, *, every_link: bool = False) -> list[Path]:
    """Every file in a folder and its subfolders. Links to folders are not followed.

    A broken link is listed, so that reading it fails aloud and the file does not pass for one that was never made.
    With `every_link`, so is a link to a folder.
    """
    found = []
    for entry in entries(folder):
        if entry.is_dir(follow_symlinks=False):
            found += files_under(Path(entry.path), every_link=every_link)
        elif entry.is_file() or (entry.is_symlink() and (every_link or not os.path.exists(entry))):
            found.append(Path(entry.path))
    return found


def portable_name(path: Path, folder: Path) -> str:
    """A path below `folder`, spelled the same on Windows, macOS and Linux."""
    name = str(path)[len(str(folder)) + 1 :].replace(os.sep, "/")
    return unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode())


def file_sha256(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        result = hashlib.sha256()
        while block := file.read(1 << 16):
            result.update(block)
    return result.hexdigest()


def json_bytes(value: object) -> bytes:
    """A JSON file that a person may read and edit."""
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode(errors="replace")


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a crash leaves the old content or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error
