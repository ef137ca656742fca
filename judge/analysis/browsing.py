"""Filter and sort a run's rows of the score table, so that a page of a large run loads only its own verdicts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from judge.analysis.table import ScoreTable, codes_of
from judge.stats import Codes


class Selection(BaseModel):
    """An empty filter lets every cell through."""

    judge: str = Field(default="", description="By default the latest LLM judge that covers the run, else `checks`.")
    q: str = Field(default="", description="Text in the task's ID, the system, a rule or the reason.")
    module: str = ""
    system: str = ""
    status: Literal["", "scored", "zero", "na", "missing", "unjudged"] = ""
    source: Literal["", "judge", "experts", "ruling"] = ""
    sort: Literal["task", "system", "module", "status", "score", "judge", "experts", "gap"] = "task"
    order: Literal["asc", "desc"] = "asc"
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=100, ge=1, le=5000)


@dataclass(frozen=True)
class CellPage:
    """`page` is one page of the rows that are `matching`."""

    matching: ScoreTable
    page: ScoreTable


def browse(table: ScoreTable, wanted: Selection) -> CellPage:
    matches = np.ones(len(table), bool)
    for name in ("module", "system", "status", "source"):
        if value := getattr(wanted, name):
            matches &= getattr(table, name) == value
    if text := wanted.q.strip().lower():
        rows = zip(table.task_id, table.system, table.rules, table.reason, strict=True)
        matches &= np.array([text in " ".join(filter(None, words)).lower() for words in rows], bool)
    matching = table.where(matches)
    page = _order(matching, wanted)[min(wanted.offset, len(matching)) :][: wanted.limit]
    return CellPage(matching, matching.where(page))


def _order(table: ScoreTable, wanted: Selection) -> Codes:
    """Rows with nothing to sort by come last either way."""
    numbers = {"task": table.position, "score": table.score, "judge": table.judged, "experts": table.experts}
    numbers["gap"] = np.abs(table.judged - table.experts)
    values = numbers[wanted.sort] if wanted.sort in numbers else codes_of(getattr(table, wanted.sort))
    return np.argsort(-values if wanted.order == "desc" else values, kind="stable")
