"""The one place where a verdict is built: from what is known of a cell, and a judge's decision on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from judge.checks import Inspection
from judge.messages import packed
from judge.scoring.cases import PreparedCase
from judge.scoring.deciding import decide, settled
from judge.scoring.questions.claims import placed
from judge.scoring.rules.decisions import CellDecision, proved_zero
from judge.workspace import Case, CellKey, Flag, GoldCard, Passage, Proposal, Rubric, Status, Verdict, module_of


@dataclass(frozen=True)
class CellInfo:
    """What is known of a cell before any judge looks at it. A gold card gives the module, the tags and its hash."""

    key: CellKey
    gold: GoldCard | None = None
    rubric: Rubric | None = None
    module: str | None = None
    language: str | None = None
    group: str | None = None
    tags: Mapping[str, str | int | float | bool] = field(default_factory=dict)
    flags: Sequence[Flag] = ()
    sealed: bool = False
    length: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    gold_sha256: str | None = None
    output_sha256: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    cause: str | None = None  # of a failure, as the operator recorded it
    quote: str | None = None  # the product's own words on it


@dataclass(frozen=True)
class Inspected:
    """A cell that the checks have seen. `delivered` says that it has files. It is `prepared` if it needs a model."""

    info: CellInfo
    inspection: Inspection
    delivered: bool = False
    prepared: PreparedCase | None = None
    work: Sequence[Passage] = ()  # as delivered, where the case has names masked

    @property
    def case(self) -> Case | None:
        return self.prepared.case if self.prepared else None


def build_verdict(cell: CellInfo | Verdict, decision: CellDecision) -> Verdict:
    """Another judge's verdict may stand for what is known of the cell."""
    about = _described(cell) if isinstance(cell, CellInfo) else dict(cell) | {"flags": []}
    joined = {
        "flags": [*about["flags"], *decision.flags],
        "details": {**about["details"], **decision.details},
        "message": packed(decision.reason),
        "prompt_sha256": decision.proposal.prompt_sha256 if decision.proposal else None,
    }
    return Verdict.model_validate(about | vars(decision) | joined)


def judged(cell: Inspected, proposal: Proposal | None = None, *, wants_model: bool = False) -> Verdict:
    """With no proposal the verdict is the checks' own, which a judge that `wants_model` takes only if it is final."""
    info = cell.info
    assert info.gold and info.rubric
    decision = decide(
        info.gold, info.rubric, cell.inspection, proposal, delivered=cell.delivered, wants_model=wants_model
    )
    claims = placed(proposal.claims, cell.work) if proposal and proposal.claims else ()
    decision = replace(decision, claims=claims, signals=_signals(decision))
    return build_verdict(replace(info, length=cell.inspection.length), decision)


def _signals(decision: CellDecision) -> dict[str, float]:
    """What the score leaves out and calibration may use: how near the words came, and how much the judge doubted."""
    signals, proposal = {}, decision.proposal
    if overlaps := [each.overlap for each in decision.findings if each.overlap is not None]:
        signals["overlap"] = fmean(overlaps)
    if proposal and proposal.claims is not None:
        signals["sure_claims"] = sum(claim.sure for claim in proposal.claims if claim.found)
        signals["unsure_claims"] = sum(not claim.sure for claim in proposal.claims if claim.found)
    if proposal and proposal.spread is not None:
        signals["panel_spread"] = proposal.spread
    return signals


def needs_judge(cell: Inspected) -> bool:
    """Code has left the cell open, and its work can be shown to a judge."""
    assert cell.info.gold and cell.info.rubric
    return not cell.inspection.unseen and not settled(cell.info.gold, cell.info.rubric, cell.inspection)


def unscored(info: CellInfo, status: Status, reason: str | None, na_reason: str | None = None) -> Verdict:
    return build_verdict(info, CellDecision(status, reason, na_reason=na_reason))


def zero(info: CellInfo, rules: Sequence[str], reason: str | None) -> Verdict:
    """The zero for a failure that the operator recorded."""
    outcome = "failed" if info.gold and info.gold.is_needle else None
    return build_verdict(info, replace(proved_zero(rules, reason, info.rubric), outcome=outcome))


def closed(verdict: Verdict, reason: str, rubric: Rubric) -> Verdict:
    """The zero for a cell that was not run because its module had closed."""
    return build_verdict(verdict, replace(proved_zero(["work_type_closed"], reason, rubric), flags=verdict.flags))


def _described(info: CellInfo) -> dict[str, Any]:
    gold, rubric = info.gold, info.rubric
    about = vars(info) | info.key._asdict()
    about |= {
        "module": info.module or (gold.module if gold else module_of(info.key.task_id)),
        "rubric": rubric and rubric.name,
        "rubric_sha256": rubric and rubric.sha256,
    }
    if gold:
        about |= {"tags": {**gold.tags, **info.tags}, "gold_revision": gold.gold_revision}
        about["gold_sha256"] = info.gold_sha256 or gold.gold_sha256
        if gold.is_needle:
            about["details"] = {"question": "control" if gold.unanswerable else "needle", **info.details}
        if gold.hash_problem:
            about["flags"] = [Flag(kind="gold_hash", detail=gold.hash_problem), *info.flags]
    return about
