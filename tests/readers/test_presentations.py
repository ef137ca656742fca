import copy

import pptx
import pytest
from lxml import etree
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Cm, Pt

from judge.readers import PptxFile
from judge.readers.documents.markup import MC, A

WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 90)
EQUATION = (
    '<m xmlns="http://schemas.microsoft.com/office/drawing/2010/main">'
    '<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math">'
    "<f><num><r><t>3</t></r></num><den><r><t>4</t></r></den></f></oMath></m>"
)


def read(folder, draw):
    deck = pptx.Presentation()
    draw(deck.slides.add_slide(deck.slide_layouts[6]))
    deck.save(folder / "a.pptx")
    file = PptxFile(folder / "a.pptx")
    return "\n".join(passage.text for passage in file.passages()), file.hidden_text


def box(parent, left=2):
    return parent.shapes.add_textbox(Cm(left), Cm(2), Cm(8), Cm(2))


def write(holder, colour=None, text="4180 seats"):
    run = holder.text_frame.paragraphs[0].add_run()
    run.text = text
    if colour:
        run.font.color.rgb = colour
    return run


def paint(holder, colour):
    holder.fill.solid()
    holder.fill.fore_color.rgb = colour
    return holder


def panel(slide, width=20):
    return slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, 0, Cm(width), Cm(10))


def cell(slide):
    return slide.shapes.add_table(1, 1, 0, 0, Cm(9), Cm(2)).table.cell(0, 0)


def themed(slide, brightness):
    colour = write(box(slide)).font.color
    colour.theme_color, colour.brightness = MSO_THEME_COLOR.BACKGROUND_1, brightness


def transparent(slide):
    colour = write(box(slide), NAVY).font._element.find(f".//{A}srgbClr")
    etree.SubElement(colour, f"{A}alpha", val="0")


def on_the_layouts_panel(slide):
    slide.slide_layout.shapes._spTree.append(paint(panel(slide), NAVY).element)
    write(box(slide), WHITE)


def in_a_moved_group(slide, left, to):
    group = slide.shapes.add_group_shape()
    write(box(group, left))
    group.left = Cm(to)


def hidden_in_a_group(slide):
    member = box(slide.shapes.add_group_shape())
    write(member)
    next(member.element.iter("{*}cNvPr")).set("hidden", "1")


def white_paragraph(slide):
    shape = box(slide)
    write(shape)
    shape.text_frame.paragraphs[0].font.color.rgb = WHITE


HIDDEN = {
    "white on white": lambda slide: write(box(slide), WHITE),
    "the paragraph's white": white_paragraph,
    "the theme's background": lambda slide: themed(slide, -0.05),
    "on its own fill": lambda slide: write(paint(box(slide), NAVY), NAVY),
    "on the slide's fill": lambda slide: (paint(slide.background, NAVY), write(box(slide), NAVY)),
    "on a panel": lambda slide: (paint(panel(slide), NAVY), write(box(slide), NAVY)),
    "beside a panel": lambda slide: (paint(panel(slide, 1), NAVY), write(box(slide), WHITE)),
    "in a cell": lambda slide: write(paint(cell(slide), WHITE), WHITE),
    "tiny": lambda slide: setattr(write(box(slide)).font, "size", Pt(1)),
    "unfilled": lambda slide: write(box(slide)).font.fill.background(),
    "transparent": transparent,
    "in a group": hidden_in_a_group,
    "moved off the slide": lambda slide: in_a_moved_group(slide, 2, 60),
}
SEEN = {
    "dark on white": lambda slide: write(box(slide), NAVY),
    "the background, much darker": lambda slide: themed(slide, -0.5),
    "on its own fill": lambda slide: write(paint(box(slide), NAVY), WHITE),
    "on the slide's fill": lambda slide: (paint(slide.background, NAVY), write(box(slide), WHITE)),
    "on the master's fill": lambda slide: (
        paint(slide.slide_layout.slide_master.background, NAVY),
        write(box(slide), WHITE),
    ),
    "on a gradient": lambda slide: (slide.background.fill.gradient(), write(box(slide), WHITE)),
    "partly on a panel": lambda slide: (paint(panel(slide, 6), NAVY), write(box(slide), WHITE)),
    "in a shape of the theme": lambda slide: write(panel(slide), WHITE),
    "on the layout's panel": on_the_layouts_panel,
    "in a styled table": lambda slide: write(cell(slide), WHITE),
    "over a table": lambda slide: (paint(cell(slide), NAVY), write(box(slide), WHITE)),
    "moved onto the slide": lambda slide: in_a_moved_group(slide, 60, 2),
}


@pytest.mark.parametrize("how", HIDDEN)
def test_text_that_nobody_can_read_is_hidden(tmp_path, how):
    seen, hidden = read(tmp_path, HIDDEN[how])
    assert "4180" not in seen and hidden == "4180 seats"


@pytest.mark.parametrize("how", SEEN)
def test_text_that_may_be_legible_is_seen(tmp_path, how):
    seen, hidden = read(tmp_path, SEEN[how])
    assert "4180 seats" in seen and not hidden


@pytest.mark.parametrize("grouped", [False, True])
def test_a_box_with_an_equation_is_read_once(tmp_path, grouped):
    def draw(slide):
        shape = box(slide.shapes.add_group_shape() if grouped else slide)
        write(shape, text="4180 seats, or ")
        shape.element.find(f".//{A}p").append(etree.fromstring(EQUATION))
        alternatives = etree.SubElement(shape.element.getparent(), f"{MC}AlternateContent")
        etree.SubElement(alternatives, f"{MC}Choice", Requires="a14").append(shape.element)
        etree.SubElement(alternatives, f"{MC}Fallback").append(copy.deepcopy(shape.element))

    assert read(tmp_path, draw) == ("4180 seats, or 3/4", "")


@pytest.mark.parametrize("holder", [box, cell, lambda slide: slide.notes_slide.notes_placeholder])
def test_a_footnotes_mark_is_no_digit_of_the_figure(tmp_path, holder):
    def draw(slide):
        write(place := holder(slide), text="418")
        write(place, text="1").font._element.set("baseline", "30000")

    assert "418¹" in read(tmp_path, draw)[0]


def test_handwriting_does_not_stop_the_reading(tmp_path):
    def draw(slide):
        write(shape := box(slide))
        choice = etree.SubElement(etree.SubElement(shape.element.getparent(), f"{MC}AlternateContent"), f"{MC}Choice")
        etree.SubElement(choice, shape.element.tag.replace("}sp", "}contentPart"))

    assert read(tmp_path, draw) == ("4180 seats", "")
