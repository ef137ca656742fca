"""Looking up a judge's quotes in the work."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from judge.messages import _
from judge.text import letters_and_digits, span_in, stands_in
from judge.workspace import Flag

_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?:[ \u00a0\u202f,.]\d{3})+(?!\d)|\d+")
_WORD = re.compile(r"\w")
_TURN = re.compile(r"turn \d+")
_SHORT_QUOTE = 20


class Quoted(Protocol):
    @property
    def quote(self) -> str: ...

    @property
    def found(self) -> bool: ...


class Work:
    """The judged text, made ready for looking up quotes."""

    def __init__(self, passages: Sequence[tuple[str, str]]) -> None:
        self._text = "\n".join(text for _title, text in passages)
        self._turns = [(turn[0], text) for title, text in passages if (turn := _TURN.match(title))]

    @cached_property
    def _letters(self) -> str:
        return letters_and_digits(self._text)

    def holds(self, quote: str) -> bool:
        """Letters and digits alone would find `27 500` in `275 000`, and a word or two inside other words."""
        if not any(map(str.isalnum, quote)):
            return False
        if self._verbatim(quote) is not None:
            return True
        if not stands_in(quote, self._letters):
            return False
        if len(letters_and_digits(quote)) < _SHORT_QUOTE and not _words(quote) <= _words(self._text):
            return False
        return _numbers(quote) <= _numbers(self._text)

    def turn_of(self, quote: str) -> str:
        """In a whole conversation, the first turn that holds the quote."""
        return next((turn for turn, text in self._turns if Work([("", text)]).holds(quote)), "")

    def with_turn(self, quote: str, reason: str) -> str:
        """A reason, after the name of its quote's turn."""
        turn = self.turn_of(quote)
        return f"({turn}) {reason}".strip() if turn else reason

    def span(self, quote: str) -> tuple[int, int] | None:
        """Where the quote starts and ends, in characters. One with gaps runs from its first word to its last."""
        if (start := self._verbatim(quote)) is not None:
            return start, start + len(quote)
        letters = [letters_and_digits(character) for character in self._text]
        places = [place for place, each in enumerate(letters) for _letter in each]
        span = span_in(quote, "".join(letters))
        return span and (places[span[0]], places[span[1] - 1] + 1)

    def _verbatim(self, quote: str) -> int | None:
        """Where the quote stands as it is, and not within a longer word. Compiling a pattern for it would be slow."""
        text, start = self._text, -1
        while quote and (start := text.find(quote, start + 1)) >= 0:
            if not (start and _WORD.match(text, start - 1)) and not _WORD.match(text, start + len(quote)):
                return start
        return None


def missing_quotes(answers: Mapping[str, Quoted]) -> Iterator[Flag]:
    return (missing_quote(name, each.quote) for name, each in answers.items() if each.quote and not each.found)


def missing_quote(about: str, quote: str) -> Flag:
    detail = _("the judge's quote for {about} is not in the work: “{quote}”", about=about, quote=quote)
    return Flag(kind="quote_not_found", detail=detail)


def _numbers(text: str) -> set[str]:
    return {letters_and_digits(number) for number in _NUMBER.findall(text)}


def _words(text: str) -> set[str]:
    return {letters_and_digits(word) for word in re.findall(r"[^\W\d_]+", text)}
