"""`judge agree`: how well stored judges agree with the experts, and the experts with each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.item_agreement import ItemAgreement, item_agreement
from judge.analysis.labels import points_only
from judge.analysis.loading import load_pooled, under
from judge.analysis.metrics import TOTAL, Metric, taught_cells
from judge.analysis.notes import how_to_get_scores, scorable_cells, table_notes
from judge.analysis.table import ScoreTable, pass_line, verdict_line
from judge.analysis.versus import JudgeChoice, Versus, compare_judges
from judge.messages import _, joined, ngettext
from judge.scoring import ZERO_RULES
from judge.stats import (
    EPSILON,
    AltTest,
    Association,
    Decisions,
    Floats,
    LengthBias,
    Reliability,
    Statistic,
    Trust,
    alt_test,
    assess_trust,
    association,
    decisions,
    harshness,
    length_bias,
    reliability,
    row_means,
)
from judge.workspace import JudgeInfo, Store

MOST_VERSIONS = 4
NO_JUDGE = _("No judge has scored these cells; add one with `judge import scores FILE --as judge`.")


@dataclass(frozen=True)
class CriterionAgreement(Association):
    """The judge against the experts on one criterion, beside the experts against each other."""

    experts: Reliability


@dataclass(frozen=True)
class PassFail(Decisions):
    """The confusion matrix, with a pass as the yes. The judge passes a cell that it scores `line` or more."""

    line: float
    failures_caught: Statistic  # of the cells that experts failed, the share that the judge failed too
    wrongly_failed: Statistic  # of the cells that experts passed, the share that the judge failed


@dataclass(frozen=True)
class JudgeAgreement:
    """`criteria` is filled in for the judges that were asked for."""

    total: Association
    criteria: dict[str, Association]
    alt_test: AltTest
    length_bias: LengthBias
    trust: Trust
    pass_fail: PassFail | None


@dataclass(frozen=True)
class Rater:
    """`offset` is how far this expert scores above the others on `shared` cells; a harsh one is below zero."""

    n: int
    shared: int
    offset: Statistic


@dataclass(frozen=True)
class ProvedZeros:
    """Zeros that code proved, of which experts scored `labelled` and gave 0 to `confirmed`. `total` counts them in."""

    n: int
    labelled: int
    confirmed: int
    total: Association | None


@dataclass(frozen=True)
class Agreement:
    runs: list[str]
    judge: str | None
    scale: tuple[float, float] | None
    criteria: dict[str, CriterionAgreement]
    total: CriterionAgreement
    modules: dict[str, Association]
    decisions: dict[str, Decisions]
    items: ItemAgreement | None
    proved_zeros: ProvedZeros
    alt_test: AltTest
    length_bias: LengthBias
    raters: dict[str, Rater]
    judges: dict[str, JudgeAgreement]
    pass_fail: PassFail | None
    has_points: bool  # false where experts gave only passes and fails
    versus: list[Versus]
    choice: JudgeChoice | None
    trust: Trust
    verdict: str
    notes: list[str]


def agree(store: Store, runs: Sequence[str], judges: Sequence[str] = (), *, epsilon: float = EPSILON) -> Agreement:
    """The first judge is reported in full. With none named, the runs' other judges stand beside it by their totals."""
    whole = load_pooled(store, runs, judges, needs_judge=False)
    with_verdicts, main = scorable_cells(whole), whole.judge
    pool = points_only(with_verdicts)
    asked = [main, *pool.panel] if main else []
    raters = _raters(with_verdicts)
    everything = _ratings(pool, raters, TOTAL)
    apart = pool.proved_zero[:, None]
    ratings = {
        name: np.where(apart, np.nan, _ratings(pool, raters, Metric(name, criterion=name))) for name in pool.criteria
    }
    totals = np.where(apart, np.nan, everything)
    experts = row_means(totals)
    # Beside points, passes and fails count in `pass_fail` alone.
    verdicts = np.where(apart | ~np.isnan(everything), np.nan, _ratings(with_verdicts, raters, TOTAL))
    is_mixed = not np.isnan(verdicts).all()

    def compare(judge: JudgeInfo | None, criteria: Sequence[str]) -> JudgeAgreement:
        judged = _unseen(pool, judge)
        total = association(judged, experts, pool.task_code)
        return JudgeAgreement(
            total,
            {
                name: association(_unseen(pool, judge, name), row_means(ratings[name]), pool.task_code)
                for name in criteria
            },
            alt_test(judged, totals, epsilon),
            length_bias(judged, experts, pool.length, pool.task_code),
            assess_trust(total)[0],
            _pass_fail(pool, judge, judged, verdicts if is_mixed else totals),
        )

    own = compare(main, pool.criteria)
    shown = asked if judges else [*asked, *_other_judges(pool, asked)]
    names = [judge.name for judge in shown]
    named = {judge.name if names.count(judge.name) == 1 else judge.id: judge for judge in shown}
    beside = {
        name: own if judge == main else compare(judge, pool.criteria if judges else ()) for name, judge in named.items()
    }
    versus, choice = compare_judges(pool, named, all_named=bool(judges))
    total = CriterionAgreement(**vars(own.total), experts=reliability(totals, pool.task_code))
    judged, modules = _unseen(pool, main), pool.module
    return Agreement(
        runs=list(whole.runs),
        judge=main.name if main else None,
        scale=pool.info.scale,
        criteria={
            name: CriterionAgreement(**vars(own.criteria[name]), experts=reliability(ratings[name], pool.task_code))
            for name in ratings
        },
        total=total,
        modules={
            module: association(np.where(modules == module, judged, np.nan), experts, pool.task_code)
            for module in (sorted(set(pool.module)) if set(pool.module) != {"other"} else ())
        },
        decisions=_decisions(pool, judged, experts),
        items=item_agreement(with_verdicts),
        proved_zeros=_proved_zeros(pool, judged, row_means(everything)),
        alt_test=own.alt_test,
        length_bias=own.length_bias,
        raters={
            rater: Rater(int((~np.isnan(everything[:, column])).sum()), *harshness(totals, column, pool.task_code))
            for column, rater in enumerate(raters)
        },
        judges=beside,
        pass_fail=own.pass_fail,
        has_points=is_mixed or not own.pass_fail,
        versus=versus,
        choice=choice,
        trust=own.trust,
        verdict=_verdict(own, total.experts, is_mixed) if main else NO_JUDGE,
        notes=[*table_notes(whole), *_notes(with_verdicts, bool(raters))],
    )


