"""Other tools' exports, each described as data: how to know it, where its rows are, and which path holds what."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.text import Row, Table, is_blank, structure_in, value_at

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class ExportLayout:
    """A table of a TOML file. Wherever a path stands, it is dotted, as in `--map`."""

    name: str
    signs: list[list[str]]  # A file that has every path of one of these lists is such an export.
    columns: dict[str, list[str]] = field(default_factory=dict)  # For each role, paths to try. [] is "no column".
    unwrap: list[str] = field(default_factory=list)  # Columns that hold the whole file's rows, as an API sends them.
    each: list[str] = field(default_factory=list)  # Lists, outermost first: each item makes a row, under that path.
    skip: list[str] = field(default_factory=list)  # A row with a true value at any of these paths is left out.
    scorers: bool = False  # Each named score is a judge's own.
    scale: list[float] = field(default_factory=list)  # Of every score, where the tool has one.
    sources: dict[str, list[list[str]]] = field(default_factory=dict)  # For each role, the first that a file has.

    def rows(self, table: Table) -> Table:
        """The export with one row for each record."""
        for column in (column for column in self.unwrap if column in table.header):
            records = (Row(row.line, item) for row in table.rows for item in _items(row.values[column]))
            table = with_rows(table, [], records)
        for path in self.each:
            nested = (
                Row(line, values | {path: item})
                for line, values in table.rows
                for item in _items(value_at(values, path))
            )
            table = with_rows(table, [*table.header, path], nested)
        kept = [row for row in table.rows if not any(_is_set(value_at(row.values, path)) for path in self.skip)]
        return replace(table, rows=kept)

    def mapping(self, table: Table) -> dict[str, list[str]]:
        """For each role, the first of its paths that `rows(table)` has, as a list of one; [] as the layout gives it."""
        found = {role: [path for path in paths if has_path(table, path)][:1] for role, paths in self.columns.items()}
        return {role: paths for role, paths in found.items() if paths or not self.columns[role]}


def load_layouts(path: Path) -> list[ExportLayout]:
    return [ExportLayout(name, **fields) for name, fields in tomllib.loads(path.read_text("utf-8")).items()]


def find_layout(table: Table, layouts: Iterable[ExportLayout]) -> ExportLayout | None:
    """The first layout whose signs the table shows."""
    return next((it for it in layouts if any(all(has_path(table, path) for path in sign) for sign in it.signs)), None)


def has_path(table: Table, path: str) -> bool:
    if path in table.header or "." not in path:
        return path in table.header
    return any(not is_blank(value_at(row.values, path)) for row in table.rows[:SAMPLE_ROWS])


def _items(value: object) -> Iterator[dict[str, Any]]:
    found = structure_in(value)
    return (item for item in (found if isinstance(found, list) else [found]) if isinstance(item, dict))


def _is_set(value: object) -> bool:
    return bool(found := structure_in(value)) and str(found).strip().lower() not in ("", "false", "null")


def with_rows(table: Table, header: list[str], rows: Iterable[Row]) -> Table:
    rows = list(rows)
    blank = dict.fromkeys([*header, *(key for row in rows for key in row.values)])
    return replace(table, header=list(blank), rows=[Row(line, blank | values) for line, values in rows])
