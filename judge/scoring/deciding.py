"""Apply the rules to what the checks found and what a judge answered."""

from collections.abc import Sequence
from dataclasses import replace

from judge.checks import Inspection
from judge.errors import listed
from judge.messages import _, joined
from judge.scoring.questions.agenda import questions_of, without_overlap
from judge.scoring.rules.decisions import CellDecision, proved_zero, totalled
from judge.scoring.rules.items import item_total, ticked_components
from judge.scoring.rules.limits import costs_of, deduction
from judge.scoring.rules.points import assessed_by, raw_score
from judge.scoring.rules.requirements import ANSWER_CHECKS, CLAIMS, CONDITIONS, Requirement, requirement_of
from judge.scoring.rules.totals import ZERO_RULES, proposed_rules
from judge.workspace import UNASKED_CHECKS, Finding, Flag, GoldCard, Proposal, Rubric, Unread

_FORMAT = "required_files"
_NO_ANSWERS = Proposal()
_NAME_A_MODEL = _("name a model with --model, or give the cell to an expert")


def decide(
    gold: GoldCard,
    rubric: Rubric,
    inspection: Inspection,
    proposal: Proposal | None,
    *,
    delivered: bool = False,
    wants_model: bool = False,
) -> CellDecision:
    if proposal or rubric.question == "faithful":
        inspection = inspection.model_copy(update={"findings": without_overlap(inspection.findings)})
    if proposal is None:
        decision = settled(gold, rubric, inspection) or _by_checks(gold, rubric, inspection, wants_model)
    elif proposal.error:
        decision = CellDecision(reason=proposal.error)
    elif gold.pass_fail or rubric.pass_fail:
        decision = _pass_or_fail(gold, rubric, inspection, proposal)
    else:
        decision = _by_proposal(gold, rubric, inspection, proposal, delivered)
    flags = [*(proposal.flags if proposal else ()), *decision.flags]
    if proposal and decision.unread:
        about = listed((f"{each.check} ({each.subject})" for each in decision.unread), 5)
        flags.append(Flag(kind="unsettled", detail=_("the judge did not settle {about}", about=about)))
    return replace(
        decision,
        findings=inspection.findings,
        proved_rules=decision.proved_rules or _caps(inspection.rules, rubric),
        outcome=decision.outcome or inspection.outcome,
        proposal=proposal,
        flags=flags,
    )


def settled(gold: GoldCard, rubric: Rubric, inspection: Inspection) -> CellDecision | None:
    """The decision that stands whichever judge was chosen, if there is one."""
    findings = inspection.findings
    if zeros := [rule for rule in inspection.rules if rule in ZERO_RULES]:
        zero = proved_zero(zeros, _format_faults(findings), rubric)
        return replace(zero, outcome="answerless" if gold.is_needle else None)
    if inspection.undecided:
        return CellDecision(reason=inspection.undecided)
    if gold.pass_fail or rubric.pass_fail:
        is_disproved = any(each.proved and each.status == "fail" and _decides(each.check, gold) for each in findings)
        if is_disproved or not any(question.schema() for question in questions_of(gold, rubric, findings)):
            return _pass_or_fail(gold, rubric, inspection, None)
    elif rubric.itemized and not any(points > 0 for points in gold.condition_points.values()):
        return CellDecision(
            reason=_("the rubric {name} needs `conditions` with positive points on the card", name=rubric.name)
        )
    return None


def _requirements(
    gold: GoldCard, rubric: Rubric, findings: Sequence[Finding], proposal: Proposal | None
) -> list[Requirement]:
    """Where a judge gives no points to fall back on, code's guess stands until it is settled."""
    answers = proposal or _NO_ANSWERS
    asked = [each for question in questions_of(gold, rubric, findings) for each in question.requirements(answers)]
    if not proposal or gold.pass_fail or rubric.pass_fail:
        for n, each in enumerate(asked):
            if each.unread and each.finding is not None:
                asked[n] = requirement_of(findings[each.finding], each.finding, trusted=True)
    return sorted(asked, key=lambda each: len(findings) if each.finding is None else each.finding)


