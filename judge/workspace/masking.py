"""Hide the tested product's name from a judge or a blind expert, and leave the rest of the work as it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from pathlib import PurePosixPath
from typing import Any, Literal

from judge.messages import _
from judge.text import russian_analyser

MASK = _("[product]")
# How many times the English word list must have seen a word for it to be common: it has `copilot` 924 times.
COMMON = 2000
# A shorter name would turn up inside other words by chance.
SHORTEST_INSIDE_A_WORD = 6

Standing = Literal["name", "label", "rival"]

# What runs get called when they are not named after a product. These are never masked.
_PLAIN_WORD = re.compile(
    r"after|bad|base|baseline|before|candidate|chat|control|current|default|demo|draft|final|first|gold|good|human"
    r"|last|latest|main|model|new|old|people|product|reference|results?|run|sample|second|test|the|trial|v?\d+|\w"
    r"|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?|(nov|dec)(ember)?"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day"
)
_EDITION = "max|pro|plus|ultra|lite|mini|nano|free|turbo|flash|preview|sonnet|opus|haiku|ai|ии|макс|про|плюс|лайт"
_ADDITION = re.compile(rf"{_PLAIN_WORD.pattern}|{_EDITION}|v?\d[\w.]*")
_VERSION = r"v?\d{1,2}(?:\.\d{1,2})*[a-z]?"
# After a space only what is plainly an edition goes with the name: "GigaChat 15 марта" keeps its date.
_TAIL = (
    rf"(?:[_-]?(?:{_EDITION}|{_VERSION})(?-i:(?![a-zа-яё\d]))"
    rf"| (?-i:(?=[A-ZА-Я]))(?:{_EDITION})\b"
    rf"| {_VERSION}(?=[ -](?-i:(?=[A-ZА-Я]))(?:{_EDITION})\b|[.,;)]?(?:\n|$)|[.,;)] ))*"
)
_WORD_OF_A_NAME = re.compile(r"[A-ZА-ЯЁ]?[a-zа-яё]{3,}(?=[A-ZА-ЯЁ])|[^\W\d_]+|\d+")
_LETTERS_BEFORE, _LETTERS_AFTER = re.compile(r"[^\W\d_]*$"), re.compile(r"[^\W\d_]*")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"([А-ЯЁ][а-яё]+)[ \xa0]$"), re.compile(r"[ \xa0]([A-ZА-ЯЁ][a-zа-яё]+)")


@dataclass(frozen=True)
class Masker:
    """Called with a text, it masks a product's names: inflected, and with or without an edition.

    `labels`, such as a run's name, may or may not name the product. `rivals` are the names of other products.
    A name that stands in `subject`, the task's own wording, is what the task is about, and stays.
    """

    names: tuple[str, ...] = ()
    subject: str = ""
    labels: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    swaps: tuple[tuple[str, str], ...] = ()  # exact texts, each with what stands in its place
    mask: str = MASK

    def __call__(self, text: str) -> str:
        if swaps := dict(self.swaps):
            exact = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
            text = re.sub(exact, lambda match: swaps[match[0]], text)
        for pattern, standing in self._sought:
            text = pattern.sub(partial(_replacement, standing, self.mask), text)
        return text

    def renaming(self, files: Iterable[tuple[str, str]], places: Iterable[str] = ()) -> "Masker":
        """One that also hides the run's folders, and calls files by neutral names, which `files` pairs with theirs."""
        swaps = dict.fromkeys(places, "[run]")
        for real, neutral in files:
            path = PurePosixPath(real)
            # A name that the task asked for is the same for every product, and a bare word may be any word.
            swaps |= {name: neutral for name in (real, path.name) if path.suffix and name not in self.subject}
        return replace(self, swaps=(*self.swaps, *swaps.items()))

    @cached_property
    def _sought(self) -> list[tuple[re.Pattern[str], Standing]]:
        return [
            (pattern, standing)
            for pattern, standing in _forms(self.names, self.labels, self.rivals)
            if not any(_is_product(match, "name") for match in pattern.finditer(self.subject))
        ]


