"""The few words that stand beside a score, the same in the terminal, on pages and in reports."""

from collections.abc import Sequence

from judge.errors import listed
from judge.messages import _, joined, ngettext
from judge.scoring.rules import CLAIMS, CONDITIONS
from judge.workspace import Finding, Verdict


def score_note(verdict: Verdict, most: int | None = None) -> str:
    """What cost points, and what nobody has read: `no fault found; 2 conditions unread`. `most` cuts the first part."""
    if verdict.status != "scored":
        return verdict.said
    fault = main_fault(verdict)
    if most and len(fault) > most:
        fault = f"{fault[:most].rstrip()}…"
    if not fault and verdict.unread and not verdict.proposal:
        fault = _("no fault found")
    return joined("; ", filter(None, [fault, unread_note([verdict])]))


def main_fault(verdict: Verdict) -> str:
    """The cap, or else the dearest fault. Empty where there is none."""
    if verdict.rules:
        capped = _("{rules} (raw score {raw:.1f})", rules=listed(verdict.rules), raw=verdict.raw_score or 0.0)
        return joined(": ", filter(None, [capped, verdict.said]))
    faults = sorted(verdict.deductions, key=lambda each: -sum(each.points.values()))
    if not faults:
        return verdict.said
    first = faults[0]
    about = f"{first.check} ({first.subject})"
    if len(faults) > 1:
        about = _("{names} and {more} more", names=about, more=len(faults) - 1)
    finding = verdict.findings[first.finding] if first.by == "code" and first.finding is not None else None
    return joined(": ", filter(None, [finding.label if finding and not finding.proved else "", about, first.said]))


def unread_note(verdicts: Sequence[Verdict]) -> str:
    """For one cell or a whole run. Empty where everything is proved or read."""
    return unread_checks([each.check for verdict in verdicts for each in verdict.unread])


def unread_checks(checks: Sequence[str]) -> str:
    conditions = checks.count(CONDITIONS)
    findings = len(checks) - conditions - checks.count(CLAIMS) - checks.count("correct")
    parts = [ngettext("{n} condition unread", "{n} conditions unread", conditions)] if conditions else []
    parts += [ngettext("{n} finding unread", "{n} findings unread", findings)] if findings else []
    parts += [_("claims unread")] if CLAIMS in checks else []
    return joined(", ", parts or ([_("unread")] if checks else []))


def open_doubts(verdict: Verdict) -> list[Finding]:
    """The unknown findings that no judge has settled."""
    doubts = [finding for finding in verdict.findings if finding.status == "unknown" and not finding.asked]
    if verdict.proposal and (verdict.proposal.facts or verdict.proposal.findings):
        unread = {(each.check, each.subject) for each in verdict.unread}
        return [finding for finding in doubts if (finding.check, finding.subject) in unread]
    return doubts
