"""Failure modes, and the file in which a person edits them."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from judge.errors import InputError
from judge.messages import _
from judge.workspace.formats.loading import digest, load_value, validated

# One call asks about all the modes of a file, and an expert reads them all for each cell.
MOST_IN_A_FILE = 30
MODE_PREFIX = "mode:"


class Mode(BaseModel):
    """A kind of failure. Its definition is true of a work that has the failure."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    name: str = Field(min_length=1, max_length=200)
    definition: str = Field(min_length=1, max_length=2000)

    @field_validator("name", "definition")
    @classmethod
    def _however_it_was_saved(cls, text: str) -> str:
        return " ".join(unicodedata.normalize("NFC", text).split())

    @cached_property
    def key(self) -> str:
        """Tags and ticks are kept under it, so they outlive a new name and wait under another definition."""
        return MODE_PREFIX + digest(self.definition.casefold().split())[:12]


def read_modes(path: Path) -> list[Mode]:
    if not isinstance(entries := load_value(path), list) or not 0 < len(entries) <= MOST_IN_A_FILE:
        shape = _(
            "{path}: write a list of 1 to {most} modes, each with `name` and `definition`.",
            path=path,
            most=MOST_IN_A_FILE,
        )
        raise InputError(shape)
    modes = [validated(Mode, entry, f"{path}, #{number}") for number, entry in enumerate(entries, 1)]
    if repeat := first_repeat(modes):
        raise InputError(_("{path}: `{name}` has another mode's name or definition; keep one.", path=path, name=repeat))
    return modes


def first_repeat(modes: Sequence[Mode]) -> str | None:
    for place, mode in enumerate(modes):
        if any(mode.key == other.key or mode.name.casefold() == other.name.casefold() for other in modes[:place]):
            return mode.name
    return None
