"""Why a cell has its score, in the same words for the terminal, pages and private reports. They may quote the gold."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from judge.analysis.standing import CellStanding, cells_of
from judge.analysis.table import ScoreTable
from judge.errors import InputError
from judge.experts import check_label, own_subject, rule_label, subject_label
from judge.messages import _, joined, looked_up, ngettext
from judge.scoring import unread_note
from judge.workspace import PAGE_ROWS, AboutCell, CellKey, Rubric, SourceCell, Store, Verdict, Workspace, stored_source

EXCERPT_LENGTH = 300
FAULTS_NAMED = 3
JUDGE = _("Judge")
# The details of these faults say all, and their subjects would only repeat it.
_SELF_EXPLAINED = ("correct", "required_files")


@dataclass(frozen=True)
class Remark:
    """What a lead, an expert or the judge gave, and why."""

    by: str
    score: float | None
    text: str


@dataclass(frozen=True)
class CellReasons:
    """`answer` is the passage around `quote`, which was held against it, or else its start."""

    cell: AboutCell
    question: str
    answer: str
    quote: str
    remarks: list[Remark]  # the lead's, the experts' and the judge's

    @property
    def why(self) -> str:
        """The remarks in one line. The judge is named only beside people."""
        if [each.by for each in self.remarks] == [JUDGE]:
            return self.remarks[0].text
        return _in_a_row(joined(": ", [each.by, each.text]) for each in self.remarks if each.text)


def reasons_of(
    cell: CellStanding, rubric: Rubric | None, work: SourceCell | None = None, most: int | None = FAULTS_NAMED
) -> CellReasons:
    """Without its `work` a cell has no question and no answer. The judge's remark names the `most` dearest faults."""
    verdict, ruling = cell.verdict, cell.ruling
    remarks = [Remark(ruling.lead, ruling.final_score, ruling.reason)] if ruling else []
    for score in cell.experts:
        said = [*map(rule_label, score.rules), score.comment, *(f"“{quote}”" for quote in score.passages)]
        remarks.append(Remark(score.rater, score.final_score, _in_a_row(said)))
    if verdict.status != "unjudged" or not remarks:
        remarks.append(Remark(JUDGE, verdict.final_score, _judges_reason(verdict, rubric, most)))
    remarks = [
        replace(each, text=_("no reason was given")) if each.score == 0 and not each.text else each for each in remarks
    ]
    quote, answer = next(filter(None, _quotes(cell)), ""), ""
    if work and (output := work.output):
        answer = _excerpt(output.answer, quote) or ", ".join(path.name for path in output.files)
        if verdict.output_sha256 not in (None, output.sha256):
            answer = _("(the answer has changed since it was scored)")
    return CellReasons(
        AboutCell(**verdict.key._asdict()),
        _ends(work.task.prompt) if work else "",
        answer or _excerpt(quote, ""),
        quote,
        remarks,
    )


def judges_reasons(
    verdict: Verdict, rubric: Rubric | None, work: SourceCell | None = None, most: int = FAULTS_NAMED
) -> CellReasons:
    """Of a verdict that was just made."""
    return reasons_of(CellStanding(verdict, [], None, "judge", verdict), rubric, work, most)


def reasons_in(
    workspace: Workspace, table: ScoreTable, most: int | None = FAULTS_NAMED
) -> Iterator[tuple[CellStanding, CellReasons]]:
    """For the rows of one run, a page at a time."""
    cells, rubric_of = cells_of(table), cache(table.store.rubric)
    while page := list(islice(cells, PAGE_ROWS)):
        works = work_of(workspace, table.store, [cell.verdict.key for cell in page])
        for cell in page:
            rubric = rubric_of(sha256) if (sha256 := cell.verdict.rubric_sha256) else None
            yield cell, reasons_of(cell, rubric, works.get(cell.verdict.key), most)


