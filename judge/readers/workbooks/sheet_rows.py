"""The sheets of a user's workbook as tables of scores, cases or answers."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from judge.errors import InputError, Unreadable
from judge.messages import _
from judge.readers.contract.packages import Package
from judge.readers.workbooks.addresses import Address
from judge.readers.workbooks.calculation import Calculation
from judge.readers.workbooks.contents import Contents, ErrorValue, Sheet, Value
from judge.readers.workbooks.number_formats import NumberFormats
from judge.readers.workbooks.reading import read_contents
from judge.readers.workbooks.values import moment_of, style_of
from judge.text import GridRow, ShownMoment, ShownNumber, Table, find_header, table_from_grid, without_blank_rows

LARGEST_UNPACKED = 1 << 30
# Excel shows these in the reader's own manner, and libraries give the last to every date. They are read as ISO dates.
_NO_CHOSEN_FORMAT = re.compile(r"\[\$-(F800|x-sysdate)\].*|yyyy-mm-dd hh?:mm(:ss)?", re.IGNORECASE)


def read_sheets(path: Path, data: bytes, known: Collection[str]) -> list[Table]:
    """A table for each visible sheet whose header names known columns, the best fit first.

    Where no sheet names any, the first one that is not empty is taken.
    """
    try:
        if Package(data).unpacked_size > LARGEST_UNPACKED:
            raise InputError(_("{path} unpacks to more than 1 GB. Save the table as CSV.", path=path))
        contents = read_contents(data)
    except Unreadable as error:
        raise InputError(
            _("{path} does not open as an XLSX workbook ({error}). Save it again, or as CSV.", path=path, error=error)
        ) from error
    if not contents.sheets:
        raise InputError(_("{path} is not a workbook. Save the table as CSV, TSV, XLSX or JSONL.", path=path))
    was_calculated = any(map(contents.stored, contents.formulas))
    computed, typed = _computed(contents, was_calculated), _as_typed(contents, was_calculated)
    formats = NumberFormats(contents.date1904)
    grids = {name: _grid(sheet, computed, formats) for name, sheet in contents.sheets.items() if not sheet.hidden}
    fits = {name: find_header(grid, known)[1] for name, grid in grids.items() if grid}
    if not fits:
        raise InputError(_("{path} is empty. It needs a header row and at least one row under it.", path=path))
    ranked = sorted(fits, key=lambda name: -fits[name])
    chosen = [name for name in ranked if fits[name] > 1] or ranked[:1]
    tables = [table_from_grid(Table(path, [], [], sheet=name), grids[name], known, empty=None) for name in chosen]
    for name, table in zip(chosen, tables, strict=True) if typed else ():
        grid = _grid(contents.sheets[name], typed, formats)
        table.typed = dict(table_from_grid(Table(path, [], [], sheet=name), grid, known, empty=None).rows)
    return tables


def _as_typed(contents: Contents, was_calculated: bool) -> dict[Address, Value]:
    """The formulas that may be text: pandas and openpyxl save whatever starts with `=` as a formula."""
    return {
        cell: f"={entry.formula}"
        for cell in contents.formulas
        if (entry := contents.entry(cell))
        and (not was_calculated or entry.stored is None or isinstance(entry.stored, ErrorValue))
    }


def _computed(contents: Contents, was_calculated: bool) -> dict[Address, Value]:
    """The values of the formulas that were saved with none, or with the 0 that some libraries write in its place.

    In a workbook that was never calculated, one that no engine settles gives its own text: it must not pass for 0.
    """
    doubtful = [cell for cell in contents.formulas if not contents.stored(cell)]
    if not doubtful:
        return {}
    calculation = Calculation(contents)
    values: dict[Address, Value] = {}
    for cell in doubtful:
        result, entry = calculation.results[cell], contents.entry(cell)
        if result.computed and not result.others and cell not in calculation.unknowable:
            values[cell] = result.value
        elif entry and not was_calculated:
            values[cell] = f"={entry.formula}"
    return values


def _grid(sheet: Sheet, computed: dict[Address, Value], formats: NumberFormats) -> list[GridRow]:
    """Only the rows and columns that hold something, so that a stray cell far away costs nothing."""
    places = {column: place for place, column in enumerate(sorted({column for _, column in sheet.cells}))}
    rows: dict[int, list[object]] = defaultdict(lambda: [None] * len(places))
    for (row, column), entry in sheet.cells.items():
        value = computed.get(Address(sheet.name, row, column), entry.stored) if entry.formula else entry.stored
        rows[row][places[column]] = _shown(value, entry.number_format, formats)
    lines = sorted(rows)
    for block in sheet.merged:  # A value merged down a column stands for each row.
        if (block.top, block.left) in sheet.cells:
            for line in lines[bisect_right(lines, block.top) : bisect_right(lines, block.bottom)]:
                rows[line][places[block.left]] = rows[block.top][places[block.left]]
    return without_blank_rows((line, rows[line]) for line in lines)


def _shown(value: Value, number_format: str, formats: NumberFormats) -> object:
    if isinstance(value, ErrorValue):
        return value.code
    if not isinstance(value, float):
        return value
    number = int(value) if value.is_integer() and abs(value) < 1e15 else float(f"{value:.15g}")
    if number_format.lower() in ("general", "@"):
        return number
    shown = formats.shown(value, number_format)
    if style_of(number_format).kind in ("date", "time") and (moment := moment_of(value, formats.date1904)):
        if _NO_CHOSEN_FORMAT.fullmatch(number_format.replace("\\", "")):
            return moment
        dated = ShownMoment.combine(moment.date(), moment.time())
        dated.shown = shown
        return dated
    is_dash = not number and not any(map(str.isalnum, shown))  # as accounting formats show 0
    return number if is_dash or shown == str(number) else ShownNumber(value, shown)
