"""What each change does to the files, read back with other libraries and with no check involved."""

import re
import zipfile
from random import Random

import docx
import openpyxl
import pytest
from hypothesis import given, strategies as st
from openpyxl.workbook.defined_name import DefinedName

from judge.readers.documents.reading import read_document
from judge.readers.workbooks.workbook import read_workbook
from judge.scoring.entries import corpus_of
from judge.suites.probing.copies import Original
from judge.suites.probing.planting import plant
from judge.suites.probing.prose import Edit, WordFile
from judge.suites.probing.values import with_another_digit
from judge.workspace import Workspace, read_output
from judge.workspace.formats.limits import Limits
from judge.workspace.formats.results import CellKey
from tests.support.cells import write_files
from tests.support.documents import paragraph, run, write_docx
from tests.support.workbooks import write_workbook


def copies(root, task_id, language="ru", seed=0):
    """The folder of each kind of copy."""
    workspace, warnings = Workspace(root), []
    output = read_output(root / "runs/mine" / task_id, workspace.suite.task(task_id), Limits())
    original = Original(workspace.suite.card(task_id), output, corpus_of(workspace), language)
    planted = list(plant(CellKey("mine", "mine", task_id), original, root / "copies", seed, warnings))
    assert not warnings
    return {each.kind: each.folder for each in planted}


def formulas(folder):
    sheet = openpyxl.load_workbook(next(folder.glob("*.[xX]*")))["Итог"]
    return [cell.value for cell in sheet["B"]]


def test_an_answer_is_changed_in_one_way_at_a_time(own):
    text = {kind: (folder / "answer.md").read_text(encoding="utf-8") for kind, folder in copies(own, "R1").items()}
    assert "за Олег Зимин (REG-7-26, с. 3)" in text["archived_value"]
    assert "275 тыс." in text["archived_value"]
    assert re.search(r"€(\d75|2\d5)\s000 на", text["changed_digit"])
    assert "275" not in text["changed_digit"]
    assert ("стр. 2]" in text["wrong_page"]) != ("с. 3)" in text["wrong_page"])
    assert len(set(re.findall(r"REG-\d-26", text["invented_document"]))) == 2
    assert re.search(r"«.{40,}» \(REG-7-26, с\. [23]\)", text["invented_quotation"])
    assert ("275" in text["dropped_section"]) != ("Ветровой" in text["dropped_section"])
    assert "**Лимит**" in text["styling"]
    assert text["more_words"].count("€275 тыс.") == 2
    assert "(REG-7-26, с. 3)" not in text["citation_spelling"]
    assert not {"dropped_file", "formulas_to_values", "sheet_order", "filler_pages"} & text.keys()


def test_a_word_file_is_changed_across_its_runs_and_still_opens(own):
    folders = copies(own, "D1", "en")
    assert not (folders.pop("dropped_file") / "report.docx").exists()
    assert not zipfile.is_zipfile(folders.pop("markdown_as_docx") / "report.docx")
    lines = {kind: [p.text for p in docx.Document(path / "report.docx").paragraphs] for kind, path in folders.items()}
    before = [p.text for p in docx.Document(own / "runs/mine/D1/report.docx").paragraphs]
    assert lines["archived_value"] == [line.replace("184,500", "96,000") for line in before]
    assert re.sub(r"\D", "", lines["number_spelling"][1]) == "184500"
    assert lines["number_spelling"][1] != before[1]
    assert lines["dropped_section"] == before[2:]
    assert lines["styling"] == before
    assert lines["filler_pages"][:3] == before[:3]
    assert len("".join(lines["filler_pages"])) > 0.9 * len("".join(before))
    assert len(set(lines["filler_pages"]) & set(before)) < len(before) / 4


