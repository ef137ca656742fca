"""An expert's blind queue, and what is revealed of a cell once they have scored it and ask to compare."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from pydantic import Field
from starlette.exceptions import HTTPException

from judge.analysis import CellStanding
from judge.experts import Assignment, passed_on
from judge.messages import _
from judge.scoring import is_current
from judge.service.cells import StoredCell
from judge.service.dealt import counting_scores, dealt_cell, drawn_keys, queue_of, score_histories
from judge.service.records import Records
from judge.service.scoresheets import FilledScoresheet, make_score
from judge.service.viewing import Viewer
from judge.workspace import (
    BLIND,
    CORRECTED,
    MASK,
    AboutCell,
    CellKey,
    EventKind,
    ExpertEvent,
    ExpertScore,
    Workspace,
    digest,
    expert_events,
    now,
    open_stored_cell,
    write_events,
)

LONGEST_TOPIC = 110
# What an expert has done so far decides what is stored next, so two presses of a button must take turns.
_turn = threading.Lock()


class Revealed(AboutCell):
    judge: str | None
    judge_score: float | None
    expert_scores: dict[str, float | None]
    product_hidden: bool = Field(description="`run` and `system` are masked: other work on this task waits for you.")


class QueueEntry(NamedTuple):
    assignment: Assignment
    topic: str
    score: float | None


@dataclass(frozen=True)
class BlindCell:
    """`history` holds the expert's own scores of the cell, the oldest first."""

    code: str
    expert: str
    cell: StoredCell
    history: list[ExpertScore]
    declined: str | None

    @property
    def own(self) -> ExpertScore | None:
        """The score that counts."""
        latest = self.latest
        return latest if latest and latest.final_score is not None and is_current(latest, self.cell.state) else None

    @property
    def latest(self) -> ExpertScore | None:
        """What the expert last said of this very work, even if it is unfinished or its gold card has changed."""
        seen = (None, self.cell.state.output_sha256)
        return self.history[-1] if self.history and self.history[-1].output_sha256 in seen else None

    @property
    def saved_at(self) -> str:
        """Forms and drafts carry this, so that neither covers a score that was saved after them."""
        return str(self.latest.created_at) if self.latest else ""


def queue_entries(root: Path, records: Records, expert: str) -> list[QueueEntry]:
    queue = queue_of(records, expert)
    scores, prompts = counting_scores(records, [each.key for each in queue]), _prompts(root, records, queue)
    return [QueueEntry(each, prompts[each.key][0], scores[each.key].get(expert.casefold())) for each in queue]


def _prompts(root: Path, records: Records, queue: list[Assignment]) -> dict[CellKey, tuple[str, str | None]]:
    """How each cell's prompt begins, and its hash. A name in a prompt is the task's subject, and needs no mask."""
    states = {run: records.cells(run) for run in {each.key.run for each in queue}}
    keys = [each.key for each in queue]

    def read() -> dict[CellKey, tuple[str, str | None]]:
        workspace, found = Workspace(root), {}
        with records.reading():
            for key in keys:
                prompt = open_stored_cell(workspace, key, records).task.prompt
                topic = shorten(prompt[:1000], LONGEST_TOPIC, placeholder="…")
                found[key] = topic, digest(prompt) if prompt else None
        return found

    return records.remember(("prompts", frozenset(keys)), read, {key: states[key.run].get(key) for key in keys})


def open_blind(records: Records, expert: str, code: str) -> BlindCell:
    """Another expert's code is answered like one that does not exist."""
    key = drawn_keys(records).get(code)
    if not (dealt := next((each for each in queue_of(records, expert) if each.key == key), None)):
        raise HTTPException(404, _("Your queue has no such work."))
    scores = score_histories(records, [dealt.key])[dealt.key]
    history = [score for score in scores if score.rater.casefold() == expert.casefold()]
    return BlindCell(code, expert, dealt_cell(records, dealt), history, dealt.declined)


def has_opened(records: Records, blind: BlindCell, kind: EventKind) -> bool:
    who = blind.cell.key, blind.expert.casefold()
    return any((event.key, event.rater.casefold()) == who for event in expert_events(records, kind))


