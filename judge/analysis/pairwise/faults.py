"""How the judge of pairs errs, and the pairs on which it and the experts differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.pairwise.votes import WINNERS, VotedPairs
from judge.stats import Floats, Mask
from judge.workspace import AboutCell, Store


@dataclass(frozen=True)
class PairJudge:
    """Shares from 0 to 1, over the pairs that the judge read. One that no vote bears on is None."""

    name: str
    pairs: int
    compared: int  # the experts' votes on those pairs
    agreement: float | None  # with one expert's vote, a tie being a third answer
    agreement_without_ties: float | None
    experts_agreement: float | None  # of two experts with each other
    first_share: float | None  # of its votes for a winner, those for the answer shown first
    flip_share: float | None  # of the pairs that it saw in both orders
    longer_share: float | None  # of its winners, the longer answers
    experts_longer_share: float | None


@dataclass(frozen=True)
class ShownVote:
    """`winner` is a system or `tie`. `first` is the system that was shown first, which the comment may call A."""

    rater: str
    by_expert: bool
    winner: str
    first: str
    comment: str


@dataclass(frozen=True)
class DisputedPair:
    task_id: str
    cells: list[AboutCell]
    votes: list[ShownVote]


def judge_faults(votes: VotedPairs) -> PairJudge | None:
    if not votes.judge or not len(votes.judged["pair"]):
        return None
    judged, experts, outcomes = votes.judged, votes.experts, np.where(votes.proved, np.nan, votes.judge_outcomes)
    beside, read = outcomes[experts["pair"]], ~np.isnan(outcomes)
    compared, agrees = ~np.isnan(beside), beside == experts["outcome"]
    counts = np.array([votes.total(experts, experts["outcome"] == outcome) for outcome in WINNERS])
    couples = np.sum(counts.sum(axis=0) * (counts.sum(axis=0) - 1))
    # A tool that records only its flips asked every pair twice.
    twice = read if (judged["kind"] == "flip").any() else read & (votes.total(judged) > 1)
    return PairJudge(
        votes.judge,
        pairs=int(read.sum()),
        compared=int(compared.sum()),
        agreement=_share(agrees[compared]),
        agreement_without_ties=_share(agrees[compared & (beside != 0.5) & (experts["outcome"] != 0.5)]),
        experts_agreement=float(np.sum(counts * (counts - 1)) / couples) if couples else None,
        first_share=_liking(judged["outcome"], judged["place"] * (judged["kind"] == "read")),
        flip_share=_share(votes.flipped[twice]),
        longer_share=_liking(outcomes[read], votes.longer[read]),
        experts_longer_share=_liking(experts["outcome"], votes.longer[experts["pair"]]),
    )


def disputed_pairs(store: Store, runs: Sequence[str]) -> list[DisputedPair]:
    """The pairs where most experts' votes are not the judge's. Opposite winners come first."""
    votes = VotedPairs(store, runs)
    outcomes, experts = votes.judge_outcomes, votes.experts
    against = votes.total(experts, experts["outcome"] != outcomes[experts["pair"]])
    found = np.flatnonzero(~np.isnan(outcomes) & (2 * against > votes.total(experts)))
    distance = np.abs(votes.mean(experts) - outcomes)[found]
    disputes = []
    for pair in found[np.argsort(-distance, kind="stable")]:
        names = {1: votes.names[votes.battles.a[pair]], 0: votes.names[votes.battles.b[pair]], 0.5: "tie"}
        shown = [
            ShownVote(
                of["rater"][n], of is experts, names[of["outcome"][n]], names[of["place"][n] > 0], of["comment"][n]
            )
            for of in (votes.judged, experts)
            for n in range(*np.searchsorted(of["pair"], [pair, pair + 1]))
        ]
        cells = [AboutCell(**key._asdict()) for key in votes.cells(pair)]
        disputes.append(DisputedPair(cells[0].task_id, cells, shown))
    return disputes


def _liking(outcomes: Floats, favoured: Floats) -> float | None:
    """Of the outcomes with a winner, the share won by `a` where `favoured` is 1, and by `b` where it is -1."""
    leaning = (outcomes - 0.5) * favoured
    return _share(leaning[leaning != 0] > 0)


def _share(holds: Mask) -> float | None:
    return float(holds.mean()) if len(holds) else None
