"""Which experts' scores may speak for the cells that nobody scored, and what chance each had."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from statistics import NormalDist, fmean

import numpy as np

from judge.analysis.loading import run_table
from judge.analysis.metrics import TOTAL, Metric, taught_cells
from judge.analysis.people import People
from judge.analysis.table import ScoreTable, codes_of
from judge.errors import InputError
from judge.experts import Borrowed, borrowed_scores
from judge.messages import _
from judge.stats import Codes, Floats, Mask, rank_sum_z
from judge.workspace import CellKey, ExpertScore, Ruling

# How unlikely a pattern must be under a random choice before it is taken for something else.
SURPRISE = 0.001


@dataclass(frozen=True)
class Labels:
    """A metric's scores by people, before its test, with a row for each row of a table and NaN for none.

    `scores` are of the cells chosen at random, and `picked` of the rest. `exact` holds the zeros that code proved,
    and the scores of outputs that experts scored in another run. Random scores that `judge sample` did not draw and
    that nobody vouched for are `assumed`, or, where they do not look random, `doubted` and counted as picked.
    """

    scores: Floats
    picked: Floats
    exact: Floats
    assumed: Mask
    doubted: Mask

    @property
    def count(self) -> int:
        return int((~np.isnan(self.scores)).sum())

    @property
    def picked_count(self) -> int:
        return int((~np.isnan(self.picked)).sum())

    def only(self, rows: Mask | Codes) -> "Labels":
        return Labels(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def stacked(cls, parts: Sequence["Labels"]) -> "Labels":
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def labels_of(table: ScoreTable, metric: Metric = TOTAL) -> Labels:
    """For a table of whole runs. A lead's ruling replaces the experts' mean, but does not make its cell random."""
    scores, picked = np.full((2, len(table)), np.nan)
    exact, assumed = np.where(table.scorable, metric.proved(table), np.nan), np.zeros(len(table), bool)
    given: dict[int, People | Borrowed] = {**dict(table.spoken()), **twins_of(table)}
    # Where experts gave a run points too, a pass is not its highest score, nor a fail its lowest.
    ends = (None, *(table.info.scale or (0, 1)))
    graded = {table.run[row] for row in given if any(each.final_score not in ends for each in given[row].experts)}
    for row, own in given.items():
        people = _without_verdicts(own) if metric.needs_points and table.run[row] in graded else own
        # Within a run, a twin's score serves only a cell that was drawn: to use more would skew the sample.
        is_known = isinstance(people, Borrowed) and people.from_elsewhere and not table.samples[row]
        if not table.scorable[row] or (isinstance(people, Borrowed) and not is_known and not table.drawn[row]):
            continue
        unprompted = [score for score in people.experts if score.selection != "picked"]
        ruled, blind = (_mean(metric, each) for each in ([people.ruling] if people.ruling else [], unprompted))
        value = next((each for each in (ruled, blind, _mean(metric, people.experts)) if each is not None), np.nan)
        if not np.isnan(exact[row]):
            exact[row] = exact[row] if ruled is None else ruled
        elif is_known:
            exact[row] = value
        elif blind is not None or table.drawn[row]:
            scores[row] = value
            assumed[row] = not table.drawn[row] and all(score.selection == "assumed" for score in unprompted)
        else:
            picked[row] = value
    _require_scale(table, np.fmax(scores, picked), metric.score_scale(table))
    doubted = _doubted(table, assumed, np.isnan(exact) & (assumed | np.isnan(scores)) & ~taught_cells(table))
    picked[doubted], scores[doubted] = scores[doubted], np.nan
    return Labels(scores, picked, exact, assumed & ~doubted, doubted)


def borrowed_by_any_run(table: ScoreTable) -> dict[CellKey, Borrowed]:
    return table.store.remember("twins", lambda: borrowed_scores(table.store, list(table.stamps)), table.stamps)


def twins_of(table: ScoreTable) -> dict[int, Borrowed]:
    """For each row that nobody scored, the scores of identical outputs."""
    borrowed = borrowed_by_any_run(table)
    if not (tasks := {key.task_id for key in borrowed if key.run in table.runs}):
        return {}
    rows = (row for row, task_id in enumerate(table.task_id) if task_id in tasks)
    keys = {row: CellKey(table.run[row], table.system[row], table.task_id[row], table.trial[row]) for row in rows}
    return {
        row: borrowed[key]
        for row, key in keys.items()
        if key in borrowed and not ((own := table.people[row]) and (own.experts or own.ruling))
    }


def inclusion_probabilities(table: ScoreTable, labels: Labels) -> Floats:
    """Each cell's chance of having a random score, for one whole run.

    Cells that the same samples considered had the same chance, so the share of them that has a score is that chance,
    however many samples were drawn and however much of each came back.
    """
    scored, systems, chances = ~np.isnan(labels.scores), codes_of(table.system), np.zeros(len(table))
    for samples in np.unique(table.samples):
        rows = np.flatnonzero((table.samples == samples) & table.scorable & np.isnan(labels.exact))
        if samples and not (table.drawn | scored)[rows].any():
            chances[rows] = np.nan  # They had a chance, and a small sample passed them by.
        elif len(rows):
            system = np.unique(systems[rows], return_inverse=True)[1]
            sizes, counts = np.bincount(system), np.bincount(system, scored[rows]).astype(int)
            chances[rows] = (counts / sizes)[system] if _is_uneven(counts, sizes) else scored[rows].mean()
    return chances


def points_only(table: ScoreTable) -> ScoreTable:
    """The table without its experts' passes and fails, if they gave points anywhere in its runs."""
    rows = [row for row, people in table.spoken() if any(each.is_verdict for each in people.experts)]
    wholes = (run_table(table.store, run, table.judges[name], table.stamps) for name, run in table.runs.items())
    if not rows or not any(whole.has_points for whole in wholes):
        return table
    people, experts = table.people.copy(), table.experts.copy()
    for row in rows:
        people[row] = _without_verdicts(people[row])
        experts[row] = _mean(TOTAL, people[row].experts)
    return replace(table, people=people, experts=experts)


