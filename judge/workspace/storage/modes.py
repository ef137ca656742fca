"""Each run's failure modes, and a model's tags of its cells. Experts' ticks are kept in their scores."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judge.workspace.formats.modes import Mode
from judge.workspace.formats.results import CellKey
from judge.workspace.storage.database import Database, insert

_HOLDS = " AND ".join(f"coalesce(t.{name} = cells.{name}, true)" for name in ("gold_sha256", "output_sha256"))


class ModeTag(NamedTuple):
    met: bool | None
    reason: str
    quote: str
    model: str


def modes_of(database: Database, run: str) -> list[Mode]:
    rows = database.query("SELECT name, definition FROM modes WHERE run = ? ORDER BY place", run)
    return [Mode(name=name, definition=definition) for name, definition in rows]


def modes_for_experts(database: Database, run: str) -> list[Mode]:
    """Also those of sampled runs with the same tasks, since a list of its own would give a blind cell's run away."""
    rows = database.query(
        "SELECT name, min(definition) FROM modes WHERE run = $1 OR run IN (SELECT run FROM sample_cells WHERE task_id "
        "IN (SELECT task_id FROM sample_cells WHERE run = $1)) GROUP BY name ORDER BY min(place), name",
        run,
    )
    return list({(mode := Mode(name=name, definition=text)).key: mode for name, text in rows}.values())


def modes_files(database: Database) -> dict[str, str]:
    """By run. A path inside the workspace is relative to it."""
    return dict(database.query("SELECT DISTINCT run, file FROM modes"))


def read_tags(database: Database, run: str, mode: Mode) -> dict[CellKey, ModeTag]:
    """Those that saw the cell's present output and gold card."""
    rows = database.query(
        "SELECT run, system, task_id, trial, met, reason, quote, model FROM mode_tags t "
        f"JOIN cells USING (run, system, task_id, trial) WHERE run = ? AND mode = ? AND {_HOLDS}",
        *(run, mode.key),
    )
    return {CellKey(*row[:4]): ModeTag(*row[4:]) for row in rows}


def save_modes(
    database: Database, run: str, modes: Sequence[Mode], file: str, tags: Sequence[Mapping[str, object]]
) -> None:
    """`tags` are rows of `mode_tags`. They replace all earlier tags of their modes, so that models never mix."""
    with database.writing() as connection:
        connection.execute("DELETE FROM modes WHERE run = ?", [run])
        insert(
            connection,
            "modes",
            ({"run": run, "place": n, "file": file, **mode.model_dump()} for n, mode in enumerate(modes)),
        )
        for key in {tag["mode"] for tag in tags}:
            connection.execute("DELETE FROM mode_tags WHERE run = ? AND mode = ?", [run, key])
        insert(connection, "mode_tags", tags)
