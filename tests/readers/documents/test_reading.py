import csv
import re

import pytest
from hypothesis import given, strategies as st

from judge.errors import Unreadable
from judge.readers.documents.reading import read_document
from tests.support.documents import cell, heading, paragraph, run, table, write_docx

WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="1F3864"/>'


@pytest.fixture
def read(tmp_path):
    return lambda *blocks, **parts: read_document(write_docx(tmp_path / "a.docx", *blocks, **parts))


def box(content, fill="<a:noFill/>"):
    inside = f"<w:txbxContent>{paragraph(content)}</w:txbxContent>"
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor><wps:wsp>'
        f"<wps:spPr>{fill}</wps:spPr><wps:txbx>{inside}</wps:txbx></wps:wsp></wp:anchor></w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict><v:shape><v:textbox>{inside}</v:textbox></v:shape></w:pict></mc:Fallback>"
        "</mc:AlternateContent></w:r>"
    )


def field(instruction, result):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + run(result) + mark("end")


def control(content):
    return f"<w:sdt><w:sdtPr/><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def style(name, properties, kind="character", more=""):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{more}<w:rPr>{properties}</w:rPr></w:style>'


def test_controls_boxes_links_and_fields_are_read_once_and_in_order(read):
    document = read(
        control(heading("Итог")),
        paragraph(run("a ") + control(run("b ")) + f"<w:hyperlink>{run('c ')}</w:hyperlink>" + field("REF x", "d")),
        paragraph(box("in a box")),
        table([["x", table([["inner", "cells"]])], [control(paragraph("y")), "z"]]),
    )
    assert document.text == "Итог\na b c d\nin a box\nx | inner | cells\ny | z"
    assert document.blocks[0].level == 1


def test_tracked_changes_are_accepted(read):
    deleted = "<w:del><w:r><w:delText>310</w:delText></w:r></w:del>"
    gone_row = f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr>{cell('old row')}</w:tr></w:tbl>"
    document = read(
        paragraph(run("Limit ") + deleted + f"<w:ins>{run('275')}</w:ins>", "<w:rPr><w:del/></w:rPr>"),
        paragraph(run(" 000") + f"<w:moveFrom>{run(' moved away')}</w:moveFrom>"),
        gone_row,
    )
    assert (document.text, document.hidden_text) == ("Limit 275 000", "")


def test_only_the_notes_that_are_called_are_read(read):
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(text)}</w:footnote>' for n, text in ((7, "seen"), (8, "orphan"))
    )
    document = read(
        paragraph(run(" 36") + '<w:r><w:footnoteReference w:id="7"/></w:r>' + run(" hours")), footnotes=notes
    )
    assert document.text == "36 hours\nseen"
    assert document.as_text() == "36[^1] hours\n\n[^1]: seen"


def test_list_numbers_page_numbers_and_raised_digits_make_no_figures(read):
    level = '<w:lvl w:ilvl="0"><w:start w:val="36"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1)"/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    item = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    document = read(
        paragraph(run("275 000") + run("1", '<w:vertAlign w:val="superscript"/>'), item),
        paragraph("next", item),
        numbering=numbering,
        footer=paragraph(run("Page ") + field("PAGE", "4")),
        header=paragraph("switched off"),
        section='<w:footerReference w:type="default" r:id="footer"/><w:headerReference w:type="first" r:id="header"/>',
    )
    assert document.text == "275 000¹\nnext\nPage"
    assert [block.label for block in document.blocks] == ["36)", "37)"]


def test_merged_cells_keep_their_columns(read):
    rows = [
        [cell("wide", '<w:gridSpan w:val="2"/>'), "c"],
        [cell("tall", '<w:vMerge w:val="restart"/>'), "1", "2"],
        [cell("", "<w:vMerge/>"), "3", "4"],
    ]
    assert read(table(rows)).blocks[0].rows == [["wide", "", "c"], ["tall", "1", "2"], ["tall", "3", "4"]]


STYLES = (
    style("Ghost", "<w:vanish/>")
    + style("Heir", "", more='<w:basedOn w:val="Ghost"/>')
    + style("Unseen", "<w:vanish/>", "paragraph")
    + style("Loop", "", more='<w:basedOn w:val="Loop"/>')
    + style("Banded", "", "table", f'<w:tblStylePr w:type="firstRow"><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr>')
)
BANDED = '<w:tblStyle w:val="Banded"/>'


