"""Plain calls, where an earlier command with --batch has left batches behind."""

import asyncio

from judge.llm.batches import BatchTransport
from judge.llm.responses import Response, Transport

Sent = tuple[str, str | None]


class PendingBatchTransport:
    """A call that a batch has answered is taken from it, and only the rest go out."""

    def __init__(self, plain: Transport, batches: BatchTransport, batched: dict[str, Sent]) -> None:
        self._plain = plain
        self._batches = batches
        self._batched = batched
        self._results: dict[Sent, asyncio.Future[dict[str, Response]]] = {}

    async def send(self, key: str, body: bytes) -> Response:
        if sent := self._batched.pop(key, None):
            if sent not in self._results:
                self._results[sent] = asyncio.ensure_future(self._batches.paid_results(*sent))
            if response := (await self._results[sent]).pop(key, None):
                return response
        return await self._plain.send(key, body)

    async def close(self) -> None:
        await self._plain.close()
        await self._batches.close()
