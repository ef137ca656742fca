"""A report as a workbook that is fit to send: numbers are numbers, and every column can be read."""

import io
from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import Any

from judge.messages import _, translated
from judge.reports.blocks import Chance, Ranged, ReportSection, ReportTable, Share, Value, shown
from judge.reports.cell_rows import cells_for_spreadsheets
from judge.reports.contents import Report
from judge.text import fit_for_cell

NARROWEST, WIDEST, LINE_POINTS = 9, 48, 15
ROWS_MEASURED = 300


class _Sheet:
    """Tables one under another, written row by row. A paragraph is merged across their columns."""

    def __init__(self, book: Any, title: str, tables: Sequence[ReportTable]) -> None:
        self._sheet, self._row = book.add_worksheet(translated(title)), -1
        self._style = cache(lambda **properties: book.add_format(properties))
        self._widths = [NARROWEST] * max(len(table.headers) for table in tables)
        for table in tables:
            longest_words: list[Value] = [max(shown(header).split() or [""], key=len) for header in table.headers]
            for row in [longest_words, *table.rows[:ROWS_MEASURED]]:
                for at, value in enumerate(row):
                    self._widths[at] = min(max(self._widths[at], len(shown(value, table.digits)) + 4), WIDEST)
        for at, width in enumerate(self._widths):
            self._sheet.set_column(at, at, width)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)

    def paragraph(self, text: str, *, bold: bool = False, apart: bool = False) -> None:
        self._row += 1 + (apart and self._row >= 0)
        text, style = _as_text(text), self._style(bold=bold, text_wrap=True, valign="top")
        # No spreadsheet program fits a row to merged text by itself.
        self._sheet.set_row(self._row, LINE_POINTS * ceil(1.15 * len(text) / sum(self._widths)))
        self._sheet.merge_range(self._row, 0, self._row, len(self._widths) - 1, "", style)
        self._sheet.write_string(self._row, 0, text, style)

    def table(self, table: ReportTable, *, wrapped: bool = True) -> None:
        sheet, self._row = self._sheet, self._row + 1
        if self._row == 0:
            sheet.freeze_panes(1, 0)
        lines = (ceil((len(shown(name)) + 3) / width) for name, width in zip(table.headers, self._widths, strict=False))
        sheet.set_row(self._row, LINE_POINTS * max(lines))
        formats = {Share: "0%", Chance: "0.000", float: f"0.{'0' * table.digits}", int: "General", str: "General"}
        styles = []
        for at, header in enumerate(table.headers):
            layout = {"align": "right" if table.numeric[at] else "left", "text_wrap": True, "indent": 1}
            sheet.write_string(self._row, at, _as_text(header), self._style(bold=True, bg_color="#E6EAF0", **layout))
            layout = layout | {"valign": "top"} if wrapped else {}
            styles.append({kind: self._style(num_format=each, **layout) for kind, each in formats.items()})
        for row in table.rows:
            self._row += 1
            for at, value in enumerate(row):
                if isinstance(value, str | Ranged):
                    if value:
                        sheet.write_string(self._row, at, _as_text(shown(value, table.digits)), styles[at][str])
                elif value is not None:
                    sheet.write_number(self._row, at, value, styles[at].get(type(value), styles[at][float]))
        if table.note:
            self.paragraph(table.note, apart=True)


def _as_text(text: str) -> str:
    """XlsxWriter takes a text from `<r>` to `</r>` for markup of its own."""
    text = fit_for_cell(translated(text))
    return f"{text} " if text.endswith("</r>") else text


def workbook_bytes(report: Report, warnings: Sequence[str]) -> bytes:
    from xlsxwriter import Workbook

    with Workbook(buffer := io.BytesIO(), {"constant_memory": True}) as book:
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
        cells = cells_for_spreadsheets(report.figures, report.private)
        _Sheet(book, cells.title, [cells]).table(cells, wrapped=False)
    return buffer.getvalue()


def _summary_tables(section: ReportSection) -> list[ReportTable]:
    headline = ReportTable(_("Figures"), [_("Metric"), _("Value"), _("Basis")], [list(row) for row in section.headline])
    return [headline, *section.tables]
