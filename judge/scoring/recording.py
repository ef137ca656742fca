"""Store a scoring's verdicts as they come, so that pages show its progress and an interruption loses little."""

import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from types import TracebackType

from judge.workspace import (
    CellKey,
    GoldCard,
    JudgeInfo,
    Rubric,
    RunInfo,
    Store,
    StoreBusy,
    Verdict,
    add_cells,
    begin_scoring,
    write_cards,
    write_cells,
    write_run,
    write_verdicts,
)

LEAST_SECONDS = 3.0
# A write shuts out every page, so the pause after it is this many times as long as it took.
PAUSE_RATIO = 8
MOST_WAITING = 4000


class Recorder:
    """A scoring that is over before the first write is stored in one transaction, or not at all.

    `due` are cells that the store may not know yet. They are listed with the first write, so that a run in progress
    does not look complete.
    """

    def __init__(
        self, store: Store, run: RunInfo, judge: JudgeInfo, rubrics: Iterable[Rubric], due: Sequence[CellKey]
    ) -> None:
        self._store, self._run, self._judge, self._rubrics, self._due = store, run, judge, list(rubrics), due
        self._waiting: list[tuple[Verdict, str | None]] = []
        self._cards: list[GoldCard] = []
        self._scoring: int | None = None
        self._error: Exception | None = None
        self._wake, self._is_over = threading.Event(), False
        self._thread = threading.Thread(target=self._keep_writing, name="judge-verdicts", daemon=True)

    def __enter__(self) -> "Recorder":
        self._thread.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self._stop()
        if error and self._scoring and self._waiting:
            with suppress(Exception):  # The error that ended the scoring is the one to report.
                self._write(Store(self._store.path, wait_seconds=1))

    def add(self, verdict: Verdict, stamp: str | None) -> None:
        """Raises what the last write raised: calls should not go on where their verdicts cannot be stored."""
        if self._error:
            raise self._error
        self._waiting.append((verdict, stamp))
        if len(self._waiting) == MOST_WAITING:
            self._wake.set()

    def keep_card(self, card: GoldCard) -> None:
        """A card's file may be edited later, and experts' scores must then be weighed against this text."""
        self._cards.append(card)

    def finish(self, run: RunInfo, last: Sequence[Verdict], cells: Sequence[Verdict], *, whole_run: bool) -> None:
        """Store what is left, and `last`. With `whole_run`, the run keeps no other cells than `cells`."""
        self._stop()
        self._run, self._due = run, ()
        self._waiting += [(verdict, None) for verdict in last]
        self._write(self._store, cells, whole_run=whole_run)

    def _stop(self) -> None:
        self._is_over = True
        self._wake.set()
        self._thread.join()

    def _keep_writing(self) -> None:
        pause, briefly = LEAST_SECONDS, Store(self._store.path, wait_seconds=1)
        while True:
            self._wake.wait(pause)
            self._wake.clear()
            if self._is_over:
                return
            started = time.monotonic()
            try:
                if self._waiting:
                    self._write(briefly)
            except StoreBusy:
                continue
            except Exception as error:
                self._error = error
                return
            pause = max(LEAST_SECONDS, PAUSE_RATIO * (time.monotonic() - started))

    def _write(self, store: Store, cells: Sequence[Verdict] = (), *, whole_run: bool = False) -> None:
        batch, cards = self._waiting[:], self._cards[:]
        with store.writing() as connection:
            write_run(connection, self._run)
            if not (scoring := self._scoring):
                scoring = begin_scoring(connection, self._run, self._judge, self._rubrics)
                add_cells(connection, self._run, self._due)
            if self._run.folder or self._run.is_open:  # A table's cells are its latest import's.
                write_cells(connection, self._run.name, cells or [each for each, _ in batch], whole_run=whole_run)
            write_cards(connection, {card.gold_sha256: card.written for card in cards})
            write_verdicts(connection, scoring, self._judge, batch)
        self._scoring = scoring
        del self._waiting[: len(batch)], self._cards[: len(cards)]
