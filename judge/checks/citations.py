"""Citations of the closed corpus: the anchor document, pages, facts and quotations, and outside sources."""

import re
from collections.abc import Iterator

from judge.checks.cell import Cell
from judge.checks.cited import UNCLEAR_NUMBERING, Cited, named
from judge.checks.cited_facts import cited_facts, places_of
from judge.checks.cited_figures import cited_figures
from judge.checks.cited_quotations import cited_quotations
from judge.checks.registry import check, failed, gold_check, passed, unknown
from judge.errors import Unreadable, listed
from judge.messages import _, joined, message_of
from judge.readers import Citation, Corpus, CorpusPlace, identifiers, on_page, search, stated_places
from judge.text import letters_and_digits, sentence_at
from judge.workspace import Finding, GoldCard, Task

# What the LLM judge is shown at most.
_MOST_PAGES, _MOST_CHARACTERS = 30, 100_000
_LINK = re.compile(r"(?:https?://|\bwww\.)[^\s<>()\[\]|\"»]*[\w/]")
_ABSENT = re.compile(
    r"\b(?:нет|отсутству\w+|не (?:найден|наш[её]?л|существу|обнаруж|вход|использ|привлек|удалось|представлен)\w*|без"
    r"|no such|absent|missing|without"
    r"|(?:not|n't|never) (?:\w+ )?(?:found?|find|exist|in the|present|includ|us|rel|avail)\w*"
    r"|there is no|has no|contains no|nothing)\b",
    re.IGNORECASE,
)
# The name of a fact that is itself an old value.
_OUTDATED = re.compile(
    r"архив|устарев|прежн|предыдущ|(?<![а-я])стар|archiv|obsolete|outdated|supersed|previous|former|earlier|(?<![a-z])old",
    re.IGNORECASE,
)
_STANDARD = re.compile(r"(?:ISO|IEC|EN|RFC|NIST|IFRS|IAS|ГОСТ|МСФО|ФЗ|СП|СНИП)(?![^\W\d])")


@check("required_citations")
def required_citations(_value: bool, cell: Cell) -> Iterator[Finding]:
    """The work cites documents by ID and page, they exist, and they hold the facts and quotations cited from them."""
    work = Cited.of(cell)
    if not cell.corpus.ids:
        yield unknown("citations", _("tasks/corpus has no PDF to check them against"))
    elif not work.citations:
        yield failed("citations", _("no document of the corpus is cited"), proved=False)
    elif not any(citation.pages for citation in work.citations):
        documents = listed(dict.fromkeys(citation.document for citation in work.citations))
        yield failed("citations", _("no page is given for {documents}", documents=documents), proved=False)
        yield from _invented(work)
        yield from cited_quotations(work)
    else:
        yield from _verified(work, required=True)


@check("anchor_document")
def anchor_document(name: str, cell: Cell) -> Iterator[Finding]:
    """The document that settles the question is among those cited."""
    work = Cited.of(cell)
    own = [citation for citation in work.known if citation.document == work.anchor]
    if not work.anchor:
        yield unknown(name, _("the corpus has no such document; run `judge validate`"))
    elif own:
        paged = [citation for citation in own if citation.pages]
        cited = named(paged or own)
        yield passed(work.anchor, _("cited as {cited}", cited=cited), proved=bool(paged))
    elif any(c.kind == "part" and c.document.lower() in work.anchor.lower() for c in work.citations):
        yield unknown(work.anchor, _("it is named only in part"))
    else:
        detail = _("not cited; the work cites {documents}", documents=listed(work.documents))
        yield failed(work.anchor, detail, proved=False)
    if cell.corpus.ids and not cell.gold.required_citations:
        yield from _verified(work, required=False)


@check("external_knowledge_forbidden")
def external_knowledge_forbidden(_value: bool, cell: Cell) -> Iterator[Finding]:
    """No source outside the corpus is cited. Uncited outside knowledge is for the LLM judge to notice."""
    work = Cited.of(cell)
    findings = [*(_invented(work) if cell.corpus.ids else ()), *_outside(work)]
    yield from findings
    if work.known and not findings:
        yield passed("sources", _("every source named is in the corpus"), proved=False)
    _show_pages(work)


def _verified(work: Cited, required: bool) -> Iterator[Finding]:
    _show_pages(work)
    yield from _invented(work)
    yield from _pages_exist(work)
    yield from cited_facts(work, required)
    yield from cited_figures(work)
    yield from cited_quotations(work)


def _pages_exist(work: Cited) -> Iterator[Finding]:
    sound = []
    # Where a page is cited both surely and by a guess, the sure citation stays.
    for label, citation in {str(c): c for c in sorted(work.known, key=lambda c: c.sure) if c.pages}.items():
        try:
            pdf = work.corpus.pdf(citation.document)
        except Unreadable as error:
            yield unknown(label, message_of(error))
            continue
        if not all(map(pdf.places, citation.pages)):
            detail = _("no such page; the document ends at p. {last}", last=len(pdf.pages))
            if work.is_settled(citation):
                yield failed(label, detail)
            else:
                yield unknown(label, joined("; ", [detail, UNCLEAR_NUMBERING]) if citation.sure else detail)
        elif all(place.page in pdf.unread for place in work.places(citation)):
            yield unknown(label, _("the page has no text layer, so what it says cannot be checked"))
        else:
            sound.append(citation)
    if sound:
        yield passed("pages", _("these exist: {pages}", pages=named(sound, 12)))


