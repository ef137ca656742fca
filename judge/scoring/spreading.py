"""Spread many small jobs over the other cores, in batches, while this process takes its share."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from judge.processes import Failure, Worker

Given = TypeVar("Given")
Made = TypeVar("Made")

BATCH = 32
# Starting a process costs as much as a few hundred jobs.
JOBS_FOR_A_WORKER = 400
# The process that makes the calls cannot keep up with more.
MOST_WORKERS = 4
_PATIENCE_SECONDS = 0.05


def workers_for(jobs: int, most: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(most or cores - 1, MOST_WORKERS, jobs // JOBS_FOR_A_WORKER)


def spread(
    function: Callable[[list[Given]], list[Made]], jobs: Iterable[Given], workers: int, is_busy: Callable[[], bool]
) -> Iterator[Made]:
    """The results in any order. `jobs` is read only as fast as they are taken. `function` must pickle.

    While this process `is_busy` with other work, it leaves the jobs to the workers. A batch whose worker fails is done
    here, and that worker gets no more.
    """
    waiting, everyone = iter(jobs), [Worker() for _ in range(workers)]
    # Each worker has a second batch waiting, so that it never stands idle until this process turns to it.
    idle, threads = everyone * 2, ThreadPoolExecutor(max(2 * workers, 1))
    running: dict[Future[list[Made] | Failure], tuple[Worker, list[Given]]] = {}
    try:
        while True:
            ready: list[Made] = []
            for future in [future for future in running if future.done()]:
                worker, batch = running.pop(future)
                if isinstance(result := future.result(), Failure):
                    worker.close()
                    ready += function(batch)
                else:
                    ready += result
                    idle.append(worker)
            while idle and len(batch := list(islice(waiting, BATCH))) == BATCH:
                worker = idle.pop()
                running[threads.submit(worker.run, function, batch)] = worker, batch
            if idle and batch:
                ready += function(batch)
            if ready:
                yield from ready
            elif is_busy() and wait(running, _PATIENCE_SECONDS, FIRST_COMPLETED).done:
                continue
            elif batch := list(islice(waiting, 1)):
                yield from function(batch)
            elif running:
                wait(running, 0.25, FIRST_COMPLETED)
            else:
                return
    finally:
        for worker in everyone:
            worker.close()
        threads.shutdown()
