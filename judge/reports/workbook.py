"""A report as a workbook that is fit to send: numbers are numbers, and every column can be read."""

import io
from collections.abc import Sequence
from math import ceil
from typing import Any

from judge.messages import _, translated
from judge.reports.blocks import Chance, ReportSection, ReportTable, Share, Value, shown
from judge.reports.cell_rows import cells_for_spreadsheets
from judge.reports.contents import Report
from judge.text import fit_for_cell

NARROWEST, WIDEST, LINE_POINTS = 9, 48, 15
ROWS_MEASURED = 300


class _Sheet:
    """Tables one under another. A paragraph is merged across their columns."""

    def __init__(self, book: Any, title: str, tables: Sequence[ReportTable]) -> None:
        from openpyxl.utils import get_column_letter

        self._sheet, self._row = book.create_sheet(translated(title)), 0
        self._widths = [NARROWEST] * max(len(table.headers) for table in tables)
        for table in tables:
            longest_words: list[Value] = [max(shown(header).split() or [""], key=len) for header in table.headers]
            for row in [longest_words, *table.rows[:ROWS_MEASURED]]:
                for at, value in enumerate(row):
                    self._widths[at] = min(max(self._widths[at], len(shown(value, table.digits)) + 4), WIDEST)
        for at, width in enumerate(self._widths, 1):
            self._sheet.column_dimensions[get_column_letter(at)].width = width
        self._sheet.page_setup.orientation, self._sheet.page_setup.fitToHeight = "landscape", 0
        self._sheet.sheet_properties.pageSetUpPr.fitToPage = True

    def paragraph(self, text: str, *, bold: bool = False, apart: bool = False) -> None:
        from openpyxl.styles import Alignment, Font

        self._row += 1 + (apart and self._row > 0)
        cell = self._put(1, text, 0)
        cell.font, cell.alignment = Font(name="Calibri", size=11, bold=bold), Alignment(wrap_text=True, vertical="top")
        self._sheet.merge_cells(None, self._row, 1, self._row, len(self._widths))
        # No spreadsheet program fits a row to merged text by itself.
        self._sheet.row_dimensions[self._row].height = LINE_POINTS * ceil(1.15 * len(cell.value) / sum(self._widths))

    def table(self, table: ReportTable, *, wrapped: bool = True) -> None:
        from openpyxl.styles import Alignment, Font, PatternFill

        self._row += 1
        if self._row == 1:
            self._sheet.freeze_panes = "A2"
        lines = (
            ceil((len(shown(header)) + 3) / width) for header, width in zip(table.headers, self._widths, strict=False)
        )
        self._sheet.row_dimensions[self._row].height = LINE_POINTS * max(lines)
        for at, header in enumerate(table.headers):
            cell = self._put(at + 1, header, 0)
            cell.font, cell.fill = Font(name="Calibri", size=11, bold=True), PatternFill("solid", fgColor="E6EAF0")
            cell.alignment = Alignment("right" if table.numeric[at] else "left", "bottom", wrap_text=True, indent=1)
        sides = [
            Alignment("right" if numeric else "left", "top", wrap_text=True, indent=1) for numeric in table.numeric
        ]
        for row in table.rows:
            self._row += 1
            for at, value in enumerate(row):
                cell = self._put(at + 1, value, table.digits)
                if wrapped:
                    cell.alignment = sides[at]
        if table.note:
            self.paragraph(table.note, apart=True)

    def _put(self, column: int, value: Value, digits: int) -> Any:
        cell = self._sheet.cell(self._row, column)
        if isinstance(value, str):
            cell.value, cell.data_type = fit_for_cell(translated(value)), "s"
        elif isinstance(value, float):
            cell.value = float(value)
            is_share, is_chance = isinstance(value, Share), isinstance(value, Chance)
            cell.number_format = "0%" if is_share else "0.000" if is_chance else f"0.{'0' * digits}"
        else:
            cell.value = value
        return cell


def workbook_bytes(report: Report, warnings: Sequence[str]) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for board in report.boards:
        for table in board.tables:
            sheet = _Sheet(book, table.title, [table])
            sheet.table(table)
            for caveat in board.said() if table is board.tables[0] else ():
                sheet.paragraph(caveat)
    sections = [(section, _summary_tables(section)) for section in report.runs]
    sheet = _Sheet(book, _("Summary"), [table for pair in sections for table in pair[1]])
    for text in (report.title, *warnings):
        sheet.paragraph(text, bold=True)
    for section, tables in sections:
        sheet.paragraph(section.title, bold=True, apart=True)
        for caveat in section.said():
            sheet.paragraph(caveat)
        for table in tables:
            sheet.paragraph(table.title, bold=True, apart=True)
            sheet.table(table)
    cells = cells_for_spreadsheets(report.figures, report.show_gold)
    _Sheet(book, cells.title, [cells]).table(cells, wrapped=False)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _summary_tables(section: ReportSection) -> list[ReportTable]:
    """The section's last table lists its cells, which have a sheet of their own."""
    headline = ReportTable(_("Figures"), [_("Metric"), _("Value"), _("Basis")], [list(row) for row in section.headline])
    return [headline, *section.tables[:-1]]
