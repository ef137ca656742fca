"""One value of a table of answers. CSV and sheets hold as text what JSONL holds as lists and objects."""

import re
import unicodedata
from typing import Any, get_origin

from judge.errors import quoted
from judge.messages import _
from judge.text import ShownNumber, cell_text, is_blank, structure_in
from judge.workspace import GoldCard

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_WHOLE = re.compile(r"(\d{1,15})[.,]0+")
_NO_NUMBER = {"nan", "n/a", "na", "null", "none", "н/д", "-", "–", "—"}
_UNITS: dict[str, dict[str, float]] = {
    "cost_usd": {"us$": 1, "$": 1, "usd": 1},
    "latency_s": {"ms": 0.001, "мс": 0.001, "sec": 1, "s": 1, "сек": 1, "с": 1},
}
_VERBOSE = re.compile(r"\(\?[a-z]*x")
_YES_OR_NO = {"да": True, "истина": True, "нет": False, "ложь": False}


def name_in(value: object) -> str:
    """An ID or a name. One that passed through a column of floats, as 7.0, is whole again."""
    text = cell_text(value)
    text = " ".join((text if text.isascii() else unicodedata.normalize("NFC", text).translate(_INVISIBLE)).split())
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def text_in(value: object) -> str:
    """A task's or a card's text. macOS writes й as two characters, which must not make another task of it."""
    return unicodedata.normalize("NFC", cell_text(value).strip())


def number_in(value: object, name: str) -> float | None:
    text = unicodedata.normalize("NFKC", name_in(value)).lower().removeprefix("trial-")
    if text in _NO_NUMBER:
        return None
    unit, size = next(((unit, size) for unit, size in _UNITS.get(name, {}).items() if unit in text), ("", 1))
    digits = text.replace(unit, "").replace(" ", "").replace(",", "" if "." in text else ".")
    try:
        number = size * float(value if isinstance(value, float) else digits)
    except ValueError:
        number = -1
    if not 0 <= number < 2**31:
        raise ValueError(_("the {name} is {value}; write a number", name=name, value=quoted(cell_text(value), 40)))
    return number


def texts_in(value: object) -> list[str]:
    """The passages of a context, or the spellings of a reference."""
    found = structure_in(value)
    if isinstance(found, list) and (found is value or all(isinstance(each, str | dict) for each in found)):
        return [cell_text(each).strip() for each in found if not is_blank(each)]
    return [] if is_blank(value) else [cell_text(value).strip()]


def gold_value(key: str, value: object) -> Any:
    """A column's value as the gold card's key takes it."""
    if key == "expected" and isinstance(value, ShownNumber) and value.rounded is not None:
        return value.rounded
    if isinstance(value, ShownNumber) or not isinstance(value, str | int | float | list | dict):
        value = cell_text(value)
    if isinstance(value, str):
        value = text_in(value)
    field = GoldCard.model_fields.get(key)
    if key == "regex":  # [1,2] is a class of characters.
        found = structure_in(value)
        if isinstance(found, list) and all(isinstance(each, str) for each in found):
            return found
        return _lines(value) if isinstance(value, str) and "\n" in value and not _VERBOSE.match(value) else value
    if key in ("expected", "needle", "notes"):
        return cell_text(value) if isinstance(value, bool | list | dict) else value
    value = structure_in(value)
    if isinstance(value, str) and (value.startswith(("{", '["', "['"))):
        raise ValueError(_("`{key}` is not valid JSON; use straight double quotes, and close every bracket", key=key))
    if not field and "." not in key and isinstance(value, str) and value.lower() in ("false", "ложь"):
        return False  # This turns a user's own check off.
    if field and field.annotation is bool and isinstance(value, str):
        return _YES_OR_NO.get(value.lower(), value)
    if key == "tags" and not isinstance(value, dict):
        names = value if isinstance(value, list) else re.split(r"[,;\n]", str(value))
        return dict.fromkeys(filter(None, map(name_in, names)), True)
    if key == "facts" and not isinstance(value, dict):
        facts = _lines(value)
        return {"answer": facts[0]} if len(facts) == 1 else {f"fact_{n}": fact for n, fact in enumerate(facts, 1)}
    if key == "distractors" and not isinstance(value, dict):
        return {"answer": _lines(value)}  # They belong to a row's only fact.
    return _lines(value) if field and get_origin(field.annotation) is list and isinstance(value, str) else value


def _lines(value: object) -> list[Any]:
    if isinstance(value, str):
        return [line.strip() for line in value.split("\n") if line.strip()]
    return value if isinstance(value, list) else [value]
