"""What goes to a model and what comes back."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic_core import PydanticSerializationError, to_json

Message = dict[str, str]
# With `budget`, `unreachable` and `waiting` (for a reply by file) the model was never asked. `lost`: no reply reached
# us. `cut`: the server read only part of the prompt. `rejected`: it refused the request and blamed no content.
FailureKind = Literal["budget", "unreachable", "waiting", "lost", "cut", "rejected", "failed", "too_long", "unreadable"]


class BadReply(Exception):
    """Raised by a request's `read` to have the question put again. The model is shown the message."""


@dataclass(frozen=True)
class Request:
    """One question to one model.

    Without `read`, any completion is the result, an empty one too. With it, the completion must be one that `read`
    accepts, and what `read` returns is the reply's `value`. Requests that differ only in `sample` are separate calls.
    """

    model: str
    messages: Sequence[Message]
    schema: dict[str, Any] | None = None
    read: Callable[[str], Any] | None = None
    sample: int = 1
    temperature: float | None = None
    max_tokens: int = 4096
    images: Sequence[tuple[str, str]] = ()  # each with its caption, as a JPEG in Base64; they open the last message


@dataclass(frozen=True)
class Reply:
    """Tokens, cost and latency are those of the call that gave the text, also when the text came from the cache."""

    key: str
    text: str = ""
    value: Any = None
    finish_reason: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    latency: float = 0.0
    cached: bool = False
    error: str | None = None
    failure: FailureKind | None = None
    # With `too_long`: the share of this request's length that the model should have room for, where that is known.
    fits: float | None = None
    # The server has just given the token counts. If not, they are our estimates, or come from the cache.
    tokens_counted: bool = False


def encode(value: Any) -> bytes:
    """JSON in UTF-8, with letters as they are and not as escapes."""
    try:
        return to_json(value)
    except PydanticSerializationError:  # half of a surrogate pair
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
