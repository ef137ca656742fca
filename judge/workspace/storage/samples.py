"""Samples: which cells could be drawn, with what chance, and who was dealt those that were."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.workspace.formats.results import CellKey
from judge.workspace.storage.database import Database, insert, now
from judge.workspace.storage.store import next_id

_CELL = ", ".join(CellKey._fields)


class Candidate(NamedTuple):
    """A cell that a sample considered. One that was drawn has a `code`, which names it without naming its product."""

    key: CellKey
    probability: float
    code: str | None = None
    experts: Sequence[str] = ()
    gold_sha256: str | None = None
    output_sha256: str | None = None


class DrawnCell(NamedTuple):
    """The hashes are those of the cell when it was drawn."""

    key: CellKey
    sample: int
    probability: float
    code: str
    experts: list[str]
    gold_sha256: str | None
    output_sha256: str | None


def save_sample(database: Database, runs: Sequence[str], seed: int, candidates: Sequence[Candidate]) -> int:
    with database.writing() as connection:
        number = next_id(connection, "samples")
        insert(connection, "samples", [{"id": number, "created_at": now(), "seed": seed, "runs": runs}])
        rows = ({"sample": number, **cell.key._asdict(), **cell._asdict()} for cell in candidates)
        insert(connection, "sample_cells", rows)
    return number


def drawn_cells(database: Database) -> list[DrawnCell]:
    """The cells of every sample. Within one they stand in the order of their codes, which is random."""
    columns = ", ".join(DrawnCell._fields[1:])
    rows = database.query(f"SELECT {_CELL}, {columns} FROM sample_cells WHERE code IS NOT NULL ORDER BY sample, code")
    return [DrawnCell(CellKey(*row[:4]), *row[4:]) for row in rows]


def is_drawn(database: Database, key: CellKey) -> bool:
    same = " AND ".join(f"{name} = ?" for name in CellKey._fields)
    return bool(database.query(f"SELECT 1 FROM sample_cells WHERE code IS NOT NULL AND {same}", *key))


def errored_cells(database: Database, runs: Sequence[str]) -> set[CellKey]:
    """The cells whose trouble was not the product's, as a log reports it. They hold no work to score."""
    rows = database.query(
        f"SELECT {_CELL} FROM answers SEMI JOIN (FROM cells WHERE output_sha256 IS NULL) USING ({_CELL}) "
        "WHERE run IN (SELECT unnest(?::VARCHAR[])) AND (body ->> 'error') != ''",
        list(runs),
    )
    return {CellKey(*row) for row in rows}
