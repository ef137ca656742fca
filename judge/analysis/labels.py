"""Which experts' scores may speak for the cells that nobody scored, and what chance each had."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from judge.analysis.pools import Pool, mean_points
from judge.errors import InputError
from judge.messages import _
from judge.stats import Codes, Floats, Mask

# How unlikely a pattern must be under a random choice before it is taken for something else.
SURPRISE = 0.001


@dataclass(frozen=True)
class Labels:
    """`scores` is NaN but for cells chosen at random, and `picked` but for the rest of those that have a score.

    `exact` holds the zeros that code proved, and the scores of outputs that experts scored in another run.
    `assumed` counts the random cells that `judge sample` did not draw.
    """

    scores: Floats
    picked: Floats
    exact: Floats
    drawn: Mask
    assumed: int

    @property
    def count(self) -> int:
        return int((~np.isnan(self.scores)).sum())

    @property
    def picked_count(self) -> int:
        return int((~np.isnan(self.picked)).sum())


def labels_of(pool: Pool, criterion: str | None) -> Labels:
    """A lead's ruling replaces the experts' mean, but does not make its cell a random one."""
    drawn = np.array([key in pool.drawn for key in pool.keys])
    scores, picked, exact = np.full((3, len(pool.cells)), np.nan)
    for row, cell in enumerate(pool.cells):
        # Within a run, a twin's score serves only a cell that was drawn: to use more would skew the sample.
        key = pool.keys[row]
        twin = None if cell.experts or cell.ruling else pool.borrowed.get(key)
        is_known = bool(twin and twin.from_elsewhere and key not in pool.considered)
        people = twin if twin and (is_known or drawn[row]) else cell
        ruled = people.ruling.final_score if people.ruling and criterion is None else None
        unprompted = mean_points([score for score in people.experts if score.selection != "picked"], criterion)
        value = next((v for v in (ruled, unprompted, mean_points(people.experts, criterion)) if v is not None), np.nan)
        if pool.proved_zero[row]:
            proved = cell.verdict.components.get(criterion, 0.0) if criterion else 0.0
            exact[row] = proved if ruled is None else ruled
        elif is_known:
            exact[row] = value
        elif unprompted is not None or drawn[row]:
            scores[row] = value
        else:
            picked[row] = value
    scale, given = pool.scale(criterion), np.fmax(scores, picked)
    if scale and ((given < scale[0] - 1e-9) | (given > scale[1] + 1e-9)).any():
        key = pool.keys[int(np.nanargmax(np.abs(given - np.mean(scale))))]
        raise InputError(
            _(
                "{task_id} of `{run}` has an expert's score or a ruling outside the scale, {scale:g} to "
                "{other_scale:g}. Score the cell again.",
                task_id=key.task_id,
                run=key.run,
                scale=scale[0],
                other_scale=scale[1],
            )
        )
    return Labels(scores, picked, exact, drawn, int((~np.isnan(scores) & ~drawn).sum()))


def inclusion_probabilities(pool: Pool, labels: Labels) -> Floats:
    """Each cell's chance of having a random score.

    Cells of one run that the same samples considered had the same chance, so the share of them that has a score is
    that chance, however many samples were drawn and however much of each came back.
    """
    alike = defaultdict(list)
    for row in np.flatnonzero(np.isnan(labels.exact)):
        key = pool.keys[row]
        alike[key.run, *pool.considered.get(key, ())].append(row)
    scored, systems = ~np.isnan(labels.scores), np.array(pool.systems)
    chances = np.zeros(len(pool.cells))
    for (_unused, *samples), members in alike.items():
        rows = np.array(members)
        if samples and not labels.drawn[rows].any() and not scored[rows].any():
            chances[rows] = np.nan  # They had a chance, and a small sample passed them by.
            continue
        system = np.unique(systems[rows], return_inverse=True)[1]
        sizes, counts = np.bincount(system), np.bincount(system, scored[rows]).astype(int)
        chances[rows] = (counts / sizes)[system] if _is_uneven(counts, sizes) else scored[rows].mean()
    return chances


def looks_chosen(labels: Labels, judged: Floats) -> bool:
    """The judge scores the cells that experts saw differently from the rest, by more than chance explains."""
    from scipy.stats import mannwhitneyu

    usable, scored = ~np.isnan(judged) & np.isnan(labels.exact), ~np.isnan(labels.scores)
    seen, rest = judged[usable & scored], judged[usable & ~scored]
    return bool(len(seen) and len(rest) and mannwhitneyu(seen, rest, method="asymptotic").pvalue < SURPRISE)


def _is_uneven(counts: Codes, sizes: Codes) -> bool:
    """Some system has far more or far fewer of the scores than a random choice would give it."""
    from scipy.special import bdtr, bdtrc

    rate = counts.sum() / sizes.sum()
    tails = np.minimum(bdtr(counts, sizes, rate), bdtrc(counts - 1, sizes, rate))
    return bool(tails.min() * len(sizes) < SURPRISE)