def neutral_file_name(real: str, stem: str) -> str:
    """A product can be known by the way that it names its files, so only a plain suffix is kept."""
    suffix = PurePosixPath(real).suffix.lower()
    return stem + (suffix if re.fullmatch(r"\.[a-z0-9]{1,4}", suffix) else "")


def _replacement(standing: Standing, mask: str, match: re.Match[str]) -> str:
    return mask if _is_product(match, standing) else match[0]


@lru_cache(maxsize=256)
def _forms(
    names: tuple[str, ...], labels: tuple[str, ...], rivals: tuple[str, ...]
) -> list[tuple[re.Pattern[str], Standing]]:
    """Each name whole, without its vendor, and without its edition; the longest first."""
    found: dict[tuple[str, ...], Standing] = {}
    groups: dict[Standing, tuple[str, ...]] = {"name": names, "label": labels, "rival": rivals}
    for standing, group in groups.items():
        for form in (form for name in group for form in (name, name.rpartition("/")[2])):
            pieces = re.split(r"[\s_-]+", form.strip())
            while len(pieces) > 1 and _ADDITION.fullmatch(pieces[-1].lower()):
                pieces.pop()
            for spelling in (form, " ".join(pieces)):
                found.setdefault(tuple(word.lower() for word in _WORD_OF_A_NAME.findall(spelling)), standing)
    return [
        (re.compile("(" + r"[ \xa0_./-]?".join(map(_inflected, words)) + ")" + _TAIL, re.IGNORECASE), standing)
        for words, standing in sorted(found.items(), key=lambda each: (-len("".join(each[0])), each[0]))
        if sum(map(str.isalpha, "".join(words))) >= 3 and not all(map(_PLAIN_WORD.fullmatch, words))
    ]


def _inflected(word: str) -> str:
    if len(word) < 4 or not re.fullmatch("[а-яё]+", word):
        return re.escape(word)
    stem = re.sub("[её]", "[её]", word[:-1] if word[-1] in "аяйь" else word)
    return f"{stem}(?:ой|ом|ей|ем|ою|[аеиуыюяйь])?"


def _is_product(match: re.Match[str], standing: Standing) -> bool:
    """A coined name always is. A common word is only where it is a declared name, and is written as one."""
    name, (start, end) = match[1], match.span()
    before, after = match.string[max(start - 40, 0) : start], match.string[end : end + 40]
    head, tail = _letters(_LETTERS_BEFORE, before), _letters(_LETTERS_AFTER, after)
    starts = not head or (head[-1].islower() and name[0].isupper())
    ends = not tail or (not match[0][-1].isupper() and tail[0].isupper())
    spelled = [word.lower() for word in re.findall(r"[^\W\d_]+", name)]
    if not all(map(_is_word, spelled)):
        whole = (head + match[0] + tail).lower()
        return (starts and ends) or (len(name) >= SHORTEST_INSIDE_A_WORD and not _is_word(whole))
    is_common = all(map(_is_common, spelled))
    if not (starts and ends) or (is_common and standing != "name"):
        return False
    if match[0] != name or before.endswith("_") or re.match(r"_|\.[a-z]", after):  # An edition, a file or an address.
        return True
    if is_common and name[0].islower():
        return False
    previous, following = _WORD_BEFORE.search(before), _WORD_AFTER.match(after)
    if _may_be(spelled[-1], "Name"):
        beside = [found[1].lower() for found in (previous, following) if found]
        return standing != "rival" and not any(_may_be(word, "Surn", "Patr") for word in beside)
    return not (standing == "rival" and following)


def _letters(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.search(text)) else ""


def _is_word(word: str) -> bool:
    return word in _english() if word.isascii() else bool(russian_analyser().word_is_known(word))


def _is_common(word: str) -> bool:
    if word.isascii():
        return bool(max(_english()[word], _english()[word.removesuffix("s")]) >= COMMON)
    return not _may_be(word, "Name", "Surn", "Orgn", "Trad")


def _may_be(word: str, *kinds: str) -> bool:
    return not word.isascii() and any(kind in each.tag for each in russian_analyser().parse(word) for kind in kinds)


@cache
def _english() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker()
