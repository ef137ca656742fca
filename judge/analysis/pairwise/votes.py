"""The votes that count in some runs: the experts' and one judge's, brought together pair by pair."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from judge.errors import InputError, listed
from judge.messages import _
from judge.scoring import system_names
from judge.stats import Battles, Floats, Mask
from judge.workspace import LEAST_COVERAGE, CellKey, Store, Winner, latest_votes

VoteColumns = dict[str, Any]
WINNERS: dict[float, Winner] = {1: "a", 0: "b", 0.5: "tie"}


class VotedPairs:
    """`experts` and `judged` have a row for each vote, as `latest_votes` gives them. The rest has one for each pair."""

    def __init__(self, store: Store, runs: Sequence[str], judge: str | None = None) -> None:
        with store.reading():
            self.runs = [store.run(run).name for run in dict.fromkeys(runs)]
            votes = latest_votes(store, self.runs)
        current, by_expert = votes["is_current"], votes["by_expert"]
        self.judge, by_judge = _pick_judge(votes, judge)
        self.other_judges = sorted(set(votes["rater"][current & ~by_expert]) - {self.judge})
        self.outdated = int(np.sum(~current & (by_expert | by_judge)))
        self.waiting = int(np.sum(~current & by_expert & votes["same_answers"]))  # for a lead to carry them
        votes = rows_where(votes, current & (by_expert | by_judge))
        _numbers, first, votes["pair"] = np.unique(votes["pair"], return_index=True, return_inverse=True)
        self.pairs, self.count = rows_where(votes, first), len(first)
        self.experts, self.judged = rows_where(votes, votes["by_expert"]), rows_where(votes, ~votes["by_expert"])

        sides = [list(zip(self.pairs[f"run_{s}"], self.pairs[f"system_{s}"], strict=True)) for s in ("a", "b")]
        codes = {system: code for code, system in enumerate(sorted({*sides[0], *sides[1]}))}
        a, b = (np.array([codes[system] for system in side], np.intp) for side in sides)
        self.battles = Battles(a, b, self.pairs["task"].astype(np.intp), len(codes))
        self.names = system_names(list(codes))

    def total(self, votes: VoteColumns, values: Any = 1) -> Floats:
        """The sum of `values` over each pair's votes."""
        return np.bincount(votes["pair"], np.broadcast_to(values, len(votes["pair"])), self.count).astype(float)

    def mean(self, votes: VoteColumns) -> Floats:
        """Each pair's mean outcome, or NaN."""
        counts = self.total(votes)
        return self.total(votes, votes["outcome"]) / np.where(counts > 0, counts, np.nan)

    @cached_property
    def flipped(self) -> Mask:
        """The judge's vote changed with the order."""
        differs = self.judged["outcome"] != self.mean(self.judged)[self.judged["pair"]]
        return self.total(self.judged, differs | (self.judged["kind"] == "flip")) > 0

    @cached_property
    def proved(self) -> Mask:
        """Code decided the pair."""
        return self.total(self.judged, (self.judged["kind"] == "zero") | (self.judged["kind"] == "identical")) > 0

    @cached_property
    def judge_outcomes(self) -> Floats:
        return np.where(self.flipped, 0.5, self.mean(self.judged))

    @cached_property
    def longer(self) -> Floats:
        return np.sign(sum(self.total(votes, votes["longer"]) for votes in (self.experts, self.judged)))

    def cells(self, pair: int | np.integer) -> tuple[CellKey, CellKey]:
        row = {name: column[pair] for name, column in self.pairs.items()}
        a, b = (CellKey(row[f"run_{s}"], row[f"system_{s}"], row["task_id"], int(row[f"trial_{s}"])) for s in "ab")
        return a, b


def rows_where(votes: VoteColumns, kept: Any) -> VoteColumns:
    return {name: column[kept] for name, column in votes.items()}


def _pick_judge(votes: VoteColumns, name: str | None) -> tuple[str | None, Mask]:
    """A judge, by its name or by `name@hash`, and its rows. By default the latest that has judged most pairs."""
    rows = np.flatnonzero(~votes["by_expert"])
    rows = rows[np.argsort(votes["created_at"][rows])[::-1]]
    judges = dict.fromkeys(zip(votes["rater"][rows], votes["judge_sha256"][rows], strict=True))
    known = [f"{rater}@{sha256[:8]}".removesuffix("@") for rater, sha256 in judges]
    own = [
        (rater, ~votes["by_expert"] & (votes["rater"] == rater) & (votes["judge_sha256"] == sha256))
        for rater, sha256 in judges
        if name in (None, rater) or (str(name).startswith(f"{rater}@") and f"{rater}@{sha256}".startswith(str(name)))
    ]
    if name and not own:
        raise InputError(
            _("The judge `{name}` has not voted on these runs; their judges: {known}.", name=name, known=listed(known))
        )
    counts = [len(np.unique(votes["pair"][mask & votes["is_current"]])) for _rater, mask in own]
    covering = (each for each, count in zip(own, counts, strict=True) if count >= LEAST_COVERAGE * max(counts))
    return next(covering, (None, np.zeros(len(votes["pair"]), bool)))