def note_opened(records: Records, blind: BlindCell, kind: EventKind) -> None:
    if not has_opened(records, blind, kind):
        with records.writing() as connection:
            write_events(connection, [ExpertEvent(blind.cell.key, blind.expert, kind)])


def has_compared(records: Records, blind: BlindCell) -> bool:
    return any(score.saw_judge for score in blind.history) or has_opened(records, blind, "comparison")


def submit_blind(
    records: Records, viewer: Viewer, blind: BlindCell, filled: FilledScoresheet, replaces: str | None = None
) -> ExpertScore:
    """`replaces` is the `saved_at` that the page was made with."""
    score = make_score(blind.cell, blind.expert, filled, "random", BLIND, viewer)
    said = {"components", "conditions", "rules", "final_score", "comment", "passages"}
    with _turn:
        blind = open_blind(records, blind.expert, blind.code)
        if blind.own and blind.own.model_dump(include=said) == score.model_dump(include=said):
            return blind.own  # A second press of the button is no correction.
        _require_seen(blind, replaces)
        score.source = CORRECTED if has_compared(records, blind) else BLIND
        score.opened_findings = has_opened(records, blind, "findings")
        score.created_at = now()
        records.save_from_desk(score)
    return score


def undo(records: Records, blind: BlindCell, replaces: str | None) -> None:
    """Put back the expert's score before the last. If there was none the cell waits again, and keeps her comment."""
    with _turn:
        blind = open_blind(records, blind.expert, blind.code)
        if not (last := blind.own):
            return
        _require_seen(blind, replaces)
        unscored: dict[str, object] = {"components": {}, "raw_score": None, "final_score": None}
        earlier = replace(blind, history=blind.history[:-1]).own or last.model_copy(update=unscored)
        records.save_from_desk(earlier.model_copy(update={"created_at": now()}))


def _require_seen(blind: BlindCell, replaces: str | None) -> None:
    if replaces not in (None, blind.saved_at):
        raise HTTPException(
            409, _("Since this page was opened, you have saved another score of this work. Reload the page to see it.")
        )


def decline(records: Records, blind: BlindCell, reason: str) -> None:
    if blind.own:
        raise HTTPException(409, _("You have already scored this work. Correct the score, or tell the lead."))
    if not (reason := reason.replace("\r\n", "\n").strip()):
        raise HTTPException(422, _("Say why you cannot score this work."))
    with _turn:
        if events := passed_on(records, [(blind.cell.key, blind.expert, reason)]):
            with records.writing() as connection:
                write_events(connection, events)


def standing_of(records: Records, key: CellKey, judge: str | None = None) -> CellStanding:
    cells = records.standing(key.run, judge, key.task_id).cells
    if found := next((cell for cell in cells if cell.verdict.key == key), None):
        return found
    raise HTTPException(404, _("The work has left its run."))


def reveal(root: Path, records: Records, blind: BlindCell) -> Revealed | None:
    """From here on, a correction is no longer blind."""
    if not blind.own:
        return None
    note_opened(records, blind, "comparison")
    key = blind.cell.key
    judge, cell = records.standing(key.run, None, key.task_id).judge, standing_of(records, key)
    hidden = _has_waiting_twin(root, records, blind)
    return Revealed(
        **(key._replace(run=MASK, system=MASK, task_id=blind.code) if hidden else key)._asdict(),
        judge=judge.name if judge else None,
        judge_score=cell.verdict.final_score,
        expert_scores={score.rater: score.final_score for score in cell.experts},
        product_hidden=hidden,
    )


def _has_waiting_twin(root: Path, records: Records, blind: BlindCell) -> bool:
    """Of two products' work on one task, to name one is to name the other."""
    queue, key = queue_of(records, blind.expert), blind.cell.key
    prompts = {each: found[1] for each, found in _prompts(root, records, queue).items()}
    waiting = (each.key for each in queue if each.waits)
    return any(each.task_id == key.task_id or prompts[each] == (prompts[key] or "") for each in waiting)
