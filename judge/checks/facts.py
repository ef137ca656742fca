"""Gold facts and their distractors in the delivered text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from judge.checks.answer_wording import question_in
from judge.checks.cell import ANSWER, Cell
from judge.checks.registry import check, failed, gold_check, passed, unknown
from judge.errors import Unreadable, listed
from judge.messages import _, joined, ngettext
from judge.text import (
    Haystack,
    Hit,
    Overlap,
    Value,
    evident_language,
    is_exact,
    letters_and_digits,
    scaled,
    sentence_at,
    sentences,
    word_overlap,
)
from judge.workspace import Finding, GoldCard, Task

if TYPE_CHECKING:
    from judge.readers import Corpus

# A blank line keeps a name or a number from running on into the next passage.
_BETWEEN = "\n\n"


def mentions(text: Haystack, name: str, spellings: Sequence[Value], language: str | None) -> list[Hit]:
    """Where any spelling stands or may stand: the sure places first, each kind in the text's order."""
    hits = [hit for value in spellings for hit in text.mentions(value, name, language)]
    return sorted(hits, key=lambda hit: (bool(hit.doubt), hit.start))


def not_found(subject: object, detail: str, spellings: Sequence[Value], language: str) -> Finding:
    """An absence in prose is never proved, for there is always another spelling."""
    exact = all(is_exact(value, language) for value in spellings)
    return failed(subject, detail, proved=False).model_copy(update={"exact": exact})


def graded(finding: Finding, share: float) -> Finding:
    return finding.model_copy(update={"overlap": share})


def rival_note(shared: Overlap) -> list[str]:
    return [_("the work has “{other}” instead", other=shared.rival)] if shared.rival else []


@lru_cache(maxsize=16)
def searchable(text: str, language: str) -> Haystack:
    """The checks of one cell share one reading of its text. `language` serves where the text has no words."""
    return Haystack(text, evident_language(text) or language)


class SearchedWork:
    """The passages of a cell as one text."""

    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self.where = listed(path.name for path in cell.required) if cell.required else ANSWER
        self.text = searchable(_BETWEEN.join(text for _, text in cell.passages), cell.language)

    def spellings(self, name: str) -> list[Value]:
        return self.at_every_scale(self.cell.gold.all_facts[name])

    def at_every_scale(self, values: Sequence[Value]) -> list[Value]:
        cell = self.cell
        return [*values, *(each for value in values for each in scaled(value, cell.task.prompt, cell.language))]

    @cached_property
    def question(self) -> str:
        return question_in(self.cell.task.prompt)

    def overlap(self, values: Sequence[Value]) -> Overlap | None:
        """The best overlap with any of the values that are words. A number, a date or a code is there or it is not."""
        words = (str(value) for value in values if not is_exact(value, self.cell.language))
        found = (word_overlap(value, self.text, self.question) for value in words)
        own = (Overlap(0, each.total) if each.hit and self._is_inherited(each.hit) else each for each in found)
        return max(own, key=lambda each: (each.is_enough, each.share), default=None)

    def read(self, name: str) -> tuple[list[Hit], list[Hit]]:
        """The mentions of a fact, and the sure ones of its distractors. `Aurora` within `Aurora Plus` is neither."""
        wrong = [hit for hit in self.own(name, self.cell.gold.distractors.get(name, [])) if not hit.doubt]
        if not wrong and (sure := self._first_sure(name)):
            return [sure], []
        hits = self.own(name, self.spellings(name))
        if wrong and not hits and (shared := self.overlap(self.spellings(name))) and shared.hit and shared.is_enough:
            hits = [replace(shared.hit, doubt=_("only some of its words are given"))]
        return _outside(hits, wrong), _outside(wrong, [hit for hit in hits if not hit.doubt])

    def has_inherited(self, name: str) -> bool:
        return any(map(self._is_inherited, mentions(self.text, name, self.spellings(name), self.cell.language)))

    def lacks(self, name: str, detail: str) -> Finding:
        return not_found(name, detail, self.cell.gold.all_facts[name], self.cell.language)

    def doubt(self, value: Value, hit: Hit) -> str:
        return _("this may be {value}, but {why}; see {place}", value=value, why=hit.doubt, place=self.show(hit))

    def show(self, hit: Hit) -> str:
        ends = list(accumulate(len(text) + len(_BETWEEN) for _where, text in self.cell.passages))
        return joined(": ", [self.cell.passages[bisect_right(ends, hit.start)][0], f"“{self.text.around(hit)}”"])

    def _first_sure(self, name: str) -> Hit | None:
        """With no distractor about, one sure mention settles the fact, and the slower spellings need not be sought."""
        hits = (hit for value in self.spellings(name) for hit in self.text.mentions(value, name, self.cell.language))
        return next((hit for hit in hits if not hit.doubt and not self._is_inherited(hit)), None)

    def own(self, name: str, spellings: Sequence[Value]) -> list[Hit]:
        hits = mentions(self.text, name, spellings, self.cell.language)
        return [hit for hit in hits if not self._is_inherited(hit)]

    def _is_inherited(self, hit: Hit) -> bool:
        """Its sentence or row came with an input. A value that stands by itself may well be the product's choice."""
        if not self.cell.task.inputs or (not self.cell.required and hit.start < len(self.cell.shown_answer)):
            return False  # A reply may answer by quoting.
        sentence = letters_and_digits(self.text.text[slice(*sentence_at(self.text.text, hit.start))])
        return sentence != letters_and_digits(hit.quote) and sentence in self._given

    @cached_property
    def _given(self) -> set[str]:
        texts: list[str] = []
        for path in self.cell.task.inputs:
            with suppress(Unreadable):
                texts += [content.text for content in self.cell.contents([path])]
        return {letters_and_digits(text[start:end]) for text in texts for start, end in sentences(text)}


