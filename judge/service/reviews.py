"""A lead's views of several runs, worked out once for each state of the store; and rulings."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from judge.analysis import (
    Agreement,
    Audit,
    AuditBaseline,
    CalibratedRuns,
    Explanation,
    Figures,
    Ratings,
    RunEstimate,
    agree,
    audit_baseline,
    audit_runs,
    calibrate_runs,
    estimate_runs,
    explain_runs,
    rate_systems,
    scale_of,
)
from judge.errors import InputError
from judge.experts import Scale, WrongGold, record_ruling, wrong_gold
from judge.messages import message_of
from judge.service.cells import StoredCell, known_run
from judge.service.records import Records
from judge.service.scoresheets import POSTED, Number
from judge.workspace import Ruling, RunInfo, now, voted_runs

Result = TypeVar("Result")
REPLACES = "The `created_at` of the ruling that you saw, or empty if you saw none; 409 if there is a newer one."


class Decision(BaseModel):
    model_config = POSTED

    final_score: Number | None = Field(description="Null says that the cell is N/A.")
    cause: Literal["judge_wrong", "expert_wrong", "gold_wrong", "rubric_unclear"]
    reason: str = Field(min_length=1)
    lead: str | None = Field(default=None, description="Needed only where there are no tokens.")
    version: str | None = Field(default=None, description="The cell's `version` as you saw it; 409 if it has changed.")
    replaces: str | None = Field(default=None, description=REPLACES)


class Ruled(BaseModel):
    ruling: Ruling
    wrong_gold: list[WrongGold] = Field(description="For `gold_wrong`, the verdicts made with that card.")


def chosen_runs(records: Records, names: Sequence[str]) -> tuple[str, ...]:
    """Every run, where none is named."""
    runs = [known_run(records, name) for name in dict.fromkeys(names)] or records.runs()
    return tuple(run.name for run in runs)


def comparable_runs(records: Records) -> tuple[str, ...]:
    """The runs on the scale that most of them have."""
    runs = records.runs()
    scales = [run.scale for run in runs]
    return tuple(run.name for run in runs if run.scale == max(scales, key=scales.count))


def figures_of(records: Records, runs: tuple[str, ...], judge: str | None, module: str = "") -> Figures:
    return records.remember(
        ("figures", runs, judge, module), lambda: Figures(records.table(*runs, judge=judge), judge, module)
    )


def ratings_of(records: Records, runs: Sequence[str], judge: str | None) -> Ratings:
    """By default of every run that has votes."""
    names = tuple(known_run(records, run).name for run in runs or voted_runs(records))
    return records.remember(("ratings", names, judge), lambda: rate_systems(records, names, judge))


def baseline_of(records: Records, run: str, judge: str | None) -> AuditBaseline:
    """It takes two fits of the whole run, so a lead who opens cell after cell must not wait for it each time."""
    return records.remember(("baseline", run, judge), lambda: audit_baseline(records.table(run, judge=judge)))


def audit_of(
    records: Records, runs: tuple[str, ...], judge: str | None, gap: float | None = None, ruled: bool = False
) -> Audit:
    key = "audit", runs, judge, gap, ruled
    return records.remember(key, lambda: audit_runs(records, runs, judge, gap=gap, ruled=ruled))


def agreement_of(records: Records, runs: tuple[str, ...], judge: str | None) -> Agreement:
    return records.remember(("agreement", runs, judge), lambda: agree(records, runs, [judge] if judge else []))


def calibration_of(records: Records, runs: tuple[str, ...], judge: str | None) -> CalibratedRuns:
    judges = [judge] if judge else []
    return records.remember(("calibration", runs, judge), lambda: calibrate_runs(records, runs, judges, save=False))


def estimate_of(records: Records, runs: tuple[str, ...], judge: str | None) -> RunEstimate:
    return records.remember(("estimate", runs, judge), lambda: estimate_runs(records, runs, [judge] if judge else []))


def explanation_of(records: Records, runs: tuple[str, ...], judge: str | None, examples: int | None) -> Explanation:
    return records.remember(("modes", runs, judge, examples), lambda: explain_runs(records, runs, judge, examples))


def or_why_not(
    view: Callable[[Records, tuple[str, ...], str | None], Result],
    records: Records,
    runs: tuple[str, ...],
    judge: str | None,
) -> Result | str:
    """A page stands without a figure that there are too few scores for."""

    def attempt() -> Result | str:
        try:
            return view(records, runs, judge)
        except InputError as error:
            return message_of(error)

    return records.remember(("attempt", view, runs, judge), attempt)


def scale_in(records: Records, run: RunInfo) -> Scale:
    """Only a run that states no scale is loaded, to find the range of its scores."""
    return Scale(*run.scale) if run.scale else scale_of(records.table(run.name))


def rule_on(records: Records, cell: StoredCell, lead: str, decision: Decision) -> Ruled:
    cell.require_version(decision.version)
    ruling = Ruling(
        **cell.key._asdict(),
        **decision.model_dump(include={"final_score", "cause", "reason"}),
        lead=lead,
        gold_sha256=cell.state.gold_sha256,
        output_sha256=cell.state.output_sha256,
        created_at=now(),
    )
    ruling = record_ruling(records, ruling, scale_in(records, cell.run), decision.replaces)
    return Ruled(ruling=ruling, wrong_gold=wrong_gold(records, [ruling]))
