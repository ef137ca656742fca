"""A first guess at whether the work agrees with the card's reference answer, from the words that the two share."""

import re
from collections.abc import Iterator
from textwrap import shorten

from judge.checks.cell import Cell
from judge.checks.facts import SearchedWork, graded, not_found, rival_note
from judge.checks.registry import check, passed, unknown
from judge.messages import _, joined, ngettext
from judge.text import Haystack, Overlap, Value, evident_language, word_overlap
from judge.workspace import Finding

REFERENCE = "reference"
_NOT_READ = _("not read")
_BEST_FIRST = ("pass", "unknown", "fail")
# GSM8K and the sets that follow it give the working, and then the result on a line of its own.
_WORKING = re.compile(r"(?s)\A.*\n#### (?=-?\d[\d,.]*\Z)")


@check(REFERENCE, limits={"correctness": (0, 0)})
def reference(_value: object, cell: Cell) -> Iterator[Finding]:
    """The work has one of the references, or half of its words. A card's facts or exact answer take its place."""
    if cell.gold.facts or cell.gold.pass_fail or not cell.gold.references:
        return
    work = SearchedWork(cell)
    results = (_WORKING.sub("", each) if isinstance(each, str) else each for each in cell.gold.references)
    findings = [_compared(value, work) for value in results]
    yield min(findings, key=lambda each: (_BEST_FIRST.index(each.status), -(each.overlap or 0)))


def _compared(value: Value, work: SearchedWork) -> Finding:
    language, subject = work.cell.language, shorten(str(value), 60, placeholder="…")
    hits = work.own(REFERENCE, work.at_every_scale([value]))
    if hits and not hits[0].doubt:
        detail = _("in {place}", place=work.show(hits[0]))
        return graded(passed(subject, joined("; ", [detail, _NOT_READ]), proved=False), 1)
    if hits:
        return unknown(subject, work.doubt(subject, hits[0]))
    if not (shared := work.overlap([value])):
        detail = _("{value} was not found in {where}", value=value, where=work.where)
        return graded(not_found(subject, joined("; ", [detail, _NOT_READ]), [value], language), 0)
    if why := _cannot_serve(str(value), shared, work):
        return unknown(subject, why)
    count = ngettext(
        "{found} of {n} word of the reference",
        "{found} of {n} words of the reference",
        shared.total,
        found=shared.found,
    )
    detail = joined("; ", [count, *rival_note(shared), _NOT_READ])
    if shared.is_enough:
        return graded(passed(subject, detail, proved=False), shared.share)
    return graded(not_found(subject, detail, [value], language), shared.share)


def _cannot_serve(value: str, shared: Overlap, work: SearchedWork) -> str | None:
    if shared.is_too_long:
        return _("the reference is too long to be compared word by word")
    if shared.share >= 0.5 or shared.rival:
        return None
    if len({evident_language(value), evident_language(work.text.text)} - {None}) > 1:
        return _("the reference is in another language")
    if (
        shared.found
        and len(work.text.text) < len(value)
        and word_overlap(work.text.text, Haystack(value), work.question).share == 1
    ):
        return _("the answer is a small part of the reference, and words cannot show whether it is the main part")
    return None
