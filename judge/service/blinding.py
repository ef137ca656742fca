"""Keep the product's name out of all that a blind expert is sent."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel

from judge.experts import GoldLine, GoldSection
from judge.messages import _, masked
from judge.readers import scrubbed
from judge.service.material import FileView, Material, TurnView
from judge.suites import CHECKS
from judge.workspace import Finding, Masker

# These fields hold our own words, on which pages and programs depend.
_OURS = frozenset({"role", "fill", "colour", "align"})


@dataclass(frozen=True)
class Blindfold:
    """`places` are the run's folders; `files` pairs real and neutral names."""

    names: Masker
    places: tuple[str, ...] = ()
    files: tuple[tuple[str, str], ...] = ()

    def masker(self) -> Callable[[str], str]:
        mask = self.names
        swaps = dict.fromkeys(self.places, "[run]")
        for real, neutral in self.files:
            path = PurePosixPath(real)
            # A name that the task asked for is the same for every product, and a bare word may be any word.
            swaps |= {name: neutral for name in (real, path.name) if path.suffix and name not in mask.subject}
        if not swaps:
            return mask
        pattern = re.compile("|".join(map(re.escape, sorted(swaps, key=len, reverse=True))))
        return lambda text: mask(pattern.sub(lambda match: swaps[match[0]], text))

    def over(self, material: Material) -> Material:
        shown = [view for view in material.files if view.role != "other"]
        kept = _without_opinions(material).model_copy(update={"files": shown})
        blind: Material = _masked(kept, cache(self.masker()))
        for view, real in zip(blind.files, shown, strict=True):
            if view.role in ("delivery", "answer"):
                view.name = neutral_name(real)
        return blind


def blind_copy(work: tuple[Path, Blindfold]) -> bytes | None:
    """A job for a worker process, since the file is parsed."""
    path, blindfold = work
    return scrubbed(path, blindfold.masker())


def neutral_name(view: FileView) -> str:
    suffix = PurePosixPath(view.name).suffix.lower()
    stem = "answer" if view.role == "answer" else f"file-{view.number}"
    return stem + (suffix if re.fullmatch(r"\.[a-z0-9]{1,4}", suffix) else "")


def _without_opinions(material: Material) -> Material:
    """A model, not code, answers an agent's plain-language assertions, so the expert gets only the questions."""
    opinion = CHECKS["NL_ASSERTION"]
    asked = [finding.subject for finding in material.findings if finding.check == opinion]
    proved = [finding for finding in material.findings if finding.check != opinion]
    if not asked:
        return material
    sections = [*material.sections, GoldSection("conditions", _("Conditions"), list(map(GoldLine, asked)))]
    gold = [*material.gold, ("conditions", asked)]
    return material.model_copy(update={"findings": proved, "gold": gold, "sections": sections})


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    """A copy of any part of the material. Nothing is validated again, which would make plain text of a message."""
    if isinstance(value, str):
        return masked(value, mask)
    if isinstance(value, Finding):
        return value.masked(mask)
    if isinstance(value, BaseModel):
        ours = () if isinstance(value, TurnView) else _OURS  # Some logs call the assistant by its name.
        return value.model_copy(update={name: _masked(each, mask) for name, each in value if name not in ours})
    if isinstance(value, GoldSection | GoldLine):
        return type(value)(*(_masked(each, mask) for each in value))
    if isinstance(value, list | tuple):
        return type(value)(_masked(each, mask) for each in value)
    return value
