"""Finding a value in a text, however the writer spelled it."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache

from judge.messages import _
from judge.text.amounts import DISTINCTIVE, match_date, match_number
from judge.text.dates import WrittenDate
from judge.text.languages import detect_language, evident_language
from judge.text.names import match_person, match_transliterated, parse_person
from judge.text.numbers import Number
from judge.text.phrases import match_phrase
from judge.text.scans import Match, Scan
from judge.text.units import CURRENCIES, named_in

Value = str | int | float | date

_DENIED = _("it is denied")
_STRUCK = _("it is struck through")
_STRIKE = re.compile(r"(?<!~)~~(?!~)(?:[^~\n]|\n(?!\n)|~(?!~))++~~|<(s|del|strike)>[^<]++</\1>")
_DENIAL = re.compile(r"(?:\bне|\bnot|n't) [\"«“€$£]?\Z")
_DATE_TAIL = re.compile(r"(?: ?(?:г|года?)| 00:00:00)?\.?")
_SEQUEL = re.compile(r" (?:Plus|Prime|Pro|Max|Lite|Next|North|South|East|West|Плюс|Прайм|I{2,3}|2\.0)\b")
_CODE = re.compile(r"(?=.*\d)(?:[^a-zа-я]+|(?!\d+[a-zа-я]+$)[\w./-]+)")
_STANDARD = re.compile(r"(iso|iec|гост)(?:/iec| р)? ?(\d+(?:\.\d+)*)")
_SCALE_WORDS = {10**3: "thousand", 10**6: "million", 10**9: "billion"}
_QUESTION = 500  # characters at either end of a prompt; between them may lie a document with scales of its own
_SCORE = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:/|из|out of) ?(?:5|10|100)")


@dataclass(frozen=True)
class Hit:
    """`quote` is `text[start:end]`. `doubt` says why this may not be the value, and is empty where it surely is."""

    start: int
    end: int
    quote: str
    doubt: str = ""

    @property
    def denied(self) -> bool:
        """The value is there, struck through or straight after a "not"."""
        return self.doubt in (_DENIED, _STRUCK)


class Haystack:
    """A text to seek values in. `language` settles numbers that can be read two ways, such as `1,275`.

    >>> Haystack("Лимит: €275 тыс., за Ириной Ветровой").find("Ирина Ветрова").quote
    'Ириной Ветровой'
    """

    def __init__(self, text: str, language: str | None = None) -> None:
        self.text = text
        self.language = language or detect_language(text)

    @cached_property
    def scan(self) -> Scan:
        return Scan(self.text, self.language)

    @cached_property
    def _strikes(self) -> list[int]:
        """Where each struck-through stretch starts and ends, in turn."""
        marked = "~~" in self.text or "</" in self.text
        return [edge for found in _STRIKE.finditer(self.text) for edge in found.span()] if marked else []

    def find(self, value: Value) -> Hit | None:
        """The first place where the value surely stands."""
        return next((hit for hit in self.mentions(value) if not hit.doubt), None)

    def mentions(self, value: Value, name: str = "", language: str | None = None) -> Iterator[Hit]:
        """Every place where the value stands or may stand.

        `name` is the fact's own, which may tell its unit. `language` is the one that the value was written in.
        """
        scan, seen = self.scan, set()
        for start, end, doubt in _matches(read_value(value, language or self.language), scan, name):
            if not doubt and _DENIAL.search(scan.lower, max(0, start - 6), start):
                doubt = _DENIED
            if not doubt and bisect_right(self._strikes, scan.origin(start, end)[0]) % 2:
                doubt = _STRUCK
            if (start, bool(doubt)) not in seen:
                seen.add((start, bool(doubt)))
                start, end = scan.origin(start, end)
                yield Hit(start, end, self.text[start:end], doubt)

    def around(self, hit: Hit, reach: int = 50) -> str:
        """The hit with some words of its line on either side."""
        before, after = self.text[max(0, hit.start - reach) : hit.start], self.text[hit.end : hit.end + reach]
        if "\n" in before:
            before = before.rpartition("\n")[2]
        elif hit.start > reach:
            before = "…" + before.split(" ", 1)[-1]
        if "\n" in after:
            after = after.partition("\n")[0]
        elif hit.end + reach < len(self.text):
            after = after.rsplit(" ", 1)[0] + "…"
        return " ".join((before + hit.quote + after).split())


def is_common(value: Value) -> bool:
    """Whether the value is a small whole number, which any text may hold by chance."""
    sought = read_value(value, "en")
    return isinstance(sought, Number) and abs(sought.value) < DISTINCTIVE and not sought.value % 1


def is_exact(value: Value, language: str | None = None) -> bool:
    """Whether the value is a number, a date or a code, which no paraphrase can stand for."""
    sought = read_value(value, language or "en")
    return not isinstance(sought, Scan) or bool(_CODE.fullmatch(sought.text))


def is_wording(value: Value) -> bool:
    """Whether the value is ordinary words, which could be put otherwise, and no figure, name or code."""
    sought = read_value(value, "en")
    return isinstance(sought, Scan) and not re.search(r"\d", sought.text) and not sought.text.istitle()


def scaled(value: Value, prompt: str, language: str | None) -> list[str]:
    """A bare number at each scale that the question names, as `2140` is `2140 million` "in USD millions"."""
    sought = read_value(value, language or "en")
    if not isinstance(sought, Number) or sought.scale > 1 or sought.unit not in (None, *CURRENCIES):
        return []
    question = prompt if len(prompt) <= 2 * _QUESTION else f"{prompt[:_QUESTION]}\n{prompt[-_QUESTION:]}"
    scales = named_in(question.lower())[0]
    return [f"{sought.value.normalize():f} {word}" for scale, word in _SCALE_WORDS.items() if scale in scales]


def trace(value: Value, language: str | None) -> str:
    """A pattern that nearly every spelling of the value matches, for passing over pages without reading them."""
    sought = read_value(value, language or "en")
    if isinstance(sought, Number):
        digits = "".join(map(str, sought.value.normalize().as_tuple().digits))
        return r"[\s.,']?".join(digits[:3]) if abs(sought.value) >= DISTINCTIVE else ""
    if isinstance(sought, WrittenDate):
        return str(sought.year or "")[2:]
    return max(re.findall(r"[^\W_]+", sought.lower), key=len, default="")[:3].replace("е", "[её]")


@lru_cache(maxsize=4096, typed=True)
def read_value(value: Value, language: str) -> Number | WrittenDate | Scan:
    """What a gold value is: one number, one date, or words."""
    if isinstance(value, date):
        return WrittenDate(0, 0, value.year, value.month, value.day)
    if isinstance(value, bool) or (isinstance(value, float) and not math.isfinite(value)):
        value = str(value)
    if not isinstance(value, str):
        exact = Decimal(str(value))
        return Number(0, 0, (0, 0), exact, Decimal(1).scaleb(min(0, int(exact.normalize().as_tuple().exponent))))
    scan = Scan(" ".join(value.split()), evident_language(value) or language)
    if len(scan.dates) == 1 and not scan.dates[0].start and _DATE_TAIL.fullmatch(scan.lower, scan.dates[0].end):
        return scan.dates[0]
    for number in (scan.numbers or scan.number_words)[:1]:
        if not number.outer[0] and scan.lower[number.outer[1] :] in ("", "."):
            # Nobody puts `275,000` on a card to mean 275.
            return replace(number, value=number.other) if number.other and not number.other % 1000 else number
    return scan


def _matches(sought: Number | WrittenDate | Scan, scan: Scan, name: str) -> Iterator[Match]:
    if isinstance(sought, Number):
        yield from match_number(sought, scan, name)
    elif isinstance(sought, WrittenDate):
        yield from match_date(sought, scan)
    else:
        person = parse_person(sought.text)
        if person:
            yield from match_person(person, scan)
        for match in match_phrase(sought, scan, person=bool(person and person.has_gender)):
            longer = not match.doubt and sought.text.istitle() and _SEQUEL.match(scan.text, match.end)
            yield match._replace(doubt=_("it may be the beginning of another name")) if longer else match
        if standard := _STANDARD.fullmatch(sought.lower):
            yield from _match_standard(standard[1], standard[2], scan)
        if sought.text.isalpha() and sought.text.istitle():
            yield from match_transliterated(sought.lower, scan)
        if _SCORE.fullmatch(sought.lower) and sought.numbers:
            for start, end, _doubt in match_number(sought.numbers[0], scan, name):
                if not re.match(r" ?(?:/|из|out of) ?\d", scan.lower[end : end + 10]):
                    yield Match(start, end, _("the scale of the score is not given"))


def _match_standard(body: str, number: str, scan: Scan) -> Iterator[Match]:
    """A standard keeps its identity with a second publisher or its year: `ISO/IEC 27001`, `ГОСТ 7.32-2017`."""
    pattern = rf"\b{body}(?:/[a-z]{{2,4}})*( р)? ?{re.escape(number)}(?:[-–:](?:19|20)?\d\d)?(?!\w|[.-]\d)"
    for found in re.finditer(pattern, scan.lower):
        yield Match(*found.span(), _("it may be another standard of the same number") if found[1] else "")
