"""The one seam through which checks are spread: local processes, or a Dask cluster."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Protocol, TypeVar

from judge.messages import _
from judge.processes import Failure, Worker
from judge.workspace import Limits

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_WORKERS = 16
_SETTINGS = {"time": "cell_seconds", "memory": "cell_memory_mb"}


class Executor(Protocol):
    def map(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[int, Result | Failure]]:
        """Each job's index and result, as they finish. `function` must be importable."""

    def close(self) -> None: ...


class LocalExecutor:
    """Processes start when there is work for them, and serve every later `map`."""

    def __init__(self, limits: Limits) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._limits = limits
        self._threads = ThreadPoolExecutor(limits.workers or min(cores, MOST_WORKERS))
        self._workers: dict[int, Worker] = {}

    def map(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[int, Result | Failure]]:
        def run(job: Job) -> Result | Failure:
            return run_limited(self._workers, function, job, self._limits)

        pending = {self._threads.submit(run, job): index for index, job in enumerate(jobs)}
        for future in as_completed(pending):
            yield pending.pop(future), future.result()

    def run(self, function: Callable[[Job], Result], job: Job) -> Result | Failure:
        return next(self.map(function, [job]))[1]

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._workers.values()):
            worker.close()


def run_limited(
    workers: dict[int, Worker], function: Callable[[Job], Result], job: Job, limits: Limits
) -> Result | Failure:
    """Run a job in this thread's worker, under the limits of one cell."""
    worker = workers.setdefault(threading.get_ident(), Worker())
    result = worker.run(function, job, seconds=limits.cell_seconds, memory_mb=limits.cell_memory_mb)
    if isinstance(result, Failure) and result.kind in _SETTINGS:
        return Failure(
            result.kind,
            _("{reason} (`{settings}` in judge.toml)", reason=result.reason, settings=_SETTINGS[result.kind]),
        )
    return result
