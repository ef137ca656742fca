"""Earlier gold cards, and the experts' scores and rulings that outlive an edit of one."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from judge.workspace.formats.card_edits import Card, substance
from judge.workspace.formats.results import ExpertScore, Ruling
from judge.workspace.storage.database import Database, insert
from judge.workspace.storage.rubric_changes import mark_rubric_changes

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

Given = TypeVar("Given", ExpertScore, Ruling)
_AMONG = "IN (SELECT unnest(?::VARCHAR[]))"


class Carry(NamedTuple):
    run: str
    task_id: str
    from_sha256: str
    to_sha256: str
    lead: str
    created_at: datetime


def write_cards(connection: "Connection", cards: Mapping[str, Card]) -> None:
    """Keep those of these cards, given by their hashes, that are not kept yet."""
    kept = {sha256 for (sha256,) in connection.execute("SELECT sha256 FROM cards").fetchall()} if cards else set()
    if new := [{"sha256": sha256, "body": card} for sha256, card in cards.items() if sha256 not in kept]:
        insert(connection, "cards", new)


def read_cards(database: Database, hashes: Collection[str]) -> dict[str, Card]:
    rows = database.query(f"SELECT sha256, body FROM cards WHERE sha256 {_AMONG}", sorted(hashes))
    return {sha256: json.loads(body) for sha256, body in rows}


def read_given(database: Database, model: type[Given], sql: str, *parameters: object) -> list[Given]:
    """The scores or rulings that `sql` selects, the oldest first, each marked where it holds under a later card."""
    rows = database.query(
        f"SELECT given.body, gold_sha256 FROM ({sql}) given LEFT JOIN cells USING (run, system, task_id, trial) "
        "ORDER BY given.id",
        *parameters,
    )
    records, edited = [], []
    for body, present in rows:
        records.append(record := model.model_validate_json(body))
        record.carried_to = None
        if present and record.gold_sha256 not in (None, present):
            edited.append((record, str(record.gold_sha256), present))
    if edited:
        mark_carried(database, edited)
    mark_rubric_changes(database, records)
    return records


def mark_carried(
    database: Database, edited: Sequence[tuple[ExpertScore | Ruling, str, str]], unstored: Mapping[str, Card] = {}
) -> None:
    """`edited` holds each record with the hashes of the card that it saw and of the present one."""
    confirmed = defaultdict(list)
    for run, task_id, before, after in database.query("SELECT run, task_id, from_sha256, to_sha256 FROM carries"):
        confirmed[run, task_id, before].append(after)
    fitting = [(record, [seen, *confirmed[record.run, record.task_id, seen]], now) for record, seen, now in edited]
    cards = read_cards(database, {each for _, hashes, now in fitting for each in (*hashes, now)}) | dict(unstored)
    substances = {sha256: substance(card) for sha256, card in cards.items()}
    for record, hashes, now in fitting:
        if any(substances.get(each, each) == substances.get(now, now) for each in hashes):
            record.carried_to = now


def blamed_cards(database: Database, run: str) -> list[Ruling]:
    """The standing rulings, of any run, that call wrong a gold card which this run still uses."""
    rows = database.query(
        "SELECT body FROM (FROM rulings QUALIFY id = max(id) OVER (PARTITION BY run, system, task_id, trial)) ruled "
        "WHERE cause = 'gold_wrong' AND EXISTS (FROM cells WHERE cells.run = ? AND cells.task_id = ruled.task_id "
        "AND cells.gold_sha256 = (ruled.body ->> 'gold_sha256')) ORDER BY id",
        run,
    )
    return [ruling for (body,) in rows if not (ruling := Ruling.model_validate_json(body)).withdrawn]
