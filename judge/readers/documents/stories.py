"""One story of a document (its body, a footnote, a header) as blocks of text and as a flow to lay out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.messages import _
from judge.readers.documents.colours import shading
from judge.readers.documents.content import Block, DocumentTable, Paragraph
from judge.readers.documents.drawings import diagram_of, figure_of, fill_behind, texts_of
from judge.readers.documents.flow import Face, FlowRow, Grid, Item, Lines, PageBreak, Spacing
from judge.readers.documents.inline import Fields, pieces
from judge.readers.documents.markup import Element, R, W, child, children, name_of, number, points, value
from judge.readers.documents.numbering import Numbering
from judge.readers.documents.parts import Parts
from judge.readers.documents.styles import ParagraphLook, RunLook, Styles
from judge.readers.legibility import PATTERNED, SMALLEST_TYPE, WHITE, blends, raised

_THINNEST_LETTERS = 0.2
_MOST_COLUMNS = 64
FAINT = "faint"
STRIKE = "~~"  # around struck-through text, as in Markdown


class ParagraphPlace(NamedTuple):
    """Where a paragraph stands."""

    part: str
    table_style: str = ""
    fill: str = ""
    near_backdrop: bool = False


@dataclass
class Story:
    blocks: list[Block] = field(default_factory=list)
    flow: list[Item] = field(default_factory=list)
    open_paragraph: bool = False  # the last paragraph's mark was deleted, so the next one continues it

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)


class StoryReader:
    """`call_note` takes a footnote's, endnote's or comment's mark, and gives the ID under which it is kept, if any."""

    def __init__(self, parts: Parts, call_note: Callable[[Element], str | None]) -> None:
        self.unseen: list[tuple[str, str]] = []  # text, and how it is hidden or FAINT
        self._parts, self._call_note = parts, call_note
        self._styles = Styles(parts.root("styles"), parts.root("theme"))
        self._numbering = Numbering(parts.root("numbering"))

    def read(self, container: Element, place: ParagraphPlace) -> Story:
        story, fields = Story(), Fields()
        for element in children(container):
            self.add(element, place, story, fields)
        return story

    def add(self, element: Element, place: ParagraphPlace, story: Story, fields: Fields) -> None:
        name = name_of(element)
        if name == "p":
            self._paragraph(element, place, story, fields)
        elif name == "tbl":
            self._table(element, place, story)
        elif name == "altChunk":
            for block in self._parts.embedded(place.part, element.get(f"{R}id", "")):
                self.add(block, place, story, fields)

    def _paragraph(self, element: Element, place: ParagraphPlace, story: Story, fields: Fields) -> None:
        properties = child(element, "pPr")
        look = self._styles.paragraph(properties, place.table_style)
        mark = child(properties, "rPr")
        mark_look = self._styles.run(mark, look.style, place.table_style)
        spacing = look.spacing
        if look.numbering[0] and not spacing.indent:
            spacing = spacing._replace(indent=self._numbering.indent(*look.numbering))
        flow: list[Item] = [PageBreak(even_at_top=False)] if look.new_page else []
        lines, boxes, paragraph = Lines(spacing, mark_look.face), [], Paragraph("", look.level, bold=True)
        seen: list[str] = []
        length, concealed, struck = 0, "", False
        paragraph.contents = look.contents or fields.in_contents
        for content, run_properties in pieces(element, fields):
            run = self._styles.run(run_properties, look.style, place.table_style)
            if isinstance(content, str):
                how = _concealment(run, look, place, self._parts.page_colour)
                if how and (how == concealed or content.strip()):
                    self.unseen.append((self.unseen.pop()[0] + content if how == concealed else content, how))
                concealed = how if how == concealed or content.strip() else ""
                if how and how != FAINT and (run.vanished or content.strip()):
                    continue
                content = raised(content) if run.raised else content
                turns = run.struck != struck and bool(content.strip())
                struck ^= turns
                seen.append(STRIKE + content if turns else content)
                length += len(seen[-1])
                lines.runs.append((content, run.face))
                paragraph.bold &= run.face.bold or not content.strip()
                continue
            name, concealed = name_of(content), ""
            if run.vanished and name != "commentReference":
                continue
            if name == "br":
                flow += [lines, PageBreak()]
                lines = Lines(spacing, mark_look.face)
                seen.append("\n")
                length += 1
            elif not name.endswith("Reference"):
                boxes += self._drawing(content, place, lines)
            elif note := self._call_note(content):
                paragraph.marks += ((length, note),)
        fields.end_paragraph()
        removed = mark is not None and (child(mark, "del") is not None or child(mark, "moveFrom") is not None)
        if lines.runs or lines.figures or not (removed or mark_look.vanished or flow[-1:] == [PageBreak()]):
            flow.append(lines)
        story.flow += flow
        paragraph.text = "".join(seen) + STRIKE * struck
        if look.numbering[0] and not removed and (paragraph.text or not mark_look.vanished):
            paragraph.label, paragraph.depth = self._numbering.next_label(*look.numbering), look.numbering[1]
        _keep(paragraph, story, removed and not boxes)
        story.blocks += boxes

    def _drawing(self, drawing: Element, place: ParagraphPlace, lines: Lines) -> list[Block]:
        figure = figure_of(drawing)
        figure.identity = self._parts.identity(place.part, figure.identity)
        lines.figures.append(figure)
        diagram = self._parts.target(place.part, diagram_of(drawing))
        blocks: list[Block] = []
        for content in texts_of(drawing if diagram is None else diagram):
            if not isinstance(content, str):
                box = self.read(content, place._replace(table_style="", fill=fill_behind(content) or place.fill))
                blocks += box.blocks
                figure.flow += box.flow
            elif content.strip():
                blocks.append(Paragraph(content.strip()))
                figure.flow.append(Lines(Spacing(), Face(), [(content, Face())]))
        return blocks

    def _table(self, element: Element, place: ParagraphPlace, story: Story) -> None:
        properties = child(element, "tblPr")
        style = value(properties, "tblStyle")
        fills = self._styles.table_fills(style)
        columns = [points(column.get(f"{W}w")) for column in element.iterfind(f"{W}tblGrid/{W}gridCol")]
        rows = [row for row in children(element) if name_of(row) == "tr" and child(row, "trPr", "del") is None]
        margins = [
            each
            for source in (*self._styles.ancestry(style), element)
            if (each := child(source, "tblPr", "tblCellMar")) is not None
        ]
        padding = sum(points(value(margins[-1], side, attribute="w")) for side in ("top", "bottom")) if margins else 0
        table, grid = DocumentTable([]), Grid([], padding)
        above: list[str] = []
        for index, row in enumerate(rows):
            texts = [""] * min(number(value(row, "trPr", "gridBefore")), _MOST_COLUMNS)
            notes: list[str] = []
            sizes, has_text = [], False
            for cell in (each for each in children(row) if name_of(each) == "tc"):
                settings = child(cell, "tcPr")
                span = min(max(number(value(settings, "gridSpan")), 1), _MOST_COLUMNS)
                edges = {
                    "firstRow": index == 0,
                    "lastRow": index == len(rows) - 1,
                    "firstCol": not texts,
                    "lastCol": cell.getnext() is None,
                }
                fill = (
                    shading(settings)
                    or _styled_fill(fills, edges)
                    or shading(child(row, "tblPrEx"))
                    or shading(properties)
                )
                content = self.read(cell, place._replace(table_style=style, fill=fill or place.fill))
                text, column = content.text, len(texts)
                has_text |= bool(text)
                if not text and child(settings, "vMerge") is not None and value(settings, "vMerge") != "restart":
                    text = above[column] if column < len(above) else ""
                texts += [text] + [""] * (span - 1)
                notes += [note for block in content.blocks for note in _notes_of(block)]
                own = value(settings, "tcW", attribute="w") if value(settings, "tcW", attribute="type") == "dxa" else ""
                sizes.append((points(own) or sum(columns[column : column + span]), content.flow))
            above = texts
            if has_text or notes:
                table.rows.append(texts)
                table.footnotes.append(tuple(notes))
            exact = value(row, "trPr", "trHeight", attribute="hRule") == "exact"
            grid.rows.append(FlowRow(sizes, points(value(row, "trPr", "trHeight")), exact))
        story.flow.append(grid)
        story.open_paragraph = False
        if table.rows:
            story.blocks.append(table)


