"""Whether a number or a date in the text is the one sought."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal

from judge.messages import _
from judge.text.dates import WrittenDate
from judge.text.layout import line_at
from judge.text.numbers import Number
from judge.text.scans import Match, Scan
from judge.text.units import minutes_in, named_in, same_unit, unit_of_name

# Floating-point noise in a workbook's results is far below this share of the value.
_NOISE = Decimal("1e-11")
_SCALES = (10**3, 10**6, 10**9)
# Below this, a number is too common to be known without its unit.
DISTINCTIVE = 1000
_FALL = re.compile(
    r"сни[жз]|сокра[тщ]|уменьш|упал|паден|дефицит|убыт|ниже|меньше|decreas|declin|drop|f[ae]ll|down|loss"
)
_NAMES_PAGE = re.compile(r"(?:^|[\W_])(?:page|страница|стр)(?:$|[\W_])")
_NAMES_LABEL = re.compile(r"section|clause|article|chapter|number|(?:^|_)(?:no|id)$|раздел|пункт|стать|глава|номер")
_NOUN_FOLLOWS = re.compile(
    r"[ -](?!(?:and|or|in|for|per|as|on|at|to|is|was|according|because|under|from|with|but|plus"
    r"|при|для|или|согласно)\b)[^\W\d]{3}"
)
# What joins a number to a larger expression: a fraction, a power, a product or a root, in signs or in LaTeX.
_JOINED_BEFORE = re.compile(r"(?:[\d)}!](?:[/×÷+]|\*\*?| / )|\^[{(]?|√\(?|(?:frac|sqrt)[{(]|\}\{|\\!)\Z")
_JOINED_AFTER = re.compile(
    r"(?:[×÷+]|\*\*?|/(?!100?\b)| / (?!100?\b))[\d(√\\]|\^[{(]?-?\d| \d+/\d| ?(?:[√π]|\\(?:[dt]?frac|sqrt|pi))|,\\!"
)
# Headings are sought this far from a number.
_REACH = 2000


def match_number(sought: Number, scan: Scan, name: str) -> Iterator[Match]:
    """The numbers that are, or may be, the sought one. `name` is the fact's, and may tell its unit."""
    size, slack = float(abs(sought.value)), float(sought.step) / 2
    factors = [1, 100, 0.01, *_SCALES, *(1 / scale for scale in _SCALES)]
    ranges = [((0.94 * size - slack) * factor, (1.06 * size + slack) * factor) for factor in factors]
    for number in _all_numbers(scan):
        # Most numbers of a long text are nowhere near, and floats rule them out several times faster.
        written = abs(float(number.value))
        if number.other or minutes_in(number.unit) or any(low <= written <= high for low, high in ranges):
            doubt = compare(sought, number, scan, name)
            if doubt is not None and not _is_piece(number, scan):
                yield Match(number.start, number.end, doubt)
    if not sought.unit and not unit_of_name(name):
        yield from _within_others(sought.value, scan, name)


def match_date(sought: WrittenDate, scan: Scan) -> Iterator[Match]:
    for written in scan.dates:
        doubt = compare_dates(sought, written)
        if doubt is not None:
            yield Match(written.start, written.end, doubt)


def compare_dates(sought: WrittenDate, written: WrittenDate) -> str | None:
    """None for another date, an empty string for the same one, else the doubt."""
    if sought.year and written.year and sought.year != written.year:
        return None
    if sought.quarter != written.quarter:
        within = sought.quarter and written.year and 0 <= written.month - sought.month < 3
        return _("it is a date within that quarter") if within else None
    if sought.month == written.month and sought.day in (None, written.day):
        return _("no year is given") if sought.year and not written.year else ""
    if (written.swappable or sought.swappable) and (sought.month, sought.day) == (written.day, written.month):
        return _("either the day or the month may come first")
    return None


def compare(sought: Number, number: Number, scan: Scan, name: str = "") -> str | None:
    """None for another quantity, an empty string for the same one, else the doubt."""
    hinted = unit_of_name(name)
    if _is_share(sought, number):
        return ""
    if sought.unit and number.unit and not same_unit(sought.unit, number.unit):
        return _converted(sought.value, sought.unit, number)
    doubt = _compare_values(sought, number, scan)
    if doubt is None:
        return _converted(sought.value, hinted, number)
    if number.label and not sought.label and not _NAMES_LABEL.search(name.lower()):
        return None if sought.unit or hinted else _("it numbers a section or the like")
    if hinted and number.unit and not sought.unit and not same_unit(hinted, number.unit):
        return _("it is in {unit}, while the fact's name speaks of {other}", unit=number.unit, other=hinted)
    if sought.unit and not number.unit and abs(sought.value) < DISTINCTIVE:
        if _NOUN_FOLLOWS.match(scan.lower, number.end):
            return None
        if not any(same_unit(sought.unit, unit) for unit in _headings(number, scan)[1]):
            return doubt or _("no unit is given")
    if hinted and not sought.unit and not number.unit and _counts_something(number, scan):
        return doubt or _("it may count something other than {unit}", unit=hinted)
    return doubt


