"""Word documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from judge.messages import _
from judge.readers.files.content import FileContent, UnreadPart
from judge.readers.files.views import Block, ContentView
from judge.readers.graphics import Graphic, graphics_in, pictures_among
from judge.workspace import Passage

if TYPE_CHECKING:
    from judge.readers.documents.outline import Outline


class DocxFile(FileContent):
    suffixes = (".docx",)
    native = _("a Word document")
    stand_ins = (".md", ".markdown", ".html", ".htm", ".rtf", ".odt", ".doc", ".docm", ".pdf")
    main_part = ("application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml", "document")
    drawn_as = "pdf"

    def __init__(self, path: Path) -> None:
        from judge.readers.documents.reading import read_document

        self.path, self.document = path, read_document(path)

    def passages(self) -> list[Passage]:
        return [Passage(self.path.name, self.document.text)]

    def own_passages(self, inputs: Iterable[Self]) -> list[Passage]:
        """A reviewer's "should be 275 000" that came with the input is not the product's statement."""
        if not self.document.comments:
            return self.passages()
        given = {comment for each in inputs for comment in each.document.comments}
        own = [comment for comment in self.document.comments if comment not in given]
        return [Passage(self.path.name, replace(self.document, comments=own).text)]

    @property
    def hidden_text(self) -> str:
        return self.document.hidden_text

    @cached_property
    def graphics(self) -> list[Graphic]:
        from judge.readers.contract.packages import Package

        package = Package(self.path)
        return graphics_in(package, package.main_part)

    @cached_property
    def highlights(self) -> int:
        """How many runs of text are marked with a highlighter."""
        from judge.readers.contract.packages import Package

        package = Package(self.path)
        marks = package.xml(package.main_part).iterfind(".//{*}r/{*}rPr/{*}highlight")
        return sum("none" not in mark.attrib.values() for mark in marks)

    def unseen(self) -> list[str]:
        return pictures_among(self.graphics)

    def gaps(self) -> Iterable[UnreadPart]:
        why = _("a chart in {file} holds it", file=self.path.name)
        return [*super().gaps(), *(UnreadPart(why, each.values) for each in self.graphics if each.values)]

    def for_judge(self, inputs: Iterable[Self] = ()) -> str:
        return "\n\n".join([self.document.as_text(), *(f"[{graphic}]" for graphic in self.graphics)])

    def for_citations(self) -> str:
        """The "Page 3" of a footer cites nothing."""
        return replace(self.document, margins=[]).as_text()

    def outline(self) -> "Outline":
        from judge.readers.documents.outline import outline_of_document

        return outline_of_document(self.document)

    def view(self) -> ContentView:
        notes = [f"[^{note}]: {text}" for note, text in self.document.footnotes.items()]
        notes += [_("Header or footer: {text}", text=text) for text in self.document.margins]
        notes += [_("Comment: {text}", text=text) for text in self.document.comments]
        notes += [_("Hidden from a reader ({how}): {text}", how=how, text=text) for text, how in self.document.hidden]
        return ContentView.model_construct(blocks=list(self._blocks()), notes=notes)

    def _blocks(self) -> Iterator[Block]:
        from judge.readers.documents.content import DocumentTable

        for block in self.document.blocks:
            if isinstance(block, DocumentTable):
                rows = [list(row) for row in block.rows]
                for row, notes in zip(rows, block.footnotes, strict=False):
                    row[-1:] = [" ".join([*row[-1:], *(f"[^{note}]" for note in notes)])]
                yield Block(rows=rows)
            else:
                yield Block(text=f"{block.label} {block.marked_text}".lstrip(), level=block.level, depth=block.depth)
