"""Cells that hold the very output, for the same task and gold card, as another cell that experts have scored."""

from collections.abc import Collection

from judge.workspace.formats.loading import digest
from judge.workspace.formats.results import CellKey
from judge.workspace.storage.database import Database

# With no answer and no file, the work is the refusal that run.json quotes, which the output's hash does not cover.
NO_OUTPUT = digest({})
_TWINS = """
    SELECT own.run, own.system, own.task_id, own.trial, other.run, other.system, other.task_id, other.trial
    FROM cells own
    JOIN (FROM cells SEMI JOIN expert_scores USING (run, system, task_id, trial)) other
    USING (task_id, gold_sha256, output_sha256)
    WHERE own.run IN (SELECT unnest(?::VARCHAR[])) AND own.output_sha256 != ?
    AND (own.run, own.system, own.trial) != (other.run, other.system, other.trial)
    ORDER BY ALL
"""


def twin_cells(database: Database, runs: Collection[str]) -> list[tuple[CellKey, CellKey]]:
    """Each such cell of these runs, with each scored cell that it equals."""
    return [(CellKey(*row[:4]), CellKey(*row[4:])) for row in database.query(_TWINS, sorted(runs), NO_OUTPUT)]


def runs_scored_by_experts(database: Database) -> list[str]:
    """The run with the latest score first."""
    return [run for (run,) in database.query("SELECT run FROM expert_scores GROUP BY run ORDER BY max(id) DESC")]