def _keep(paragraph: Paragraph, story: Story, left_open: bool) -> None:
    if story.open_paragraph:
        earlier = story.blocks.pop()
        assert isinstance(earlier, Paragraph)
        paragraph.marks = earlier.marks + tuple((len(earlier.text) + at, note) for at, note in paragraph.marks)
        paragraph.text = earlier.text + paragraph.text
    has_content = bool(paragraph.text.strip() or paragraph.marks)
    story.open_paragraph = left_open and has_content
    if not has_content:
        return
    if not left_open:
        text, indent = paragraph.text.strip(), len(paragraph.text) - len(paragraph.text.lstrip())
        paragraph.text = text
        paragraph.marks = tuple((min(max(at - indent, 0), len(text)), note) for at, note in paragraph.marks)
    story.blocks.append(paragraph)


def _concealment(run: RunLook, paragraph: ParagraphLook, place: ParagraphPlace, page_colour: str) -> str:
    if run.vanished:
        return _("marked as hidden")
    if run.face.size < SMALLEST_TYPE:
        return _("in type of {size} pt", size=format(run.face.size, "g"))
    if run.stretch < _THINNEST_LETTERS:
        return _("squeezed to {share} of its width", share=format(run.stretch, ".0%"))
    if not run.ink:
        return ""
    fill = run.fill or paragraph.fill or place.fill
    # A page's colour shows on screen and not on paper, so only text that blends with both is surely hidden.
    on_paper, on_screen = blends(run.ink, fill or WHITE), blends(run.ink, fill or page_colour)
    if on_paper and on_screen:
        return FAINT if place.near_backdrop and not fill else _("in the colour of its background")
    return ""


def _styled_fill(fills: dict[str, str], edges: dict[str, bool]) -> str:
    """Any part of the style that may reach the cell counts: text is called hidden only when that is certain."""
    reaching = [fill for part, fill in fills.items() if edges.get(part, True)]
    return "" if not reaching else reaching[0] if len(fills) == 1 and "" in fills else PATTERNED


def _notes_of(block: Block) -> list[str]:
    return list(block.footnotes) if isinstance(block, Paragraph) else [note for row in block.footnotes for note in row]
