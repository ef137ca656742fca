"""Workbooks for tests, written with openpyxl as AI products write them: formulas without cached values."""

import io
import re
import zipfile
from datetime import date

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from judge.readers.office.discovery import find_libreoffice
from tests.support.cells import findings

# ИТ spent 100 + 250 + 175 = 525, and all three 1305.
LEDGER = [
    ["Отдел", "Дата", "Факт", "План"],
    ["ИТ", date(2026, 1, 15), 100, 90],
    ["Сбыт", date(2026, 1, 20), 320, 300],
    ["ИТ", date(2026, 3, 5), 250, 260],
    ["HR", date(2026, 2, 11), 80, 85],
    ["Сбыт", date(2026, 3, 9), 380, 310],
    ["ИТ", date(2026, 3, 28), 175, 150],
]
SOURCE = {"Исходные": LEDGER, "Правила": [["Порог", 0.1], ["Отдел", "ИТ"]]}

needs_libreoffice = pytest.mark.skipif(find_libreoffice() is None, reason="needs LibreOffice")


def write_workbook(path, sheets, *, names=None, hidden=(), edit=None):
    """`sheets` maps a name to rows, or to {address: value}. A sheet named Исходные is also the table Учёт."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
        if name == "Исходные" and content == LEDGER:
            sheet.add_table(Table(displayName="Учёт", ref=f"A1:D{len(content)}"))
        if name in hidden:
            sheet.sheet_state = "hidden"
    for name, definition in (names or {}).items():
        book.defined_names[name] = DefinedName(name, attr_text=definition)
    if edit:
        edit(book)
    path.parent.mkdir(parents=True, exist_ok=True)
    book.save(path)
    return path


def rewrite_parts(path, change):
    """Pass each part's text through `change`, for what openpyxl cannot write."""
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()))
    return path


def type_in_caches(path, value):
    return rewrite_parts(path, lambda xml: re.sub(r"</f><v\s*(/>|></v>)", f"</f><v>{value}</v>", xml))


def workbook_findings(folder, gold, added, check=None, *, source=SOURCE, prompt="", cache=None, **options):
    """The findings on the input workbook `source` with the sheets `added` to it, or put in place of its own."""
    delivered = write_workbook(folder / "result.xlsx", {**(source or {}), **added}, **options)
    if cache is not None:
        type_in_caches(delivered, cache)
    inputs = [write_workbook(folder / "input.xlsx", source)] if source else []
    gold = {"task_id": "X1", **gold}
    return findings(folder, gold, check, files=[delivered], inputs=inputs, prompt=prompt)


def statuses(found):
    return [finding.status for finding in found]


@pytest.fixture(autouse=True)
def bundled_engines_only(request, monkeypatch):
    """Imported into a test module, this keeps LibreOffice from every test that does not name it."""
    if "libreoffice" not in request.node.name:
        monkeypatch.setenv("JUDGE_LIBREOFFICE", "none")
