"""A scored trajectory as an ordinary cell's verdict."""

from dataclasses import asdict, replace

from judge.messages import _
from judge.scoring import CellDecision, CellInfo, build_verdict, proved_zero
from judge.suites.agents.replay import Replay
from judge.suites.agents.rewards import Reward, RewardComponent
from judge.suites.agents.trajectories import NORMAL_ENDINGS, OUTSIDE_FAILURE, Basis, Trajectory, is_success
from judge.workspace import CellKey, Deduction, Finding, Flag, Verdict, digest

MODULE = "agent"
CHECKS: dict[Basis, str] = {
    "DB": "database",
    "ENV_ASSERTION": "env_assertions",
    "ACTION": "actions",
    "COMMUNICATE": "communicate_info",
    "NL_ASSERTION": "nl_assertions",
}


def verdict_of(run: str, system: str, trajectory: Trajectory, reward: Reward, replay: Replay | None) -> Verdict:
    transcript, recorded = trajectory.transcript(), trajectory.recorded.reward
    known = CellInfo(
        CellKey(run, system, trajectory.task_id, trajectory.trial),
        module=MODULE,
        length=len(transcript),
        cost_usd=trajectory.cost_usd,
        latency_s=trajectory.seconds,
        gold_sha256=digest(asdict(trajectory.criteria)) if trajectory.criteria else None,
        output_sha256=digest([transcript, trajectory.ending]),
        details={
            "reward": reward.value,
            "recorded_reward": recorded,
            "termination": trajectory.ending,
            "parts": {
                part.basis: {"counts": part.counts, "source": part.source, "met": part.met} for part in reward.parts
            },
            "differences": [difference._asdict() for difference in replay.differences[:1000]] if replay else [],
            "note": trajectory.note or None,
        },
    )
    findings = [finding for part in reward.parts for finding in _findings(part)] + _refusals(replay)
    failed = [(place, each) for place, each in enumerate(findings) if each.status == "fail"]
    faults = [Deduction(check=each.check, subject=each.subject, detail=each.said, finding=n) for n, each in failed]
    decision = _decision(trajectory, reward)
    return build_verdict(known, replace(decision, reason=reward.reason or None, findings=findings, deductions=faults))


def _decision(trajectory: Trajectory, reward: Reward) -> CellDecision:
    if trajectory.ending == OUTSIDE_FAILURE:
        return CellDecision("na", na_reason="environment_unavailable")
    if reward.value is None:
        return CellDecision()
    recorded, flags = trajectory.recorded.reward, []
    if recorded is not None and is_success(recorded) != is_success(reward.value):
        flags.append(Flag(kind="conflict", detail=_("the file records a reward of {reward:g}", reward=recorded)))
    if trajectory.ending not in NORMAL_ENDINGS:
        return replace(proved_zero(["product_error"], None, None), flags=flags)
    score = 100.0 if is_success(reward.value) else 0.0
    return CellDecision("scored", assessed=100, raw_score=score, final_score=score, flags=flags)


def _findings(part: RewardComponent) -> list[Finding]:
    return [
        Finding(
            check=CHECKS[part.basis],
            subject=check.subject,
            status="unknown" if check.met is None else "pass" if check.met else "fail",
            proved=check.met is not None and part.basis != "NL_ASSERTION",
            detail=check.detail if part.counts else _("{detail} (not in the reward basis)", detail=check.detail),
        )
        for check in part.checks
    ]


def _refusals(replay: Replay | None) -> list[Finding]:
    """A refused gold action leaves the expected state in doubt."""
    return [
        Finding(
            check=CHECKS["DB"],
            subject=str(call),
            status="unknown",
            detail=_("the gold action was refused: {words}", words=words),
        )
        for call, words in (replay.refused_gold if replay else [])
    ]
