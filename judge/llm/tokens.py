"""Token counts without the model's tokenizer."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

# For an image of up to 1,500 pixels a side. OpenAI's gpt-4o-mini counts some thirty times what other models do.
LIKELY_IMAGE_TOKENS = 1500
MOST_IMAGE_TOKENS, _MOST_FOR_4O_MINI = 4000, 50_000


def likely_tokens(text: str) -> int:
    """About a token for four bytes of UTF-8: four Latin letters, or two Cyrillic ones."""
    return (len(text.encode(errors="replace")) + 3) // 4


def prompt_tokens(messages: Iterable[Mapping[str, Any]]) -> int:
    return sum(likely_tokens(part["text"]) + 4 if "text" in part else LIKELY_IMAGE_TOKENS for part in _parts(messages))


def most_tokens(body: Mapping[str, Any], data: bytes) -> int:
    """A bound for the budget: no token is shorter than a byte. The rest is room for the provider's own template."""
    images = [part["image_url"]["url"] for part in _parts(body["messages"]) if "image_url" in part]
    each = _MOST_FOR_4O_MINI if "gpt-4o-mini" in body["model"] else MOST_IMAGE_TOKENS
    return len(data) + sum(each - len(image) for image in images) + 256


def _parts(messages: Iterable[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    for message in messages:
        yield from [{"text": message["content"]}] if isinstance(message["content"], str) else message["content"]
