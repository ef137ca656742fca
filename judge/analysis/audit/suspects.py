"""Who is likelier wrong where the judge and the experts disagree, and on what ground."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from judge.analysis.audit.baselines import AuditBaseline
from judge.analysis.audit.reasons import experts_mean
from judge.analysis.standing import CellStanding
from judge.messages import _
from judge.scoring import gives_zero

Culprit = Literal["judge", "expert", "gold"]
_DOUBTS = {"injection", "conflict", "split_panel", "quote_not_found", "doubt", "unsettled"}


class Suspicion(NamedTuple):
    who: Culprit
    ground: str


class SuspectCard(BaseModel):
    task_id: str
    gold_sha256: str
    systems: list[str] = Field(description="Experts overruled the card for these, all in one direction.")
    experts_pass: bool = Field(description="They passed what the card fails, and not the other way round.")


def suspect_cards(cells: Iterable[tuple[CellStanding, AuditBaseline, Collection[str]]]) -> list[SuspectCard]:
    """From every cell that experts scored, with the kinds of its reasons. One overruled cell says nothing of a card."""
    overruled, upheld = (defaultdict[tuple[str, str, bool], set[tuple[str, str]]](set) for _side in range(2))
    for cell, baseline, kinds in cells:
        verdict, given = cell.verdict, experts_mean(cell)
        if verdict.gold_sha256 and verdict.final_score is not None and given is not None:
            fails = verdict.final_score < baseline.line
            is_overruled = "judge_far" in kinds and fails == (given >= baseline.line)
            side = overruled if is_overruled else upheld
            side[verdict.task_id, verdict.gold_sha256, fails].add((verdict.run, verdict.system))
    return [
        SuspectCard(task_id=task, gold_sha256=gold, experts_pass=fails, systems=sorted(name for _run, name in systems))
        for (task, gold, fails), systems in overruled.items()
        if len(systems) > max(1, len(upheld[task, gold, fails]))
    ]


def likelier_wrong(
    cell: CellStanding, baseline: AuditBaseline, kinds: Collection[str], cards: Iterable[SuspectCard] = ()
) -> Suspicion | None:
    """The first ground that applies, the firmest first. None where nothing tells the sides apart."""
    verdict, expected = cell.verdict, baseline.expectations.get(cell.verdict.key)
    given = {score.rater: score.final_score for score in cell.experts if score.final_score is not None}
    if verdict.final_score is None or not given or not {"judge_far", "experts_far", "zero", "cap"} & set(kinds):
        return None
    for card in cards:
        if card.gold_sha256 == verdict.gold_sha256 and card.task_id == verdict.task_id and "judge_far" in kinds:
            return Suspicion("gold", _("experts overruled this gold card for {n} systems", n=len(card.systems)))
    if gives_zero(verdict.proved_rules):
        return Suspicion("expert", _("code proved the zero"))
    if "experts_far" in kinds:
        scores = expected.adjusted if expected else given
        centre = fmean([*scores.values(), expected.score if expected else verdict.final_score])
        furthest = max(scores, key=lambda rater: abs(scores[rater] - centre))
        return Suspicion("expert", _("{rater} is furthest from the others and the judge", rater=furthest))
    if len(given) > 1:
        return Suspicion("judge", _("the experts agree with each other"))
    if _DOUBTS & set(kinds):
        return Suspicion("judge", _("its verdict was already in doubt"))
    if verdict.provisional:
        return Suspicion("judge", _("it checked only a part of the work"))
    if any(score.comment for score in cell.experts):
        return Suspicion("judge", _("the expert gave a reason, so the score is no slip"))
    if not expected:
        return None
    if verdict.key in baseline.verdicts and abs(fmean(given.values()) - expected.score) < _half(baseline):
        return Suspicion("judge", _("experts usually decide such a cell against it"))
    return Suspicion("expert", _("one expert gave an unusual score, and no reason"))


def _half(baseline: AuditBaseline) -> float:
    return (baseline.scale.high - baseline.scale.low) / 2
