"""How a workbook looks: its cells' styles, widths, conditional formats, charts and pictures."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ironcalc import hex_with_tint_to_rgb
from lxml import etree

from judge.errors import Unreadable
from judge.readers.contract.packages import Package
from judge.readers.graphics import Graphic, graphics_in
from judge.readers.workbooks.addresses import Area, Position, a1, parse_area, parse_position
from judge.readers.workbooks.reading import unescaped

MOST_COLUMNS = 200  # whose widths are kept
# Excel shows these built-in formats in the manner of whoever opens the file.
SHORT_DATES = {"14": "yyyy-mm-dd;@;@", "22": "yyyy-mm-dd h:mm;@;@"}
# A theme's colours in the order in which cells number them.
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_COMPARISONS = {
    "equal": "{0}=({1})",
    "notEqual": "{0}<>({1})",
    "greaterThan": "{0}>({1})",
    "greaterThanOrEqual": "{0}>=({1})",
    "lessThan": "{0}<({1})",
    "lessThanOrEqual": "{0}<=({1})",
    "between": "AND({0}>=({1}),{0}<=({2}))",
    "notBetween": "OR({0}<({1}),{0}>({2}))",
}


class Look(NamedTuple):
    """Colours are `#RRGGBB`, or empty for the default."""

    fill: str = ""
    colour: str = ""
    bold: bool = False
    italic: bool = False
    struck: bool = False
    scale: float = 1.0  # its font's size over the workbook's; 0 where the text shrinks to fit
    align: str = ""
    wrap: bool = False
    number_format: str = "General"

    @property
    def highlight(self) -> str:
        """Its colours in words, if it has any but black on white."""
        fill = f"fill {self.fill}" if self.fill not in ("", "#FFFFFF") else ""
        colour = f"text {self.colour}" if self.colour not in ("", "#000000") else ""
        return ", ".join(filter(None, [fill, colour]))


class ConditionalFormat(NamedTuple):
    """`formula` is written for the first area's top left cell. A colour scale, data bar or the like has none."""

    areas: list[Area]
    kind: str
    formula: str
    look: Look

    def __str__(self) -> str:
        places = ", ".join(area.local for area in self.areas)
        return (
            f"{places}: {self.look.highlight or 'marked'} where ={self.formula}"
            if self.formula
            else f"{places}: {self.kind}"
        )


@dataclass
class SheetLook:
    cells: dict[Position, Look] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)  # in characters, by column
    default_width: float = 9.14
    conditional: list[ConditionalFormat] = field(default_factory=list)  # the strongest first
    graphics: list[Graphic] = field(default_factory=list)


def read_looks(path: Path) -> dict[str, SheetLook]:
    """By sheet. Looks never stop a workbook from being read, so a sheet whose styles are damaged has fewer."""
    package, looks = Package(path), {}
    related = package.related(package.main_part)
    styles = _Styles(package, {kind: target for kind, target in related.values() if target in package})
    for element in package.xml(package.main_part).iterfind("{*}sheets/{*}sheet"):
        name = unescaped(element.get("name", ""))
        look = looks[name] = SheetLook()
        link = next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")
        with suppress(Unreadable, KeyError, ValueError, IndexError, etree.XMLSyntaxError):
            for kind, target in package.related(related[link].target).values():
                look.graphics += graphics_in(package, target) if kind == "drawing" and target in package else []
            _read_sheet(package.read(related[link].target), name, styles, look)
    return looks


def _read_sheet(data: bytes, name: str, styles: "_Styles", look: SheetLook) -> None:
    row, rules = 0, []
    tags = ["{*}row", "{*}col", "{*}sheetFormatPr", "{*}conditionalFormatting"]
    for _, element in etree.iterparse(io.BytesIO(data), tag=tags, resolve_entities=False, remove_comments=True):
        if element.tag.endswith("}row"):
            row, column = int(float(element.get("r", row + 1))), 0
            for cell in element:
                column = parse_position(address)[1] if (address := cell.get("r")) else column + 1
                if style := styles.of_cells.get(cell.get("s", "0")):
                    look.cells[row, column] = style
        elif element.tag.endswith("}col") and element.get("width"):
            columns = range(int(element.get("min", 1)), min(int(element.get("max", 0)), MOST_COLUMNS) + 1)
            look.widths |= dict.fromkeys(columns, float(element.get("width")))
        elif element.get("defaultColWidth"):
            look.default_width = float(element.get("defaultColWidth"))
        elif places := element.get("sqref") or element.findtext("{*}sqref"):
            areas = [parse_area(name, _with_rows(place)) for place in places.split()]
            rules += [(int(rule.get("priority", 0)), _rule(rule, areas, styles)) for rule in element.iter("{*}cfRule")]
        element.clear()
    look.conditional = [rule for _, rule in sorted(rules, key=lambda pair: pair[0])]


