"""Excel workbooks."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from judge.messages import _, joined
from judge.readers.files.content import FileContent, UnreadPart
from judge.readers.files.views import ContentView
from judge.readers.graphics import pictures_among
from judge.workspace import Passage

if TYPE_CHECKING:
    from judge.readers.documents.outline import Outline
    from judge.readers.workbooks.looks import SheetLook

MOST_SHEET_CELLS = 30_000  # on a page
_NOTATION = "(A cell with no address is the next one to the right. A copied formula is given once, under its sheet.)"


class XlsxFile(FileContent):
    suffixes = (".xlsx",)
    native = _("an Excel workbook")
    stand_ins = (".csv", ".tsv", ".xls", ".xlsm", ".xlsb", ".ods")
    main_part = ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml", "workbook")
    listed_part = "sheet"
    drawn_as = 'pdf:calc_pdf_Export:{"SinglePageSheets":{"type":"boolean","value":"true"}}'

    def __init__(self, path: Path) -> None:
        from judge.readers.workbooks.workbook import read_workbook

        self.path, self.workbook = path, read_workbook(path)

    def passages(self) -> list[Passage]:
        return [Passage(f"{self.path.name}, {where}", text) for where, text in self.workbook.passages()]

    @cached_property
    def looks(self) -> dict[str, "SheetLook"]:
        from judge.readers.workbooks.looks import read_looks

        return read_looks(self.path)

    def unseen(self) -> list[str]:
        from judge.readers.contract.packages import Package

        if not any("media/" in name.lower() for name in Package(self.path).names):
            return []
        return pictures_among(each for look in self.looks.values() for each in look.graphics)

    def gaps(self) -> Iterator[UnreadPart]:
        yield from super().gaps()
        for where, cached in self.workbook.uncomputed():
            yield UnreadPart(_("the formula in {cell}, which could not be computed, may give it", cell=where), cached)

    def for_judge(self, inputs: Iterable[Self] = ()) -> str:
        """A sheet that reads exactly as it does in an input is only named."""
        from judge.readers.workbooks.transcript import look_lines

        given = {(name, text): each for each in inputs for name, text in each._transcripts.items()}
        lines = [_NOTATION]
        for name, sheet in self.workbook.sheets.items():
            text, looks = self._transcripts[name], look_lines(self.looks[name])
            if text and (source := given.get((name, text))):
                text = f"(Every cell is as in the task's input {source.path.name}.)"
                looks = [] if looks == look_lines(source.looks[name]) else looks
            lines += filter(None, [f"## Sheet {name}{' (hidden)' if sheet.hidden else ''}", text, *looks])
        names = [f"{name} = {meaning}" for name, meaning in self.workbook.contents.own_names]
        return "\n".join([*lines, "## Defined names", *names] if names else lines)

    @cached_property
    def _transcripts(self) -> dict[str, str]:
        from judge.readers.workbooks.transcript import sheet_lines

        return {name: "\n".join(sheet_lines(self.workbook, sheet)) for name, sheet in self.workbook.sheets.items()}

    def for_citations(self) -> str:
        return self.workbook.as_tables()

    def outline(self) -> "Outline":
        from judge.readers.documents.outline import outline_of_sheets

        def visible(name: str) -> list[list[str]]:
            return [[cell.text if cell and not cell.hidden else "" for cell in row] for row in self.workbook.grid(name)]

        return outline_of_sheets({name: visible(name) for name in self.workbook.sheets})

    def view(self) -> ContentView:
        from judge.readers.workbooks.display import sheet_view

        sheets = self.workbook.sheets
        rows = max(5, min(300, MOST_SHEET_CELLS // (20 * max(len(sheets), 1))))
        return ContentView(
            sheets=[sheet_view(self.workbook, sheet, self.looks[name], rows) for name, sheet in sheets.items()],
            notes=[
                joined(": ", [joined(", ", [name, where]), text])
                for name, sheet in sheets.items()
                for where, text in sheet.notes
            ],
        )