def _without_verdicts(people: People | Borrowed) -> People | Borrowed:
    return replace(people, experts=[each for each in people.experts if not each.is_verdict])


def _mean(metric: Metric, records: Iterable[ExpertScore | Ruling]) -> float | None:
    given = [points for record in records if (points := metric.given(record)) is not None]
    return fmean(given) if given else None


def _require_scale(table: ScoreTable, given: Floats, scale: Sequence[float] | None) -> None:
    if scale and ((given < scale[0] - 1e-9) | (given > scale[1] + 1e-9)).any():
        row = int(np.nanargmax(np.abs(given - np.mean(scale))))
        raise InputError(
            _(
                "{task_id} of `{run}` has an expert's score or a ruling outside the scale, {scale:g} to "
                "{other_scale:g}. Score the cell again.",
                task_id=table.task_id[row],
                run=table.run[row],
                scale=scale[0],
                other_scale=scale[1],
            )
        )


def _doubted(table: ScoreTable, assumed: Mask, frame: Mask) -> Mask:
    """The assumed cells of each run in which the judge scores them unlike the rest, by more than chance explains."""
    doubted = np.zeros(len(table), bool)
    for run in set(table.run[assumed]):
        own = table.run == run if len(table.runs) > 1 else np.ones(len(table), bool)
        rows = own & frame & table.scorable & ~np.isnan(table.judged)
        z = rank_sum_z(table.judged[rows], assumed[rows], codes_of(table.system[rows]))
        doubted |= own & assumed & (abs(z) > NormalDist().inv_cdf(1 - SURPRISE / 2))
    return doubted


def _is_uneven(counts: Codes, sizes: Codes) -> bool:
    """Some system has far more or far fewer of the scores than a random choice would give it."""
    from scipy.special import bdtr, bdtrc

    rate = counts.sum() / sizes.sum()
    tails = np.minimum(bdtr(counts, sizes, rate), bdtrc(counts - 1, sizes, rate))
    return bool(tails.min() * len(sizes) < SURPRISE)
