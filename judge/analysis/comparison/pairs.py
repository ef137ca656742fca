"""Two runs on the same tasks: the paired difference, what changed, and whether it could be chance."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from judge.analysis.comparison.costs import cost_of, latency_of
from judge.analysis.figures.means import BY_PEOPLE, Basis, unmixed
from judge.analysis.figures.ranking import Figures
from judge.analysis.standing import Standing
from judge.errors import InputError, listed
from judge.scoring import GOOD_SCORE, pass_fail_top
from judge.stats import Difference, lead_over, paired_difference
from judge.workspace import Store, Verdict

SIGNIFICANCE = 0.05
# Means of the same scores in another order differ by this much at most.
ROUNDING = 1e-9
ONE_SIDED = "Only one run has enough experts' scores, so both are compared by the judge's own."

Tasks = dict[tuple[str, str], list[Verdict]]


@dataclass(frozen=True)
class Side:
    """`mean` is over the compared tasks; the rest describes the whole run."""

    run: str
    judge: str | None
    mean: float | None
    basis: Basis
    n: int
    missing: int
    unjudged: int
    provisional: bool
    sources: dict[str, int]
    cost_usd: float | None
    latency_s: dict[str, float] | None


@dataclass(frozen=True)
class ScoreChange:
    task_id: str
    system: str
    trial: int
    a: float
    b: float


@dataclass(frozen=True)
class Comparison:
    """`difference` is B less A; None where no task has a score in both. `absent` are A's tasks that B lacks."""

    a: Side
    b: Side
    difference: Difference | None
    could_be_chance: bool
    conclusion: str
    fixed: list[ScoreChange]
    broke: list[ScoreChange]
    absent: list[str]
    warnings: list[str]

    def gate_failures(self, tolerance: float) -> list[str]:
        """Why B may not replace A. The observed difference decides: a small test must not excuse a drop."""
        reasons = []
        if self.difference is None:
            reasons.append("no task has a score in both runs")
        elif self.difference.value < -tolerance - ROUNDING:
            reasons.append(f"{self.b.run} is {-self.difference.value:.4g} points worse; the tolerance is {tolerance:g}")
        if self.b.missing or self.b.unjudged:
            reasons.append(f"{self.b.run} is incomplete: {self.b.missing} missing, {self.b.unjudged} unjudged")
        if self.absent:
            reasons.append(f"{self.b.run} is incomplete: it lacks {listed(self.absent)}")
        return reasons


def compare(store: Store, first: Standing, second: Standing, judge: str | None = None) -> Comparison:
    """Each task counts once, with the mean of its trials, so the runs need not have as many repeats."""
    scale = first.run.scale
    if scale != second.run.scale:
        names = f"`{first.run.name}` and `{second.run.name}`"
        raise InputError(f"{names} are scored on different scales; import both with the same --scale.")
    by_system = any(len({cell.verdict.system for cell in run.cells}) > 1 for run in (first, second))
    figures = Figures(store, list({each.run.name: each for each in (first, second)}.values()), judge)
    bases = [figures.of(each).basis for each in (first, second)]
    # Experts' figure against a judge's own would measure the judge's bias, so then the judge speaks for both.
    is_mixed = (bases[0] in BY_PEOPLE) != (bases[1] in BY_PEOPLE) and bool(first.judge and second.judge)
    a, b = (_tasks(each, by_system, by_judge=is_mixed or "calibrated" in bases) for each in (first, second))
    bases = ["provisional" if each.summary.provisional else "judge" for each in (first, second)] if is_mixed else bases
    if not a.keys() & b.keys():
        shown = [f"`{run.run.name}` has {listed(_names(list(tasks)), 3)}" for run, tasks in ((first, a), (second, b))]
        raise InputError(f"The runs share no task: {'; '.join(shown)}. Compare two runs of one set of tasks.")
    keys = [key for key in a if _scores(a[key]) and _scores(b.get(key, []))]
    means_a, means_b = ([fmean(_scores(tasks[key])) for key in keys] for tasks in (a, b))
    difference = paired_difference(means_b, means_a, [a[key][0].task for key in keys]) if keys else None
    means = [fmean(each) if each else None for each in (means_a, means_b)]
    if difference and "calibrated" in bases:
        shared = set(a.keys() & b.keys())
        own = [[cell for cell in each.cells if _key(cell.verdict, by_system) in shared] for each in (first, second)]
        means = [figures.of(each, cells).value for each, cells in zip((first, second), own, strict=True)]
        if lead := lead_over(figures.contestant(second, own[1]), figures.contestant(first, own[0])):
            difference = Difference(lead.value, lead.low, lead.high, lead.p_value, difference.pairs, lead.tasks)
    changes = [change for key in keys for change in _changes(a[key], b[key])]
    if not scale and (top := pass_fail_top([cell.decided for cell in (*first.cells, *second.cells)])):
        scale = (0, top)
    unmarked = [] if scale else ["The runs have no scale, so no cell counts as fixed or broken; import with --scale."]
    mark = scale[0] + (scale[1] - scale[0]) * GOOD_SCORE / 100 if scale else None
    return Comparison(
        a=_side(first, means[0], bases[0]),
        b=_side(second, means[1], bases[1]),
        difference=difference,
        could_be_chance=difference is None or difference.p_value >= SIGNIFICANCE,
        conclusion=_conclusion(first.run.name, second.run.name, difference),
        fixed=[change for change in changes if mark is not None and change.a < mark <= change.b],
        broke=[change for change in changes if mark is not None and change.b < mark <= change.a],
        absent=_names([key for key in a if key not in b and _scores(a[key])]),
        warnings=_warnings(first, second, a, b, keys) + unmarked + [ONE_SIDED] * is_mixed,
    )


