"""Runs, verdicts, experts' scores and rulings. A new score adds to the history and replaces nothing."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from judge.errors import InputError, listed
from judge.messages import _
from judge.workspace.files import natural_order
from judge.workspace.formats.gold import module_of
from judge.workspace.formats.results import (
    CHECKS_JUDGE,
    CellKey,
    ExpertScore,
    JudgeInfo,
    Ruling,
    RunInfo,
    Verdict,
)
from judge.workspace.formats.rubric import Rubric
from judge.workspace.storage.cards import read_given
from judge.workspace.storage.database import Database, insert, now
from judge.workspace.storage.verdict_rows import latest_rows, verdicts_in_rows

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

Value = TypeVar("Value")
_CELL = "run, system, task_id, trial"
_ADD_SEEN = (
    f"INSERT INTO cells SELECT * REPLACE (natural_key(task_id) AS sort_key) FROM seen ANTI JOIN cells USING ({_CELL})"
)
_AMONG = "AND task_id IN (SELECT unnest(?::VARCHAR[]))"
# A judge stands for a run only if it has scored nearly as many of its cells as any judge has.
LEAST_COVERAGE = 0.9
_VERDICT_COLUMNS = (
    *CellKey._fields,
    *("status", "raw_score", "final_score", "reason", "rules", "provisional", "sealed"),
    *("gold_sha256", "gold_revision", "rubric_sha256", "prompt_sha256", "output_sha256"),
)


class CellState(NamedTuple):
    """A cell as it was last seen, by any judge."""

    module: str
    language: str | None
    gold_sha256: str | None
    output_sha256: str | None


class Store(Database):
    """Each method opens the file, does one thing and closes it."""

    def remember(self, key: Hashable, compute: Callable[[], Value], stamp: object = None) -> Value:
        """`compute()`, kept until `stamp` changes: by default, until anything is stored."""
        stamp = stamp or self.revision()
        if key not in self._results or self._results[key][0] != stamp:
            self._results[key] = stamp, compute()
        return cast(Value, self._results[key][1])

    @cached_property
    def _results(self) -> dict[Hashable, tuple[object, object]]:
        return {}

    def stamps(self) -> dict[str, tuple[object, ...]]:
        """For each run: when it was last scored or imported, and its latest expert's score, ruling and sample."""
        rows = self.query(
            "SELECT name, updated_at, (SELECT max(id) FROM expert_scores WHERE run = name), (SELECT max(id) FROM "
            "rulings WHERE run = name), (SELECT max(sample) FROM sample_cells WHERE run = name) FROM runs"
        )
        return {row[0]: row[1:] for row in rows}

    def save_scoring(
        self,
        run: RunInfo,
        judge: JudgeInfo,
        verdicts: Sequence[Verdict],
        *,
        whole_run: bool = False,
        rubrics: Iterable[Rubric] = (),
    ) -> None:
        """Add a judge's verdicts. With `whole_run`, cells that they do not name leave the run; their history stays."""
        with self.writing() as connection:
            write_scoring(connection, run, judge, verdicts, whole_run=whole_run, rubrics=rubrics)

    def runs(self, *, with_hidden: bool = False) -> list[RunInfo]:
        shown = "" if with_hidden else "ANTI JOIN hidden_runs USING (name)"
        rows = self.query(f"SELECT body FROM runs {shown} ORDER BY name")
        return [RunInfo.model_validate_json(body) for (body,) in rows]

    def hidden_runs(self) -> set[str]:
        return {name for (name,) in self.query("SELECT name FROM hidden_runs")}

    def hide_run(self, name: str, *, hidden: bool = True) -> None:
        """Take a run off the lists, or put it back. Whoever names it still gets it."""
        with self.writing() as connection:
            connection.execute("DELETE FROM hidden_runs WHERE name = ?", [name])
            if hidden:
                connection.execute("INSERT INTO hidden_runs VALUES (?, ?)", [name, now()])

    def find_run(self, name: str) -> RunInfo | None:
        rows = self.query("SELECT body FROM runs WHERE name = ?", name) if self.path.exists() else []
        return RunInfo.model_validate_json(rows[0][0]) if rows else None

    def run(self, name: str) -> RunInfo:
        if found := self.find_run(name):
            return found
        if imported := self.find_run(Path(name).stem):
            raise InputError(_("There is no run `{name}`. Did you mean `{run}`?", name=name, run=imported.name))
        raise InputError(
            _(
                "{path} has no scores for the run `{name}` (it has: {value}); score it first with `judge score "
                "{name}`.",
                path=self.path,
                name=name,
                value=listed(run.name for run in self.runs()),
            )
        )

    def rubric(self, sha256: str) -> Rubric | None:
        """The rubric that a verdict was made with."""
        rows = self.query("SELECT body FROM rubrics WHERE sha256 = ?", sha256)
        return Rubric.model_validate_json(rows[0][0]) if rows else None

    def cells(self, run: str, tasks: Collection[str] | None = None) -> dict[CellKey, CellState]:
        """The cells that the run has now; with `tasks`, only theirs."""
        sql = f"SELECT {_CELL}, module, language, gold_sha256, output_sha256 FROM cells WHERE run = ?"
        rows = self.query(sql, run) if tasks is None else self.query(f"{sql} {_AMONG}", run, sorted(tasks))
        return {
            CellKey(*row[:4]): CellState(*row[4:]) for row in sorted(rows, key=lambda row: _order(CellKey(*row[:4])))
        }

    def judges(self, run: str) -> list[JudgeInfo]:
        """The judges that have scored a run, the latest first."""
        rows = self.query(
            "SELECT arg_max(body, id) FROM scorings WHERE run = ? GROUP BY judge, judge_sha256 ORDER BY max(id) DESC",
            run,
        )
        return [JudgeInfo.model_validate_json(body) for (body,) in rows]

    def pick_judge(self, run: str, name: str | None = None) -> JudgeInfo:
        """A judge by its name or by `name@hash`.

        By default the latest LLM or imported judge that covers the run, else `checks`. One that was tried on a few
        cells, is still at work, or was down, does not cover it.
        """
        judges = self.judges(run)
        if not judges:
            self.run(run)
            raise InputError(
                _(
                    "No judge has scored the run `{run}`; score it, or add scores with `judge import scores --as "
                    "judge`.",
                    run=run,
                )
            )
        if name is None:
            counts = self.coverage(run) if len(judges) > 1 else {}
            enough = LEAST_COVERAGE * max(counts.values(), default=0)
            covering = [judge for judge in judges if counts.get((judge.name, judge.sha256), 0) >= enough]
            return min(covering, key=lambda judge: judge.name == CHECKS_JUDGE)
        for judge in judges:
            if name == judge.name or (
                name.startswith(f"{judge.name}@") and f"{judge.name}@{judge.sha256}".startswith(name)
            ):
                return judge
        raise InputError(
            _(
                "The judge `{name}` has not scored `{run}`; use one of {value}.",
                name=name,
                run=run,
                value=listed((j.id for j in judges), 30),
            )
        )

    def coverage(self, run: str) -> dict[tuple[str, str], int]:
        """How many of the run's cells each judge, by name and hash, has given a score of its own."""
        rows = self.query(
            f"SELECT judge, judge_sha256, count(*) FROM (SELECT DISTINCT judge, judge_sha256, {_CELL} FROM verdicts "
            "WHERE run = ? AND (status = 'scored' OR status = 'zero' AND prompt_sha256 NOT NULL)"
            f") SEMI JOIN cells USING ({_CELL}) GROUP BY ALL",
            run,
        )
        return {(name, sha256): count for name, sha256, count in rows}

    def verdicts(self, run: str, judge: JudgeInfo, tasks: Collection[str] | None = None) -> list[Verdict]:
        """A judge's latest verdict on each cell that the run has now, in task order."""
        found = verdicts_in_rows(self, latest_rows(self, run, judge, tasks))
        return sorted(found, key=lambda verdict: _order(verdict.key))

    def add_expert_scores(self, scores: Iterable[ExpertScore]) -> None:
        """Append scores. A later one by the same expert for the same cell becomes the current one."""
        with self.writing() as connection:
            append(connection, "expert_scores", scores)

    def expert_scores(self, run: str, *, history: bool = False) -> list[ExpertScore]:
        """Each expert's current score of each cell; with `history`, the earlier ones too, the oldest first."""
        latest = "" if history else f"QUALIFY id = max(id) OVER (PARTITION BY {_CELL}, rater)"
        scores = read_given(self, ExpertScore, f"FROM expert_scores WHERE run = ? {latest}", run)
        return sorted(scores, key=lambda score: _order(score.key))

    def add_ruling(self, ruling: Ruling) -> None:
        with self.writing() as connection:
            append(connection, "rulings", [ruling])

    def rulings(self, run: str, *, history: bool = False) -> list[Ruling]:
        latest = "" if history else f"QUALIFY id = max(id) OVER (PARTITION BY {_CELL})"
        rulings = read_given(self, Ruling, f"FROM rulings WHERE run = ? {latest}", run)
        return sorted((each for each in rulings if history or not each.withdrawn), key=lambda each: _order(each.key))


