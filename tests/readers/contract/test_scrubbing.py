import io
import zipfile

import docx
import openpyxl
import pytest
from openpyxl.styles import NamedStyle
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table
from pypdf import PdfReader
from reportlab.pdfgen.canvas import Canvas

from judge.readers.contract.scrubbing import scrubbed
from judge.workspace.masking import Masker

MASK = Masker(("Zorblax", "Зорблакс", "Sum"))


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode(errors="replace").lower()


def test_a_document_loses_the_name_and_its_properties(tmp_path):
    document = docx.Document()
    document.core_properties.author = "A vendor"
    paragraph = document.add_paragraph("Сделано в Зорб")
    paragraph.add_run("лаксе вчера").bold = True
    document.sections[0].footer.paragraphs[0].text = "Zorblax 2"
    document.add_paragraph("Вывод", document.styles.add_style("ZorblaxPro Heading", 1))
    document.save(tmp_path / "a.docx")

    copy = scrubbed(tmp_path / "a.docx", MASK)
    assert docx.Document(io.BytesIO(copy)).paragraphs[0].text == "Сделано в product вчера"
    assert docx.Document(io.BytesIO(copy)).paragraphs[1].style.name == "product Heading"
    assert not any(word in unpacked(copy) for word in ("zorblax", "зорб", "vendor"))


def test_a_workbook_keeps_its_formulas_when_a_sheet_is_renamed(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Zorblax data"
    book.active.append([2, "by Zorblax"])
    book.create_sheet("Итог").append(["=SUM('Zorblax data'!A1)", '="Zorblax"'])
    book.save(tmp_path / "a.xlsx")

    copy = openpyxl.load_workbook(io.BytesIO(scrubbed(tmp_path / "a.xlsx", MASK)))
    assert list(copy["product data"].values) == [(2, "by product")]
    assert list(copy["Итог"].values) == [("=SUM('product data'!A1)", '="product"')]


def test_a_workbook_loses_the_name_in_styles_tables_and_defined_names_which_stay_distinct(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Zorblax score", "b"], [2, 3], ["=Zorblax_Pro+zorblax_max", "=SUM(ZorblaxData[Zorblax score])"]):
        sheet.append(row)
    sheet["A2"].style = NamedStyle("Zorblax money")
    sheet.add_table(Table(displayName="ZorblaxData", ref="A1:B2"))
    for name, place in (("Zorblax_Pro", "Sheet!$A$2"), ("Zorblax_Max", "Sheet!$B$2")):
        book.defined_names[name] = DefinedName(name, attr_text=place)
    book.save(tmp_path / "a.xlsx")

    data = scrubbed(tmp_path / "a.xlsx", MASK)
    copy = openpyxl.load_workbook(io.BytesIO(data))
    assert "zorblax" not in unpacked(data)
    places = [copy.defined_names[name].attr_text for name in copy.active["A3"].value[1:].split("+")]
    assert places == ["Sheet!$A$2", "Sheet!$B$2"]
    assert (list(copy.active.tables), copy.active["B3"].value) == (["productData"], "=SUM(productData[product score])")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_text_is_masked_in_any_encoding(tmp_path, encoding):
    (tmp_path / "a.md").write_text("Это ответ Зорблакса.", encoding)
    assert scrubbed(tmp_path / "a.md", MASK).decode("utf-8-sig") == "Это ответ [product]."


def test_a_pdf_loses_its_author_and_is_held_back_if_its_text_has_the_name(tmp_path):
    for name, text in (("plain", "Totals"), ("signed", "Made by Zorblax")):
        canvas = Canvas(str(tmp_path / f"{name}.pdf"))
        canvas.setAuthor("Zorblax")
        canvas.drawString(50, 50, text)
        canvas.save()
    copy = scrubbed(tmp_path / "plain.pdf", MASK)
    assert b"Zorblax" not in copy
    assert PdfReader(io.BytesIO(copy)).pages[0].extract_text().strip() == "Totals"
    assert scrubbed(tmp_path / "signed.pdf", MASK) is None


def test_other_bytes_pass_only_without_the_name(tmp_path):
    for data, passes in ((b"\0\1 a picture", True), (b"\0\1 Software: Zorblax", False), (b"PK\3\4\0 cut", False)):
        (tmp_path / "a.docx").write_bytes(data)
        assert scrubbed(tmp_path / "a.docx", MASK) == (data if passes else None)


def test_a_name_split_over_runs_leaves_each_run_its_own_words(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Made by Zorb")
    paragraph.add_run("lax on Monday: ").italic = True
    paragraph.add_run("urgent").bold = True
    document.save(tmp_path / "a.docx")
    [runs] = [each.runs for each in docx.Document(io.BytesIO(scrubbed(tmp_path / "a.docx", MASK))).paragraphs]
    assert [(run.text, run.italic, run.bold) for run in runs] == [
        ("Made by product", None, None),
        (" on Monday: ", True, None),
        ("urgent", None, True),
    ]
