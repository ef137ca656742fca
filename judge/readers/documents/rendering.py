"""A document's length as LibreOffice lays it out."""

import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from judge.errors import Unreadable
from judge.messages import _
from judge.readers.documents.content import Document
from judge.readers.documents.flow import FlowSection
from judge.readers.office.conversion import convert

TIME_LIMIT = 40  # seconds
_FALLBACK_FONTS = ("DejaVu", "Noto", "Caladea")


class Rendering(NamedTuple):
    pages: int
    last_fill: float  # the share of the last page that is used
    stand_in_fonts: bool

    @property
    def length(self) -> float:
        return self.pages - 1 + self.last_fill


def render(document: Document) -> Rendering:
    """Raises Unreadable where LibreOffice is absent or fails."""
    with tempfile.TemporaryDirectory(prefix="judge-pages-") as folder:
        [pdf] = convert([document.path], "pdf", Path(folder), TIME_LIMIT)
        return read_rendering(pdf, document)


def read_rendering(pdf: Path, document: Document) -> Rendering:
    import pypdf

    try:
        pages = pypdf.PdfReader(pdf).pages
        fonts = pages[0].get("/Resources", {}).get_object().get("/Font", {})
        names = (
            " ".join(str(font.get_object().get("/BaseFont")) for font in fonts.get_object().values()) if fonts else ""
        )
        fill = _fill(pages[-1], document.sections[-1])
        return Rendering(len(pages), fill, any(name in names for name in _FALLBACK_FONTS))
    except (pypdf.errors.PyPdfError, IndexError, AttributeError) as error:
        raise Unreadable(_("LibreOffice wrote a PDF that cannot be read ({error})", error=error)) from error


def _fill(page: Any, section: FlowSection) -> float:
    """One minus the tallest empty band, so that footnotes and a footer below it do not make the page full."""
    bottom, top = section.bottom, section.bottom + section.height
    spans = [(bottom, bottom), (top, top)]

    def note(operator: bytes, operands: Any, matrix: list[float], text_matrix: list[float]) -> None:
        if operator in (b"Tj", b"TJ"):
            baseline = text_matrix[5] * matrix[3] + matrix[5]
            spans.append((baseline, baseline))
        elif operator == b"Do" and matrix[3] < section.height:
            spans.append((matrix[5], matrix[5] + matrix[3]))

    page.extract_text(visitor_operand_before=note)
    inside = sorted(span for span in spans if bottom <= span[0] <= top)
    empty = max(upper[0] - lower[1] for lower, upper in pairwise(inside))
    return min(max(1 - empty / section.height, 0.01), 1)
