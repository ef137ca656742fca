"""Files that a command writes where the user says. It replaces only its own earlier output, unless it is forced."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from judge.errors import InputError
from judge.workspace.files import file_sha256, write_whole

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class OutputFile:
    """Making one checks the path, so make it before the work starts.

    An earlier output is known by its hash, which the folder `hashes` keeps, or by a `signature` near its start.
    With neither, no file is replaced.
    """

    path: Path
    force: bool = False
    hashes: Path | None = None
    signature: bytes | None = None
    flag: str = "--out"

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder; give {self.flag} a file's name.")
        if self.path.exists() and self.path.stat().st_size and not self.force and not self._is_own():
            raise InputError(
                f"{self.path} exists, and may hold work that would be lost; give {self.flag} another name, or add "
                "--force to overwrite it."
            )

    def write(self, data: bytes) -> None:
        self.check()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.path, data)
        if self.hashes:
            with suppress(OSError):  # A read-only workspace still gives reports.
                self.hashes.mkdir(parents=True, exist_ok=True)
                (self.hashes / file_sha256(self.path)).touch()

    def _is_own(self) -> bool:
        with self.path.open("rb") as file:
            is_signed = self.signature and re.search(self.signature, file.read(_HEAD_BYTES))
        return bool(is_signed or (self.hashes and (self.hashes / file_sha256(self.path)).exists()))
