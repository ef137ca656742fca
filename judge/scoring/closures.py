"""Close the modules that a product has proved unable to do."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from judge.errors import listed
from judge.messages import _
from judge.scoring.rules.closures import Attempt, find_closures
from judge.scoring.verdicts import closed
from judge.workspace import CellKey, Closure, Rubric, Verdict

# What an operator recorded of a cell: the cause, and the product's own words.
Told = Mapping[CellKey, tuple[str | None, str | None]]


def close_modules(
    verdicts: Iterable[Verdict],
    told: Told,
    rubrics: Iterable[Rubric],
    unsure: Callable[[], set[tuple[str, str]]],
) -> tuple[list[Closure], list[Verdict]]:
    """Each system's closures, and the zeros that they give to its cells that were not run.

    `unsure` gives each system and module in which a cell that was left out of this scoring may be a success.
    """
    if not told:
        return [], []
    by_hash, by_system = {rubric.sha256: rubric for rubric in rubrics}, defaultdict(list)
    for verdict in verdicts:
        by_system[verdict.system].append(verdict)

    def attempt(verdict: Verdict) -> Attempt:
        rubric, (cause, quote) = by_hash.get(verdict.rubric_sha256 or ""), told.get(verdict.key, (None, None))
        close_after = rubric.close_module_after if rubric and not verdict.outcome else None
        return Attempt(verdict.task_id, verdict.module, verdict.status, verdict.final_score, cause, quote, close_after)

    found = [(system, each) for system, own in by_system.items() for each in find_closures([*map(attempt, own)])]
    still_open, closures, zeros = unsure() if found else set(), [], []
    for system, closure in found:
        if (system, closure.module) not in still_open:
            closures.append(closure)
            words = {"module": closure.module, "tasks": listed(closure.tasks), "cause": closure.cause}
            reason, tasks = _("{module} closed after {tasks} failed: {cause}", **words), set(closure.closed)
            zeros += [
                closed(verdict, reason, by_hash[verdict.rubric_sha256])
                for verdict in by_system[system]
                if verdict.task_id in tasks and verdict.status == "missing" and verdict.rubric_sha256 in by_hash
            ]
    return closures, zeros
