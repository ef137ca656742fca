"""`judge compare`: each run's figure in order, and the difference between the last two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from judge.analysis.comparison.changes import Pairing, ScoreChange, names_of
from judge.analysis.comparison.costs import cost_of, latency_of
from judge.analysis.estimation import Basis, Estimated, by_the_judge, estimate
from judge.analysis.figures.caveats import card_warnings
from judge.analysis.figures.figure import Figure, figure_of
from judge.analysis.figures.gaps import Gap, gaps_between
from judge.analysis.loading import load_scores, under
from judge.analysis.modes.rates import ModeChange, mode_changes
from judge.analysis.table import ScoreTable
from judge.checks import Progress
from judge.errors import InputError, listed
from judge.messages import _, joined
from judge.scoring import score_run
from judge.stats import ROUNDING, Difference, Floats
from judge.workspace import Store, Workspace

# A table's tasks are its own, so two tables may number different questions alike.
_OTHER_PROMPTS = """
    SELECT task_id FROM (
        SELECT run, task_id, min(id) AS id, max(hash(prompt)) AS prompt
        FROM (SELECT run, task_id, id, body ->> 'prompt' AS prompt FROM answers WHERE run IN (?, ?))
        WHERE prompt != '' GROUP BY ALL
    ) GROUP BY task_id HAVING min(prompt) != max(prompt) ORDER BY min(id)
"""


@dataclass(frozen=True)
class Side:
    """`mean` is the run's published figure, and `compared` the value that the difference is made from.

    The two differ only where the figures have no common basis, so that one judge's own means stand in for both.
    """

    run: str
    judge: str | None
    mean: float | None
    low: float | None
    high: float | None
    basis: Basis
    compared: float | None
    n: int
    missing: int
    unjudged: int
    provisional: bool
    sources: dict[str, int]
    cost_usd: float | None
    latency_s: dict[str, float] | None


@dataclass(frozen=True)
class RunDifference(Difference):
    """`on_shared` is the difference on the tasks that both have. `by_judge` names a judge that stands in for both."""

    on_shared: float
    by_judge: str | None
    more_labels: int
    more_tasks: int


@dataclass(frozen=True)
class Comparison:
    """`difference` is B less A; None where no task has a score in both. `absent` are A's tasks that B lacks.

    `modes` are the changes of failure modes from A to B, and `trend_modes` from the first of three or more runs to B.
    """

    a: Side
    b: Side
    trend: list[Figure]
    difference: RunDifference | None
    could_be_chance: bool
    conclusion: str
    fixed: list[ScoreChange]
    broke: list[ScoreChange]
    modes: list[ModeChange]
    trend_modes: list[ModeChange]
    absent: list[str]
    warnings: list[str]

    def gate_failures(self, tolerance: float) -> list[str]:
        """Why B may not replace A. The observed difference decides: a small test must not excuse a drop."""
        reasons, gap = [], self.difference
        if gap is None:
            reasons.append("no task has a score in both runs")
        elif (drop := -min(gap.value, gap.on_shared)) > tolerance + ROUNDING:
            where = "" if drop <= ROUNDING - gap.value else " on the tasks that both have"
            reasons.append(f"{self.b.run} is {drop:.4g} points worse{where}; the tolerance is {tolerance:g}")
        if self.b.missing or self.b.unjudged:
            reasons.append(f"{self.b.run} is incomplete: {self.b.missing} missing, {self.b.unjudged} unjudged")
        if self.absent:
            reasons.append(f"{self.b.run} is incomplete: it lacks {listed(self.absent)}")
        return reasons


def compare_runs(
    workspace: Workspace, runs: Sequence[str], judge: str | None, progress: Progress, explained: slice
) -> Comparison:
    """A run that was never scored is scored by checks first, which costs nothing."""
    store, names = Store(workspace.database), [workspace.run_name(run) for run in runs]
    for name in names:
        if judge is None and name in workspace.run_names() and not store.find_run(name):
            score_run(workspace, name, progress=progress)
    return compare_in(workspace, load_scores(store, names, judge), names, explained)


def compare_in(workspace: Workspace, table: ScoreTable, names: Sequence[str], explained: slice) -> Comparison:
    """`explained` picks, of the cells that broke and of those that were fixed, the ones whose reasons are read."""
    parts = table.by_run
    trend = [figure_of(name, parts[name]) for name in names]
    first, second = parts[names[-2]], parts[names[-1]]
    a, b, stand_in = _on_one_basis(estimate(first), estimate(second))
    pairing = Pairing(
        a.table, b.table, [_cell_scores(each, by_judge=bool(stand_in or a.fit or b.fit)) for each in (a, b)]
    )
    if not pairing.first.keys() & pairing.second.keys():
        sides = zip(names[-2:], (pairing.first, pairing.second), strict=True)
        owns = (_("`{run}` has {tasks}", run=name, tasks=listed(names_of(list(own)), 3)) for name, own in sides)
        raise InputError(
            _("The runs share no task: {tasks}. Compare two runs of one set of tasks.", tasks=joined("; ", owns))
        )
    (gap,) = gaps_between({"b": b, "a": a})
    return Comparison(
        a=_side(first, trend[-2], a.value),
        b=_side(second, trend[-1], b.value),
        trend=trend,
        difference=_difference(gap, len(pairing.paired), stand_in),
        could_be_chance=gap.could_be_chance,
        conclusion=_conclusion(replace(gap, ahead=names[-1], behind=names[-2])),
        fixed=pairing.changes(workspace, explained, broke=False),
        broke=pairing.changes(workspace, explained, broke=True),
        modes=mode_changes(first, second),
        trend_modes=mode_changes(parts[names[0]], second) if len(names) > 2 else [],
        absent=names_of(pairing.absent),
        warnings=[*_warnings(a.table, b.table, pairing, stand_in), *_trend_warnings(trend, table)],
    )


def _on_one_basis(a: Estimated, b: Estimated) -> tuple[Estimated, Estimated, str | None]:
    """A gap between experts and a judge, or two judges, would measure a judge's bias. One judge then stands in."""
    mine, theirs = a.table.judge, b.table.judge
    if (a.is_corrected and b.is_corrected) or not mine or not theirs:
        return a, b, None
    if mine.id != theirs.id:
        ids = {each.id for each in a.table.store.judges(a.table.info.name)}
        shared = [each for each in b.table.store.judges(b.table.info.name) if each.id in ids]
        if best := min(shared, key=lambda each: each.kind == "checks", default=None):
            own_a, own_b = (replace(under(each.table, best), task_code=each.table.task_code) for each in (a, b))
            return by_the_judge(own_a), by_the_judge(own_b), best.name
    if a.is_corrected or b.is_corrected:
        return by_the_judge(a.table), by_the_judge(b.table), " and ".join(dict.fromkeys([mine.name, theirs.name]))
    return a, b, None


