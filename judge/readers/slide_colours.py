"""The colours of text on a slide and of what lies behind it. What cannot be told for sure is PATTERNED."""

import colorsys
import re
from typing import Any

from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE

from judge.readers.documents.markup import A, Element, name_of, number
from judge.readers.legibility import PATTERNED, WHITE

CLEAR = ""
_PRESETS = {"white": WHITE, "window": WHITE, "black": "000000", "windowText": "000000"}
_WHOLE = 100_000  # DrawingML's 100%
_LEAST_OPACITY = 0.05


class Palette:
    """The theme's colours, as one slide maps them."""

    def __init__(self, slide: Any) -> None:
        layout = slide.slide_layout
        self._pages = [slide.element, layout.element, layout.slide_master.element]
        maps = (page.find(path) for page in self._pages for path in (".//{*}overrideClrMapping", "{*}clrMap"))
        self._names = next((dict(each.attrib) for each in maps if each is not None), {})
        themes = [each for each in layout.slide_master.part.rels.values() if each.reltype == RELATIONSHIP_TYPE.THEME]
        parser = etree.XMLParser(resolve_entities=False, recover=True)
        self._theme = etree.fromstring(themes[0].target_part.blob, parser) if themes else None

    def background(self) -> str:
        found = (page.find("{*}cSld/{*}bg/*") for page in self._pages)
        if (setting := next((each for each in found if each is not None), None)) is None:
            return WHITE
        if name_of(setting) == "bgRef":
            first_style = None if self._theme is None else self._theme.find(f".//{A}bgFillStyleLst/*")
            is_plain = first_style is not None and name_of(first_style) == "solidFill" and setting.get("idx") == "1001"
            return (self._colour(setting) or WHITE) if is_plain else PATTERNED
        return self.fill(setting) or WHITE

    def fill(self, properties: Element | None) -> str | None:
        """What the properties of a run, cell or shape are filled with; None where they leave that to be inherited."""
        for element in () if properties is None else properties:
            if (name := name_of(element)).endswith("Fill") and name != "uFill":
                return self._colour(element) if name == "solidFill" else CLEAR if name == "noFill" else PATTERNED
        return None

    def highlight(self, properties: Element) -> str:
        element = properties.find(f"{A}highlight")
        return CLEAR if element is None else self._colour(element)

    def _colour(self, holder: Element) -> str:
        if (colour := holder.find("*")) is None:
            return PATTERNED
        changes = {name_of(each): number(each.get("val")) / _WHOLE for each in colour}
        if (opacity := changes.pop("alpha", 1)) < _LEAST_OPACITY:
            return CLEAR
        if name_of(colour) == "schemeClr" and self._theme is not None:
            name = self._names.get(colour.get("val", ""), colour.get("val"))
            scheme = self._theme.iterfind(f".//{A}clrScheme/*")
            colour = next((each[0] for each in scheme if name_of(each) == name and len(each)), colour)
        rgb = colour.get("lastClr") or _PRESETS.get(colour.get("val", ""), colour.get("val", ""))
        if opacity < 1 or changes.keys() - {"lumMod", "lumOff"} or not re.fullmatch("[0-9a-fA-F]{6}", rgb):
            return PATTERNED
        # PowerPoint's "darker 5%" and "lighter 80%".
        hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(rgb)))
        lightness = min(max(lightness * changes.get("lumMod", 1) + changes.get("lumOff", 0), 0), 1)
        return bytes(round(255 * share) for share in colorsys.hls_to_rgb(hue, lightness, saturation)).hex().upper()
