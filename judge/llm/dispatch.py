"""Where a job puts its requests: to the models, or, in a dry run, only to the count."""

import asyncio
import time
from abc import ABC, abstractmethod
from contextlib import closing, suppress
from dataclasses import replace

from judge.llm.call_locks import CallLocks
from judge.llm.calls import make_call
from judge.llm.endpoints import Endpoint, Session
from judge.llm.event_loop import LoopHooks
from judge.llm.models import Model
from judge.llm.requests import BadReply, Reply, Request, encode
from judge.llm.tokens import LIKELY_IMAGE_TOKENS, likely_tokens, prompt_tokens
from judge.llm.usage import Plan, Usage, total_cost

_GRACE_SECONDS = 2.0


class Dispatcher(LoopHooks, ABC):
    """The models of one command, and what the archive holds for them."""

    def __init__(self, models: dict[str, Model], session: Session) -> None:
        self.models = models
        self._archive = session.archive
        self._session = session
        self._endpoints = {name: Endpoint(model, session) for name, model in models.items()}
        self._keyed: tuple[Request, str] | None = None

    def key(self, request: Request) -> str:
        """A job may need the key just before it asks, so the last one is kept."""
        if not self._keyed or self._keyed[0] is not request:
            self._keyed = request, self.models[request.model].call_key(request)
        return self._keyed[1]

    def adaptations(self, model: str) -> list[str]:
        return self._endpoints[model].adaptations()

    @abstractmethod
    async def ask(self, request: Request) -> Reply:
        """The reply, or one with `error` set. Equal requests share one call."""

    def recall(self, subject: str) -> dict[str, int]:
        return self._archive.lessons(subject)

    def learn(self, subject: str, lessons: dict[str, int]) -> None:
        """Keep a few figures for later commands."""

    def _cached(self, key: str, request: Request) -> Reply | None:
        if reply := self._archive.cached(key):
            with suppress(BadReply):
                return replace(reply, cached=True, value=request.read(reply.text) if request.read else None)
        return None


class Planner(Dispatcher):
    def __init__(self, models: dict[str, Model], session: Session) -> None:
        super().__init__(models, session)
        self.plan = Plan()
        self._seen: set[str] = set()

    async def ask(self, request: Request) -> Reply:
        key, plan, endpoint = self.key(request), self.plan, self._endpoints[request.model]
        body = endpoint.dialect.body(request, request.messages, endpoint.dialect.token_limit(request))
        if preview := self._session.options.preview:
            preview(body)
        if (reply := self._cached(key, request)) or key in self._seen:
            plan.cached += 1
            return reply or Reply(key)
        self._seen.add(key)
        output_tokens = request.max_tokens // 3
        tokens = prompt_tokens(request.messages) + likely_tokens(encode(request.schema or "").decode())
        tokens += LIKELY_IMAGE_TOKENS * len(request.images)
        tariff = endpoint.model.tariff
        plan.calls += 1
        plan.input_tokens += tokens
        plan.output_tokens += output_tokens
        plan.cost_usd = total_cost(plan.cost_usd, tariff.cost(tokens, output_tokens) if tariff else None)
        plan.max_cost_usd = total_cost(plan.max_cost_usd, endpoint.most_cost(body, encode(body)))
        return Reply(key)


class LiveDispatcher(Dispatcher):
    def __init__(self, models: dict[str, Model], session: Session) -> None:
        super().__init__(models, session)
        self._under_way: dict[str, asyncio.Future[Reply]] = {}
        # Batches are too large for a lock a call, and are noted in the archive instead.
        self._claims = CallLocks(None if session.options.batch else self._archive.path.with_suffix(".sqlite-claims"))

    async def ask(self, request: Request) -> Reply:
        key, usage = self.key(request), self._session.usage
        if key in self._under_way:
            shared = await asyncio.shield(self._under_way[key])
            reply = shared if shared.error else self._cached(key, request)
        else:
            reply = self._cached(key, request)
        if reply is None:
            self._under_way[key] = outcome = asyncio.get_running_loop().create_future()
            try:
                reply = await self._call(key, request)
                outcome.set_result(reply)
            finally:
                self._under_way.pop(key, None)
                outcome.cancel()
        usage.cached += reply.cached
        usage.failed += reply.failure not in (None, "budget", "waiting", "too_long")
        usage.budget_spent |= reply.failure == "budget"
        return reply

    async def _call(self, key: str, request: Request) -> Reply:
        endpoint = self._endpoints[request.model]
        async with self._claims.on(key, endpoint.model.settings.timeout):
            return self._cached(key, request) or await make_call(endpoint, self._archive, key, request)

    def learn(self, subject: str, lessons: dict[str, int]) -> None:
        self._archive.learn(subject, lessons)

    def usage(self) -> Usage:
        usage = self._session.usage
        usage.adaptations = [note for name in self.models for note in self.adaptations(name)]
        return usage

    def tick(self) -> None:
        self._archive.flush()
        self._claims.release_finished()

    def last_job_started(self) -> None:
        self._session.all_asked.set()

    async def wind_down(self) -> None:
        """When a run stops for want of credit, the replies on their way have been paid for."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._session.stop and self._session.in_flight and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    async def release(self) -> None:
        with closing(self._claims):
            self._archive.flush()
        for endpoint in self._endpoints.values():
            await endpoint.close()
