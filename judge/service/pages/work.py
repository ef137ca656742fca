"""What the template of the work needs: Markdown that can run nothing, a sheet's layout, and anchors."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from judge.messages import _, translated
from judge.readers import SheetCell, SheetView, a1
from judge.service.material import Material

LONGEST_MARKDOWN = 100_000
_BREAK = re.compile(r"&lt;br\s*/?&gt;", re.IGNORECASE)
_SEPARATOR = re.compile(r"(?<=\d)[,.](?=\d)")


def _text(_renderer: Any, tokens: Sequence[Token], index: int, *_rest: Any) -> str:
    """In a table's cell, `<br>` is the only way to break a line."""
    return _BREAK.sub("<br>", str(escape(tokens[index].content)))


def _link_close(_renderer: Any, tokens: Sequence[Token], index: int, *_rest: Any) -> str:
    """A link leads nowhere, and its address stands beside it: an expert must see it, and nothing may be fetched."""
    opening = next(tokens[at] for at in range(index, -1, -1) if tokens[at].type == "link_open")
    target = "" if opening.markup == "autolink" else opening.attrGet("href")
    return Markup('</span> <span class="address">({})</span>').format(target) if target else "</span>"


def _image(_renderer: Any, tokens: Sequence[Token], index: int, *_rest: Any) -> str:
    image = tokens[index]
    said = translated(_("a picture, which is not fetched: {text}", text=image.content))
    return Markup('[{}] <span class="address">({})</span>').format(said, str(image.attrGet("src"))[:300])


class _InertMarkdown(MarkdownIt):
    """Addresses are only ever shown as text, so each is kept, as it was typed."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


# A reference's definition would vanish, and sources are often listed in that form.
_MARKDOWN = _InertMarkdown("js-default", {"breaks": True}).disable(["reference"])
_MARKDOWN.add_render_rule("text", _text)
_MARKDOWN.add_render_rule("link_open", lambda *_rest: '<span class="link-text">')
_MARKDOWN.add_render_rule("link_close", _link_close)
_MARKDOWN.add_render_rule("image", _image)


def markdown(text: str) -> Markup:
    if len(text) > LONGEST_MARKDOWN:
        return Markup('<div class="typed">{}</div>').format(text)
    # Alignment comes as inline styles, which the pages' content policy forbids.
    return Markup(re.sub(r'(<t[hd]) style="text-align:', r'\1 class="', _MARKDOWN.render(text)))


def inline_markdown(text: str) -> Markup:
    """For words that are quoted from a work."""
    return Markup(_MARKDOWN.renderInline(text[:LONGEST_MARKDOWN]))


def cell_anchor(address: str) -> str:
    """The ID of a delivered sheet's cell, such as `Итоги!B3`."""
    return "cell-" + re.sub(r"\s", "_", address)


def linked(text: str, material: Material) -> Markup:
    """The text, with each address of a delivered sheet's cell as a link to that cell."""
    sheets = {sheet.name: sheet for view in material.files if view.role == "delivery" for sheet in view.sheets}
    if not sheets:
        return escape(text)
    names = "|".join(map(re.escape, sorted(sheets, key=len, reverse=True)))
    pieces = re.split(rf"((?:{names})![A-Z]{{1,3}}\d+)", text)
    link = Markup('<a href="#{}">{}</a>')
    return Markup().join(link.format(cell_anchor(each), each) if at % 2 else each for at, each in enumerate(pieces))


def page_address(file_address: str, page: int | None = None, marks: Sequence[str] = ()) -> str:
    """Where a file's drawn page is, or with no `page` their number."""
    path, _, query = file_address.partition("?")
    marked = urlencode([("mark", mark[:300]) for mark in list(dict.fromkeys(marks))[:20]])
    query = "&".join(filter(None, [query, marked]))
    return f"{path}/pages{f'/{page}' if page else ''}{'?' if query else ''}{query}"


class LaidCell(NamedTuple):
    address: str
    cell: SheetCell | None
    rows: int = 1
    columns: int = 1
    spills: bool = False  # its text may run on over the empty cell to its right


def laid_out(sheet: SheetView) -> Iterator[list[LaidCell]]:
    """Each row's cells, without those that a merged cell covers."""
    spans = {(top, left): (bottom - top + 1, right - left + 1) for top, left, bottom, right in sheet.merged}
    covered: set[tuple[int, int]] = set()
    for row, cells in enumerate(sheet.rows, 1):
        laid = []
        for column, cell in enumerate(cells, 1):
            if (row, column) in covered:
                continue
            height, width = spans.get((row, column), (1, 1))
            covered |= {(row + down, column + right) for down in range(height) for right in range(width)}
            is_free = not any(each and each.text for each in cells[column:])
            spills = bool(
                cell and is_free and width == 1 and not cell.wrap and cell.shown is None and len(cell.text) < 80
            )
            laid.append(LaidCell(a1(row, column), cell, height, width, spills))
        yield laid


def cell_text(cell: SheetCell, language: str) -> str:
    """As Excel shows it to a reader of this language."""
    text = cell.text if cell.shown is None else cell.shown
    if cell.overflows:
        return "####"
    if cell.short_date and language == "ru":
        return re.sub(r"^(\d+)-(\d+)-(\d+)", r"\3.\2.\1", text)
    if cell.numeric and language == "ru":
        return _SEPARATOR.sub(lambda mark: "\u00a0" if mark[0] == "," else ",", text)
    return text


FILTERS = {
    "markdown": markdown,
    "inline_markdown": inline_markdown,
    "linked": linked,
    "laid_out": laid_out,
    "cell_text": cell_text,
    "column": lambda number: a1(1, number)[:-1],
}
GLOBALS = {"cell_anchor": cell_anchor, "page_address": page_address}
