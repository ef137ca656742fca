"""Import experts' votes, or those of another tool's judge, from a file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from judge.errors import InputError, listed
from judge.importing.answers.importing import InvalidAnswer
from judge.importing.one_at_a_time import one_at_a_time
from judge.importing.problems import refusal_of_rows
from judge.importing.votes.cells import VotedCells
from judge.importing.votes.rows import HEADERS, VoteRow, find_vote_columns
from judge.messages import _, message_of
from judge.readers import read_tables
from judge.workspace import (
    Ballot,
    PairSide,
    Store,
    Vote,
    VoterRole,
    Winner,
    Workspace,
    read_ballots,
    write_votes,
)


@dataclass(frozen=True)
class ImportedVotes:
    """`repeated` rows gave way to a later row of the same voter on the same pair."""

    runs: list[str]
    role: VoterRole
    raters: list[str]
    systems: list[str]
    added: int
    changed: int
    unchanged: int
    repeated: int
    empty_rows: int
    invalid: list[InvalidAnswer]
    columns: dict[str, str]


class _VoteReader:
    def __init__(self, store: Store, cells: VotedCells | None, role: VoterRole, rater: str | None, path: Path) -> None:
        self._cells, self._role, self._rater, self._path = cells, role, rater, path
        self._ballots = {ballot.code: ballot for ballot in read_ballots(store)}
        self._spellings = {name.casefold(): name for (name,) in store.query("SELECT DISTINCT rater FROM votes")}
        self._unnamed = Counter[object]()
        self.votes: dict[object, Vote] = {}
        self.count = 0

    def read(self, row: VoteRow, winner: str) -> None:
        """Raises ValueError."""
        ballot = self._ballot(row)
        a, b, expert = ballot.a, ballot.b, ballot.expert
        if a.key[:2] == b.key[:2]:
            raise ValueError(_("both sides are `{system}`; a vote needs two systems", system=a.key.system))
        pair = (a.key, b.key) if self._role == "judge" else frozenset([a.key, b.key])
        name = row.rater() or self._rater or expert or self._path.stem
        if self._role == "expert" and not (row.rater() or self._rater or ballot.code):
            # Unnamed votes on one pair are those of several people.
            self._unnamed[pair] += 1
            name += f" #{self._unnamed[pair]}" if self._unnamed[pair] > 1 else ""
        name = self._spellings.setdefault(name.casefold(), name)
        vote = Vote(a, b, cast(Winner, winner), self._role, name, row.text("comment"), self._path.name)
        self.votes[pair, name] = vote._replace(winner="tie", kind="flip") if winner == "flip" else vote
        self.count += 1

    def _ballot(self, row: VoteRow) -> Ballot:
        if self._cells:
            (a, length_a), (b, length_b) = (self._cells.find(row.answer(side)) for side in "ab")
            if a.task_id != b.task_id:
                raise ValueError(_("the two conversations ask different things; give the row a `task_id`"))
            return Ballot(PairSide(a, length=length_a), PairSide(b, length=length_b), "")
        if not (ballot := self._ballots.get(row.text("code").lower())):
            raise ValueError(_("no pair that was drawn in this workspace has the code `{code}`", code=row.text("code")))
        return ballot


@one_at_a_time
def import_votes(
    workspace: Workspace,
    path: Path,
    runs: Sequence[str] = (),
    role: VoterRole = "expert",
    *,
    rater: str | None = None,
    mapping: Mapping[str, str] = {},
    skip_invalid: bool = False,
) -> ImportedVotes:
    """A bad row stops the whole file, unless `skip_invalid` is set. A sheet of `judge sample --votes` needs no `runs`.

    One run that is new or was imported gains the cells that the file names, with their texts.
    """
    store, runs = Store(workspace.database), list(dict.fromkeys(map(workspace.run_name, runs)))
    first, *rest = read_tables(path, [*(name for names in HEADERS.values() for name in names), *mapping.values()])
    columns = find_vote_columns(first, mapping)
    if not runs and "code" not in columns:
        raise InputError(_("Say which run the votes are about, or name a new one: --run NAME."))
    cells = None if "code" in columns else VotedCells(workspace, store, runs)
    reader, invalid, empty = _VoteReader(store, cells, role, rater and rater.strip(), path), [], 0
    for table in (each for each in (first, *rest) if set(columns.values()) <= set(each.header)):
        invalid += [InvalidAnswer(line, problem, table.sheet) for line, problem in table.bad_rows]
        for line, values in table.rows:
            row = VoteRow({name: values[header] for name, header in columns.items()})
            try:
                if winner := row.winner():
                    reader.read(row, winner)
                else:
                    empty += 1
            except ValueError as error:
                invalid.append(InvalidAnswer(line, message_of(error), table.sheet))
    votes = list(reader.votes.values())
    if invalid and not (skip_invalid and votes):
        raise InputError(refusal_of_rows(path, invalid, bool(votes)))
    if not votes:
        raise InputError(
            _("{path} has no vote under {columns}. Fill it in first.", path=path, columns=listed(columns.values()))
        )

    if cells:
        votes = cells.store(votes)
    counts = write_votes(store, votes, quoted=bool(columns.keys() & {"code", "answer_a", "conversation_a"}))
    systems = {side.key[:2] for vote in votes for side in (vote.a, vote.b)}
    return ImportedVotes(
        sorted({run for run, _system in systems}),
        role,
        sorted({vote.rater for vote in votes}),
        sorted({system for _run, system in systems}),
        **counts._asdict(),
        repeated=reader.count - len(votes),
        empty_rows=empty,
        invalid=invalid,
        columns=columns,
    )
