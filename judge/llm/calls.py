"""One call from question to usable reply: asking again, with a bound, until the reply can be read."""

import re
from dataclasses import replace

from judge.llm.archives import Archive
from judge.llm.budgets import BudgetSpent
from judge.llm.dialects import with_remark
from judge.llm.endpoints import CallAttempt, Endpoint
from judge.llm.requests import BadReply, FailureKind, Reply, Request
from judge.llm.responses import Fault
from judge.llm.tokens import prompt_tokens
from judge.llm.truncation import SLACK, Loss, lengthened
from judge.llm.unions import with_nulls
from judge.messages import _, joined, masked, message_of

MOST_ASKS = 3
_MOST_RAISES = 2
_PROBE_TOKENS = 16
_SHORTEST_ANSWER = 256
_SMALLEST_WINDOW = 1000
_FAILURES: dict[str, FailureKind] = {"lost": "lost", "late": "lost", "rejected": "rejected"}


async def make_call(endpoint: Endpoint, archive: Archive, key: str, request: Request) -> Reply:
    model = endpoint.model
    attempt = CallAttempt(key, request, request.messages, endpoint.dialect.token_limit(request))
    asks = raises = 0
    needs_higher_limit = lowered = False

    def failed(kind: FailureKind, error: str, fits: float | None = None) -> Reply:
        return Reply(key, error=masked(joined(": ", [model.name, error]), model.without_key), failure=kind, fits=fits)

    while True:
        attempt.body = None
        try:
            reply = await endpoint.complete(attempt)
            loss = await _prompt_loss(endpoint, archive, attempt, reply)
        except BudgetSpent as spent:
            return Reply(key, error=message_of(spent), failure="budget")
        except Fault as fault:
            if attempt.body:
                archive.record(model, attempt.body, attempt.response, Reply(key), model.without_key(str(fault)))
            if fault.kind != "too_long":
                return failed(
                    "unreachable" if fault.unasked else _FAILURES.get(fault.kind, "failed"), message_of(fault)
                )
            if not (limit := _lower_limit(fault, attempt)):
                return failed("too_long", message_of(fault), fault.fits)
            attempt.limit, lowered = limit, True
            continue
        assert attempt.body is not None

        if loss:
            sent = prompt_tokens(attempt.messages)
            problem = _(
                "the server read only {input_tokens} tokens of a longer prompt; give it a larger context window "
                "(in Ollama, OLLAMA_CONTEXT_LENGTH)",
                input_tokens=reply.input_tokens,
            )
            archive.record(model, attempt.body, attempt.response, reply, problem)
            # A judge can read the work in parts, unless images fill the window. A tested model is not to blame.
            parts_help = request.read and (loss == "cut" or sent > reply.input_tokens / 2)
            return failed("too_long" if parts_help else "cut", problem, min(reply.input_tokens / sent, 0.8))
        if request.schema and not endpoint.dialect.takes_unions:
            reply = replace(reply, text=with_nulls(reply.text, request.schema))
        try:
            value = _read(request, reply)
        except BadReply as bad:
            problem = message_of(bad)
            archive.record(model, attempt.body, attempt.response, reply, problem)
        else:
            archive.record(model, attempt.body, attempt.response, reply, None)
            if needs_higher_limit:
                endpoint.dialect.raise_floor(attempt.limit)
            endpoint.remember(needs_higher_limit)
            return replace(reply, value=value)

        # A count well past the limit is hidden reasoning, which the limit did not stop.
        if reply.finish_reason == "length" or 0 <= reply.output_tokens - attempt.limit <= SLACK:
            at_ceiling = attempt.limit >= endpoint.dialect.ceiling
            # The limit is raised once first, since some servers leave reasoning out of their count.
            if lowered or ((raises or at_ceiling) and _filled_window(reply, attempt.limit)):
                return failed("too_long", _("the prompt leaves no room in the context for a whole reply"))
            if raises == _MOST_RAISES or at_ceiling:
                cure = _("set a higher max_output_tokens for the model in judge.toml")
                return failed(
                    "unreadable",
                    _("the reply did not end within {limit} tokens; {cure}", limit=attempt.limit, cure=cure),
                )
            raises, needs_higher_limit = raises + 1, not _opens_with_answer(reply)
            attempt.limit = min(attempt.limit * 4, endpoint.dialect.ceiling)
            continue
        asks += 1
        if asks == MOST_ASKS:
            return failed(
                "unreadable", _("no usable reply in {most_asks} asks: {problem}", most_asks=MOST_ASKS, problem=problem)
            )
        # The count changes the prompt, without which a model at temperature 0 would repeat itself.
        remark = f"Reply number {asks} to this could not be used: {problem}. Answer again, in full."
        attempt.messages = with_remark(request.messages, remark)


def _lower_limit(overflow: Fault, attempt: CallAttempt) -> int | None:
    """Some servers count the whole token limit against the context, and so refuse a prompt that fits."""
    request, prompt = attempt.request, prompt_tokens(attempt.messages)
    least = request.max_tokens if request.read else _SHORTEST_ANSWER
    may_fit = overflow.fits is None or overflow.fits * (prompt + attempt.limit) > prompt + least
    if may_fit and attempt.limit > least and re.search(rf"\b{attempt.limit}\b", str(overflow)):
        return max(attempt.limit // 2, least)
    return None


def _read(request: Request, reply: Reply) -> object:
    if not request.read:
        return None
    # An object in prose that was cut short may be a draft, in reasoning whose tags the server has removed.
    if reply.finish_reason == "length" and not _opens_with_answer(reply):
        raise BadReply(_("the reply was cut short"))
    return request.read(reply.text)


def _opens_with_answer(reply: Reply) -> bool:
    return reply.text.lstrip().startswith(("{", "```"))


async def _prompt_loss(endpoint: Endpoint, archive: Archive, attempt: CallAttempt, reply: Reply) -> Loss | None:
    """How the server shortened the prompt in silence, if it did."""
    detector, counted = endpoint.truncation, reply.input_tokens
    if endpoint.model.hosted or not reply.tokens_counted:
        return None
    sent = replace(attempt.request, messages=attempt.messages)
    if not detector.suspects(sent, counted):
        return None
    async with detector.probe_lock:  # What one probe shows usually settles the calls that wait here.
        if not detector.suspects(sent, counted):
            return None
        if detector.is_known_cut(counted):
            return "cut"
        probed = await _probe(endpoint, archive, attempt.key, lengthened(sent))
        return detector.settle(sent, counted, probed) if probed else None


async def _probe(endpoint: Endpoint, archive: Archive, key: str, request: Request) -> int | None:
    """The server's count of the prompt."""
    probe = CallAttempt(f"{key}-longer", request, request.messages, _PROBE_TOKENS)
    try:
        reply = await endpoint.complete(probe)
    except Fault as fault:
        if fault.kind == "too_long":  # A server that says so does not cut in silence.
            return None
        raise
    problem = "sent only to see whether the server counts a longer prompt as longer"
    archive.record(endpoint.model, probe.body or {}, probe.response, replace(reply, key=key), problem)
    return reply.input_tokens if reply.tokens_counted else None


def _filled_window(reply: Reply, limit: int) -> bool:
    """A reply that ran out short of our limit was clamped to the room left in the window, as vLLM does."""
    total = reply.input_tokens + reply.output_tokens
    return reply.tokens_counted and reply.output_tokens < limit and total >= _SMALLEST_WINDOW
