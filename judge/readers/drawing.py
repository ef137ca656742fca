"""Files as they are drawn: an Office file through LibreOffice to PDF, and a PDF's page or a picture as an image."""

import hashlib
import io
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from judge.errors import Unreadable, raise_trouble
from judge.messages import _
from judge.readers.contract.kinds import identify
from judge.readers.corpus.pdfs import PDFIUM
from judge.readers.files.content import type_of
from judge.text import Haystack, Value
from judge.workspace import Limits

if TYPE_CHECKING:
    import pypdfium2
    from PIL.Image import Image

T = TypeVar("T")

SECONDS = 60  # for LibreOffice
CACHE_BYTES = 500 * 2**20
MOST_PIXELS = 80_000_000  # of a picture
_TALLEST = 3  # widths; a long sheet is cut there
_LONGEST_UNSHRUNK = 7200  # points
_MARK = (255, 226, 80)


class Drawing(NamedTuple):
    """A PDF or a picture that is ready to be shown."""

    path: Path
    pages: int


def draw(name: str, content: Path | bytes, cache: Path, limits: Limits) -> Drawing:
    """Lay out a file's bytes. The result is kept in `cache` under their hash. Raises Unreadable."""
    kind = type_of(Path(name))
    if not kind or not kind.drawn_as:
        raise Unreadable(_("this type of file has no pages"))
    data = content if isinstance(content, bytes) else content.read_bytes()
    stem = hashlib.sha256(data + kind.drawn_as.encode()).hexdigest()
    path = cache / f"{stem}.{'image' if kind.drawn_as == 'image' else 'pdf'}"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        _prune(cache)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            made = Path(folder, f"file{kind.suffixes[0]}")
            made.write_bytes(data)
            # LibreOffice would open whatever the bytes are, so they are held against the name and the limits first.
            if kind.native and (found := identify(made, limits)).kind != made.suffix[1:]:
                raise Unreadable(_("it is {what}", what=found.description))
            if kind.main_part[0]:
                from judge.readers.office.conversion import convert

                [made] = convert([made], kind.drawn_as, Path(folder), SECONDS)
            os.replace(made, path)
    if kind.drawn_as == "image":
        return Drawing(path, 1)
    return Drawing(path, _with_pdf(path, len))


def page_image(path: Path, page: int, width: int, marks: Sequence[Value] = (), longest: int | None = None) -> bytes:
    """A page, from 1, as a JPEG with no metadata. Values in `marks` are highlighted where the page's text has them."""
    if path.suffix == ".image":
        image = _picture(path, width)
    else:
        image = _with_pdf(path, lambda pdf: _page(pdf[page - 1], width, marks))
    if longest:
        image.thumbnail((longest, longest))
    image.save(saved := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return saved.getvalue()


def _with_pdf(path: Path, use: Callable[["pypdfium2.PdfDocument"], T]) -> T:
    import pypdfium2

    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(path.read_bytes())) as pdf:
            return use(pdf)
    except pypdfium2.PdfiumError as error:
        raise Unreadable(_("the PDF's structure is damaged")) from error


def _page(page: "pypdfium2.PdfPage", width: int, marks: Sequence[Value]) -> "Image":
    from PIL import Image, ImageChops, ImageDraw

    across, down = page.get_size()
    # A small sheet is not blown up, unless LibreOffice shrank it for its length. A landscape page gets more room.
    scale = min(width * (1.4 if across > down else 1) / max(across, 1), 2.2 if down < _LONGEST_UNSHRUNK else 8)
    bitmap = page.render(scale=scale, crop=(0, max(down - _TALLEST * width / scale, 0), 0, 0))
    image = bitmap.to_pil().convert("RGB")
    if not marks:
        return image
    layer, marker = page.get_textpage(), Image.new("RGB", image.size, "white")
    place = bitmap.get_posconv(page).to_bitmap
    for start, count in _found(layer, marks):
        for index in range(layer.count_rects(start, count)):
            left, bottom, right, top = layer.get_rect(index)
            (x0, x1), (y0, y1) = map(sorted, zip(place(left, top), place(right, bottom), strict=True))
            ImageDraw.Draw(marker).rectangle((x0 - 4, y0 - 5, x1 + 4, y1 + 5), fill=_MARK)
    return ImageChops.multiply(image, marker)


def _found(layer: "pypdfium2.PdfTextPage", marks: Sequence[Value]) -> list[tuple[int, int]]:
    from pypdfium2 import raw

    text = Haystack(layer.get_text_range())
    hits = (hit for value in marks for hit in text.mentions(value) if not hit.doubt)
    ends = ([raw.FPDFText_GetCharIndexFromTextIndex(layer, at) for at in (hit.start, hit.end - 1)] for hit in hits)
    return [(first, last - first + 1) for first, last in ends if 0 <= first <= last]


def _picture(path: Path, width: int) -> "Image":
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"]) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise Unreadable(_("the picture is past the limit of {most} megapixels", most=MOST_PIXELS // 10**6))
            opened.thumbnail((2 * width, _TALLEST * width))
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise_trouble(error)
        raise Unreadable(_("it is not a picture that we can open")) from error
    image = Image.new("RGB", picture.size, "white")
    image.paste(picture, mask=picture)
    return image


def _prune(cache: Path) -> None:
    """The oldest drawings go first. Another process may be pruning too."""
    with suppress(OSError):
        room = CACHE_BYTES
        for status, path in sorted(
            ((each.stat(), each) for each in cache.glob("*.*")), key=lambda pair: -pair[0].st_mtime
        ):
            if (room := room - status.st_size) < 0:
                path.unlink()
