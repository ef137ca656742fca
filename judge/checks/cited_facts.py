"""Whether each gold fact stands on the page that the work cites for it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from judge.checks.cited import UNCLEAR_DOCUMENT, UNCLEAR_NUMBERING, WIDEST_RANGE, Cited, named
from judge.checks.facts import mentions, searchable
from judge.checks.registry import failed, passed, unknown
from judge.messages import _, joined
from judge.readers import Citation, CorpusPlace, Support, on_page, search, stated_places
from judge.text import Haystack, Hit, Value, is_common, is_exact, is_wording, unit_at, unit_of_name
from judge.workspace import Finding, GoldCard

# A long report may repeat a figure hundreds of times; its first mentions tell how it is cited.
_MOST_MENTIONS = 200


def places_of(name: str, gold: GoldCard, anchor: str | None, ids: tuple[str, ...]) -> tuple[list[CorpusPlace], bool]:
    """The pages that the card gives for a fact, and whether it gives them fact by fact."""
    by_fact = isinstance(gold.pages, dict) and bool(gold.pages.keys() & gold.all_facts.keys())
    return stated_places(gold.pages.get(name) if by_fact else gold.pages, anchor, ids), by_fact


def cited_facts(work: Cited, required: bool) -> Iterator[Finding]:
    """A finding for each fact that the work states and the corpus holds. A computed figure stands on no page."""
    cell, facts = work.cell, work.cell.gold.all_facts
    text = searchable(work.text, cell.language)

    def stated(name: str, spellings: Sequence[Value]) -> list[Hit]:
        return [hit for hit in mentions(text, name, spellings, cell.language) if not hit.doubt][:_MOST_MENTIONS]

    hits = {name: stated(name, spellings) for name, spellings in facts.items()}
    rivals = [hit for name, values in cell.gold.distractors.items() for hit in stated(name, values)]
    for name, spellings in facts.items():
        others = [(hit.start, hit.end) for other in facts if other != name for hit in hits[other]]
        others += [(hit.start, hit.end) for hit in rivals]
        supports = [work.support(hit.start, hit.end, others) for hit in hits[name]]
        if supports and (finding := _Fact(work, name, spellings, hits[name]).judge(supports, required)):
            yield finding


@dataclass
class _Fact:
    work: Cited
    name: str
    spellings: Sequence[Value]
    hits: list[Hit]

    def __post_init__(self) -> None:
        self.language = self.work.cell.language
        self.stated, self.by_fact = places_of(self.name, self.work.cell.gold, self.work.anchor, self.work.corpus.ids)
        self.common = is_common(self.spellings[0])
        self._doubts: dict[CorpusPlace, str | None] = {}

    def judge(self, supports: list[Support], required: bool) -> Finding | None:
        backed = self._holding(c for each in supports for c in each.direct or each.nearby)
        anywhere = backed or self._holding(self.work.known)
        # "The old edition lacks it (OLD, p. 2)" cites a page for the value's absence.
        claimed = (each for each, hit in zip(supports, self.hits, strict=True) if not self._is_missed(hit, backed))
        astray = [each for each in claimed if self._is_astray(each, anywhere)]
        value = self.spellings[0]
        if astray and self._home:
            return self._wrong(astray[0].direct, astray[0].adjacent)
        exact = is_exact(value, self.language) and not self.common
        if backed:
            detail = _("{value} stands on {page}, which is cited for it", value=value, page=str(backed))
            return passed(
                self.name, detail, proved=exact and bool(self._holding(c for each in supports for c in each.direct))
            )
        nearby = [citation for each in supports for citation in each.nearby if citation.pages]
        if anywhere:
            said = {"value": value, "page": str(anywhere), "cited": named(nearby)}
            if any(citation.known for citation in nearby) and not self._is_topic:
                return unknown(self.name, _("{page} holds {value}, but {cited} is cited beside it", **said))
            detail = _("{value} stands on {page}, which is among the pages cited", value=value, page=str(anywhere))
            return passed(self.name, detail, proved=False)
        # A small number may be the writer's own count, and only by chance be in the corpus as well.
        own_count = self.common and bool(self.work.cell.task.inputs) and not self.stated
        if (required or nearby) and not own_count and not self._is_topic and self._home:
            return self._wrong(nearby or self.work.known, adjacent=False, for_it=bool(nearby))
        return None

    def _is_missed(self, hit: Hit, backed: CorpusPlace | None) -> bool:
        return bool(backed) and self.work.denies(hit.start, hit.end)

    def _is_astray(self, support: Support, right: CorpusPlace | None) -> bool:
        """The pages cited for this mention lack the value. `right` is a page that has it and is cited elsewhere."""
        if not any(citation.pages for citation in support.direct) or self._holding(support.direct):
            return False
        # Where the writer knows the right page, a citation further off may be for the rest of the sentence.
        is_all_said = support.adjacent or len(re.findall(r"[^\W\d]{3,}", support.rest)) <= 4
        return not right or (is_all_said and not self._is_topic)

    def _wrong(self, citations: Sequence[Citation], adjacent: bool, for_it: bool = True) -> Finding:
        cited, value, home = named(citations), self.spellings[0], str(self._home)
        if for_it:
            detail = _("{value} is not on {cited}, cited for it", value=value, cited=cited)
        else:
            detail = _("no cited page holds {value}", value=value)
        detail = joined("; ", [detail, _("it stands on {page}", page=home)])
        for citation in citations:
            if citation.kind == "part":
                unnamed = _("{cited} names no one document by its ID", cited=str(citation))
                return unknown(self.name, joined("; ", [unnamed, detail]))
            for place in self.work.places(citation):
                if (doubt := self._doubt(place)) is not None:
                    why = doubt or _("{cited} is too many pages to be a citation", cited=str(citation))
                    return unknown(
                        self.name, _("{page} may hold {value}, but {why}", page=str(place), value=value, why=why)
                    )
            if self.work.is_blind(citation) and citation.pages:
                return unknown(
                    self.name, _("{cited} has no text to search for {value}", cited=str(citation), value=value)
                )
        if any(not citation.sure for citation in citations if for_it or self._might_mean_home(citation)):
            return unknown(self.name, joined("; ", [detail, UNCLEAR_DOCUMENT]))
        if self._home and self.work.may_mean(citations, self._home):
            return unknown(self.name, joined("; ", [detail, UNCLEAR_NUMBERING]))
        return failed(self.name, detail, proved=adjacent and self.work.surely_lack(citations, self.spellings))

    def _might_mean_home(self, citation: Citation) -> bool:
        return self._home is not None and self._home.page in citation.pages

    def _holding(self, citations: Iterable[Citation]) -> CorpusPlace | None:
        narrow = (each for each in citations if len(each.pages) <= WIDEST_RANGE)
        return next((place for each in narrow for place in self.work.places(each) if self._doubt(place) == ""), None)

    def _doubt(self, place: CorpusPlace) -> str | None:
        """None where the page does not hold the value, an empty string where it does, else the doubt."""
        if place not in self._doubts:
            page = self.work.page(place)
            hit = on_page(page, self.name, self.spellings, self.language)
            doubt = hit.doubt if hit else None
            if place in self.stated:
                readable = place.page not in self.work.corpus.pdf(place.document).unread
                doubt = "" if hit or (self.by_fact and readable and is_wording(self.spellings[0])) else None
                doubt = _("only the card says so") if doubt is None and self.by_fact else doubt
            elif doubt is not None and self.common:
                chance = self._doubt_of_common(page)
                doubt = None if chance is None else doubt or chance
            self._doubts[place] = doubt
        return self._doubts[place]

    def _doubt_of_common(self, page: str) -> str | None:
        """36 is on many a page. It is the fact's where it has the fact's unit, or where no other page does better."""
        if self._with_unit and (hit := on_page(page, "", [self._with_unit], self.language)) and not hit.doubt:
            return ""
        if self._with_unit and not hit and self._first([self._with_unit]):
            return None
        return _("the card places it on another page") if self.stated else ""

    @cached_property
    def _with_unit(self) -> str | None:
        units = (unit_at(self.work.text[hit.end : hit.end + 30].lower().lstrip(" -"), 0) for hit in self.hits)
        unit = unit_of_name(self.name) or next((found[0] for found in units if found), None)
        value = self.spellings[0]
        return f"{value} {unit}" if unit and re.fullmatch(r"[\d.,]+", str(value)) else None

    @cached_property
    def _is_topic(self) -> bool:
        """The task itself names the value, as it does the programme asked about, so stating it needs no source."""
        prompt = Haystack(self.work.cell.task.given)
        return not self.stated and not self.common and any(prompt.find(value) for value in self.spellings)

    @cached_property
    def _home(self) -> CorpusPlace | None:
        """A page where the value does stand."""
        if self.by_fact and self.stated:
            return self.stated[0]
        if self._is_topic and isinstance(self.spellings[0], str):
            return None
        return (self._first([self._with_unit]) if self._with_unit else None) or self._first(self.spellings)

    def _first(self, spellings: Sequence[Value]) -> CorpusPlace | None:
        work = self.work
        documents = [*(place.document for place in self.stated), work.anchor]
        if not (self.common and (self.by_fact or work.anchor)):
            documents += work.documents
        if not (self.common or self.by_fact or work.anchor):
            documents += work.corpus.ids
        present = (each for each in dict.fromkeys(documents) if each and each in work.corpus.paths)
        return next(search(work.corpus, present, self.name, spellings, self.language), None)
