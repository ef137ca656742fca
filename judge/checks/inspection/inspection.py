"""Inspect one cell."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel

from judge.checks import Cell, run_checks
from judge.checks.cell import ANSWER
from judge.checks.deliveries import UNSEEN
from judge.errors import Unreadable
from judge.messages import _, message_of
from judge.readers import Contract, Corpus, check_contract, is_native
from judge.text import without_reasoning
from judge.workspace import (
    FORMAT_ZEROS,
    PRODUCT_ROLES,
    Finding,
    GoldCard,
    Limits,
    Output,
    PageImage,
    Passage,
    SourceCell,
    Task,
)

CORPUS_KEYS = ("anchor_document", "required_citations", "external_knowledge_forbidden")


@dataclass(frozen=True)
class Job:
    gold: GoldCard
    task: Task
    output: Output
    corpus: Corpus
    limits: Limits
    for_judge: bool = False  # also write out the work as text
    drawn_for: SourceCell | None = None  # also draw the work, with the names of this cell's product masked

    @property
    def uses_corpus(self) -> bool:
        return any(self.gold.asks_for(key) for key in CORPUS_KEYS)

    @property
    def parsed_files(self) -> list[Path]:
        """The files that go through a parser, which may hang or crash."""
        return [path for path in [*self.output.files, *self.task.inputs] if is_native(path)]


class Inspection(BaseModel):
    rules: list[str] = []
    excused: list[str] = []
    findings: list[Finding] = []
    outcome: str | None = None
    length: int | None = None
    undecided: str | None = None  # why no judge can score the cell
    unseen: str | None = None  # why a judge that reads the work cannot


class JudgeMaterial(BaseModel):
    """What an LLM judge reads."""

    work: list[Passage] = []
    references: list[Passage] = []
    images: list[PageImage] = []


def open_cell(job: Job) -> tuple[Contract, Cell]:
    output = job.output
    # Where to refuse may be right, the words that run.json quotes are the answer, and it is not empty.
    if (job.gold.refusal_allowed or job.gold.is_needle) and not output.answer.strip():
        output = replace(output, answer=output.record.quote or "")
    contract = check_contract(job.gold, output, job.limits)
    # What the product was told earlier in a conversation is as much given to it as the context is.
    told = [turn.content for turn in job.output.turns if turn.role not in PRODUCT_ROLES]
    task = replace(job.task, context="\n".join(filter(None, [job.task.context, *told]))) if told else job.task
    return contract, Cell(job.gold, task, output.answer, contract.sound, job.corpus, contract.unreadable)


def inspect_cell(job: Job) -> tuple[Inspection, JudgeMaterial]:
    """A proved zero ends the inspection: the gold's substance is not consulted."""
    contract, cell = open_cell(job)
    inspection = Inspection(rules=contract.rules, excused=contract.excused, findings=contract.findings)
    if any(rule in FORMAT_ZEROS for rule in contract.rules):
        return inspection, JudgeMaterial()
    if contract.undecided:
        inspection.undecided = contract.undecided
        return inspection, JudgeMaterial()
    inspection.findings += run_checks(cell)
    inspection.outcome = cell.outcome
    try:
        inspection.length = sum(len(passage.text) for passage in cell.passages)
        inspection.unseen = cell.blind_spot if cell.required else None
    except Unreadable as error:
        inspection.unseen = message_of(error)
        if job.gold.pass_fail:
            inspection.undecided = inspection.unseen
    images = _show(job, job.drawn_for, cell, inspection) if job.drawn_for and not inspection.undecided else []
    if not job.for_judge or inspection.unseen:
        return inspection, JudgeMaterial()

    answer = cell.answer if cell.answer.strip() or not job.output.record.quote else job.output.record.quote
    work = [Passage(ANSWER, answer)] if answer.strip() else []
    if job.output.all_turns:
        turns = enumerate(job.output.turns, 1)
        work = [Passage(f"turn {n}", without_reasoning(text)) for n, (role, text) in turns if role in PRODUCT_ROLES]
    work += [Passage(f"the file {path.name}", _as_text(cell, path, job.task.inputs)) for path in cell.files]
    inputs = [Passage(f"the task's input {path.name}", _as_text(cell, path, [])) for path in job.task.inputs]
    return inspection, JudgeMaterial(work=work, references=[*cell.references, *inputs], images=images)


def _show(job: Job, source: SourceCell, cell: Cell, inspection: Inspection) -> list[PageImage]:
    """Draw the work. A file that the model gets in full is no longer unseen."""
    from judge.checks.inspection.images import images_of

    images, whole = images_of(cell, source.masker(), job.limits)
    names = {path.name for path in cell.files} - {path.name for path in cell.files if path not in whole}
    for place, finding in enumerate(inspection.findings):
        if finding.check == UNSEEN and finding.subject in names:
            detail = _("the model was shown all of it as images")
            inspection.findings[place] = Finding(
                check=UNSEEN, subject=finding.subject, status="pass", detail=detail, proved=True
            )
    if all(path in whole for path in cell.required or cell.files if cell.unseen(path)):
        inspection.unseen = None
    return images


def _as_text(cell: Cell, path: Path, inputs: list[Path]) -> str:
    try:
        content = cell.content(path)
        readable = (each for each in content.among(inputs) if not cell.unseen(each))
        return content.for_judge(cell.contents(readable))
    except Unreadable as error:
        return f"(Not shown, through no fault of the work: {error})"
