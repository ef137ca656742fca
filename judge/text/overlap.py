"""The share of a gold answer's words that a text has: token recall, with Russian inflection and English plurals.

Half is enough, but a near miss does not pass: a word counts for nothing inside another name, a figure cannot be
replaced by another, and a negation can be neither dropped nor put before a word.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.text.amounts import match_date, match_number
from judge.text.dates import WrittenDate
from judge.text.haystack import Haystack, Hit
from judge.text.languages import evident_language
from judge.text.names import PATRONYMIC, is_title
from judge.text.numbers import Number
from judge.text.phrases import match_phrase
from judge.text.plain import UNSPACED
from judge.text.scans import Scan
from judge.text.words import cases, forms

# In a longer text, words meet by chance: there more than half must stand within _REACH characters.
_SHORT_TEXT, _REACH = 2000, 100
# A longer gold can be put in so many ways that its words say little.
_MOST_WORDS = 20
_STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())
_WORD = re.compile(rf"{UNSPACED.pattern}|(?<!\w)(?<!\d-)[^\W\d_]++(?!-\d)")
_CODE = re.compile(r"(?<![\w-])(?:(?<![.+])[\w.+-]++@[\w-]+(?:\.[\w-]+)+|(?=[\w-]*\d)[^\W\d_][\w-]*(?:\.\d+)*)")
_CAPITALISED = r"[A-ZА-Я][^\W\d_]*+"
_NAME = re.compile(rf"(?<!\w){_CAPITALISED}(?:(?:[ -]|(?<=\b\w)\. ?){_CAPITALISED})+")
_NEGATION = re.compile(r"\b(?:not?|never|cannot|without|не|нет|нельзя|без)\b|n't\b")

Figure = Number | WrittenDate | Scan


@dataclass(frozen=True)
class Overlap:
    """`found` of the gold's `total` words stand at `hit`. `rival` is a name or figure given in place of the gold's."""

    found: int
    total: int
    hit: Hit | None = None
    rival: str = ""
    is_enough: bool = False

    @property
    def share(self) -> float:
        return self.found / self.total if self.total else 0

    @property
    def is_too_long(self) -> bool:
        return self.total > _MOST_WORDS


def word_overlap(gold: str, text: Haystack, question: str = "") -> Overlap:
    """Words of the `question` are left out of the gold, as an answer may repeat them and know nothing.

    >>> found = word_overlap("The author is Leo Tolstoy", Haystack("Tolstoy wrote it."), "Who is the author?")
    >>> found.found, found.total, found.is_enough
    (1, 2, True)
    """
    ours, scan = Scan(gold, evident_language(gold) or text.language), text.scan
    asked = Scan(question, ours.language)
    words, figures = _terms(ours)
    new_words = [word for word in words if word.isdisjoint(_WORD.findall(asked.lower))]
    new_figures = [figure for figure in figures if not any(_places(figure, asked))]
    if new_words or new_figures:
        words, figures = new_words, new_figures

    others = list(_other_names(ours, scan, asked))
    taken = {position for name in others for position in range(*name.span())}
    if not _NEGATION.search(ours.lower):
        taken |= {negation.end() + 1 for negation in _NEGATION.finditer(scan.lower)}
    term_of = {form: term for term, word in enumerate(words) for form in word}
    places = [
        (*found.span(), term_of[found[0]])
        for found in _WORD.finditer(scan.lower)
        if found[0] in term_of and found.start() not in taken
    ]
    places += [(*span, term) for term, figure in enumerate(figures, len(words)) for span in _places(figure, scan)]
    is_short = len(scan.text) <= _SHORT_TEXT
    places = _densest(sorted(places), _SHORT_TEXT if is_short else _REACH + len(gold))
    terms, total = {term for *_span, term in places}, len(words) + len(figures)
    lacks_figure = not terms.issuperset(range(len(words), total))
    rival = _other_figure(ours, scan, asked) if lacks_figure and terms else ""
    is_most = 2 * len(terms) > total or (2 * len(terms) == total and is_short and not lacks_figure)
    drops_negation = _NEGATION.search(ours.lower) and not _NEGATION.search(scan.lower) and len(terms) < total
    is_enough = bool(terms) and is_most and not rival and not drops_negation
    if others and not is_enough:
        rival = rival or scan.text[slice(*others[0].span())]
    if not terms:
        return Overlap(0, total, rival=rival)
    start, end = scan.origin(*places[0][:2])
    return Overlap(len(terms), total, Hit(start, end, text.text[start:end]), rival, is_enough)


def _terms(gold: Scan) -> tuple[list[frozenset[str]], list[Figure]]:
    """Each word with its forms, and the numbers, dates and codes."""
    figures: list[Figure] = [*gold.dates, *gold.numbers]
    spans = [(each.start, each.end) for each in gold.dates] + [each.outer for each in gold.numbers]
    for code in _CODE.finditer(gold.text):
        if not any(low <= code.start() < high for low, high in spans):
            figures.append(Scan(code[0], gold.language))
            spans.append(code.span())
    if not gold.text.istitle():  # In a name, such as Игорь Сорока, a word is no number.
        figures += gold.number_words
        spans += [each.outer for each in gold.number_words]
    words = [word[0] for word in _WORD.finditer(gold.text) if not any(a <= word.start() < b for a, b in spans)]
    kept = (word for word in _content(words) if not (len(words) == 3 and PATRONYMIC.fullmatch(word)))
    return list(dict.fromkeys(_forms(word, gold) for word in kept)), figures


def _content(words: list[str]) -> list[str]:
    """In lower case, without stop words. The A of `Class A` is none."""
    return [word.lower() for n, word in enumerate(words) if word.lower() not in _STOP_WORDS or (n and word.isupper())]


def _forms(word: str, gold: Scan) -> frozenset[str]:
    """A name keeps its gender and number: Ветров is no form of Ветрова."""
    return cases(word) if gold.text.istitle() and len(cases(word)) > 1 else forms(word)


def _places(figure: Figure, scan: Scan) -> Iterator[tuple[int, int]]:
    if isinstance(figure, Number):
        matches = match_number(figure, scan, "")
    else:
        matches = match_date(figure, scan) if isinstance(figure, WrittenDate) else match_phrase(figure, scan)
    return ((match.start, match.end) for match in matches if not match.doubt)


def _other_names(gold: Scan, scan: Scan, asked: Scan) -> Iterator[re.Match[str]]:
    """Names that share a word with one of the gold's, while each has a word that the other lacks."""
    known = {form for word in _WORD.findall(gold.lower) for form in _forms(word, gold)}
    known |= {word[0] for word in _WORD.findall(gold.lower) if word.strip("ivx")}  # A Roman numeral has no initial.
    known |= {word for word in _STOP_WORDS if len(word) > 1} | set(_WORD.findall(asked.lower))
    ours = [
        [_forms(word, gold) for word in _content(_WORD.findall(name))]
        for name in _NAME.findall(_with_capitals(gold.text))
    ]
    for name in _NAME.finditer(_with_capitals(scan.text)) if ours else ():
        words = set(_WORD.findall(name[0].lower()))
        is_other = not all(map(is_title, words - known))
        if is_other and any(len({word.isdisjoint(words) for word in each}) == 2 for each in ours):
            yield name


def _with_capitals(text: str) -> str:
    """A few words with no capital at all may be a name."""
    return text.title() if text.islower() and len(text.split()) <= 3 else text


def _other_figure(gold: Scan, scan: Scan, asked: Scan) -> str:
    """A figure of the text that is neither the gold's nor the question's."""
    for figure in _terms(scan)[1]:
        if not any(_places(figure, gold)) and not any(_places(figure, asked)):
            return figure.text if isinstance(figure, Scan) else scan.text[figure.start : figure.end]
    return ""


def _densest(places: list[tuple[int, int, int]], reach: int) -> list[tuple[int, int, int]]:
    """The first stretch of at most `reach` characters that has the most different terms."""
    inside: Counter[int] = Counter()
    most, best, first = 0, slice(0), 0
    for last, (start, _end, term) in enumerate(places):
        inside[term] += 1
        while start - places[first][0] > reach:
            inside -= Counter([places[first][2]])
            first += 1
        if len(inside) > most:
            most, best = len(inside), slice(first, last + 1)
    return places[best]
