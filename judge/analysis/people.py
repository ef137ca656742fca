"""What experts and leads have said of one cell, and the score that stands: a ruling, else the experts' mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal, NamedTuple

from judge.scoring import gives_zero
from judge.workspace import ExpertScore, Ruling, Status

Source = Literal["ruling", "experts", "judge"]


class PeoplesDecision(NamedTuple):
    source: Source
    status: Status
    final_score: float | None
    rules: list[str]
    reason: str | None


@dataclass
class People:
    experts: list[ExpertScore] = field(default_factory=list)
    ruling: Ruling | None = None
    past: list[ExpertScore | Ruling] = field(default_factory=list)  # saw another output, gold card or rubric
    waiting: list[ExpertScore | Ruling] = field(default_factory=list)  # those of `past` that a lead may carry

    def add(self, record: ExpertScore | Ruling, *, same_output: bool, holds: bool) -> None:
        if not (same_output and holds):
            self.past.append(record)
            self.waiting += [record] * same_output
        elif isinstance(record, Ruling):
            self.ruling = record
        else:
            self.experts.append(record)

    def outcome(self, status: Status, rules: Sequence[str], reason: str | None) -> PeoplesDecision | None:
        """In place of a verdict with this status, rules and reason. None where the verdict stands."""
        if self.ruling:
            score, named = self.ruling.final_score, [*rules, *(rule for each in self.experts for rule in each.rules)]
            zeros = list(dict.fromkeys(rule for rule in named if score == 0 and gives_zero([rule])))
            status = "na" if score is None else "zero" if score == 0 else "scored"
            return PeoplesDecision("ruling", status, score, zeros, self.ruling.reason)
        finals = [score.final_score for score in self.experts if score.final_score is not None]
        if not finals or status in ("na", "missing"):
            return None
        agreed = [rule for rule in self.experts[0].rules if all(rule in score.rules for score in self.experts)]
        reason = reason if agreed and agreed == list(rules) else None
        return PeoplesDecision("experts", "zero" if gives_zero(agreed) else "scored", fmean(finals), agreed, reason)
