"""The store as the service reads it: remembered until it changes, and while another process holds the file."""

import random
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from judge.analysis import CellPage, ScoreTable, Selection, Standing, browse, load_scores, load_standing
from judge.errors import InputError
from judge.messages import _, message_of
from judge.workspace import (
    WAIT_SECONDS,
    CellKey,
    CellState,
    ExpertScore,
    JudgeInfo,
    Store,
    StoreBusy,
    raters,
)

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

Value = TypeVar("Value")
MOST_KEPT = 2000
MOST_ROWS_KEPT = 5000
STALE_AFTER_SECONDS = 1.0


class Unavailable(Exception):
    """The store cannot be opened now. Not an InputError, which callers take for an answer about the data."""


@dataclass
class _Kept:
    lock: threading.Lock = field(default_factory=threading.Lock)
    entry: tuple[object, int, Any] | None = None  # the stamp, our own writes before it, the value


class DeskSaves(NamedTuple):
    """The scores that the desk has saved since `base`, the file's revision after any other write.

    What does not read experts' scores is remembered under `base`, so that a save has almost nothing loaded again.
    """

    base: object = ()
    scores: tuple[ExpertScore, ...] = ()
    after: object = ()  # the revision that they left; None while a save holds the file


class Records(Store):
    """What is returned is shared between requests, and must not be changed."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, wait_seconds=0)
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()
        self._lock = threading.Lock()
        self._thread = threading.local()
        self._writes = self._old_answers = 0
        self._saves = DeskSaves()
        self._probe: threading.Thread | None = None
        self._refusal = 0.0, 0.0  # when the latest wait for the file began, and when it was last turned away

    def remember(self, key: Hashable, compute: Callable[[], Value], stamp: object = None) -> Value:
        """`compute()`, kept until `stamp` changes: by default, until anything is stored."""
        with self._lock:
            kept = self._kept.setdefault(key, _Kept())
            self._kept.move_to_end(key)
            if len(self._kept) > MOST_KEPT:
                self._kept.popitem(last=False)
        stamp, writes, entry = stamp or self.revision(), self._writes, kept.entry
        if entry and entry[0] == stamp:
            kept.entry = stamp, writes, entry[2]
            return entry[2]
        if getattr(self._thread, "has_file", False):
            # Other threads are waiting for the file, so to wait for any of them would be a deadlock.
            kept.entry = (stamp, writes, value := compute())
            return value
        # Read your own writes: an outdated value is served only if this service has saved nothing since.
        if entry and entry[1] == writes and self._is_held():
            self._old_answers += 1
            return entry[2]
        with kept.lock:
            if kept.entry and kept.entry[0] == stamp:
                return kept.entry[2]
            old_answers, value = self._old_answers, compute()
            kept.entry = (stamp if old_answers == self._old_answers else None, writes, value)
        return value

    def desk_saves(self) -> DeskSaves:
        saves = self._saves
        return saves if saves.after is None or saves.after == (now := self.revision()) else DeskSaves(now)

    def save_from_desk(self, score: ExpertScore) -> None:
        self._thread.saving = score
        try:
            self.add_expert_scores([score])
        finally:
            self._thread.saving = None

    def raters(self) -> list[str]:
        saves = self.desk_saves()
        return [*self.remember("raters", lambda: raters(self), saves.base), *(score.rater for score in saves.scores)]

    def standing(self, run: str, judge: str | None, task_id: str) -> Standing:
        """One task's cells."""
        key = "standing", run, judge, task_id
        return self.remember(key, lambda: load_standing(self, run, judge, [task_id]), self._stamp(run, people=True))

    def table(self, *runs: str, judge: str | None = None) -> ScoreTable:
        return self.remember(("table", runs, judge), lambda: load_scores(self, runs, judge))

    def browse(self, run: str, wanted: Selection) -> CellPage:
        key = "page", run, wanted.model_dump_json()
        return self.remember(key, lambda: browse(self.table(run, judge=wanted.judge or None), wanted))

    def judges(self, run: str) -> list[JudgeInfo]:
        return self.remember(("judges", run), lambda: Store.judges(self, run), self._stamp(run))

    def pick_judge(self, run: str, name: str | None = None) -> JudgeInfo:
        return self.remember(("judge", run, name), lambda: Store.pick_judge(self, run, name), self._stamp(run))

    def query(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        key, stamp = (sql, repr(parameters)), None if "expert_scores" in sql else self.desk_saves().base
        rows = self.remember(key, lambda: Store.query(self, sql, *parameters), stamp)
        if len(rows) > MOST_ROWS_KEPT:
            with self._lock:
                self._kept.pop(key, None)
        return rows

    def cells(self, run: str, tasks: Collection[str] | None = None) -> dict[CellKey, CellState]:
        key = ("cells", run, tasks if tasks is None else frozenset(tasks))
        return self.remember(key, lambda: Store.cells(self, run, tasks), self._stamp(run))

    @contextmanager
    def reading(self) -> Iterator["Connection"]:
        with super().reading() as connection, self._having_file():
            yield connection

    @contextmanager
    def writing(self) -> Iterator["Connection"]:
        with super().writing() as connection, self._having_file():
            yield connection
        self._writes += 1

    @contextmanager
    def _having_file(self) -> Iterator[None]:
        before, self._thread.has_file = getattr(self._thread, "has_file", False), True
        try:
            yield
        finally:
            self._thread.has_file = before

    def _stamp(self, run: str, *, people: bool = False) -> object:
        """Changes when a run is scored or imported; with `people`, also on an expert's score or a ruling in it.

        Most writes are one score in one run, and all the rest need not be loaded again.
        """
        if people:
            return self.stamps().get(run)
        return self.remember("stamps", self.stamps, self.desk_saves().base).get(run, ())[:1]

    def _connect(self, read_only: bool) -> AbstractContextManager["Connection"]:
        """Waits as the store does, but keeps note of it, so that other requests need not wait too."""
        started = time.monotonic()
        while True:
            try:
                opened, score = super()._connect(read_only), getattr(self._thread, "saving", None)
                return self._noting_save(opened, score) if score else opened
            except InputError as error:
                if not isinstance(error, StoreBusy):
                    raise Unavailable(message_of(error)) from error
                self._refusal = started, time.monotonic()
                if time.monotonic() > started + WAIT_SECONDS:
                    raise Unavailable(
                        _("Another program has held the store for {wait_seconds:g} s.", wait_seconds=WAIT_SECONDS)
                    ) from error
                time.sleep(random.uniform(0.01, 0.05))

    @contextmanager
    def _noting_save(self, opened: AbstractContextManager["Connection"], score: ExpertScore) -> Iterator["Connection"]:
        """Both revisions are read while the file is locked, so no other process's write can pass for this one."""
        import duckdb

        with opened as connection:
            before, after = self.desk_saves(), DeskSaves()
            self._saves = before._replace(after=None)
            try:
                yield connection
                with suppress(duckdb.Error):  # The score is committed, and closing the file tells of a full disk.
                    connection.execute("CHECKPOINT")
                    after = DeskSaves(before.base, (*before.scores, score), self.revision())
            finally:
                self._saves = after

    def _is_held(self) -> bool:
        """Another process has kept the file for longer than a reader should wait, and still has it."""
        asked = time.monotonic()
        with self._lock:
            if not self._probe or not self._probe.is_alive():
                self._probe = threading.Thread(target=self._try_opening, daemon=True)
                self._probe.start()
            probe = self._probe
        while probe.is_alive():
            since, latest = self._refusal
            if latest > max(asked, since + STALE_AFTER_SECONDS):
                return True
            probe.join(0.01)
        return False

    def _try_opening(self) -> None:
        with suppress(Unavailable, InputError):
            Store.query(self, "SELECT 1")
