"""A workbook as the LLM judge and the expert get it."""

import pytest
from hypothesis import given, settings, strategies as st
from openpyxl import Workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Font, PatternFill

from judge.readers import XlsxFile
from judge.readers.workbooks.addresses import parse_area
from judge.readers.workbooks.number_formats import NumberFormats
from judge.readers.workbooks.transcript import _ranges
from judge.service.pages.work import cell_text
from tests.support.cells import write_files
from tests.support.rich_files import budget
from tests.support.workbooks import SOURCE, bundled_engines_only, statuses, workbook_findings, write_workbook  # noqa: F401

RED = PatternFill("solid", fgColor="FFC7CE")


def test_the_judge_gets_a_preserved_sheet_and_a_copied_formula_once(tmp_path):
    rows = [[f"=Исходные!C{row}-Исходные!D{row}"] for row in range(2, 8)]
    rows[4] = [70]
    source = XlsxFile(write_workbook(tmp_path / "in.xlsx", SOURCE))
    sheets = SOURCE | {"Правила": [["Порог", 0.2]], "Анализ": rows}
    text = XlsxFile(write_workbook(tmp_path / "a.xlsx", sheets, names={"Порог": "Правила!$B$1"})).for_judge([source])
    assert text.splitlines()[1:] == [
        *(
            "## Sheet Исходные",
            "(Every cell is as in the task's input in.xlsx.)",
            "## Sheet Правила",
            "A1: Порог | 0.2",
        ),
        *("## Sheet Анализ", "A1: 10", "A2: 20", "A3: -10", "A4: -5", "A5: 70", "A6: =Исходные!C7-Исходные!D7 → 25"),
        *("[A1:A4] =Исходные!C2-Исходные!D2, filled down", "## Defined names", "Порог = Правила!$B$1"),
    ]


def test_the_judge_is_told_of_charts_and_highlights(tmp_path):
    text = XlsxFile(write_files(tmp_path, {"a.xlsx": budget()}) / "a.xlsx").for_judge()
    assert "[fill #1F4E78, text #FFFFFF] A2:D2" in text
    assert "[conditional format] A3:C5: fill #FFC7CE where =$C3>$B3" in text
    assert "[a chart (bar) “Факт по отделам” of 'План и факт'!C2, 'План и факт'!$A$3:$A$5" in text


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.integers(1, 5), st.integers(1, 5))))
def test_ranges_cover_each_coloured_cell_once(positions):
    covered = [position for text in _ranges(positions) for position in parse_area("", text).positions()]
    assert sorted(covered) == sorted(positions)


def test_the_expert_gets_formats_conditional_fills_merged_cells_and_widths(tmp_path):
    [sheet] = XlsxFile(write_files(tmp_path, {"a.xlsx": budget()}) / "a.xlsx").view().sheets
    assert [row[3].shown for row in sheet.rows[2:]] == ["126.4%", "64.3%", "118.8%"]
    assert [row[0].fill for row in sheet.rows[1:]] == ["#1F4E78", "#FFC7CE", "", "#FFC7CE"]
    assert [row[3].colour for row in sheet.rows[2:]] == ["#9C0006", "", "#9C0006"]
    assert (sheet.merged, sheet.widths, sheet.more_drawn) == ([(1, 1, 1, 4)], [12, 20, 20, 14], True)


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (2.675, "0.00", "2.68"),
        (2.5, "0", "3"),
        (1234.5, "#,##0.00 ₽", "1,234.50 ₽"),
        (5, "#,##0.00\\ [$€-1]", "5.00 €"),
        (-44, '"$"#,##0_);("$"#,##0)', "($44)"),
        (123456, '#,##0,"K"', "123K"),
        (46000, "dd.mm.yyyy", "09.12.2025"),
        (46000, "[$-419]dd.mm.yyyy;@", "09.12.2025"),
        (1.5, "[h]:mm", "36:00"),
        (12.5, "@", "12.5"),
        (1.5, "# ?/?", "1 1/2"),
        (-0.3125, "# ??/??", "-5/16"),
        (2.5, "?/4", "10/4"),
        (2.999, "# ?/?", "3"),
        (46000, '[$-FC19]d mmmm yyyy "г."', "9 декабря 2025 г."),
        (46000, "[$-419]mmmm yyyy;@", "декабрь 2025"),
        (46000, "[$-ru-RU]dddd", "вторник"),
        (46000, "[$-407]d. mmmm yyyy", "9. Dezember 2025"),
        (46000, "[$-409]mmmm d, yyyy", "December 9, 2025"),
        (0.1 + 0.2, "General", "0.3"),
    ],
)
def test_a_number_is_shown_in_its_format(number, code, text):
    assert NumberFormats().shown(float(number), code) == text