def _cell_scores(found: Estimated, *, by_judge: bool) -> Floats:
    """An expert's score of one side is never set against the judge's of the other."""
    table = found.table
    return np.where(
        table.source == "ruling" if by_judge and table.judge else table.counts_people, table.score, table.judged
    )


def _difference(gap: Gap, pairs: int, stand_in: str | None) -> RunDifference | None:
    if gap.value is None or gap.low is None or gap.high is None or gap.p_value is None or gap.on_shared is None:
        return None
    test = gap.value, gap.low, gap.high, gap.p_value, pairs, gap.tasks
    return RunDifference(*test, gap.on_shared, stand_in, gap.more_labels, gap.more_tasks)


def _side(table: ScoreTable, figure: Figure, compared: float | None) -> Side:
    return Side(
        **figure.model_dump(include={"run", "judge", "low", "high", "basis", "n"}),
        mean=figure.value,
        compared=compared,
        missing=int((table.status == "missing").sum()),
        unjudged=int((table.status == "unjudged").sum()),
        provisional=figure.basis == "provisional",
        sources=table.sources,
        cost_usd=cost_of(zip(table.cost_usd, table.judge_status, map(str.splitlines, table.judge_rules), strict=True)),
        latency_s=latency_of(table.latency_s.tolist()),
    )


def _conclusion(gap: Gap) -> str:
    a, b, tasks = gap.behind, gap.ahead, gap.tasks
    if not gap.comparable:
        return _("One figure is the experts' and the other a judge's, so they cannot be compared.")
    if gap.value is None or gap.p_value is None:
        return _("No task has a score in both runs, so nothing can be said.")
    if abs(gap.value) <= ROUNDING:
        return _(
            "{a} and {b} score the same on these {n} tasks; any real difference is hidden by chance.", a=a, b=b, n=tasks
        )
    if gap.value > 0:
        said = _("{b} scores {points:.3g} points higher than {a}", a=a, b=b, points=gap.value)
    else:
        said = _("{b} scores {points:.3g} points lower than {a}", a=a, b=b, points=-gap.value)
    test = "p < 0.001" if gap.p_value < 0.001 else f"p = {gap.p_value:.3f}"
    if not gap.could_be_chance:
        return _("{said}. That is unlikely to be chance ({test}, {n} tasks).", said=said, test=test, n=tasks)
    said = _(
        "{said}, but that could be chance ({test}, {n} tasks). A gap of this size needs {more}",
        said=said,
        test=test,
        n=tasks,
        more=gap.lacks,
    )
    if labels := gap.more_labels + gap.more_labels % 2:
        return _("{said}: judge sample {a} {b} --paired -n {n}", said=said, a=a, b=b, n=labels)
    return joined("", [said, "."])


def _warnings(a: ScoreTable, b: ScoreTable, pairing: Pairing, stand_in: str | None) -> Iterator[str]:
    first, second = (table.judge.id if table.judge else _("experts only") for table in (a, b))
    if first != second:
        yield _("The runs have different judges ({a} and {b}), which may explain the difference.", a=first, b=second)
    if stand_in:
        yield _(
            "The two figures have no common basis, so the difference is that of the own means of {judge}.",
            judge=stand_in,
        )
    if changed := names_of(pairing.other_gold):
        yield _("The gold differs between the runs for {tasks}.", tasks=listed(changed))
    if left_out := names_of(pairing.left_out):
        yield _("The interval allows for tasks that lack a score in one run or both: {tasks}.", tasks=listed(left_out))
    if pairing.line is None:
        yield _("The runs have no scale, so no cell counts as fixed or broken; import with --scale.")
    yield from (warning for table in (a, b) for warning in card_warnings(table))
    if other := [task for (task,) in a.store.query(_OTHER_PROMPTS, a.info.name, b.info.name)]:
        yield _("The runs have different prompts under one ID, and are paired by it: {tasks}.", tasks=listed(other))


def _trend_warnings(trend: Sequence[Figure], table: ScoreTable) -> Iterator[str]:
    judges = (None if each.is_corrected else table.judges[each.run] for each in trend)
    if len(trend) > 2 and len({judge and judge.id for judge in judges}) > 1:
        yield _("The figures of the trend rest on different judges or bases, so a step may come from those.")
