from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from judge.errors import Unreadable
from judge.readers.files.excel import XlsxFile
from judge.readers.workbooks import reading
from judge.readers.workbooks.calculation import agreed, alike
from judge.readers.workbooks.contents import ErrorValue
from judge.readers.workbooks.workbook import read_workbook
from tests.support.workbooks import (
    SOURCE,
    bundled_engines_only,  # noqa: F401
    rewrite_parts,
    type_in_caches,
    write_workbook,
)


def seen(path):
    return dict(read_workbook(path).passages())


def test_passages_hold_recalculated_values_and_never_a_cache(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", SOURCE | {"Итог": [["Всего", "=SUM(Учёт[Факт])"], ["=[1]Курс!A1"]]})
    workbook = read_workbook(type_in_caches(path, 999))
    passages = dict(workbook.passages())
    assert passages["Итог!A1:B1"] == "Всего | 1305"
    assert passages["Исходные!A2:D2"] == "ИТ | 2026-01-15 | 100 | 90"
    assert "999" not in "".join(passages.values())
    assert workbook.uncomputed() == [("Итог!A2", "999")]
    assert "B1: =SUM(Учёт[Факт]) → 1305\nA2: =[1]Курс!A1 → 999 (we could not confirm" in XlsxFile(path).for_judge()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1256, "0.0%", "12.56% | 12.6% | 0.1256"),
        (1234.5, '#,##0\\ "₽"', "1234.5 ₽ | 1235 ₽"),
        (275000, "[$€-407]#,##0.00;[Red]-0", "275000 €"),
        (275000, '#,##0,"K"', "275000"),
        (12.345, "General", "12.3450"),
        (0.1 + 0.2, "General", "0.3"),
        (datetime(2026, 3, 5, 14, 30), "dd.mm.yyyy hh:mm", "2026-03-05 14:30"),
        (1.5, "[h]:mm", "36:00"),
        (5, '0 "days"', "5 days"),
        (True, "General", "TRUE"),
    ],
)
def test_a_number_is_written_in_full_and_as_its_format_shows_it(tmp_path, value, number_format, text):
    def style(book):
        book["S"]["A1"].number_format = number_format

    assert seen(write_workbook(tmp_path / "a.xlsx", {"S": [[value]]}, edit=style)) == {"S!A1": text}


def test_what_is_hidden_is_kept_from_the_passages_and_marked_for_the_judge(tmp_path):
    def hide(book):
        book["S"].row_dimensions[2].hidden = book["S"].column_dimensions["B"].hidden = True
        book["S"]["C1"].number_format = ";;;"
        book["S"]["A1"].comment = Comment("see the rules", "")

    sheets = {"S": [["shown", "column", "format"], ["row"]], "H": [["sheet"]]}
    workbook = read_workbook(write_workbook(tmp_path / "a.xlsx", sheets, hidden=["H"], edit=hide))
    assert workbook.passages() == [("S!A1", "shown"), ("S, comment on A1", "see the rules")]
    assert "B1 (hidden): column" in XlsxFile(tmp_path / "a.xlsx").for_judge()
    assert "## Sheet H (hidden)\nA1: sheet" in XlsxFile(tmp_path / "a.xlsx").for_judge()


def test_the_grid_starts_at_a1_and_is_cut_to_size(tmp_path):
    workbook = read_workbook(write_workbook(tmp_path / "a.xlsx", {"S": {"B2": "=2*C9", "C9": 4}}))
    assert workbook.grid("S", rows=5) == [[None, None], [None, ("B2", "8", "=2*C9", True, False)]]


def test_strict_namespaces_and_iso_dates_read_like_any_other(tmp_path):
    def iso(book):
        book.iso_dates = True

    def strict(xml):
        for name in ("spreadsheetml/2006/main", "officeDocument/2006/relationships"):
            xml = xml.replace(f"schemas.openxmlformats.org/{name}", f"purl.oclc.org/ooxml/{name.replace('/2006', '')}")
        return xml

    sheets = SOURCE | {"Итог": [["=MAX(Исходные!B:B)-MIN(Исходные!B:B)"]]}
    plain = seen(write_workbook(tmp_path / "a.xlsx", sheets))
    assert plain["Итог!A1"] == "72"
    assert seen(rewrite_parts(write_workbook(tmp_path / "b.xlsx", sheets, edit=iso), strict)) == plain


def test_dates_of_the_1904_system_are_the_same_days(tmp_path):
    def mac(book):
        book.epoch = CALENDAR_MAC_1904

    assert seen(write_workbook(tmp_path / "a.xlsx", {"S": [[date(2026, 3, 5)]]}, edit=mac)) == {"S!A1": "2026-03-05"}


def test_a_shared_formula_is_moved_to_each_of_its_cells(tmp_path):
    def share(xml):
        xml = xml.replace("<f>A1*$A$1</f>", '<f t="shared" ref="B1:B2" si="0">A1*$A$1</f>')
        return xml.replace("<f>0</f>", '<f t="shared" si="0"/>')

    path = rewrite_parts(write_workbook(tmp_path / "a.xlsx", {"S": [[2, "=A1*$A$1"], [5, "=0"]]}), share)
    assert "B2: =A2*$A$1 → 10" in XlsxFile(path).for_judge()


def test_odd_names_of_sheets_reach_the_engines(tmp_path):
    sheets = {"Q1 'план' & <факт>": [[3]], "2026": [[4]], "S": [["='Q1 ''план'' & <факт>'!A1*'2026'!A1&\"{A1}\""]]}
    assert seen(write_workbook(tmp_path / "a.xlsx", sheets))["S!A1"] == "12{A1}"


def test_a_workbook_past_the_limit_is_refused_at_once(tmp_path):
    def spread(xml):
        return xml.replace("<f>", '<f t="array" ref="A1:XFD1048576">')

    with pytest.raises(Unreadable, match=f"{reading.MOST_CELLS:,} cells"):
        read_workbook(rewrite_parts(write_workbook(tmp_path / "a.xlsx", {"S": [["=1"]]}), spread))


def test_broken_xml_is_a_limit_of_ours(tmp_path):
    path = rewrite_parts(write_workbook(tmp_path / "a.xlsx", SOURCE), lambda xml: xml.replace("</sheetData>", ""))
    with pytest.raises(Unreadable):
        read_workbook(path)


def test_every_real_workbook_is_read_and_no_value_of_excels_is_condemned(shared):
    for path in sorted((shared / "data/office/xlsx").glob("*")):
        workbook = read_workbook(path)
        assert workbook.sheets, path.name
        *_, panel = workbook.calculation.panels()
        for cell in workbook.contents.formulas:
            right = workbook.contents.stored(cell)
            assert not workbook.calculation.dependencies.formula(cell).shape.malformed, (path.name, cell)
            if not isinstance(right, ErrorValue) and not any(alike(each.value(cell), right) for each in panel):
                assert agreed(panel, cell) is None, (path.name, cell)


@pytest.mark.parametrize("name", ["poi_56574.xlsx", "poi_57196.xlsx", "iron_NPV.xlsx"])
def test_formulas_are_read_as_openpyxl_reads_them(shared, name):
    path = shared / "data/office/xlsx" / name
    cells = (cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row if cell.data_type == "f")
    theirs = {f"{cell.parent.title}!{cell.coordinate}": cell.value for cell in cells}
    contents = read_workbook(path).contents
    assert {str(cell): f"={contents.entry(cell).formula}" for cell in contents.formulas} == theirs
