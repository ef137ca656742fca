"""Keep the product's name out of all that a blind expert is sent."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import BaseModel

from judge.experts import GoldLine, GoldSection
from judge.messages import _, masked
from judge.service.material import FileView, Material, TurnView
from judge.suites import CHECKS
from judge.workspace import Finding, Masker, neutral_file_name

# These fields hold our own words, on which pages and programs depend.
_OURS = frozenset({"role", "fill", "colour", "align"})


def blinded(material: Material, mask: Masker) -> Material:
    shown = [view for view in material.files if view.role != "other"]
    blind: Material = _masked(_without_opinions(material).model_copy(update={"files": shown}), cache(mask))
    for view, real in zip(blind.files, shown, strict=True):
        if view.role in ("delivery", "answer"):
            view.name = neutral_name(real)
    return blind


def neutral_name(view: FileView) -> str:
    return neutral_file_name(view.name, "answer" if view.role == "answer" else f"file-{view.number}")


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
