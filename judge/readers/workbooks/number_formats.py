"""A number as Excel shows it under a format's code."""

import re
from datetime import datetime
from fractions import Fraction
from locale import windows_locale

import ironcalc

from judge.readers.workbooks.values import moment_of, style_of, written

_DAYS_TO_1904 = 1462
_KEPT_OR_SYMBOL = re.compile(r'("[^"]*"|[\\_*].)|\[\$([^\]-]*)[^\]]*\]|([^\x00-\x7f]+)')
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
_CONDITION = re.compile(r"\[(<>|[<>]=?|=)(-?\d+(?:\.\d+)?)\]")
_FRACTION = re.compile(r"([#0][\\ ]+)?[?#0]+/(?:([1-9]\d*)|([?#0]+))")
# A language by its tag, or by its Windows number. FC19 is Russian with the months in the genitive.
_LOCALE = re.compile(r"\[\$-(?:([a-z]{2})-[^\]]*|[0-9a-f]*?([0-9a-f]{3,4}))\]", re.IGNORECASE)
_KEPT_OR_NAME = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|(m{3,}|d{3,})', re.IGNORECASE)
_NAME_PATTERNS = {"mmm": "LLL", "mmmm": "LLLL", "mmmmm": "LLLLL", "ddd": "EEE", "dddd": "EEEE"}


class NumberFormats:
    """IronCalc's formatter, with the conditions, fractions and names of months that it lacks."""

    def __init__(self, date1904: bool = False) -> None:
        self.date1904 = date1904
        self._model = ironcalc.create("formats", "en", "UTC")
        self._style = self._model.get_cell_style(0, 1, 1)

    def shown(self, number: float, code: str) -> str:
        code = _section_for(number, code) if _CONDITION.search(code) else code
        if code.lower() in ("general", "@"):
            return f"{number:.10g}" if abs(number) < 1e10 else written(number)
        if "?/" in code and (fraction := _FRACTION.search(code)):
            return _as_fraction(number, fraction)
        is_date = style_of(code).kind == "date"
        if is_date and (moment := moment_of(number, self.date1904)):
            code = _with_local_names(code, moment)
        # IronCalc takes a currency only as a quoted text, and rounds the binary number where Excel rounds the decimal.
        plain = _KEPT_OR_SYMBOL.sub(lambda m: m[1] or (f'"{sign}"' if (sign := m[2] or m[3]) else ""), code)
        self._model.update_cell_with_number(0, 1, 1, number * (1 + 1e-15) + _DAYS_TO_1904 * (is_date and self.date1904))
        self._model.set_cell_style(0, 1, 1, self._style | {"num_fmt": plain})
        text = str(self._model.get_formatted_cell_value(0, 1, 1)).strip()
        return written(number, code, self.date1904, rounded=True) if text == "#VALUE!" else text


def _section_for(number: float, code: str) -> str:
    """The first section whose condition the number meets, or that has none."""
    for section in _SECTION.findall(code):
        if not (condition := _CONDITION.search(section)):
            return str(section)
        bound = float(condition[2])
        if ("<" if number < bound else ">" if number > bound else "=") in condition[1]:
            return _CONDITION.sub("", section)
    return "General"


def _as_fraction(number: float, code: re.Match[str]) -> str:
    has_whole_part, fixed, places = code.groups()
    denominator = int(fixed) if fixed else Fraction(number).limit_denominator(10 ** len(places) - 1).denominator
    parts = int(abs(number) * denominator + 0.5)
    whole, rest = divmod(parts, denominator)
    if not has_whole_part:
        text = f"{parts}/{denominator}"
    elif whole and rest:
        text = f"{whole} {rest}/{denominator}"
    else:
        text = f"{rest}/{denominator}" if rest else str(whole)
    return f"-{text}" if number < 0 and parts else text


def _with_local_names(code: str, moment: datetime) -> str:
    """The code with the month and the weekday written out, where it names a language."""
    if not (found := _LOCALE.search(code)):
        return code
    from babel import dates, localedata

    number = int(found[2] or "0", 16)
    language = "ru" if number == 0xFC19 else (found[1] or windows_locale.get(number, "en")).lower().split("_")[0]
    if language == "en" or not localedata.exists(language):
        return code
    is_genitive = number == 0xFC19 or "genlower" in found[0].lower()

    def written_out(match: re.Match[str]) -> str:
        if not (pattern := _NAME_PATTERNS.get((match[1] or "").lower())):
            return match[0]
        name = dates.format_date(moment, pattern.replace("L", "M") if is_genitive else pattern, language)
        return f'"{name.removesuffix(".")}"'

    return _KEPT_OR_NAME.sub(written_out, code)
