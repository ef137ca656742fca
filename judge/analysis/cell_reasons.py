"""Why a cell has its score, in the same words for the terminal, pages and private reports. They may quote the gold."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from judge.analysis.audit.charges import Charge, charges_of
from judge.analysis.loading import load_tasks
from judge.analysis.standing import CellStanding, cells_of
from judge.analysis.table import ScoreTable
from judge.errors import InputError
from judge.experts import rule_label
from judge.messages import _, joined, looked_up, ngettext
from judge.scoring import unread_note
from judge.workspace import PAGE_ROWS, AboutCell, CellKey, Rubric, SourceCell, Store, Verdict, Workspace, stored_source

EXCERPT_LENGTH = 300
FAULTS_NAMED = 3
JUDGE = _("Judge")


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
    charges = charges_of(verdict, rubric) if verdict.final_score is not None else []
    # A zero or a cap comes last, and matters most. A fault that costs nothing repeats another.
    rules = [charges.pop()] if charges and verdict.rules else []
    faults = sorted(
        (each for each in charges if each.subject or each.detail), key=lambda each: -sum(each.points.values())
    )
    charges = [*rules, *([each for each in faults if each.points] or faults)]
    if verdict.status != "unjudged" or not remarks:
        remarks.append(Remark(JUDGE, verdict.final_score, _judges_reason(verdict, charges, most)))
    remarks = [
        replace(each, text=_("no reason was given")) if each.score == 0 and not each.text else each for each in remarks
    ]
    quotes = [*(quote for score in cell.experts for quote in score.passages), *(each.quote for each in charges)]
    quote, answer = next(filter(None, quotes), ""), ""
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


def reasons_in(
    workspace: Workspace, table: ScoreTable, most: int | None = FAULTS_NAMED
) -> Iterator[tuple[CellStanding, CellReasons]]:
    """For the rows of one run, a page at a time."""
    cells, rubric_of = cells_of(table), cache(table.store.rubric)
    while page := list(islice(cells, PAGE_ROWS)):
        works = {}
        with suppress(InputError, OSError):  # The run's folder may be gone.
            source = stored_source(workspace, table.info.name, table.store)
            works = {work.key: work for work in source.cells_at([cell.verdict.key for cell in page])}
        for cell in page:
            rubric = rubric_of(sha256) if (sha256 := cell.verdict.rubric_sha256) else None
            yield cell, reasons_of(cell, rubric, works.get(cell.verdict.key), most)


def reasons_at(
    workspace: Workspace, store: Store, keys: Collection[CellKey], judge: str | None
) -> dict[CellKey, CellReasons]:
    """For a few cells of any runs, and the others of their tasks."""
    tasks = {run: {key.task_id for key in keys if key.run == run} for run in {key.run for key in keys}}
    tables = (load_tasks(store, run, judge, own) for run, own in tasks.items())
    return {cell.verdict.key: reasons for table in tables for cell, reasons in reasons_in(workspace, table)}


def _in_a_row(parts: Iterable[str]) -> str:
    """Joined by semicolons, but for those that end a sentence. Empty parts are left out."""
    pieces = [piece for part in parts if part for piece in (part, " " if part[-1] in ".!?" else "; ")]
    return joined("", pieces[:-1])


def _judges_reason(verdict: Verdict, charges: Sequence[Charge], most: int | None) -> str:
    faults = list(dict.fromkeys(map(_worded, charges))) or [verdict.said]
    faults = [each for each in (verdict.details.get("comment"), *faults) if each]
    if most and len(faults) > most:
        faults[most:] = [ngettext("{n} more fault", "{n} more faults", len(faults) - most)]
    if verdict.status == "scored" and verdict.unread:
        faults += ["" if faults or verdict.proposal else _("no fault found"), unread_note([verdict])]
    return _in_a_row(faults)


def _worded(charge: Charge) -> str:
    """A charge with no subject is the judge's view of a criterion."""
    if charge.subject:
        about = joined("", [charge.what, " (", charge.subject, "), ", charge.how])
    else:
        about = joined(", ", (looked_up(name) for name in charge.points if name))
    return joined(": ", filter(None, [about, charge.detail]))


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