def write_run(connection: "Connection", run: RunInfo) -> None:
    connection.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", [run.name, now(), run.model_dump_json()])


def write_cells(connection: "Connection", run: str, cells: Sequence[Verdict], *, whole_run: bool = False) -> None:
    """Make these cells part of a run. A hash that a verdict lacks keeps the value last seen."""
    connection.execute("CREATE OR REPLACE TEMP TABLE seen AS FROM cells LIMIT 0")
    columns = (*CellKey._fields, *CellState._fields)
    insert(connection, "seen", ({name: getattr(cell, name) for name in columns} for cell in cells))
    if whole_run:
        connection.execute("DELETE FROM cells WHERE run = ?", [run])
    else:
        same = " AND ".join(f"cells.{name} = seen.{name}" for name in CellKey._fields)
        kept = ", ".join(f"{name} = coalesce(seen.{name}, cells.{name})" for name in CellState._fields)
        differs = " OR ".join(f"seen.{name} IS DISTINCT FROM cells.{name}" for name in CellState._fields)
        connection.execute(f"UPDATE cells SET {kept} FROM seen WHERE {same} AND ({differs})")
    connection.execute(_ADD_SEEN)


def add_cells(connection: "Connection", run: RunInfo, keys: Iterable[CellKey]) -> None:
    """List those of these cells that their run lacks, with nothing known of them yet."""
    connection.execute("CREATE OR REPLACE TEMP TABLE seen AS FROM cells LIMIT 0")
    insert(
        connection,
        "seen",
        (key._asdict() | {"module": module_of(key.task_id) if run.is_pract else "other"} for key in keys),
    )
    connection.execute(_ADD_SEEN)


