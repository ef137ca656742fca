"""The one way in which models are called: with a cache, a budget and bounded retries."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing
from pathlib import Path

from judge.llm.archives import Archive
from judge.llm.budgets import Budget
from judge.llm.dispatch import Dispatcher, LiveDispatcher, Planner
from judge.llm.endpoints import Session
from judge.llm.event_loop import Job, JobRunner, Result
from judge.llm.file_dispatch import FileDispatcher
from judge.llm.models import resolve
from judge.llm.options import ModelOptions
from judge.llm.requests import Reply, Request
from judge.llm.usage import Plan, Usage
from judge.workspace import Settings

_JOBS_AHEAD_PER_PLACE = 8
_LEAST_JOBS_AHEAD = 64


class Client:
    """Calls the models of `options` for the workspace at `root`. One budget covers all that a client is asked."""

    def __init__(self, options: ModelOptions, root: Path, settings: Settings) -> None:
        self.options = options.with_defaults(settings)
        self.models = {name: resolve(name, self.options, settings) for name in self.options.models}
        self._root = root
        self._spent = 0.0

    def complete(self, jobs: Iterable[tuple[Job, Request]], on_done: Callable[[Job, Reply], None]) -> Usage:
        """Put each request, and hand its reply to `on_done` with the label that it came with, in any order."""
        return self.run(jobs, lambda dispatcher, job: dispatcher.ask(job[1]), lambda job, reply: on_done(job[0], reply))

    def run(
        self,
        jobs: Iterable[Job],
        work: Callable[[Dispatcher, Job], Awaitable[Result]],
        on_done: Callable[[Job, Result], None],
    ) -> Usage:
        """For jobs of several calls. `jobs` is read lazily; it and `on_done` run on this thread."""
        options = self.options
        window = (
            math.inf if options.batch else max(_JOBS_AHEAD_PER_PLACE * (options.concurrency or 1), _LEAST_JOBS_AHEAD)
        )
        budget = None if options.budget is None else Budget(options.budget, self._spent, options.batch)
        with closing(Archive(self._root)) as archive:
            places = None if options.batch else asyncio.Semaphore(options.concurrency or 1)
            session = Session(options, archive, budget, places)
            files = options.files
            caller = FileDispatcher(self.models, session, files) if files else LiveDispatcher(self.models, session)
            JobRunner[Job, Result](lambda job: work(caller, job), caller).run(jobs, on_done, window)
        usage = caller.usage()
        if budget:
            usage.charged_usd, self._spent = budget.spent - self._spent, budget.spent
        return usage

    def rehearse(self, jobs: Iterable[Job], work: Callable[[Dispatcher, Job], Awaitable[object]]) -> Plan:
        """What `run` would spend. A request that the cache cannot answer gets a reply with no text and no value."""
        with closing(Archive(self._root, create=False)) as archive:
            planner = Planner(self.models, Session(self.options, archive, None))
            JobRunner[Job, object](lambda job: work(planner, job), planner).run(
                jobs, lambda *_: None, _LEAST_JOBS_AHEAD
            )
        return planner.plan