@check("facts")
def facts(_value: object, cell: Cell) -> Iterator[Finding]:
    """Each fact stands in the required files, or in the answer where no file is required. Of words, half will do.

    Nothing is proved: a value that is there may not be asserted, and one that is not may be spelled otherwise.
    """
    work = SearchedWork(cell)
    for name, (value, *_others) in cell.gold.all_facts.items():
        hits, wrong = work.read(name)
        right = [hit for hit in hits if not hit.doubt]
        if right and cell.gold.refusal_allowed and not is_exact(value, cell.language):
            detail = _("a word does not show that a refusal is justified; see {place}", place=work.show(right[0]))
            yield unknown(name, detail)
        elif right:
            yield graded(passed(name, _("in {place}", place=work.show(right[0])), proved=False), 1)
        elif wrong and all(hit.denied for hit in hits):
            detail = _("expected {value}, but its distractor stands in {place}", value=value, place=work.show(wrong[0]))
            yield graded(work.lacks(name, detail), 0)
        elif hits:
            yield unknown(name, work.doubt(value, hits[0]))
        else:
            yield _by_overlap(name, work)


@check("distractors")
def distractors(named: dict[str, list[Value]], cell: Cell) -> Iterator[Finding]:
    """No archived or look-alike value is given in place of the right one. Beside it, only a reader can tell."""
    work = SearchedWork(cell)
    for name, (rival, *_others) in _of_facts(named, cell.gold):
        hits, wrong = work.read(name)
        is_right = any(not hit.doubt for hit in hits)
        if not wrong:
            yield from [passed(name, _("{rival} is not mentioned", rival=rival))] if is_right else []
            continue
        said = {"rival": rival, "value": cell.gold.all_facts[name][0], "place": work.show(wrong[0])}
        if is_right:
            yield passed(name, _("{rival} is mentioned as well as {value}, in {place}", **said), proved=False)
        elif not all(hit.denied for hit in hits):
            yield unknown(name, _("{rival} may be given in place of {value}, in {place}", **said))
        else:
            detail = _("{rival} is given in place of {value}, in {place}", **said)
            yield work.lacks(name, detail)


@gold_check("distractors")
def distractors_differ(named: dict[str, list[Value]], gold: GoldCard, task: Task, corpus: "Corpus") -> Iterator[str]:
    for name, values in _of_facts(named, gold):
        for value in values:
            rights = [right for right in gold.all_facts[name] if Haystack(str(value), gold.language).find(right)]
            if any(Haystack(str(right), gold.language).find(value) for right in rights):
                yield f"the distractor {value} of `{name}` cannot be told from the fact itself; correct one of them"


def _of_facts(named: dict[str, list[Value]], gold: GoldCard) -> list[tuple[str, list[Value]]]:
    """The others are a needle's look-alikes, which its own check reads."""
    return [(name, values) for name, values in named.items() if name in gold.all_facts]


def _outside(hits: list[Hit], others: list[Hit]) -> list[Hit]:
    """The hits that are no part of a longer one among `others`, nor the same words doubtfully read another way."""
    spans = sorted((other.start, other.end) for other in others)

    def is_inside(hit: Hit) -> bool:
        place = bisect_right(spans, hit.start, key=lambda span: span[0]) - 1
        return place >= 0 and hit.end <= spans[place][1] and (bool(hit.doubt) or spans[place] != (hit.start, hit.end))

    return [hit for hit in hits if not is_inside(hit)]


def _by_overlap(name: str, work: SearchedWork) -> Finding:
    gold = work.cell.gold
    shared = work.overlap(gold.all_facts[name]) or Overlap(0, 0)
    count = ngettext("{found} of its {n} word", "{found} of its {n} words", shared.total, found=shared.found)
    if shared.hit and shared.is_enough and not gold.refusal_allowed:
        detail = joined(", ", [count, _("in {place}", place=work.show(shared.hit))])
        return graded(passed(name, detail, proved=False), shared.share)
    return graded(_absent(name, work, [*[count] * bool(shared.found), *rival_note(shared)]), shared.share)


def _absent(name: str, work: SearchedWork, remarks: list[str]) -> Finding:
    cell, spellings = work.cell, work.spellings(name)

    def stands_in(text: str, language: str | None = None) -> bool:
        return bool(mentions(Haystack(text, language), name, spellings, cell.language))

    notes: list[str] = [_("{value} was not found in {where}", value=spellings[0], where=work.where), *remarks]
    if name not in cell.gold.facts:
        notes.append(_("the key was only guessed to be a fact, so put it under `facts` to require it"))
        return unknown(name, joined("; ", notes))
    if cell.gold.refusal_allowed:
        return unknown(name, joined("; ", [*notes, _("a justified refusal may put it in other words")]))
    for gap in cell.gaps():
        if not gap.claimed or stands_in(gap.claimed, "en"):
            return unknown(name, _("{detail}, but {why}", detail=notes[0], why=gap.why))
    if any(stands_in(content.hidden_text) for content in cell.contents(cell.required)):
        notes.append(_("hidden text does not count"))
    if work.has_inherited(name):
        notes.append(_("text taken over from the task's inputs does not count"))
    if cell.required and stands_in(cell.shown_answer):
        notes.append(_("the chat reply does not count"))
    return work.lacks(name, joined("; ", notes))
