"""The rows of table runs. They are written and read as streams, so that a run need not fit in memory."""

import hashlib
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pydantic_core import PydanticSerializationError, to_json

from judge.errors import InputError
from judge.messages import _
from judge.workspace.formats.answers import AnswerRow
from judge.workspace.formats.results import CellKey
from judge.workspace.storage.database import Database
from judge.workspace.storage.store import CellState, next_id

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

PAGE_ROWS = 2000
_CELL = "run, system, task_id, trial"
_SPOOLED = {
    **dict.fromkeys(("run", "system", "task_id", *CellState._fields, "sha256"), "VARCHAR"),
    "trial": "INTEGER",
    "line": "BIGINT",
    "failed": "BOOLEAN",
    "body": "JSON",
}
_AT_STAKE = Path(__file__).with_name("rows_at_stake.sql").read_text("utf-8")


class Spool(NamedTuple):
    """Rows in a temporary file, on their way to the database."""

    path: Path
    rows: int
    longest: int


class RowChanges(NamedTuple):
    """What an import does to a run. `scored` counts the changed and removed rows that experts scored."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    scored: int = 0
    new_cells: int = 0  # of the added rows, those that no file of scores had named


@contextmanager
def spooled(run: str, rows: Iterable[tuple[AnswerRow, CellState]]) -> Iterator[Spool]:
    with tempfile.TemporaryDirectory() as folder:
        path, count, longest = Path(folder, "rows.jsonl"), 0, 0
        with path.open("wb") as file:
            for count, (row, state) in enumerate(rows, 1):
                try:
                    body = row.model_dump_json(exclude_defaults=True).encode()
                except PydanticSerializationError as error:
                    raise InputError(
                        _(
                            "Row {count} cannot be stored ({error}); give text and numbers only.",
                            count=count,
                            error=error,
                        )
                    ) from None
                columns = row.key(run)._asdict() | state._asdict() | {"failed": bool(row.error)}
                head = to_json(columns | {"line": count, "sha256": hashlib.sha256(body).hexdigest()})
                longest = max(longest, file.write(b'%b,"body":%b}\n' % (head[:-1], body)))
        yield Spool(path, count, longest)


def write_rows(connection: "Connection", run: str, spool: Spool, *, replace: bool) -> RowChanges:
    """Make the rows cells of the run. With `replace`, its other rows leave."""
    if not spool.rows:
        return RowChanges()
    source = "read_json($path, format = 'newline_delimited', columns = $columns, maximum_object_size = $size)"
    file = {"path": str(spool.path), "columns": _SPOOLED, "size": max(2 * spool.longest, 1 << 22)}
    connection.execute(f"CREATE OR REPLACE TEMP TABLE given AS SELECT * EXCLUDE (body) FROM {source}", file)
    twice = "SELECT system, task_id, trial FROM given GROUP BY ALL HAVING count(*) > 1 ORDER BY min(line) LIMIT 1"
    for system, task_id, trial in connection.execute(twice).fetchall():
        raise InputError(
            _(
                "Two rows are trial {trial} of `{task_id}` by `{system}`; give each its own ID or trial.",
                trial=trial,
                task_id=task_id,
                system=system,
            )
        )
    ((added, changed, removed),) = connection.execute(
        "SELECT count_if(old.run IS NULL), count_if(given.run NOT NULL AND old.sha256 IS DISTINCT FROM given.sha256 "
        "AND old.run NOT NULL), count_if(given.run IS NULL) "
        f"FROM given FULL JOIN (SELECT {_CELL}, sha256 FROM answers WHERE run = ?) old USING ({_CELL})",
        [run],
    ).fetchall()
    removed = removed if replace else 0
    ((scored, new_cells),) = connection.execute(_AT_STAKE, {"run": run, "replace": replace}).fetchall()
    if added or changed or removed:
        # No hash at all would fit every score, and those of an answer that is gone must stop counting.
        connection.execute(
            f"UPDATE given SET output_sha256 = 'gone' WHERE failed AND ({_CELL}) IN "
            f"(SELECT ({_CELL}) FROM cells WHERE run = ? AND output_sha256 NOT NULL)",
            [run],
        )
        first = next_id(connection, "answers")
        those = "" if replace else f"AND ({_CELL}) IN (SELECT ({_CELL}) FROM given)"
        for table in ("answers", "cells"):
            connection.execute(f"DELETE FROM {table} WHERE run = ? {those}", [run])
        connection.execute(f"INSERT INTO answers SELECT {first} + line, {_CELL}, sha256, body FROM {source}", file)
        columns = "* EXCLUDE (line, sha256, failed), natural_key(task_id) AS sort_key"
        connection.execute(f"INSERT INTO cells BY NAME SELECT {columns} FROM given")
    return RowChanges(int(added), int(changed), int(removed), scored, new_cells)


def row_ids(database: Database, run: str) -> list[tuple[int | None, str, str]]:
    """Each cell's row number, task and module, in the table's order. A cell that is only a score has no row."""
    sql = f"SELECT id, task_id, module FROM cells LEFT JOIN answers USING ({_CELL}) WHERE run = ? ORDER BY id"
    return [(number, task_id, sys.intern(module)) for number, task_id, module in database.query(sql, run)]


def read_rows(database: Database, run: str, ids: Sequence[int]) -> Iterator[tuple[CellKey, str]]:
    """The rows with these rising numbers, as JSON. The database is free between one page and the next."""
    for start in range(0, len(ids), PAGE_ROWS):
        page = ids[start : start + PAGE_ROWS]
        those = "" if page[-1] - page[0] < len(page) else f"AND id IN ({', '.join(map(str, page))})"
        sql = (
            f"SELECT system, task_id, trial, body FROM answers WHERE id BETWEEN ? AND ? AND run = ? {those} ORDER BY id"
        )
        found = database.query(sql, page[0], page[-1], run)
        if len(found) < len(page):
            raise InputError(
                _("The run `{run}` was imported again while it was being read; repeat the command.", run=run)
            )
        yield from ((CellKey(run, sys.intern(system), task_id, trial), body) for system, task_id, trial, body in found)


def find_row(database: Database, key: CellKey) -> AnswerRow | None:
    return find_rows(database, [key]).get(key)


def find_rows(database: Database, keys: Sequence[CellKey]) -> dict[CellKey, AnswerRow]:
    """For some cells of one run."""
    tasks, wanted = sorted({key.task_id for key in keys}), set(keys)
    places = ", ".join("?" * len(tasks))
    sql = f"SELECT run, system, task_id, trial, body FROM answers WHERE run = ? AND task_id IN ({places})"
    found = ((CellKey(*key), body) for *key, body in database.query(sql, keys[0].run, *tasks))
    return {key: AnswerRow.model_validate_json(body) for key, body in found if key in wanted}


def systems_of(database: Database, run: str) -> list[str]:
    return [name for (name,) in database.query("SELECT DISTINCT system FROM cells WHERE run = ? ORDER BY 1", run)]


def named_rubrics(database: Database, run: str) -> list[str | None]:
    """The rubrics that the rows' gold cards name; None stands for the cards that name none."""
    rows = database.query("SELECT DISTINCT body ->> '$.gold.rubric' FROM answers WHERE run = ?", run)
    return [name for (name,) in rows]
