"""What an expert fills in for a cell, and the score that it makes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, Strict
from starlette.exceptions import HTTPException

from judge.errors import listed
from judge.experts import expert_zeros, name_in_words
from judge.importing import GivenPoints, SeenCell, build_expert_score
from judge.messages import _, joined, looked_up
from judge.scoring import expert_total
from judge.service.cells import StoredCell
from judge.service.viewing import Viewer
from judge.workspace import MODE_PREFIX, ExpertScore, GoldCard

LONGEST_COMMENT = 20_000
# For what is posted. A bound on length also makes pydantic refuse text that is not Unicode, which DuckDB cannot store.
POSTED = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=LONGEST_COMMENT)
Number = Annotated[float, Strict()]


class Part(BaseModel):
    """One number to give. `low` and `high` are null in an imported run that has no scale."""

    name: str
    low: float | None
    high: float | None
    weight: float = 1
    description: str = ""
    anchors: dict[str, str] = {}


class Tick(BaseModel):
    """A condition of the gold card. One with negative points is a thing that must not happen."""

    key: str
    text: str
    points: float


class ModeBox(BaseModel):
    """A failure mode. Answer it among `conditions`, under its `key`."""

    key: str
    name: str
    definition: str


class Scoresheet(BaseModel):
    components: list[Part]
    total: Part = Field(description="May be given in place of the components.")
    weighted: bool = Field(description="The total is out of 100 by the weights; otherwise it is the components' mean.")
    zeros: list[str] = []
    caps: dict[str, float] = {}
    proved: list[str] = Field(default=[], description="Rules that code proved, which bind every expert.")
    conditions: list[Tick] = []
    modes: list[ModeBox] = []
    itemized: bool = Field(default=False, description="The score is made from the conditions, so answer each.")
    pass_fail: bool = Field(default=False, description="Give the highest `total` or the lowest, and nothing between.")
    question: str | None = Field(default=None, description="`correct`, or `faithful`, which takes `passages`.")


class FilledScoresheet(BaseModel):
    """Give every component, or `total`. With a rule that gives 0, neither is needed."""

    model_config = POSTED

    components: dict[str, Number | None] = Field(default={}, description="Null is N/A: the rest is scaled to 100.")
    conditions: dict[str, Annotated[bool, Strict()] | None] = Field(default={}, description="Which hold, by key.")
    total: Number | None = None
    rules: list[str] = []
    comment: str = Field(default="", max_length=LONGEST_COMMENT)
    passages: list[str] = Field(default=[], description="Quotes of what the work invented.")
    version: str | None = Field(default=None, description="The cell's `version` as you saw it; 409 if it has changed.")


def scoresheet(cell: StoredCell, gold: GoldCard | None = None) -> Scoresheet:
    """Without `gold` it lists no conditions."""
    rubric = cell.rubric
    is_exact = cell.run.holds_trajectories or bool(gold and gold.pass_fail)
    pass_fail = is_exact or cell.pass_fail or bool(rubric and rubric.pass_fail)
    modes = [ModeBox(key=mode.key, **mode.model_dump()) for mode in cell.modes]
    if not rubric:
        low, high = cell.run.scale or ((0, 1) if pass_fail else (None, None))
        parts = [Part(name=name, low=low, high=high) for name in cell.run.criteria]
        total = Part(name="total", low=low, high=high)
        return Scoresheet(components=parts, total=total, weighted=False, pass_fail=pass_fail, modes=modes)
    parts = [
        Part(
            **each.model_dump(include={"weight", "description"}),
            name=name,
            low=each.low,
            high=each.high,
            anchors={f"{points:g}": text for points, text in each.anchors.items()},
        )
        for name, each in rubric.components.items()
    ]
    asked = gold.all_conditions.items() if gold else ()
    worth = gold.condition_points if gold else {}
    return Scoresheet(
        conditions=[Tick(key=key, text=text, points=worth[key]) for key, text in asked],
        modes=modes,
        itemized=rubric.itemized and not pass_fail and any(points > 0 for points in worth.values()),
        pass_fail=pass_fail,
        question=rubric.question or ("correct" if is_exact else None),
        components=parts,
        total=Part(name="total", low=0, high=100),
        weighted=True,
        zeros=expert_zeros(rubric),
        caps=rubric.caps,
        proved=expert_total(rubric, {}, (), cell.checked.proved_rules).rules,
    )


def make_score(
    cell: StoredCell,
    rater: str,
    filled: FilledScoresheet,
    selection: Literal["random", "assumed", "picked"],
    source: str,
    viewer: Viewer,
) -> ExpertScore:
    cell.require_version(filled.version)
    if cell.checked.status in ("missing", "na"):
        raise HTTPException(409, _("The task was not run or is N/A, so there is no work to score."))
    # Only the gold card says whether it passes or fails, but a verdict with components spares the reading of it.
    needs_card = filled.conditions or not (cell.checked.components or filled.total in (0, 100))
    gold = viewer.gold(cell) if needs_card else None
    sheet = scoresheet(cell, gold)
    if problems := list(_problems(sheet, filled)):
        raise HTTPException(422, joined(" ", problems))
    is_ticked = (
        sheet.itemized and filled.total is None and all(each.key in filled.conditions for each in sheet.conditions)
    )
    given = GivenPoints(
        {name: value for name, value in filled.components.items() if value is not None},
        filled.conditions,
        filled.rules,
        filled.total,
        filled.comment.replace("\r\n", "\n").strip(),
        is_complete=len(filled.components) == len(sheet.components),
        ticked_card=gold if is_ticked else None,
        passages=filled.passages,
    )
    hashes = cell.state.gold_sha256, cell.state.output_sha256
    seen = SeenCell(cell.key, cell.rubric, cell.run.scale, sheet.proved, *hashes)
    score = build_expert_score(seen, rater, given, selection, source)
    score.is_verdict = cell.pass_fail and not score.components
    if score.final_score is None:
        raise HTTPException(422, _("Nothing is left to score. If you cannot score this work, decline it."))
    # A 1 that was meant as "passes" would be stored as 1 point out of 100.
    low, high = sheet.total.low, sheet.total.high
    if sheet.pass_fail and score.raw_score not in (None, low, high):
        said = _("This work passes or fails, so give a total of {high:g} or {low:g}.", high=high, low=low)
        raise HTTPException(422, said)
    if score.passages and score.final_score == high:
        raise HTTPException(
            422, _("A passage is marked as invented, so the work cannot pass. Clear it, or fail the work.")
        )
    return score


def typed_number(text: str, name: str) -> float:
    """A number from a form, with a decimal point or comma."""
    try:
        number = float(text.replace(",", ".").replace("_", "?"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise HTTPException(422, _("{name} is “{text}”; give a number.", name=name, text=text[:40]))
    return number


def typed_scoresheet(fields: Mapping[str, str], rules: Sequence[str]) -> FilledScoresheet:
    """A form's fields are named `points.NAME`, `na.NAME` and `met.KEY`. Unticked `modes` are not met."""
    if any(len(text) > LONGEST_COMMENT for text in (*fields, *fields.values(), *rules)):
        raise HTTPException(422, _("A field is past {n} characters; shorten it.", n=LONGEST_COMMENT))

    def group(prefix: str) -> dict[str, str]:
        return {
            name.removeprefix(prefix): text for name, text in fields.items() if name.startswith(prefix) and text.strip()
        }

    points = {name: typed_number(text, part_label(name)) for name, text in group("points.").items()}
    return FilledScoresheet(
        components=points | dict.fromkeys(group("na.")),
        conditions=dict.fromkeys(fields.get("modes", "").split(), False)
        | {key: {"yes": True, "no": False}.get(text) for key, text in group("met.").items()},
        total=typed_number(fields["total"], part_label("total")) if fields.get("total", "").strip() else None,
        rules=list(rules),
        comment=fields.get("comment", ""),
        passages=[line.strip() for line in fields.get("passages", "").splitlines() if line.strip()],
        version=fields.get("version"),
    )


