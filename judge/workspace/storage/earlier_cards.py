"""A step of the migration to format 3: store the gold cards that format 1 knew only by their hashes."""

import json
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from itertools import islice, product
from operator import getitem
from typing import TYPE_CHECKING

from judge.workspace.formats.card_edits import BOOKKEEPING, CLOSING, Card, prose_of
from judge.workspace.formats.gold import GoldCard
from judge.workspace.formats.loading import digest
from judge.workspace.suites import Suite

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

MOST_GUESSES = 1000
_UNSTORED = """
    SELECT task_id, gold_sha256, any_value(body -> 'gold_revision'), any_value(body -> 'tags') FROM verdicts
    WHERE gold_sha256 NOT IN (SELECT sha256 FROM cards)
        AND task_id IN (SELECT task_id FROM expert_scores UNION SELECT task_id FROM rulings) GROUP BY ALL"""
_PRESENT = "SELECT DISTINCT body FROM cards JOIN cells ON sha256 = gold_sha256 WHERE task_id = ?"


def store_earlier_cards(connection: "Connection", suite: Suite) -> None:
    """Experts' scores outlive a slight edit of a card only if its text is known. The hash proves a guess right."""
    found: dict[str, Card] = {}
    for task_id, sha256, revision, tags in connection.execute(_UNSTORED).fetchall():
        present = [json.loads(body) for (body,) in connection.execute(_PRESENT, [task_id]).fetchall()]
        if isinstance(on_disk := suite.card(task_id), GoldCard):
            present.append(on_disk.written)
        guesses = (guess for card in present for guess in _guesses(card, revision, tags))
        if card := next((guess for guess in guesses if digest(guess) == sha256), None):
            found[sha256] = card
    for sha256, card in found.items():
        connection.execute("INSERT INTO cards VALUES (?, ?)", [sha256, json.dumps(card)])


def _guesses(card: Card, revision_json: str | None, tags_json: str | None) -> Iterator[Card]:
    """The card and its rewordings, with its own revision and tags or with those that a verdict recorded."""
    revision, tags = json.loads(revision_json or "null"), json.loads(tags_json or "null")
    spellings = [revision]
    with suppress(ValueError, TypeError):
        spellings.append(json.loads(revision))
    tagged = {"tags": tags} if tags else {}
    recorded = [tagged if each is None else tagged | {"gold_revision": each} for each in spellings]
    for guess in islice(_rewordings(card), MOST_GUESSES):
        yield guess
        yield from ({key: guess[key] for key in guess if key not in BOOKKEEPING} | each for each in recorded)


def _rewordings(card: Card) -> Iterator[Card]:
    """The card, then the card with one text, or all of them, begun or ended otherwise."""
    yield card
    prose = prose_of(card)
    starts = (str, lambda text: text[:1].upper() + text[1:], lambda text: text[:1].lower() + text[1:], str.lower)
    for start, end, chosen in product(starts, (".", "", None, "!", ";", " "), [*([each] for each in prose), prose]):
        guess = deepcopy(card)
        for place, text in chosen:
            reduce(getitem, place[:-1], guess)[place[-1]] = start(text if end is None else text.rstrip(CLOSING) + end)
        yield guess