def _is_piece(number: Number, scan: Scan) -> bool:
    """The 3 of `2/3` is not three. But `45/100` is a score of 45, and `2020/21` names a year."""
    if number.is_year:
        return False
    text, start, end = scan.lower, number.start, number.end
    # After a larger number, a raised digit is more likely a footnote's mark.
    is_raised = number.value <= 10 and scan.original.startswith(tuple("⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), scan.origin(start, end)[1])
    return bool(is_raised or _JOINED_BEFORE.search(text, max(0, start - 6), start) or _JOINED_AFTER.match(text, end))


def _counts_something(number: Number, scan: Scan) -> bool:
    """A small number before a noun, as in `48 engineers`. A capital more likely begins a table's next cell."""
    noun = _NOUN_FOLLOWS.match(scan.lower, number.end)
    return bool(noun) and abs(number.value) < DISTINCTIVE and scan.text[number.end + 1].islower()


def _all_numbers(scan: Scan) -> Iterator[Number]:
    yield from scan.each_number()
    yield from scan.number_words


def _equal(one: Decimal, other: Decimal) -> bool:
    """Noise is forgiven only far behind the point, for the last digit of a long account number matters."""
    return abs(one - other) <= min(abs(one) * _NOISE, Decimal("0.001"))


def _is_share(sought: Number, number: Number) -> bool:
    """0.125 and 12.5% are one value."""
    percent, fraction = (sought, number) if sought.unit == "%" else (number, sought)
    whole = fraction.value == fraction.value.to_integral_value()
    factor = Decimal(100) if sought is percent else Decimal("0.01")
    return percent.unit == "%" and not fraction.unit and not whole and _fits(sought, number, factor)


def _compare_values(sought: Number, number: Number, scan: Scan) -> str | None:
    value, written = sought.value, number.value
    if _equal(value, written):
        return ""
    if _equal(value, -written):
        before, after = scan.lower[max(0, number.outer[0] - 40) : number.outer[0]], scan.lower[number.end :][:1]
        negative = (before.endswith("(") and after == ")") or _FALL.search(before.rpartition("\n")[2])
        return "" if value < 0 and negative else _("its sign differs")
    if number.other and _equal(value, number.other):
        return _("its separator may mark either thousands or a fraction")
    if number.scale == 1 and (scale := next((each for each in _SCALES if _fits(sought, number, each)), None)):
        if scale in _headings(number, scan)[0]:
            return ""
        above = scan.lower[max(0, number.start - _REACH) : number.start]
        return _("its scale is not beside it") if scale == sought.scale or scale in named_in(above)[0] else None
    if sought.scale == 1 < number.scale and _fits(sought, number, 1 / Decimal(number.scale)):
        return _("it is at another scale")
    factor = Decimal(1)
    if number.unit == "%" and not sought.unit and abs(value) < 1:
        factor /= 100
    elif sought.unit == "%" and not number.unit and abs(written) < 1:
        factor *= 100
    if _fits(sought, number, factor):
        # Any text may hold a 2.6, so it is not surely a count of 3.
        return (
            _("it is rounded otherwise") if sought.step == 1 and abs(value - written * factor) > abs(value) / 20 else ""
        )
    error, step = abs(value - written * factor), number.step * factor
    # `1,23 млн` for 1 234 567, or 1,615.9 for 1616.00, whose zeros may be only a format.
    coarser = step > sought.step and (number.scale > 1 or abs(value) >= 10 * step) and error <= step / 2
    padded = sought.step < 1 and not value % 1 and error <= Decimal("0.5")
    return _("it is rounded otherwise") if (coarser or padded) and error <= abs(value) / 20 else None


def _fits(sought: Number, number: Number, factor: Decimal | int) -> bool:
    """The number, times the factor, is the sought one at the sought one's precision: 6.27 is 6.3."""
    written = number.value * factor
    finer = number.step * factor < sought.step
    error = (abs(written) - abs(sought.value)) if written * sought.value > 0 else abs(written - sought.value)
    return _equal(sought.value, written) or (finer and -sought.step / 2 <= error < sought.step / 2)


def _converted(value: Decimal, unit: str | None, number: Number) -> str | None:
    ours, theirs = minutes_in(unit), minutes_in(number.unit)
    return _("it is in another unit") if ours and theirs and value * ours == number.value * theirs else None


def _headings(number: Number, scan: Scan) -> tuple[set[int], set[str]]:
    """The scales and units named for the number: on its line, atop its column, or in its table's caption."""
    start, end = line_at(scan.lower, number.start)
    headings = [scan.lower[max(start, number.start - _REACH) : min(end, number.end + _REACH)]]
    place = bisect_right(scan.tables, number.start, key=lambda table: table.start) - 1
    if place >= 0 and number.start < (table := scan.tables[place]).end:
        column = table.cell_at(number.start)[1]
        headings += [scan.lower[slice(*table.rows[0][each])] for each in (0, column) if each < len(table.rows[0])]
        headings.append(scan.lower[max(0, table.start - 200) : table.start].rstrip().rpartition("\n")[2])
    return named_in("\n".join(headings))


def _within_others(value: Decimal, scan: Scan, name: str) -> Iterator[Match]:
    """A year within a date, and a page reference for a fact that is itself a page."""
    for written in scan.dates:
        if written.year == value:
            in_words = re.search(r"[^\W\d]{3}", scan.lower[written.start : written.end])
            yield Match(written.start, written.end, "" if in_words else _("it is the year of a date"))
    if _NAMES_PAGE.search(name.lower()):
        yield from (Match(*span) for span in scan.pages if str(value) in re.findall(r"\d+", scan.lower[slice(*span)]))