def _with_rows(place: str) -> str:
    return re.sub(r"^([A-Z]+):([A-Z]+)$", r"\g<1>1:\g<2>1048576", place.replace("$", ""))


def _rule(rule: etree._Element, areas: list[Area], styles: "_Styles") -> ConditionalFormat:
    kind = rule.get("type", "")
    formulas = [(each.text or "").removeprefix("=") for each in rule.iterfind("{*}formula")]
    formula = formulas[0] if formulas else ""
    if kind == "cellIs" and formulas:
        formula = _COMPARISONS.get(rule.get("operator", ""), "").format(
            a1(areas[0].top, areas[0].left), *formulas, formula
        )
    return ConditionalFormat(areas, kind, formula, styles.of_rules.get(rule.get("dxfId", ""), Look()))


class _Styles:
    def __init__(self, package: Package, parts: dict[str, str]) -> None:
        self.of_cells: dict[str, Look] = {}
        self.of_rules: dict[str, Look] = {}
        self._theme: list[str] = []
        with suppress(Unreadable, KeyError):
            scheme = package.xml(parts["theme"]).iterfind("{*}themeElements/{*}clrScheme/*")
            named = {
                etree.QName(each).localname: each[0].get("lastClr") or each[0].get("val")
                for each in scheme
                if len(each)
            }
            self._theme = [named.get(name) or "" for name in _THEME]
        with suppress(Unreadable, KeyError):
            root = package.xml(parts["styles"])
            self.of_cells = {str(index): look for index, look in enumerate(self._cell_looks(root)) if look != Look()}
            for index, style in enumerate(root.iterfind("{*}dxfs/{*}dxf")):
                # In a conditional format, a solid fill's colour is its background.
                fill = self._colour(style.find(".//{*}bgColor")) or self._colour(style.find(".//{*}fgColor"))
                self.of_rules[str(index)] = self._font(style.find("{*}font"))._replace(fill=fill)

    def _cell_looks(self, root: etree._Element) -> Iterator[Look]:
        from openpyxl.styles.numbers import BUILTIN_FORMATS

        codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        codes |= SHORT_DATES
        codes |= {each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")}
        fonts = {str(index): self._font(font) for index, font in enumerate(root.iterfind("{*}fonts/*"))}
        sizes = [float(each.get("val", 11)) for each in root.iterfind("{*}fonts/*/{*}sz")]
        scales = {str(index): size / (sizes[0] or 11) for index, size in enumerate(sizes) if len(sizes) == len(fonts)}
        fills = {str(index): self._fill(fill) for index, fill in enumerate(root.iterfind("{*}fills/*"))}
        for outer in root.iterfind("{*}cellXfs/*"):
            style = next(outer.iter("{*}xf"), outer)
            alignment = next((dict(each.items()) for each in style.iterfind("{*}alignment")), {})
            yield fonts.get(style.get("fontId", "0"), Look())._replace(
                fill=fills.get(style.get("fillId", "0"), ""),
                align=str(side) if (side := alignment.get("horizontal")) in ("left", "center", "right") else "",
                scale=0 if alignment.get("shrinkToFit") in ("1", "true") else scales.get(style.get("fontId", "0"), 1),
                wrap=alignment.get("wrapText") in ("1", "true"),
                number_format=codes.get(style.get("numFmtId", "0")) or "General",
            )

    def _font(self, font: etree._Element | None) -> Look:
        if font is None:
            return Look()
        on = {etree.QName(each).localname for each in font.iterfind("{*}*") if each.get("val") not in ("0", "false")}
        colour = self._colour(font.find("{*}color"))
        return Look(
            colour="" if colour == "#000000" else colour, bold="b" in on, italic="i" in on, struck="strike" in on
        )

    def _fill(self, fill: etree._Element) -> str:
        solid = fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
        return self._colour(solid if solid is not None else fill.find("{*}gradientFill/{*}stop/{*}color"))

    def _colour(self, element: etree._Element | None) -> str:
        if element is None:
            return ""
        digits = element.get("rgb", "")
        with suppress(ValueError, IndexError):
            if theme := element.get("theme"):
                digits = self._theme[int(theme)]
            elif index := element.get("indexed"):
                from openpyxl.styles.colors import COLOR_INDEX

                digits = COLOR_INDEX[int(index)]
            if re.fullmatch("[0-9A-Fa-f]{6}", digits := digits[-6:]):
                tint = min(max(float(element.get("tint", 0)), -1), 1)
                return str(hex_with_tint_to_rgb(f"#{digits}", tint) if tint else f"#{digits}").upper()
        return ""
