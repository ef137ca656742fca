"""OpenAI's Batch API behind the same `send` as a plain call: requests wait, go in files, and come back in any order."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import openai
from openai.types import Batch

from judge.errors import InputError
from judge.llm import retries
from judge.llm.archives import Archive
from judge.llm.batch_lines import call_line, read_results
from judge.llm.models import Model
from judge.llm.network import proxy_for, trusted_certificates
from judge.llm.responses import SET_UP, Fault, Response, fault_in
from judge.messages import _

MOST_REQUESTS = 50_000
MOST_BYTES = 200_000_000
FIRST_POLL = 0.25
LONGEST_POLL = 60.0
_QUIET_SECONDS = 0.05
_TRIES = 10
_BATCHES_SEARCHED = 1000
_ENDED = ("completed", "failed", "expired", "cancelled")

Value = TypeVar("Value")
Lines = dict[str, bytes]
log = logging.getLogger("judge")


class BatchTransport:
    """Each batch is noted in the archive before it is made, so a later command picks it up instead of paying again."""

    def __init__(self, model: Model, archive: Archive, all_asked: asyncio.Event) -> None:
        self._model = model
        self._archive = archive
        self._all_asked = all_asked
        self._api = openai.AsyncOpenAI(
            base_url=model.url,
            api_key=model.api_key or "none",
            timeout=model.settings.timeout,
            max_retries=0,
            default_headers=model.headers,
            http_client=openai.DefaultAsyncHttpxClient(
                proxy=proxy_for(model.url), verify=trusted_certificates(), trust_env=False
            ),
        )
        # Left to itself, the SDK sends the account's IDs from the environment to any address.
        self._api.organization = model.headers.get("openai-organization")
        self._api.project = model.headers.get("openai-project")
        self._queued: Lines = {}
        self._waiting: dict[str, asyncio.Future[Response]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()

    async def send(self, key: str, body: bytes) -> Response:
        if not self._queued:
            self._spawn(self._dispatch())
        self._queued[key] = call_line(key, body)
        self._waiting[key] = result = asyncio.get_running_loop().create_future()
        return await result

    async def close(self) -> None:
        await self._api.close()

    async def paid_results(self, file_id: str, batch_id: str | None) -> dict[str, Response]:
        """What an earlier command's batch has answered, for a command that does not wait for batches."""
        try:
            if not (made := batch_id or await self._made_from(file_id)):
                return {}
            batch = await self._call(lambda: self._api.batches.retrieve(made))
            if batch.status not in _ENDED:
                raise InputError(
                    f"{self._model.name}: batch {made}, sent earlier, holds some of these calls and has not ended, "
                    "so they would be paid for twice. Add --batch to wait for it, or cancel it at the provider first."
                )
            return _paid(await self._outcomes(batch))
        except Fault as fault:
            if fault.kind != "model":
                raise
            return {}

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                for key in list(self._waiting):
                    self._answer(key, error)

        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(finished)

    def _answer(self, key: str, outcome: Response | Exception) -> None:
        result = self._waiting.pop(key, None)
        if result and not result.done():
            if isinstance(outcome, Response):
                result.set_result(outcome)
            else:
                result.set_exception(outcome)

    async def _dispatch(self) -> None:
        """Wait until nobody has more to ask, then send what is new and follow what an earlier command sent."""
        await self._all_asked.wait()
        count = 0
        while count != len(self._queued):
            count = len(self._queued)
            await asyncio.sleep(_QUIET_SECONDS)
        queued, self._queued = self._queued, {}
        batched = self._archive.batched()
        by_batch: dict[tuple[str, str | None] | None, Lines] = {}
        for key, line in queued.items():
            by_batch.setdefault(batched.get(key), {})[key] = line
        for sent, lines in by_batch.items():
            if sent:
                self._spawn(self._resume(lines, *sent))
            else:
                for part in _files(lines):
                    self._spawn(self._submit(part))

    async def _resume(self, lines: Lines, file_id: str, batch_id: str | None) -> None:
        if batch_id := batch_id or await self._made_from(file_id):
            log.warning("Waiting for batch %s, which was sent earlier.", batch_id)
            await self._follow(lines, file_id, batch_id, resumed=True)
        else:
            await self._submit(lines)

    async def _submit(self, lines: Lines, in_turn: bool = False) -> None:
        try:
            upload = await self._call(
                lambda: self._api.files.create(file=("calls.jsonl", b"".join(lines.values())), purpose="batch")
            )
        except Fault as fault:
            if fault.kind != "model":
                raise
            raise InputError(f"{self._model.endpoint} has no Batch API. Leave out --batch.") from None
        self._archive.note_batch(lines, upload.id, None)
        tried = False

        async def create() -> str:
            nonlocal tried
            # A request whose answer was lost may have made the batch all the same.
            if tried and (made := await self._made_from(upload.id)):
                return made
            tried = True
            batch = await self._api.batches.create(
                input_file_id=upload.id, endpoint="/v1/chat/completions", completion_window="24h"
            )
            return batch.id

        batch_id = await self._call(create)
        self._archive.note_batch(lines, upload.id, batch_id)
        log.warning("Sent batch %s with %d calls. If you stop, the same command picks it up.", batch_id, len(lines))
        await self._follow(lines, upload.id, batch_id, in_turn=in_turn)

    async def _made_from(self, file_id: str) -> str | None:
        async def search() -> str | None:
            seen = 0
            async for batch in self._api.batches.list(limit=100):
                if batch.input_file_id == file_id:
                    return batch.id
                if (seen := seen + 1) == _BATCHES_SEARCHED:
                    break
            return None

        return await self._call(search)

    async def _follow(
        self, lines: Lines, file_id: str, batch_id: str, resumed: bool = False, in_turn: bool = False
    ) -> None:
        try:
            batch = await self._ended(batch_id)
            outcomes = await self._outcomes(batch)
        except Fault as fault:
            if not (resumed and fault.kind == "model"):
                raise
            # HTTP 404: the provider keeps results only for so long.
            return await self._submit(lines)
        said = json.dumps([error.to_dict() for error in (batch.errors and batch.errors.data) or []])
        if batch.status == "failed" and "token_limit_exceeded" in said and len(lines) > 1:
            return await self._in_halves(lines, in_turn)
        if batch.status == "failed" and not resumed:
            absent = fault_in(Response(400, _("batch {batch_id} failed: {said}", batch_id=batch_id, said=said)))
        else:
            cancelled = batch.status == "cancelled" and not resumed
            absent = Fault(
                "rejected" if cancelled else "server",
                _("batch {batch_id} {status} without this call", batch_id=batch_id, status=batch.status),
            )
        # A paid result stays noted until its reply is written; a failure must not be fetched a second time.
        self._archive.forget_batch(lines.keys() - _paid(outcomes).keys(), file_id)
        for key in lines:
            self._answer(key, outcomes.get(key) or Fault(absent.kind, str(absent), unasked=True))

    async def _in_halves(self, lines: Lines, in_turn: bool) -> None:
        """An account may have only so many tokens in the queue, so smaller batches go one after another."""
        items = list(lines.items())
        async with asyncio.Lock() if in_turn else self._one_at_a_time:
            for half in (items[: len(items) // 2], items[len(items) // 2 :]):
                await self._submit(dict(half), in_turn=True)

    async def _ended(self, batch_id: str) -> Batch:
        pause = FIRST_POLL
        while (batch := await self._call(lambda: self._api.batches.retrieve(batch_id))).status not in _ENDED:
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, LONGEST_POLL)
        return batch

    async def _outcomes(self, batch: Batch) -> dict[str, Response]:
        outcomes: dict[str, Response] = {}
        for file_id in filter(None, (batch.error_file_id, batch.output_file_id)):
            content = await self._call(partial(self._api.files.content, file_id))
            # A line that cannot be read is passed over, and its call counts as not made.
            outcomes.update(read_results(Path(file_id), content.content.decode(errors="replace"))[0])
        return outcomes

    async def _call(self, request: Callable[[], Awaitable[Value]]) -> Value:
        """One call to the Batch API itself. If it stays out of reach, the command ends and can be run again."""
        for tries in range(_TRIES):
            try:
                return await request()
            except openai.APIStatusError as error:
                response = error.response
                fault = fault_in(
                    Response(response.status_code, self._model.without_key(response.text), response.headers)
                )
                if fault.kind in SET_UP:
                    raise Fault(fault.kind, _("from its Batch API, {fault}", fault=fault)) from None
                if fault.kind in ("rejected", "filtered", "too_long"):
                    break
            except openai.APIError as error:
                fault = Fault("lost", error.message)
            pause = min(retries.FIRST_PAUSE * 2**tries, retries.LONGEST_PAUSE)
            await asyncio.sleep(min(fault.wait or pause, retries.LONGEST_RETRY_AFTER))
        raise InputError(
            f"{self._model.name}: the Batch API at {self._model.endpoint} failed ({fault}). "
            "Run the command again: it picks up the batches already sent."
        )


def _paid(outcomes: dict[str, Response]) -> dict[str, Response]:
    return {key: outcome for key, outcome in outcomes.items() if outcome.status == 200 and '"choices"' in outcome.body}


def _files(lines: Lines) -> Iterator[Lines]:
    part: Lines = {}
    size = 0
    for key, line in lines.items():
        if part and (len(part) == MOST_REQUESTS or size + len(line) > MOST_BYTES):
            yield part
            part, size = {}, 0
        part[key] = line
        size += len(line)
    yield part
