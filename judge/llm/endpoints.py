"""Getting one completion from one model: throttle, budget, retries and adaptation."""

import asyncio
import re
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from judge.errors import InputError
from judge.llm.archives import Archive
from judge.llm.budgets import Budget
from judge.llm.dialects import ADAPTATIONS, Dialect
from judge.llm.models import Model
from judge.llm.options import ModelOptions
from judge.llm.requests import Message, Reply, Request, encode
from judge.llm.responses import SET_UP, Completion, Fault, Transport, read_completion
from judge.llm.retries import RetryPolicy
from judge.llm.throttles import Throttle
from judge.llm.tokens import likely_tokens, most_tokens, prompt_tokens
from judge.llm.truncation import TruncationDetector
from judge.llm.usage import Usage, total_cost
from judge.messages import _, joined, masked

if TYPE_CHECKING:
    from judge.llm.batches import BatchTransport


@dataclass
class Session:
    """What the endpoints of one command share."""

    options: ModelOptions
    archive: Archive
    budget: Budget | None
    places: asyncio.Semaphore | None = None  # the concurrency, over all the models
    usage: Usage = field(default_factory=Usage)
    all_asked: asyncio.Event = field(default_factory=asyncio.Event)
    in_flight: int = 0
    stop: InputError | None = None


@dataclass
class CallAttempt:
    """The last thing that was sent for a call, and the last thing that came back."""

    key: str
    request: Request
    messages: Sequence[Message]
    limit: int
    body: dict[str, Any] | None = None
    response: str = ""


