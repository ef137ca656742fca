"""Draw pairs for experts to vote on, and say which of them still wait."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.pairwise.votes import WINNERS, VotedPairs
from judge.analysis.samples import OVERLAP
from judge.errors import InputError, listed
from judge.messages import _
from judge.scoring import choose_pairs
from judge.stats import deal, draw
from judge.workspace import Ballot, CellKey, PairSide, Store, Winner, read_ballots, save_ballots, withdrawn_codes


@dataclass(frozen=True)
class PairSample:
    """A pair that two experts got has two `ballots`."""

    runs: list[str]
    seed: int
    population: int
    pairs: int
    ballots: list[Ballot]


@dataclass(frozen=True)
class DealtBallot:
    """`votes` has the winner and the comment of each expert who has voted on the pair, by their folded name."""

    ballot: Ballot
    votes: dict[str, tuple[Winner, str]]

    @property
    def waits(self) -> bool:
        return self.ballot.expert.casefold() not in self.votes if self.ballot.expert else not self.votes


def sample_pairs(
    store: Store,
    runs: Sequence[str],
    n: int,
    *,
    experts: Sequence[str] = (),
    overlap: float | None = None,
    judge: str | None = None,
    seed: int | None = None,
) -> PairSample:
    """Draw among the pairs that the judge read, or among all where none has voted. The sides are drawn too."""
    votes = VotedPairs(store, runs, judge)
    states = {key: state for run in votes.runs for key, state in store.cells(run).items() if state.output_sha256}
    if not states:
        raise InputError(
            _("{runs} holds no answers for experts to read; import or score them first.", runs=listed(runs))
        )
    judged, voted = ~np.isnan(votes.judge_outcomes), np.flatnonzero(votes.total(votes.experts))
    pairs = list(map(votes.cells, np.flatnonzero(judged & ~votes.proved))) if judged.any() else choose_pairs(states)
    taken = {frozenset(votes.cells(pair)) for pair in voted}
    taken |= {frozenset([each.ballot.a.key, each.ballot.b.key]) for each in dealt_ballots(store) if each.waits}
    free = [(a, b) for a, b in pairs if a in states and b in states and frozenset([a, b]) not in taken]
    if not free:
        raise InputError(_("No pair is left to draw: each has a vote, waits for one, or was decided by code."))
    seed = secrets.randbelow(10**9) if seed is None else seed
    random = np.random.default_rng(seed)
    drawn = [free[at] for at in draw([(a[:2], b[:2]) for a, b in free], min(n, len(free)), random)]
    people = list({name.casefold(): name for name in experts}.values())
    hands = deal([str((a[:2], b[:2])) for a, b in drawn], people, OVERLAP if overlap is None else overlap, random)

    def side(key: CellKey) -> PairSide:
        return PairSide(key, states[key].gold_sha256, states[key].output_sha256)

    ballots = []
    for pair, hand in zip(drawn, hands, strict=True):
        for expert in hand or [""]:
            left, right = (side(pair[at]) for at in random.permutation(2))
            # A letter first, so that no spreadsheet takes the code for a number.
            ballots.append(Ballot(left, right, f"p{secrets.token_hex(5)}", expert or None))
    ballots = [ballots[at] for at in random.permutation(len(ballots))]
    save_ballots(store, ballots)
    return PairSample(votes.runs, seed, len(free), len(drawn), ballots)


def dealt_ballots(store: Store) -> list[DealtBallot]:
    """Every drawn pair whose two answers still stand, with its votes as they are for the sides that it shows."""
    with store.reading():
        if not (ballots := read_ballots(store)):
            return []
        runs = sorted({side.key.run for ballot in ballots for side in ballot[:2]})
        outputs = {key: state.output_sha256 for run in runs for key, state in store.cells(run).items()}
        votes, withdrawn = VotedPairs(store, runs), withdrawn_codes(store)
    cast: dict[tuple[CellKey, CellKey], dict[str, tuple[Winner, str]]] = defaultdict(dict)
    for pair, rater, outcome, comment in zip(
        *map(votes.experts.get, ("pair", "rater", "outcome", "comment")), strict=True
    ):
        a, b = votes.cells(pair)
        cast[a, b][rater.casefold()] = WINNERS[outcome], comment
        cast[b, a][rater.casefold()] = WINNERS[1 - outcome], comment
    standing = (each for each in ballots if all(outputs.get(side.key) == side.output_sha256 for side in each[:2]))
    dealt = (DealtBallot(ballot, cast[ballot.a.key, ballot.b.key]) for ballot in standing)
    return [each for each in dealt if not (each.waits and each.ballot.code in withdrawn)]
