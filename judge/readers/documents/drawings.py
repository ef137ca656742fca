"""Pictures, charts and text boxes, in DrawingML and in the older VML."""

import re
from collections.abc import Iterator

from judge.readers.documents.colours import colour
from judge.readers.documents.flow import FlowFigure
from judge.readers.documents.markup import A, Element, R, chosen, name_of, points
from judge.readers.legibility import PATTERNED, WHITE

_EMU = 12700
_WRAPS = {"wrapSquare": "beside", "wrapTight": "beside", "wrapThrough": "beside", "wrapTopAndBottom": "above"}
_VML_WRAPS = {"square": "beside", "tight": "beside", "through": "beside", "topAndBottom": "above"}
_VML_SHAPES = frozenset({"shape", "rect", "roundrect", "oval", "group", "image"})
_WP = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_VML = "{urn:schemas-microsoft-com:vml}"


def figure_of(drawing: Element) -> FlowFigure:
    """The room that a `w:drawing`, `w:pict` or `w:object` takes. Its identity is a relationship's ID, if it has one."""
    pointers = (each.get(f"{R}embed") or each.get(f"{R}id") for each in drawing.iter() if name_of(each) != "hyperlink")
    identity = next(filter(None, pointers), "")
    for frame in drawing:
        if name_of(frame) in ("inline", "anchor"):
            extent = frame.find(f"{_WP}extent")
            width, height = (0 if extent is None else points(extent.get(side), _EMU) for side in ("cx", "cy"))
            wrap = next((_WRAPS[name] for name in map(name_of, frame) if name in _WRAPS), "none")
            return FlowFigure(width, height, "inline" if name_of(frame) == "inline" else wrap, identity)
        if name_of(frame) in _VML_SHAPES:
            style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", frame.get("style", "")))
            wrap = next(
                (_VML_WRAPS.get(each.get("type", ""), "none") for each in frame if name_of(each) == "wrap"), "none"
            )
            width, height = (points(style.get(side), 4 / 3) for side in ("width", "height"))
            return FlowFigure(width, height, wrap if style.get("position") == "absolute" else "inline", identity)
    return FlowFigure(0, 0, "none")


def texts_of(element: Element) -> Iterator[Element | str]:
    """Each text box's content, and the text of WordArt and of plain shapes."""
    for each in element:
        name = name_of(each)
        if name == "txbxContent":
            yield each
        elif name == "textpath":
            yield each.get("string", "")
        elif each.tag == f"{A}p":
            yield "".join(text.text or "" for text in each.iter(f"{A}t"))
        elif name != "AlternateContent":
            yield from texts_of(each)
        elif (branch := chosen(each)) is not None:
            yield from texts_of(branch)


def diagram_of(drawing: Element) -> str:
    """The relationship that leads to a SmartArt's text, if this is one."""
    return next((each.get(f"{R}dm", "") for each in drawing.iter("{*}relIds")), "")


def fill_behind(content: Element) -> str:
    """The fill of the shape that holds a text box's content; nothing if it is clear."""
    for shape in content.iterancestors():
        if name_of(shape) == "wsp":
            return _drawn_fill(shape)
        if name_of(shape) in _VML_SHAPES:
            if shape.get("filled") in ("f", "false"):
                return ""
            return PATTERNED if shape.find(f"{_VML}fill") is not None else colour(shape.get("fillcolor")) or WHITE
    return PATTERNED


def has_backdrop(element: Element) -> bool:
    """Whether a floating picture or a filled shape is anchored here, on which light text may be lying."""
    for anchor in element.iter(f"{_WP}anchor"):
        shapes = list(anchor.iter("{*}wsp"))
        if not shapes or any(_drawn_fill(shape) not in ("", WHITE) for shape in shapes):
            return True
        if next(anchor.iter(f"{A}blip"), None) is not None:
            return True
    return any(
        "absolute" in shape.get("style", "")
        and shape.find(f"{_VML}textpath") is None
        and (colour(shape.get("fillcolor")) not in ("", WHITE) or shape.find(f"{_VML}imagedata") is not None)
        for shape in element.iter(f"{_VML}*")
    )


def _drawn_fill(shape: Element) -> str:
    for fill in shape.iterfind("{*}spPr/*"):
        name = name_of(fill)
        if name == "noFill":
            return ""
        if name == "solidFill" and len(fill) and not len(fill[0]):
            return colour(fill[0].get("val"))
        if name.endswith("Fill"):
            return PATTERNED
    return PATTERNED if shape.find("{*}style") is not None else ""