class Endpoint:
    def __init__(self, model: Model, session: Session) -> None:
        self.model = model
        self._session = session
        self._subject = f"model {model.provider}/{model.wire_name} at {model.endpoint}"
        self._remembered = session.archive.lessons(self._subject)
        self.dialect = Dialect(model, dict(self._remembered))
        self.truncation = TruncationDetector()
        self._in_use = dict(self._remembered)
        self._changes_helped = self._answered = False
        batch = session.options.batch
        self._throttle = None if batch else Throttle(session.options.concurrency or 1)
        self._retry_policy = RetryPolicy(model.settings.retries, batch)

    @cached_property
    def _transport(self) -> Transport:
        """Made at the first call, so that a run which the cache answers needs neither a key nor the imports."""
        self.model.require_key()
        if self._session.options.batch:
            return self._batch_transport()
        if self.model.compatible and (batched := self._session.archive.batched()):
            from judge.llm.pending_batches import PendingBatchTransport

            return PendingBatchTransport(self._plain_transport(), self._batch_transport(), batched)
        return self._plain_transport()

    def _batch_transport(self) -> "BatchTransport":
        from judge.llm.batches import BatchTransport

        return BatchTransport(self.model, self._session.archive, self._session.all_asked)

    def _plain_transport(self) -> Transport:
        if self.model.compatible:
            from judge.llm.http_transport import HttpTransport

            return HttpTransport(self.model, self._session.options.concurrency or 1)
        from judge.llm.litellm_transport import LiteLlmTransport

        return LiteLlmTransport(self.model)

    async def close(self) -> None:
        if "_transport" in vars(self):
            await self._transport.close()

    def adaptations(self) -> list[str]:
        return [f"{self.model.name}: {ADAPTATIONS[n].format(v)}" for n, v in sorted(self._in_use.items())]

    def remember(self, raised_floor: bool) -> None:
        """Called after a usable reply. Changes outlive the command only once they have helped a call that failed."""
        self._in_use = self.dialect.in_use()
        if (self._changes_helped or raised_floor) and self.dialect.changes != self._remembered:
            self._remembered = dict(self.dialect.changes)
            self._session.archive.learn(self._subject, self._remembered)

    async def complete(self, attempt: CallAttempt) -> Reply:
        """A completion, or the `Fault` that ended the tries. Raises `InputError` where no call can succeed."""
        tries, again, adapted = self._retry_policy.start(), False, False
        while True:
            round_entered = await self._throttle.enter(again) if self._throttle else 0
            try:
                if reason := self._retry_policy.given_up:
                    raise Fault(
                        "unreachable",
                        _("{endpoint} was given up: {reason}", endpoint=self.model.endpoint, reason=reason),
                    )
                async with self._session.places or nullcontext():
                    changes, again = dict(self.dialect.changes), True
                    reply = await self._send(attempt)
                self._retry_policy.answered()
                self.dialect.accepted(attempt.body or {})
                self._answered = True
                self._changes_helped |= adapted
                if self._throttle:
                    self._throttle.answered()
                return reply
            except Fault as fault:
                if fault.kind in SET_UP:
                    raise self._stop(fault) from None
                if fault.kind in ("rejected", "server") and self._adapts(fault, attempt, changes):
                    adapted = True
                    continue
                self._changes_helped |= adapted and fault.kind == "too_long"
                if fault.kind == "rejected" and self._blames_a_parameter(fault):
                    raise self._stop(fault) from None
                if fault.kind in ("rejected", "filtered", "too_long") or self._retry_policy.given_up:
                    raise
                if (pause := self._retry_policy.pause(fault, tries)) is None:
                    raise
                if self._throttle and (fault.kind == "limited" or fault.wait):
                    self._throttle.limited(round_entered, pause)
            finally:
                if self._throttle:
                    self._throttle.leave()
            self._session.usage.retries += 1
            await asyncio.sleep(pause)

    def _adapts(self, fault: Fault, attempt: CallAttempt, changes_when_sent: dict[str, int]) -> bool:
        if fault.kind == "server" and "support" not in str(fault).lower():
            return False
        changed_since = self.dialect.changes != changes_when_sent
        return changed_since or self.dialect.adapt(str(fault), attempt.request, attempt.body or {})

    def _blames_a_parameter(self, fault: Fault) -> bool:
        """Every call would be refused alike, and a tested model would get the zeros for it."""
        named = set(re.findall(r"\w+", str(fault)))
        return not self._answered and not named.isdisjoint(self.model.settings.parameters)

    def _stop(self, fault: Fault) -> InputError:
        model = self.model
        cure = _setup_advice(fault, model)
        self._session.stop = self._session.stop or InputError(
            masked(joined(": ", [model.name, cure]), model.without_key)
        )
        return self._session.stop

    def most_cost(self, body: dict[str, Any], data: bytes) -> float | None:
        limit = body.get("max_tokens") or body.get("max_completion_tokens") or self.model.output_ceiling
        return self.model.tariff.most(most_tokens(body, data), limit) if self.model.tariff and limit else None

    async def _send(self, attempt: CallAttempt) -> Reply:
        session, transport = self._session, self._transport
        body = self.dialect.body(attempt.request, attempt.messages, attempt.limit)
        data, held, charge, reply = encode(body), 0.0, 0.0, None
        if session.budget:
            if (most := self.most_cost(body, data)) is None:
                raise InputError(f"{self.model.name}: it takes no token limit, so a budget cannot be kept. Go without.")
            held = await session.budget.reserve(most)
        job_id = session.options.job_id
        charge_row = session.archive.add_charge(job_id, held) if job_id else None
        session.in_flight += 1
        try:
            if session.stop:
                raise session.stop
            attempt.body, attempt.response = body, ""
            started = time.monotonic()
            response = await transport.send(attempt.key, data)
            attempt.response = self.model.without_key(response.body)
            completion = read_completion(response._replace(body=attempt.response))
            reply = self._reply(attempt, body, completion, time.monotonic() - started)
            charge = reply.cost_usd if reply.cost_usd is not None and reply.tokens_counted else held
        except Fault as fault:
            if session.budget and fault.kind in ("lost", "late"):
                charge = held if fault.kind == "late" else session.budget.estimate_dropped(held)
            raise
        except InputError as error:
            session.stop = session.stop or error
            raise
        finally:
            session.in_flight -= 1
            if session.budget:
                session.budget.settle(held, charge, answered=reply is not None)
            if charge_row:
                session.archive.settle_charge(charge_row, charge, reply)
        usage = session.usage
        usage.calls += 1
        usage.input_tokens += reply.input_tokens
        usage.output_tokens += reply.output_tokens
        usage.cost_usd = total_cost(usage.cost_usd, reply.cost_usd)
        return reply

    def _reply(self, attempt: CallAttempt, body: dict[str, Any], completion: Completion, latency: float) -> Reply:
        tokens_in = completion.input_tokens or prompt_tokens(body["messages"])
        ran_out = completion.finish_reason == "length"
        tokens_out = completion.output_tokens or (attempt.limit if ran_out else likely_tokens(completion.text))
        cost = None
        if tariff := self.model.tariff:
            cost = tariff.cost(tokens_in, tokens_out, completion.cached_tokens, completion.written_tokens)
        return Reply(
            attempt.key,
            completion.text,
            finish_reason=completion.finish_reason,
            input_tokens=tokens_in,
            output_tokens=tokens_out,
            cost_usd=cost,
            latency=latency,
            tokens_counted=bool(completion.input_tokens),
        )


def _setup_advice(fault: Fault, model: Model) -> str:
    said = {"endpoint": model.endpoint, "fault": fault, "variable": model.key_variable}
    if fault.kind == "key" and model.redirected:
        return _(
            "{endpoint} wants a key ({fault}), and the model's key and headers go only to its `base_url` in "
            "judge.toml. Change that address, or leave out --base-url.",
            **said,
        )
    return {
        "key": _("the key was refused by {endpoint} ({fault}). Check {variable}.", **said),
        "credit": _(
            "the account at {endpoint} has no credit, or is at its spending limit ({fault}). Add credit or "
            "raise the limit, and run the command again.",
            **said,
        ),
        "region": _("{endpoint} does not serve your country or region ({fault}). Use a provider that does.", **said),
        "rejected": _(
            "{endpoint} refuses one of the model's `parameters` ({fault}). Correct it in judge.toml.", **said
        ),
        "model": _(
            "{endpoint} knows no such model ({fault}). Check the name, which is PROVIDER/MODEL as in "
            "openai/gpt-5.4, and the base URL, which usually ends in /v1.",
            **said,
        ),
    }[fault.kind]