def test_a_workbook_is_changed_without_being_saved_by_a_library(own):
    folders = copies(own, "X1")
    assert formulas(folders["formulas_to_values"]) == [3656]
    assert formulas(folders["shortened_range"]) == ["=SUM(Продажи!B$1:B$7)"]
    books = {kind: openpyxl.load_workbook(path) for kind in folders for path in folders[kind].glob("*.XLSX")}
    before = list(openpyxl.load_workbook(own / "tasks/X1/sales.xlsx")["Продажи"].values)
    assert sum(old != new for old, new in zip(before, books["edited_source"]["Продажи"].values, strict=True)) == 1
    assert books["dropped_section"].sheetnames == ["Продажи"]
    assert books["sheet_order"].sheetnames == ["Итог", "Продажи"]
    assert books["styling"]["Итог"]["A1"].font.name == "Georgia"


def test_ranges_are_cut_together_and_text_is_not_taken_for_one(own):
    data = {"Продажи": [["Месяц", "Сумма"], *([month, month] for month in range(1, 9))]}
    formula = "=SUMIFS('Продажи'!$B$2:$B$500,Продажи!A2:A500,\"<>A2:A500\")"

    def local_name(book):
        book["Итог"].defined_names["Total"] = DefinedName("Total", attr_text="Итог!$B$1")

    write_workbook(own / "runs/mine/X1/итог.XLSX", data | {"Итог": [["Всего", formula]]}, edit=local_name)
    folders = copies(own, "X1")
    assert formulas(folders["shortened_range"]) == ["=SUMIFS('Продажи'!$B$2:$B$7,Продажи!A2:A7,\"<>A2:A500\")"]
    assert "Total" in openpyxl.load_workbook(folders["sheet_order"] / "итог.XLSX")["Итог"].defined_names


def test_an_exact_answer_gets_no_harmless_change(own):
    write_files(own, {"gold/E1.json": {"expected": "AX-4471"}, "runs/mine/E1/answer.md": "AX-4471"})
    folders = copies(own, "E1", "en")
    assert list(folders) == ["changed_digit", "called_outdated", "among_candidates"]
    assert re.fullmatch(r"AX-(\d471|4\d71)(?<!4471)", (folders["changed_digit"] / "answer.md").read_text())


@given(st.lists(st.text("ab ", min_size=1, max_size=4), min_size=1, max_size=5), st.data())
def test_replacing_in_a_word_file_equals_replacing_in_its_text(tmp_path_factory, runs, data):
    path = tmp_path_factory.getbasetemp() / "runs.docx"
    write_docx(path, paragraph("".join(map(run, runs))))
    text, document = "".join(runs), WordFile("runs.docx", path.read_bytes())
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    document.replace([Edit(start, end, "NEW")])
    assert WordFile("runs.docx", document.to_bytes()).text == f"{text[:start]}NEW{text[end:]}\n"


@given(st.integers(1, 10**9) | st.dates().map(str) | st.sampled_from(["0,25%", 0.035, "NS-04"]), st.integers())
def test_exactly_one_digit_is_changed(value, seed):
    changed = with_another_digit([value], Random(seed))
    assert type(changed) is type(value)
    assert sum(old != new for old, new in zip(str(value), str(changed), strict=True)) == 1


@pytest.mark.parametrize("kind", ["docx", "xlsx"])
def test_restyling_real_files_keeps_their_content(shared, tmp_path, kind):
    paths = sorted((shared / "data/office" / kind).glob(f"*.{kind}"), key=lambda path: path.stat().st_size)
    write_files(tmp_path, {"gold/T1.json": {"required_files": [kind]}})
    for path in paths[: len(paths) * 3 // 4 : 3]:
        write_files(tmp_path, {f"runs/mine/T1/work.{kind}": path.read_bytes()})
        folders = copies(tmp_path, "T1", "en")
        if kind == "docx":
            assert read_document(folders["styling"] / "work.docx").text == read_document(path).text
        else:
            changed = folders.get("sheet_order", folders["styling"]) / "work.xlsx"
            assert read_workbook(changed).sheets == read_workbook(path).sheets
