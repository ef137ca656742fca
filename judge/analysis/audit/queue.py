"""The audit queue: every cell with a reason to look at it, the most urgent first."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field, SkipValidation

from judge.analysis.audit.baselines import DEFAULT_GAP, AuditBaseline, audit_baseline
from judge.analysis.audit.breakdowns import Gatherings, gather
from judge.analysis.audit.reasons import Reason, experts_mean, reasons_for, urgency
from judge.analysis.audit.suspects import Culprit, SuspectCard, likelier_wrong, suspect_cards
from judge.analysis.loading import load_scores
from judge.analysis.pairwise.faults import DisputedPair, disputed_pairs
from judge.analysis.standing import CellStanding, Standing, cells_of
from judge.errors import InputError
from judge.experts import WrongGold, wrong_gold
from judge.messages import _
from judge.workspace import AboutCell, Ruling, Store, Verdict


class AuditedCell(AboutCell):
    module: str
    scored: bool = Field(description="By people. The other cells come after these: only the judge is in doubt there.")
    urgency: float
    reasons: SkipValidation[list[str]] = Field(description="In words.")
    kinds: list[str] = Field(description="The kinds of those reasons, for programs.")
    likelier_wrong: Culprit | None
    ground: SkipValidation[str | None] = Field(description="Why that side is likelier wrong.")
    expected: float | None = Field(description="What experts usually give such a cell, where enough are scored.")
    judge_score: float | None
    experts_mean: float | None
    expert_scores: dict[str, float | None]
    judge_reasons: dict[str, str] = Field(description="Why the judge gave its score, by component or rule.")
    expert_comments: dict[str, str] = Field(description="Why each expert gave theirs, where they said.")
    ruling: Ruling | None


class Audit(BaseModel):
    judges: dict[str, str | None] = Field(description="The judge that was compared, by run.")
    cells: list[AuditedCell]
    ruled: int = Field(description="Cells that a lead has ruled on.")
    kinds: dict[str, int] = Field(description="How many of `cells` have each kind of reason.")
    summary: Gatherings
    suspect_cards: list[SuspectCard]
    wrong_gold: list[WrongGold]
    pairs: list[DisputedPair] = Field(description="Where experts' votes differ from those of the judge of pairs.")


def audit_runs(
    store: Store, runs: Sequence[str], judge: str | None = None, *, gap: float | None = None, ruled: bool = False
) -> Audit:
    """A ruling takes a cell out of the queue; with `ruled` such cells are listed after the others."""
    if gap is not None and not 0 <= gap <= 100:
        raise InputError(
            _(
                "The gap is {gap:g}; give points from 0 to 100, such as {default_gap:g}.",
                gap=gap,
                default_gap=DEFAULT_GAP,
            )
        )
    tables = [load_scores(store, [run], judge) for run in dict.fromkeys(runs)]
    worth_a_look = [list(cells_of(table.where(table.doubtful | table.people.astype(bool)))) for table in tables]
    standings = [Standing(table.info, table.judge, own) for table, own in zip(tables, worth_a_look, strict=True)]
    held = [(standing, audit_baseline(table, gap)) for standing, table in zip(standings, tables, strict=True)]
    found = [(cell, baseline, reasons_for(cell, baseline)) for standing, baseline in held for cell in standing.cells]
    cards = suspect_cards((cell, baseline, _kinds(reasons)) for cell, baseline, reasons in found if not cell.ruling)
    cells = [_audited(*each, cards) for each in found if (ruled if each[0].ruling else each[2])]
    cells.sort(key=lambda cell: (cell.ruling is not None, not cell.scored, -cell.urgency))
    scaled = [(standing, baseline.scale) for standing, baseline in held]
    return Audit(
        judges={standing.run.name: standing.judge.name if standing.judge else None for standing in standings},
        cells=cells,
        ruled=sum(cell.ruling is not None for standing in standings for cell in standing.cells),
        kinds=dict(Counter(kind for cell in cells for kind in cell.kinds).most_common()),
        summary=gather(scaled, {cell.key for cell in cells if not cell.ruling}, DEFAULT_GAP if gap is None else gap),
        suspect_cards=cards,
        wrong_gold=wrong_gold(store, (ruling for each in standings for ruling in store.rulings(each.run.name))),
        pairs=disputed_pairs(store, runs),
    )


def _audited(
    cell: CellStanding, baseline: AuditBaseline, reasons: list[Reason], cards: Sequence[SuspectCard]
) -> AuditedCell:
    expected = baseline.expectations.get(cell.verdict.key)
    suspicion = likelier_wrong(cell, baseline, _kinds(reasons), cards)
    return AuditedCell(
        **cell.verdict.key._asdict(),
        module=cell.verdict.module,
        scored=bool(cell.experts or cell.ruling),
        urgency=urgency(cell, reasons, baseline),
        reasons=[reason.text for reason in reasons],
        kinds=_kinds(reasons),
        likelier_wrong=suspicion.who if suspicion else None,
        ground=suspicion.ground if suspicion else None,
        expected=expected.score if expected else None,
        judge_score=cell.verdict.final_score,
        experts_mean=experts_mean(cell),
        expert_scores={score.rater: score.final_score for score in cell.experts},
        judge_reasons=_judge_reasons(cell.verdict),
        expert_comments={score.rater: score.comment for score in cell.experts if score.comment},
        ruling=cell.ruling,
    )


def _kinds(reasons: Sequence[Reason]) -> list[str]:
    return list(dict.fromkeys(reason.kind for reason in reasons))


def _judge_reasons(verdict: Verdict) -> dict[str, str]:
    reasons = dict(verdict.proposal.reasons) if verdict.proposal else {}
    if comment := verdict.details.get("comment"):
        reasons["comment"] = str(comment)
    if failed := [f"{each.check}, {each.subject}: {each.detail}" for each in verdict.findings if each.status == "fail"]:
        reasons["findings"] = "; ".join(failed)
    return reasons | ({"rule": verdict.reason} if verdict.reason else {})
