"""`judge agree`: how well stored judges agree with the experts, and the experts with each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.item_agreement import ItemAgreement, item_agreement
from judge.analysis.pools import Pool, how_to_get_scores, load_pool, points_of, row_means
from judge.analysis.versus import JudgeChoice, Versus, compare_judges
from judge.messages import _, joined, ngettext
from judge.scoring import GOOD_SCORE, ZERO_RULES
from judge.stats import (
    EPSILON,
    AltTest,
    Association,
    Decisions,
    Floats,
    LengthBias,
    Mask,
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
)
from judge.workspace import ExpertScore, JudgeInfo, Store, Verdict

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
    versus: list[Versus]
    choice: JudgeChoice | None
    trust: Trust
    verdict: str
    notes: list[str]


def agree(store: Store, runs: Sequence[str], judges: Sequence[str] = (), *, epsilon: float = EPSILON) -> Agreement:
    """The first judge is reported in full. With none named, the runs' other judges stand beside it by their totals."""
    pool = load_pool(store, runs, judges, needs_judge=False)
    main = pool.judges[0] if pool.judges else None
    raters = sorted({score.rater for cell in pool.cells for score in cell.experts})
    everything = _ratings(pool, raters, None)
    apart = pool.proved_zero[:, None]
    ratings = {name: np.where(apart, np.nan, _ratings(pool, raters, name)) for name in pool.criteria}
    totals = np.where(apart, np.nan, everything)
    experts = row_means(totals)

    def compare(judge: JudgeInfo | None, criteria: Sequence[str]) -> JudgeAgreement:
        judged = pool.unseen(judge, None)
        total = association(judged, experts, pool.task)
        return JudgeAgreement(
            total,
            {name: association(pool.unseen(judge, name), row_means(ratings[name]), pool.task) for name in criteria},
            alt_test(judged, totals, epsilon),
            length_bias(judged, experts, pool.lengths, pool.task),
            assess_trust(total)[0],
            _pass_fail(pool, judge, judged, totals),
        )

    own = compare(main, pool.criteria)
    shown = pool.judges if judges else [*pool.judges, *_other_judges(pool)]
    names = [judge.name for judge in shown]
    named = {judge.name if names.count(judge.name) == 1 else judge.id: judge for judge in shown}
    beside = {
        name: own if judge == main else compare(judge, pool.criteria if judges else ()) for name, judge in named.items()
    }
    versus, choice = compare_judges(pool, named, all_named=bool(judges))
    total = CriterionAgreement(**vars(own.total), experts=reliability(totals, pool.task))
    judged, modules = pool.unseen(main, None), np.array(pool.modules)
    return Agreement(
        runs=pool.names,
        judge=main.name if main else None,
        scale=pool.scale(None),
        criteria={
            name: CriterionAgreement(**vars(own.criteria[name]), experts=reliability(ratings[name], pool.task))
            for name in ratings
        },
        total=total,
        modules={
            module: association(np.where(modules == module, judged, np.nan), experts, pool.task)
            for module in (sorted(set(pool.modules)) if set(pool.modules) != {"other"} else ())
        },
        decisions=_decisions(pool, judged, experts),
        items=item_agreement(pool),
        proved_zeros=_proved_zeros(pool, judged, row_means(everything)),
        alt_test=own.alt_test,
        length_bias=own.length_bias,
        raters={
            rater: Rater(int((~np.isnan(everything[:, column])).sum()), *harshness(totals, column, pool.task))
            for column, rater in enumerate(raters)
        },
        judges=beside,
        pass_fail=own.pass_fail,
        versus=versus,
        choice=choice,
        trust=own.trust,
        verdict=assess_trust(own.total, total.experts, own.alt_test, own.length_bias)[1] if main else NO_JUDGE,
        notes=[*pool.notes(), *_notes(pool, bool(raters))],
    )


def trust_of(pool: Pool) -> tuple[Trust, str]:
    """The verdict on the pool's first judge, as `agree` reaches it, without the rest of its statistics."""
    raters = sorted({score.rater for cell in pool.cells for score in cell.experts})
    experts = row_means(np.where(pool.proved_zero[:, None], np.nan, _ratings(pool, raters, None)))
    return assess_trust(association(pool.unseen(pool.judges[0], None), experts, pool.task))


