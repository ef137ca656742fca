"""Why a verdict has its score: each fault with the points that it cost."""

from typing import NamedTuple

from judge.experts import check_label, own_subject, rule_label
from judge.messages import _, joined
from judge.workspace import Deduction, Rubric, Verdict

# Deductions are rounded, and what is left of that is no fault.
ROUNDING = 0.05


class Charge(NamedTuple):
    """`points` are the final score's, by component or None. `how` says who found the fault, and if it is proved."""

    what: str
    subject: str
    detail: str
    how: str
    points: dict[str | None, float]
    quote: str = ""
    proved: bool = False


def charges_of(verdict: Verdict, rubric: Rubric | None) -> list[Charge]:
    """The dearest fault first; then what the judge took off besides, and last the zero or cap."""
    faults = sorted(verdict.deductions, key=lambda each: -sum(each.points.values()))
    charges = [_charge(verdict, fault) for fault in faults]
    for name, component in rubric.components.items() if rubric and verdict.proposal else ():
        if (given := verdict.components.get(name)) is not None and verdict.proposal:
            rest = component.high - given - sum(fault.points.get(name, 0) for fault in faults)
            if rest > ROUNDING:
                reason = verdict.proposal.reasons.get(name, "")
                charges.append(Charge(_("The judge's own view"), "", reason, _("read by the judge"), {name: rest}))
    raw = 100 if verdict.raw_score is None else round(verdict.raw_score, 1)
    if rubric and raw < 100:
        charges = _sharing(100 - raw, charges, rubric)
    else:
        charges = [charge._replace(points={}) for charge in charges]
    if verdict.rules:
        is_proved = set(verdict.rules) <= set(verdict.proved_rules)
        lost = raw - round(verdict.final_score or 0, 1)
        made_up = verdict.proposal.fabrication if verdict.proposal else None
        charges.append(
            Charge(
                _("Zero") if verdict.status == "zero" else _("Cap"),
                joined(", ", map(rule_label, verdict.rules)),
                verdict.said,
                _("proved") if is_proved else _("read by the judge") if verdict.proposal else _("not proved"),
                {None: lost} if rubric and lost > 0 else {},
                made_up.quote if made_up else "",
                is_proved,
            )
        )
    return charges


def _sharing(lost: float, charges: list[Charge], rubric: Rubric) -> list[Charge]:
    """The charges in the score's own points, which add up to `lost` even when each is rounded to a tenth.

    A component's point weighs what the rubric says, and more where other components were not assessed.
    """
    units = {name: each.weight / (each.high - each.low) for name, each in rubric.components.items()}
    weights = [{name: points * units.get(name or "", 1) for name, points in each.points.items()} for each in charges]
    if not any(weights):  # The cell passes or fails, and its first fault settles that.
        charges = charges or [Charge(_("The judge's own view"), "", "", _("read by the judge"), {})]
        weights = [{None: 1}, *weights[1:]]
    whole, so_far = sum(sum(each.values()) for each in weights), 0.0
    for points in weights:
        for name, weight in points.items():
            before, so_far = so_far, so_far + weight
            points[name] = round(round(lost * so_far / whole, 1) - round(lost * before / whole, 1), 1)
    return [charge._replace(points=points) for charge, points in zip(charges, weights, strict=True)]


def _charge(verdict: Verdict, fault: Deduction) -> Charge:
    finding = verdict.findings[fault.finding] if fault.by == "code" and fault.finding is not None else None
    how = finding.label if finding else _("read by the judge")
    points: dict[str | None, float] = {name: points for name, points in fault.points.items() if points}
    is_proved = bool(finding and finding.proved)
    return Charge(
        check_label(fault.check),
        own_subject(fault.check, fault.subject),
        fault.said,
        how,
        points,
        fault.quote,
        is_proved,
    )
