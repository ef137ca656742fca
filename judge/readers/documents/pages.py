"""Substantive pages: the fewest and the most that a fair reader could count."""

import math
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from judge.errors import Unreadable
from judge.messages import _, message_of
from judge.readers.documents.content import Document
from judge.readers.documents.layout import Standard, lay_out, weigh
from judge.readers.documents.rendering import Rendering, render
from judge.readers.office.discovery import find_libreoffice

# Shares of the length, from benchmarks/documents.py; docs/files.md has the measurements.
ESTIMATE_ERROR = 0.15
RENDERING_ERROR = 0.08

# Two readers. Both pass over blank pages and filler; the strict one also over whatever is doubtful.
_STRICT = Standard("sure", type_size=14, line_pitch=28, gap=18, empty_lines=1, pictures=0.5, least_area=(380, 420))
_LENIENT = Standard("possible", 16, 36, 36, 3, 4, (280, 300), stand_in_fonts=True, loose_boxes=True)
# How full a page that ends in a break must be to count as a whole page, rather than as the part that it is.
_WHOLE_IF_STRICT, _WHOLE_IF_LENIENT = 2 / 3, 1 / 2
_A_FEW_LINES = 1 / 3  # of a page
_FILL_ERROR = 0.1  # pages
# Honest documents repeat themselves and leave gaps too, so the lenient reader forgives this share of the substance.
_FORGIVEN = 0.1
_PADDED = 0.6  # a document is, where no more of it than this is substance

# `min_pages` and `max_pages` ask about one document in turn.
_measured: "WeakKeyDictionary[Document, Pages]" = WeakKeyDictionary()


class PageCount(NamedTuple):
    """`low` and `high` allow for the method's error and for what is doubtful. `saved` counts every page."""

    low: int
    high: int
    saved: int
    rendered: bool
    obstacle: str = ""  # why it was not rendered, where that would have helped


def count_pages(document: Document, allowed: Callable[[int], bool]) -> PageCount:
    """Count as exactly as it takes to settle `allowed`. Rendering costs seconds, so it is the last resort."""
    if document not in _measured:
        _measured[document] = Pages(document)
    pages = _measured[document]
    if pages.rendering:
        return pages.rendered(pages.rendering)
    count = pages.estimated()
    if allowed(count.low) == allowed(count.high) or not document.renders_fairly:
        return count
    low, high = pages.at_best()
    if allowed(low) == allowed(count.low) and allowed(high) == allowed(count.high):
        return count  # It is the substance that is in doubt, not the length.
    if find_libreoffice() is None:
        return count._replace(obstacle=_("install LibreOffice for a closer count"))
    try:
        pages.rendering = render(document)
    except Unreadable as error:
        return count._replace(obstacle=message_of(error))
    return pages.rendered(pages.rendering)


class Pages:
    def __init__(self, document: Document) -> None:
        self.rendering: Rendering | None = None
        weights = weigh(document.sections)
        self._strict = lay_out(document.sections, _STRICT, weights)
        self._lenient = lay_out(document.sections, _LENIENT, weights)
        self._saved = lay_out(document.sections, Standard(), weights)
        self._saved_by_stand_ins = lay_out(document.sections, Standard(stand_in_fonts=True), weights)

    @property
    def length(self) -> float:
        """The estimate of all pages, substantive or not."""
        return length_of(self._saved)

    def estimated(self) -> PageCount:
        low, high = self._counts(1 - ESTIMATE_ERROR, 1 + ESTIMATE_ERROR)
        return PageCount(low, high, max(math.ceil(self.length), 1), rendered=False)

    def at_best(self) -> tuple[int, int]:
        """The highest `low` and the lowest `high` that a rendering is likely to give."""
        room = ESTIMATE_ERROR - RENDERING_ERROR
        return self._counts(1 + room, 1 - room)

    def rendered(self, rendering: Rendering) -> PageCount:
        """The estimate, scaled until the document as saved is as long as LibreOffice made it."""
        saved = self._saved_by_stand_ins if rendering.stand_in_fonts else self._saved
        least = _scale_where(lambda scale: length_of(saved, scale) >= rendering.length - _FILL_ERROR)
        most = _scale_where(lambda scale: length_of(saved, scale) > rendering.length + _FILL_ERROR)
        # Among page breaks many scales give the same length, and the estimate still knows which are likely.
        least, most = min(max(least, 1 - ESTIMATE_ERROR), most), max(min(most, 1 + ESTIMATE_ERROR), least)
        if least > 1 + ESTIMATE_ERROR or most < 1 - ESTIMATE_ERROR:  # Either of the two may be the one that is wrong.
            least, most = min(least, 1), max(most, 1)
        # As far as the pages are padding, the rendering has measured that and not the substance.
        trust = min(sum(self._lenient) / sum(saved), 1) if sum(saved) else 0
        least = trust * least * (1 - RENDERING_ERROR) + (1 - trust) * (1 - ESTIMATE_ERROR)
        most = trust * most * (1 + RENDERING_ERROR) + (1 - trust) * (1 + ESTIMATE_ERROR)
        low, high = self._counts(least, most)
        return PageCount(min(low, rendering.pages), high, rendering.pages, rendered=True)

    def _counts(self, strict_scale: float, lenient_scale: float) -> tuple[int, int]:
        substance, everything = sum(self._lenient), sum(self._saved_by_stand_ins)
        padded = substance <= _PADDED * everything
        forgiven = 1 if padded else min(max(everything / substance, 1), 1 + _FORGIVEN)
        first, *others = (length * lenient_scale * forgiven for length in self._lenient)
        title_page = 0 < first < 1 <= sum(others)
        low = _substantive([length * strict_scale for length in self._strict], _WHOLE_IF_STRICT)
        high = _substantive([1 if title_page else first, *others], _WHOLE_IF_LENIENT)
        return _rounded(min(low, high), padded), _rounded(high, padded)


def length_of(stretches: list[float], scale: float = 1) -> float:
    """Every page counts, and the last one as far as it is used."""
    return sum(max(math.ceil(length * scale), 1) for length in stretches[:-1]) + stretches[-1] * scale


def _substantive(stretches: list[float], whole_if: float) -> float:
    parts = (divmod(length, 1) for length in stretches)
    return sum(pages + (1 if rest >= whole_if else rest) for pages, rest in parts)


def _rounded(pages: float, padded: bool) -> int:
    """A few last lines make a page, as they do in Word, unless padding is what would fill the rest of it."""
    return math.ceil(pages - _A_FEW_LINES if padded and pages > 1 else pages)


def _scale_where(reached: Callable[[float], bool]) -> float:
    low, high = 0.25, 4.0
    for _unused in range(16):
        middle = (low + high) / 2
        low, high = (low, middle) if reached(middle) else (middle, high)
    return high
