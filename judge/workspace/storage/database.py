"""Open the DuckDB file briefly, wait for it with a bound, and keep its schema current.

A writer shuts out every other process, readers too, so no connection outlives one operation.
"""

import os
import random
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from judge.errors import InputError
from judge.messages import _
from judge.workspace.formats.gold import GoldCard
from judge.workspace.storage.engines import USING, opened
from judge.workspace.storage.faults import StoreBusy, disk_full, explained, is_busy, is_disk_full, is_writable, said_by
from judge.workspace.suites import Suite

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

# The scripts of schema/vN take a file from version N-1 to N. A released one is never edited.
SCHEMA_VERSION = 3
SCHEMA = Path(__file__).with_name("schema")
WAIT_SECONDS = 60.0
BATCH_ROWS = 5000

# DuckDB refuses a read-only and a writing connection to one file within a process, so threads take turns.
_turn = threading.RLock()
# The files that the thread whose turn it is holds open for reading.
_held: dict[Path, "Connection"] = {}


def now() -> datetime:
    """The time in UTC, as it is stored."""
    return datetime.now(UTC).replace(tzinfo=None)


class Database:
    def __init__(self, path: Path, wait_seconds: float = WAIT_SECONDS) -> None:
        self.path = path
        self.wait_seconds = wait_seconds

    @contextmanager
    def writing(self) -> Iterator["Connection"]:
        """One transaction: all of it is stored, or none."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with _turn, self._explaining(writing=True), self._connect(read_only=False) as connection:
            if 0 < (version := self._version(connection)) < SCHEMA_VERSION:
                self._keep_copy(connection, version)
            connection.begin()
            self._migrate(connection)
            yield connection
            connection.commit()

    @contextmanager
    def reading(self) -> Iterator["Connection"]:
        """A workspace that has stored nothing yet reads as empty, and gets no file.

        Reading within the block does not open the file again.
        """
        with _turn, self._explaining(writing=False):
            if held := _held.get(self.path):
                with held.cursor() as connection:
                    yield connection.execute(USING)
                return
            if not self.path.exists():
                with _empty(os.getpid()).cursor() as connection:
                    yield connection
                return
            with self._connect(read_only=True) as connection:
                if self._version(connection) == SCHEMA_VERSION:
                    _held[self.path] = connection
                    try:
                        yield connection
                    finally:
                        del _held[self.path]
                    return
            if can_write := is_writable(self.path):
                with self.writing():  # This brings the file up to date.
                    pass
            with (self if can_write else _migrated_copy(self.path, self.revision())[0]).reading() as connection:
                yield connection

    def query(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self.reading() as connection:
            return connection.execute(sql, parameters).fetchall()

    def revision(self) -> tuple[int, ...]:
        """A value that changes whenever anything is stored. It costs no connection."""
        found = [path.stat() for path in (self.path, Path(f"{self.path}.wal")) if path.exists()]
        return tuple(number for stat in found for number in (stat.st_mtime_ns, stat.st_size))

    @contextmanager
    def _explaining(self, *, writing: bool) -> Iterator[None]:
        import duckdb

        try:
            yield
        except (duckdb.ProgrammingError, duckdb.IntegrityError, duckdb.DataError):
            raise  # A mistake in a query, and not in the file.
        except duckdb.Error as error:
            raise explained(error, self.path, writing=writing) from error
        except OSError as error:  # Rows reach DuckDB through a temporary file.
            if is_disk_full(error):
                raise disk_full(error.filename or tempfile.gettempdir(), error.strerror) from error
            raise

    def _connect(self, read_only: bool) -> AbstractContextManager["Connection"]:
        import duckdb

        deadline = time.monotonic() + self.wait_seconds
        while True:
            try:
                return opened(self.path, read_only=read_only)
            except duckdb.Error as error:
                # Another process may have made the file and not yet written its header.
                is_new = self.path.exists() and 0 <= time.time() - self.path.stat().st_mtime < 1
                if not is_new and not is_busy(error, self.path):
                    raise explained(error, self.path, writing=not read_only) from error
                if time.monotonic() > deadline:
                    raise StoreBusy(
                        _(
                            "{path}: another program has held it for {wait_seconds:g} s; close that "
                            "program and run the command again. ({error})",
                            path=self.path,
                            wait_seconds=self.wait_seconds,
                            error=said_by(error, self.path),
                        )
                    ) from error
                time.sleep(random.uniform(0.01, 0.08))

    def _keep_copy(self, connection: "Connection", version: int) -> None:
        """DuckDB makes the copy, since opening the file ourselves would drop its lock."""
        import duckdb

        copy = self.path.with_name(f"{self.path.stem}.format-{version}{self.path.suffix}")
        draft = copy.with_name(f".{copy.name}")
        [(name,)] = connection.execute("SELECT current_database()").fetchall()
        try:
            draft.unlink(missing_ok=True)
            connection.execute(f"ATTACH {duckdb.ConstantExpression(str(draft))} AS format_copy")
            connection.execute(f'COPY FROM DATABASE "{name}" TO format_copy; DETACH format_copy')
            draft.replace(copy)
        finally:
            draft.unlink(missing_ok=True)

    def _version(self, connection: "Connection") -> int:
        import duckdb

        try:
            connection.table("schema_version")
        except duckdb.CatalogException:
            return 0
        version: int = connection.execute("SELECT max(version) FROM schema_version").fetchall()[0][0]
        if version > SCHEMA_VERSION:
            raise InputError(
                _(
                    "{path}: has schema version {version}; this release reads up to {schema_version}. Upgrade judge.",
                    path=self.path,
                    version=version,
                    schema_version=SCHEMA_VERSION,
                )
            )
        return version

    def _migrate(self, connection: "Connection") -> None:
        for version in range(self._version(connection) + 1, SCHEMA_VERSION + 1):
            for script in sorted((SCHEMA / f"v{version}").glob("*.sql")):
                connection.execute(script.read_text(encoding="utf-8"))
            if version == 3:
                _store_scored_cards(connection, Suite(self.path.parent.parent))
            connection.execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)")
            connection.execute(f"INSERT INTO schema_version VALUES ({version})")


def _store_scored_cards(connection: "Connection", suite: Suite) -> None:
    """Format 1 kept only a card's hash, and experts' scores outlive a slight edit only if its text is kept."""
    sql = "SELECT DISTINCT task_id, gold_sha256 FROM cells WHERE gold_sha256 NOT IN (SELECT sha256 FROM cards)"
    cards = ((suite.card(task_id), sha256) for task_id, sha256 in connection.execute(sql).fetchall())
    same = {sha256: card.written for card, sha256 in cards if isinstance(card, GoldCard) and card.gold_sha256 == sha256}
    insert(connection, "cards", ({"sha256": sha256, "body": body} for sha256, body in same.items()))


@cache
def _empty(_process: int) -> "Connection":
    """The tables with no rows. An engine does not survive a fork."""
    import duckdb

    connection = duckdb.connect()
    Database(Path())._migrate(connection)
    return connection


@lru_cache(maxsize=1)
def _migrated_copy(path: Path, _revision: object) -> tuple[Database, object]:
    """A read-only file of an earlier format, in the present one. The copy lasts as long as the second value."""
    folder = tempfile.TemporaryDirectory(prefix="judge-")
    for each in path.parent.glob(f"{path.name}*"):
        shutil.copyfile(each, Path(folder.name, each.name))
    return Database(Path(folder.name, path.name)), folder


def insert(connection: "Connection", table: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Append rows in bulk. A JSON column takes any value that pydantic can write; an absent column is NULL.

    The rows go through a file: `executemany` is about a hundred times slower.
    """
    columns = {row[0]: row[1] for row in connection.execute(f"DESCRIBE {table}").fetchall()}
    source = "read_json(?, format = 'newline_delimited', columns = ?, maximum_object_size = ?)"
    lines = (to_json(row, inf_nan_mode="null") + b"\n" for row in rows)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        while batch := list(islice(lines, BATCH_ROWS)):
            path.write_bytes(b"".join(batch))
            longest = max(2 * max(map(len, batch)), 1 << 20)
            connection.execute(f"INSERT INTO {table} FROM {source}", [str(path), columns, longest])
