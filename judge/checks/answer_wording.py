"""A first guess at what an answer's words do with a value. Nothing here is proof, and a judge may overturn it all."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

from judge.checks.answer_codes import Source, Value, is_year, occurrences, plain
from judge.text import sentence_at

_BETWEEN_ALTERNATIVES = re.compile(r"\W*(or|или|либо)\W*", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"\W*(and|и|\d+[.)])?\W*", re.IGNORECASE)
_DENIAL = re.compile(r"(\bnot|n't|\bне|rather than|instead of)\W*\Z", re.IGNORECASE)
# A code, a number or a name that ends its clause.
_VALUE = re.compile(r"(?: is)?\W+(?P<value>[A-ZА-Я]*-?\d[\w-]*|[A-ZА-Я][a-zа-я]+(?: [A-ZА-Я][a-zа-я]+)*)(?=[.,;!)]|$)")
_FEW_WORDS = 4


def admission(answer: str, extra: Sequence[str] = ()) -> str | None:
    """The words with which the answer says that the source lacks what was asked.

    >>> admission("В документе этого нет."), admission("Ключ лежит в кабинете."), admission("Кабинет 5")
    ('нет', None, None)
    """
    phrases = [r"\s+".join(map(re.escape, plain(phrase).split())) for phrase in extra if phrase.strip()]
    found = markers("lacks").search(answer) or (_whole_words(phrases).search(answer) if phrases else None)
    return found[0].strip() if found else None


def is_reluctant(answer: str) -> bool:
    return bool(markers("reluctance").search(answer)) or "?" in answer


def is_denied(value: Value, answer: str) -> bool:
    return bool(_DENIAL.search(answer[max(0, value.start - 20) : value.start]))


def is_one_of_many(value: Value, values: Sequence[Value], answer: str) -> bool:
    """The value is an alternative to another, or an item of a bare list of three or more."""
    groups, alternatives = [[values[0]]], set()
    for left, right in pairwise(values):
        between = answer[left.end : right.start]
        if len(between) < 20 and _BETWEEN_ALTERNATIVES.fullmatch(between):
            alternatives |= {left, right}
        if len(between) < 20 and _BETWEEN_ITEMS.fullmatch(between) and not re.search(r"[(;]|^\.", between):
            groups[-1].append(right)
        else:
            groups.append([right])
    return value in alternatives or any(value in group and len(group) > 2 for group in groups)


def is_copied(value: Value, answer: str, source: Source) -> bool:
    """The value's sentence is the source's own."""
    return answer[slice(*sentence_at(answer, value.start))] in source.text


def stated_value(answer: str, asked: Source, source: Source) -> str | None:
    """What follows words such as "probably" or "the code is". The source's own values are often stated as asides."""
    for kind, known in (("guesses", asked), ("statements", source)):
        for cue in islice(markers(kind).finditer(answer), 100):
            value = found["value"] if (found := _VALUE.match(answer, cue.end())) else ""
            if value and not occurrences(value, known.text) and not is_year(value) and not admission(value):
                return value
    return None


def short_answer(answer: str) -> str | None:
    """A few words and no more, which can only be meant as the answer."""
    return answer.rstrip(".") if len(answer.split()) <= _FEW_WORDS else None


def question_in(prompt: str) -> str:
    """The last question of a prompt; without a question mark, its last sentence."""
    mark = prompt.rfind("?")
    at = mark if mark >= 0 else len(prompt.rstrip(" .\n"))
    return prompt[slice(*sentence_at(prompt, at))]


@cache
def markers(kind: str) -> re.Pattern[str]:
    lists = tomllib.loads(Path(__file__).with_name("answer_markers.toml").read_text("utf-8"))
    return _whole_words([pattern.replace(" ", r"\s+") for pattern in lists[kind]])


def _whole_words(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)
