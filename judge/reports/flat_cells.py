"""A run's cells as flat rows of plain values, for a data frame."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from judge.analysis import CellStanding, Standing, load_standing
from judge.errors import InputError
from judge.workspace import LARGE_RUN, CellKey, Store, Workspace, stored_source


def flat_cells(workspace: Workspace, runs: Sequence[str], judge: str | None = None) -> list[dict[str, Any]]:
    """`final_score` is the score that stands, and `source` says whose it is. The components are the judge's."""
    store, rows = Store(workspace.database), []
    for run in dict.fromkeys(runs):
        standing = load_standing(store, run, judge, brief=len(store.cells(run)) > LARGE_RUN)
        texts = _texts(workspace, run, store)
        rows += [_row(standing, cell, *texts.get(cell.verdict.key, (None, None))) for cell in standing.cells]
    blank = dict.fromkeys(key for row in rows for key in row)
    return [blank | row for row in rows]


def _texts(workspace: Workspace, run: str, store: Store) -> dict[CellKey, tuple[str | None, str | None]]:
    try:
        cells = stored_source(workspace, run, store).cells()
        return {cell.key: (cell.task.prompt or None, cell.output.answer if cell.output else None) for cell in cells}
    except InputError:  # The run holds only scores, or its folder is gone.
        return {}


def _row(standing: Standing, cell: CellStanding, prompt: str | None, answer: str | None) -> dict[str, Any]:
    own, decided = cell.verdict, cell.decided
    experts = [score.final_score for score in cell.experts if score.final_score is not None]
    row = {
        **own.key._asdict(),
        "module": own.module,
        "language": own.language,
        "prompt": prompt,
        "answer": answer,
        "status": decided.status,
        "final_score": decided.final_score,
        "source": cell.source,
        "provisional": decided.provisional,
        "rules": ", ".join(decided.rules),
        "reason": decided.reason and str(decided.reason),
        "judge": standing.judge.name if standing.judge else None,
        "judge_score": own.final_score,
        "expert_score": fmean(experts) if experts else None,
        "experts": len(experts),
        "cost_usd": own.cost_usd,
        "latency_s": own.latency_s,
    }
    components = {f"component.{name}" if name in row else name: value for name, value in own.components.items()}
    return row | components | {f"tags.{name}": value for name, value in own.tags.items()}
