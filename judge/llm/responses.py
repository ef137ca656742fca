"""What a server's answer means: a completion, or one of a few kinds of fault."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal, NamedTuple, Protocol

from judge.messages import _

# No call can succeed until the user acts.
SET_UP = ("key", "credit", "model", "region")
Kind = Literal[
    "key",
    "credit",
    "model",
    "region",
    "filtered",
    "limited",
    "too_long",
    "rejected",
    "server",
    "lost",
    "late",
    "unreachable",
]


class Response(NamedTuple):
    status: int
    body: str
    headers: Mapping[str, str] = {}


class Transport(Protocol):
    async def send(self, key: str, body: bytes) -> Response:
        """Deliver one chat completion request. Raises `Fault` where no answer came."""

    async def close(self) -> None: ...


class Fault(Exception):
    """A `lost` or `late` request went out unanswered, so it may have been billed; `unreachable` never went out.

    `unasked` marks a call that the model never saw, for a reason that says nothing of the model.
    """

    def __init__(
        self, kind: Kind, message: str, wait: float | None = None, fits: float | None = None, unasked: bool = False
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.wait = wait
        self.fits = fits
        self.unasked = unasked or kind in ("unreachable", "limited")


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str | None
    input_tokens: int | None
    output_tokens: int | None
    cached_tokens: int
    written_tokens: int


_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credit|balance|funds)|credit balance|billing_(hard_limit|not_active)|out of credit"
    r"|api usage limits|spend(ing)?[_ ]limit|key limit exceeded|have any credits",
    re.I,
)
_BAD_KEY = re.compile(r"invalid[_ ]api[_ ]key|api[_ ]key[_ ](not valid|invalid)|incorrect api key", re.I)
_BARRED_REGION = re.compile(
    r"unsupported_country|(location|country|region|territory)[^.]{0,20} not supported"
    r"|not (available|supported) in your (country|region|location)|from unsupported countries",
    re.I,
)
_FILTERED = re.compile(r"moderation|flagged|content[_ ](filter|policy|management)|filtered|safety|invalid_prompt", re.I)
_NO_MODEL = re.compile(
    r"model_(not_found|decommissioned)|(invalid|unknown|no such) model|not a valid model|provider not provided"
    r"|\bmodel\b\W+(\S+ )?(does not exist|not found|not exist)",
    re.I,
)
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window|limit)|(prompt|input) (is )?too long|request too large"
    r"|maximum (prompt|model) length|input token count.{0,40}exceeds|too many (input )?tokens"
    r"|tokens \+ `max_new_tokens|inputs` must have less than"
    r"|max_tokens must be at least 1, got|exceeded model token limit|reduce the length of the messages"
    r"|input tokens must be no more than|text length is \d+, which is outside",
    re.I,
)
_ASKED = re.compile(
    r'(?:request \(|too long: |resulted in |requested:? |request has |token count \(|given: |"n_prompt_tokens": ?'
    r"|, got |\btext length is )(\d+)",
    re.I,
)
_ALLOWED = re.compile(
    r'(?:(?<! text )length is |context size \(|tokens > |<= |allowed \(|limit:? (?:of )?|"n_ctx": ?|no more than '
    r"|range \(0, )(\d+)",
    re.I,
)
# Gemini gives the wait in the body. LiteLLM hands that body on as text, perhaps with its quotes escaped.
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
# Fields in which servers hand back the prompt or the reply.
_ECHOES = ("failed_generation", "flagged_input", "input")
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")


def read_completion(response: Response) -> Completion:
    """The completion in a response, or the `Fault` that the response stands for."""
    if response.status == 400 and (failed_reply := _completion_in_error(response.body)):
        return failed_reply
    if response.status != 200:
        raise fault_in(response)
    try:
        data = json.loads(response.body)
        choices = data.get("choices")
        if error := data.get("error") or (choices and choices[0].get("error")):
            # Gateways that have already sent their headers report the provider's failure under HTTP 200.
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) and 400 <= code < 600 else 502
            raise fault_in(Response(status, json.dumps({"error": error}, ensure_ascii=False), response.headers))
        if not isinstance(choices, list):
            raise TypeError
        choice = choices[0] if choices else {}
        if choice.get("finish_reason") in _BROKEN_OFF:
            raise Fault("lost", _("the server broke its reply off ({choice})", choice=choice["finish_reason"]))
        message = choice.get("message") or {}
        content = message.get("content") or message.get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
        usage = data.get("usage") or {}
        details = usage.get("prompt_tokens_details") or {}
        return Completion(
            text=content.encode(errors="replace").decode(),
            finish_reason=str(choice["finish_reason"]) if choice.get("finish_reason") else None,
            input_tokens=_count(usage.get("prompt_tokens")),
            output_tokens=_billed_output(usage),
            cached_tokens=_count(details.get("cached_tokens")) or 0,
            written_tokens=_count(details.get("cache_write_tokens") or usage.get("cache_creation_input_tokens")) or 0,
        )
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise Fault(
            "lost", _("HTTP 200 without a chat completion: {body}", body=_error_message(response.body))
        ) from None


def _completion_in_error(body: str) -> Completion | None:
    """OpenAI reports some replies that ran to the token limit as a bad request, and Groq any that break the schema."""
    text = "" if "Could not finish the message because max_tokens" in _without_echoes(body) else None
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        error = json.loads(body)["error"]
        if error["code"] == "json_validate_failed":
            text = str(error.get("failed_generation") or "").encode(errors="replace").decode()
    if text is None:
        return None
    cut_short = not text or text.startswith("max completion tokens reached")
    return Completion("" if cut_short else text, "length" if cut_short else "stop", None, None, 0, 0)


def _billed_output(usage: dict[str, Any]) -> int | None:
    """xAI bills reasoning as output, yet counts it only in the total."""
    prompt, written, total = (_count(usage.get(f"{name}_tokens")) for name in ("prompt", "completion", "total"))
    return max(written or 0, total - prompt) if total and prompt else written


def _count(value: Any) -> int | None:
    return int(value) if isinstance(value, int | float) and 0 <= value < 1e12 else None


def fault_in(response: Response) -> Fault:
    """Providers disagree on status codes, so their words count as well."""
    status, body = response.status, _without_echoes(response.body)[:20_000]
    message = f"HTTP {status}: {_error_message(body)}"
    wait = _retry_after(response.headers)
    if wait is None and (delay := _RETRY_DELAY.search(body)):
        wait = float(delay[1])
    if status == 451 or (status in (400, 403) and _BARRED_REGION.search(body)):
        return Fault("region", message)
    if status == 402 or _NO_CREDIT.search(body):
        return Fault("credit", message)
    if status == 403 and re.search("moderation|flagged", body, re.I):
        return Fault("filtered", message)
    if status == 403 and "model_not_found" in body:
        return Fault("model", message)
    if status in (401, 403, 407) or (status == 400 and _BAD_KEY.search(body)):
        return Fault("key", message)
    if status in (404, 405) or 300 <= status < 400 or (status in (400, 422) and _NO_MODEL.search(body)):
        return Fault("model", message)
    # A request above a per-minute allowance gets 429 however long one waits.
    if status == 429 and "request too large" not in body.lower():
        return Fault("limited", message, wait)
    if status == 413 or _TOO_LONG.search(body):
        asked, allowed = (int(found[1]) if (found := pattern.search(body)) else 0 for pattern in (_ASKED, _ALLOWED))
        return Fault("too_long", message, fits=allowed / asked if 0 < allowed < asked else None)
    if status in (408, 409, 425) or status >= 500:
        # Only a 500 is the model's own failure. The rest come from a gateway, or from a server that is busy or down.
        return Fault(
            "server", message, wait, unasked=status != 500 or bool(re.search("batch_(expired|cancelled)", body))
        )
    return Fault("filtered" if _FILTERED.search(body) else "rejected", message)


def _without_echoes(body: str) -> str:
    """An error less what it quotes of ours: work about `insufficient funds` must not pass for an empty account."""
    with suppress(ValueError, RecursionError):
        kept = json.loads(body, object_hook=lambda fields: {k: v for k, v in fields.items() if k not in _ECHOES})
        body = json.dumps(kept, ensure_ascii=False)
    # vLLM prints its validation errors, with the request in them, into the message.
    return body.partition(", 'input': ")[0]


def _error_message(body: str) -> str:
    """The server's own words, on one printable line."""
    try:
        error = json.loads(body)["error"]
        said = error if isinstance(error, str) else error["message"]
        if isinstance(error, dict) and error.get("param") and str(error["param"]) not in said:
            said = f"{said} ({error['param']})"
        # OpenRouter's own message is only "Provider returned error".
        with suppress(TypeError, LookupError):
            said = f"{said}: {_error_message(error['metadata']['raw'])}"
    except (ValueError, TypeError, LookupError, RecursionError):
        said = body
    return " ".join("".join(c if c.isprintable() else " " for c in str(said)[:2000]).split())[:400] or "no message"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    values = {name.lower(): value for name, value in headers.items()}
    try:
        if "retry-after-ms" in values:
            seconds = float(values["retry-after-ms"]) / 1000
        elif re.fullmatch(r"[\d.\s]+", values["retry-after"]):
            seconds = float(values["retry-after"])
        else:
            seconds = parsedate_to_datetime(values["retry-after"]).timestamp() - time.time()
    except (KeyError, ValueError):
        return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
