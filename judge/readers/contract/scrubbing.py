"""Copy a delivered file without the product's name or the file's properties."""

import codecs
import io
import re
import zipfile
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate, chain, count
from pathlib import Path

from lxml import etree

from judge.errors import Unreadable
from judge.messages import LANGUAGES, translated
from judge.readers.contract.packages import Package
from judge.text import decode
from judge.workspace import MASK

Mask = Callable[[str], str]
_OFFICE = (".docx", ".xlsx", ".pptx")
_FORMULAS = {"f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula"}
_PARAGRAPHS = ("{*}p", "{*}si", "{*}is", "{*}text")
_AUTHORS = {"author", "initials", "userId"}
_PATHS = {"Target", "PartName"}
_SCHEMA = {"Type", "ContentType", "Extension", "uri", "Ignorable", "Requires"}
_STANDARD = ("http://schemas.", "http://purl.", "http://www.w3.org/", "urn:schemas-microsoft-com:")
# A string, a sheet's name, a table's column, or any other name but a function's: a product may be called Sum or Index.
_WORD_OF_A_FORMULA = re.compile(r"\"[^\"]*\"|'([^']*)'!|\[([^][]*)]|[\w.]+\(|([\w.]+)")


def scrubbed(path: Path, mask: Mask) -> bytes | None:
    """None where the name is in the file and cannot be taken out."""
    data, suffix = path.read_bytes(), path.suffix.lower()
    if suffix == ".pdf" and b"%PDF" in data[:1024]:
        return _pdf(data, mask)
    if data.startswith(b"PK\x03\x04"):
        try:
            return _office(Package(data), mask) if suffix in _OFFICE else None
        except Unreadable:
            return None
    if b"\0" not in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = decode(data)
        return data if mask(text) == text else mask(text).encode("utf-8-sig")
    return None if _holds_name(data, mask) else data


def _holds_name(data: bytes, mask: Mask) -> bool:
    """Short names turn up by chance in compressed bytes, so only runs of text are searched."""
    readings = [data.decode(encoding, "replace") for encoding in ("utf-8", "utf-16-le", "cp1251")]
    readings.append(data[1:].decode("utf-16-le", "replace"))
    return any(mask(run) != run for text in readings for run in re.findall(r"[ -~]{6,}|[ А-яЁё]{6,}", text))


def _pdf(data: bytes, mask: Mask) -> bytes | None:
    from pypdf import PdfReader, PdfWriter

    writer, copy = PdfWriter(), io.BytesIO()
    for page in PdfReader(io.BytesIO(data)).pages:
        if mask(text := page.extract_text()) != text:
            return None
        writer.add_page(page, excluded_keys=["/Annots", "/Metadata", "/PieceInfo"])
    writer.write(copy)
    return copy.getvalue()


class _Names:
    """New names for sheets, styles and other things that a file refers to. Two that differed must still differ."""

    def __init__(self, mask: Mask) -> None:
        self._mask, self._given = mask, dict[str, str]()

    def text(self, text: str) -> str:
        """A sheet's name may hold no brackets."""
        text = self._mask(text)
        for mark in (translated(MASK, language) for language in LANGUAGES):
            text = text.replace(mark, mark.strip("[]"))
        return text

    def name(self, old: str) -> str:
        if (new := self.text(old)) == old:
            return old
        if old.lower() not in self._given:
            taken = {name.lower() for name in self._given.values()}
            free = (name for name in chain([new], (f"{new}_{n}" for n in count(2))) if name.lower() not in taken)
            self._given[old.lower()] = next(free)
        return self._given[old.lower()]

    def path(self, path: str) -> str:
        folder, slash, name = path.rpartition("/")
        stem, dot, suffix = name.partition(".")
        return folder + slash + self.name(stem) + dot + suffix

    def formula(self, formula: str) -> str:
        def renamed(match: re.Match[str]) -> str:
            if name := match[1] or match[2] or match[3]:
                return match[0].replace(name, self.name(name))
            return match[0] if match[0].endswith("(") else self.text(match[0])

        return _WORD_OF_A_FORMULA.sub(renamed, formula)


def _office(package: Package, mask: Mask) -> bytes | None:
    copy, names = io.BytesIO(), _Names(cache(mask))
    with zipfile.ZipFile(copy, "w") as archive:
        for name in package.names:
            content: bytes | None = package.read(name)
            if name.lower().endswith((".xml", ".rels", ".vml")):
                root = package.xml(name)
                if name.lower().startswith("docprops/") and "_rels" not in name:
                    root = etree.Element(root.tag)
                elif re.fullmatch(r"customxml/item\d+\.xml", name.lower()):  # A program's own data, which nobody sees.
                    root = etree.Element("data")
                _scrub_xml(root, names)
                content = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
                if any(mask(uri) != uri for uri in root.nsmap.values() if not uri.startswith(_STANDARD)):
                    content = None
            elif name.lower().endswith(_OFFICE):
                content = _office(Package(package.read(name)), mask)
            elif _holds_name(package.read(name), mask):
                content = None
            if content is None:
                return None
            archive.writestr(zipfile.ZipInfo(names.path(name)), content, zipfile.ZIP_DEFLATED)
    return copy.getvalue()


def _split_like(runs: list[str], masked: str) -> list[str]:
    """The masked paragraph in its runs, so that each keeps its formatting. A mask goes where its name began."""
    owners = [number for number, run in enumerate(runs) for _sign in run]
    old, new = (re.findall(r"[^\W_]+|.", text, re.DOTALL) for text in ("".join(runs), masked))
    starts, split = [0, *accumulate(map(len, old))], [""] * len(runs)
    for change, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        text = "".join(new[new_first:new_last])
        if change == "equal":
            for owner, sign in zip(owners[starts[first] : starts[last]], text, strict=True):
                split[owner] += sign
        else:
            split[owners[min(starts[first], len(owners) - 1)]] += text
    return split


def _scrub_xml(root: etree._Element, names: _Names) -> None:
    mask = names.text
    etree.strip_tags(root, etree.Comment)
    # Word splits text into runs anywhere, also inside a name.
    for paragraph in root.iter(*_PARAGRAPHS):
        pieces = list(paragraph.iter("{*}t"))
        texts = [piece.text or "" for piece in pieces]
        if (whole := mask("".join(texts))) != "".join(texts) and whole != "".join(map(mask, texts)):
            for piece, text in zip(pieces, _split_like(texts, whole), strict=True):
                piece.text = text
                if "drawingml" not in piece.tag:
                    piece.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    for element in root.iter(etree.Element):
        tag = etree.QName(element).localname
        if element.text and tag in _FORMULAS:
            element.text = names.formula(element.text)
        elif element.text:
            element.text = "author" if tag == "author" else mask(element.text)
        for attribute, value in element.items():
            name, old = str(attribute).rpartition("}")[2], str(value)
            if name in _AUTHORS:
                new = "author"
            elif name in _PATHS and element.get("TargetMode") != "External":
                new = names.path(old)
            elif name in _SCHEMA:
                continue
            else:
                new = names.formula(old) if name == "location" else names.name(old)
            if new != old:
                element.set(attribute, new)
