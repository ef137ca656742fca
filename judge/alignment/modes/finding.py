"""The question that turns a sample of failures into modes. A sample too long for the model is read in parts."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from judge.analysis import CellStanding, ScoreTable, cells_of, failed_cells, reasons_of, scale_of
from judge.errors import InputError, listed
from judge.llm import BadReply
from judge.messages import _
from judge.scoring import REASON, Form, Inquiry, PartNote, Question, Section, object_of, text_of
from judge.workspace import Mode, Workspace, digest, first_repeat, open_stored_cell

MOST_MODES = 10
MOST_FAILURES = 80
_TASK_LENGTH, _ANSWER_LENGTH, _REMARKS_LENGTH = 200, 400, 800


class ModesQuestion(Question[list[Mode]]):
    key = "modes"

    def wording(self) -> str:
        return f'- "modes": [{{"name", "definition"}}], at most {MOST_MODES}.'

    def schema(self) -> dict[str, Any]:
        return {self.key: {"type": "array", "items": object_of(name=REASON, definition=REASON)}}

    def max_tokens(self) -> int:
        return 192 * MOST_MODES

    def read(self, reply: Mapping[str, Any], work: object) -> list[Mode]:
        try:
            modes = [Mode(**{name: text_of(each[name]) for name in Mode.model_fields}) for each in reply[self.key]]
        except (KeyError, TypeError, ValidationError):
            raise BadReply('"modes" must be a list of objects, each with a short "name" and a "definition"') from None
        if not modes or first_repeat(modes):
            raise BadReply("give at least one mode, and each only once")
        return modes[:MOST_MODES]

    def notes(self, answer: list[Mode]) -> Iterator[PartNote]:
        return (PartNote(f"{mode.name}: ", mode.definition) for mode in answer)

    def merge(self, answers: Sequence[list[Mode]]) -> list[Mode]:
        return answers[0]


def modes_inquiry(workspace: Workspace, table: ScoreTable) -> Inquiry[None]:
    """The sample has the cells with comments first, then the failed ones, then others that lost points."""
    lost, failed = scale_of(table).high - table.score, failed_cells(table)
    commented = np.zeros(len(table), bool)
    commented[[row for row, people in table.spoken() if any(each.comment for each in people.experts)]] = True
    rows = np.flatnonzero(table.scorable & ((lost > 0) | (commented & np.isnan(lost))))
    if not len(rows):
        raise InputError(
            _(
                "No cell of {runs} has lost points or has a comment. Score with a model, or import experts' comments.",
                runs=listed(table.runs),
            )
        )
    sample = sorted(rows, key=lambda row: (not commented[row], not failed[row], digest(table.keys[row])))
    rivals = sorted(names if len(names := set(table.system)) > 1 else ())
    told = (_told(workspace, table, cell, rivals) for cell in cells_of(table.where(np.array(sample[:MOST_FAILURES]))))
    form = Form([Section("work", "failures", "\n\n".join(told))], [ModesQuestion()])
    return Inquiry(None, Path(__file__).with_name("finding.md").read_text(encoding="utf-8").strip(), form)


def _told(workspace: Workspace, table: ScoreTable, cell: CellStanding, rivals: Sequence[str]) -> str:
    source = open_stored_cell(workspace, cell.verdict.key, table.store)
    remarks = reasons_of(cell, table.runs[cell.verdict.run].rubric, most=None).remarks
    mask, answer = source.masker(rivals), source.output.answer if source.output else ""
    parts = {
        "Task": _shortened(source.task.prompt, _TASK_LENGTH),
        "Answer": _shortened(mask(answer), _ANSWER_LENGTH),
        "Faults": _shortened(mask(" | ".join(each.text for each in remarks if each.text)), _REMARKS_LENGTH),
    }
    return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)


def _shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most * 3 // 4]} […] {text[-most // 4 :]}"
