"""Dates in figures and in words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

_NAMES = (
    "январ[ьяеюи]|янв|january|jan",
    "феврал[ьяею]|февр?|february|feb",
    "март[аеу]?|мар|march|mar",
    "апрел[ьяею]|апр|april|apr",
    "ма[йяею]|may",
    "июн[ьяею]?|june?",
    "июл[ьяею]?|july?",
    "август[аеу]?|авг|august|aug",
    "сентябр[ьяею]|сент?|september|sept?",
    "октябр[ьяею]|окт|october|oct",
    "ноябр[ьяею]|нояб?|november|nov",
    "декабр[ьяею]|дек|december|dec",
)
_MONTH = re.compile(r"(?=[яфмаисондjfmasond])(?<![^\W\d])(?:" + "|".join(f"({name})" for name in _NAMES) + r")\b")
_DAY = r"[«\"]?([0-3]?\d)[»\"]?(?:st|nd|rd|th|-?го|-?ое|-?е)?"
_TO = r"(?: ?[-–—] ?| (?:по|до|и|to|and|through) )"
_DAYS_BEFORE = re.compile(rf"(?<![\w.,:-])(?:{_DAY}{_TO})?{_DAY}(?: of)?[ \n-]?$")
_DAYS_AFTER = re.compile(rf"\.? (?:the )?{_DAY}(?:[-–]{_DAY})?(?![\w%]|[.,:]\d| \d{{3}}\b)")
_YEAR = re.compile(r"\.?(?: ?,)?(?: of)?[ \n-]((?:1\d|20|21)\d\d)(?!\d|[.,]\d)|-(\d\d)\b")
_YEAR_FIRST = re.compile(r"\b((?:19|20)\d\d),? $")
_ORDINALS = (
    "перв втор треть четверт пят шест седьм восьм девят десят одиннадцат двенадцат тринадцат четырнадцат пятнадцат "
    "шестнадцат семнадцат восемнадцат девятнадцат двадцат"
)
_DAY_STEMS = {stem: day for day, stem in enumerate(_ORDINALS.split(), 1)} | {"тридцат": 30}
_ENGLISH_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DAY_STEMS |= {word: day for day, word in enumerate(_ENGLISH_ORDINALS.split(), 1)} | {"thirtieth": 30}
_TENS = {"двадцать": 20, "тридцать": 30, "twenty": 20, "thirty": 30}
_DAY_WORD = re.compile(rf"\b(?:({'|'.join(_TENS)})[ -])?({'|'.join(_DAY_STEMS)})(?:[ое]го|[ое]му|ое|е| of) $")
_QUARTERS = ("1|i|перв\\w+|first", "2|ii|втор\\w+|second", "3|iii|трет\\w+|third", "4|iv|четверт\\w+|fourth")
_QUARTER = re.compile(
    r"(?<![\w-])(?:q(?P<digit>[1-4])|(?P<name>" + "|".join(_QUARTERS) + r")(?:-?(?:[ймея]|го|st|nd|rd|th))? "
    r"(?:кв\.?|квартал\w*|quarter))(?: of)?[ /-]?(?P<year>20\d\d)(?!\d|-\w)"
)
# Every match of _QUARTER and of _FIGURES holds one of these, which are found several times faster.
_MAY_BE_QUARTER = re.compile(r"[qк](?:[1-4]|uarter|в[\w.]*)(?: of)?[ /-]?20")
_MAY_BE_FIGURES = re.compile(r"\d[-–./]\d")
_ONWARDS = re.compile(rf"\.?{_TO}")
_FIGURES = re.compile(
    r"""(?=\d)(?<![\w/])(?<!\d[.,])(?:
        (?<!\w-)(?P<year>(?:19|20|21)\d\d)(?P<a>[-–./])(?P<month>[01]?\d)(?P=a)(?P<day>[0-3]?\d)
            (?:t\d\d:[\d:.]+z?)?(?!\w|-\w|[./]\d)
      | (?:(?<![^\W\d]-)|(?=\d+\.))(?P<first>[0-3]?\d)(?P<b>[-./])(?P<second>[0-3]?\d)(?P=b)
            (?P<last>(?:19|20|21)\d\d|\d\d)(?![\da-z]|(?P=b)\d)
      | (?<!\w-)(?P<whole>(?:19|20)\d\d)-(?P<part>0[1-9]|1[0-2])(?!\w|-\w)
      | (?<!\w-)(?P<short>0[1-9]|1[0-2])[./](?P<long>20\d\d)(?!\d|[./]\d|\ ?%)
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class WrittenDate:
    """A date with the parts that were written. `swappable`: the day and the month may be the other way round.

    A quarter is its first month, with `quarter` set.
    """

    start: int
    end: int
    year: int | None
    month: int
    day: int | None
    swappable: bool = False
    quarter: bool = False


def find_dates(text: str, lower: str, language: str) -> list[WrittenDate]:
    """Every date of a plain text, in order."""
    found = [*_in_figures(lower, language), *_in_words(text, lower), *_quarters(lower)]
    return sorted((written for written in found if _exists(written)), key=lambda written: written.start)


def _exists(written: WrittenDate) -> bool:
    try:
        date(written.year or 2000, written.month, 1 if written.day is None else written.day)
    except ValueError:
        return False
    return True


def _in_figures(lower: str, language: str) -> Iterator[WrittenDate]:
    matches = list(_FIGURES.finditer(lower)) if _MAY_BE_FIGURES.search(lower) else []
    pairs = [(int(match["first"]), int(match["second"])) for match in matches if match["b"] in ("/", "-")]
    day_leads, month_leads = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    for match in matches:
        if match["year"]:
            yield WrittenDate(*match.span(), int(match["year"]), int(match["month"]), int(match["day"]))
        elif not match["first"]:
            year, month = int(match["whole"] or match["long"]), int(match["part"] or match["short"])
            yield WrittenDate(*match.span(), year, month, None)
        else:
            day, month, year = int(match["first"]), int(match["second"]), int(match["last"])
            # English writers put either first. The text's other dates may show which; failing that, the month.
            unsettled = language == "en" and match["b"] != "." and day != month and max(day, month) <= 12
            if month > 12 or (unsettled and not day_leads):
                day, month = month, day
            year += 0 if year > 99 else 2000 if year < 70 else 1900
            yield WrittenDate(*match.span(), year, month, day, unsettled and day_leads == month_leads)


def _quarters(lower: str) -> Iterator[WrittenDate]:
    for match in _QUARTER.finditer(lower) if _MAY_BE_QUARTER.search(lower) else ():
        written = match["digit"] or match["name"]
        place = next(place for place, names in enumerate(_QUARTERS) if re.fullmatch(names, written))
        yield WrittenDate(*match.span(), int(match["year"]), 3 * place + 1, None, quarter=True)


def _in_words(text: str, lower: str) -> list[WrittenDate]:
    found: list[WrittenDate] = []
    for name in _MONTH.finditer(lower):
        if text.startswith("may", name.start()) and not _YEAR.match(lower, name.end()):
            continue
        start, end = name.span()
        window = max(found[-1].end if found else 0, start - 24)
        days = _DAYS_BEFORE.search(lower, window, start)
        if days and "\n" in days[0] and not text[start].islower() and not _YEAR.match(lower, end):
            days = None
        if not days and name[0].isascii() and (days := _DAYS_AFTER.match(lower, end)):
            end = days.end()
        written_year = _YEAR.match(lower, end)
        year = None
        if written_year:
            year, end = int(written_year[1] or f"20{written_year[2]}"), written_year.end()
        elif days and (leading := _YEAR_FIRST.search(lower, window, start)):
            year, start = int(leading[1]), leading.start()
        numbers: list[int | None] = [None]
        if days:
            start, numbers = min(start, days.start()), [int(day) for day in days.groups() if day]
        elif word := _DAY_WORD.search(lower, window, start):
            start, numbers = word.start(), [_TENS.get(word[1], 0) + _DAY_STEMS[word[2]]]
        elif not year:
            continue
        month = name.lastindex or 0
        # In "с 1 августа по 15 сентября 2026 года" the year is written once for both.
        if year and found and not found[-1].year and _ONWARDS.fullmatch(lower, found[-1].end, start):
            found[-1] = replace(found[-1], year=year - (found[-1].month > month))
        found += (WrittenDate(start, end, year, month, day) for day in numbers)
    return found
