"""What a judge decides about a cell, apart from what is known of the cell beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from judge.scoring.rules.points import Points, assessed_points, raw_score
from judge.scoring.rules.totals import final_score, gives_zero
from judge.workspace import Claim, Deduction, Finding, Flag, Proposal, Rubric, Status, Unread


@dataclass(frozen=True)
class CellDecision:
    """The fields are those of `Verdict`. `flags` and `details` are added to the cell's own."""

    status: Status = "unjudged"
    reason: str | None = None
    components: Points = field(default_factory=dict)
    assessed: float = 0
    raw_score: float | None = None
    final_score: float | None = None
    rules: Sequence[str] = ()
    proved_rules: Sequence[str] = ()
    provisional: bool = False
    outcome: str | None = None
    na_reason: str | None = None
    findings: Sequence[Finding] = ()
    unread: Sequence[Unread] = ()
    deductions: Sequence[Deduction] = ()
    claims: Sequence[Claim] = ()
    flags: Sequence[Flag] = ()
    proposal: Proposal | None = None
    signals: dict[str, float] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


def totalled(points: Points, rules: Sequence[str], rubric: Rubric, total: float | None = None) -> CellDecision:
    """The score that these points make under these rules. A `total` stands in for the points."""
    raw = raw_score(points, rubric) if total is None else total
    final = final_score(raw, rules, rubric)
    status: Status = "zero" if gives_zero(rules) else "unjudged" if final is None else "scored"
    return CellDecision(status, None, points, assessed_points(points, rubric) if points else 100, raw, final, rules)


def proved_zero(rules: Sequence[str], reason: str | None, rubric: Rubric | None) -> CellDecision:
    lowest = {name: component.low for name, component in rubric.components.items()} if rubric else {}
    return CellDecision("zero", reason, lowest, 100, 0.0, 0.0, rules, rules)
