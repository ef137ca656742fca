"""Notice a server that cuts a long prompt and says nothing, as Ollama does.

Such a server first drops the oldest messages, and to it each image and caption is a message. If the last one is still
too long, it counts the same number of tokens for every prompt: its window, or about half of it. A count is only grounds
for suspicion. That is settled by a probe: the prompt is sent again with words added, to see how the count grows.
"""

from asyncio import Lock
from dataclasses import replace
from typing import Literal

from judge.llm.dialects import with_remark
from judge.llm.requests import Request
from judge.llm.tokens import MOST_IMAGE_TOKENS, prompt_tokens

Loss = Literal["cut", "dropped"]

# A server's count may be off by a template's few tokens.
SLACK = 4
_FILLER = "Take all of the material above into account, from its first line to its last, and reply as asked."
_OPENING = f"{_FILLER}\n" * 8
_OPENING_TOKENS = 80  # With any tokenizer, more than the filler and less than the opening.
_SMALLEST_CUT = 1002  # what Ollama leaves at a window of 2,000
_SHORTFALL = 0.7


class TruncationDetector:
    """What one endpoint's counts have shown so far. `counted` is always the server's count of a prompt."""

    def __init__(self) -> None:
        self.probe_lock = Lock()
        self._cut_at: int | None = None
        self._longest_whole = 0
        # The fewest tokens that a whole prompt had for each of our estimate. Tokenizers differ, most of all in Russian.
        self._rate = 1.0

    def is_known_cut(self, counted: int) -> bool:
        return counted == self._cut_at

    def suspects(self, request: Request, counted: int) -> bool:
        sent = prompt_tokens(request.messages)
        # Models count an image as anything from 64 tokens up, so no count shows that all of them arrived.
        may_lack_an_image = counted > sent / 2 and counted + MOST_IMAGE_TOKENS > self._longest_whole
        return (bool(request.images) and may_lack_an_image) or self._looks_cut(sent, counted)

    def _looks_cut(self, sent: int, counted: int) -> bool:
        if counted >= _SMALLEST_CUT and counted < _SHORTFALL * self._rate * sent:
            return True
        # Digits take far more tokens than we estimate, so a cut prompt of figures does not fall short.
        is_round = counted >= _SMALLEST_CUT and any((counted + 1) % step <= 3 for step in (500, 512))
        return sent > counted / 2 and (is_round or counted in (258, 514))

    def settle(self, request: Request, counted: int, counted_in_probe: int) -> Loss | None:
        sent, growth = prompt_tokens(request.messages), counted_in_probe - counted
        if abs(growth) <= SLACK:
            if not self._looks_cut(sent, counted):  # This server's counts do not follow the prompt.
                return None
            self._cut_at = counted
            return "cut"
        if (request.images or _oldest_turn(request) is not None) and growth < _OPENING_TOKENS:
            return "dropped"
        self._rate = min(self._rate, counted / sent)
        self._longest_whole = max(self._longest_whole, counted)
        return None


def lengthened(request: Request) -> Request:
    """The probe: a few words at the end, and many in the part that a server would drop first."""
    messages, images = with_remark(request.messages, _FILLER), list(request.images)
    if (oldest := _oldest_turn(request)) is not None:
        messages[oldest] = {**messages[oldest], "content": _OPENING + messages[oldest]["content"]}
    elif images:
        images[0] = (_OPENING + images[0][0], images[0][1])
    return replace(request, messages=messages, images=images)


def _oldest_turn(request: Request) -> int | None:
    """System messages and the last message are never dropped."""
    return next((index for index, each in enumerate(request.messages[:-1]) if each["role"] != "system"), None)
