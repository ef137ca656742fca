"""The systems' ratings, as every command, page and report shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.estimation import FEWEST_MEASURED, LEVEL, Basis
from judge.analysis.pairwise.faults import PairJudge, judge_faults
from judge.analysis.pairwise.votes import VotedPairs
from judge.errors import InputError, listed
from judge.messages import _, joined
from judge.stats import Floats
from judge.workspace import Store

RATING_MEANINGS: dict[Basis, str] = {
    "experts": _("The ratings are from experts' votes. Their intervals rest on the Bradley–Terry model."),
    "calibrated": _(
        "The ratings are those that experts' votes on all the judged pairs would give. Their intervals rest on a "
        "model of how experts' votes follow the judge's, and on those votes being a random choice."
    ),
    "judge": _(
        "The ratings are the judge's own. Their intervals rest on the Bradley–Terry model, and do not allow for the "
        "judge's errors: that takes experts' votes on {fewest} random pairs or more.",
        fewest=FEWEST_MEASURED,
    ),
}
HOW_TO_CARRY = _("Experts' votes count again once a lead confirms the new card or rubric with `judge carry RUN`.")


@dataclass(frozen=True)
class Rating:
    """Every number but `judge_value` rests on `basis`. Ratings compare only within a `group`."""

    name: str
    value: float
    low: float
    high: float
    basis: Basis
    win_rate: float  # in its own pairs, a tie being half a win
    judge_value: float | None
    votes: int  # by experts
    pairs: int
    group: int


@dataclass(frozen=True)
class EloGap:
    """`p_value` is adjusted for the number of gaps. `win_rate` is that of `ahead` in the `pairs` of these two."""

    ahead: str
    behind: str
    value: float
    low: float
    high: float
    p_value: float
    could_be_chance: bool
    pairs: int
    win_rate: float | None


@dataclass(frozen=True)
class Ratings:
    runs: list[str]
    ratings: list[Rating]  # group by group, the best first
    gaps: list[EloGap]
    judge: PairJudge | None
    pairs: int
    votes: int  # by experts
    notes: list[str]


def rate_systems(store: Store, runs: Sequence[str], judge: str | None = None) -> Ratings:
    """Raises InputError where no vote counts."""
    votes = VotedPairs(store, runs, judge)
    if not votes.count:
        changed = _("The answers, gold cards or rubric changed after every vote.")
        cure = _("Judge pairs with `judge pairwise RUN --model M`, or add votes with `judge import votes`.")
        cause = changed if votes.outdated else _("There are no votes yet.")
        raise InputError(joined(" ", [cause, HOW_TO_CARRY if votes.waiting else cure]))
    from judge.stats import elo_ratings

    basis, outcomes, covariance = _outcomes(votes)
    rated, judged = ~np.isnan(outcomes), ~np.isnan(votes.judge_outcomes)
    battles, by_judge = votes.battles.where(rated), votes.battles.where(judged)
    found, wins, games = elo_ratings(battles, outcomes[rated], covariance), battles.wins(outcomes[rated]), battles.games
    own = elo_ratings(by_judge, votes.judge_outcomes[judged]).ratings if judged.any() else []
    counts = votes.total(votes.experts)
    voted = votes.battles.wins(counts, counts).sum(axis=1)
    ratings = [
        Rating(
            votes.names[n],
            **vars(rating),
            basis=basis,
            win_rate=float(wins[n].sum() / games[n].sum()),
            judge_value=own[n].value if by_judge.games[n].any() else None,
            votes=int(voted[n]),
            pairs=int(games[n].sum()),
            group=int(found.groups[n]) + 1,
        )
        for n, rating in enumerate(found.ratings)
        if games[n].any()
    ]
    ratings.sort(key=lambda each: (each.group, -each.value))
    gaps = [
        EloGap(
            votes.names[a],
            votes.names[b],
            **vars(gap),
            p_value=p_value,
            could_be_chance=p_value > LEVEL,
            pairs=int(games[a, b]),
            win_rate=float(wins[a, b] / games[a, b]) if games[a, b] else None,
        )
        for a, b, gap, p_value in found.gaps
    ]
    notes = [RATING_MEANINGS[basis], *_notes(votes, ratings)]
    return Ratings(votes.runs, ratings, gaps, judge_faults(votes), int(rated.sum()), int(counts.sum()), notes)


def _outcomes(votes: VotedPairs) -> tuple[Basis, Floats, Floats | float]:
    """Each pair's outcome on the best basis that the votes allow, and the covariance that predictions add."""
    judge, people = votes.judge_outcomes, votes.mean(votes.experts)
    voted = ~np.isnan(people)
    if voted.any() and (voted | votes.proved).all():
        return "experts", np.where(voted, people, judge), 0
    if np.sum(voted & ~votes.proved) < FEWEST_MEASURED:
        return "judge", judge, 0
    from judge.stats import predict_votes

    traits = np.column_stack([votes.total(votes.judged, votes.judged["place"]), votes.longer])
    predicted = predict_votes(votes.battles, judge, people, traits, votes.proved)
    return "calibrated", predicted.outcomes, predicted.covariance


def _notes(votes: VotedPairs, ratings: list[Rating]) -> Iterator[str]:
    if len(groups := {each.group for each in ratings}) > 1:
        yield _(
            "Some systems never met, even through others. Each group has its own mean of 1,000, and ratings do not "
            "compare across groups: {groups}.",
            groups="; ".join(listed(each.name for each in ratings if each.group == group) for group in sorted(groups)),
        )
    if extreme := [each.name for each in ratings if each.win_rate in (0, 1)]:
        yield _(
            "Won every pair, or lost every pair: {names}. The votes set no outer limit to such a rating; one assumed "
            "tie keeps it finite.",
            names=listed(extreme),
        )
    if unvoted := [each.name for each in ratings if each.basis == "calibrated" and not each.votes]:
        yield _("No expert voted on {names}, so only the model corrects the judge there.", names=listed(unvoted))
    if left_out := sorted(set(votes.names) - {each.name for each in ratings}):
        yield _("Not rated, since the judge has not voted on them: {names}.", names=listed(left_out))
    if votes.other_judges:
        yield _("The votes of other judges are not used: {names}.", names=listed(votes.other_judges))
    if votes.outdated:
        yield _(
            "Votes left out, since an answer, a gold card or the rubric changed after them: {count}.",
            count=votes.outdated,
        )
    if votes.waiting:
        yield HOW_TO_CARRY
