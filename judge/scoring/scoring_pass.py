"""One judge's pass over a run: which cells it gets, and what becomes of its verdicts."""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, closing

from judge.checks import Progress
from judge.errors import InputError
from judge.messages import joined
from judge.scoring.closures import close_modules
from judge.scoring.entries import CellLoader, SettledCell, corpus_of
from judge.scoring.flow import Flow
from judge.scoring.judges import pick_judge
from judge.scoring.recording import Recorder
from judge.scoring.results import ScoreOptions, Scoring
from judge.scoring.reuse import Reuse
from judge.scoring.rules.metrics import summarize
from judge.scoring.trials import settled_elsewhere, standing_note
from judge.scoring.verdicts import Inspected, unscored
from judge.workspace import (
    LARGE_RUN,
    CellKey,
    CellRef,
    CellSource,
    Rubric,
    RunInfo,
    Store,
    Verdict,
    Workspace,
    brief,
    latest_rows,
    matches,
    verdicts_in_rows,
)


class ScoringPass:
    def __init__(self, workspace: Workspace, source: CellSource, options: ScoreOptions, progress: Progress) -> None:
        self._workspace, self._source, self._options, self._progress = workspace, source, options, progress
        self._store, self._info = Store(workspace.database), source.describe()
        self._judge = pick_judge(workspace, options.models)
        self._total = source.count(options.only)
        self._is_large = options.store and self._total > LARGE_RUN
        self._named = _rubrics_of(workspace, source)
        self._rubrics = {rubric.sha256: rubric for rubric in sorted(self._named.values(), key=lambda r: r.sha256)}
        self._about = self._judge.info(self._rubrics.values())
        if not self._described({}).rubric:  # Its experts have a scale of their own, onto which scores are stretched.
            self._about = self._about.model_copy(update={"config": self._about.config | {"scale": (0, 100)}})
        self._reuse = Reuse(workspace, source, self._about, self._named, options.models) if options.store else None
        self._recorder: Recorder | None = None
        self._verdicts: dict[CellKey, Verdict | None] = {}  # in the source's order
        self._with_judge: dict[CellKey, SettledCell | Inspected] = {}
        self._told: dict[CellKey, tuple[str | None, str | None]] = {}
        self._done = 0

    def run(self) -> Scoring:
        only = self._options.only
        with ExitStack() as stack:
            if self._options.store:
                self._recorder = stack.enter_context(self._new_recorder())
            usage = self._judge.judge(stack.enter_context(closing(self._cells())), self._take)
            for verdict in self._reuse.verdicts() if self._reuse else ():
                self._keep(verdict)
                if usage and verdict.proposal:
                    usage.cached += len(verdict.proposal.calls)
            closures, zeros = close_modules(self._found(), self._told, self._rubrics.values(), self._unsure)
            not_run = {each.key: each for each in self._found() if each.status == "missing"}
            not_run |= {each.key: each for each in zeros}
            self._verdicts |= not_run
            verdicts = self._found()
            counts = Counter(verdict.rubric_sha256 for verdict in verdicts)
            info = self._described(counts).model_copy(update={"closures": closures})
            warnings: list[str] = [
                joined(": ", [v.task_id, flag.said]) for v in verdicts for flag in v.flags if flag.kind == "gold_hash"
            ]
            warnings += self._source.warnings()
            if self._recorder:
                last = list(not_run.values())
                if only and self._workspace.database.exists():
                    last += settled_elsewhere(self._store, info.name, self._about, self._verdicts)
                # A folder's cells are those just found in it. A table's were listed when it was imported.
                cells, whole_run = verdicts if info.folder else (), bool(info.folder) and not only
                self._recorder.finish(self._with_earlier_closures(info), last, cells, whole_run=whole_run)
                if only or any(verdict.status == "unjudged" for verdict in verdicts):
                    warnings += standing_note(self._store, info.name, self._about)
        rubric = self._main_rubric(counts)
        summary = summarize(verdicts, rubric.bands, rubric.pass_line)
        whole = self._whole if self._is_large else None
        return Scoring(info, self._about, verdicts, summary, closures, list(dict.fromkeys(warnings)), usage, whole)

    def _refs(self) -> Iterator[CellRef]:
        for ref in self._source.refs(self._options.only):
            self._verdicts[ref.key] = None
            yield ref

    def _cells(self) -> Generator[Inspected, None, None]:
        refs, judge, options = self._refs(), self._judge, self._options

        def is_busy() -> bool:
            return len(self._with_judge) >= 2 * judge.at_once

        flow = Flow(self._workspace, self._source, judge.reads, options.scheduler, self._progress, options.see, is_busy)
        with closing(flow.cells(self._reuse.changed(refs) if self._reuse else refs, self._total)) as cells:
            for cell in cells:
                self._with_judge[cell.info.key] = cell
                if isinstance(cell, Inspected):
                    yield cell
                else:
                    self._take(cell.verdict)

    def _take(self, verdict: Verdict) -> None:
        cell = self._with_judge.pop(verdict.key)
        if cell.info.cause:
            self._told[verdict.key] = cell.info.cause, cell.info.quote
        if self._recorder and self._info.folder and cell.info.gold:  # A table's were kept when it was imported.
            self._recorder.keep_card(cell.info.gold)
        # A cell that was not run waits for the end, when its module may turn out to be closed.
        if self._recorder and self._reuse and verdict.status != "missing":
            self._recorder.add(verdict, self._reuse.stamp(cell, verdict, was_read=self._judge.reads))
        self._keep(verdict)

    def _keep(self, verdict: Verdict) -> None:
        self._verdicts[verdict.key] = brief(verdict) if self._is_large else verdict
        self._done += 1
        self._progress("Scoring", self._done, self._total)

    def _found(self) -> list[Verdict]:
        return [verdict for verdict in self._verdicts.values() if verdict]

    def _whole(self) -> Iterator[Verdict]:
        stored = verdicts_in_rows(self._store, latest_rows(self._store, self._source.name, self._about))
        return (verdict for verdict in stored if verdict.key in self._verdicts)

    def _main_rubric(self, counts: Mapping[str | None, int]) -> Rubric:
        """The one that most cells use."""
        used = max(self._rubrics.values(), key=lambda rubric: counts.get(rubric.sha256, 0), default=None)
        return used or self._info.rubric or self._workspace.rubric()

    def _described(self, counts: Mapping[str | None, int]) -> RunInfo:
        return self._info.scored_by(self._main_rubric(counts))

    def _new_recorder(self) -> Recorder:
        due = [ref.key for ref in self._source.refs(self._options.only)] if self._info.folder else []
        return Recorder(
            self._store, self._with_earlier_closures(self._described({})), self._about, self._rubrics.values(), due
        )

    def _with_earlier_closures(self, info: RunInfo) -> RunInfo:
        if not self._options.only or not (earlier := self._store.find_run(info.name)):
            return info
        modules = {verdict.module for verdict in self._found()}
        kept = [closure for closure in earlier.closures if closure.module not in modules]
        return info.model_copy(update={"closures": [*kept, *info.closures]})

    def _unsure(self) -> set[tuple[str, str]]:
        """Each system and module that has work which `only` left out."""
        load = CellLoader(self._workspace, corpus_of(self._workspace, self._source.corpus_folder))
        only, refs = self._options.only, self._source.refs() if self._options.only else ()
        rest = (cell for ref in refs if not matches(ref.key.task_id, only) for cell in load([ref]))
        verdicts = (
            each.verdict if isinstance(each, SettledCell) else unscored(each.info, "unjudged", None) for each in rest
        )
        return {(verdict.system, verdict.module) for verdict in verdicts if verdict.status == "unjudged"}


def _rubrics_of(workspace: Workspace, source: CellSource) -> dict[str | None, Rubric]:
    """The sound rubrics of the whole run, so that scoring it in parts makes no new judge."""
    rubrics = {}
    for name in source.rubric_names():
        try:
            rubrics[name] = workspace.rubric(name)
        except InputError:
            if name is None:
                raise
    return rubrics