def write_scoring(
    connection: "Connection",
    run: RunInfo,
    judge: JudgeInfo,
    verdicts: Sequence[Verdict],
    *,
    whole_run: bool = False,
    rubrics: Iterable[Rubric] = (),
) -> None:
    """`Store.save_scoring` within a transaction of the caller's."""
    write_run(connection, run)
    write_cells(connection, run.name, verdicts, whole_run=whole_run)
    write_verdicts(connection, begin_scoring(connection, run, judge, rubrics), judge, ((v, None) for v in verdicts))


def begin_scoring(connection: "Connection", run: RunInfo, judge: JudgeInfo, rubrics: Iterable[Rubric]) -> int:
    """Gives the number under which the scoring's verdicts are written."""
    for rubric in {each.sha256: each for each in [run.rubric, *rubrics] if each}.values():
        values = [rubric.sha256, rubric.name, rubric.model_dump_json()]
        connection.execute("INSERT OR IGNORE INTO rubrics VALUES (?, ?, ?)", values)
    scoring = next_id(connection, "scorings")
    row = [scoring, run.name, judge.name, judge.sha256, now(), judge.model_dump_json()]
    connection.execute("INSERT INTO scorings VALUES (?, ?, ?, ?, ?, ?)", row)
    return scoring


def write_verdicts(
    connection: "Connection", scoring: int, judge: JudgeInfo, stamped: Iterable[tuple[Verdict, str | None]]
) -> None:
    def row(verdict: Verdict, stamp: str | None) -> dict[str, object]:
        columns = {name: getattr(verdict, name) for name in _VERDICT_COLUMNS}
        columns |= {"unread": len(verdict.unread), "stamp": stamp, "body": verdict}
        return columns | {"scoring": scoring, "judge": judge.name, "judge_sha256": judge.sha256}

    insert(connection, "verdicts", (row(*each) for each in stamped))


def append(connection: "Connection", table: str, records: Iterable[ExpertScore | Ruling]) -> None:
    """Add to `expert_scores` or `rulings` within a transaction of the caller's."""
    time = now()
    stamped = (record.model_copy(update={"created_at": record.created_at or time}) for record in records)
    numbered = enumerate(stamped, next_id(connection, table))
    insert(connection, table, (vars(record) | {"id": number, "body": record} for number, record in numbered))


def next_id(connection: "Connection", table: str) -> int:
    return int(connection.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchall()[0][0])


def _order(key: CellKey) -> tuple[object, ...]:
    return natural_order(key.task_id), key.system, key.trial
