"""Forms of a word: Russian ones from pymorphy3, English plurals, and the same name in the other alphabet."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

# A surname that the dictionary lacks declines as this one does.
_MODEL_SURNAME = "иванов"
_SURNAME = re.compile(r"(..+(?:ов|ев)|...+(?:ин|ын))(а?)")
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|y)$|(?:(?<=[sxz])|(?<=[cs]h))es$|(?<=\w\w[^s])s$")
_ALPHABET = "a b v g d e zh z i i k l m n o p r s t u f h ts ch sh sh _ i _ e iu ia"
_LATIN = {code: latin.strip("_") for code, latin in enumerate(_ALPHABET.split(), ord("а"))}
_SPELLINGS = {"shch": "sh", "sch": "sh", "kh": "h", "ph": "f", "th": "t", "ck": "k", "x": "ks", "w": "v", "y": "i"}
_SPELLINGS |= {"j": "i", "ce": "se", "ci": "si", "ch": "ch", "c": "k", "'": ""}
_SPELLING = re.compile("|".join(_SPELLINGS))
# Cyrillic letters that get typed for Latin ones in codes, in lower case.
LOOKALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")


def is_russian(word: str) -> bool:
    return "а" <= word[:1].lower() <= "я"


@lru_cache(maxsize=16384)
def forms(word: str) -> frozenset[str]:
    """Every form of a lower-case common word.

    >>> "дня" in forms("день"), "policies" in forms("policy"), "box" in forms("boxes")
    (True, True, True)
    """
    if is_russian(word):
        return _spelled(form for parse in russian_analyser().parse(word) for form in parse.lexeme) | {word}
    bare = _PLURAL.sub("", word)
    guesses = (bare + ending for ending in ("", "s", "es", "y", "ies"))
    return frozenset({word, f"{word}s", *(guess for guess in guesses if _PLURAL.sub("", guess) == bare)})


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """What the forms of a lower-case common word share, by its likeliest reading."""
    return russian_analyser().parse(word)[0].normal_form if is_russian(word) else _PLURAL.sub("", word)


@lru_cache(maxsize=4096)
def cases(name: str) -> frozenset[str]:
    """Every case of a lower-case name given in the nominative. A woman's surname never takes a man's endings."""
    if not is_russian(name) or len(name) < 2:
        return frozenset({name})
    parses = [parse for parse in russian_analyser().parse(name) if parse.tag.case == "nomn"]
    found = {name}
    for parse in parses:
        kind = (parse.tag.number, parse.tag.gender)
        found |= _spelled(form for form in parse.lexeme if (form.tag.number, form.tag.gender) == kind and form.tag.case)
    surname = _SURNAME.fullmatch(name)
    if surname and surname[1] != _MODEL_SURNAME and not any("Name" in parse.tag for parse in parses):
        found |= {surname[1] + form.removeprefix(_MODEL_SURNAME) for form in cases(_MODEL_SURNAME + surname[2])}
    return frozenset(found)


def _is_masculine_case(name: str, word: str) -> bool:
    """A surname may also decline as the noun that it comes from: Кравец, Кравцом."""
    parses = russian_analyser().parse(word) if is_russian(word) else ()
    return any(parse.normal_form == name and {"NOUN", "masc", "sing"} in parse.tag for parse in parses)


@cache
def russian_analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


def _spelled(parses: Iterable[Any]) -> frozenset[str]:
    return frozenset(parse.word.replace("ё", "е") for parse in parses)


@lru_cache(maxsize=65536)
def sound(word: str) -> str:
    """One spelling for a lower-case name in either alphabet: `юлия`, `yulia` and `julia` all give `iulia`."""
    latin = _SPELLING.sub(lambda letters: _SPELLINGS[letters[0]], word.translate(_LATIN))
    return re.sub(r"(.)\1+", r"\1", latin.replace("ie", "e"))


def is_form(name: str, word: str) -> bool:
    """Whether the word is the name in some case, in either alphabet. Both are in lower case."""
    if is_russian(name) == is_russian(word):
        return word in cases(name) or (word[:3] == name[:3] and _is_masculine_case(name, word))
    if is_russian(name):
        return sound(name) == sound(word)
    if sound(name)[:1] != sound(word)[:1]:
        return False
    endings = ("", "а", "я", "й", "ь", "ий", "ия", "ая", "ый")
    guesses = {word[: len(word) - cut] + ending for cut in range(4) for ending in endings}
    return any(sound(guess) == sound(name) and word in cases(guess) for guess in guesses if guess)
