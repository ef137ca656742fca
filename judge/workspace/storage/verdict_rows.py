"""Read verdicts a page at a time, so that neither memory nor the database is held by a large run."""

import sys
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from judge.workspace.formats.results import JudgeInfo, Verdict
from judge.workspace.storage.database import Database

Part = TypeVar("Part", bound=BaseModel)

PAGE_ROWS = 4000
# Past this many cells, a run's verdicts are held in memory only in brief.
LARGE_RUN = 5000
_LATEST = "FROM latest_rows WHERE run = ? AND judge = ? AND judge_sha256 = ?"
_ALL_SET = set(Verdict.model_fields)
_REPEATED = ("run", "system", "module", "language", "status", "rubric", "rubric_sha256", "prompt_sha256")
_WORDS = {"detail", "message", "quote"}
_EMPTY: dict[type, Any] = {list: [], dict: {}}


def latest_rows(database: Database, run: str, judge: JudgeInfo, tasks: Collection[str] | None = None) -> list[int]:
    """The rows of a judge's latest verdicts on the cells that a run has now; with `tasks`, only on theirs."""
    if tasks is None:
        rows = database.query(f"SELECT row {_LATEST}", run, judge.name, judge.sha256)
    else:
        rows = database.query(
            "SELECT arg_max(rowid, scoring) FROM verdicts SEMI JOIN cells USING (run, system, task_id, trial) "
            "WHERE run = ? AND judge = ? AND judge_sha256 = ? AND task_id IN (SELECT unnest(?::VARCHAR[])) "
            "GROUP BY system, task_id, trial",
            *(run, judge.name, judge.sha256, sorted(tasks)),
        )
    return sorted(row for (row,) in rows)


def stamped_rows(database: Database, run: str, judge: JudgeInfo) -> dict[str, int]:
    """Those that may be used again, by their stamps."""
    return dict(database.query(f"SELECT stamp, row {_LATEST} AND stamp NOT NULL", run, judge.name, judge.sha256))


def settled_rows(database: Database, run: str, judge: JudgeInfo) -> list[int]:
    """The latest rows of other judges that hold a zero, N/A or not run, where this judge has seen no later work."""
    rows = database.query(
        "SELECT row FROM (SELECT arg_max(rowid, scoring) AS row, arg_max(status, scoring) AS status, "
        "arg_max_null([gold_sha256, output_sha256], scoring) AS hashes, system, task_id, trial FROM verdicts "
        "WHERE run = $1 AND judge_sha256 != $2 GROUP BY ALL) other "
        "SEMI JOIN (FROM cells WHERE run = $1) USING (system, task_id, trial) "
        "WHERE status IN ('zero', 'na', 'missing') AND NOT EXISTS (FROM verdicts own WHERE run = $1 AND "
        "judge_sha256 = $2 AND (own.system, own.task_id, own.trial) = (other.system, other.task_id, other.trial) "
        "AND [gold_sha256, output_sha256] IS NOT DISTINCT FROM hashes) ORDER BY row",
        run,
        judge.sha256,
    )
    return [row for (row,) in rows]


def verdicts_in_rows(database: Database, rows: Sequence[int]) -> Iterator[Verdict]:
    """The verdicts in these rising rows. No row of the table is ever deleted, so its number lasts."""
    for start in range(0, len(rows), PAGE_ROWS):
        page = rows[start : start + PAGE_ROWS]
        those = "" if page[-1] - page[0] < len(page) else f"AND rowid IN (SELECT unnest({list(page)}))"
        with database.reading() as connection:
            sql = f"SELECT body FROM verdicts WHERE rowid BETWEEN {page[0]} AND {page[-1]} {those} ORDER BY rowid"
            found = connection.execute(sql).fetchall()
        yield from (Verdict.model_validate_json(body) for (body,) in found)


def brief(verdict: Verdict) -> Verdict:
    """The verdict in a fraction of the memory: with no proposal, and no words on deductions and decided findings."""
    values = {name: value if value else _EMPTY.get(type(value), value) for name, value in vars(verdict).items()}
    values |= {name: sys.intern(values[name]) for name in _REPEATED if values[name]}
    values |= {"proposal": None, "components": {sys.intern(name): each for name, each in verdict.components.items()}}
    if verdict.findings:
        values["findings"] = [each if each.status == "unknown" else _shared(each) for each in verdict.findings]
    if verdict.unread:
        values["unread"] = list(map(_shared, verdict.unread))
    if verdict.deductions:
        values["deductions"] = list(map(_shared, verdict.deductions))
    return Verdict.model_construct(_ALL_SET, **values)


def _shared(part: Part) -> Part:
    """One object for all the parts that are alike but for their words."""
    return cast(Part, _parsed(type(part), part.model_dump_json(exclude=_WORDS)))


@lru_cache(maxsize=4096)
def _parsed(model: type[BaseModel], body: str) -> BaseModel:
    return model.model_validate_json(body)