def part_label(name: str) -> str:
    return _("Score") if name == "total" else name_in_words(looked_up(name))


def _problems(sheet: Scoresheet, filled: FilledScoresheet) -> Iterator[str]:
    parts, keys = {part.name: part for part in sheet.components}, [each.key for each in sheet.conditions]
    for given, known in (
        (filled.components, parts),
        ([key for key in filled.conditions if not key.startswith(MODE_PREFIX)], keys),
        (filled.rules, [*sheet.zeros, *sheet.caps]),
    ):
        if stray := sorted(set(given) - set(known)):
            kind = "component" if known is parts else "condition" if known is keys else "rule"
            yield f"There is no {kind} {listed(stray)}; use {listed(known)}."  # Only a program can send these.
    for part, value in [
        *((part, filled.components.get(name)) for name, part in parts.items()),
        (sheet.total, filled.total),
    ]:
        if value is not None and part.low is not None and part.high is not None and not part.low <= value <= part.high:
            shown = {"value": f"{value:g}", "low": f"{part.low:g}", "high": f"{part.high:g}"}
            yield _("{name} is {value}; give {low} to {high}.", name=looked_up(part.name), **shown)
    if filled.total is not None and filled.components:
        yield _("Give the components or the total, not both.")
    if filled.total is not None or {*filled.rules, *sheet.proved} & set(sheet.zeros):
        return
    if sheet.itemized:
        if absent := [str(number) for number, key in enumerate(keys, 1) if key not in filled.conditions]:
            yield _("Answer every condition; these are open: {numbers}.", numbers=listed(absent))
    elif absent := [name for name in parts if name not in filled.components] if parts else ["total"]:
        yield _("Give points for {names}.", names=listed(map(looked_up, absent)))
