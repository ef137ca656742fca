"""A text with its tables, dates and numbers, each read once and only when it is asked for."""

import threading
from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

from judge.text.dates import WrittenDate, find_dates
from judge.text.layout import Span, TextTable, find_tables
from judge.text.numbers import Number, find_number_words, find_numbers
from judge.text.plain import Plain
from judge.text.references import page_references, pointers


class Match(NamedTuple):
    """A stretch of the plain text. `doubt` says why it may not be the value sought, and is empty where it is."""

    start: int
    end: int
    doubt: str = ""


class Scan(Plain):
    def __init__(self, original: str, language: str) -> None:
        super().__init__(original)
        self.language = language
        self._read: list[Number] = []
        self._rest: Iterator[Number] | None = None
        self._turn = threading.Lock()

    @cached_property
    def tables(self) -> list[TextTable]:
        return find_tables(self.text)

    @cached_property
    def dates(self) -> list[WrittenDate]:
        return find_dates(self.text, self.lower, self.language)

    @cached_property
    def pages(self) -> list[Span]:
        return list(page_references(self.lower, self.tables))

    @cached_property
    def numbers(self) -> list[Number]:
        return list(self.each_number())

    def each_number(self) -> Iterator[Number]:
        """The numbers in figures. The text is read only as far as they are taken, and no part of it twice."""
        for place in count():
            with self._turn:
                if place == len(self._read):
                    # After an error, such as a lack of memory, the reading starts anew and is not taken for finished.
                    rest, self._rest = self._rest or islice(self._find_numbers(), place, None), None
                    self._read += islice(rest, 1)
                    self._rest = rest
            if place == len(self._read):
                return
            yield self._read[place]

    def _find_numbers(self) -> Iterator[Number]:
        dates = [(written.start, written.end) for written in self.dates]
        return find_numbers(self, self.language, [*dates, *self.pages, *pointers(self.lower, self.tables)])

    @cached_property
    def number_words(self) -> list[Number]:
        return find_number_words(self)

    @cached_property
    def values_at(self) -> dict[int, Number | WrittenDate]:
        """Numbers and dates by where they begin."""
        numbers = [*self.number_words, *self.numbers]
        values: dict[int, Number | WrittenDate] = {start: n for n in numbers for start in (n.outer[0], n.start)}
        return values | {written.start: written for written in self.dates}
