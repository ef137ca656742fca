"""calibration/calls.sqlite: every prompt with its raw reply. It is the cache as well."""

import hashlib
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from judge.errors import InputError
from judge.llm.models import Model
from judge.llm.requests import Reply, encode
from judge.llm.responses import Response
from judge.llm.usage import Usage

_VERSION = 2
_WAIT_SECONDS = 60
_REPLY = ("text", "finish_reason", "input_tokens", "output_tokens", "cost_usd", "latency")


def fetch_spending(root: Path, job_id: str) -> Usage:
    """What a job's calls have come to, over all its starts."""
    with closing(Archive(root)) as archive:
        return archive.spending(job_id)


class Archive:
    """SQLite lets several processes share the file. Replies are gathered, and written by `flush` in one transaction."""

    def __init__(self, root: Path, create: bool = True) -> None:
        self.path = root / "calibration" / "calls.sqlite"
        self._rows: list[tuple[Any, ...]] = []
        self._texts: dict[str, str] = {}
        self._fresh: dict[str, Reply] = {}
        with self._explained():
            if create:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            place = self.path if create or self.path.exists() else ":memory:"
            self._db = sqlite3.connect(place, timeout=_WAIT_SECONDS, check_same_thread=False)
            try:
                self._prepare(create)
            except BaseException:
                self._db.close()
                raise

    def _prepare(self, create: bool) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > _VERSION:
            raise InputError(f"{self.path}: written by a newer release of judge. Upgrade judge.")
        if version < _VERSION and (create or not version):  # Looking a call up needs no right to write.
            schema = Path(__file__).with_name("calls.sql").read_text(encoding="utf-8")
            self._db.executescript(f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {_VERSION}; COMMIT;")
        try:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
        except sqlite3.OperationalError:
            # Another process is switching the mode this moment, or the file is read-only; either mode works.
            pass

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"{self.path}: {error}. Check that its folder is writable and the disk has room. "
                "If the file is damaged, move it aside; its calls will be made again."
            ) from None

    def _select(self, query: str, *values: Any) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def _write(self, statement: str, rows: Iterable[tuple[Any, ...]]) -> None:
        with self._explained(), self._db:
            self._db.executemany(statement, rows)

    def cached(self, key: str) -> Reply | None:
        if key in self._fresh:
            return self._fresh[key]
        query = f"SELECT {', '.join(_REPLY)} FROM calls WHERE key = ? AND problem IS NULL ORDER BY id DESC LIMIT 1"
        rows = self._select(query, key)
        return Reply(key, **dict(zip(_REPLY, rows[0], strict=True))) if rows else None

    def record(self, model: Model, body: dict[str, Any], response: str, reply: Reply, problem: str | None) -> None:
        rest, system = dict(body), None
        if body["messages"][0]["role"] == "system":
            first, *rest["messages"] = body["messages"]
            system = self._shared(first["content"])
        form = self._shared(encode(rest.pop("response_format")).decode()) if "response_format" in rest else None
        head = (reply.key, time.time(), model.name, model.endpoint, system, form, encode(rest).decode(), response)
        self._rows.append((*head, *(getattr(reply, name) for name in _REPLY), problem))
        if problem is None:
            self._fresh[reply.key] = reply

    def _shared(self, text: str) -> str:
        digest, storable = _digest(text)
        self._texts[digest] = storable
        return digest

    def flush(self) -> None:
        if not self._rows:
            return
        with self._explained(), self._db:
            self._db.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", self._texts.items())
            self._db.executemany(f"INSERT INTO calls VALUES (NULL{', ?' * len(self._rows[0])})", self._rows)
            # An answer with no body is a failure of ours, which leaves a batch's result still to be fetched.
            self._db.executemany("DELETE FROM batched WHERE key = ?", [row[:1] for row in self._rows if row[7]])
        self._rows, self._texts, self._fresh = [], {}, {}

    def lessons(self, subject: str) -> dict[str, int]:
        return dict(self._select("SELECT name, value FROM lessons WHERE subject = ?", subject))

    def learn(self, subject: str, lessons: dict[str, int]) -> None:
        self._write("INSERT OR REPLACE INTO lessons VALUES (?, ?, ?)", [(subject, *pair) for pair in lessons.items()])

    def add_charge(self, job_id: str, most_usd: float) -> int | None:
        """Written before the request goes out, since the process may be killed at any moment. Returns the row."""
        with self._explained(), self._db:
            insert = "INSERT INTO charges (job_id, charged_usd) VALUES (?, ?)"
            return self._db.execute(insert, (job_id, most_usd)).lastrowid

    def settle_charge(self, row: int, charged_usd: float, reply: Reply | None) -> None:
        counts = (reply.input_tokens, reply.output_tokens, reply.cost_usd) if reply else (None, None, None)
        update = "UPDATE charges SET charged_usd = ?, input_tokens = ?, output_tokens = ?, cost_usd = ? WHERE id = ?"
        self._write(update, [(charged_usd, *counts, row)])

    def spending(self, job_id: str) -> Usage:
        query = """
            SELECT count(input_tokens), total(input_tokens), total(output_tokens), total(charged_usd),
                   CASE WHEN count(cost_usd) = count(input_tokens) THEN total(cost_usd) END
            FROM charges WHERE job_id = ?"""
        names = ("calls", "input_tokens", "output_tokens", "charged_usd", "cost_usd")
        return Usage(**dict(zip(names, self._select(query, job_id)[0], strict=True)))

    def batched(self) -> dict[str, tuple[str, str | None]]:
        """For each call still in a batch: its input file, and the batch, if that is known to have been made."""
        self.flush()
        return {key: (file, batch) for key, file, batch in self._select("SELECT key, file_id, batch_id FROM batched")}

    def note_batch(self, keys: Iterable[str], file_id: str, batch_id: str | None) -> None:
        self.flush()
        self._write("INSERT OR REPLACE INTO batched VALUES (?, ?, ?)", [(key, file_id, batch_id) for key in keys])

    def forget_batch(self, keys: Iterable[str], file_id: str) -> None:
        self._write("DELETE FROM batched WHERE key = ? AND file_id = ?", [(key, file_id) for key in keys])

    def round_replies(self, key: str) -> dict[str, Response]:
        """The replies that files have given to a call which is still open, by the ID of the attempt."""
        return {
            call: Response(*rest)
            for call, *rest in self._select("SELECT id, status, body FROM rounds WHERE key = ?", key)
        }

    def keep_round_replies(self, key: str, replies: dict[str, Response]) -> None:
        self.flush()
        with self._explained(), self._db:
            self._db.execute("DELETE FROM rounds WHERE key = ?", [key])
            rows = [(key, call, each.status, each.body) for call, each in replies.items()]
            self._db.executemany("INSERT INTO rounds VALUES (?, ?, ?, ?)", rows)

    def close(self) -> None:
        with closing(self._db):
            self.flush()


@lru_cache(maxsize=64)
def _digest(text: str) -> tuple[str, str]:
    data = text.encode(errors="replace")
    return hashlib.sha256(data).hexdigest(), data.decode()
