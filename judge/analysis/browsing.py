"""Filter, sort and count a run's cells in DuckDB, so that a page of a large run loads only its own cells."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from judge.analysis.standing import CellStanding, Standing, load_standing
from judge.scoring import Summary, Tally, summarize_tallies
from judge.workspace import CellKey, JudgeInfo, RunInfo, Store, insert

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

_TOUCHED = "SELECT task_id FROM expert_scores WHERE run = $1 UNION SELECT task_id FROM rulings WHERE run = $1"
_MATCHING = (
    "FROM listed WHERE $module IN ('', module) AND $system IN ('', system) AND $status IN ('', status) "
    "AND $source IN ('', source) AND ($q = '' OR contains(lower(concat_ws(' ', task_id, system, words)), $q))"
)
_TASK_ORDER = ("sort_key", "task_id", "system", "trial")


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
    """`size` counts the run's cells and `total` those that match; `summary` and `sources` are of those that match.

    `people` holds, in brief, every task of the run that an expert or a lead has touched.
    """

    run: RunInfo
    judge: JudgeInfo | None
    size: int
    total: int
    cells: list[CellStanding]
    summary: Summary
    sources: dict[str, int]
    systems: list[str]
    modules: list[str]
    repeats: bool
    sealed: bool
    people: Standing

    @property
    def has_experts(self) -> bool:
        return any(cell.experts for cell in self.people.cells)


def browse(store: Store, run: str, wanted: Selection, *, with_cells: bool = True) -> CellPage:
    """One page of the cells that match. Those with nothing to sort by come last either way."""
    touched = [task_id for (task_id,) in store.query(_TOUCHED, run)]
    people = load_standing(store, run, wanted.judge or None, touched, brief=True)
    info, judge = people.run, people.judge
    filters = _filters(wanted)
    with store.reading() as connection:
        _list_cells(connection, people, with_words=bool(filters["q"]))
        whole = connection.execute(
            "SELECT count(*), list(DISTINCT system ORDER BY system), any_value(trial) FILTER (trial != 1) NOT NULL, "
            "coalesce(bool_and(sealed), false) FROM listed"
        ).fetchall()[0]
        modules = connection.execute("SELECT module FROM listed GROUP BY 1 ORDER BY min(sort_key), 1").fetchall()
        groups = connection.execute(
            f"SELECT {', '.join(Tally._fields)}, source, count(*) {_MATCHING} GROUP BY ALL ORDER BY min(sort_key)",
            filters,
        ).fetchall()
        page = f"ORDER BY {_order(wanted)} LIMIT {wanted.limit} OFFSET {min(wanted.offset, whole[0])}"
        sql = f"SELECT system, task_id, trial {_MATCHING} {page}"
        keys = [CellKey(run, *row) for row in connection.execute(sql, filters).fetchall()] if with_cells else []

    tallies, sources = Counter[Tally](), dict.fromkeys(("ruling", "experts", "judge"), 0)
    for *fields, source, count in groups:
        tallies[tally := Tally(*fields)] += count
        sources[source] += count if tally.score is not None else 0
    named = f"{judge.name}@{judge.sha256}" if judge else None
    shown = load_standing(store, run, named, {key.task_id for key in keys}).cells if keys else []
    by_key = {cell.verdict.key: cell for cell in shown}
    return CellPage(
        run=info,
        judge=judge,
        size=whole[0],
        total=tallies.total(),
        cells=[by_key[key] for key in keys if key in by_key],
        summary=summarize_tallies(tallies, info.rubric.bands) if info.rubric else summarize_tallies(tallies),
        sources=sources,
        systems=whole[1] or [],
        modules=[module for (module,) in modules],
        repeats=whole[2],
        sealed=whole[3],
        people=people,
    )


def matching_keys(store: Store, page: CellPage, wanted: Selection) -> set[CellKey]:
    """Every cell that matches, on any page."""
    with store.reading() as connection:
        _list_cells(connection, page.people, with_words=bool(wanted.q.strip()))
        rows = connection.execute(f"SELECT system, task_id, trial {_MATCHING}", _filters(wanted)).fetchall()
    return {CellKey(page.run.name, *row) for row in rows}


def _filters(wanted: Selection) -> dict[str, str]:
    filters = wanted.model_dump(include={"module", "system", "status", "source"}) | {"q": wanted.q.strip().lower()}
    return {name: text.encode(errors="replace").decode() for name, text in filters.items()}


def _list_cells(connection: "Connection", people: Standing, *, with_words: bool) -> None:
    """SQL knows only the judge's word. What stands where people have spoken is put in from `people`."""
    judge, run = people.judge, people.run
    own, shift, stretch = judge.config.get("scale") if judge else None, 0.0, 1.0
    if own and run.scale and tuple(own) != run.scale:
        stretch = (run.scale[1] - run.scale[0]) / (own[1] - own[0])
        shift = run.scale[0] - stretch * own[0]
    given = {"run": run.name, "judge": judge.name if judge else "", "sha256": judge.sha256 if judge else ""}
    script = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
    connection.execute(script, given | {"shift": shift, "stretch": stretch, "words": with_words})
    if spoken := [cell for cell in people.cells if cell.experts or cell.ruling]:
        connection.execute("CREATE OR REPLACE TEMP TABLE spoken AS FROM listed LIMIT 0")
        insert(connection, "spoken", map(_row, spoken))
        changed = ("source", "status", "score", "experts", "provisional", "unread", "words")
        connection.execute(
            f"UPDATE listed SET {', '.join(f'{name} = spoken.{name}' for name in changed)} FROM spoken "
            "WHERE listed.system = spoken.system AND listed.task_id = spoken.task_id AND listed.trial = spoken.trial"
        )


def _row(cell: CellStanding) -> dict[str, object]:
    decided = cell.decided
    finals = [score.final_score for score in cell.experts if score.final_score is not None]
    words = f"{decided.rules} {decided.reason or ''}"
    own = {"source": cell.source, "experts": fmean(finals) if finals else None, "words": words}
    return decided.key._asdict() | Tally.of(decided)._asdict() | own


def _order(wanted: Selection) -> str:
    if wanted.sort == "task":
        return ", ".join(f"{column} {wanted.order}" for column in _TASK_ORDER)
    column = "abs(judge - experts)" if wanted.sort == "gap" else wanted.sort
    return ", ".join((f"{column} {wanted.order} NULLS LAST", *_TASK_ORDER))
