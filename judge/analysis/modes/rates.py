"""A failure mode's rate is a metric of the score table: a model's tags, corrected by experts' ticks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from judge.analysis.estimation import Estimated, by_the_judge, chances_of, compare, estimate
from judge.analysis.labels import SURPRISE
from judge.analysis.loading import load_scores
from judge.analysis.metrics import Metric
from judge.analysis.modes.losses import pass_mark
from judge.analysis.table import ScoreTable
from judge.messages import _
from judge.stats import Floats, rank_sum_z
from judge.workspace import (
    BLIND,
    CORRECTED,
    MODE_PREFIX,
    OPEN,
    ExpertScore,
    Mode,
    Ruling,
    Store,
    modes_of,
    read_tags,
)

_FEWEST_TO_TELL = 5
_SURPRISING_Z = NormalDist().inv_cdf(1 - SURPRISE / 2)


@dataclass(frozen=True, kw_only=True)
class ModeMetric(Metric):
    """1 where a cell has the mode. `revision` is the store's, since new tags change no run's stamp."""

    store: Store
    mode: Mode
    revision: object

    def tags(self, run: str) -> dict[str, Any]:
        return self.store.remember(("tags", run, self.mode.key), lambda: read_tags(self.store, run, self.mode))

    def judged(self, table: ScoreTable) -> Floats:
        met = np.full(len(table), np.nan)
        for run in table.runs:
            if not np.isnan(own := self.tags(run)["met"]).all():
                rows = table.run == run
                met[rows] = own[table.position[rows]]
                met[rows & table.proved_zero & np.isnan(met)] = 0  # It has no work to read.
        return met

    def given(self, record: ExpertScore | Ruling) -> float | None:
        if isinstance(record, Ruling) or self.name not in record.conditions:
            return None
        return None if record.rater in one_sided_raters(self.store, record.run) else record.conditions[self.name]

    def proved(self, table: ScoreTable) -> Floats:
        """No expert is ever dealt a proved zero, so its tag stands."""
        return np.where(table.proved_zero, self.judged(table), np.nan)

    def features(self, table: ScoreTable) -> Floats:
        return self.judged(table)[:, None]

    def score_scale(self, table: ScoreTable) -> tuple[float, float]:
        return 0, 1


@dataclass(frozen=True)
class ModeChange:
    """A mode's rate in `b` less that in `a`. `p_value` is adjusted for the number of modes."""

    name: str
    definition: str
    a: float
    b: float
    value: float
    low: float
    high: float
    basis: str
    p_value: float
    could_be_chance: bool

    @property
    def reading(self) -> str:
        return _("could be chance") if self.could_be_chance else _("grew") if self.value > 0 else _("fell")


def mode_metric(store: Store, mode: Mode) -> ModeMetric:
    return ModeMetric(mode.key, store=store, mode=mode, revision=store.revision())


def basis_of(found: Estimated) -> str:
    """Whether the checks left a score provisional says nothing of a tag."""
    return found.basis if found.is_corrected else "judge"


def mode_changes(a: ScoreTable, b: ScoreTable) -> list[ModeChange]:
    """For two parts of one table: each mode of `b`'s run that both were asked about alike, the most grown first."""
    found = []
    for mode in modes_of(b.store, b.info.name):
        metric = mode_metric(b.store, mode)
        before, after = estimate(a, metric), estimate(b, metric)
        models = {name for part in (a, b) for name in metric.tags(part.info.name)["model"] if name}
        # A change of model, or a correction on one side only, would pass for a change in the product.
        if not (before.is_corrected and after.is_corrected):
            before, after = (by_the_judge(part, metric) for part in (a, b))
        if (after.is_corrected or len(models) == 1) and (lead := compare(after, before)):
            found.append((mode, before.value or 0, after, lead))
    changes = [
        ModeChange(
            mode.name, mode.definition, was, now.value or 0, lead.value, lead.low, lead.high, basis_of(now), *chance
        )
        for (mode, was, now, lead), chance in zip(found, chances_of([each[-1] for each in found]), strict=True)
    ]
    return sorted(changes, key=lambda change: -change.value)


def one_sided_raters(store: Store, run: str) -> set[str]:
    """Those whose ticks are no sample: they answer only where they see a failure, or pass the desk's boxes by."""

    def find() -> set[str]:
        table, scores = load_scores(store, [run]), defaultdict(list)
        for _row, people in table.spoken():
            for score in people.experts:
                scores[score.rater].append(score)
        return {rater for rater, own in scores.items() if _is_one_sided(own, table)}

    return store.remember(("one-sided", run), find)


def _is_one_sided(scores: Sequence[ExpertScore], table: ScoreTable) -> bool:
    ticks = [[met for key, met in score.conditions.items() if key.startswith(MODE_PREFIX)] for score in scores]
    answered, totals = np.array(list(map(bool, ticks))), np.array([score.final_score for score in scores], float)
    at_desk, scored = np.array([score.source in (BLIND, CORRECTED, OPEN) for score in scores]), ~np.isnan(totals)
    if answered.sum() >= _FEWEST_TO_TELL and all(map(all, ticks)):
        return True
    if not any(map(any, ticks)) and (answered & at_desk & (totals < pass_mark(table))).sum() >= _FEWEST_TO_TELL:
        return True
    return abs(rank_sum_z(totals[scored], answered[scored], np.zeros(scored.sum(), np.intp))) > _SURPRISING_Z
