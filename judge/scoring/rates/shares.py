"""Shares of cells, with intervals that count the repeats of one task as one piece of evidence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from judge.workspace import Verdict


@dataclass(frozen=True)
class Rate:
    """`count` of `n` cells, with a 95% interval."""

    count: int
    n: int
    value: float
    low: float
    high: float


def passes(verdict: Verdict, line: float) -> bool:
    return (verdict.final_score or 0) >= line


def by_task(verdicts: Iterable[Verdict]) -> dict[tuple[str, str], list[Verdict]]:
    """The trials that have a score, for each system's each task."""
    tasks = defaultdict(list)
    for verdict in verdicts:
        if verdict.final_score is not None:
            tasks[verdict.system, verdict.task_id].append(verdict)
    return tasks


def bounds(share: float, tasks: int) -> tuple[float, float]:
    """Wilson's interval as if each task were one trial: exact in form without repeats, and cautious with them."""
    from judge.stats import share_interval

    interval = share_interval(share * tasks, tasks)
    return interval.low, interval.high


def rate(verdicts: Sequence[Verdict], holds: Callable[[Verdict], bool]) -> Rate | None:
    """The share of the scored cells for which something holds; None where none is scored."""
    tasks = by_task(verdicts)
    cells = [cell for trials in tasks.values() for cell in trials]
    if not cells:
        return None
    count = sum(map(holds, cells))
    return Rate(count, len(cells), count / len(cells), *bounds(count / len(cells), len(tasks)))


def pass_fail_top(verdicts: Sequence[Verdict]) -> float | None:
    """The score of a pass where imported scores are only 0 and 1, or only 0 and 100."""
    scores = {verdict.final_score for verdict in verdicts} - {None, 0}
    return next((top for top in (1, 100) if scores <= {top}), None)