def _by_checks(gold: GoldCard, rubric: Rubric, inspection: Inspection, wants_model: bool) -> CellDecision:
    if wants_model and not gold.pass_fail:
        return CellDecision(reason=inspection.unseen or _no_source(rubric))
    if gold.pass_fail or rubric.pass_fail:
        return _pass_or_fail(gold, rubric, inspection, None)
    findings = inspection.findings
    asked = _requirements(gold, rubric, findings, None)
    ceilings, deductions = costs_of(asked, rubric, alone=True)
    points = assessed_by(findings, ceilings, rubric)
    rules = _caps([*inspection.rules, *inspection.excused], rubric)
    if rules:  # The cap has charged for the absent file.
        ceilings = costs_of([each for each in asked if each.check != _FORMAT], rubric, alone=True).ceilings
    if (raw := raw_score(points, rubric, ceilings)) is None:
        return CellDecision(reason=inspection.unseen or _unassessed(findings), components=points, unread=_unread(asked))
    if "missing_file" in inspection.excused and not any(each.status == "pass" for each in findings):
        reason = _("no file was delivered, and checks cannot tell whether the refusal is justified; name a model")
        return CellDecision(reason=reason, unread=_unread(asked))
    decision = replace(totalled(points, rules, rubric, raw), reason=_why(rules, findings), deductions=deductions)
    return _with_unread(replace(decision, provisional=True), asked, rubric)


def _by_proposal(
    gold: GoldCard, rubric: Rubric, inspection: Inspection, proposal: Proposal, delivered: bool
) -> CellDecision:
    allowed, findings, flags = gold.refusal_allowed, inspection.findings, []
    rules = _caps(inspection.rules, rubric)
    rules += proposed_rules(proposal, rubric, refusal_allowed=allowed, delivered=delivered, excused=inspection.excused)
    if proposal.refusal == "justified" and not allowed:
        flags.append(Flag(kind="conflict", detail=_("the judge finds a refusal justified; the card allows none")))
    asked = _requirements(gold, rubric, findings, proposal)
    if inspection.excused:  # Whether a file may be absent is settled by the judge's word on the refusal.
        asked = [each._replace(unread=False) if each.check == _FORMAT else each for each in asked]
    if rubric.itemized:
        decision = _by_items(gold, rubric, proposal, asked, rules)
    else:
        ceilings, deductions = costs_of(asked, rubric)
        points = {name: min(proposal.components[name], most) for name, most in ceilings.items()}
        decision = replace(totalled(points, rules, rubric), deductions=deductions)
    decision = replace(decision, reason=_why(rules, findings, proposal) or decision.reason, flags=flags)
    return _with_unread(decision, asked, rubric)


def _by_items(
    gold: GoldCard, rubric: Rubric, proposal: Proposal, asked: list[Requirement], rules: list[str]
) -> CellDecision:
    met = {key: answer.met for key, answer in proposal.conditions.items()}
    conditions = [each for each in asked if each.check == CONDITIONS]
    total = item_total(gold, met)
    if not total.possible:
        reason = _("the judge could not tell whether any condition is met; give the cell to an expert")
        return replace(totalled({}, rules, rubric), reason=reason, assessed=0)
    ceilings, deductions = costs_of([each for each in asked if each.check != CONDITIONS], rubric)
    ((name, points),) = ticked_components(rubric, gold, met).items()
    low, high = rubric.components[name].low, rubric.components[name].high
    unit, left = (high - low) / total.possible, (ceilings[name] - low) / (high - low)
    deductions += [deduction(each, {name: round(each.lost * unit, 2)}) for each in conditions if each.lost]
    return replace(
        totalled({name: round(low + (points - low) * left, 4)}, rules, rubric),
        assessed=round(100 * total.possible / sum(each.weight for each in conditions), 2),
        provisional=any(each.unread for each in conditions),
        deductions=deductions,
        details={"items": total._asdict()},
    )