def trust_of(table: ScoreTable) -> tuple[Trust, str]:
    """The verdict on the table's judge, as `agree` reaches it, without the rest of its statistics."""
    table = points_only(table)
    rated = table.where(table.scorable & ~table.proved_zero & ~np.isnan(table.experts))
    judged, experts = _unseen(rated, rated.judge), np.round(rated.experts, 10)
    is_pass_fail = np.isin(experts, rated.info.scale or (0, 1)).all()
    return assess_trust(association(judged, experts, rated.task_code, with_kendall=False), with_bias=not is_pass_fail)


def _unseen(pool: ScoreTable, judge: JudgeInfo | None, criterion: str | None = None) -> Floats:
    """The judge's scores of the cells that did not teach it."""
    return np.where(taught_cells(pool, [judge]), np.nan, Metric("", criterion=criterion).judged(under(pool, judge)))


def _raters(pool: ScoreTable) -> list[str]:
    return sorted({score.rater for _row, people in pool.spoken() for score in people.experts})


def _ratings(pool: ScoreTable, raters: list[str], metric: Metric) -> Floats:
    column = {rater: number for number, rater in enumerate(raters)}
    table = np.full((len(pool), len(raters)), np.nan)
    for row, people in pool.spoken():
        for score in people.experts:
            table[row, column[score.rater]] = metric.given(score)
    return table


def _other_judges(pool: ScoreTable, asked: Sequence[JudgeInfo]) -> list[JudgeInfo]:
    """The other judges that scored all of the runs: the latest version of each, and a few more of a named one."""
    by_run = [pool.store.judges(run) for run in pool.runs]
    shared = [judge for judge in by_run[0] if all(judge.id in {each.id for each in rest} for rest in by_run[1:])]
    versions = defaultdict(list, {judge.name: [judge] for judge in asked})
    for judge in shared:
        room = MOST_VERSIONS if judge.config.get("named") else 1
        if len(versions[judge.name]) < room and judge.id not in {each.id for each in versions[judge.name]}:
            versions[judge.name].append(judge)
    return [judge for name in sorted(versions) for judge in versions[name] if judge not in asked]


