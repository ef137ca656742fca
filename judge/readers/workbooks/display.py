"""A sheet as Excel shows it: numbers in their formats, colours, merged cells and widths."""

import re
from dataclasses import replace

from judge.readers.files.views import SheetCell, SheetView
from judge.readers.workbooks.addresses import Address, Position
from judge.readers.workbooks.calculation import Calculation
from judge.readers.workbooks.contents import Sheet, SheetEntry
from judge.readers.workbooks.looks import SHORT_DATES, ConditionalFormat, Look, SheetLook
from judge.readers.workbooks.number_formats import NumberFormats
from judge.readers.workbooks.references import shifted
from judge.readers.workbooks.values import style_of
from judge.readers.workbooks.workbook import Workbook

MOST_COLUMNS = 40
_MOST_CONDITIONS = 5000  # cells times rules, on one sheet
_RED = re.compile(r"^[^;]*;[^;]*\[red\]", re.IGNORECASE)


def sheet_view(workbook: Workbook, sheet: Sheet, look: SheetLook, most_rows: int) -> SheetView:
    """The top left of a sheet."""
    grid, formats = workbook.grid(sheet.name, most_rows, MOST_COLUMNS), NumberFormats(workbook.contents.date1904)
    merged = [area for area in sheet.merged if area.top <= len(grid) and area.left <= len(grid[0])]
    height = min(max([len(grid), *(area.bottom for area in merged)]), most_rows)
    width = min(max([len(grid[0]) if grid else 0, *(area.right for area in merged)]), MOST_COLUMNS)
    marks, all_applied = _conditional_looks(workbook, sheet, look.conditional, height, width)
    widths = [look.widths.get(column) or look.default_width for column in range(1, width + 1)]
    spans = {(area.top, area.left): area.right for area in merged}

    def cell(at: Position) -> SheetCell | None:
        own, mark = look.cells.get(at, Look()), marks.get(at, Look())
        if at not in sheet.cells and not (own.fill or mark.fill):
            return None
        view = SheetCell(text="", formula=None, computed=True, hidden=not sheet.shows(at))
        if at in sheet.cells:
            view = SheetCell(**workbook.shown(sheet, at)._asdict())
            if view.computed and isinstance(value := workbook.value(sheet, at), float):
                code = own.number_format if own.number_format != "General" else sheet.cells[at].number_format
                view.shown, view.numeric = formats.shown(value, code), style_of(code).kind in ("plain", "percent")
                view.align, view.short_date = "right", code in SHORT_DATES.values()
                room = sum(widths[at[1] - 1 : spans.get(at, at[1])])
                view.overflows = code.lower() not in ("general", "@") and _width(view.shown) * own.scale > room
                own = own._replace(colour="#FF0000") if value < 0 and _RED.match(code) else own
        view.fill, view.colour = mark.fill or own.fill, mark.colour or own.colour
        view.bold, view.italic = mark.bold or own.bold, mark.italic or own.italic
        view.align, view.wrap = own.align or view.align, own.wrap
        view.struck = mark.struck or own.struck
        return view

    return SheetView(
        name=sheet.name,
        hidden=sheet.hidden,
        formulas=len(sheet.formulas),
        rows=[[cell((row, column)) for column in range(1, width + 1)] for row in range(1, height + 1)],
        cells_left_out=sum(row > height or column > width for row, column in sheet.cells),
        widths=widths,
        merged=[(area.top, area.left, min(area.bottom, height), min(area.right, width)) for area in merged],
        more_drawn=bool(look.graphics) or not all_applied,
    )


def _width(text: str) -> float:
    """In the unit of a column's width, which is a digit. It errs low, so that a number that fits is never hidden."""
    return sum(1 if sign.isdigit() else 0.8 if sign.isalpha() else 0.45 for sign in text)


def _conditional_looks(
    workbook: Workbook, sheet: Sheet, rules: list[ConditionalFormat], height: int, width: int
) -> tuple[dict[Position, Look], bool]:
    """The looks that the rules give, and whether every rule could be applied. The engines test the conditions."""
    # A condition is computed in its cell's row, to the right of all that the sheet holds.
    first_free = max((column for _, column in sheet.cells), default=0) + 100
    tests: dict[Position, tuple[Position, ConditionalFormat]] = {}
    helpers: dict[Position, SheetEntry] = {}
    testable = [rule for rule in rules if rule.formula and "COLUMN()" not in rule.formula.upper()]
    testable = testable[: max(0, (16_000 - first_free) // MOST_COLUMNS - 1)]
    for number, rule in enumerate(testable):
        areas = (area._replace(bottom=min(area.bottom, height), right=min(area.right, width)) for area in rule.areas)
        for row, column in (position for area in areas for position in area.positions()):
            helper = row, first_free + number * MOST_COLUMNS + column
            formula = shifted(rule.formula, row - rule.areas[0].top, column - rule.areas[0].left)
            tests[helper], helpers[helper] = ((row, column), rule), SheetEntry(None, formula)
            if len(tests) > _MOST_CONDITIONS:
                return {}, False
    if not tests:
        return {}, len(testable) == len(rules)
    sheets = workbook.sheets | {sheet.name: replace(sheet, cells=sheet.cells | helpers)}
    results = Calculation(replace(workbook.contents, sheets=sheets)).results
    looks: dict[Position, Look] = {}
    all_applied = len(testable) == len(rules)
    for helper, (position, rule) in tests.items():
        result = results[Address(sheet.name, *helper)]
        all_applied &= result.computed
        if result.computed and isinstance(result.value, bool | float) and result.value:
            stronger = looks.get(position, Look())
            looks[position] = rule.look._replace(**{key: value for key, value in stronger._asdict().items() if value})
    return looks, all_applied
