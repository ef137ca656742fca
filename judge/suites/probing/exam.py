"""The whole probe: choose good cells, plant changes in copies, and have each judge score them all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from judge.checks import Progress
from judge.errors import InputError, counted
from judge.llm import ModelOptions, Plan, Usage, total_cost, total_plan
from judge.scoring import GOOD_SCORE, ScoreOptions, Scoring, corpus_of, plan_run, score_run
from judge.suites.probing.copies import Original
from judge.suites.probing.planting import REPORT, Exam, Planted, clear, plant
from judge.suites.probing.results import JudgeResult, Probe, ProbeTally, measure_noise
from judge.workspace import CHECKS_JUDGE, CellKey, GoldCard, Settings, Verdict, Workspace, read_output

_PANEL = re.compile(r"(?P<models>.*?)(?::x(?P<samples>\d+))?")


@dataclass(frozen=True)
class ProbeOptions:
    """Each of `models.models` and of `judges` is a judge of its own, and `models.budget` is for them all."""

    models: ModelOptions = field(default_factory=ModelOptions)
    judges: Sequence[str] = ()
    only: Sequence[str] = ()
    cells: int = 200
    seed: int = 0
    out: Path | None = None
    force: bool = False


class Prober:
    """Plants the copies when it is made. Nothing is stored in the database, and the run is not changed."""

    def __init__(self, workspace: Workspace, run: str, options: ProbeOptions, progress: Progress) -> None:
        self._workspace, self._run, self._options, self._progress = workspace, workspace.run(run), options, progress
        self._judges = _llm_judges(options, workspace.settings)
        self._spent = 0.0
        self._warnings: list[str] = []
        self.folder = (options.out or workspace.root / "probes" / self._run.name).resolve()
        if self.folder.is_relative_to(self._run.folder.resolve()):
            raise InputError(
                f"{self.folder} lies inside the run, which a probe never changes; give --out another folder."
            )
        self._originals = dict(self._good_cells())
        clear(self.folder, force=options.force)
        self._planted: list[Planted] = []
        for done, (key, original) in enumerate(self._originals.items(), 1):
            self._planted += plant(key, original, self.folder, options.seed, self._warnings)
            progress("Planting", done, len(self._originals))
        unchanged = [(key.task_id, original.folder) for key, original in self._originals.items()]
        self._repeats = Exam.of(self._run, unchanged)
        self._exam = Exam.of(self._run, [*unchanged, *((copy.original.task_id, copy.folder) for copy in self._planted)])

    def examine(self) -> Probe:
        """`checks` sits the exam beside any model, since it costs nothing and shows what a model adds."""
        judges = [self._examine(judge) for judge in [*self._judges, None]]
        probe = Probe(
            run=self._run.name,
            seed=self._options.seed,
            cells=len(self._originals),
            folder=self.folder,
            judge=judges[0].judge,
            faults=judges[0].faults,
            harmless=judges[0].harmless,
            judges=judges,
            warnings=self._warnings,
        )
        (self.folder / REPORT).write_text(probe.model_dump_json(indent=2) + "\n", encoding="utf-8")
        return probe

    def plan(self) -> Plan:
        """What the exam would cost, for all its models together."""
        # With no judge, planning says that a model must be named.
        judges: Sequence[ModelOptions | None] = [*self._judges] or [None]
        plans = [
            plan_run(self._workspace, exam, self._score_options(judge, repeat), self._progress)
            for judge in judges
            for repeat, exam in enumerate([self._exam, self._repeats])
        ]
        return total_plan(plans)

    def _good_cells(self) -> Iterator[tuple[CellKey, Original]]:
        workspace, run, options = self._workspace, self._run, self._options
        # Where no judge is named at all, scoring is left to refuse the flags that need one.
        by_checks = ScoreOptions(None if self._judges or options.judges else options.models, options.only, store=False)
        scoring = score_run(workspace, run, by_checks, self._progress)
        good = [verdict for verdict in scoring.verdicts if _is_good(verdict, by_model=bool(self._judges))]
        if not good:
            raise InputError(
                f"The run `{run.name}` has no cell that scores {GOOD_SCORE} or more by the checks, so there is no good "
                f"work to spoil; see `judge score {run.name}`, or name a --model if only a model can score its cards."
            )
        if len(good) > options.cells:
            self._warnings.append(f"{options.cells} of {len(good)} good cells were drawn; --cells takes more.")
            good = sorted(Random(options.seed).sample(good, options.cells), key=lambda verdict: verdict.key)
        corpus = corpus_of(workspace, run.suite.corpus_folder)
        for verdict in good:
            gold, folder = run.suite.card(verdict.task_id), run.cell_folders(verdict.task_id)[verdict.key]
            assert isinstance(gold, GoldCard)
            output = read_output(folder, run.suite.task(verdict.task_id), workspace.settings.limits)
            yield verdict.key, Original(gold, output, corpus, verdict.language or "en")

    def _examine(self, judge: ModelOptions | None) -> JudgeResult:
        first, scores = self._score(self._exam, judge, repeat=0)
        second, repeated = self._score(self._repeats, judge, repeat=1)
        before, again = (
            {key: each[original.folder] for key, original in self._originals.items()} for each in (scores, repeated)
        )
        noise = measure_noise(before, again)
        pairs = [(copy, before[copy.original], scores[copy.folder]) for copy in self._planted]
        tally = ProbeTally(pairs, noise.threshold, abstains=judge is None)
        usages = [scoring.usage or Usage() for scoring in (first, second)]
        failures = [v.reason for each in (first, second) for v in each.verdicts if v.proposal and v.proposal.error]
        if failures:
            self._warnings.append(
                f"{first.judge.name} left {counted(len(failures), 'cell')} without a score: {failures[0]}"
            )
        return JudgeResult(
            judge=first.judge.name,
            judge_sha256=first.judge.sha256,
            faults={kind: tally.faults(kind) for kind in tally.fault_kinds},
            harmless={kind: tally.harmless(kind) for kind in tally.harmless_kinds},
            all_faults=tally.faults(*tally.fault_kinds),
            meaning_faults=tally.faults(*tally.meaning_kinds),
            all_harmless=tally.harmless(*tally.harmless_kinds),
            noise=noise,
            missed=tally.misses(*tally.fault_kinds),
            moved=tally.misses(*tally.harmless_kinds),
            calls=sum(usage.calls for usage in usages),
            cost_usd=total_cost(*(usage.cost_usd for usage in usages)),
            failed=len(failures),
        )

    def _score(self, exam: Exam, judge: ModelOptions | None, repeat: int) -> tuple[Scoring, dict[Path, float | None]]:
        scoring = score_run(self._workspace, exam, self._score_options(judge, repeat), self._progress)
        self._spent += scoring.usage.charged_usd if scoring.usage else 0.0
        return scoring, {exam.folders[v.task_id][v.trial - 1]: v.final_score for v in scoring.verdicts}

    def _score_options(self, judge: ModelOptions | None, repeat: int) -> ScoreOptions:
        if judge is None:
            return ScoreOptions(store=False)
        return ScoreOptions(replace(judge.after_spending(self._spent), repeat=repeat), store=False)


def _llm_judges(options: ProbeOptions, settings: Settings) -> list[ModelOptions]:
    """A judge's name is a model, or a panel as reports name it: `one+other`, or `model:x3` for three samples."""
    shared = options.models.with_defaults(settings)
    judges = [replace(shared, models=(model,)) for model in (options.models if options.judges else shared).models]
    for name in options.judges:
        if panel := name != CHECKS_JUDGE and _PANEL.fullmatch(name):
            samples = int(panel["samples"] or options.models.samples or 1)
            judges.append(replace(shared, models=tuple(panel["models"].split("+")), samples=samples))
    return list(dict.fromkeys(judges))


def _is_good(verdict: Verdict, by_model: bool) -> bool:
    """With a model to examine, a cell on which no check bears will do too."""
    if verdict.final_score is not None:
        return verdict.final_score >= GOOD_SCORE and not verdict.rules
    is_unassessed = verdict.status == "unjudged" and bool(verdict.components)
    return by_model and is_unassessed and all(finding.status != "fail" for finding in verdict.findings)
