"""What nobody has read in a cell, in the same words for the terminal, pages and reports."""

from collections.abc import Sequence

from judge.messages import _, joined, ngettext
from judge.scoring.rules.requirements import CLAIMS, CONDITIONS
from judge.workspace import Finding, Verdict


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
