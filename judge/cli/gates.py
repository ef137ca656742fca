"""Flags that make a command exit 1 in CI."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from judge.cli.output import number, say, warn

if TYPE_CHECKING:
    from judge.analysis import Figures


class TrustLevel(StrEnum):
    """The lowest first."""

    weak = "weak"
    moderate = "moderate"
    strong = "strong"


FailUnderOption = Annotated[
    float | None,
    typer.Option("--fail-under", metavar="N", min=0, max=100, help="Exit 1 if the published figure is lower."),
]
RequireOption = Annotated[
    TrustLevel | None, typer.Option("--require", case_sensitive=False, help="Exit 1 if the trust is lower.")
]


class GateResult(NamedTuple):
    passed: bool
    reason: str


def score_gate(figures: "Figures", least: float) -> GateResult:
    """Of one run's published figure. A run with cells that have no score fails, since they might be its worst."""
    (figure,) = figures.runs.values()
    basis = {"judge": "", "experts": "experts' "}.get(figure.basis, f"{figure.basis} ")
    metric = f"the {basis}{'product metric' if figure.is_pract else 'score'} of {figure.run}"
    if figure.value is None or not figure.complete:
        return GateResult(False, f"{metric} is not known, since the run has cells with no score")
    passed = figure.value + 1e-9 >= least
    return GateResult(passed, f"{metric} is {number(figure.value, 2)}, {'not ' * passed}under {least:g}")


def trust_gate(trust: str, least: TrustLevel) -> GateResult:
    """With too few experts' scores to tell, it fails."""
    levels = list(TrustLevel)
    return GateResult(trust in levels[levels.index(least) :], f"the trust is `{trust}`, and `{least}` is required")


def show_gate(gate: GateResult, as_json: bool) -> None:
    if not gate.passed:
        warn(f"Gate failed: {gate.reason}.")
    elif not as_json:
        say(f"Gate passed: {gate.reason}.")