def _key(verdict: Verdict, by_system: bool) -> tuple[str, str]:
    return verdict.system if by_system else "", verdict.task_id


def _tasks(standing: Standing, by_system: bool, *, by_judge: bool) -> Tasks:
    """An expert's score of one side is never set against the judge's of the other."""
    judged = [cell.decided if cell.source == "ruling" else cell.verdict for cell in standing.cells]
    tasks = defaultdict(list)
    for verdict in judged if by_judge and standing.judge else unmixed(standing.cells):
        tasks[_key(verdict, by_system)].append(verdict)
    return dict(tasks)


def _names(keys: Sequence[tuple[str, str]]) -> list[str]:
    return [f"{system}/{task_id}" if system else task_id for system, task_id in keys]


def _scores(trials: Sequence[Verdict]) -> list[float]:
    return [trial.final_score for trial in trials if trial.final_score is not None]


def _changes(before: Sequence[Verdict], after: Sequence[Verdict]) -> list[ScoreChange]:
    """Trials pair in order; a single trial stands against each of the other run's."""
    count = max(len(before), len(after))
    before, after = ([*trials] * count if len(trials) == 1 else trials for trials in (before, after))
    return [
        ScoreChange(new.task_id, new.system, max(old.trial, new.trial), old.final_score, new.final_score)
        for old, new in zip(before, after, strict=False)
        if old.final_score is not None and new.final_score is not None
    ]


def _side(standing: Standing, mean: float | None, basis: Basis) -> Side:
    summary, cells = standing.summary, [cell.decided for cell in standing.cells]
    return Side(
        run=standing.run.name,
        judge=standing.judge.name if standing.judge else None,
        mean=mean,
        basis=basis,
        n=summary.product.n,
        missing=summary.missing,
        unjudged=summary.unjudged,
        provisional=summary.provisional,
        sources=standing.sources,
        cost_usd=cost_of([cell.verdict for cell in standing.cells]),
        latency_s=latency_of(cells),
    )


def _conclusion(a: str, b: str, difference: Difference | None) -> str:
    if difference is None:
        return "No task has a score in both runs, so nothing can be said."
    if abs(difference.value) <= ROUNDING:
        return f"{a} and {b} score the same on these {difference.tasks} tasks; any real difference is hidden by chance."
    gap = f"{b} scores {abs(difference.value):.3g} points {'higher' if difference.value > 0 else 'lower'} than {a}"
    test = "p < 0.001" if difference.p_value < 0.001 else f"p = {difference.p_value:.3f}"
    if difference.p_value < SIGNIFICANCE:
        return f"{gap}. That is unlikely to be chance ({test}, {difference.tasks} tasks)."
    return f"{gap}, but that could be chance ({test}, {difference.tasks} tasks). More tasks would tell."


def _warnings(first: Standing, second: Standing, a: Tasks, b: Tasks, keys: list[tuple[str, str]]) -> list[str]:
    warnings = []
    judges = [run.judge.id if run.judge else "experts only" for run in (first, second)]
    if judges[0] != judges[1]:
        warnings.append(f"The runs have different judges ({' and '.join(judges)}), which may explain the difference.")
    if changed := [key for key in keys if a[key][0].gold_sha256 != b[key][0].gold_sha256]:
        warnings.append(f"The gold differs between the runs for {listed(_names(changed))}.")
    if left_out := sorted((a.keys() | b.keys()) - set(keys)):
        warnings.append(f"Left out for want of a score in both runs: {listed(_names(left_out))}.")
    return warnings
