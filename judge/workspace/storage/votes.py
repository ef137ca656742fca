"""Votes on pairs of cells, and the pairs that were dealt to experts. A new vote adds to the history."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from judge.workspace.formats.results import BLIND, CellKey, ExpertScore
from judge.workspace.storage.cards import mark_carried
from judge.workspace.storage.database import Database, insert, now
from judge.workspace.storage.rubric_changes import mark_rubric_changes

Winner = Literal["a", "b", "tie"]
VoterRole = Literal["expert", "judge"]
# Code decides a pair that has a proved `zero` or `identical` work. A `flip` is another tool's tie of two orders.
VoteKind = Literal["read", "flip", "zero", "identical"]


class PairSide(NamedTuple):
    """A cell as a voter saw it. `length` counts its characters."""

    key: CellKey
    gold_sha256: str | None = None
    output_sha256: str | None = None
    length: int | None = None


class Vote(NamedTuple):
    """`a` was shown first. A judge has a vote for each order of a pair, and an expert has one for the pair."""

    a: PairSide
    b: PairSide
    winner: Winner
    role: VoterRole
    rater: str
    comment: str = ""
    source: str = ""
    kind: VoteKind = "read"
    judge_sha256: str = ""


class Ballot(NamedTuple):
    """A pair that was drawn for an `expert`, or for anyone. Its `code` names it without naming the products."""

    a: PairSide
    b: PairSide
    code: str
    expert: str | None = None


class VotedCell(ExpertScore):
    """One side of an expert's `vote` as a score with no points, for the rules that votes share with scores."""

    vote: int
    present_gold: str | None


class VoteCounts(NamedTuple):
    added: int
    changed: int
    unchanged: int


def write_votes(database: Database, votes: Sequence[Vote], *, quoted: bool = True) -> VoteCounts:
    """Add the votes that differ from their voters' latest.

    Votes that are not `quoted` do not show which answers they saw: importing their file again does not renew them.
    """
    waiting = _under_other_rubrics(database, {vote.a.key.run for vote in votes} | {vote.b.key.run for vote in votes})
    with database.writing() as connection:
        connection.execute("CREATE OR REPLACE TEMP TABLE given_votes AS FROM votes LIMIT 0")
        insert(connection, "given_votes", map(_row, votes))
        connection.execute(_sql("new_votes"), {"quoted": quoted, "waiting": waiting, "desk": BLIND})
        # The latest vote counts, so a clock that was set back must not hide a correction.
        time = "greatest(?, (SELECT max(created_at) + INTERVAL 1 MICROSECOND FROM votes))"
        connection.execute(
            f"INSERT INTO votes SELECT * EXCLUDE (is_first) REPLACE ({time} AS created_at) FROM new_votes", [now()]
        )
        counts = "SELECT count(*) FILTER (is_first), count(*), (SELECT count(*) FROM given_votes) FROM new_votes"
        ((added, new, given),) = connection.execute(counts).fetchall()
    return VoteCounts(added, new - added, given - new)


def latest_votes(database: Database, runs: Sequence[str]) -> dict[str, Any]:
    """The voters' latest votes within these runs, as arrays by column; `latest_votes.sql` lists them.

    As with scores, a vote `is_current` while both answers stand, and the cards and rubrics do or it was carried.
    """
    with database.reading() as connection:
        carried, waiting = _carried_edits(database, runs), _under_other_rubrics(database, runs)
        values = {"runs": list(runs), "carried": carried, "waiting": waiting}
        return connection.execute(_sql("latest_votes"), values).fetchnumpy()


def voted_runs(database: Database) -> list[str]:
    """The runs that have votes, and are not hidden."""
    sql = "SELECT run_a FROM votes UNION SELECT run_b FROM votes EXCEPT SELECT name FROM hidden_runs ORDER BY 1"
    return [name for (name,) in database.query(sql)]


def save_ballots(database: Database, ballots: Iterable[Ballot]) -> None:
    with database.writing() as connection:
        dealt = {"created_at": now()}  # A deal is known by its time.
        insert(connection, "ballots", (_row(ballot) | dealt for ballot in ballots))


def read_ballots(database: Database) -> list[Ballot]:
    """In the order in which they were dealt."""
    sides = (
        f"run_{s}, system_{s}, task_id, trial_{s}, gold_sha256_{s}, output_sha256_{s}, length_{s}" for s in ("a", "b")
    )
    rows = database.query(f"SELECT {', '.join(sides)}, code, expert FROM ballots ORDER BY rowid")
    return [
        Ballot(PairSide(CellKey(*row[:4]), *row[4:7]), PairSide(CellKey(*row[7:11]), *row[11:14]), *row[14:])
        for row in rows
    ]


def voted_cells(database: Database, run: str, *, edited: bool = False) -> list[VotedCell]:
    """The sides of experts' latest votes; with `edited`, only those whose gold card is no longer the one seen."""
    with database.reading() as connection:
        rows = connection.execute(_sql("voted_cells"), {"run": run, "edited": edited}).fetchall()
        names = [column[0] for column in connection.description]
    sides = [VotedCell(**dict(zip(names, row, strict=True))) for row in rows]
    mark_rubric_changes(database, sides)
    return sides


def _carried_edits(database: Database, runs: Sequence[str]) -> list[str]:
    """The edits of gold cards that experts' votes outlive: the run, the task, and the hashes then and now."""
    sides = [side for run in runs for side in voted_cells(database, run, edited=True)]
    if edits := [(side, str(side.gold_sha256), str(side.present_gold)) for side in sides]:
        mark_carried(database, edits)
    return ["\x1f".join([each.run, each.task_id, seen, present]) for each, seen, present in edits if each.carried_to]


def _under_other_rubrics(database: Database, runs: Collection[str]) -> list[int]:
    """The rows of experts' votes that wait, since a side has been scored under another rubric."""
    sql = "SELECT run FROM verdicts WHERE list_contains(?, run) GROUP BY run HAVING count(DISTINCT rubric_sha256) > 1"
    sides = (side for (run,) in database.query(sql, list(runs)) for side in voted_cells(database, run))
    return [side.vote for side in sides if side.rubric_change]


def _row(record: Vote | Ballot) -> dict[str, object]:
    row: dict[str, object] = record._asdict() | {"task_id": record.a.key.task_id, "created_at": now()}
    del row["a"], row["b"]
    for name, (key, gold, output, length) in (("a", record.a), ("b", record.b)):
        row |= {f"run_{name}": key.run, f"system_{name}": key.system, f"trial_{name}": key.trial}
        row |= {f"gold_sha256_{name}": gold, f"output_sha256_{name}": output, f"length_{name}": length}
    return row


def _sql(name: str) -> str:
    return (Path(__file__).with_name("vote_queries") / f"{name}.sql").read_text(encoding="utf-8")
