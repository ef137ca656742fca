"""What the experts would say of each cell of a run, from all that the run shows."""

import numpy as np

from judge.stats.calibration.cells import CellArrays, Floats
from judge.stats.calibration.design import basis_for, group_means, row_means, shape_columns, standardised
from judge.stats.calibration.regression import RegressorGroup, regress

# Each grid runs from "hardly matters" to "matters far more than the noise".
LEVEL_VARIANCES = (0.01, 0.5, 50.0)
DETAIL_VARIANCES = (0.003, 0.05, 1.0, 100.0)
SYSTEM_VARIANCES = (0.01, 0.15, 2.0)
# A pass or fail is far noisier than a graded score, so a judge's bias toward a system is a smaller share of its noise.
PASS_FAIL_SHARE = 0.02
# It is usually small. The last variance is for the rare judge that plainly favours one system.
PASS_FAIL_VARIANCES, PASS_FAIL_ODDS = (0.002, 0.04, 0.3), (8, 4, 1)
TASK_VARIANCES = (0.0, 0.2, 1.5)
# How far the slope between systems may be from that of the judge's own scores.
BETWEEN_VARIANCE = 0.3
# Task effects go unused where scored cells have a scored neighbour in their task so much more often than others do.
MOST_NEIGHBOUR_EXCESS = 0.5
MOST_SYSTEM_EFFECTS = 100
# Earlier scores are taken to help at these log odds, until the run's own scores say otherwise.
EARLIER_ODDS = 3.0


def predict(cells: CellArrays, scale: tuple[float, float] | None, earlier: CellArrays | None = None) -> Floats:
    """A prediction for every cell; that of a cell which experts scored is made without its score.

    Beside the cell's own scores it uses the judge's means for the cell's system and task, which are less noisy than
    one score, and shrunken effects for what the judge misses about a system or a task. The fits with and without the
    `earlier` cells are averaged by how well each predicts this run's other scores.
    """
    alone = _predict(cells, scale, len(cells))
    if earlier is None:
        return alone
    helped = _predict(cells.followed_by(earlier), scale, len(cells))
    squares = np.nan_to_num((np.array([alone, helped]) - cells.expert) ** 2)
    others = np.log(squares.sum(axis=1, keepdims=True) - squares + 1e-12)
    odds = EARLIER_ODDS + (~np.isnan(cells.expert)).sum() / 2 * (others[0] - others[1])
    return alone + (helped - alone) * (1 + np.tanh(odds / 2)) / 2


def _predict(cells: CellArrays, scale: tuple[float, float] | None, size: int) -> Floats:
    """Predictions for the first `size` cells, whose systems are the first to get effects of their own."""
    level, details = basis_for(cells.features).level_and_details(cells.features)
    of_system, of_task = (group_means(level, group) for group in (cells.system, cells.task))
    signals = [] if cells.signals is None else [standardised(cells.signals)]
    details = np.column_stack([details, shape_columns(level, cells.features), *signals])
    details -= np.outer(level, level @ details / (level @ level or 1))
    is_own = np.arange(len(cells)) < size
    largest = np.lexsort((-np.bincount(cells.system), -np.bincount(cells.system, is_own)))[:MOST_SYSTEM_EFFECTS]
    membership = cells.system[:, None] == largest if len(largest) > 1 else np.empty((len(cells), 0))
    offset = _judge_s_system_means(cells, scale)
    within = np.column_stack([level - of_system, of_task])
    is_pass_fail = scale is not None and np.isin(cells.expert[~np.isnan(cells.expert)], scale).all()
    share = PASS_FAIL_SHARE if is_pass_fail else 1.0
    effects = RegressorGroup(membership, SYSTEM_VARIANCES)
    blocks = [
        RegressorGroup(within, LEVEL_VARIANCES),
        RegressorGroup(of_system[:, None], [share * BETWEEN_VARIANCE] if offset.any() else LEVEL_VARIANCES[-1:]),
        RegressorGroup(details, DETAIL_VARIANCES),
        effects._replace(variances=PASS_FAIL_VARIANCES, odds=PASS_FAIL_ODDS) if is_pass_fail else effects,
    ]
    task_variances = [0.0] if _is_scored_by_task(cells) else TASK_VARIANCES
    predictions = (offset + regress(blocks, cells.expert - offset, cells.task, task_variances).predictions)[:size]
    # No sample can correct one wild prediction among the unscored cells, as from a judge's 9999 for "failed".
    lowest, highest = np.nanmin(cells.expert), np.nanmax(cells.expert)
    return np.clip(predictions, *((2 * lowest - highest, 2 * highest - lowest) if scale is None else scale))


def _judge_s_system_means(cells: CellArrays, scale: tuple[float, float] | None) -> Floats:
    """Until experts' scores say otherwise, systems lie as far apart as a judge on the experts' scale puts them.

    The slope that fits single scores would pull them together: noise flattens it, but cancels in a system's mean.
    """
    own = row_means(cells.features) if cells.judged is None else cells.judged
    known = ~np.isnan(own)
    if scale is None or not known.any() or own[known].min() < scale[0] or own[known].max() > scale[1]:
        return np.zeros(len(cells))
    counts = np.bincount(cells.system, known)
    departures = np.bincount(cells.system, np.where(known, own - own[known].mean(), 0)) / np.maximum(counts, 1)
    return departures[cells.system] if len(counts) > 1 else np.zeros(len(cells))


def _is_scored_by_task(cells: CellArrays) -> bool:
    """Experts scored whole tasks, as in a paired sample. A task's effect would then flatter only the scored cells."""
    scored = ~np.isnan(cells.expert)
    has_neighbour = np.bincount(cells.task, scored)[cells.task] > scored
    return not scored.all() and has_neighbour[scored].mean() > has_neighbour[~scored].mean() + MOST_NEIGHBOUR_EXCESS
