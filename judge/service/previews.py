"""What importing an uploaded table would do. The preview is a real import, into a copy of the database."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from starlette.exceptions import HTTPException

from judge.analysis import doubts_of
from judge.errors import InputError, Unreadable, listed
from judge.experts import import_scores
from judge.importing import Invalid, import_votes, invalid_lines, parse_scale, preview_scores, scratch_copy
from judge.messages import _, message_of
from judge.readers import read_tables
from judge.service.uploads import as_sent, store_table
from judge.text import Table, cell_text
from judge.workspace import Store, Workspace, systems_of

ROWS_SHOWN, CHARACTERS_SHOWN = 5, 140
# What ties a verdict to its answer, where both stand in one row.
_CELL_ROLES = ("task_id", "system", "trial", "prompt", "messages", "answer")


class Choices(BaseModel):
    """The importers' options. `verdicts` is the column of a table of answers that holds people's scores."""

    kind: Literal["answers", "scores", "votes"] = "answers"
    run: str = ""
    map: list[str] = []
    rubric: str = ""
    replace: bool = False
    verdicts: str = ""
    role: Literal["expert", "judge"] = "expert"
    rater: str = ""
    scale: str = ""
    criteria: list[str] = []
    chosen: Literal["", "random", "picked"] = ""
    skip_invalid: bool = False

    @property
    def mapping(self) -> dict[str, str]:
        return {role.strip(): column.strip() for role, _is, column in (pair.partition("=") for pair in self.map)}


@dataclass
class ImportOutcome:
    """`notes` are pairs of a kind of notice and its text. `score_columns` could be chosen as scores."""

    runs: list[str] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    problem: str | None = None
    replaces: bool = False
    columns: dict[str, list[str]] = field(default_factory=dict)
    score_columns: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)

    def show(self, table: Table) -> None:
        self.header = table.header
        self.rows = [
            [cell_text(row.values[name])[: CHARACTERS_SHOWN + 1] for name in table.header]
            for row in table.rows[:ROWS_SHOWN]
        ]

    def count(self, counts: str, skipped: Sequence[Invalid], notes: Sequence[str] = ()) -> None:
        lines = [_("Skipped {rows}.", rows=line) for line in invalid_lines(skipped)]
        self.notes += [("good", counts), *(("warning", text) for text in (*lines, *notes))]


def preview_file(workspace: Workspace, path: Path, choices: Choices) -> ImportOutcome:
    with scratch_copy(workspace, [path]) as scratch:
        outcome = import_file(scratch, path, choices)
    if not outcome.header:
        with suppress(InputError, Unreadable):  # The import has said what is wrong.
            outcome.show(read_tables(path, [name for names in outcome.columns.values() for name in names])[0])
    return outcome


def import_file(workspace: Workspace, path: Path, choices: Choices) -> ImportOutcome:
    outcome = ImportOutcome()
    try:
        {"answers": _answers, "scores": _scores, "votes": _votes}[choices.kind](workspace, path, choices, outcome)
    except (InputError, Unreadable, HTTPException) as error:
        outcome.problem = as_sent(error.detail if isinstance(error, HTTPException) else message_of(error), path.parent)
    outcome.notes = [(kind, as_sent(text, path.parent)) for kind, text in outcome.notes]
    return outcome


def _answers(workspace: Workspace, path: Path, choices: Choices, outcome: ImportOutcome) -> None:
    store, run = Store(workspace.database), choices.run or path.stem.strip()
    if store.find_run(run) and not choices.replace:
        raise InputError(_("The run `{run}` exists; choose another name, or tick that its rows be replaced.", run=run))
    systems = systems_of(store, run)
    done = store_table(workspace, path, run, choices.map, choices.rubric or None, skip_invalid=choices.skip_invalid)
    outcome.runs, outcome.columns, outcome.replaces = [done.run], done.columns, bool(done.changed or done.removed)
    if gone := [name for name in systems if name not in done.systems]:
        done.notes.append(_("These products leave the run: {names}.", names=listed(gone)))
    counts = _("Rows of `{run}`: {added} added, {changed} changed, {removed} removed.", **vars(done))
    outcome.count(counts, done.invalid, done.notes)
    if len(done.columns.get("answer", ())) > 1:  # One verdict cannot be about several systems' answers.
        return
    cell = {role: next(iter(done.columns.get(role, ())), "") for role in _CELL_ROLES}
    mapping = dict.fromkeys(("run", "item_id", "id", "criterion"), "") | cell
    with suppress(InputError):
        found = preview_scores(workspace, path, done.run, "expert", mapping)[1]
        outcome.score_columns = [name for name in (*found.scored, *found.candidates) if name in done.unused_columns]
    if choices.verdicts:
        _store_scores(workspace, path, done.run, mapping | {"score": choices.verdicts}, choices, outcome)
        outcome.columns = done.columns | {"score": [choices.verdicts]}


def _scores(workspace: Workspace, path: Path, choices: Choices, outcome: ImportOutcome) -> None:
    with suppress(InputError):  # The import says what is wrong, and takes an export, which is no table.
        table, found = preview_scores(workspace, path, choices.run or None, choices.role, choices.mapping)
        outcome.show(table)
        outcome.columns = {role: [name] for role, name in found.fields.items() if role not in ("expert", "judge")}
        outcome.columns |= {criterion: [name] for name, criterion in found.scored.items() if criterion}
        outcome.score_columns = [*(name for name, criterion in found.scored.items() if criterion), *found.candidates]
    _store_scores(workspace, path, choices.run or None, choices.mapping, choices, outcome)


def _store_scores(
    workspace: Workspace, path: Path, run: str | None, mapping: dict[str, str], choices: Choices, outcome: ImportOutcome
) -> None:
    done = import_scores(
        workspace,
        path,
        run,
        choices.role,
        scale="points" if choices.scale == "points" else parse_scale(choices.scale) if choices.scale else None,
        skip_invalid=choices.skip_invalid,
        picked=choices.chosen == "picked",
        random=choices.chosen == "random",
        rater=choices.rater or None,
        mapping=mapping,
        criteria=choices.criteria,
    )
    doubts = doubts_of(Store(workspace.database), done.runs) if choices.role == "expert" else ()
    outcome.runs, outcome.replaces = done.runs, outcome.replaces or bool(done.changed)
    counts = _("Scores by {raters} in {runs}: {added} new, {changed} replaced, {unchanged} unchanged.", **_words(done))
    outcome.count(counts, done.invalid, [*done.notes, *doubts])


def _votes(workspace: Workspace, path: Path, choices: Choices, outcome: ImportOutcome) -> None:
    runs, rater, skip = [choices.run] if choices.run else [], choices.rater or None, choices.skip_invalid
    done = import_votes(workspace, path, runs, choices.role, rater=rater, mapping=choices.mapping, skip_invalid=skip)
    outcome.runs, outcome.replaces = done.runs, bool(done.changed)
    outcome.columns = {role: [name] for role, name in done.columns.items()}
    counts = _("Votes by {raters} in {runs}: {added} new, {changed} replaced, {unchanged} unchanged.", **_words(done))
    outcome.count(counts, done.invalid)


def _words(done: object) -> dict[str, object]:
    return vars(done) | {name: listed(vars(done)[name]) for name in ("runs", "raters")}
