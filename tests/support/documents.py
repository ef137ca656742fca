"""Word files for tests, from fragments of WordprocessingML, and prose that never repeats itself."""

import random
import zipfile
from xml.sax.saxutils import escape

import pytest

from judge.readers.office.discovery import find_libreoffice

needs_libreoffice = pytest.mark.skipif(find_libreoffice() is None, reason="LibreOffice is not installed")

OOXML = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:r="{OOXML}/officeDocument/2006/relationships" '
    f'xmlns:wp="{OOXML}/drawingml/2006/wordprocessingDrawing" xmlns:a="{OOXML}/drawingml/2006/main" '
    f'xmlns:pic="{OOXML}/drawingml/2006/picture" xmlns:mc="{OOXML}/markup-compatibility/2006" '
    f'xmlns:m="{OOXML}/officeDocument/2006/math" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)


def drawing(points=100, link="none"):
    """A run that holds a square picture."""
    size = f'cx="{points * 12700}" cy="{points * 12700}"'
    return (
        f'<w:r {NAMESPACES}><w:drawing><wp:inline><wp:extent {size}/><wp:docPr id="1" name="picture"/><a:graphic>'
        f'<a:graphicData uri="{OOXML}/drawingml/2006/picture"><pic:pic><pic:nvPicPr><pic:cNvPr id="1" name="p"/>'
        f'<pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:link="{link}"/></pic:blipFill><pic:spPr><a:xfrm>'
        f'<a:ext {size}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr></pic:pic></a:graphicData></a:graphic>'
        "</wp:inline></w:drawing></w:r>"
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(content="", properties=""):
    """`content` is plain text, or markup if it begins with `<`."""
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def heading(text):
    return paragraph(text, '<w:pStyle w:val="Heading1"/>')


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if content.startswith('<') else paragraph(content)}</w:tc>"


def table(rows, properties=""):
    cells = ("".join(each if each.startswith("<w:tc>") else cell(each) for each in row) for row in rows)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


PAGE_BREAK = paragraph('<w:r><w:br w:type="page"/></w:r>')
_ROOTS = {"header": "hdr", "footer": "ftr"}
_DEFAULTS = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>'
    '<w:sz w:val="24"/></w:rPr></w:rPrDefault></w:docDefaults>'
)
_PAGE = '<w:pgSz w:w="12240" w:h="15840"/><w:pgMar w:top="1440" w:bottom="1440" w:left="1440" w:right="1440"/>'


def write_docx(path, *blocks, section="", chunk=None, **parts):
    """Times New Roman, 12 pt, on Letter. Each of `parts`, such as `footnotes`, is related under its own name as ID."""
    parts["styles"] = _DEFAULTS + parts.get("styles", "")
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = {"document": "document.main"} | {name: name for name in parts}
    targets = {name: f"{name}.xml" for name in parts} | ({"aFChunk": chunk[0]} if chunk else {})

    def related(links):
        tags = (
            f'<Relationship Id="{k}" Type="{OOXML}/officeDocument/2006/relationships/{k}" Target="{v}"/>'
            for k, v in links.items()
        )
        return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{"".join(tags)}</Relationships>'

    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{OOXML}/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            + "".join(f'<Override PartName="/word/{k}.xml" ContentType="{kind}.{v}+xml"/>' for k, v in types.items())
            + "</Types>",
        )
        archive.writestr("_rels/.rels", related({"officeDocument": "word/document.xml"}))
        archive.writestr("word/_rels/document.xml.rels", related(targets))
        parts["document"] = f"<w:body>{''.join(blocks)}<w:sectPr>{section}{_PAGE}</w:sectPr></w:body>"
        for name, content in parts.items():
            root = _ROOTS.get(name, name)
            archive.writestr(f"word/{name}.xml", f"<w:{root} {NAMESPACES}>{content}</w:{root}>")
        if chunk:
            archive.writestr(f"word/{chunk[0]}", chunk[1])
    return path


_WORDS = {
    "en": "the of and to in for with that programme budget control review forecast risk committee cost supplier "
    "plan quarter delivery was is remains exceeds requires approved revised actual contract site owner limit "
    "evidence change schedule reserve decision audit variance team data scope benefit should after before each "
    "however further",
    "ru": "и в на по для что не с программа бюджет контроль проверка прогноз риск комитет затраты поставщик план "
    "квартал поставка был остаётся превышает требует утверждён пересмотрен фактический договор площадка владелец "
    "лимит данные изменение график резерв решение аудит отклонение команда объём выгода следует после до каждый",
}


def prose(paragraphs, seed=0, language="en", sentences=5):
    """Paragraphs of words drawn at random; six or seven of them fill a page of `write_docx`."""
    draw, words = random.Random(seed), _WORDS[language].split()
    return [
        " ".join(" ".join(draw.choices(words, k=draw.randint(12, 24))).capitalize() + "." for _ in range(sentences))
        for _ in range(paragraphs)
    ]
