"""Reading an XLSX file's cells, names and tables. Styles, pivots and charts are left alone, so none can stop it."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import Unreadable
from judge.messages import _
from judge.readers.workbooks.addresses import LAST_COLUMN, Area, Position, name_key, parse_area, parse_position
from judge.readers.workbooks.contents import Contents, ErrorValue, Sheet, SheetEntry, SheetTable, Value
from judge.readers.workbooks.references import shifted
from judge.readers.workbooks.values import serial_of

if TYPE_CHECKING:
    from lxml import etree

    from judge.readers.contract.packages import Package

MOST_CELLS = 3_000_000
_YES = ("1", "true")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_BUILT_IN_FORMATS = {
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    1: "0",
    2: "0.00",
    9: "0%",
    **dict(enumerate(("0.00%", "0.00E+00", "# ?/?", "# ??/??"), 10)),
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys(range(32, 36), "h:mm"),
    **dict(enumerate(("d-mmm-yy", "d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss"), 15)),
    22: "yyyy-mm-dd h:mm",
    **dict(enumerate(("mm:ss", "[h]:mm:ss", "mm:ss.0"), 45)),
}


def read_contents(source: Path | bytes) -> Contents:
    # The checks import this package for every run, and most cells have no workbook.
    from lxml import etree

    from judge.readers.contract.packages import Package

    try:
        return _WorkbookReader(Package(source)).read()
    except (etree.XMLSyntaxError, ValueError, IndexError) as error:
        raise Unreadable(_("the workbook's XML is not as we expect it ({error})", error=error)) from error


class _WorkbookReader:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.contents = Contents()
        self.related = package.related(package.main_part)
        parts = {kind: target for kind, target in self.related.values() if target in package}
        strings = self._streamed(parts["sharedStrings"], "si") if "sharedStrings" in parts else ()
        self.strings = [_rich_text(item) for item in strings]
        self.formats = _number_formats(package.xml(parts["styles"])) if "styles" in parts else {}
        self.cells_left = MOST_CELLS

    def read(self) -> Contents:
        root, contents = self.package.xml(self.package.main_part), self.contents
        for element in root.iterfind("{*}workbookPr"):
            contents.date1904 = element.get("date1904") in _YES
        for element in root.iterfind("{*}calcPr"):
            contents.iterative = element.get("iterate") in _YES
            contents.precision_as_shown = element.get("fullPrecision", "1") not in _YES
        for element in root.iterfind("{*}sheets/{*}sheet"):
            sheet = Sheet(unescaped(element.get("name", "")), hidden=element.get("state", "visible") != "visible")
            contents.sheets[sheet.name] = sheet
            link = next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")
            if link in self.related and self.related[link].kind == "worksheet":
                self._read_cells(sheet, self.related[link].target)
                self._read_attachments(sheet, self.related[link].target)
        scopes = {str(number): name for number, name in enumerate(contents.sheets)}
        for element in root.iterfind("{*}definedNames/{*}definedName"):
            scope = scopes.get(element.get("localSheetId", ""))
            contents.names[scope, name_key(element.get("name", ""))] = (element.text or "#REF!").removeprefix("=")
            if not (name := element.get("name", "")).startswith("_xl") and element.get("hidden") not in _YES:
                contents.own_names.append((f"{scope}!{name}" if scope else name, element.text or "#REF!"))
        return contents

    def _streamed(self, part: str, *tags: str) -> Iterator[etree._Element]:
        from lxml import etree

        source = io.BytesIO(self.package.read(part))
        names = [f"{{*}}{tag}" for tag in tags]
        options = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
        for _unused, element in etree.iterparse(source, tag=names, **options):
            yield element
            element.clear()

    def _read_cells(self, sheet: Sheet, part: str) -> None:
        shared: dict[str, tuple[Position, str]] = {}
        arrays: list[tuple[Area, str]] = []
        row = 0
        for element in self._streamed(part, "row", "col", "mergeCell"):
            if element.tag.endswith("mergeCell"):
                with suppress(ValueError):
                    sheet.merged.append(parse_area(sheet.name, element.get("ref", "")))
                continue
            hidden = element.get("hidden") in _YES or "0" in (element.get("ht"), element.get("width"))
            if element.tag.endswith("col"):
                if hidden:
                    last = min(int(element.get("max", 0)), LAST_COLUMN)
                    sheet.hidden_columns.update(range(max(int(element.get("min", 1)), 1), last + 1))
                continue
            row, column = int(float(element.get("r", row + 1))), 0
            if hidden:
                sheet.hidden_rows.add(row)
            for cell in element:
                address = cell.get("r")
                position = parse_position(address) if address else (row, column + 1)
                column = position[1]
                if len(cell) and (entry := self._entry(cell, sheet.name, position, shared, arrays)):
                    sheet.cells[position] = entry
            self._spend(len(element))
        for area, formula in arrays:
            self._spend(area.height * area.width)
            for position in area.positions():
                entry = sheet.cells.setdefault(position, SheetEntry(None))
                entry.formula, entry.array = formula, area

    def _spend(self, cells: int) -> None:
        self.cells_left -= cells
        if self.cells_left < 0:
            raise Unreadable(_("the workbook is past the limit of {most_cells:,} cells", most_cells=MOST_CELLS))

    def _entry(
        self,
        cell: etree._Element,
        sheet: str,
        position: Position,
        shared: dict[str, tuple[Position, str]],
        arrays: list[tuple[Area, str]],
    ) -> SheetEntry | None:
        value: Value = None
        formula = None
        for child in cell:
            tag = child.tag.rpartition("}")[2]
            if tag == "v" and child.text is not None:
                value = self._value(cell.get("t", "n"), child.text)
            elif tag == "is":
                value = _rich_text(child)
            elif tag == "f":
                formula, kind = unescaped(child.text or "").strip().removeprefix("="), child.get("t")
                if kind == "shared" and formula:
                    shared[child.get("si", "")] = position, formula
                elif kind == "shared" and child.get("si", "") in shared:
                    (row, column), first = shared[child.get("si", "")]
                    formula = shifted(first, position[0] - row, position[1] - column)
                elif kind in ("array", "dataTable") and (formula or kind == "dataTable"):
                    # Excel shows a what-if table as TABLE(), which no engine has, so its values stay unproved.
                    area = parse_area(sheet, child.get("ref") or cell.get("r") or "")
                    arrays.append((area, formula or "TABLE()"))
        if not formula and value in (None, ""):
            return None
        return SheetEntry(value, formula or None, self.formats.get(cell.get("s", "0"), "General"))

    def _value(self, kind: str, text: str) -> Value:
        if kind == "s":
            return self.strings[int(text)] if int(text) < len(self.strings) else None
        if kind == "b":
            return text.strip().lower() in _YES
        if kind == "e":
            return ErrorValue(text)
        try:
            if kind == "d":
                moment = text if "-" in text else f"1899-12-30T{text.removeprefix('T')}"
                return serial_of(datetime.fromisoformat(moment), self.contents.date1904 and "-" in text)
            if kind == "n":
                return number if math.isfinite(number := float(text)) else ErrorValue("#NUM!")
        except ValueError:
            pass
        return unescaped(text)

    def _read_attachments(self, sheet: Sheet, part: str) -> None:
        for kind, target in self.package.related(part).values():
            if kind not in ("table", "comments", "drawing") or target not in self.package:
                continue
            root = self.package.xml(target)
            if kind == "table":
                columns = root.iterfind("{*}tableColumns/{*}tableColumn")
                self.contents.tables[name_key(root.get("displayName") or root.get("name", ""))] = SheetTable(
                    parse_area(sheet.name, root.get("ref", "")),
                    [name_key(unescaped(column.get("name", ""))).strip() for column in columns],
                    int(root.get("headerRowCount", 1)),
                    int(root.get("totalsRowCount", 0)),
                )
            for comment in root.iterfind("{*}commentList/{*}comment"):
                text = "".join(map(_rich_text, comment.iterfind("{*}text")))
                sheet.notes.append((_("comment on {cell}", cell=comment.get("ref")), text))
            for box in root.iter("{*}txBody"):
                lines = ("".join(run.text or "" for run in line.iter("{*}t")) for line in box.iter("{*}p"))
                if text := "\n".join(lines).strip():
                    sheet.notes.append((_("text box"), text))


def _rich_text(element: etree._Element) -> str:
    """Phonetic guides (`rPh`) are not part of the text."""
    if len(element) == 1 and not len(element[0]):
        return unescaped(element[0].text or "")
    runs = [*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t")]
    return unescaped("".join(run.text or "" for run in runs))


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return (
        _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
        .encode("utf-16", "surrogatepass")
        .decode("utf-16", "replace")
    )


def _number_formats(styles: etree._Element) -> dict[str, str]:
    """Each cell style's number format, by the style's index as a cell spells it."""
    codes = {str(number): code for number, code in _BUILT_IN_FORMATS.items()}
    for element in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[element.get("numFmtId", "")] = element.get("formatCode", "General")
    formats = []
    for style in styles.iterfind("{*}cellXfs/*"):
        # Some programs wrap a style in AlternateContent; it still takes one index.
        inner = next(style.iter("{*}xf"), style)
        formats.append(codes.get(inner.get("numFmtId", "0"), "General"))
    return {str(index): code for index, code in enumerate(formats)}
