"""Reading a PPTX with python-pptx: each slide's text, tables, notes, charts and pictures."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pptx
from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from judge.readers.contract.packages import Package
from judge.readers.documents.inline import Fields, Piece, pieces
from judge.readers.documents.markup import MC, A, Element, children, chosen, name_of, number
from judge.readers.files.views import Block
from judge.readers.graphics import Graphic, graphics_in
from judge.readers.legibility import PATTERNED, SMALLEST_TYPE, blends, raised
from judge.readers.slide_colours import CLEAR, Palette

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
# A slide's number is no figure of the work.
_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
_FAR = 1e12


@dataclass
class Slide:
    number: int
    hidden: bool
    blocks: list[Block] = field(default_factory=list)
    notes: str = ""
    graphics: list[Graphic] = field(default_factory=list)
    unshown: list[str] = field(default_factory=list)  # text that is hidden, illegible or off the slide


def read_slides(path: Path) -> list[Slide]:
    """Raises Unreadable for a damaged file."""
    package = Package(path)
    deck = pptx.Presentation(io.BytesIO(package.transitional()))
    # python-pptx renames the slides' parts as it opens them, so their real names are taken from the package.
    related = package.related(package.main_part)
    links = package.xml(package.main_part).iterfind("{*}sldIdLst/{*}sldId")
    parts = [related[str(value)].target for link in links for key, value in link.items() if str(key).endswith("}id")]
    slides = []
    for index, (source, part) in enumerate(zip(deck.slides, parts, strict=True), 1):
        slide = Slide(index, source.element.get("show") in ("0", "false"), graphics=graphics_in(package, part))
        _SlideReader(source, slide).read(_Box(0, 0, deck.slide_width or _FAR, deck.slide_height or _FAR))
        # SmartArt keeps its words in a part of its own.
        for kind, target in package.related(part).values():
            if kind == "diagramData" and target in package:
                lines = (_plain_text(paragraph) for paragraph in package.xml(target).iter(f"{A}p"))
                slide.blocks += [Block(text=line) for line in lines if line.strip()]
        if source.has_notes_slide and (notes := source.notes_slide.notes_placeholder) is not None:
            slide.notes = "\n".join(map(_plain_text, notes.element.iter(f"{A}p"))).strip()
        slides.append(slide)
    return slides


class _Box(NamedTuple):
    left: float = -_FAR
    top: float = -_FAR
    right: float = _FAR
    bottom: float = _FAR

    def meets(self, other: "_Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def holds(self, other: "_Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


_ANYWHERE = _Box()


class _SlideReader:
    """Text counts as hidden only where that is sure: it blends with everything that may lie behind it."""

    def __init__(self, source: Any, slide: Slide) -> None:
        self._source, self._slide, self._palette = source, slide, Palette(source)
        self._fills = [(_ANYWHERE, self._palette.background())]  # from the back to the front

    def read(self, page: _Box) -> None:
        layout = self._source.slide_layout
        for template, user in ((layout.slide_master, layout), (layout, self._source)):
            if user.element.get("showMasterSp") in ("0", "false"):
                del self._fills[1:]
                continue
            for shape in _shapes(template):
                if not (shape.is_placeholder or _is_marked_hidden(shape)):
                    self._paint(shape, _place(shape))
        found = []
        for shape in _shapes(self._source):
            box = _place(shape)
            if _is_marked_hidden(shape) or not box.meets(page):
                self._slide.unshown += map(_plain_text, shape.element.iter(f"{A}p"))
                continue
            under = self._behind(box)
            self._paint(shape, box)
            # The members of a group stay together.
            outermost = [shape.element, *shape.element.iterancestors("{*}grpSp")][-1]
            top = box.top if outermost is shape.element else outermost.y or 0
            found.append(((_role(shape) not in _TITLES, top), list(self._blocks(shape, box, under))))
        self._slide.blocks += [block for _, blocks in sorted(found, key=lambda each: each[0]) for block in blocks]

    def _paint(self, shape: Any, box: _Box) -> None:
        if not shape.has_text_frame:
            fill = CLEAR if name_of(shape.element) == "cxnSp" else PATTERNED
        else:
            styled = PATTERNED if shape.element.xpath("p:style/a:fillRef[@idx != '0']") else CLEAR
            own = (self._palette.fill(each.element.find("{*}spPr")) for each in _with_bases(shape))
            fill = next((each for each in own if each is not None), styled)
        if fill:
            is_whole_box = box != _ANYWHERE and not getattr(shape, "rotation", 0) % 180
            self._fills.append((box, fill if is_whole_box else PATTERNED))

    def _behind(self, text_box: _Box) -> list[str]:
        fills = []
        for box, fill in reversed(self._fills):
            if box.meets(text_box):
                fills.append(fill)
                if box.holds(text_box):
                    break
        return fills

    def _blocks(self, shape: Any, box: _Box, under: list[str]) -> Iterator[Block]:
        if getattr(shape, "has_table", False):
            is_styled = shape.element.find(f".//{A}tblPr/*") is not None
            rows, behind = shape.element.iter(f"{A}tr"), [PATTERNED] if is_styled else under
            yield Block(rows=[[self._cell(cell, behind) for cell in row.iterchildren(f"{A}tc")] for row in rows])
        elif shape.has_text_frame and _role(shape) not in _FURNITURE:
            behind = self._behind(box)
            for paragraph in shape.element.iter(f"{A}p"):
                if text := self._legible(paragraph, behind).strip():
                    yield Block(text=text, level=2 * (_role(shape) in _TITLES), depth=_depth(paragraph))

    def _cell(self, cell: Element, behind: list[str]) -> str:
        fill = self._palette.fill(cell.find(f"{A}tcPr"))
        return "\n".join(self._legible(paragraph, [fill] if fill else behind) for paragraph in cell.iter(f"{A}p"))

    def _legible(self, paragraph: Element, behind: list[str]) -> str:
        """The text that can be read. The rest is added to `unshown`."""
        seen = unseen = ""
        of_level = f"../{A}lstStyle/{A}lvl{_depth(paragraph) + 1}pPr/{A}defRPr"
        inherited = [paragraph.find(f"{A}pPr/{A}defRPr"), paragraph.find(of_level)]
        for text, own in _runs(paragraph):
            layers = [each for each in (own, *inherited) if each is not None]
            if text.strip() and self._is_illegible(layers, behind):
                seen, unseen = seen + " ", unseen + text
            else:
                seen, unseen = seen + text, unseen + " "
        self._slide.unshown += filter(None, [" ".join(unseen.split())])
        return seen

    def _is_illegible(self, layers: list[Element], behind: list[str]) -> bool:
        size = next((number(each.get("sz")) for each in layers if each.get("sz")), None)
        if size and size / 100 < SMALLEST_TYPE:
            return True
        ink = next((fill for fill in map(self._palette.fill, layers) if fill is not None), PATTERNED)
        if any(self._palette.fill(each.find(f"{A}ln")) or each.find(f"{A}effectLst/*") is not None for each in layers):
            return False  # An outline or a shadow shows the letters.
        highlights = [*filter(None, map(self._palette.highlight, layers))]
        return ink == CLEAR or all(blends(ink, fill) for fill in highlights[:1] or behind)


def _shapes(page: Any) -> Iterator[Any]:
    """Each shape, from the back to the front, with groups opened."""
    # python-pptx passes over what is wrapped for older programs, such as any box that holds an equation.
    for alternatives in list(page.element.iter(f"{MC}AlternateContent")):
        branch = chosen(alternatives)
        for element in [] if branch is None else list(branch):
            alternatives.addprevious(element)
        alternatives.getparent().remove(alternatives)
    etree.strip_elements(page.element, "{*}contentPart")  # Handwriting, which python-pptx cannot place.
    pending = list(page.shapes)[::-1]
    while pending:
        if isinstance(shape := pending.pop(), GroupShape):
            pending += list(shape.shapes)[::-1]
        else:
            yield shape


def _place(shape: Any) -> _Box:
    """A box that surely holds the shape. A group scales and moves its members."""
    groups = [each.find("{*}grpSpPr/{*}xfrm") for each in shape.element.iterancestors("{*}grpSp")]
    if (placed := next((each for each in _with_bases(shape) if each.element.x is not None), None)) is None:
        return _ANYWHERE
    left, top, width, height = placed.left, placed.top, placed.width or 0, placed.height or 0
    if getattr(shape, "rotation", 0) % 180:
        side = math.hypot(width, height)
        left, top, width, height = left + (width - side) / 2, top + (height - side) / 2, side, side
    for group in groups:
        if group is None or len(group) < 4 or not (group.chExt.cx and group.chExt.cy):
            continue
        if group.rot or group.flipH or group.flipV:
            return _ANYWHERE
        across, down = group.ext.cx / group.chExt.cx, group.ext.cy / group.chExt.cy
        left, top = group.off.x + (left - group.chOff.x) * across, group.off.y + (top - group.chOff.y) * down
        width, height = width * across, height * down
    return _Box(left, top, left + width, top + height)


def _with_bases(shape: Any) -> Iterator[Any]:
    """The shape, then the placeholders of the layout and the master that it inherits from."""
    while shape is not None:
        yield shape
        shape = getattr(shape, "_base_placeholder", None)


def _role(shape: Any) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _is_marked_hidden(shape: Any) -> bool:
    shape_and_groups = (shape.element, *shape.element.iterancestors("{*}grpSp"))
    return any(next(each.iter("{*}cNvPr")).get("hidden") in ("1", "true") for each in shape_and_groups)


def _depth(paragraph: Element) -> int:
    return number(next((each.get("lvl") for each in paragraph.iterchildren(f"{A}pPr")), None))


def _runs(paragraph: Element) -> Iterator[tuple[str, Element | None]]:
    """Each run's text and properties. Equations are written as in Word."""
    for element in children(paragraph):
        name, found = name_of(element), []
        if name == "br":
            yield "\n", None
        elif name in ("r", "fld") and element.get("type") != "slidenum":
            found = [Piece(element.findtext(f"{A}t") or "", element.find(f"{A}rPr"))]
        elif name == "m":
            found = list(pieces(element, Fields()))
        for text, properties in found:
            if isinstance(text, str):
                is_raised = properties is not None and number(properties.get("baseline")) > 0
                yield raised(text) if is_raised else text, properties


def _plain_text(paragraph: Element) -> str:
    return "".join(text for text, _ in _runs(paragraph))