def _ratings(pool: Pool, raters: list[str], criterion: str | None) -> Floats:
    column = {rater: number for number, rater in enumerate(raters)}
    table = np.full((len(pool.cells), len(raters)), np.nan)
    for row, cell in enumerate(pool.cells):
        for score in cell.experts:
            table[row, column[score.rater]] = points_of(score, criterion)
    return table


def _other_judges(pool: Pool) -> list[JudgeInfo]:
    """The other judges that scored all of the runs: the latest version of each, and a few more of a named one."""
    by_run = [pool.store.judges(run) for run in pool.names]
    shared = [judge for judge in by_run[0] if all(judge.id in {each.id for each in rest} for rest in by_run[1:])]
    versions = defaultdict(list, {judge.name: [judge] for judge in pool.judges})
    for judge in shared:
        room = MOST_VERSIONS if judge.config.get("named") else 1
        if len(versions[judge.name]) < room and judge.id not in {each.id for each in versions[judge.name]}:
            versions[judge.name].append(judge)
    return [judge for name in sorted(versions) for judge in versions[name] if judge not in pool.judges]


def _pass_fail(pool: Pool, judge: JudgeInfo | None, judged: Floats, ratings: Floats) -> PassFail | None:
    """Only where experts gave nothing but the two ends of the scale. They pass a cell by half of them or more."""
    given, experts = ratings[~np.isnan(ratings)], row_means(ratings)
    both = ~np.isnan(judged - experts)
    if not judge or not both.any():
        return None
    low, high = pool.scale(None) or (given.min(), given.max())
    if low == high or not np.isin(given, (low, high)).all():
        return None
    line = low + (high - low) * (0.5 if judge.kind == "imported" else GOOD_SCORE / 100)
    found = decisions(judged[both] >= line, experts[both] >= (low + high) / 2, pool.task[both])
    return PassFail(**vars(found), line=float(line))


def _decisions(pool: Pool, judged: Floats, experts: Floats) -> dict[str, Decisions]:
    """Experts decide by half of them or more. Zeros, caps and the line exist only on the scale of 0 to 100."""
    if pool.scale(None) != (0, 100):
        return {}
    both = ~np.isnan(judged - experts)
    cells = [cell for cell, used in zip(pool.cells, both, strict=True) if used]
    found = {}
    for name, says in (("zero", _is_zero), ("cap", _is_capped)):
        by_judge: Mask = np.array([says(cell.verdict, cell.verdict) for cell in cells], dtype=bool)
        votes = [
            [says(score, cell.verdict) for score in cell.experts if score.final_score is not None] for cell in cells
        ]
        found[name] = decisions(by_judge, np.array([np.mean(vote) >= 0.5 for vote in votes], bool), pool.task[both])
    found["line_75"] = decisions(judged[both] >= GOOD_SCORE, experts[both] >= GOOD_SCORE, pool.task[both])
    return found


def _is_zero(score: Verdict | ExpertScore, _verdict: Verdict) -> bool:
    return score.final_score == 0


def _is_capped(score: Verdict | ExpertScore, verdict: Verdict) -> bool:
    """A cap that code proved binds both sides, and is no sign of agreement."""
    return any(rule not in ZERO_RULES and rule not in verdict.proved_rules for rule in score.rules)


def _proved_zeros(pool: Pool, judged: Floats, experts: Floats) -> ProvedZeros:
    labelled = pool.proved_zero & ~np.isnan(experts)
    total = association(judged, experts, pool.task) if labelled.any() else None
    return ProvedZeros(int(pool.proved_zero.sum()), int(labelled.sum()), int((experts[labelled] == 0).sum()), total)


def _notes(pool: Pool, has_scores: bool) -> Iterator[str]:
    if not has_scores:
        yield joined(" ", [_("No expert has scored these cells."), how_to_get_scores(pool)])
    own = pool.judges[0].config.get("scale") if pool.judges else None
    if own and pool.scale(None) not in (None, tuple(own)):
        yield _(
            "The judge's scores are stretched from its scale, {low:g} to {high:g}, onto the experts'.",
            low=own[0],
            high=own[1],
        )
    if picked := sum(any(score.selection == "picked" for score in cell.experts) for cell in pool.cells):
        yield ngettext(
            "{n} cell was picked by hand. If that was for looking wrong, the judge is better than it seems here.",
            "{n} cells were picked by hand. If that was for looking wrong, the judge is better than it seems here.",
            picked,
        )
    if len(set(pool.systems)) > 1 and np.bincount(pool.task).max() == 1:
        yield _("Each item is taken for a task of its own. If items share tasks, import a `group` for each.")
