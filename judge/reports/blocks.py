"""The pieces that a report is made of, whatever its file format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from judge.errors import percent
from judge.messages import translated


class Share(float):
    """A number from 0 to 1 that is shown as a percentage."""


class Chance(float):
    """A probability, shown to three decimals."""


class Ranged(NamedTuple):
    """A figure with its interval."""

    value: float
    low: float
    high: float


Value = str | int | float | Ranged | None


class Bar(NamedTuple):
    label: str
    value: float | None
    second: float | None = None  # drawn as a mark on the bar
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    top: float
    legend: tuple[str, ...] = ()
    bottom: float = 0

    def place(self, value: float | None) -> float:
        """From 0 at the bottom to 1 at the top."""
        return 0 if value is None else min(max((value - self.bottom) / ((self.top - self.bottom) or 1), 0), 1)


@dataclass(frozen=True)
class ReportTable:
    title: str
    headers: list[str]
    rows: Sequence[Sequence[Value]]
    note: str = ""
    chart: Chart | None = None
    folded: bool = False  # long, and closed until the reader opens it

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds no text."""
        return [not any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.headers))]

    @cached_property
    def digits(self) -> int:
        """Decimals: a short scale such as 1 to 5 needs two."""
        values = (each.value if isinstance(each, Ranged) else each for row in self.rows for each in row)
        return 1 if any(type(value) is float and abs(value) >= 10 for value in values) else 2

    def without_empty_columns(self) -> "ReportTable":
        kept = [at for at in range(len(self.headers)) if any(row[at] not in (None, "") for row in self.rows)]
        rows = [[row[at] for at in kept] for row in self.rows]
        return ReportTable(self.title, [self.headers[at] for at in kept], rows, self.note, self.chart, self.folded)


@dataclass(frozen=True)
class ReportSection:
    """`caveats` stand beside the figures wherever those are shown."""

    title: str
    tables: list[ReportTable]
    headline: list[tuple[str, Value, str]] = field(default_factory=list)  # label, figure, remark
    caveats: list[str] = field(default_factory=list)

    def said(self) -> list[str]:
        """The caveats in the report's language, with each command in quotation marks."""
        return [re.sub("`(.*?)`", r"“\1”", translated(caveat)) for caveat in self.caveats]


def share(value: float | None) -> Share | None:
    return None if value is None else Share(value)


def shown(value: Value, digits: int | None = None) -> str:
    if value is None:
        return "–"
    if isinstance(value, Ranged):
        return "{} [{}, {}]".format(*(shown(each, digits) for each in value))
    if isinstance(value, Share):
        return percent(value)
    if isinstance(value, Chance):
        return "<0.001" if 0 < value < 0.001 else f"{value:.3f}"
    if isinstance(value, float):
        return f"{value:z.{digits or (2 if 0 < abs(value) < 10 and round(value, 1) != value else 1)}f}"
    return translated(value) if isinstance(value, str) else str(value)
