"""Tokens. Each names one expert or one lead; only its hash is kept."""

import hashlib
import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from judge.errors import InputError, listed
from judge.messages import _
from judge.workspace import load_mapping, validated, write_whole

Role = Literal["expert", "lead"]
LONGEST_NAME = 80


class Caller(BaseModel, frozen=True):
    """Where there are no tokens, everyone is a lead with no name."""

    name: str | None
    role: Role


class _Entry(BaseModel):
    name: str
    role: Role
    sha256: str


class _File(BaseModel):
    tokens: list[_Entry]


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(
            _("A name needs 1 to {longest_name} printable characters, such as anna.", longest_name=LONGEST_NAME)
        )
    return name


class Tokens:
    """The file is read for each request, so that adding and revoking need no restart."""

    def __init__(self, workspace_root: Path) -> None:
        self.path = workspace_root / "calibration" / "tokens.json"
        self._required = False

    @property
    def required(self) -> bool:
        """Once true it stays true, so that losing the file cannot open a running service to all."""
        self._required = self._required or self.path.exists()
        return self._required

    def names(self) -> list[str]:
        return [entry.name for entry in self._read()]

    def roles(self) -> dict[str, Role]:
        return {entry.name: entry.role for entry in self._read()}

    def identify(self, token: str) -> Caller | None:
        if not self.required:
            return Caller(name=None, role="lead")
        sha256 = _hashed(token.strip())
        return next((Caller(name=e.name, role=e.role) for e in self._read() if e.sha256 == sha256), None)

    def issue(self, name: str, role: Role) -> str:
        """A new token, in place of any that the name had."""
        token = f"judge_{secrets.token_hex(24)}"
        self._write([*self._without(name), _Entry(name=name, role=role, sha256=_hashed(token))])
        return token

    def revoke(self, name: str) -> None:
        if (kept := self._without(name)) == self._read():
            raise InputError(f"{self.path} has no token for `{name}`; it has tokens for {listed(self.names())}.")
        self._write(kept)

    def _without(self, name: str) -> list[_Entry]:
        return [entry for entry in self._read() if entry.name.casefold() != name.casefold()]

    def _read(self) -> list[_Entry]:
        return validated(_File, load_mapping(self.path), self.path).tokens if self.path.exists() else []

    def _write(self, entries: list[_Entry]) -> None:
        self.path.parent.mkdir(exist_ok=True)
        write_whole(self.path, _File(tokens=entries).model_dump_json(indent=2).encode() + b"\n")


def _hashed(token: str) -> str:
    # A token is 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
