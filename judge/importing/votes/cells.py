"""Find the cells that a file of votes names, and make those that its run lacks."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from judge.errors import InputError, listed
from judge.messages import _
from judge.workspace import (
    AnswerRow,
    CellKey,
    PairSide,
    RunInfo,
    Store,
    Vote,
    Workspace,
    add_cells,
    check_run_name,
    store_answers,
    stored_source,
    write_run,
)


class VotedCells:
    def __init__(self, workspace: Workspace, store: Store, runs: Sequence[str]) -> None:
        self._workspace, self._store, self._runs = workspace, store, runs
        self._stored = {name: store.find_run(name) for name in runs}
        for name, info in self._stored.items():
            check_run_name(name)
            if not info and (len(runs) > 1 or (workspace.runs_folder / name).is_dir()):
                raise InputError(
                    _("The run `{name}` has not been scored yet; run `judge score {name}` first.", name=name)
                )
        self._run = self._stored[runs[0]] or RunInfo(name=runs[0], kind="imported")
        self._states = {key: state for name in runs if self._stored[name] for key, state in store.cells(name).items()}
        self._systems: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for run, system in {key[:2] for key in self._states}:
            for spelling in (system, f"{system} ({run})"):
                self._systems[_folded(spelling)].add((run, system))
        self._new_rows: dict[CellKey, AnswerRow] = {}

    def find(self, row: AnswerRow) -> tuple[CellKey, int | None]:
        """The row's cell, and the length of its answer. Raises ValueError."""
        found = self._systems.setdefault(_folded(row.system), {(self._run.name, row.system)})
        if len(found) > 1:
            choices = listed(sorted(f"{system} ({run})" for run, system in found))
            raise ValueError(_("several runs have `{system}`; write {choices}", system=row.system, choices=choices))
        key, answer = CellKey(*next(iter(found)), row.task_id, row.trial), row.exchange().answer
        trials = self._answers[key[:3]]
        if answer is None:
            if key not in self._states and key not in self._new_rows:
                self._admit(key, may=self._run.is_open)
            return key, len(trials[key.trial]) if key.trial in trials else None
        if same := [trial for trial, text in trials.items() if text.split() == answer.split()]:
            return key._replace(trial=key.trial if key.trial in same else same[0]), len(answer)
        if key.trial in trials and key not in self._new_rows:
            raise ValueError(
                _("the run has another answer of `{system}` to `{task}`", system=key.system, task=key.task_id)
            )
        self._admit(key, may=not self._run.folder)
        # The same task may be put to a system again, and get another answer.
        key = key._replace(trial=max(trials) + 1) if key.trial in trials else key
        trials[key.trial] = answer
        self._new_rows[key] = row.model_copy(update={"system": key.system, "trial": key.trial})
        return key, len(answer)

    def store(self, votes: list[Vote]) -> list[Vote]:
        """Add the cells that these votes need. Gives the votes with the hashes of their cells."""
        keys = dict.fromkeys(side.key for vote in votes for side in (vote.a, vote.b))
        if rows := [row for key, row in self._new_rows.items() if key in keys]:
            store_answers(self._workspace, self._run.name, rows, replace=False)
            self._states = self._store.cells(self._run.name)
        if bare := [key for key in keys if key not in self._states]:
            with self._store.writing() as connection:
                if not rows:
                    write_run(connection, self._run)
                add_cells(connection, self._run, bare)

        def seen(side: PairSide) -> PairSide:
            state = self._states.get(side.key)
            return PairSide(side.key, state.gold_sha256, state.output_sha256, side.length) if state else side

        return [vote._replace(a=seen(vote.a), b=seen(vote.b)) for vote in votes]

    def _admit(self, key: CellKey, *, may: bool) -> None:
        if not may or len(self._runs) > 1:
            raise ValueError(
                _(
                    "{runs} has no answer of `{system}` to `{task}`",
                    runs=listed(self._runs),
                    system=key.system,
                    task=key.task_id,
                )
            )

    @cached_property
    def _answers(self) -> dict[tuple[str, str, str], dict[int, str]]:
        """The text of each system's answers to each task, by trial."""
        answers: dict[tuple[str, str, str], dict[int, str]] = defaultdict(dict)
        for run in {key.run for key, state in self._states.items() if state.output_sha256}:
            for cell in stored_source(self._workspace, run, self._store).cells():
                if cell.output:
                    answers[cell.key[:3]][cell.key.trial] = cell.output.answer
        return answers


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
