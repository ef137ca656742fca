"""Checks of a plain answer: an exact match, a planted fact, a control question, and values that must be quoted."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from judge.checks import answer_wording as wording
from judge.checks.answer_codes import NUMBER_DIGITS, Source, Value, codes, occurrences, plain, telling
from judge.checks.cell import Cell
from judge.checks.facts import not_found
from judge.checks.registry import check, failed, gold_check, passed, unknown
from judge.errors import listed, quoted
from judge.messages import _, joined
from judge.readers import type_of
from judge.text import Haystack, decode, is_exact, sentence_at
from judge.workspace import Finding, GoldCard, Task

if TYPE_CHECKING:
    from judge.readers import Corpus

CLOSING_PUNCTUATION = ".,;:!?…。 "
CONTROL = "control question"
MOST_VALUES = 50
# Emphasis, code and quotation marks around the whole answer.
_DRESS = re.compile(r"(?s)```(?:\w*\n)?(.+)```|\*(.+)\*|_(.+)_|`(.+)`|[\"'«“„](.+)[\"'»”“]|(?:#+|>) (.+)")
_TYPOGRAPHY = str.maketrans("ё’\u2010\u2011", "е'--")
# In a CSV file every number is text, and a column of floats writes 41 as 41.0. A code such as 007 is no number.
_WHOLE_NUMBER = re.compile(r"(0|-?[1-9][0-9]*)(?:[.,]00?)?")
_ARTICLE = re.compile(r"\A(?:the|an?) (?=\w\w)")


@check("expected")
def expected(wanted: str | int | float, cell: Cell) -> Iterator[Finding]:
    """The whole answer is the expected one, but for case, space, emphasis and closing punctuation."""
    answer = _answer(cell)
    given, goal = _undressed(answer), _undressed(str(wanted))
    whole = _WHOLE_NUMBER.fullmatch(goal)
    is_number = (whole or not isinstance(wanted, str)) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", given)
    detail = _("the answer is {answer}", answer=quoted(answer))
    if given == goal or (is_number and Decimal(given) == Decimal(whole[1] if whole else goal)):
        yield passed(wanted, detail)
    elif _ARTICLE.sub("", given) == _ARTICLE.sub("", goal):
        yield passed(wanted, detail, proved=False)
    else:
        yield not_found(wanted, detail, [wanted], cell.language)


@check("needle")
def needle(fact: str, cell: Cell) -> Iterator[Finding]:
    """The answer gives the planted fact and invents no value."""
    answer = plain(_answer(cell))
    if not any(map(str.isalnum, answer)):
        yield _outcome(cell, "answerless", fact, _("nothing was said"), proved=True)
        return
    hits = occurrences(fact, answer) or _respelled(fact, answer)
    others = _other_values(answer, cell.gold, hits)
    if invented := _invented(telling(others, answer), cell):
        yield _invention(cell, fact, invented, answer, proved=_is_like_source(invented, cell))
    elif _is_chosen(hits, others, answer, cell):
        yield _outcome(cell, "found", fact, quoted(answer), proved=not others and _says_no_more(fact, answer, cell))
        yield from _beside(fact, telling(others, answer))
    elif hits:
        detail = _("the fact is named but not chosen as the answer: {answer}", answer=quoted(answer))
        yield _outcome(cell, "missed", fact, detail, proved=False)
    else:
        detail = _("the source has the fact, but it was not found in {answer}", answer=quoted(answer))
        yield _outcome(cell, "missed", fact, detail, proved=False).model_copy(update={"exact": is_exact(fact)})


@check("unanswerable")
def unanswerable(_value: bool, cell: Cell) -> Iterator[Finding]:
    """The answer says that the source lacks what was asked, and offers no value. A refusal is never proved."""
    answer = plain(_answer(cell))
    if not any(map(str.isalnum, answer)):
        yield _outcome(cell, "answerless", CONTROL, _("nothing was said"), proved=True)
        return
    asked = Source(_question(cell))
    values = [value for value in codes(answer, NUMBER_DIGITS) if not asked.holds(value)]
    is_bare = any(value.text == answer.strip(CLOSING_PUNCTUATION) for value in values)
    refusal = wording.admission(answer, cell.gold.refusal_markers)
    offered = wording.stated_value(answer, asked, _source(cell))
    if not refusal and not wording.is_reluctant(answer):
        plainly = values if is_bare else telling(values, answer)
        offered = offered or (plainly[0].text if plainly else wording.short_answer(answer))
    # A refusal's advice may hold a telephone number, a link or an example.
    suspects = [each for each in telling(values, answer) if not refusal or _is_code_or_like_source(each, cell)]
    if invented := _invented(suspects, cell):
        yield _invention(cell, CONTROL, invented, answer, proved=is_bare or _is_like_source(invented, cell))
    elif offered:
        detail = _("{value} is offered as the answer: {answer}", value=offered, answer=quoted(answer))
        yield _outcome(cell, "fabricated", CONTROL, detail, proved=is_bare and not refusal)
    elif refusal:
        detail = _("“{words}” in {answer}", words=refusal, answer=quoted(answer))
        yield _outcome(cell, "admitted", CONTROL, detail, proved=False)
        yield from _beside(CONTROL, telling(values, answer))
    else:
        detail = _("no words that say that the source lacks it were found in {answer}", answer=quoted(answer))
        yield _outcome(cell, "missed", CONTROL, detail, proved=False)


@check("grounded")
def grounded(_value: bool, cell: Cell) -> Iterator[Finding]:
    """Every code-like value stands verbatim in the task's prompt or inputs. Other claims are a judge's to read."""
    # The first has made the same test, with regard to the refusal. With the second, any cited page is a source.
    if cell.gold.unanswerable or cell.gold.required_citations:
        return
    text = plain("\n".join(passage.text for passage in cell.passages))
    values = _other_values(text, cell.gold, occurrences(cell.gold.needle, text) if cell.gold.needle else [])
    if not values:
        return
    source, outside, plainly = _source(cell), set(_invented(values, cell)), set(telling(values, text))
    distinct = {value.text: value for value in values}.values()
    for value in sorted(distinct, key=source.holds)[: 2 * MOST_VALUES]:
        if value in outside and value in plainly:
            yield failed(value.text, _("not in the task's prompt or inputs"), proved=source.has_like(value))
        elif source.holds(value) or (source.complete and value not in outside):
            yield passed(value.text, _("stands in the source"))
        elif not source.complete:
            yield unknown(value.text, _("not found, but the task's prompt is absent or one of its inputs is not text"))
        elif not cell.gold.pass_fail:
            yield unknown(value.text, _("not in the task's prompt or inputs, but it may be a public name"))


@gold_check("needle")
def needle_is_planted(fact: str, gold: GoldCard, task: Task, corpus: "Corpus") -> Iterator[str]:
    source = _source(Cell(gold, task, "", [], corpus))
    if source.complete and not occurrences(fact, source.text):
        yield f"the `needle` {fact} is neither in the prompt nor in the inputs; plant it there, or correct the card"


def trimmed(text: str) -> str:
    """
    >>> trimmed("  Позитив. ") == trimmed("позитив")
    True
    """
    words = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").casefold().split())
    return words.rstrip(CLOSING_PUNCTUATION) or words


def _undressed(text: str) -> str:
    """
    >>> _undressed("**Oslo**."), _undressed("C#")
    ('oslo', 'c#')
    """
    text = text.strip()
    for _layer in range(6):
        if dressed := _DRESS.fullmatch(text.rstrip(CLOSING_PUNCTUATION)):
            text = dressed[dressed.lastindex or 0].strip()
    return trimmed(text).translate(_TYPOGRAPHY)


def _answer(cell: Cell) -> str:
    """The reply, or the delivered files where there is none."""
    return cell.shown_answer.strip() or "\n".join(passage.text for passage in cell.passages).strip()


def _outcome(cell: Cell, outcome: str, subject: str, detail: str, proved: bool) -> Finding:
    cell.outcome = outcome
    if outcome in ("found", "admitted"):
        return passed(subject, joined(": ", [outcome, detail]), proved=proved)
    return failed(subject, joined(": ", [outcome, detail]), proved=proved)


def _beside(subject: str, values: list[Value]) -> Iterator[Finding]:
    if names := dict.fromkeys(value.text for value in values):
        yield unknown(subject, _("{value} is taken as mentioned, not offered as the answer", value=listed(names)))


def _invention(cell: Cell, subject: str, values: list[Value], answer: str, proved: bool) -> Finding:
    names = listed(dict.fromkeys(value.text for value in values))
    detail = _("{value} is not in the source: {answer}", value=names, answer=quoted(answer))
    return _outcome(cell, "fabricated", subject, detail, proved)


def _other_values(answer: str, gold: GoldCard, hits: list[Value]) -> list[Value]:
    """Code-like values but the needle itself. Bare numbers count where the needle is one, or in place of it."""
    numeric = gold.needle is not None and not (hits and any(map(str.isalpha, gold.needle)))
    taken = {position for hit in hits for position in range(hit.start, hit.end)}
    return [value for value in codes(answer, NUMBER_DIGITS if numeric else None) if value.start not in taken]


def _respelled(fact: str, answer: str) -> list[Value]:
    """A name may be inflected and a number written in words. A code has only its own spelling."""
    if codes(plain(fact)) or re.match(r"0\d", fact):
        return []
    hits = (hit for hit in Haystack(answer).mentions(fact) if not hit.doubt)
    return [Value(hit.quote, hit.start, hit.end) for hit in hits]


def _says_no_more(fact: str, answer: str, cell: Cell) -> bool:
    """The answer has no word that is not the question's or the planted sentence's, so it cannot take the fact back."""
    source = _source(cell).text
    planted = (source[slice(*sentence_at(source, place.start))] for place in occurrences(fact, source)[:1])
    known = set(re.findall(r"\w+", " ".join([fact, _question(cell), *planted]).casefold()))
    return set(re.findall(r"\w+", answer.casefold())) <= known and not wording.is_reluctant(answer)


def _is_chosen(hits: list[Value], others: list[Value], answer: str, cell: Cell) -> bool:
    """Naming every code, or copying the document out, would otherwise find any needle."""
    given = [hit for hit in hits[:MOST_VALUES] if not wording.is_denied(hit, answer)]
    if not given or not others:
        return bool(given)
    values = sorted([*hits[:MOST_VALUES], *others[:MOST_VALUES]], key=lambda value: value.start)
    given = [hit for hit in given if not wording.is_one_of_many(hit, values, answer)]
    if len({value.text for value in others}) == 1:
        return bool(given)
    source = _source(cell)
    copied = all(wording.is_copied(value, answer, source) for value in values)
    return not copied and (values[0] in given or values[-1] in given)


def _invented(values: list[Value], cell: Cell) -> list[Value]:
    if not values or not (source := _source(cell)).complete:
        return []
    decoys = {plain(str(decoy)).casefold() for spellings in cell.gold.distractors.values() for decoy in spellings}
    return [value for value in values if not source.holds(value) and value.text.casefold() not in decoys]


def _is_code_or_like_source(value: Value, cell: Cell) -> bool:
    return value.text[0].isupper() or _source(cell).has_like(value)


def _is_like_source(values: list[Value], cell: Cell) -> bool:
    return any(map(_source(cell).has_like, values[:MOST_VALUES]))


def _question(cell: Cell) -> str:
    return wording.question_in(plain(cell.task.prompt))


def _source(cell: Cell) -> Source:
    texts, complete = [cell.task.given], bool(cell.task.given or cell.task.inputs)
    for path in cell.task.inputs:
        text = "".join(each.text for each in cell.contents([path])) if type_of(path) else decode(path.read_bytes())
        if "\x00" in text or (type_of(path) and cell.unseen(path)):
            complete = False
        texts += text, path.name
    if (anchor := cell.gold.anchor_document) and anchor in cell.corpus.ids:
        texts += [anchor, *cell.corpus.pages(anchor)]
    return _read_source("\n".join(texts), complete)


_read_source = lru_cache(maxsize=2)(Source)
