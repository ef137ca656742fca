"""One turn of the loop: score with the old judge, learn from the training half, and test both on the other."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from judge.alignment.lessons import (
    Lesson,
    choose_examples,
    filler,
    general_guidelines,
    guidelines_request,
    longest_request,
)
from judge.alignment.splits import TaskSplit, split_tasks
from judge.alignment.versions import EXAMPLES_FILE, GUIDELINES_FILE, INSTRUCTIONS_FILE, adopt, write_version
from judge.analysis import ScoreTable, cells_of, how_to_get_scores, labels_of, load_pooled, scorable_cells
from judge.checks import Progress
from judge.errors import InputError, listed
from judge.llm import Client, ModelOptions, Plan, Reply, Usage, total_plan
from judge.messages import _, message_of
from judge.scoring import Inspected, LlmJudge, ScoreOptions, inspected_cells, judge_options
from judge.stats import FEWEST_PAIRED_TASKS, cells_to_tell, contest, held_out
from judge.workspace import (
    JUDGE_NAME,
    JUDGE_NAME_RULE,
    Alignment,
    CellKey,
    ErrorChange,
    GoldCard,
    JudgeDefinition,
    SourceCell,
    Store,
    Verdict,
    Workspace,
    cell_mark,
    now,
    read_alignments,
    read_definition,
    save_alignment,
    stored_source,
)

EXAMPLE_TOKENS = 1500
FEWEST_TEST_CELLS = 10
# A judge that fails on more of the test may be failing just the hard cells.
MOST_FAILED = 0.1


@dataclass
class AlignmentRun:
    """`result` is None where the turn stopped short, and `stopped` then says why. The same command goes on."""

    judge: str
    train: list[str]
    test: list[str]
    result: Alignment | None = None
    stopped: str | None = None
    warnings: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


class _Stopped(Exception):
    pass


def align_judge(
    workspace: Workspace,
    runs: Sequence[str],
    name: str,
    options: ModelOptions,
    progress: Progress,
    *,
    instructions: Path | None = None,
    example_tokens: int = EXAMPLE_TOKENS,
) -> AlignmentRun:
    """The old judge is NAME if judge.toml has it, else the model with our wording or `instructions`.

    No verdict is stored, so a judge that is not adopted leaves no trace in any run's figures.
    """
    turn = _begin(workspace, runs, name, options, progress, instructions)
    try:
        turn.run(example_tokens)
    except _Stopped as why:
        turn.report.stopped = message_of(why)
    return turn.report


def plan_alignment(
    workspace: Workspace, runs: Sequence[str], name: str, options: ModelOptions, progress: Progress
) -> Plan:
    """What a turn would spend. What the model has yet to write is taken at its usual length."""
    return _begin(workspace, runs, name, options, progress, None).plan()


def _begin(
    workspace: Workspace,
    runs: Sequence[str],
    name: str,
    options: ModelOptions,
    progress: Progress,
    instructions: Path | None,
) -> "_Turn":
    if not JUDGE_NAME.fullmatch(name):
        raise InputError(_("--name {name}: {rule}.", name=name, rule=JUDGE_NAME_RULE))
    known = name if name in workspace.settings.judges else None
    options = judge_options(workspace, options, known, instructions).with_defaults(workspace.settings)
    if not options.models:
        raise InputError(_("No model is named. Give --model, or list `models` under [judge] in judge.toml."))
    pool = scorable_cells(load_pooled(Store(workspace.database), runs, needs_judge=False))
    return _Turn(workspace, pool, name, options, progress)


class _Turn:
    def __init__(
        self, workspace: Workspace, pool: ScoreTable, name: str, options: ModelOptions, progress: Progress
    ) -> None:
        self._workspace, self._pool, self._options, self._progress = workspace, pool, options, progress
        self._old = options.definition or JudgeDefinition()
        self._rows = {key: row for row, key in enumerate(pool.keys)}
        labels = labels_of(pool)
        self._scores = np.fmax(labels.scores, labels.picked)
        self._cells, self._inspected = _readable(workspace, pool, ~np.isnan(self._scores), progress)
        groups = {key: pool.task[self._rows[key]] for key in self._cells}
        self._split = (
            split_tasks(pool.store, self._cells, groups, set(self._old.taught)) if groups else TaskSplit({}, {})
        )
        sides = self._split.side.items()
        self._train = [key for key, side in sides if side == "train"]
        # Cells that were picked because the old judge looked wrong would favour any other judge.
        self._test = [key for key, side in sides if side == "test" and not np.isnan(labels.scores[self._rows[key]])]
        if not self._train or not self._can_tell(self._test):
            raise InputError(
                _(
                    "Too few experts' scores to align on {names}: {n} cells with their text can teach and "
                    "{test} can test. A test needs random scores of {cells} cells in "
                    "{tasks} tasks, and a hundred in all is a fair start. {cure}",
                    names=listed(pool.runs),
                    n=len(self._train),
                    test=len(self._test),
                    cells=FEWEST_TEST_CELLS,
                    tasks=FEWEST_PAIRED_TASKS,
                    cure=how_to_get_scores(pool),
                )
            )
        self.report = AlignmentRun(name, _task_ids(self._train), _task_ids(self._test))

    def plan(self) -> Plan:
        new = replace(self._old, guidelines=filler(EXAMPLE_TOKENS))
        plans = [
            LlmJudge(replace(self._options, definition=judge), self._workspace).plan(
                map(self._inspected.__getitem__, keys)
            )
            for judge, keys in ((self._old, [*self._train, *self._test]), (new, self._test))
        ]
        client = Client(self._options, self._workspace.root, self._workspace.settings)
        model = client.models[self._options.models[0]]
        request = longest_request(model.name, model.context_tokens)
        return total_plan([*plans, client.rehearse([request], lambda planner, each: planner.ask(each))])

    def run(self, example_tokens: int) -> None:
        before = self._judged(self._old, [*self._train, *self._test])
        lessons = self._lessons(before)
        guidelines = self._guidelines(lessons)
        taught = {
            *self._old.taught,
            *(cell_mark(key.task_id, self._pool.output[self._rows[key]]) for key in self._train),
        }
        examples = choose_examples(lessons, example_tokens)
        folder = write_version(self._workspace, self.report.judge, guidelines, examples, taught, self._old.instructions)
        wording = folder / INSTRUCTIONS_FILE if self._old.instructions else None
        new = read_definition(self.report.judge, wording, folder / GUIDELINES_FILE, folder / EXAMPLES_FILE)
        result = self._compare(before, self._judged(new, self._test), new, folder)
        if result.adopted:
            adopt(self._workspace, result.judge, folder, self._options)
        save_alignment(self._pool.store, result)
        self.report.result = result
        if result.test_uses > 1:
            self.report.warnings.append(
                _(
                    "This test set has now been used {test_uses} times. Each try is another chance to win by luck, "
                    "so have experts score fresh tasks before you trust a narrow win.",
                    test_uses=result.test_uses,
                )
            )

    def _judged(self, definition: JudgeDefinition, keys: Collection[CellKey]) -> dict[CellKey, Verdict]:
        """The verdicts that have a score."""
        verdicts: list[Verdict] = []

        def take(verdict: Verdict) -> None:
            verdicts.append(verdict)
            self._progress("Testing the new judge" if definition != self._old else "Scoring", len(verdicts), len(keys))

        judge = LlmJudge(replace(self._options, definition=definition), self._workspace)
        self._count(judge.judge((self._inspected[key] for key in keys), take))
        self._stop_if_unanswered()
        failed = [verdict for verdict in verdicts if verdict.final_score is None]
        if len(failed) > MOST_FAILED * len(keys):
            raise _Stopped(
                _(
                    "The judge gave no score to {n} of {total} cells: {reason}",
                    n=len(failed),
                    total=len(keys),
                    reason=failed[0].reason,
                )
            )
        if failed:
            self.report.warnings.append(
                _("Left out, with no score: {names}.", names=listed(each.task_id for each in failed))
            )
        return {verdict.key: verdict for verdict in verdicts if verdict.final_score is not None}

    def _lessons(self, verdicts: dict[CellKey, Verdict]) -> list[Lesson]:
        rows = [self._rows[key] for key in self._train]
        low, high = self._pool.info.scale or (self._scores[rows].min(), self._scores[rows].max())
        rivals = {name for cell in self._cells.values() for name in cell.product_names}
        lessons = []
        for key, row, people in zip(self._train, rows, cells_of(self._pool.where(np.array(rows))), strict=True):
            case = self._inspected[key].case
            # Where the card was wrong, the judge was right to follow it.
            if key in verdicts and case and not (people.ruling and people.ruling.cause == "gold_wrong"):
                score, mask = 100 * (self._scores[row] - low) / (high - low or 1), self._cells[key].masker(rivals)
                lessons.append(Lesson(case, verdicts[key], people, float(score), self._split.unit[key], mask))
        if not lessons:
            raise InputError(_("Every training cell has a gold card that was ruled wrong; mend the cards first."))
        return lessons

    def _guidelines(self, lessons: list[Lesson]) -> list[str]:
        client, replies = Client(self._options, self._workspace.root, self._workspace.settings), list[Reply]()
        model = client.models[self._options.models[0]]
        request = guidelines_request(lessons, model.name, self._old.guidelines, model.context_tokens)
        self._count(client.complete([(None, request)], lambda _label, reply: replies.append(reply)))
        self._stop_if_unanswered()
        if replies[0].error:
            raise _Stopped(_("The model wrote no guidelines: {error}", error=replies[0].error))
        kept = general_guidelines(replies[0].value, lessons)
        if dropped := len(replies[0].value) - len(kept):
            self.report.warnings.append(_("Guidelines dropped for naming a gold value: {dropped}.", dropped=dropped))
        return kept

    def _compare(
        self, before: dict[CellKey, Verdict], after: dict[CellKey, Verdict], new: JudgeDefinition, folder: Path
    ) -> Alignment:
        """Each judge is calibrated on the test cells alone, since the new one has seen the others."""
        keys = [key for key in self._test if key in before and key in after]
        if not self._can_tell(keys):
            raise _Stopped(_("Both judges scored only {n} test cells, which is too few to compare them.", n=len(keys)))
        pool, rows = self._pool, [self._rows[key] for key in keys]
        expert, scale = self._scores[rows], pool.info.scale
        system = np.unique(np.array(pool.system_names())[rows], return_inverse=True)[1]
        task = np.unique([self._split.unit[key] for key in keys], return_inverse=True)[1]
        names = list(dict.fromkeys(name for key in keys for name in before[key].components))
        tables = [
            np.array([[*map(each[key].components.get, names), each[key].final_score] for key in keys], float)
            for each in (after, before)
        ]
        found = contest([held_out(table, expert, system, task, scale) for table in tables], expert, task)
        change, adopted = found.differences[0, 1], found.beats(0, 1)
        low, high = scale or (expert.min(), expert.max())
        raw = [float(np.abs(low + (high - low) * table[:, -1] / 100 - expert).mean()) for table in tables]
        needed = cells_to_tell(change, len(keys)) if not adopted and not found.beats(1, 0) else None
        test = set(self.report.test)
        return Alignment(
            judge=self.report.judge,
            version=int(folder.name),
            runs=list(pool.runs),
            models=list(self._options.models),
            train=self.report.train,
            test=self.report.test,
            n=len(keys),
            before=found.errors[1],
            after=found.errors[0],
            raw_before=raw[1],
            raw_after=raw[0],
            difference=ErrorChange.model_validate(vars(change)),
            adopted=adopted,
            more_scores=needed and 2 * (needed - len(keys)),  # Half of all new scores go to training.
            test_uses=1 + sum(2 * len(test.intersection(old.test)) >= len(test) for old in read_alignments(pool.store)),
            guidelines=new.guidelines,
            examples=len(new.examples),
            folder=folder.relative_to(self._workspace.root).as_posix(),
            created_at=now(),
        )

    def _can_tell(self, keys: Collection[CellKey]) -> bool:
        return len(keys) >= FEWEST_TEST_CELLS and len({self._split.unit[key] for key in keys}) >= FEWEST_PAIRED_TASKS

    def _count(self, usage: Usage) -> None:
        """One budget covers the whole turn."""
        self.report.usage.add(usage)
        self._options = self._options.after_spending(usage.charged_usd)

    def _stop_if_unanswered(self) -> None:
        if self.report.usage.budget_spent:
            raise _Stopped(_("The budget is spent, so nothing is decided yet."))
        if self._options.files and self._options.files.has_calls():
            raise _Stopped(_("Calls wait for their replies, so nothing is decided yet."))


def _readable(
    workspace: Workspace, pool: ScoreTable, is_scored: Iterable[bool], progress: Progress
) -> tuple[dict[CellKey, SourceCell], dict[CellKey, Inspected]]:
    """The scored cells that a model would read, where the work and the card are still those that the experts saw."""
    wanted = {pool.keys[row]: row for row, scored in enumerate(is_scored) if scored}
    cells, inspected = dict[CellKey, SourceCell](), dict[CellKey, Inspected]()
    for run in (run for run in pool.runs if any(key.run == run for key in wanted)):
        source = stored_source(workspace, run)
        for cell in (ref.read() for ref in source.refs() if ref.key in wanted):
            output, gold = pool.output[wanted[cell.key]], pool.gold[wanted[cell.key]]
            if cell.output and isinstance(cell.gold, GoldCard):
                if output != cell.output.sha256 or gold not in (None, cell.gold.gold_sha256):
                    raise InputError(
                        _(
                            "{task_id} of `{run}` has changed; run `judge score {run}` first.",
                            task_id=cell.key.task_id,
                            run=run,
                        )
                    )
                cells[cell.key] = cell
        reached = inspected_cells(workspace, source, ScoreOptions(), progress, {key for key in cells if key.run == run})
        inspected |= {each.case.key: each for each in reached if each.case}
    return {key: cell for key, cell in cells.items() if key in inspected}, inspected


def _task_ids(keys: Iterable[CellKey]) -> list[str]:
    return list(dict.fromkeys(key.task_id for key in keys))
