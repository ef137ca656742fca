"""Running coroutines for a plain caller: jobs are drawn and results handed back on the caller's own thread."""

import asyncio
import queue
import threading
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class LoopHooks:
    """Callbacks that a `JobRunner` makes on its event loop."""

    def tick(self) -> None:
        """Called four times a second."""

    def last_job_started(self) -> None:
        """Called when the jobs have run out."""

    async def wind_down(self) -> None:
        """Called before unfinished work is cancelled."""

    async def release(self) -> None:
        """Called after it."""


class JobRunner(Generic[Job, Result]):
    """The event loop has a thread of its own, so a caller slow to give a job or take a result stalls no call."""

    def __init__(self, work: Callable[[Job], Awaitable[Result]], hooks: LoopHooks) -> None:
        self._work = work
        self._hooks = hooks
        self._loop = asyncio.new_event_loop()
        self._over = asyncio.Event()
        self._results: queue.SimpleQueue[tuple[Job, Result] | None] = queue.SimpleQueue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._error: BaseException | None = None

    def run(self, jobs: Iterable[Job], on_done: Callable[[Job, Result], None], window: float) -> None:
        """At most `window` jobs are drawn ahead of their results."""
        thread = threading.Thread(target=self._serve, name="judge-calls", daemon=True)
        thread.start()
        try:
            open_jobs = 0
            for job in jobs:
                self._loop.call_soon_threadsafe(self._start, job)
                open_jobs += 1
                while open_jobs >= window or not self._results.empty():
                    on_done(*self._next_result())
                    open_jobs -= 1
            self._loop.call_soon_threadsafe(self._hooks.last_job_started)
            for _ in range(open_jobs):
                on_done(*self._next_result())
        finally:
            self._loop.call_soon_threadsafe(self._over.set)
            thread.join()
            self._loop.close()
        if self._error:
            raise self._error

    def _next_result(self) -> tuple[Job, Result]:
        while True:
            try:
                # On Windows a wait with no time limit does not notice Ctrl-C.
                result = self._results.get(timeout=0.25)
            except queue.Empty:
                continue
            if result is None:
                raise self._error or RuntimeError("the calls ended early")
            return result

    def _serve(self) -> None:
        try:
            self._loop.run_until_complete(self._main())
        except BaseException as error:
            self._error = self._error or error
        self._results.put(None)

    async def _main(self) -> None:
        try:
            while not self._over.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._over.wait(), 0.25)
                self._hooks.tick()
            await self._hooks.wind_down()
        finally:
            leftovers = asyncio.all_tasks() - {asyncio.current_task()}
            for task in leftovers:
                task.cancel()
            await asyncio.gather(*leftovers, return_exceptions=True)
            await self._hooks.release()

    def _fail(self, error: BaseException) -> None:
        self._error = self._error or error
        self._over.set()

    def _start(self, job: Job) -> None:
        if not self._over.is_set():
            task = self._loop.create_task(self._do(job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _do(self, job: Job) -> None:
        try:
            self._results.put((job, await self._work(job)))
        except Exception as error:
            self._fail(error)
