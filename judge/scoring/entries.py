"""Take a cell as far as one process quickly can: to its verdict, to a judge, or to a job that opens its files."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from judge.checks import Inspection, Job, JudgeMaterial, inspect_here, is_light
from judge.errors import InputError
from judge.messages import _, joined, message_of
from judge.readers import Corpus
from judge.scoring.cases import make_case
from judge.scoring.rules import read_record
from judge.scoring.verdicts import Inspected, Known, needs_reader, unscored, zero
from judge.workspace import RECORD, CellRef, Flag, InvalidCard, Rubric, SourceCell, Verdict, Workspace, broken_seal


@dataclass
class Entry:
    """A cell with one of: its `verdict`, its `inspected` form for a judge, or the `job` that leads to that."""

    known: Known
    verdict: Verdict | None = None
    inspected: Inspected | None = None
    job: Job | None = None
    cell: SourceCell | None = None  # kept with the job
    cause: str | None = None
    quote: str | None = None

    def after(self, inspection: Inspection, material: JudgeMaterial) -> Inspected:
        """The cell once its job is done."""
        assert self.job and self.cell
        inspected = Inspected(self.known, inspection, bool(self.job.output.files))
        if self.job.for_judge and needs_reader(inspected):
            return replace(inspected, case=make_case(self.known, self.job, inspection, material, self.cell.masker()))
        return inspected


def corpus_of(workspace: Workspace, folder: Path | None = None) -> Corpus:
    return Corpus(folder or workspace.suite.corpus_folder, workspace.cache_dir / "corpus")


def job_of(workspace: Workspace, cell: SourceCell) -> Job | None:
    """What the checks need to open a cell's files; None where it has no card or no output."""
    if not cell.output or isinstance(cell.gold, InvalidCard):
        return None
    return Job(cell.gold, cell.task, cell.output, corpus_of(workspace, cell.corpus_folder), workspace.settings.limits)


@dataclass
class EntryReader:
    """A function from cells' places to their entries, which can be sent to another process.

    With `inspects`, it also checks the cells that are only a short text.
    """

    workspace: Workspace
    corpus: Corpus
    for_judge: bool = False
    inspects: bool = False
    see: bool = False
    _bad_rubrics: dict[str | None, str] = field(default_factory=dict)

    def __call__(self, refs: list[CellRef]) -> list[Entry]:
        """One step for all the cells, and then the next: that is faster, as the CPU's caches hold one step's code."""
        cells = [ref.read() for ref in refs]
        entries = [self._entry(cell) for cell in cells]
        for entry in entries:
            if entry.inspected and entry.inspected.case:
                from judge.scoring.judging.preparation import prepare

                entry.inspected = replace(entry.inspected, prepared=prepare(entry.inspected.case))
        return entries

    def _entry(self, cell: SourceCell) -> Entry:
        if isinstance(cell.gold, InvalidCard):
            return _unjudged(Known(cell.key, module=cell.module, group=cell.group), cell.gold.problem)
        rubric = self._rubric(cell.rubric)
        if isinstance(rubric, str):
            return _unjudged(Known(cell.key, cell.gold, group=cell.group), rubric)
        known = Known(cell.key, cell.gold, rubric, language=cell.language, group=cell.group)
        if cell.problem:
            return _unjudged(known, cell.problem)
        if not cell.output:
            return Entry(known, unscored(known, "missing", _("not run")))
        job = Job(cell.gold, cell.task, cell.output, self.corpus, self.workspace.settings.limits, self.for_judge)
        entry = _settle(known, replace(job, drawn_for=cell) if self.see else job, rubric)
        if entry.job:
            entry.cell = cell
            if self.inspects and is_light(job):
                return replace(entry, inspected=entry.after(*inspect_here(job)), job=None, cell=None)
        return entry

    def _rubric(self, name: str | None) -> Rubric | str:
        """The rubric, or what is wrong with it."""
        try:
            return self._bad_rubrics.get(name) or self.workspace.rubric(name)
        except InputError as error:
            return self._bad_rubrics.setdefault(name, message_of(error))


def _unjudged(known: Known, reason: str) -> Entry:
    return Entry(known, unscored(known, "unjudged", reason))


def _settle(known: Known, job: Job, rubric: Rubric) -> Entry:
    output, record = job.output, job.output.record
    spent = {name: (record.model_extra or {}).get(name) for name in ("cost_usd", "latency_s")}
    cost, latency = (float(value) if isinstance(value, int | float) else None for value in spent.values())
    known = replace(known, output_sha256=output.sha256, cost_usd=cost, latency_s=latency)
    if broken := broken_seal(record, job.task, output.hashes):
        return _unjudged(known, broken)

    has_work = bool(output.answer.strip() or output.files)
    # To say that the document lacks the answer is the right reply to a control question.
    allowed = job.gold.refusal_allowed or job.gold.is_needle
    recorded = read_record(record, rubric, has_work=has_work, refusal_allowed=allowed)
    flags = [Flag(kind="na_refused", detail=recorded.reason or "")] if recorded.na_refused else []
    known = replace(known, sealed=bool(record.sha256), flags=flags)
    # Reports publish a closure's quotes, and an answer that is no refusal may hold gold values.
    quote = record.quote or (output.answer[:300] if record.outcome != "answered" else "")
    entry = Entry(known, cause=record.cause, quote=quote)
    if recorded.problem:
        place = str(output.folder / RECORD) if output.folder else _("the row")
        entry.verdict = unscored(known, "unjudged", joined(": ", [place, recorded.problem]))
    elif recorded.na_reason:
        entry.verdict = unscored(known, "na", recorded.reason, recorded.na_reason)
    elif recorded.rules:
        entry.verdict = zero(known, recorded.rules, recorded.reason)
    else:
        entry.job = job
    return entry
