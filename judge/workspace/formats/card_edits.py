"""What an edit changed in a gold card, and whether an expert could have scored otherwise for it."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from judge.workspace.formats.loading import digest

Card = dict[str, Any]
Place = tuple[str | int, ...]

BOOKKEEPING = ("gold_revision", "tags")
PROSE_KEYS = ("conditions", "notes", "judge", "reference")
EXACT_KEYS = ("regex", "json_schema")
# Elsewhere a short text is a name, a code or a sheet, whose every character may count.
FEWEST_WORDS_OF_PROSE = 4
CLOSING = ".!?;:,… "


class CardEdit(NamedTuple):
    """None stands for a value that the card lacks."""

    key: str
    before: str | None
    after: str | None


def substance(card: Card) -> str:
    """A hash that ignores the revision, the tags, and the case, spacing and closing punctuation of prose."""
    values = [
        (place, _plain(value) if _is_prose(place, value) else value)
        for place, value in _values(card)
        if place[0] not in BOOKKEEPING
    ]
    return digest(sorted(values, key=lambda pair: repr(pair[0])))


def edits_between(before: Card, after: Card) -> list[CardEdit]:
    """
    >>> edits_between({"facts": {"city": "Paris"}, "min_pages": 2}, {"facts": {"city": "Lyon"}, "min_pages": 2})
    [CardEdit(key='facts.city', before='Paris', after='Lyon')]
    """
    old, new = ({place: _written(value) for place, value in _values(card)} for card in (before, after))
    return [
        CardEdit(".".join(str(step + 1 if isinstance(step, int) else step) for step in place), *values)
        for place in old | new
        if len(set(values := (old.get(place), new.get(place)))) > 1
    ]


def _values(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """An empty list or object is a value too: `required_files: []` lifts what the module requires."""
    if isinstance(value, dict | list) and (value or not place):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _values(inner, (*place, step))
    elif value is not None:
        yield place, value


def _is_prose(place: Place, value: object) -> bool:
    if not isinstance(value, str) or place[0] in EXACT_KEYS:
        return False
    return place[0] in PROSE_KEYS or len(value.split()) >= FEWEST_WORDS_OF_PROSE


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(CLOSING)


def _written(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
