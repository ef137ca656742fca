"""What a cell cites: the one reading that all the citation checks share."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from judge.checks.cell import Cell
from judge.errors import Unreadable
from judge.messages import _, joined
from judge.readers import Citation, Claims, CorpusPlace, find_citations, identifiers, on_page
from judge.text import Plain, Value, is_exact, letters_and_digits

# Citing more pages than this at once points at none of them.
WIDEST_RANGE = 6
UNCLEAR_DOCUMENT = _("which document the page belongs to is not clear")
UNCLEAR_NUMBERING = _("the numbers printed on that document's pages could not be read")


class Cited(Claims):
    """The work's text with its citations: that of the required files, or the answer where there are none."""

    def __init__(self, cell: Cell) -> None:
        self.cell, self.corpus = cell, cell.corpus
        text = Plain(_text(cell)).text
        super().__init__(text, [each for each in find_citations(text, self.corpus.ids) if not self._is_input(each)])

    @classmethod
    def of(cls, cell: Cell) -> "Cited":
        if not isinstance(known := vars(cell).get("_cited"), Cited):
            known = vars(cell)["_cited"] = cls(cell)
        return known

    @cached_property
    def known(self) -> list[Citation]:
        return [citation for citation in self.citations if citation.known]

    @cached_property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(citation.document for citation in self.known))

    @cached_property
    def anchor(self) -> str | None:
        return identifiers(self.corpus.ids).resolve(self.cell.gold.anchor_document or "")

    @cached_property
    def given_text(self) -> str:
        """What the product was handed besides the corpus."""
        texts = [self.cell.task.given]
        for path in self.cell.task.inputs:
            with suppress(Unreadable):
                texts += [content.text for content in self.cell.contents([path])]
        return "\n".join(texts)

    @cached_property
    def given(self) -> str:
        return letters_and_digits(self.given_text)

    @cached_property
    def cited_pages(self) -> list[CorpusPlace]:
        """Narrow citations come first, so that a wide range cannot crowd them out."""
        return self.places(*sorted(self.known, key=lambda citation: len(citation.pages) > WIDEST_RANGE))

    def places(self, *citations: Citation) -> list[CorpusPlace]:
        """The existing pages that the citations may mean."""
        numbers = dict.fromkeys((each.document, number) for each in citations if each.known for number in each.pages)
        sound = (pair for pair in numbers if not self.is_damaged(pair[0]))
        return [
            *dict.fromkeys(CorpusPlace(name, page) for name, n in sound for page in self.corpus.pdf(name).places(n))
        ]

    def pages_of(self, documents: Iterable[str]) -> list[CorpusPlace]:
        sound = (each for each in dict.fromkeys(documents) if not self.is_damaged(each))
        return [CorpusPlace(each, page) for each in sound for page in range(1, len(self.corpus.pages(each)) + 1)]

    def page(self, place: CorpusPlace) -> str:
        return self.corpus.pages(place.document)[place.page - 1]

    def is_damaged(self, document: str) -> bool:
        try:
            self.corpus.pdf(document)
        except Unreadable:
            return True
        return False

    def is_blind(self, citation: Citation) -> bool:
        """Some of what it cites is beyond our reading."""
        if not citation.known:
            return False
        if self.is_damaged(citation.document):
            return True
        return any(place.page in self.corpus.pdf(place.document).unread for place in self.places(citation))

    def is_settled(self, citation: Citation) -> bool:
        """There is no doubt which pages it means, and we can read them."""
        if not (citation.known and citation.sure and citation.pages) or self.is_blind(citation):
            return False
        return all(map(self.corpus.pdf(citation.document).resolves, citation.pages))

    def may_mean(self, citations: Iterable[Citation], place: CorpusPlace) -> bool:
        """One of them may give the printed number of this page, which we could not read."""
        unsettled = (each for each in citations if each.document == place.document and not self.is_settled(each))
        numbers = [number for each in unsettled for number in each.pages]
        pdf = self.corpus.pdf(place.document) if numbers else None
        return bool(pdf and place.page <= len(pdf.pages) and any(pdf.may_bear(place.page, n) for n in numbers))

    def surely_lack(self, citations: Sequence[Citation], spellings: Sequence[Value]) -> bool:
        """The value is a number, a date or a code, and the cited pages hold nothing that may be it."""
        language = self.cell.language
        if not all(is_exact(value, language) for value in spellings) or not all(map(self.is_settled, citations)):
            return False
        return not any(on_page(self.page(place), "", spellings, language) for place in self.places(*citations))

    def _is_input(self, citation: Citation) -> bool:
        """A file handed over with the task, or one of the product's own, is no document of the corpus."""
        name = letters_and_digits(re.sub(r"(?i)\.pdf$", "", citation.document))
        own = (*self.cell.task.inputs, *self.cell.files)
        return not citation.known and any(name == letters_and_digits(path.stem) for path in own)


def named(citations: Iterable[Citation], most: int = 4) -> str:
    """The first few distinct citations, for a message."""
    names = list(dict.fromkeys(map(str, citations)))
    return joined(", ", names[:most] + ["…"] * (len(names) > most))


def _text(cell: Cell) -> str:
    parts = [content.for_citations() for content in cell.contents(cell.required)]
    return "\n\n".join(parts) if parts else cell.shown_answer
