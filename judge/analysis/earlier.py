"""Experts' scores of other runs, under the same judge and rubric, as help for a fit."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from judge.analysis.labels import labels_of
from judge.analysis.pools import Pool, load_pool
from judge.errors import InputError, listed
from judge.experts import scored_alike
from judge.messages import ngettext
from judge.stats import EarlierScores, Floats
from judge.workspace import runs_scored_by_experts

MOST_RUNS = 12


class EarlierWork(NamedTuple):
    scores: EarlierScores
    note: str


def earlier_work(pool: Pool, columns: Sequence[str | None], criterion: str | None) -> EarlierWork | None:
    """Its tasks are numbered as `pool.task` numbers them."""
    store, ids = pool.store, [f"{judge.name}@{judge.sha256}" for judge in pool.judges]
    names = [
        name
        for name in runs_scored_by_experts(store)
        if name not in pool.names
        and {judge.id for judge in pool.judges} <= {judge.id for judge in store.judges(name)}
        and scored_alike(store.run(name), pool.runs[0])
    ][:MOST_RUNS]
    with suppress(InputError):  # Another run's fault must not stop this one's figures.
        if names:
            return _from(pool, load_pool(store, sorted(names), ids), columns, criterion)
    return None


def _from(pool: Pool, other: Pool, columns: Sequence[str | None], criterion: str | None) -> EarlierWork | None:
    features, own = other.features(columns), set(_identities(pool, pool.features(columns)))
    # A score of one of this run's own outputs would make its held-out error look small.
    is_copy = np.array([identity in own for identity in _identities(other, features)])
    used = ~(is_copy | other.proved_zero | other.taught_tasks | np.isnan(features).all(axis=1))
    expert = labels_of(other, criterion).scores[used]
    if not (count := int((~np.isnan(expert)).sum())):
        return None
    codes = dict(zip(pool.task_names, pool.task.tolist(), strict=True))
    tasks = np.array([codes.get(name, -1 - code) for name, code in zip(other.task_names, other.task, strict=True)])
    note = ngettext(
        "{n} score from {runs} helps to fit the model; only the scores given here set the intervals.",
        "{n} scores from {runs} help to fit the model; only the scores given here set the intervals.",
        count,
        runs=listed(other.names),
    )
    return EarlierWork(EarlierScores(features[used], expert, np.array(other.systems)[used], tasks[used]), note)


def _identities(pool: Pool, features: Floats) -> list[tuple[str, object]]:
    """A cell with no text is known by the judge's scores of it."""
    rows = zip(pool.keys, features, strict=True)
    return [(key.task_id, pool.states[key].output_sha256 or row.tobytes()) for key, row in rows]
