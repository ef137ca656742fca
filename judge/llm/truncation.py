"""Notice a server that cuts a long prompt and says nothing, as Ollama does.

Such a server counts every prompt that is too long as the same number of tokens: its window, or about half of it.
A count that looks like that is only a suspicion. It is settled by sending the prompt again with words added.
"""

import asyncio
from collections.abc import Sequence

from judge.llm.requests import Message
from judge.llm.tokens import prompt_tokens

FILLER = "Take all of the material above into account, from its first line to its last, and reply as asked."
# A server's count may be off by a template's few tokens.
SLACK = 4
_SMALLEST_CUT = 1002  # what Ollama leaves at a window of 2,000
_SHORTFALL = 0.7


class TruncationDetector:
    """What one endpoint's counts have shown so far."""

    def __init__(self) -> None:
        self.probe_lock = asyncio.Lock()
        self._cut_at: int | None = None
        # The fewest tokens that a whole prompt had for each of our estimate. Tokenizers differ, most of all in Russian.
        self._rate = 1.0

    def is_known_cut(self, counted: int) -> bool:
        return counted == self._cut_at

    def suspects(self, messages: Sequence[Message], counted: int) -> bool:
        sent = prompt_tokens(messages)
        if counted == sent:  # The reply had no count, and this is our own estimate.
            return False
        if counted >= _SMALLEST_CUT and counted < _SHORTFALL * self._rate * sent:
            return True
        # Digits take far more tokens than we estimate, so a cut prompt of figures does not fall short.
        is_round = counted >= _SMALLEST_CUT and any((counted + 1) % step <= 3 for step in (500, 512))
        return sent > counted / 2 and (is_round or counted in (258, 514))

    def settle(self, messages: Sequence[Message], counted: int, counted_with_filler: int) -> bool:
        """Whether the prompt was cut."""
        if is_cut := abs(counted_with_filler - counted) <= SLACK:
            self._cut_at = counted
        else:
            self._rate = min(self._rate, counted / prompt_tokens(messages))
        return is_cut
