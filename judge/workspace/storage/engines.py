"""Reuse DuckDB engines. Starting one takes several times as long as opening the file in it."""

import logging
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

# A write may rewrite a whole group of rows, which at DuckDB's own size takes a gigabyte for verdicts.
GROUP_ROWS = 8192
# A new file stays readable by older DuckDB releases, whichever one is installed.
_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "storage_compatibility_version": "v1.2.0"}
# DuckDB may otherwise checkpoint within a commit, and an error would not tell which of the two had failed.
_CONFIG["checkpoint_threshold"] = "1TB"
USING = "SET enable_progress_bar = false; USE judge"  # for each new cursor
# By process, since an engine does not survive a fork.
_idle: dict[int, list["Connection"]] = defaultdict(list)
log = logging.getLogger("judge")


def opened(path: Path, *, read_only: bool) -> AbstractContextManager["Connection"]:
    """The file is opened at once, and is let go when the block ends."""
    import duckdb

    idle = _idle[os.getpid()]
    spill = os.path.join(tempfile.gettempdir(), f"judge-{os.getpid()}.tmp")
    engine = idle.pop() if idle else duckdb.connect(config=_CONFIG | {"temp_directory": spill})
    mode = "READ_ONLY" if read_only else f"ROW_GROUP_SIZE {GROUP_ROWS}"
    try:
        engine.execute(f"ATTACH {duckdb.ConstantExpression(str(path))} AS judge (TYPE duckdb, {mode})")
    except BaseException:
        engine.close()
        raise
    return _lent(engine, idle)


@contextmanager
def _lent(engine: "Connection", idle: list["Connection"]) -> Iterator["Connection"]:
    import duckdb

    try:
        with engine.cursor() as connection:
            yield connection.execute(USING)
    except BaseException:
        engine.close()  # A fatal error leaves it unusable.
        raise
    try:
        engine.execute("DETACH judge")
        idle.append(engine)
    except duckdb.Error as error:
        # What was committed is in the write-ahead log, so to report a failure would be false.
        engine.close()
        log.warning("Stored, but only in the database's .wal file; keep that, and check the disk's space. (%s)", error)