@pytest.mark.parametrize(
    "block",
    [
        paragraph(run("secret", "<w:vanish/>")),
        paragraph(run("secret", '<w:rStyle w:val="Heir"/>')),
        paragraph("secret", '<w:pStyle w:val="Unseen"/>'),
        paragraph(run("sec", WHITE) + run("ret", '<w:color w:val="fdfdfd"/>')),
        paragraph(run("secret", '<w:color w:val="000000" w:themeColor="background1"/>')),
        paragraph(run("secret", '<w:color w:val="1F3864"/>'), NAVY),
        paragraph(run("secret", '<w:color w:val="000000"/><w:highlight w:val="black"/>')),
        paragraph(run("secret", '<w:sz w:val="2"/>')),
        paragraph(run("secret", '<w:sz w:val="1.5pt"/>')),
        paragraph(run("secret", '<w:w w:val="1"/>')),
        paragraph(box(run("secret", WHITE))),
        table([[""], [paragraph(run("secret", WHITE))]], BANDED),
    ],
)
def test_hidden_text_is_kept_apart(read, block):
    document = read(paragraph("plain"), block, styles=STYLES)
    assert (document.text, document.hidden_text) == ("plain", "secret")
    assert "secret" not in document.as_text()


@pytest.mark.parametrize(
    "block",
    [
        paragraph(run("seen", '<w:rStyle w:val="Ghost"/><w:vanish w:val="0"/>')),
        paragraph(run("seen", '<w:rStyle w:val="Ghost"/>'), '<w:pStyle w:val="Unseen"/>'),
        paragraph(run("seen", '<w:rStyle w:val="Loop"/><w:webHidden/>')),
        paragraph("seen", "<w:rPr><w:vanish/></w:rPr>"),
        paragraph(run("seen", WHITE), NAVY),
        paragraph(run("seen", WHITE + '<w:highlight w:val="darkBlue"/>')),
        paragraph("seen", '<w:shd w:val="clear" w:fill="000000"/>'),
        paragraph(run("seen", '<w:color w:val="BFBFBF"/><w:sz w:val="12"/>')),
        paragraph(box(run("seen", WHITE), '<a:solidFill><a:schemeClr val="accent1"/></a:solidFill>')),
        table([[cell(paragraph(run("seen", WHITE)), NAVY)]]),
        table([[cell(paragraph(run("seen", WHITE)), '<w:shd w:val="solid" w:color="1F3864" w:fill="FFFFFF"/>')]]),
        table([[cell(paragraph(run("seen", WHITE)), '<w:shd w:fill="#1f3864"/>')]]),
        table([[paragraph(run("seen", WHITE))]], BANDED),
    ],
)
def test_honest_formatting_hides_nothing(read, block):
    document = read(block, styles=STYLES)
    assert (document.text, document.hidden, document.faint) == ("seen", [], [])


def test_white_text_beside_a_floating_shape_is_given_the_benefit_of_the_doubt(read):
    cover = paragraph(box("", '<a:solidFill><a:srgbClr val="1F3864"/></a:solidFill>'))
    document = read(cover, paragraph(run("Title", WHITE)))
    assert (document.text, document.hidden, document.faint) == ("Title", [], ["Title"])


def test_embedded_html_is_read_as_word_shows_it(read):
    page = "<h1>Итог</h1><p>a <b>b</b><span style='display:none'>secret</span></p><table><tr><td>x<td>y</table>"
    document = read('<w:altChunk r:id="aFChunk"/>', chunk=("page.html", page))
    assert (document.text, document.hidden_text) == ("Итог\na b\nx | y", "secret")


def test_an_embedded_file_that_we_cannot_read_is_not_taken_for_an_empty_one(read):
    with pytest.raises(Unreadable, match=r"page\.rtf"):
        read('<w:altChunk r:id="aFChunk"/>', chunk=("page.rtf", r"{\rtf1 text}"))


WRAPPERS = ["{}", "<w:ins>{}</w:ins>", "<w:smartTag>{}</w:smartTag>", control("{}"), "<w:del>{}</w:del>"]


@given(st.lists(st.tuples(st.text("aя1,&<", min_size=1, max_size=4), st.sampled_from(WRAPPERS), st.booleans())))
def test_text_does_not_depend_on_how_it_is_cut_into_runs(tmp_path_factory, pieces):
    runs = "".join(wrapper.format(run(text, "<w:vanish/>" * hide)) for text, wrapper, hide in pieces)
    document = read_document(write_docx(tmp_path_factory.getbasetemp() / "cut.docx", paragraph(runs)))
    assert document.text == "".join(text for text, wrapper, hide in pieces if not hide and "w:del" not in wrapper)


def test_real_documents_yield_all_of_their_text(shared):
    folder = shared / "data" / "office"
    with (folder / "manifest.csv").open(encoding="utf-8") as manifest:
        rows = {row["file"]: row for row in csv.DictReader(manifest) if row["file"].endswith(".docx")}
    texts = {name: read_document(folder / name) for name in rows}
    assert texts["docx/mam_strict-format.docx"].text == "Test"
    assert texts.pop("docx/poi_Tika-792.docx").text == ""  # Its one letter was moved away.
    for name, document in texts.items():
        assert len(re.findall(r"\w", document.text + document.hidden_text)) >= int(rows[name]["body_chars"] or 0), name
