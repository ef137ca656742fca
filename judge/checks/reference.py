"""A first guess at whether the work agrees with the card's reference answer, from the words that the two share."""

from collections.abc import Iterator

from judge.checks.cell import Cell
from judge.checks.facts import Work, graded, not_found, rival_note
from judge.checks.registry import check, passed, unknown
from judge.errors import quoted
from judge.messages import _, joined, ngettext
from judge.text import Haystack, Overlap, Value, evident_language, word_overlap
from judge.workspace import Finding

REFERENCE = "reference"
_NOT_READ = _("not read")
_BEST_FIRST = ("pass", "unknown", "fail")


@check(REFERENCE, limits={"correctness": (0, 0)})
def reference(_value: object, cell: Cell) -> Iterator[Finding]:
    """The work has one of the references, or half of its words. A card's facts or exact answer take its place."""
    if cell.gold.facts or cell.gold.pass_fail or not cell.gold.references:
        return
    work = Work(cell)
    findings = [_compared(value, work) for value in cell.gold.references]
    yield min(findings, key=lambda each: (_BEST_FIRST.index(each.status), -(each.overlap or 0)))


def _compared(value: Value, work: Work) -> Finding:
    language, said = work.cell.language, quoted(str(value))
    hits = work.own(REFERENCE, work.at_every_scale([value]))
    if hits and not hits[0].doubt:
        detail = _("the reference {value} is in {place}", value=said, place=work.show(hits[0]))
        return graded(passed(REFERENCE, joined("; ", [detail, _NOT_READ]), proved=False), 1)
    if hits:
        return unknown(REFERENCE, work.doubt(said, hits[0]))
    if not (shared := work.overlap([value])):
        detail = _("the reference {value} was not found", value=said)
        return graded(not_found(REFERENCE, joined("; ", [detail, _NOT_READ]), [value], language), 0)
    if why := _cannot_serve(str(value), shared, work):
        return unknown(REFERENCE, why)
    count = ngettext(
        "{found} of {n} word of the reference",
        "{found} of {n} words of the reference",
        shared.total,
        found=shared.found,
    )
    detail = joined("; ", [count, *rival_note(shared), _NOT_READ])
    if shared.is_enough:
        return graded(passed(REFERENCE, detail, proved=False), shared.share)
    return graded(not_found(REFERENCE, detail, [value], language), shared.share)


def _cannot_serve(value: str, shared: Overlap, work: Work) -> str | None:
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
