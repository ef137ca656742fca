"""One value of a file of scores, as people type it."""

import re
import unicodedata
from datetime import date, time
from functools import lru_cache
from math import isfinite
from typing import Literal

from judge.messages import _
from judge.text import ShownNumber, cell_text
from judge.workspace import NoReply, UnknownReply, read_reply

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.ASCII)
NOT_APPLICABLE = {"n/a", "na", "n.a.", "#n/a", "#н/д", "н/д", "н/п", "нд", "н.д.", "not applicable", "не применимо"}
NOT_APPLICABLE |= {"н/о", "не оценивается"}
NOTHING = {"", "-", "--", "–", "—", "nan", "null", "none", "\\n", "нет данных"}
YES = {"true", "yes", "y", "pass", "passed", "correct", "right", "accept", "accepted", "✓", "✔", "✅", "👍"}
YES |= {"да", "истина", "верно", "верный", "правильно", "правильный", "корректно", "зачет", "зачтено", "принято"}
NO = {"false", "no", "n", "fail", "failed", "incorrect", "wrong", "reject", "rejected", "✗", "✘", "❌", "👎"}
NO |= {"нет", "ложь", "неверно", "неверный", "неправильно", "неправильный", "некорректно", "незачет", "отклонено"}
NO |= {"not correct", "не верно", "не правильно", "не зачет", "не зачтено", "не принято"}
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\ufe0f"))
LOOKALIKES = str.maketrans("авекмнорстху", "abekmhopctxy")
SUMMARIES = {"total", "totals", "grand total", "sum", "average", "mean", "итого", "итог", "всего", "среднее"}
RULES = {
    "отказ": "refusal",
    "не_по_теме": "off_topic",
    "выдумка": "critical_fabrication",
    "критическая_выдумка": "critical_fabrication",
    "не_все_файлы": "partial_files",
    "сбой_продукта": "product_error",
    "испорчены_исходные_данные": "inputs_overwritten",
    "fabrication": "critical_fabrication",
}

Score = float | bool | Literal["n/a"] | None


class Percentage(float):
    """85 for a cell that shows 85%."""


class PassOrFail(float):
    """The end of the scale that stands for a pass or a fail."""


class BadValue(Exception):
    """What is wrong with a row, and the cure, as the template and arguments of a message."""

    def __init__(self, template: str, /, **arguments: object) -> None:
        super().__init__(_(template, **arguments))


def text_of(value: object) -> str:
    """A name or an ID. A spreadsheet's 7.0 is 7."""
    if isinstance(value, ShownNumber | date):
        return _tidied(cell_text(value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else _tidied(str(value))


@lru_cache(maxsize=1 << 16)
def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(INVISIBLE).split())


def id_of(value: object) -> str:
    """An ID that passed through a column of floats, such as 101.0, is whole again."""
    text = text_of(value)
    return text[:-2] if text.endswith((".0", ",0")) and text[:-2].isdigit() else text


def answer_in(text: str) -> str:
    """A quoted answer, out of the response that may wrap it."""
    try:
        return read_reply(text)
    except (UnknownReply, NoReply):
        return text


def loosely(name: str) -> str:
    """A name without its case, and with Cyrillic letters as the Latin ones that they look like, as in Х001."""
    return name.casefold().translate(LOOKALIKES)


def score_of(value: object) -> Score:
    """None is an empty cell, and a boolean is a pass or a fail.

    >>> score_of(" 3,5 "), score_of("Н/Д"), score_of("—"), score_of("pass")
    (3.5, 'n/a', None, True)
    """
    if isinstance(value, date | time):
        raise BadValue("the score is a date, {value}; a spreadsheet made it of a number, so type it again", value=value)
    if isinstance(value, ShownNumber) and not NUMBER.fullmatch(value.shown.strip(" %\u00a0")):
        return float(value)  # Its format adds a word, as in "4 pts".
    return _score_in(text_of(value[0] if isinstance(value, list) and len(value) == 1 else value))


@lru_cache(maxsize=1 << 16)
def _score_in(text: str) -> Score:
    word = unicodedata.normalize("NFKC", text).lower().removeprefix("'").replace("−", "-").replace("ё", "е")
    digits = word.removesuffix("%").rstrip()
    if NUMBER.fullmatch(digits) and isfinite(number := float(digits.replace(",", "."))):
        return number if digits == word else Percentage(number)
    if word in NOTHING:
        return None
    if word in NOT_APPLICABLE:
        return "n/a"
    if (verdict := word.rstrip(".!")) in YES | NO:
        return verdict in YES
    if word.startswith("="):
        raise BadValue(
            "the formula {text} has no stored value; open the file in a spreadsheet and save it", text=text[:40]
        )
    raise BadValue("`{text}` is not a score; write a number, pass, fail or N/A", text=text[:40])


def whole_number(value: object, name: str, least: int) -> int | None:
    word = text_of(float(value) if isinstance(value, ShownNumber) else value).lower()
    if word in NOTHING or word in NOT_APPLICABLE:
        return None
    if not (found := re.fullmatch(r"(?:trial-)?(\d{1,9})(?:[.,]0+)?", word)) or int(found[1]) < least:
        raise BadValue(
            "the {name} is `{word}`; write a whole number from {least}", name=name, word=word[:40], least=least
        )
    return int(found[1])


def yes_or_no(value: object, name: str) -> bool | None:
    word = text_of(value).lower()
    if word in NOTHING:
        return None
    if word not in YES | NO | {"1", "0"}:
        raise BadValue("`{name}` is `{word}`; write yes or no", name=name, word=word[:40])
    return word in YES or word == "1"


def rules_of(value: object) -> list[str]:
    text = ",".join(map(str, value)) if isinstance(value, list) else text_of(value)
    words = [part.strip(" '\"[]").lower() for part in re.split(r"[,;|+]", text)]
    names = [re.sub(r"[\s-]+", "_", word) for word in words if word not in NOTHING | NOT_APPLICABLE | NO]
    return [RULES.get(name, name) for name in names]
