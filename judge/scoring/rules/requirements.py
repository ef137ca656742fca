"""How each thing that was asked of the work stands, by code alone or once a judge has answered."""

from typing import Literal, NamedTuple

from judge.workspace import CheckEffect, Finding

CONDITIONS, CLAIMS = "conditions", "claims"
ANSWER_CHECKS = ("expected", "needle", "unanswerable")


class Requirement(NamedTuple):
    """One thing that was asked of the work. Its check fails by the sum of `lost` over the sum of `weight`."""

    check: str
    subject: str
    lost: float = 0
    weight: float = 1
    unread: bool = False
    detail: str = ""
    by: Literal["code", "reader"] = "code"  # as in `Deduction`
    quote: str = ""
    finding: int | None = None
    charged_as: str | None = None
    says_otherwise: bool = False  # the work asserts another value, and is not merely silent
    declared: CheckEffect | None = None


def requirement_of(finding: Finding, place: int, *, trusted: bool = False) -> Requirement:
    """An unproved failure costs only where code is `trusted`. An unknown then has no weight, and dilutes no failure."""
    fails = finding.status == "fail" and (finding.proved or trusted)
    return Requirement(
        finding.check,
        finding.subject,
        lost=1 - (finding.met or 0) if fails else 0,
        weight=not trusted or finding.status != "unknown",
        unread=not finding.proved,
        detail=finding.said if fails else "",
        finding=place,
        charged_as=finding.charged_as,
        declared=finding.declared,
    )
