"""What an exam says about a judge, worked out from its scores of originals, repeats and copies."""

from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from judge.stats import Interval, share_interval
from judge.suites.probing.planting import FAULTS, HARMLESS, MEANING, Planted
from judge.workspace import CellKey


class ProbeRate(BaseModel):
    """`planted` counts the copies that could be compared with their originals, and `unjudged` the rest."""

    planted: int
    unjudged: int
    rate: Interval | None
    mean_change: float | None


class FaultRate(ProbeRate):
    caught: int


class HarmlessRate(ProbeRate):
    moved: int


class Noise(BaseModel):
    """How scores of unchanged cells differ when the judge is asked again. A change within `threshold` is no change."""

    repeats: int
    moved: int
    mean_absolute_change: float | None
    threshold: float


class Miss(BaseModel):
    """A fault that did not lower the score, or a harmless change that moved it."""

    kind: str
    task_id: str
    trial: int
    change: str
    original_score: float
    score: float | None
    folder: Path


class JudgeResult(BaseModel):
    judge: str
    judge_sha256: str
    faults: dict[str, FaultRate]
    harmless: dict[str, HarmlessRate]
    all_faults: FaultRate
    meaning_faults: FaultRate
    """The part of `all_faults` that only a judge can tell from sound work."""
    all_harmless: HarmlessRate
    noise: Noise
    missed: list[Miss]
    moved: list[Miss]
    calls: int
    cost_usd: float | None
    failed: int
    """Cells that a model left without a score: it was down, out of budget or unreadable."""


class Probe(BaseModel):
    """`judge`, `faults` and `harmless` repeat those of the first of `judges`."""

    run: str
    seed: int
    cells: int
    folder: Path
    judge: str
    faults: dict[str, FaultRate]
    harmless: dict[str, HarmlessRate]
    meaning_kinds: list[str] = [change.__name__ for change in MEANING]
    judges: list[JudgeResult]
    warnings: list[str]


Pair = tuple[Planted, float | None, float | None]
"""A copy, its original's score and its own."""


def measure_noise(first: Mapping[CellKey, float | None], again: Mapping[CellKey, float | None]) -> Noise:
    """The threshold is the smallest difference that 95% of the repeats stay within."""
    pairs = [(score, again.get(key)) for key, score in first.items()]
    gaps = sorted(round(abs(one - other), 6) for one, other in pairs if one is not None and other is not None)
    return Noise(
        repeats=len(gaps),
        moved=sum(gap > 0 for gap in gaps),
        mean_absolute_change=fmean(gaps) if gaps else None,
        threshold=gaps[ceil(0.95 * len(gaps)) - 1] if gaps else 0.0,
    )


class ProbeTally:
    """Counts one judge's pairs.

    A copy that has no score while its original has one is held against a judge that `abstains`, as `checks` does when
    it cannot tell. Where a model's call failed, the copy says nothing about the judge. Nor does an original at 0.
    """

    def __init__(self, pairs: Sequence[Pair], threshold: float, abstains: bool) -> None:
        self._pairs, self._threshold, self._abstains = pairs, threshold, abstains
        self.fault_kinds = [change.__name__ for change in FAULTS]
        self.meaning_kinds = [change.__name__ for change in MEANING]
        self.harmless_kinds = [change.__name__ for change in HARMLESS]

    def faults(self, *kinds: str) -> FaultRate:
        caught = len(self._compared(kinds)) - len(self.misses(*kinds))
        return FaultRate(caught=caught, **dict(self._rate(kinds, caught)))

    def harmless(self, *kinds: str) -> HarmlessRate:
        moved = len(self.misses(*kinds))
        return HarmlessRate(moved=moved, **dict(self._rate(kinds, moved)))

    def misses(self, *kinds: str) -> list[Miss]:
        return [
            Miss(
                kind=copy.kind,
                task_id=copy.original.task_id,
                trial=copy.original.trial,
                change=copy.change,
                original_score=before,
                score=after,
                folder=copy.folder,
            )
            for copy, before, after in self._compared(kinds)
            if after is None or not self._as_it_should(copy.kind, round(after - before, 6))
        ]

    def _as_it_should(self, kind: str, change: float) -> bool:
        return change < -self._threshold if kind in self.fault_kinds else abs(change) <= self._threshold

    def _compared(self, kinds: Sequence[str]) -> list[tuple[Planted, float, float | None]]:
        return [
            (copy, before, after)
            for copy, before, after in self._pairs
            if copy.kind in kinds and before and (after is not None or self._abstains)
        ]

    def _rate(self, kinds: Sequence[str], count: int) -> ProbeRate:
        compared = self._compared(kinds)
        changes = [after - before for _, before, after in compared if after is not None]
        return ProbeRate(
            planted=len(compared),
            unjudged=sum(copy.kind in kinds for copy, _, _ in self._pairs) - len(compared),
            rate=share_interval(count, len(compared)) if compared else None,
            mean_change=fmean(changes) if changes else None,
        )
