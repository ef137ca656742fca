"""What the store holds about one cell or one gold card, read without loading a run."""

from collections.abc import Collection

from pydantic import Field

from judge.workspace.formats.results import AboutCell, CellKey, ExpertScore, Ruling, Verdict
from judge.workspace.storage.cards import read_given
from judge.workspace.storage.database import Database

_THE_CELL = "run = ? AND system = ? AND task_id = ? AND trial = ?"
_THE_TASKS = "run = ? AND task_id IN (SELECT unnest(?::VARCHAR[]))"


class VerdictWithGold(AboutCell):
    judge: str
    final_score: float | None
    current: bool = Field(description="The judge has not scored the cell with another card since.")


def task_verdicts(store: Database, run: str, task_ids: Collection[str]) -> list[Verdict]:
    """Every verdict on these tasks: imported judges' first, then those that ran the checks, each the oldest first."""
    rows = store.query(
        f"SELECT v.body FROM (FROM verdicts WHERE {_THE_TASKS}) v JOIN scorings s ON s.id = v.scoring "
        "ORDER BY (s.body ->> 'kind') != 'imported', s.id",
        run,
        sorted(task_ids),
    )
    return [Verdict.model_validate_json(body) for (body,) in rows]


def raters(store: Database) -> list[str]:
    return [name for (name,) in store.query("SELECT DISTINCT rater FROM expert_scores ORDER BY rater")]


def cell_scores(store: Database, key: CellKey) -> list[ExpertScore]:
    """Every score that an expert gave the cell, the oldest first."""
    return read_given(store, ExpertScore, f"FROM expert_scores WHERE {_THE_CELL}", *key)


def cell_rulings(store: Database, key: CellKey) -> list[Ruling]:
    return read_given(store, Ruling, f"FROM rulings WHERE {_THE_CELL}", *key)


def verdicts_with_gold(store: Database, task_id: str, sha256: str) -> tuple[str | None, list[VerdictWithGold]]:
    """The card's revision, and each judge's last verdict made with it on each cell of any run."""
    rows = store.query(
        "SELECT gold_revision, run, system, trial, judge, final_score, scoring = latest FROM ("
        "  SELECT * EXCLUDE (body), max(scoring) OVER (PARTITION BY run, system, trial, judge) AS latest"
        "  FROM verdicts WHERE task_id = ?"
        ") WHERE gold_sha256 = ? AND status != 'missing' "
        "QUALIFY scoring = max(scoring) OVER (PARTITION BY run, system, trial, judge) "
        "ORDER BY run, system, trial, judge",
        task_id,
        sha256,
    )
    verdicts = [
        VerdictWithGold(
            run=run, system=system, task_id=task_id, trial=trial, judge=judge, final_score=score, current=current
        )
        for _, run, system, trial, judge, score, current in rows
    ]
    return rows[0][0] if rows else None, verdicts