def _invented(work: Cited) -> Iterator[Finding]:
    """Documents that the corpus lacks. One that the task or the corpus itself names is no invention."""
    strangers: dict[str, Citation] = {}
    for citation in work.citations:
        if not citation.known and (citation.pages or not _is_called_absent(work, citation.start)):
            strangers[citation.document] = max(
                strangers.get(citation.document, citation), citation, key=lambda c: c.pages
            )
    for name, citation in strangers.items():
        if citation.kind == "part":
            yield unknown(name, _("this is a title or part of an ID, which does not tell what document is meant"))
        elif _STANDARD.match(name):
            yield unknown(name, _("the corpus has no such document; it may be a standard that a document refers to"))
        elif not _was_given(work, name):
            yield failed(
                name, _("the corpus has no such document"), proved=citation.kind == "kin" and bool(citation.pages)
            )
        elif citation.pages:
            yield unknown(name, _("the task or the corpus names it, but it is no document of the corpus"))


def _outside(work: Cited) -> Iterator[Finding]:
    for link in dict.fromkeys(_LINK.findall(work.text)):
        to_corpus = any(each.kind == "exact" for each in identifiers(work.corpus.ids).mentions(link))
        if to_corpus or _was_given(work, link):
            continue
        # A product may wrap its citations in links to its own viewer.
        wraps = any(work.text.startswith(f"]({link}", citation.end) for citation in work.known)
        if not wraps:
            yield failed(link, _("a link to a source outside the corpus"))


def _is_called_absent(work: Cited, position: int) -> bool:
    return bool(_ABSENT.search(work.text, *sentence_at(work.text, position)))


def _was_given(work: Cited, name: str) -> bool:
    """The name stands in the task, or in a cited document."""
    pattern = re.compile(r"[\W_]{0,3}".join(re.findall(r"[^\W_]+", name)) + r"(?!\d)")
    pages = map(work.page, work.pages_of(work.documents))
    return letters_and_digits(name) in work.given or any(map(pattern.search, pages))


def _show_pages(work: Cited) -> None:
    places = work.cited_pages
    room = _MOST_CHARACTERS
    for count, place in enumerate(places):
        text = work.page(place)[: _MOST_CHARACTERS // 4] or "(This page has no text layer.)"
        room -= len(text)
        if count == _MOST_PAGES or room < 0:
            work.cell.show_judge(
                "further cited pages", f"Left out for length: {'; '.join(map(str, places[count:][:50]))}"
            )
            break
        work.cell.show_judge(f"the cited page {place}", text)


@gold_check("required_citations")
def corpus_is_there(_value: bool, gold: GoldCard, task: Task, corpus: Corpus) -> Iterator[str]:
    if not corpus.ids:
        yield "citations are required, but tasks/corpus has no PDF; put the documents there"
    elif not gold.anchor_document:
        yield from _facts_are_on_their_pages(gold, None, corpus)


@gold_check("anchor_document")
def anchor_holds_the_facts(name: str, gold: GoldCard, task: Task, corpus: Corpus) -> Iterator[str]:
    anchor = identifiers(corpus.ids).resolve(name)
    if not anchor:
        yield f"`anchor_document` {name} is not in tasks/corpus; give a PDF's file name without .pdf"
        return
    yield from _facts_are_on_their_pages(gold, anchor, corpus)
    pdf = corpus.pdf(anchor)
    for fact, spellings in gold.all_facts.items():
        places, by_fact = places_of(fact, gold, anchor, corpus.ids)
        # With input files a fact may come from them, and an archived value is meant to stand in another document.
        if (by_fact and places) or task.inputs or _OUTDATED.search(fact):
            continue
        holding = [n for n, page in enumerate(pdf.pages, 1) if on_page(page, fact, spellings, gold.language)]
        if not holding:
            scans = f" (pages {listed(pdf.unread)} have no text layer)" if pdf.unread else ""
            cure = (
                "correct it, or give its document in `pages`"
                if fact in gold.facts
                else "correct it, or move it to `notes`"
            )
            yield f"the fact `{fact}` ({spellings[0]}) is not in its anchor document {anchor}{scans}; {cure}"
        elif places and all(p.document == anchor for p in places) and not _any_holds(corpus, places, holding):
            yield f"the fact `{fact}` is on none of the card's `pages`; it stands on {CorpusPlace(anchor, holding[0])}"


def _any_holds(corpus: Corpus, places: list[CorpusPlace], holding: list[int]) -> bool:
    return any(page in holding for place in places for page in corpus.pdf(place.document).places(place.page))


def _facts_are_on_their_pages(gold: GoldCard, anchor: str | None, corpus: Corpus) -> Iterator[str]:
    for place in stated_places(gold.pages, anchor, corpus.ids):
        if place.document not in corpus.paths:
            yield f"`pages` names {place.document}, which is not in tasks/corpus; correct the ID"
        elif not corpus.pdf(place.document).places(place.page):
            yield f"`pages` names {place}, but that document ends at p. {len(corpus.pages(place.document))}"
    for fact, spellings in gold.all_facts.items():
        places, by_fact = places_of(fact, gold, anchor, corpus.ids)
        places = [place for place in places if by_fact and place.document in corpus.paths]
        pdfs = [(corpus.pdf(place.document), place.page) for place in places]
        pages = [(pdf.pages[page - 1], page in pdf.unread) for pdf, number in pdfs for page in pdf.places(number)]
        if pages and not any(unread or on_page(text, fact, spellings, gold.language) for text, unread in pages):
            found = next(search(corpus, [places[0].document], fact, spellings, gold.language), None)
            cure = f"it stands on {found}" if found else "correct the fact or `pages`"
            yield f"the fact `{fact}` ({spellings[0]}) is not on {listed(places)}; {cure}"
