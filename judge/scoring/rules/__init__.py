"""The scoring rules, as pure functions. docs/scoring.md states them."""

from judge.scoring.rules.closures import Attempt, find_closures
from judge.scoring.rules.decisions import CellDecision, proved_zero, totalled
from judge.scoring.rules.items import item_total, ticked_components
from judge.scoring.rules.limits import bounded, ceilings, costs_of, deduction
from judge.scoring.rules.metrics import GOOD_SCORE, Summary, summarize
from judge.scoring.rules.outcomes import Recorded, read_record
from judge.scoring.rules.points import assessed_by, assessed_points, raw_score
from judge.scoring.rules.requirements import ANSWER_CHECKS, CLAIMS, CONDITIONS, Requirement, requirement_of
from judge.scoring.rules.totals import ZERO_RULES, expert_total, final_score, gives_zero, proposed_rules

__all__ = [
    "ANSWER_CHECKS",
    "CLAIMS",
    "CONDITIONS",
    "GOOD_SCORE",
    "ZERO_RULES",
    "Attempt",
    "CellDecision",
    "Recorded",
    "Requirement",
    "Summary",
    "assessed_by",
    "assessed_points",
    "bounded",
    "ceilings",
    "costs_of",
    "deduction",
    "expert_total",
    "final_score",
    "find_closures",
    "gives_zero",
    "item_total",
    "proposed_rules",
    "proved_zero",
    "raw_score",
    "read_record",
    "requirement_of",
    "summarize",
    "ticked_components",
    "totalled",
]