def _pass_fail(pool: ScoreTable, judge: JudgeInfo | None, judged: Floats, ratings: Floats) -> PassFail | None:
    """Only where experts gave nothing but the two ends of the scale. They pass a cell by half of them or more."""
    given, experts = ratings[~np.isnan(ratings)], row_means(ratings)
    both = ~np.isnan(judged - experts)
    if not judge or not both.any():
        return None
    low, high = pool.info.scale or (given.min(), given.max())
    if low == high or not np.isin(given, (low, high)).all():
        return None
    line = verdict_line(pool.info, judge, low, high)
    passed, good, task = judged[both] >= line, experts[both] >= (low + high) / 2, pool.task_code[both]
    caught, wrongly = (decisions(~passed, among, task).recall for among in (~good, good))
    found = decisions(passed, good, task)
    return PassFail(**vars(found), line=float(line), failures_caught=caught, wrongly_failed=wrongly)


def _verdict(own: JudgeAgreement, experts: Reliability, is_mixed: bool) -> str:
    """A mean gap says nothing of a judge of pass or fail, whose two kinds of mistake cancel in it."""
    counts = own.pass_fail
    said = assess_trust(own.total, experts, own.alt_test, own.length_bias, with_bias=is_mixed or not counts)[1]
    if not counts:
        return said
    mistakes = _(
        "The judge caught {caught} of {failures} real failures, and wrongly failed {wrongly} of {good} good answers.",
        caught=counts.neither,
        failures=counts.neither + counts.judge_only,
        wrongly=counts.experts_only,
        good=counts.experts_only + counts.both,
    )
    return joined(" ", [mistakes, said])


def _decisions(pool: ScoreTable, judged: Floats, experts: Floats) -> dict[str, Decisions]:
    """Experts decide by half of them or more. Zeros, caps and the line exist only on the scale of 0 to 100."""
    if pool.info.scale != (0, 100):
        return {}
    both = ~np.isnan(judged - experts)
    rated, line = pool.where(both), pass_line(pool.info)
    found = {}
    for name, says in (("zero", _is_zero), ("cap", _is_capped)):
        by_judge, by_experts = np.zeros((2, len(rated)), bool)
        for row, people in rated.spoken():
            proved, scores = rated.proved_rules[row].splitlines(), people.experts
            by_judge[row] = says(rated.judged[row], rated.judge_rules[row].splitlines(), proved)
            votes = [says(score.final_score, score.rules, proved) for score in scores if score.final_score is not None]
            by_experts[row] = np.mean(votes) >= 0.5
        found[name] = decisions(by_judge, by_experts, rated.task_code)
    found["line_75"] = decisions(judged[both] >= line, experts[both] >= line, rated.task_code)
    return found


def _is_zero(score: float, _rules: Sequence[str], _proved: Sequence[str]) -> bool:
    return score == 0


def _is_capped(_score: float, rules: Sequence[str], proved: Sequence[str]) -> bool:
    """A cap that code proved binds both sides, and is no sign of agreement."""
    return any(rule not in ZERO_RULES and rule not in proved for rule in rules)


def _proved_zeros(pool: ScoreTable, judged: Floats, experts: Floats) -> ProvedZeros:
    labelled = pool.proved_zero & ~np.isnan(experts)
    total = association(judged, experts, pool.task_code) if labelled.any() else None
    return ProvedZeros(int(pool.proved_zero.sum()), int(labelled.sum()), int((experts[labelled] == 0).sum()), total)


def _notes(pool: ScoreTable, has_scores: bool) -> Iterator[str]:
    if not has_scores:
        yield joined(" ", [_("No expert has scored these cells."), how_to_get_scores(pool)])
    own = pool.judge.config.get("scale") if pool.judge else None
    if own and pool.info.scale not in (None, tuple(own)):
        yield _(
            "The judge's scores are stretched from its scale, {low:g} to {high:g}, onto the experts'.",
            low=own[0],
            high=own[1],
        )
    if picked := sum(any(score.selection == "picked" for score in people.experts) for _row, people in pool.spoken()):
        yield ngettext(
            "{n} cell was picked by hand. If that was for looking wrong, the judge is better than it seems here.",
            "{n} cells were picked by hand. If that was for looking wrong, the judge is better than it seems here.",
            picked,
        )
    if len(set(pool.system_names())) > 1 and np.bincount(pool.task_code).max() == 1:
        yield _("Each item is taken for a task of its own. If items share tasks, import a `group` for each.")
