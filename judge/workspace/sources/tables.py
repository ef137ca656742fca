"""The cells of a run whose answers are rows in the database."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judge.errors import InputError, listed
from judge.messages import _, message_of, ngettext
from judge.workspace.formats.answers import AnswerRow
from judge.workspace.formats.gold import GoldCard, InvalidCard
from judge.workspace.formats.limits import MB
from judge.workspace.formats.loading import digest
from judge.workspace.formats.results import CellKey, RunInfo
from judge.workspace.formats.runs import RunRecord
from judge.workspace.root import Workspace
from judge.workspace.runs import Output, matches, too_large
from judge.workspace.sources.cells import CellSource, SourceCell
from judge.workspace.storage.answers import find_rows, named_rubrics, read_rows, row_ids, systems_of
from judge.workspace.storage.database import Database
from judge.workspace.suites import Task

TABLE_RUBRIC = "general"


@dataclass(frozen=True)
class RowReader:
    """What the rows of a run share. `aliases` are further names of its product."""

    run: str
    rubric: str
    aliases: list[str]
    corpus_folder: Path
    workspace: Workspace
    holds_trajectories: bool

    def cell_of(self, row: AnswerRow) -> SourceCell:
        key, (turns, prompt, answer) = row.key(self.run), row.exchange()
        gold: GoldCard | InvalidCard
        try:
            gold = self.workspace.plugins.read(row.card())
        except InputError as error:
            gold = InvalidCard(row.task_id, message_of(error))
        if isinstance(gold, GoldCard):
            module, rubric, problem = gold.module, gold.rubric or self.rubric, row.error
            gold = self.workspace.with_rubric(gold, rubric)
        else:
            module, rubric, problem = row.module or "other", self.rubric, gold.problem
        most_mb = self.workspace.settings.limits.answer_mb
        record, output = RunRecord.model_validate(row.record), None
        if not problem and not row.not_run:
            if answer is None and record.outcome == "answered":
                problem = _("no text of its answer was imported")
            elif (size := len((answer or "").encode(errors="replace")) / MB) > most_mb:
                problem = too_large(_("the answer"), size, most_mb, "answer_mb")
            else:
                # A row's task is its own, so a score does not outlive a change to any part of the row.
                sha256 = digest([turns, prompt, row.context, answer])
                output = Output(None, record, answer or "", [], [], {"row": sha256}, sha256, turns, row.all_turns)
        names = [*self.names(key.system), *filter(None, [record.product])]
        cell = (key, module, gold, Task(row.task_id, prompt, context=row.context), self.corpus_folder)
        return SourceCell(*cell, output, problem, rubric, names, row.group, self.holds_trajectories)

    def names(self, system: str) -> list[str]:
        """A table is mostly named after its topic, and masking `refunds` would damage the answers."""
        return [*self.aliases, *([system] if system != self.run else [])]


class TableCell(NamedTuple):
    """`body` is the row as JSON. A file of scores may have named a `module` that it lacks."""

    key: CellKey
    body: str
    module: str
    reader: RowReader

    def stamp(self) -> bytes:
        shared = (self.module, self.reader.rubric, self.reader.aliases)
        return hashlib.sha256(b"%a%b" % (shared, self.body.encode())).digest()

    def read(self) -> SourceCell:
        row = AnswerRow.model_validate_json(self.body)
        row.module = row.module or self.module
        return self.reader.cell_of(row)


class TableSource(CellSource):
    def __init__(self, workspace: Workspace, info: RunInfo, database: Database | None = None) -> None:
        self._info, self._database = info, database or Database(workspace.database)
        self._reader = RowReader(
            info.name,
            info.details.get("rubric", TABLE_RUBRIC),
            info.details.get("aliases", []),
            workspace.suite.corpus_folder,
            workspace,
            holds_trajectories=info.holds_trajectories,
        )
        self.cell_of = self._reader.cell_of

    @property
    def name(self) -> str:
        return self._info.name

    @property
    def corpus_folder(self) -> Path:
        return self._reader.corpus_folder

    @property
    def product_names(self) -> list[str]:
        return [name for system in systems_of(self._database, self.name) for name in self._reader.names(system)]

    def describe(self) -> RunInfo:
        return self._info

    def count(self, only: Sequence[str] = ()) -> int:
        return len(self._modules(only))

    def refs(self, only: Sequence[str] = ()) -> Iterator[TableCell]:
        modules = self._modules(only)
        for (key, body), module in zip(read_rows(self._database, self.name, [*modules]), modules.values(), strict=True):
            yield TableCell(key, body, module, self._reader)

    def cell(self, key: CellKey) -> SourceCell:
        return next(self.cells_at([key]))

    def cells_at(self, keys: Sequence[CellKey]) -> Iterator[SourceCell]:
        rows = find_rows(self._database, keys)
        for key in keys:
            yield self.cell_of(rows.get(key) or AnswerRow(task_id=key.task_id, system=key.system, trial=key.trial))

    def rubric_names(self) -> set[str | None]:
        return {name or self._reader.rubric for name in named_rubrics(self._database, self.name)}

    def warnings(self) -> list[str]:
        bare = sum(row[0] is None for row in self._rows)
        warning = ngettext(
            "{n} cell has scores and no answer to read.", "{n} cells have scores and no answer to read.", bare
        )
        return [warning] if bare else []

    @cached_property
    def _rows(self) -> list[tuple[int | None, str, str]]:
        return row_ids(self._database, self.name)

    def _modules(self, only: Sequence[str]) -> dict[int, str]:
        """The rows to read, by their numbers."""
        rows = [(number, task_id, module) for number, task_id, module in self._rows if number is not None]
        if not rows:
            raise InputError(
                _(
                    "The run `{name}` holds scores and no answers; add them with `judge import answers FILE --run "
                    "{name}`.",
                    name=self.name,
                )
            )
        if found := {number: module for number, task_id, module in rows if not only or matches(task_id, only)}:
            return found
        tasks = dict.fromkeys(row[1] for row in rows)
        raise InputError(
            _(
                "--only {only} matches no task of the run; its tasks are {tasks}.",
                only=listed(only),
                tasks=listed(tasks),
            )
        )
