"""A file's content as pages and the HTTP API give it."""

from collections.abc import Iterable

from pydantic import BaseModel, Field


class Block(BaseModel):
    """A paragraph, or with `rows` a table."""

    text: str = ""
    level: int = 0
    depth: int = 0
    rows: list[list[str]] | None = None


class SheetCell(BaseModel):
    text: str
    formula: str | None
    computed: bool = Field(description="False where no engine confirmed the value, and `text` is the file's own.")
    hidden: bool
    shown: str | None = Field(default=None, description="A number as its format shows it.")
    numeric: bool = Field(default=False, description="`shown` is a number, and not a date or a time.")
    short_date: bool = Field(default=False, description="`shown` is ISO, where Excel would use the viewer's locale.")
    overflows: bool = Field(default=False, description="The column is too narrow, so Excel shows ####.")
    fill: str = Field(default="", description="#RRGGBB, with conditional formats applied.")
    colour: str = ""
    bold: bool = False
    italic: bool = False
    struck: bool = False
    align: str = ""
    wrap: bool = False


class SheetView(BaseModel):
    name: str
    hidden: bool
    formulas: int
    rows: list[list[SheetCell | None]] = Field(description="From A1.")
    cells_left_out: int
    widths: list[float] = Field(default=[], description="Of each column, in characters.")
    merged: list[tuple[int, int, int, int]] = Field(default=[], description="Top, left, bottom and right, from 1.")
    more_drawn: bool = Field(default=False, description="It has charts, pictures or colour scales, which `rows` lack.")


class ContentView(BaseModel):
    blocks: list[Block] = []
    sheets: list[SheetView] = []
    notes: list[str] = Field(default=[], description="Footnotes, headers, comments and hidden text.")
    is_markdown: bool = False


def markdown_of(blocks: Iterable[Block]) -> str:
    lines = []
    for block in blocks:
        rows = ("| " + " | ".join(cell.replace("\n", "; ") for cell in row) + " |" for row in block.rows or ())
        lines.append("\n".join(rows) or ("#" * block.level + " " if block.level else "  " * block.depth) + block.text)
    return "\n\n".join(lines)
