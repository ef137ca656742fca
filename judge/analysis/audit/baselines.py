"""What a run's scores are held against in an audit: the usual disagreement, a pass line, or a plain gap."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from math import isnan
from typing import NamedTuple

import numpy as np

from judge.analysis.fitting import model_inputs
from judge.analysis.metrics import TOTAL
from judge.analysis.table import ScoreTable, pass_line, verdict_line
from judge.experts import Scale
from judge.stats import robust_deviation, surprises
from judge.workspace import CellKey

DEFAULT_GAP = 20.0
FEWEST_SCORES = 20
# Chance alone takes one score in ten past 1.65 standard deviations. No miss under 10 points of 100 is worth a look.
SURPRISING, LEAST_MISS = 1.65, 10.0


class Expectation(NamedTuple):
    """What experts usually give such a cell, and each one's score of it less their own offset."""

    score: float
    adjusted: Mapping[str, float]


@dataclass(frozen=True)
class AuditBaseline:
    """`gap` and `experts_gap` are the points out of 100 that count as far; `line` is on the run's scale.

    `verdicts` are the cells where experts gave only a pass or a fail. A cell without an expectation is held against
    the judge's raw score.
    """

    scale: Scale
    line: float
    gap: float = DEFAULT_GAP
    experts_gap: float = DEFAULT_GAP
    verdicts: Collection[CellKey] = ()
    expectations: Mapping[CellKey, Expectation] = field(default_factory=dict)


def scale_of(table: ScoreTable) -> Scale:
    """An imported run that was given no scale has the range of its scores."""
    if table.info.rubric:
        return Scale(0, 100)
    if table.info.scale:
        return Scale(*table.info.scale)
    given = [score.final_score for _row, people in table.spoken() for score in people.experts]
    scores = {score for score in (*given, *table.judged.tolist()) if score is not None and not isnan(score)}
    return Scale(min(scores), max(scores)) if len(scores) > 1 else Scale(0, 100)


def audit_baseline(table: ScoreTable, gap: float | None = None) -> AuditBaseline:
    """For the table of one whole run. With `gap`, scores are compared as they were given."""
    scale = scale_of(table)
    line = scale.low + (scale.high - scale.low) * pass_line(table.info) / 100
    if gap is not None:
        return AuditBaseline(scale, line, gap, gap)
    given = {
        row: scores
        for row, people in table.spoken()
        if (scores := {each.rater: each.final_score for each in people.experts if each.final_score is not None})
    }
    keys = {row: table.people[row].experts[0].key for row in given}
    extreme = {row for row, scores in given.items() if set(scores.values()) <= set(scale)}
    is_pass_fail = len(extreme) == len(given)
    verdicts = {keys[row] for row in extreme if is_pass_fail or any(e.is_verdict for e in table.people[row].experts)}
    if is_pass_fail:
        line = verdict_line(table.info, table.judge, *scale)
    baseline = AuditBaseline(scale, line, verdicts=verdicts)
    is_judged = ~np.isnan(table.judged) & ~table.proved_zero
    rows = [row for row in given if is_judged[row] and (is_pass_fail or keys[row] not in verdicts)]
    if len(rows) < FEWEST_SCORES:
        return baseline

    raters = sorted({rater for row in rows for rater in given[row]})
    ratings = np.full((len(table), len(raters)), np.nan)
    ratings[rows] = [[given[row].get(rater, np.nan) for rater in raters] for row in rows]
    found = surprises(model_inputs(table, TOTAL, table.experts, np.zeros(len(table), bool)), ratings, scale)
    expectations = {
        keys[row]: Expectation(
            float(found.expected[row]), {rater: found.adjusted[row, raters.index(rater)] for rater in given[row]}
        )
        for row in rows
    }
    spreads = np.array([np.ptp([*each.adjusted.values()]) for each in expectations.values() if len(each.adjusted) > 1])
    usual = np.median(spreads) + 2 * robust_deviation(spreads - np.median(spreads)) if len(spreads) >= 10 else 0
    return replace(
        baseline,
        gap=max(scale.points(SURPRISING * found.deviation), LEAST_MISS),
        experts_gap=max(scale.points(float(usual)), DEFAULT_GAP),
        expectations=expectations,
    )
