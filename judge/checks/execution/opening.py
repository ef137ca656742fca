"""Choose where checks run."""

from contextlib import AbstractContextManager, closing

from judge.checks.execution.executors import Executor, LocalExecutor
from judge.workspace import Limits


def open_executor(limits: Limits, scheduler: str | None = None) -> AbstractContextManager[Executor]:
    if scheduler is None:
        return closing(LocalExecutor(limits))
    from judge.checks.execution.cluster import DaskExecutor

    return closing(DaskExecutor(limits, scheduler))
