"""Each run's failure modes, and a model's tags of its cells. Experts' ticks are kept in their scores."""

from collections.abc import Mapping, Sequence
from typing import Any

from judge.workspace.formats.modes import Mode
from judge.workspace.formats.results import CellKey
from judge.workspace.storage.database import Database, insert

_SEEN = (*CellKey._fields, "gold_sha256", "output_sha256")
_HOLDS = " AND ".join(f"t.{name} IS NOT DISTINCT FROM cells.{name}" for name in _SEEN)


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


def read_tags(database: Database, run: str, mode: Mode) -> dict[str, Any]:
    """Columns in the order of the run's score table. `met` is NaN where no tag saw the present output and card."""
    sql = (
        "SELECT coalesce(met::DOUBLE, 'nan') AS met, coalesce(reason, '') AS reason, coalesce(quote, '') AS quote, "
        "coalesce(model, '') AS model FROM cells LEFT JOIN (FROM mode_tags WHERE mode = ?) t ON "
        f"{_HOLDS} WHERE cells.run = ? ORDER BY sort_key, cells.task_id, cells.system, cells.trial"
    )
    with database.reading() as connection:
        return connection.execute(sql, [mode.key, run]).fetchnumpy()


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
