"""A table read from a file: named columns, and rows that remember their line."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path
from typing import Any, NamedTuple

from judge.errors import InputError
from judge.messages import _

# Title rows, notes and blank rows may stand above the header, but not without end.
HEADER_SEARCH = 50

GridRow = tuple[int, Sequence[Any]]


class Row(NamedTuple):
    """`values` has every column of the header; an empty cell is "" in text files and None elsewhere."""

    line: int
    values: dict[str, Any]


class BadRow(NamedTuple):
    line: int
    problem: str


class ShownNumber(float):
    """A sheet's number whose format changes what it says, as 0.5 shown as 50%."""

    shown: str

    def __new__(cls, value: float, shown: str = "") -> "ShownNumber":
        number = super().__new__(cls, value)
        number.shown = shown
        return number

    @property
    def rounded(self) -> float | None:
        """The number that it shows, where its format only sets the decimals."""
        return float(self.shown) if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", self.shown) else None


class ShownMoment(datetime):
    """A sheet's date or time, with the text that its format makes of it."""

    shown: str


@dataclass
class Table:
    """`typed` has, by line, a sheet's rows with the text of each formula that was saved with no result."""

    path: Path
    header: list[str]
    rows: list[Row]
    bad_rows: list[BadRow] = field(default_factory=list)
    sheet: str | None = None
    delimiter: str | None = None
    typed: dict[int, dict[str, Any]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The file, and the sheet where there is one, for messages."""
        return _("{path}, sheet {sheet}", path=self.path, sheet=repr(self.sheet)) if self.sheet else str(self.path)


def column_key(name: object) -> str:
    """A header with case, spacing and punctuation taken out.

    >>> column_key(" Task-ID: ") == column_key("task_id") == "taskid"
    True
    """
    return "".join(letter for letter in str(name).casefold().replace("ё", "е") if letter.isalnum())


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def cell_text(value: object) -> str:
    """A cell of any type as the text that its author sees.

    >>> cell_text(7.0), cell_text(datetime(2026, 3, 1)), cell_text({"a": True}), cell_text(None)
    ('7.0', '2026-03-01', '{"a": true}', '')
    """
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, ShownNumber | ShownMoment):
        return value.shown
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def find_header(grid: Sequence[GridRow], known: Collection[str]) -> tuple[int, int]:
    """The header's position in `grid`, and how many known columns it names."""
    top = [[cell for cell in cells if not is_blank(cell)] for _, cells in grid[:HEADER_SEARCH]]
    keys = {column_key(name) for name in known}
    named = [len({column_key(cell) for cell in cells} & keys) for cells in top]
    if max(named, default=0):
        return named.index(max(named)), max(named)
    # A title fills one cell; a header fills more, unless the table has a single column.
    return next((position for position, cells in enumerate(top) if len(cells) > 1), 0), 0


def without_blank_rows(grid: Iterable[GridRow]) -> list[GridRow]:
    return [(line, cells) for line, cells in grid if not all(map(is_blank, cells))]


def table_from_grid(table: Table, grid: Sequence[GridRow], known: Collection[str], empty: object) -> Table:
    """Fill `table` from the rows of a sheet or a delimited file, none of them blank."""
    if not grid:
        raise InputError(_("{name} is empty. It needs a header row and at least one row under it.", name=table.name))
    start, _rest = find_header(grid, known)
    header_line, header_cells = grid[start]
    names = {place: str(cell).strip() for place, cell in enumerate(header_cells) if not is_blank(cell)}
    table.header = list(names.values())
    for name in table.header:
        if table.header.count(name) > 1:
            raise InputError(
                _(
                    "{name}, line {header_line}: two columns are named {other_name}. Rename one.",
                    name=table.name,
                    header_line=header_line,
                    other_name=repr(name),
                )
            )
    width, cure = (
        len(header_cells),
        _("put a value that holds {delimiter} in double quotes", delimiter=repr(table.delimiter)),
    )
    unnamed_tail = table.delimiter is not None and max(names) < width - 1
    for line, cells in grid[start + 1 :]:
        if cells == header_cells:  # Files that were joined repeat their header.
            continue
        if len(cells) > width and not all(map(is_blank, cells[width:])):
            table.bad_rows.append(
                BadRow(
                    line, _("{count} values under {width} columns; {cure}", count=len(cells), width=width, cure=cure)
                )
            )
            continue
        if unnamed_tail and any(not is_blank(cell) for cell in cells[max(names) + 1 :]):
            table.bad_rows.append(
                BadRow(line, _("a value stands under no header; name its column, or {cure}", cure=cure))
            )
            continue
        padded = cells if len(cells) >= width else [*cells, *[empty] * (width - len(cells))]
        table.rows.append(Row(line, {name: padded[place] for place, name in names.items()}))
    return table