def work_of(workspace: Workspace, store: Store, keys: Sequence[CellKey]) -> dict[CellKey, SourceCell]:
    """Cells of one run, as its source has them now. There are none where its folder is gone."""
    with suppress(InputError, OSError):
        return {cell.key: cell for cell in stored_source(workspace, keys[0].run, store).cells_at(keys)} if keys else {}
    return {}


def _in_a_row(parts: Iterable[str]) -> str:
    """Joined by semicolons, but for those that end a sentence. Empty parts are left out."""
    pieces = [piece for part in parts if part for piece in (part, " " if part[-1] in ".!?" else "; ")]
    return joined("", pieces[:-1])


def _judges_reason(verdict: Verdict, rubric: Rubric | None, most: int | None) -> str:
    faults = list(dict.fromkeys(filter(None, _faults(verdict, rubric))))
    more = len(faults[most:]) if most else 0
    said = _in_a_row(faults[:most] + [ngettext("{n} more fault", "{n} more faults", more)] * bool(more))
    if verdict.status != "scored":
        return said
    clean = _("no fault found") if verdict.unread and not verdict.proposal else ""
    return _in_a_row([said or clean, unread_note([verdict])])


def _faults(verdict: Verdict, rubric: Rubric | None) -> Iterator[str]:
    """The zero or cap, then the faults that were charged, then the judge's view of the criteria; the dearest first."""
    rules: str = joined(", ", map(rule_label, verdict.rules))
    if rules and verdict.status == "scored":
        rules = _("{rules} (raw score {raw:.1f})", rules=rules, raw=verdict.raw_score or 0.0)
    told = {fault.detail for fault in verdict.deductions}
    yield joined(": ", filter(None, [rules, "" if verdict.reason in told else verdict.said]))
    yield verdict.details.get("comment", "")
    for fault in sorted(verdict.deductions, key=lambda each: -sum(each.points.values())):
        finding = verdict.findings[fault.finding] if fault.by == "code" and fault.finding is not None else None
        subject = subject_label(finding) if finding else own_subject(fault.check, fault.subject)
        about = joined("", [check_label(fault.check), *((" (", subject, ")") if subject else ())])
        parts = [finding.label if finding and not finding.proved else "", about, fault.said]
        yield fault.said if fault.check in _SELF_EXPLAINED else joined(": ", filter(None, parts))
    reasons, criteria = verdict.proposal.reasons if verdict.proposal else {}, rubric.components if rubric else {}
    lost = {
        name: part.weight * (part.high - given) / (part.high - part.low)
        for name, part in criteria.items()
        if (given := verdict.components.get(name)) is not None and given < part.high
    }
    for name in sorted(lost, key=lambda name: -lost[name]) if criteria else reasons:
        if (reason := reasons.get(name)) and reason not in told:
            told.add(reason)
            yield joined(": ", [looked_up(name), reason])


def _quotes(cell: CellStanding) -> Iterator[str]:
    """What was held against the answer, the most telling first."""
    verdict, proposal = cell.verdict, cell.verdict.proposal
    yield from (quote for score in cell.experts for quote in score.passages)
    yield from (each.quote for each in (proposal.fabrication, *proposal.rules.values()) if each) if proposal else ()
    yield from (fault.quote for fault in sorted(verdict.deductions, key=lambda each: -sum(each.points.values())))


def _excerpt(text: str, quote: str) -> str:
    text, quote = " ".join(text.split()), " ".join(quote.split())
    if len(text) > EXCERPT_LENGTH and quote not in text:  # It is from a file, or was found with other spelling.
        text = quote
    start = max(0, min(text.find(quote) - EXCERPT_LENGTH // 4, len(text) - EXCERPT_LENGTH))
    return "…" * (start > 0) + text[start : start + EXCERPT_LENGTH] + "…" * (start + EXCERPT_LENGTH < len(text))


def _ends(prompt: str) -> str:
    """A question about a long document stands at one end or the other."""
    text, half = " ".join(prompt.split()), EXCERPT_LENGTH // 2
    return text if len(text) <= EXCERPT_LENGTH else f"{text[:half]} … {text[-half:]}"
