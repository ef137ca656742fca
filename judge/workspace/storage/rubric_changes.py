"""Experts' scores and rulings that were given under another rubric than their cell was last scored with."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from judge.workspace.formats.results import CellKey, ExpertScore, Ruling
from judge.workspace.formats.rubric import Rubric
from judge.workspace.storage.database import Database

# A lead confirms a change of rubric for a whole run. It is stored as a carry of this task.
WHOLE_RUN = "(rubric)"
# These keys shape only what code and reports do, so an expert could not have scored otherwise for them.
_UNSEEN_KEYS = {"name", "checks", "default_limit", "bands", "pass_line", "close_module_after"}
# For each scoring, the rubric of its judge's verdict, which it may have kept from an earlier scoring.
_HISTORY = """
    SELECT run, system, task_id, trial, created_at, arg_max(rubric_sha256, scoring)
    FROM verdicts JOIN scorings USING (run, judge, judge_sha256)
    WHERE scoring <= id AND rubric_sha256 NOT NULL
        AND run IN (SELECT name FROM runs WHERE (runs.body ->> 'rubric') NOT NULL)
        AND run IN (SELECT unnest(?::VARCHAR[])) AND task_id IN (SELECT unnest(?::VARCHAR[]))
    GROUP BY id, run, system, task_id, trial, created_at ORDER BY id
"""


def rubric_terms(rubric: Rubric) -> dict[str, Any]:
    """What a rubric asks of an expert."""
    return rubric.model_dump(mode="json", exclude=_UNSEEN_KEYS)


def mark_rubric_changes(database: Database, records: Sequence[ExpertScore | Ruling]) -> None:
    """Set `rubric_change` where it applies. A record that names no rubric saw that of the verdict before it."""
    bodies = dict(database.query("SELECT sha256, body FROM rubrics")) if records else {}
    if len({*bodies, *(each.rubric_sha256 for each in records)} - {None}) < 2:
        return
    history = defaultdict(list)
    runs, tasks = (sorted({getattr(each, name) for each in records}) for name in ("run", "task_id"))
    for *key, time, sha256 in database.query(_HISTORY, runs, tasks):
        history[CellKey(*key)].append((time, sha256))
    terms = {sha256: rubric_terms(Rubric.model_validate_json(body)) for sha256, body in bodies.items()}
    confirmed = database.query("SELECT run, from_sha256, to_sha256 FROM carries WHERE task_id = ?", WHOLE_RUN)
    for record in (each for each in records if each.key in history):
        verdicts = history[record.key]
        before = [sha256 for time, sha256 in verdicts if record.created_at and time <= record.created_at]
        if record.rubric_sha256 and len(before) == len(verdicts):
            continue  # Nothing has been scored since.
        seen, present = record.rubric_sha256 or (before or [verdicts[0][1]])[-1], verdicts[-1][1]
        fitting = [seen, *(after for run, sha256, after in confirmed if (run, sha256) == (record.run, seen))]
        if not any(terms.get(each, each) == terms.get(present, present) for each in fitting):
            record.rubric_change = seen, present
