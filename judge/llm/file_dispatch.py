"""Answer calls from a file of replies, by the same steps as live ones, and list the calls that are still open.

A call that takes several rounds is replayed from its first reply in each. Its attempts therefore depend on nothing
but its own replies, and an attempt's ID can be the hash of what is sent.
"""

import hashlib
import json
from dataclasses import replace
from typing import Any, cast

from judge.llm.archives import Archive
from judge.llm.budgets import BudgetSpent
from judge.llm.call_files import CallFiles
from judge.llm.calls import make_call
from judge.llm.dispatch import LiveDispatcher
from judge.llm.endpoints import Endpoint, Session
from judge.llm.models import Model
from judge.llm.requests import Reply, Request
from judge.llm.responses import Fault, Response, read_completion
from judge.messages import _

_PASSING = ("limited", "server", "lost", "late")


class _Unanswered(Exception):
    pass


class _Replay:
    """The transport of one call. `earlier` holds the replies of its earlier rounds, and gains this round's."""

    def __init__(self, files: CallFiles, earlier: dict[str, Response]) -> None:
        self._files = files
        self.replies = dict(earlier)
        self._earlier = earlier
        self.is_repeat = False

    async def send(self, key: str, body: bytes) -> Response:
        call_id = hashlib.sha256(key.encode() + body).hexdigest()[:32]
        if response := self._files.replies.get(call_id):
            self._files.used.add(call_id)
            if not _is_passing(response):
                self.replies[call_id] = response
        if call_id not in self.replies:
            raise _Unanswered(call_id, body)
        self.is_repeat = self.replies[call_id][:2] == self._earlier.get(call_id, ())[:2]
        return self.replies[call_id]

    async def close(self) -> None:
        pass


class _ReplayedEndpoint(Endpoint):
    def __init__(self, model: Model, session: Session, replay: _Replay) -> None:
        super().__init__(model, session)
        self._transport = replay

    def remember(self, raised_floor: bool) -> None:
        """A lesson would change the other calls, whose replies may be on their way."""


class _NewAttempts:
    """The archive, as one replayed call writes to it: a failed attempt of an earlier round is there already."""

    def __init__(self, archive: Archive, replay: _Replay) -> None:
        self._archive, self._replay = archive, replay

    def record(self, *attempt: Any) -> None:
        if attempt[-1] is None or not self._replay.is_repeat:
            self._archive.record(*attempt)


class FileDispatcher(LiveDispatcher):
    """Replies are paid for already, so the budget bounds only the calls that are written, each at its dearest."""

    def __init__(self, models: dict[str, Model], session: Session, files: CallFiles) -> None:
        super().__init__(models, replace(session, budget=None))
        self._files, self._budget = files, session.budget
        self._open: dict[str, Reply] = {}

    async def _call(self, key: str, request: Request) -> Reply:
        if key in self._open:
            return self._open[key]
        model = self.models[request.model]
        earlier = self._archive.round_replies(key)
        replay = _Replay(self._files, earlier)
        endpoint = _ReplayedEndpoint(model, self._session, replay)
        try:
            reply = await make_call(endpoint, cast(Archive, _NewAttempts(self._archive, replay)), key, request)
        except _Unanswered as unanswered:
            reply = self._open[key] = await self._leave_open(endpoint, key, request, *unanswered.args)
        # A call that has failed for good starts afresh in the next command, as a live one does.
        kept = replay.replies if reply.failure in ("waiting", "budget", "too_long") else {}
        if kept != earlier:
            self._archive.keep_round_replies(key, kept)
        return reply

    async def _leave_open(self, endpoint: Endpoint, key: str, request: Request, call_id: str, body: bytes) -> Reply:
        if self._budget and self._files.calls_out:
            most = endpoint.most_cost(json.loads(body), body) or 0.0
            try:
                held = await self._budget.reserve(most)
            except BudgetSpent as spent:
                return Reply(key, error=str(spent), failure="budget")
            self._budget.settle(held, most, answered=False)
        self._files.add_call(request.model, call_id, body)
        return Reply(key, error=_("a call waits for its reply; give it with --replies"), failure="waiting")


def _is_passing(response: Response) -> bool:
    """A live call would be tried again, so this one is asked again."""
    try:
        read_completion(response)
    except Fault as fault:
        return fault.kind in _PASSING
    return False
