"""A run's cells as flat rows of plain values, for a data frame."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from judge.analysis import ScoreTable, cells_of, load_scores, reasons_of
from judge.errors import InputError
from judge.reports.cell_rows import values_of
from judge.workspace import CellKey, Store, Workspace, stored_source


def flat_cells(workspace: Workspace, runs: Sequence[str], judge: str | None = None) -> list[dict[str, Any]]:
    """`final_score` is the score that stands, and `source` says whose it is. The components are the judge's."""
    store = Store(workspace.database)
    rows = [row for run in dict.fromkeys(runs) for row in _rows(workspace, load_scores(store, [run], judge))]
    blank = dict.fromkeys(key for row in rows for key in row)
    return [blank | row for row in rows]


def _texts(workspace: Workspace, run: str, store: Store) -> dict[CellKey, tuple[str | None, str | None]]:
    try:
        cells = stored_source(workspace, run, store).cells()
        return {cell.key: (cell.task.prompt or None, cell.output.answer if cell.output else None) for cell in cells}
    except InputError:  # The run holds only scores, or its folder is gone.
        return {}


def _rows(workspace: Workspace, table: ScoreTable) -> Iterator[dict[str, Any]]:
    texts, rubric_of = _texts(workspace, table.info.name, table.store), cache(table.store.rubric)
    for cell, mean in zip(cells_of(table), values_of(table.experts), strict=True):
        own, decided = cell.verdict, cell.decided
        prompt, answer = texts.get(own.key, (None, None))
        reason = decided.reason
        if not reason and decided.final_score not in (None, 100):
            reason = reasons_of(cell, rubric_of(own.rubric_sha256) if own.rubric_sha256 else None).why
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
            "reason": str(reason) if reason else None,
            "judge": table.judge.name if table.judge else None,
            "judge_score": own.final_score,
            "expert_score": mean,
            "experts": sum(score.final_score is not None for score in cell.experts),
            "cost_usd": own.cost_usd,
            "latency_s": own.latency_s,
        }
        components = {f"component.{name}" if name in row else name: value for name, value in own.components.items()}
        yield row | components | {f"tags.{name}": value for name, value in own.tags.items()}