def add_chart(book):
    chart = BarChart()
    chart.add_data(Reference(book["Исходные"], 3, 1, 3, 7))
    book["Исходные"].add_chart(chart)


def fill(*rows):
    def edit(book):
        for cell in (cell for row in rows for cell in book["Исходные"][row]):
            cell.fill = RED

    return edit


def add_rule(book):
    book["Исходные"].conditional_formatting.add("C2:C7", CellIsRule("greaterThan", ["300"], fill=RED))


@pytest.mark.parametrize(
    ("edit", "status"),
    [(add_chart, "pass"), (add_rule, "pass"), (fill(3, 6), "pass"), (fill(1), "fail"), (fill(2, 4, 6), "fail")],
)
def test_a_chart_or_a_highlight_is_work_and_a_heading_or_stripes_are_not(tmp_path, edit, status):
    [finding] = workbook_findings(tmp_path, {}, {}, "input_copy", edit=edit)
    assert (finding.status, finding.proved) == (status, status == "fail")


def value_findings(folder, rows, value=1305):
    gold = {"expected_values": {"total": {"sheet": "Анализ", "value": value}}}
    return workbook_findings(folder, gold, {"Анализ": rows}, "expected_values")


@pytest.mark.parametrize(
    ("formula", "status", "proved"),
    [
        ("=-SUM(Учёт[Факт])", "unknown", False),
        ("=SUM(Учёт[Факт])/1000", "fail", False),
        ("=SUM(Учёт[Факт])+4", "fail", False),
        ("=SUM(Учёт[План])", "fail", True),
        ("=-1305", "fail", True),
    ],
)
def test_another_sign_or_scale_and_a_near_miss_are_not_proved_wrong(tmp_path, formula, status, proved):
    [finding] = value_findings(tmp_path, [["Итог", formula]])
    assert (finding.status, finding.proved, finding.charged_as) == (status, proved, None)


@pytest.mark.parametrize("typed", [1305, "=1305"])
def test_the_right_figure_typed_in_is_charged_as_a_missing_formula(tmp_path, typed):
    [finding] = value_findings(tmp_path, [["Итог", typed]])
    assert (finding.status, finding.proved, finding.charged_as) == ("fail", True, "formula_cells")


def test_the_reader_is_told_a_matching_cells_label_and_a_headline_that_disagrees(tmp_path):
    table = [[], ["Отдел", "Расходы", "План"], ["Все", "=SUM(Учёт[Факт])", "=SUM(Учёт[План])"]]
    match, doubt = value_findings(tmp_path, [["Общие расходы", "=C5"], ["Общий план", "=B5"], *table])
    assert (match.status, match.proved) == ("pass", False) and "Анализ!B2 (“Общий план”)" in match.detail
    assert doubt.status == "unknown" and "Анализ!B1 (“Общие расходы”) shows 1195" in doubt.detail
    assert statuses(value_findings(tmp_path, [["Общие расходы", "=B5"], ["Общий план", "=C5"], *table])) == ["pass"]


def test_the_expert_sees_hashes_struck_text_and_dates_as_the_customer_does(tmp_path):
    book = Workbook()
    book.active.append([1234567.5, 1234567.5, 1234567.5, 1234567890123, 46000, "old", 1234.5, 1234567.5])
    narrow, wide, shrunk, _general, day, struck, small, merged = book.active[1]
    for cell in (narrow, wide, shrunk, small, merged):
        cell.number_format = "#,##0.00"
    book.active.merge_cells("H1:I1")
    book.active.column_dimensions["B"].width = book.active.column_dimensions["E"].width = 14
    shrunk.alignment, day.number_format, struck.font = Alignment(shrink_to_fit=True), "mm-dd-yy", Font(strike=True)
    book.save(tmp_path / "a.xlsx")
    row = XlsxFile(tmp_path / "a.xlsx").view().sheets[0].rows[0][:8]
    assert [cell.overflows for cell in row] == [True] + [False] * 7
    assert [cell.struck for cell in row] == [False] * 5 + [True, False, False]
    assert [cell_text(row[at], "ru") for at in (0, 4)] == ["####", "09.12.2025"]
    assert cell_text(row[4], "en") == "2025-12-09"
