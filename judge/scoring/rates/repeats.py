"""How reliably a product passes a task that it is given several times."""

from collections.abc import Sequence
from math import comb
from statistics import fmean
from typing import Any

from judge.scoring.rates.shares import bounds, by_task, passes
from judge.scoring.rules.metrics import GOOD_SCORE
from judge.workspace import Verdict


def pass_hat_k(tasks: Sequence[Sequence[bool]]) -> dict[int, float]:
    """The chance that k trials of a task all pass (Yao et al. 2024), for k up to the fewest trials of any task.

    >>> pass_hat_k([[True, True], [True, False]])
    {1: 0.75, 2: 0.5}
    """
    return {k: fmean(comb(sum(task), k) / comb(len(task), k) for task in tasks) for k in _ks(tasks)}


def pass_at_k(tasks: Sequence[Sequence[bool]]) -> dict[int, float]:
    """The chance that at least one of k trials passes (Chen et al. 2021)."""
    return {k: fmean(1 - comb(len(task) - sum(task), k) / comb(len(task), k) for task in tasks) for k in _ks(tasks)}


def reliability(verdicts: Sequence[Verdict], line: float = GOOD_SCORE) -> dict[str, Any]:
    """pass^k, pass@k and the tasks that flip. A trial without a score is left out, never counted as a failure."""
    results = {task: [passes(trial, line) for trial in trials] for task, trials in by_task(verdicts).items()}
    tasks = list(results.values())
    all_pass = pass_hat_k(tasks)
    return {
        "pass_hat_k": {str(k): value for k, value in all_pass.items()},
        "pass_hat_k_interval": {
            str(k): dict(zip(("low", "high"), bounds(value, len(tasks)), strict=True)) for k, value in all_pass.items()
        },
        "pass_at_k": {str(k): value for k, value in pass_at_k(tasks).items()},
        "flips": [
            {"task_id": task_id, "system": system, "passed": sum(trials), "n": len(trials)}
            for (system, task_id), trials in results.items()
            if 0 < sum(trials) < len(trials)
        ],
    }


def _ks(tasks: Sequence[Sequence[bool]]) -> range:
    return range(1, min(map(len, tasks), default=0) + 1)