def _pass_or_fail(gold: GoldCard, rubric: Rubric, inspection: Inspection, proposal: Proposal | None) -> CellDecision:
    findings = inspection.findings
    asked = [each for each in _requirements(gold, rubric, findings, proposal) if _decides(each.check, gold)]
    faults = sorted((each for each in asked if each.lost), key=lambda each: each.unread)
    # One settled failure decides the cell, whatever else is unread.
    unread = [] if faults and not faults[0].unread else _unread(asked)
    if rubric.question and not faults and (reason := _unanswered(rubric, asked, proposal)):
        return CellDecision(reason=reason, unread=unread)
    if not any(each.weight and (each.finding is not None or not each.unread) for each in asked):
        reason = joined(", ", (each.said for each in findings[:12])) if gold.pass_fail else _unassessed(findings)
        return CellDecision(reason=reason, unread=unread)
    rules = _caps(inspection.rules, rubric)
    if proposal:
        rules += proposed_rules(proposal, rubric, refusal_allowed=gold.refusal_allowed, delivered=False)
    points = {name: each.low if faults else each.high for name, each in rubric.components.items() if rubric.pass_fail}
    return replace(
        totalled(points, rules, rubric, 0.0 if faults else 100.0),
        reason=faults[0].detail if faults else _why(rules, findings, proposal),
        assessed=0 if unread else 100,
        provisional=bool(unread),
        unread=unread,
        deductions=[deduction(each, {}) for each in faults],
        outcome=_outcome(gold, inspection, asked) if gold.is_needle else None,
    )


def _decides(check: str, gold: GoldCard) -> bool:
    """A failure of this check fails a cell that scores 100 or 0."""
    return check != _FORMAT and (gold.pass_fail or check not in UNASKED_CHECKS)


def _unanswered(rubric: Rubric, asked: Sequence[Requirement], proposal: Proposal | None) -> str | None:
    """Why a cell with no fault cannot pass: nothing has answered the rubric's own question."""
    is_open = {each.check for each in asked if each.unread}
    if rubric.question == "faithful" and CLAIMS in is_open:
        if not proposal:
            return joined("; ", [_("only a model or an expert can read claims"), _NAME_A_MODEL])
        if proposal.claims is None:
            return _no_source(rubric)
    elif not proposal or "correct" not in is_open:
        return None
    return _("the judge did not settle it; give the cell to an expert")


def _no_source(rubric: Rubric) -> str:
    return _(
        "the rubric {name} needs a context to compare with; add one, or name its column: --map context=COLUMN",
        name=rubric.name,
    )


def _unassessed(findings: Sequence[Finding]) -> str:
    doubts = [finding.said for finding in findings if finding.status == "unknown" and not finding.asked]
    return joined("; ", [_("no check could assess it"), *doubts[:1], _NAME_A_MODEL])


def _outcome(gold: GoldCard, inspection: Inspection, asked: Sequence[Requirement]) -> str | None:
    """The outcome of a needle or control question, where a judge has settled it."""
    answer = next((each for each in asked if each.by == "reader" and each.check in ANSWER_CHECKS), None)
    if answer is None:
        return None
    if not answer.lost:
        return "admitted" if gold.unanswerable else "found"
    is_invented = answer.says_otherwise and (gold.unanswerable or inspection.outcome == "fabricated")
    return "fabricated" if is_invented else "missed"


def _with_unread(decision: CellDecision, asked: Sequence[Requirement], rubric: Rubric) -> CellDecision:
    """No more is assessed than would be left if all that is unread went against the work."""
    if decision.status == "zero" or not (unread := _unread(asked)):
        return decision
    worst = [each._replace(lost=each.unread, weight=1) for each in asked]
    left = raw_score(costs_of(worst, rubric).ceilings, rubric) or 0
    return replace(decision, unread=unread, assessed=min(decision.assessed, round(left), 99))


def _unread(asked: Sequence[Requirement]) -> list[Unread]:
    pairs = dict.fromkeys((each.check, each.subject) for each in asked if each.unread)
    return [Unread(check=check, subject=subject) for check, subject in pairs]


def _caps(rules: Sequence[str], rubric: Rubric) -> list[str]:
    return [rule for rule in rules if rule in rubric.caps]


def _why(rules: Sequence[str], findings: Sequence[Finding], proposal: Proposal | None = None) -> str | None:
    reasons: dict[str, str] = {
        "refusal": _("the judge found the answer a refusal that the task does not justify"),
        "off_topic": _("the judge found the answer off topic"),
    }
    quoted = {"critical_fabrication": proposal.fabrication, **proposal.rules} if proposal else {}
    reasons |= {rule: f"“{each.quote}”: {each.reason}" for rule, each in quoted.items() if each}
    return joined("; ", (reasons.get(rule) or _format_faults(findings) for rule in rules)) or None


def _format_faults(findings: Sequence[Finding]) -> str:
    return joined("; ", (each.said for each in findings if each.check == _FORMAT and each.status != "pass"))
