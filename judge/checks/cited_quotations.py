"""Whether the words that the work puts in a document's mouth are really there."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from textwrap import shorten

from judge.checks.cited import UNCLEAR_DOCUMENT, UNCLEAR_NUMBERING, Cited, named
from judge.checks.registry import failed, passed, unknown
from judge.messages import _
from judge.readers import (
    Citation,
    CorpusPlace,
    Quotation,
    figures_agree,
    find_quotations,
    is_condensed,
    is_of_lines,
    nearly_stands,
    runs_over,
    stands_respelled,
)
from judge.text import evident_language, letters_and_digits, stands_in
from judge.workspace import Finding

_letters = lru_cache(maxsize=1024)(letters_and_digits)


def cited_quotations(work: Cited) -> Iterator[Finding]:
    quotations = find_quotations(work.text)
    spans = [(each.start, each.end) for each in quotations]
    seen = set()
    for place, quotation in enumerate(quotations):
        finding = _judge(work, quotation, spans[max(0, place - 10) : place + 10])
        if finding and (finding.subject, finding.status) not in seen:
            seen.add((finding.subject, finding.status))
            yield finding


def _judge(work: Cited, quotation: Quotation, others: list[tuple[int, int]]) -> Finding | None:
    end, quote = _own_words(work, quotation)
    if len(quote.split()) < 3:
        return None
    support = work.support(quotation.start, end, others)
    meant = [*(support.direct or support.nearby)]
    beside = bool(meant)
    if not beside and quotation.standing == "announced":
        meant = work.preceding(quotation.start)
    subject = f"“{shorten(quote, 80, placeholder='…')}”"
    cited = work.places(*meant) if beside else work.cited_pages
    if place := _standing(work, quote, cited):
        page = work.page(place)
        if stands_in(quote, _letters(page)) and not figures_agree(quote, page):
            return unknown(
                subject,
                _("the quotation's letters and digits stand on {page}, but a figure there differs", page=str(place)),
            )
        return passed(subject, _("the quotation stands on {page}", page=str(place)))
    if place := next((place for place in cited[:10] if stands_respelled(quote, work.page(place))), None):
        return passed(subject, _("the quotation stands on {page}, with a figure spelled otherwise", page=str(place)))
    if quotation.standing == "term" or not (meant or quotation.standing == "announced") or stands_in(quote, work.given):
        return None
    elsewhere = _standing(
        work, quote, work.pages_of([*(each.document for each in meant if each.known), *work.documents])
    )
    if elsewhere and (not beside or {each.pages for each in meant if each.document == elsewhere.document} == {()}):
        return passed(subject, _("the quotation stands on {page}", page=str(elsewhere)))
    if elsewhere and support.nearby and not support.direct and elsewhere in work.cited_pages:
        return passed(subject, _("the quotation stands on {page}, which is among the pages cited", page=str(elsewhere)))
    if not meant:
        return unknown(subject, _("no citation stands beside this quotation, and no cited document has it"))
    if elsewhere:
        detail = _("the quotation is not on {cited}; it stands on {page}", cited=named(meant), page=str(elsewhere))
    else:
        detail = _("the quotation is not on {cited}, nor anywhere in the cited documents", cited=named(meant))
    doubt = _doubt(work, quote, meant, elsewhere)
    if quotation.standing == "set off" and not elsewhere:
        doubt = doubt or _("it has no quotation marks and may be the writer's own words")
    if doubt:
        return unknown(subject, _("{detail}, but {why}", detail=detail, why=doubt))
    # Quotation marks alone may hold a term or a paraphrase. Words that a page does have were surely quoted.
    is_quoted = bool(elsewhere) or quotation.standing == "announced"
    return failed(subject, detail, proved=is_quoted and support.adjacent and all(map(work.is_settled, meant)))


def _own_words(work: Cited, quotation: Quotation) -> tuple[int, str]:
    """Where the quoted words end, and the words: a block quote often closes with its own citation."""
    inside = [each for each in work.between(quotation.start, quotation.end) if quotation.end <= each.end + 6]
    if not inside:
        return quotation.end, quotation.text
    words = work.text[quotation.start : inside[0].start].rstrip(" \n>")
    words = words.removesuffix("Источник:").removesuffix("Source:").rstrip(" \n>([—–-")
    return quotation.start + max(1, len(words)), words.lstrip('> «"“')


def _standing(work: Cited, quote: str, places: Sequence[CorpusPlace]) -> CorpusPlace | None:
    whole = next((place for place in places if stands_in(quote, _letters(work.page(place)))), None)
    if whole:
        return whole
    for place in places:
        pages = work.corpus.pages(place.document)
        for first in (first for first in (place.page - 1, place.page - 2) if 0 <= first < len(pages) - 1):
            one, other = _letters(pages[first]), _letters(pages[first + 1])
            if runs_over(quote, one, other) and not stands_in(quote, one) and not stands_in(quote, other):
                return place
    # Parts on either side of an ellipsis may come from different cited pages.
    joined = "".join(_letters(work.page(place)) for place in places) if 1 < len(places) <= 4 else ""
    return places[0] if stands_in(quote, joined) else None


def _doubt(work: Cited, quote: str, meant: Sequence[Citation], elsewhere: CorpusPlace | None) -> str:
    """Why a quotation that we did not find may be honest all the same."""
    if any(work.is_blind(each) for each in meant):
        return _("that page has no text to search")
    if not any(each.known or each.kind == "kin" for each in meant):
        return _("its source is not in the corpus")
    if elsewhere and not all(each.sure for each in meant):
        return UNCLEAR_DOCUMENT
    if elsewhere:
        return UNCLEAR_NUMBERING if work.may_mean(meant, elsewhere) else ""
    whole = {each.document for each in meant if each.known and not each.pages}
    if any(work.corpus.pdf(document).unread for document in whole):
        return _("some pages have no text to search")
    pages = [work.page(place) for place in work.places(*meant) or work.pages_of(whole)]
    languages = {evident_language(page) for page in pages} - {None}
    if languages and evident_language(quote) not in {*languages, None}:
        return _("it may be a translation")
    if any(nearly_stands(quote, page) for page in pages):
        return _("the page has the same words with other endings or letters")
    if any(is_condensed(quote, page) or is_of_lines(quote, page) for page in pages[:10]):
        return _("the page has its words with others between")
    return ""
