"""People's names: in any case and order, with initials, with or without a middle name, in either alphabet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from judge.text.numerals import numeral
from judge.text.scans import Match, Scan
from judge.text.words import is_form, is_russian, sound

_CAPITALISED = r"[A-ZА-Я][^\W\d_]*(?:['-][A-ZА-Я][^\W\d_]+)*"
_PART = re.compile(_CAPITALISED)
_NAME = re.compile(rf"{_CAPITALISED}(?:(?:,? |\. ?){_CAPITALISED}){{1,2}}\.?")
_IN_TEXT = re.compile(rf"(?<![\w-]){_CAPITALISED}(?!\w|-\d)")
_NEXT = re.compile(rf"(\.? {{0,3}}|,? ?\n?|, | ?\| ?)({_CAPITALISED})(?!\w)")
_PREVIOUS = re.compile(rf"(?<![\w-])({_CAPITALISED})(\.? {{0,3}}|,? ?\n?|, | ?\| ?)\Z")
PATRONYMIC = re.compile(r"\w+(?:[ое]вич|ьич|[ое]вн|ичн|[oe]vich|[oe]vn)(?:а|у|ем|ом|е|ы|ой|a)?")
_SURNAME = re.compile(r"\w{2,}(?:[ое]ва?|[иы]на?|[сц]к(?:ий|ая)|енко|[ую]к|ян|дзе|швили)")
_ONLY_SURNAME = re.compile(r"\w{2,}(?:[ое]в(?:а|ой|у|ым|е)?|[сц]к(?:ий|ая|ой|ого|им)|енко|[oe]va?)")
# Capitalised words that stand before a surname and are no given name.
_TITLES = re.compile(
    r"mrs?|ms|miss|dr|prof|owner|manager|director|contact|by|per|only|then|the|both|ask"
    r"|владел\w+|ответствен\w+|руководител\w+|директор\w*|куратор\w*|господ\w+|госпож\w+|это|отвечает|за|у|от|для|по"
)


@dataclass(frozen=True)
class Person:
    """Lower-case parts of a name. `given` is the first name or its initial, then any middle name."""

    surname: str
    given: tuple[str, ...]

    @property
    def has_gender(self) -> bool:
        return bool(_SURNAME.fullmatch(self.surname))


def parse_person(text: str) -> Person | None:
    """Two or three capitalised words or initials, taken for a person's name."""
    if not _NAME.fullmatch(text) or text.isupper():
        return None
    parts = [part.lower() for part in _PART.findall(text)]
    first, last = parts[0], parts[-1]
    # The number in Николай II is no name, and has no initial.
    if (len(last) == 1 and not text.endswith(".")) or re.search(r" [IVX]+\Z", text):
        return None
    # Семь Холмов is no one's name. Сорока is a surname as well as a case of forty.
    if numeral(first) and first != "сорока":
        return None
    russian_order = _SURNAME.fullmatch(first) and not _SURNAME.fullmatch(last)
    russian_order = russian_order or (_ONLY_SURNAME.fullmatch(first) and not _ONLY_SURNAME.fullmatch(last))
    if len(parts) == 3 and PATRONYMIC.fullmatch(parts[1]):
        return Person(last, tuple(parts[:-1]))
    if "," in text or len(last) == 1 or russian_order or (len(parts) == 3 and PATRONYMIC.fullmatch(last)):
        return Person(first, tuple(parts[1:])) if len(first) > 1 else None
    return Person(last, tuple(parts[:-1]))


def is_title(word: str) -> bool:
    return bool(_TITLES.fullmatch(word))


def match_person(person: Person, scan: Scan) -> Iterator[Match]:
    for word in _IN_TEXT.finditer(scan.text):
        if _is(person.surname, word[0].lower()) and (match := _around(person, scan.text, *word.span())):
            yield match


def match_transliterated(name: str, scan: Scan) -> Iterator[Match]:
    """A one-word name, such as a town's, in the other alphabet."""
    for word in _IN_TEXT.finditer(scan.text):
        written = word[0].lower()
        if is_russian(written) != is_russian(name) and is_form(name, written):
            yield Match(*word.span())


@dataclass(frozen=True)
class _Neighbour:
    word: str
    start: int
    end: int
    # Parted from the word before by a comma, a cell's edge or a line break.
    apart: bool


def _neighbours(text: str, position: int, forward: bool) -> list[_Neighbour]:
    """Up to three capitalised words or initials next to the position, nearest first."""
    found: list[_Neighbour] = []
    while len(found) < 3:
        match = _NEXT.match(text, position) if forward else _PREVIOUS.search(text, max(0, position - 40), position)
        if not match:
            break
        word, gap = (2, 1) if forward else (1, 2)
        after_initial = len((found[-1].word if found else "") if forward else match[word]) == 1
        if "." in match[gap] and not after_initial:
            break
        # A lone capital with no full stop is a preposition or a pronoun: "У Ветровой", "I".
        if len(match[word]) == 1 and not forward and "." not in match[gap] and match[word] in "УСКОВАИЯIA":
            break
        found.append(_Neighbour(match[word].lower(), *match.span(word), bool(match[gap].strip(". "))))
        position = match.end() if forward else match.start()
    return found


def _around(person: Person, text: str, start: int, end: int) -> Match | None:
    before, after = _neighbours(text, start, forward=False), _neighbours(text, end, forward=True)
    for count in (2, 1):
        words = [each.word for each in reversed(before[:count])]
        if len(words) == count and "," not in text[before[count - 1].start : start] and _fits(person, words):
            # In "А. И. Ветрова" the second initial is not the first name's.
            if count == 1 and len(words[0]) == 1 and before[1:] and len(before[1].word) == 1 and not before[1].apart:
                return None
            return Match(before[count - 1].start, end)
    # In "Ольга Ветрова, Ирина Соколова" each name already has its other half.
    someone_else = bool(before) and not before[0].apart and not is_title(before[0].word)
    joined = after[:1] + [each for each in after[1:2] if not each.apart]
    words = [each.word for each in joined]
    if joined and not (someone_else and joined[0].apart):
        if _fits(person, words, surname_first=True):
            return Match(start, joined[-1].end)
        # A capitalised word after the first name may be anything, unless it is plainly a patronymic or a surname.
        plain = not joined[0].apart and len(words[-1]) > 1 and not PATRONYMIC.fullmatch(words[-1])
        if plain and not _ONLY_SURNAME.fullmatch(words[-1]) and _fits(person, words[:1]):
            return Match(start, joined[0].end)
    return None


def _fits(person: Person, words: list[str], surname_first: bool = False) -> bool:
    """The written first name and middle name are the person's, as far as both are known."""
    if len(words) == 2 and len(person.given) == 1:
        middle = words[1]
        plain_english = not surname_first and not is_russian(middle) and len(words[0]) > 1
        if len(middle) > 1 and not PATRONYMIC.fullmatch(middle) and not plain_english:
            return False
    return all(_is_given(name, word) for name, word in zip(person.given, words, strict=False))


def _is_given(name: str, word: str) -> bool:
    if len(name) == 1 or len(word) == 1:
        return name[0] == word[0] or (is_russian(name) != is_russian(word) and sound(name)[:1] == sound(word)[:1])
    return _is(name, word) or _is(name.replace("ья", "ия"), word) or _is(name.replace("ия", "ья"), word)


def _is(name: str, word: str) -> bool:
    if is_russian(name) == is_russian(word) and name[0] != word[0]:
        return False
    ours, theirs = name.split("-"), word.split("-")
    return len(ours) == len(theirs) and all(map(is_form, ours, theirs))
