"""An expert's score is made here, whether it comes from a form, the API or a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from judge.scoring import expert_total, ticked_components
from judge.workspace import CellKey, ExpertScore, GoldCard, Rubric


@dataclass(frozen=True)
class SeenCell:
    """The cell as the expert saw it. `proved` are the rules that code proved, and `scale` serves with no rubric."""

    key: CellKey
    rubric: Rubric | None
    scale: tuple[float, float] | None
    proved: Sequence[str]
    gold_sha256: str | None
    output_sha256: str | None


@dataclass(frozen=True)
class GivenPoints:
    """With a `ticked_card`, the answers to its conditions make the points."""

    components: Mapping[str, float]
    conditions: Mapping[str, bool | None]
    rules: Sequence[str]
    total: float | None
    comment: str
    is_complete: bool  # every component has points or N/A
    ticked_card: GoldCard | None = None
    passages: Sequence[str] = ()


def build_expert_score(
    cell: SeenCell, rater: str, given: GivenPoints, selection: Literal["random", "assumed", "picked"], source: str
) -> ExpertScore:
    components, rules = given.components, list(given.rules)
    # Scaling up a half-filled score would give a confident total that nobody meant.
    counted = components if given.is_complete else {}
    if cell.rubric:
        if given.ticked_card:
            counted = components = ticked_components(cell.rubric, given.ticked_card, given.conditions)
        elif cell.rubric.pass_fail and given.total in (0, 100):  # The verdict is its one criterion's too.
            components = {name: part.high if given.total else part.low for name, part in cell.rubric.components.items()}
        raw, final, rules = expert_total(cell.rubric, counted, rules, cell.proved, None if counted else given.total)
    else:
        raw, final = plain_total(counted, given.total, rules, cell.scale)
    return ExpertScore(
        **cell.key._asdict(),
        rater=rater,
        components=dict(components),
        conditions={key: met for key, met in given.conditions.items() if met is not None},
        rules=rules,
        raw_score=raw,
        final_score=final,
        comment=given.comment,
        passages=list(given.passages),
        selection=selection,
        source=source,
        rubric_sha256=cell.rubric.sha256 if cell.rubric else None,
        gold_sha256=cell.gold_sha256,
        output_sha256=cell.output_sha256,
    )


def plain_total(
    components: Mapping[str, float], total: float | None, rules: list[str], scale: tuple[float, float] | None
) -> tuple[float | None, float | None]:
    """With no rubric the total is the mean of the criteria, and a zero rule gives the bottom of the scale."""
    raw = fmean(components.values()) if components else total
    return raw, (scale[0] if scale else 0.0) if rules else raw
