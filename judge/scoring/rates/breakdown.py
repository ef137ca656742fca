"""What a run's mean hides: reliability over repeats, and needle outcomes by length, depth and language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from judge.scoring.rates.items import item_means
from judge.scoring.rates.repeats import reliability
from judge.scoring.rates.shares import by_task, rate
from judge.scoring.rules.metrics import GOOD_SCORE
from judge.workspace import Verdict

OUTCOMES = {
    "needle": ("found", "missed", "fabricated", "answerless", "failed"),
    "control": ("admitted", "missed", "fabricated", "answerless", "failed"),
}


def breakdowns(verdicts: Sequence[Verdict], line: float = GOOD_SCORE) -> dict[str, Any]:
    """Plain JSON. The keys of `reliability` where a task was repeated, `outcomes` for needles, and `items`.

    `outcomes` is {"overall": rates, "by_length": {label: rates}, "by_depth": …, "by_language": …}, and rates are
    {"needle" or "control": {outcome: {"count", "n", "value", "low", "high"}}}.
    """
    found: dict[str, Any] = {}
    if any(len(trials) > 1 for trials in by_task(verdicts).values()):
        found |= reliability(verdicts, line)
    if cells := [cell for cell in verdicts if _question(cell) and cell.outcome and cell.final_score is not None]:
        splits = {f"by_{name}": _split(cells, name) for name in ("length", "depth", "language")}
        found["outcomes"] = {"overall": _rates(cells), **splits}
    if items := item_means(verdicts):
        found["items"] = items
    return found


def _question(verdict: Verdict) -> str | None:
    question = verdict.details.get("question")
    return question if question in OUTCOMES else None


def _split(cells: list[Verdict], name: str) -> dict[str, Any]:
    groups = defaultdict(list)
    for cell in cells:
        if (label := cell.language if name == "language" else cell.tags.get(name)) is not None:
            groups[label].append(cell)
    labels = sorted(groups, key=lambda label: (isinstance(label, str), label))
    return {str(label): _rates(groups[label]) for label in labels}


def _rates(cells: list[Verdict]) -> dict[str, dict[str, Any]]:
    rates: dict[str, dict[str, Any]] = defaultdict(dict)
    for question, outcomes in OUTCOMES.items():
        asked = [cell for cell in cells if _question(cell) == question]
        for outcome in outcomes:
            if share := rate(asked, lambda cell, outcome=outcome: cell.outcome == outcome):  # type: ignore[misc]
                rates[question][outcome] = asdict(share)
    return dict(rates)
