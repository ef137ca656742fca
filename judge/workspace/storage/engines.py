"""Reuse DuckDB engines. Starting one takes several times as long as opening the file in it."""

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
USING = "SET enable_progress_bar = false; USE judge"  # for each new cursor
# By process, since an engine does not survive a fork.
_idle: dict[int, list["Connection"]] = defaultdict(list)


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
    try:
        with engine.cursor() as connection:
            yield connection.execute(USING)
        engine.execute("DETACH judge")
    except BaseException:
        engine.close()  # A fatal error leaves it unusable.
        raise
    idle.append(engine)
