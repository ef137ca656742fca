"""Digits that point at something and measure nothing: pages, IDs, times, footnote marks, list numbers."""

import re
from collections.abc import Iterator

from judge.text.layout import Span, TextTable

# After a comma or a spaced dash a number is another page only if no unit or digit group follows: "с. 3, 36 часов".
_CLOSED = r"(?= *(?:[)\];|\n]|[,.:](?!\d)|$)| (?:и|and|&|документа|файла|of|in|в|соответственно|respectively)\b| \(\D)"
_ITEM = rf"\d{{1,4}}(?:[-–—−]\d{{1,4}}(?!\d| \d{{3}}\b)|(?: [-–] | to | по )\d{{1,4}}{_CLOSED})?(?!\d)"
_AND = r"(?: \([^()\d\n]{1,30}\))?(?:[,;] ?|,? (?:и|and|&) )"
PAGE_LIST = rf"{_ITEM}(?:{_AND}(?!\d{{4}}){_ITEM}{_CLOSED})*"
_PAGE_WORD = r"(?:pdf[- ])?(?:страниц(?:[аеыу]|ах|ей)|стр\.?|[сc][сc]?\.|pp?\.?|pgs?\.?|pages?|page\(s\))"
_ORDINALS = "перв втор трет четверт пят шест седьм восьм девят десят"
_ORDINALS += " first second third fourth fifth sixth seventh eighth ninth tenth"
ORDINAL_PAGES = {stem: place % 10 + 1 for place, stem in enumerate(_ORDINALS.split())}
PAGES = re.compile(
    rf"(?<![\w.-])(?:{_PAGE_WORD}\"? ?[:=№#]? ?\"?(?P<pages>{PAGE_LIST})(?:(?: (?:из|of) |/)\d+\b(?![-–]))?"
    r"|(?<!,)(?P<ordinal>\d{1,4})(?:-?(?:й|я|ой|ей|ю|st|nd|rd|th) (?:страниц[аеыу]|стр\b|page\b)| странице)"
    rf"|(?<=на |he )(?P<word>{'|'.join(ORDINAL_PAGES)})(?:ой|ьей)? (?:странице|page\b))"
)
# Every match of PAGES holds one of these, which are found several times faster.
_MAY_NAME_A_PAGE = re.compile(r'стр|page|[сc]\.|p[pgs]*\.?"? ?[:=№#]? ?"?\d')
PAGE_HEADING = re.compile(
    r"(?:(?:№|номера?|cited|source|pdf)[ -])?(?:страниц(?:[аы]|а? ?\(-?ы\))|стр|с|pp?|pgs?|pages?|page\(s\))\.?"
    r"(?: ?(?:\(?pdf\)?|№|#|no\.?|numbers?|refs?\.?|references?|источника|документа|в \w+|in \w+))?"
)
_ROW_NUMBER = re.compile(r"(?:№|#|no\.?|n)(?: ?п/п)?")
_LARGE = re.compile(r"\d{5}|\d[ ,.]\d{3}|%")
_POINTER = re.compile(
    r"""(?=[-–\d\[【]|http|^)(?:  # Most places are ruled out here, at a third of the cost.
      https?://[^\s)\]|]+ | 【[^】\n]{0,80}】
    | (?=[-–\d])(?<=[^\W\d])(?<!eur)(?<!usd)(?<!rub)(?<!gbp)
        (?:-?\d\w*(?:[-_]\w+|[.:]\d+)*|–\d+(?:–\w+)+)(?:\.pdf)?(?:,\ ?\d{1,3}(?=[)\]]))?
    | (?<![\d.,])\d{1,2}:\d\d(?::\d\d)?(?!\d)
    | \[\^?\d{1,3}(?:[,–-]\ ?\d{1,2})*(?:\]|(?=,\ ?[сp]))
    | ^[\ \#>]*+\d{1,2}(?:\.\d{1,2})*[.)](?=\ +[^\s\d]|\ \d) | ^\#+\ \d{1,2}(?:\.\d{1,2})+
    )""",
    re.VERBOSE | re.MULTILINE,
)


def page_references(lower: str, tables: list[TextTable]) -> Iterator[Span]:
    """The page numbers of a text, a table's page column included."""
    for match in PAGES.finditer(lower) if _MAY_NAME_A_PAGE.search(lower) else ():
        yield (match.start("pages"), match.end()) if match["pages"] else match.span(match.lastgroup or 0)
    yield from _cells_under(PAGE_HEADING, lower, tables)


def pointers(lower: str, tables: list[TextTable]) -> Iterator[Span]:
    """The stretches whose digits belong to an ID, a link, a time, a footnote mark or the numbering of a list."""
    yield from (match.span() for match in _POINTER.finditer(lower))
    yield from _cells_under(_ROW_NUMBER, lower, tables)


def _cells_under(heading: re.Pattern[str], lower: str, tables: list[TextTable]) -> Iterator[Span]:
    for table in tables:
        for column in table.columns(lower, heading):
            cells = (row[column] for row in table.rows[1:] if len(row) == len(table.rows[0]))
            yield from (cell for cell in cells if not _LARGE.search(lower, *cell))
