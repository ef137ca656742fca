"""Take a cell as far as one process quickly can: to its verdict, to a judge, or to a job that opens its files."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from judge.checks import Inspection, Job, JudgeMaterial, inspect_here, is_light
from judge.errors import InputError
from judge.messages import _, joined, message_of
from judge.readers import Corpus
from judge.scoring.cases import make_case, prepare
from judge.scoring.rules.outcomes import read_record
from judge.scoring.verdicts import CellInfo, Inspected, needs_judge, unscored, zero
from judge.workspace import RECORD, CellRef, Flag, InvalidCard, Rubric, SourceCell, Verdict, Workspace, broken_seal


class SettledCell(NamedTuple):
    """A cell whose verdict needs no check and no judge."""

    info: CellInfo
    verdict: Verdict


class UncheckedCell(NamedTuple):
    """A cell that waits for the checks."""

    info: CellInfo
    job: Job
    source: SourceCell
    is_shown: bool = False  # whatever code settles

    def inspected(self, inspection: Inspection, material: JudgeMaterial) -> Inspected:
        info, job = self.info, self.job
        cell = Inspected(info, inspection, bool(job.output.files))
        is_shown = self.is_shown and not inspection.unseen and not inspection.undecided
        if not job.for_judge or not info.rubric or not (is_shown or needs_judge(cell)):
            return cell
        prepared = prepare(make_case(info.key, info.rubric, job, inspection, material, self.source.masker()))
        return replace(cell, prepared=prepared, work=material.work) if is_shown or prepared.form.questions else cell


def corpus_of(workspace: Workspace, folder: Path | None = None) -> Corpus:
    return Corpus(folder or workspace.suite.corpus_folder, workspace.cache_dir / "corpus")


def job_of(workspace: Workspace, cell: SourceCell) -> Job | None:
    """What the checks need to open a cell's files; None where it has no card or no output."""
    if not cell.output or isinstance(cell.gold, InvalidCard):
        return None
    return Job(cell.gold, cell.task, cell.output, corpus_of(workspace, cell.corpus_folder), workspace.settings.limits)


@dataclass
class CellLoader:
    """A function from cells' places to the cells, which can be sent to another process.

    With `inspects`, it also checks the cells that are only a short text.
    """

    workspace: Workspace
    corpus: Corpus
    for_judge: bool = False
    inspects: bool = False
    see: bool = False
    shows_all: bool = False
    _bad_rubrics: dict[str | None, str] = field(default_factory=dict)

    def __call__(self, refs: list[CellRef]) -> list[SettledCell | UncheckedCell | Inspected]:
        """One step for all the cells, and then the next: that is faster, as the CPU's caches hold one step's code."""
        cells = [self._load(source) for source in [ref.read() for ref in refs]]
        return [
            cell.inspected(*inspect_here(cell.job))
            if self.inspects and isinstance(cell, UncheckedCell) and is_light(cell.job)
            else cell
            for cell in cells
        ]

    def _load(self, cell: SourceCell) -> SettledCell | UncheckedCell:
        if isinstance(cell.gold, InvalidCard):
            return _unjudged(CellInfo(cell.key, module=cell.module, group=cell.group), cell.gold.problem)
        rubric = self._rubric(cell.rubric)
        if isinstance(rubric, str):
            return _unjudged(CellInfo(cell.key, cell.gold, group=cell.group), rubric)
        info = CellInfo(cell.key, cell.gold, rubric, language=cell.language, group=cell.group)
        if cell.problem:
            return _unjudged(info, cell.problem)
        if not cell.output:
            return SettledCell(info, unscored(info, "missing", _("not run")))
        limits, drawn_for = self.workspace.settings.limits, cell if self.see else None
        job = Job(cell.gold, cell.task, cell.output, self.corpus, limits, self.for_judge, drawn_for)
        return _by_record(UncheckedCell(info, job, cell, self.shows_all), rubric)

    def _rubric(self, name: str | None) -> Rubric | str:
        """The rubric, or what is wrong with it."""
        try:
            return self._bad_rubrics.get(name) or self.workspace.rubric(name)
        except InputError as error:
            return self._bad_rubrics.setdefault(name, message_of(error))


def _unjudged(info: CellInfo, reason: str) -> SettledCell:
    return SettledCell(info, unscored(info, "unjudged", reason))


def _by_record(cell: UncheckedCell, rubric: Rubric) -> SettledCell | UncheckedCell:
    """What the operator's record adds to the cell, and the verdict if it settles one."""
    job, output, record = cell.job, cell.job.output, cell.job.output.record
    spent = {name: (record.model_extra or {}).get(name) for name in ("cost_usd", "latency_s")}
    cost, latency = (float(value) if isinstance(value, int | float) else None for value in spent.values())
    info = replace(cell.info, output_sha256=output.sha256, cost_usd=cost, latency_s=latency)
    if broken := broken_seal(record, job.task, output.hashes):
        return _unjudged(info, broken)

    has_work = bool(output.answer.strip() or output.files)
    # To say that the document lacks the answer is the right reply to a control question.
    allowed = job.gold.refusal_allowed or job.gold.is_needle
    recorded = read_record(record, rubric, has_work=has_work, refusal_allowed=allowed)
    flags = [Flag(kind="na_refused", detail=recorded.reason or "")] if recorded.na_refused else []
    # Reports publish a closure's quotes, and an answer that is no refusal may hold gold values.
    quote = record.quote or (output.answer[:300] if record.outcome != "answered" else "")
    info = replace(info, sealed=bool(record.sha256), flags=flags, cause=record.cause, quote=quote)
    if recorded.problem:
        place = str(output.folder / RECORD) if output.folder else _("the row")
        return _unjudged(info, joined(": ", [place, recorded.problem]))
    if recorded.na_reason:
        return SettledCell(info, unscored(info, "na", recorded.reason, recorded.na_reason))
    if recorded.rules:
        return SettledCell(info, zero(info, recorded.rules, recorded.reason))
    return cell._replace(info=info)
