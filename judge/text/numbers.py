"""Reading the numbers of a text, each with its sign, scale and unit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from judge.text.layout import Span
from judge.text.numerals import find_numerals
from judge.text.plain import Plain
from judge.text.units import CURRENCIES, scale_at, unit_at

_DIGITS = re.compile(
    r"(?=[\d.])(?:[1-9]\d{0,2}(?: \d{3})+(?!\d|,\d{3}\b)(?:[.,]\d+)?|\d+(?:[.,']\d+)*(?:e[-+]\d\d?\b)?"
    r"|(?<![\w.)\]\0])\.\d+)"
)
_GROUPS = re.compile(r"[1-9]\d{0,2}(?:([ ,.'])\d{3})(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_DECIMAL = re.compile(r"(?:0|[1-9]\d*)?(?:[.,]\d+)?(?:e[-+]\d+)?")
_BEFORE = re.compile(
    r"(?=[-–−€$£₽мmeurgcp])(?:(?P<minus>(?<![^\s(\[|=:~≈])[-–−]|\bминус |\bminus )?"
    r"(?P<currency>[€$£₽]|\b(?:eur|usd|rub|gbp|cny|pln|chf))? ?(?P<inner>(?<=[€$£₽])[-−])?)$"
)
_LABEL = re.compile(
    r"(?:[§№#]|\b(?:пп?|ст|гл|табл|рис|разд|прил|no|sec|fig|art)\.|\b(?:раздел|пункт|таблиц|рисун[ок]|приложени|глав"
    r"|стать)[а-я]{0,2}|\b(?:section|clause|table|figure|appendix|annex|chapter|article)) ?$"
)
_SPELLED_OUT = re.compile(r" \([a-zа-я -]{3,120}\)(?= )")
_CASE_ENDING = re.compile(r"-?(?:ти|ми|ух|ех|х|й|я|е|м|го|ой|ый|ое|ого|ом|ю|st|nd|rd|th)\b")
_RANGE = re.compile(r" ?[-–—] ?| (?:до|to|и|and|или|or) ")
_TO_CODE = re.compile(r"[-_]?[A-ZА-Я]|[^\W\d]+\d|_")
_CHAIN = re.compile(r"(?=\d)(?<![\d.,])(?<!\d )\d++(?:(?:[-/]\d++){2,}|-\d++(?![.,]\d| \d{3}))")
# A raised power reaches the plain text in square brackets, as a footnote's mark does.
_POWER = re.compile(r" ?(?:[×x·*]|\\times|\\cdot) ?10(?:\^(\d\d?)|\^\{(\d\d?)\}|\[(\d\d?)\])")
_LONGEST = 40


@dataclass(slots=True)
class Number:
    """`start` and `end` bound the digits and the scale; `outer` takes in the currency and the unit too."""

    start: int
    end: int
    outer: Span
    value: Decimal
    # The size of the last digit written: 10 000 for `0,27 млн`.
    step: Decimal = Decimal(1)
    scale: int = 1
    unit: str | None = None
    # The reading that the text's language speaks against, where a writer may yet have meant it.
    other: Decimal | None = None
    # `раздел 4`, `Table 2`.
    label: bool = False

    @property
    def is_year(self) -> bool:
        return self.outer[1] - self.outer[0] in (0, 4) and 1000 <= self.value < 2100 and not self.value % 1


def find_numbers(plain: Plain, language: str, skipped: Iterable[Span]) -> Iterator[Number]:
    """The numbers in figures outside the skipped stretches. Each is held back until the next, which may change it."""
    lower = _blanked(plain.lower, skipped)
    lower = _CHAIN.sub(lambda chain: chain[0] if _is_range(chain[0]) else "\0" * len(chain[0]), lower)
    previous = None
    for start, end in _runs(lower):
        number = _number(plain.text, lower, start, end, previous.outer[1] if previous else 0, language)
        if number and not (previous and _joined(previous, number, lower)):
            if previous:
                yield previous
            previous = number
    if previous:
        yield previous


def find_number_words(plain: Plain) -> list[Number]:
    """The numbers in words. A lone `one` is more often an article or a pronoun, so it counts only with a unit."""
    numbers = []
    for start, end, value in find_numerals(plain.lower):
        unit, after = _unit_after(plain.lower, end + plain.lower.startswith(")", end))
        if value != 1 or unit or plain.lower.strip(" .\n") == plain.lower[start:end]:
            numbers.append(Number(start, end, (start, after), value, unit=unit))
    return numbers


def _blanked(text: str, spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += text[position:start], "\0" * (end - start)
            position = end
    return "".join(pieces) + text[position:]


def _is_range(chain: str) -> bool:
    """`24-36` is a range, while `36-21` and `123-45-67` are codes."""
    low, _, high = chain.partition("-")
    return len(chain) < _LONGEST and low.isdecimal() and high.isdecimal() and int(low) < int(high) and high[0] != "0"


def _runs(lower: str) -> Iterator[Span]:
    for run in _DIGITS.finditer(lower):
        if run[0].count(",") > 1 and not _GROUPS.fullmatch(run[0]):
            # A list with no spaces: 12,24,36.
            yield from ((run.start() + item.start(), run.start() + item.end()) for item in re.finditer("[^,]+", run[0]))
        else:
            yield run.span()


def _number(text: str, lower: str, start: int, end: int, free: int, language: str) -> Number | None:
    digits = lower[start:end]
    if len(digits) > _LONGEST:
        return None
    window = max(free, start - 12)
    before = _BEFORE.search(lower, window, start) if lower[window:start].strip() else None
    sign = currency = None
    if before:
        currency = before["currency"] and unit_at(before["currency"], 0)
        # A dash with a space after it is punctuation.
        sign = before["inner"] or (before["minus"] and (currency or before.end("minus") == start))
    scale, stop = _scale_after(text, lower, end, bool(currency))
    unit, after = _unit_after(lower, stop)
    if after == end and _TO_CODE.match(text, end):
        return None
    unit = unit or (currency[0] if currency else None)
    readings = _readings(digits, language, money=unit in CURRENCIES and scale == 1)
    if not readings:
        return None
    factor = -scale if sign else scale
    step = Decimal(scale).scaleb(int(readings[0].as_tuple().exponent))
    outer = before.start() if before and (sign or currency) else start
    label = not unit and scale == 1 and " " not in digits and bool(_LABEL.search(lower, window, start))
    other = readings[1] * factor if len(readings) > 1 and scale == 1 else None
    first = outer if sign and not currency else start
    return Number(first, stop, (outer, after), readings[0] * factor, step, scale, unit, other, label)


def _readings(digits: str, language: str, money: bool) -> list[Decimal]:
    """What the digits mean, and then what else they may mean."""
    grouped = _GROUPS.fullmatch(digits)
    if not grouped:
        return [Decimal(digits.replace(",", "."))] if _DECIMAL.fullmatch(digits) else []
    mark, fraction = grouped.groups()
    whole = (digits[: -len(fraction) - 1] if fraction else digits).replace(mark, "")
    thousands = Decimal(f"{whole}.{fraction}" if fraction else whole)
    if fraction or mark in " '" or digits.count(mark) > 1:
        return [thousands]
    round_sum = digits.endswith("000")
    # No sum of money has three zeros after the point, in any language.
    if (mark == "," and language == "en") or (money and round_sum):
        return [thousands]
    decimal = Decimal(digits.replace(",", "."))
    return [decimal, thousands] if money or round_sum or (mark == "." and language == "ru") else [decimal]


def _scale_after(text: str, lower: str, end: int, money: bool) -> tuple[int, int]:
    if power := _POWER.match(text, end):
        return 10 ** int(power[power.lastindex or 0]), power.end()
    spelled = _SPELLED_OUT.match(lower, end)
    start = spelled.end() if spelled else end
    start += lower[start : start + 1] == " "
    found = scale_at(lower, start)
    if not found:
        return 1, end
    factor, stop = found
    if lower[start:stop] in ("тыс", "т", "млн", "млрд") and lower.startswith(".", stop):
        # The full stop is the abbreviation's own unless it ends the sentence.
        return factor, stop + (not text[stop + 2 : stop + 3].istitle() or bool(unit_at(lower, stop + 2)))
    if stop - start == 1 or lower[start:stop] == "mm":
        # `5 m` is metres, `5 к` a preposition and `36b` a code, unless it is money that is counted.
        money = money or _unit_after(lower, stop)[0] in CURRENCIES
        if not money and not (start == end and text[start:stop] in ("k", "K", "к", "К", "M", "B")):
            return 1, end
    return factor, stop


def _unit_after(lower: str, end: int) -> tuple[str | None, int]:
    start = end
    if filler := _CASE_ENDING.match(lower, end) or _SPELLED_OUT.match(lower, end):
        start = filler.end()
    found = unit_at(lower, start + (lower[start : start + 1] in (" ", "-")))
    # In "36 €275,000" the sign belongs to the second number.
    if found and not (lower[found[1] - 1] in "€$£" and lower[found[1] : found[1] + 1].isdigit()):
        return found
    return None, end


def _joined(previous: Number, number: Number, lower: str) -> bool:
    """Add `275 тыс.` to the `1 млн` before it. In `250–275 тыс. EUR`, hand the scale and the unit back."""
    if previous.unit and not number.scale > previous.scale == 1:
        return False
    gap = lower[previous.outer[1] : number.outer[0]]
    if gap == " " and previous.scale > number.scale > 1 and 0 < number.value < previous.scale:
        previous.value += number.value.copy_sign(previous.value)
        previous.end, previous.outer = number.end, (previous.outer[0], number.outer[1])
        previous.step, previous.scale, previous.unit = number.step, number.scale, number.unit
        return True
    open_ended = previous.outer[1] == previous.end and not previous.label
    if open_ended and _RANGE.fullmatch(gap) and previous.value * (number.scale // previous.scale) < number.value:
        if previous.scale == 1:
            previous.value *= number.scale
            previous.step *= number.scale
            previous.scale = number.scale
        number.unit = number.unit or previous.unit
        previous.unit = previous.unit or number.unit
    return False
