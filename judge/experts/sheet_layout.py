"""How a blind sheet looks: wrapped text, and fields that take only what can be imported."""

import io
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

from judge.messages import translated
from judge.text import fit_for_cell

LINE_POINTS, MOST_LINES = 15, 27  # A spreadsheet's row is at most 409 points high.


class Blank(NamedTuple):
    """A field for the expert. It takes a number within `span`, or one of `choices`; with neither, any text."""

    hint: str = ""
    span: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    strict: bool = True


class Link(NamedTuple):
    text: str
    target: str


class SheetColumn(NamedTuple):
    title: str
    width: int
    upright: bool = False
    hidden: bool = False


class SheetPage(NamedTuple):
    """The first `frozen` columns stay in sight."""

    columns: Sequence[SheetColumn]
    rows: Sequence[Sequence[object]]
    frozen: int = 0


def lines_of(text: str, width: int) -> int:
    """About how many lines the text takes when it is wrapped."""
    return sum(ceil(len(line) / (0.9 * width)) or 1 for line in text.split("\n"))


def sheet_bytes(pages: Mapping[str, SheetPage]) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, page in pages.items():
        _lay_out(book.create_sheet(translated(title)), page)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _lay_out(sheet: Any, page: SheetPage) -> None:
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    line = Side("thin", color="C5CCD8")
    wrapped, border = Alignment(wrap_text=True, vertical="top"), Border(line, line, line, line)
    to_fill, rules = PatternFill("solid", fgColor="FFF8DC"), {}
    for place, column in enumerate(page.columns, 1):
        cell = _put(sheet.cell(1, place), column.title)
        cell.font, cell.fill = Font("Calibri", 11, bold=True), PatternFill("solid", fgColor="E6EAF0")
        cell.alignment = Alignment(wrap_text=True, text_rotation=90 if column.upright else 0)
        sheet.column_dimensions[cell.column_letter].width = column.width
        sheet.column_dimensions[cell.column_letter].hidden = column.hidden
    sheet.row_dimensions[1].height = 110 if any(column.upright for column in page.columns) else 2 * LINE_POINTS
    sheet.freeze_panes = sheet.cell(2, page.frozen + 1)
    for number, row in enumerate(page.rows, 2):
        lines = 2
        for place, (column, value) in enumerate(zip(page.columns, row, strict=False), 1):
            cell = sheet.cell(number, place)
            cell.alignment, cell.border = wrapped, border
            if isinstance(value, Blank):
                cell.fill = to_fill
                if value.span or value.choices or value.hint:
                    # A formula speaks of the first cell of its range, so each column has rules of its own.
                    if (value, place) not in rules:
                        rules[value, place] = _validation(value, cell.coordinate)
                        sheet.add_data_validation(rules[value, place])
                    rules[value, place].add(cell)
            elif isinstance(value, Link):
                _put(cell, value.text).hyperlink = value.target
                cell.font = Font("Calibri", 11, color="2F5FD0")
            else:
                _put(cell, value)
            lines = max(lines, lines_of(str(cell.value or ""), column.width))
        sheet.row_dimensions[number].height = LINE_POINTS * min(lines, MOST_LINES)


def _put(cell: Any, value: object) -> Any:
    """Text stays text, even if it begins with `=`."""
    cell.value = fit_for_cell(translated(value)) or None if isinstance(value, str) else value
    if isinstance(cell.value, str):
        cell.data_type = "s"
    return cell


def _validation(blank: Blank, first: str) -> Any:
    from openpyxl.worksheet.datavalidation import DataValidation

    choices, hint = [translated(each) for each in blank.choices], translated(blank.hint)[:255]
    said: dict[str, Any] = {"allow_blank": True, "prompt": hint, "showInputMessage": bool(hint)}
    said |= {"error": hint, "showErrorMessage": blank.strict}
    if blank.span and choices:
        inside = f"AND(ISNUMBER({first}),{first}>={blank.span[0]:g},{first}<={blank.span[1]:g})"
        words = ",".join(f'{first}="{each}"' for each in choices)
        return DataValidation("custom", formula1=f"OR({inside},{words})", **said)
    if blank.span:
        return DataValidation("decimal", operator="between", formula1=blank.span[0], formula2=blank.span[1], **said)
    listed = ",".join(choices)
    return DataValidation("list", formula1=f'"{listed}"', **said) if 0 < len(listed) < 255 else DataValidation(**said)
