"""Words, codes and phrases: whole, in any inflection, with the numbers and dates within them in any spelling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from judge.messages import _
from judge.text.amounts import compare, compare_dates
from judge.text.dates import WrittenDate
from judge.text.numbers import Number
from judge.text.numerals import numeral
from judge.text.plain import UNSPACED
from judge.text.scans import Match, Scan
from judge.text.words import LOOKALIKES, cases, forms, is_russian

_TOKEN = re.compile(r"[^\W\d_]+(?:(?:\+\+?|#)(?!\w))?|\d+|[<>≤≥]")
_GAP = re.compile(r"[ \t\"«»“”„'()\[\]:,/|–—-]{0,5}\n?[ \"«“]{0,3}")
_JOINER = re.compile(r" ?(?:/|из|out of|of) ?| ?(?:[-–—]|до|to|по) ?")
_CODE_BEFORE = re.compile(r"(?:\w|[A-ZА-Я\d][-_]|\d[.,])\Z")
_CODE_AFTER = re.compile(r"\w|[-_][A-ZА-Я\d]")
_ARTICLE = re.compile(r"(?:the|an?) ", re.IGNORECASE)


@dataclass(frozen=True)
class _Word:
    text: str
    # What parts it from the word before, as the gold writes it.
    gap: str
    capitalised: bool
    # Part of a name, whose ending tells a woman from a man.
    proper: bool


_Element = _Word | Number | WrittenDate


def match_phrase(sought: Scan, scan: Scan, person: bool = False) -> Iterator[Match]:
    """The places where the words of `sought` stand in order."""
    elements = _elements(sought, values=True, person=person)
    if not elements or UNSPACED.search(sought.text):
        literal = re.escape(sought.lower.strip())
        yield from (Match(*found.span()) for found in re.finditer(literal, scan.lower) if literal)
        return
    seen = set()
    for attempt in (elements, _elements(sought, values=False))[: 1 + any(not isinstance(e, _Word) for e in elements)]:
        for start in _starts(attempt[0], scan):
            match = _follow(attempt, scan, start)
            if match and start not in seen and _is_whole(match, scan, literal=attempt is not elements):
                seen.add(start)
                yield match


def _elements(sought: Scan, values: bool, person: bool = False) -> list[_Element]:
    elements: list[_Element] = []
    position = 0
    # In a name, such as Игорь Сорока, a word is no number.
    is_name = sought.text.istitle() and not re.search(r"\d", sought.lower)
    starts = sought.values_at if values and not is_name else {}
    while token := _TOKEN.search(sought.text, position):
        if value := starts.get(token.start()):
            elements.append(value)
            position = _end(value)
        elif _is_article(sought.text, token.start()):
            position = token.end()
        else:
            gap = sought.text[position : token.start()]
            elements.append(_Word(token[0], gap, token[0][0].isupper(), person))
            position = token.end()
    return elements


def _is_article(text: str, position: int) -> bool:
    """The A of `Class A shares` and of `A Smith` is none."""
    article = _ARTICLE.match(text, position)
    if not article or text[position - 1 : position].strip() or not text[article.end() : article.end() + 1].isalnum():
        return False
    return article[0].islower() or len(article[0]) > 3 or (not position and text[article.end()].islower())


def _end(value: Number | WrittenDate) -> int:
    return value.outer[1] if isinstance(value, Number) else value.end


def _starts(first: _Element, scan: Scan) -> Iterator[int]:
    if not isinstance(first, _Word):
        yield from sorted(scan.values_at)
        return
    word = first.text.lower()
    for spelling in {word[0]} if first.text.isupper() else {form[:2] for form in forms(word) | cases(word)}:
        position = scan.lower.find(spelling)
        while position >= 0:
            if not scan.lower[position - 1 : position].isalpha():
                yield position
            position = scan.lower.find(spelling, position + 1)


def _follow(elements: list[_Element], scan: Scan, start: int) -> Match | None:
    position, doubt = start, ""
    for index, element in enumerate(elements):
        if index:
            position = _past_gap(element, scan, position)
            if _is_article(scan.text, position):
                position = scan.text.index(" ", position) + 1
        step = _step(element, scan, position, alone=len(elements) == 1)
        if not step:
            return None
        position, doubt = step.end, doubt or step.doubt
    return Match(start, position, doubt)


def _past_gap(element: _Element, scan: Scan, position: int) -> int:
    if isinstance(element, _Word):
        if element.gap.strip() and scan.text.startswith(element.gap.strip(), position):
            position += len(element.gap.strip())
        elif "&" in element.gap and scan.text.startswith(" & ", position):
            position += 2
    elif (joiner := _JOINER.match(scan.lower, position)) and joiner.end() in scan.values_at:
        return joiner.end()
    gap = _GAP.match(scan.text, position)
    return gap.end() if gap else position


def _step(element: _Element, scan: Scan, position: int, alone: bool) -> Match | None:
    if isinstance(element, _Word):
        token = _TOKEN.match(scan.text, position)
        doubt = _compare_words(element, token[0], alone) if token else None
        return Match(position, token.end(), doubt) if token and doubt is not None else None
    value = scan.values_at.get(position)
    if isinstance(element, Number) and isinstance(value, Number):
        # The rest of the phrase tells what is counted, so a missing unit or a label casts no doubt.
        bare = element.value == value.value and not (element.unit and value.unit)
        doubt = "" if bare else compare(element, value, scan)
    elif isinstance(element, WrittenDate) and isinstance(value, WrittenDate):
        doubt = compare_dates(element, value)
    else:
        return None
    return None if doubt is None else Match(position, _end(value), doubt)


def _compare_words(word: _Word, token: str, alone: bool) -> str | None:
    ours, theirs = word.text.lower(), token.lower()
    if word.text.isupper():
        # "IT" is not "it". In a code, a Cyrillic С is often typed for a Latin C.
        if alone and len(ours) <= 3 and token != word.text:
            return None
        return "" if ours.translate(LOOKALIKES) == theirs.translate(LOOKALIKES) or theirs in cases(ours) else None
    if ours == theirs:
        return ""
    if not word.proper and (value := numeral(ours)) is not None and value == numeral(theirs):
        return ""
    if word.proper:
        return "" if theirs in cases(ours) else None
    if word.capitalised and token[0].isupper() and alone and is_russian(ours):
        return "" if theirs in cases(ours) else None
    if not is_russian(ours) and word.capitalised and token[0].isupper():
        return None
    if theirs in cases(ours):
        return ""
    # Кузнецов is a plural of кузнец, but with a capital it is more likely another surname.
    surname = word.capitalised and token[0].isupper() and theirs.endswith(("ов", "ев")) and ours[-1] not in "ыи"
    return None if theirs not in forms(ours) else _("its ending differs") if surname else ""


def _is_whole(match: Match, scan: Scan, literal: bool) -> bool:
    """The match is no part of a longer code or number: `NS-FIN-04` of `NS-FIN-04-26`, `Aurora` of `Aurora-2`."""
    text, start, end = scan.text, match.start, match.end
    if _CODE_BEFORE.search(text, max(0, start - 2), start) or _CODE_AFTER.match(text, end):
        return False
    if text[end - 1].isdigit() and re.match(r"[.,]\d", text[end : end + 2]):
        return False
    if not literal:
        return True
    return not any(n.start < start < n.end or n.start < end < n.end for n in (*scan.numbers, *scan.number_words))
