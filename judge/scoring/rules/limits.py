"""What faults cost, by the rubric's table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

from judge.scoring.rules.requirements import CLAIMS, CONDITIONS, Requirement, requirement_of
from judge.workspace import UNASKED_CHECKS, CheckEffect, Deduction, Finding, Rubric

# One fault trips several checks of a family, so only the tightest of their limits applies.
_FAMILIES = {
    **dict.fromkeys(("facts", "distractors"), "facts"),
    CLAIMS: "grounded",
    **dict.fromkeys(("min_formulas", "formula_cells", "expected_values", "scenarios"), "formulas"),
}


class Costs(NamedTuple):
    """`ceilings` are the most points that each component can have."""

    ceilings: dict[str, float]
    deductions: list[Deduction]


def costs_of(asked: Sequence[Requirement], rubric: Rubric, *, alone: bool = False) -> Costs:
    """Each failed check leaves a share of a component, and the shares of different families multiply.

    `alone` says that no judge gives points, so that a failure which the card did not ask about costs them too.
    """
    weights: dict[str, float] = defaultdict(float)
    faults: dict[tuple[str, str], list[int]] = defaultdict(list)
    for n, each in enumerate(asked):
        weights[each.check] += each.weight
        if each.lost:
            faults[each.check, each.charged_as if each.charged_as in rubric.checks else each.check].append(n)

    tightest: dict[str, dict[str, tuple[float, list[int]]]] = defaultdict(dict)
    for (check, row), places in sorted(faults.items()):
        spared = max(0.0, 1 - sum(asked[n].lost for n in places) / weights[check])
        family = _FAMILIES.get(check, check)
        for name, (few, every) in _limits(row, asked[places[0]].declared, rubric, alone).items():
            if (share := every + (few - every) * spared) < tightest[name].get(family, (1.0,))[0]:
                tightest[name][family] = share, places

    ceilings = {}
    taken: dict[int, dict[str, float]] = {n: {} for places in faults.values() for n in places}
    for name, component in rubric.components.items():
        shares = tightest[name].values()
        loss = (component.high - component.low) * (1 - prod(share for share, _ in shares))
        ceilings[name] = round(component.high - loss, 4)
        for share, places in shares:
            part = loss * (1 - share) / sum(1 - each for each, _ in shares) / sum(asked[n].lost for n in places)
            for n in places:
                taken[n][name] = round(part * asked[n].lost, 2)
    return Costs(ceilings, [deduction(asked[n], points) for n, points in sorted(taken.items())])


def ceilings(findings: Sequence[Finding], rubric: Rubric) -> dict[str, float]:
    """The bounds that proved failures put on a judge."""
    return costs_of([requirement_of(each, n) for n, each in enumerate(findings)], rubric).ceilings


def bounded(proposed: Mapping[str, float], findings: Sequence[Finding], rubric: Rubric) -> dict[str, float | None]:
    """A judge's points, held under what was proved."""
    return {name: min(proposed[name], most) for name, most in ceilings(findings, rubric).items()}


def deduction(each: Requirement, points: dict[str, float]) -> Deduction:
    return Deduction.model_validate(each._asdict() | {"points": points})


def _limits(row: str, declared: CheckEffect | None, rubric: Rubric, alone: bool) -> Mapping[str, tuple[float, float]]:
    if effect := rubric.effect_of(row, declared):
        return effect.limits
    # What a card requires costs points under every rubric. An itemized one charges for conditions by their own points.
    is_free = (row in UNASKED_CHECKS and not (alone and rubric.checks)) or (row == CONDITIONS and rubric.itemized)
    return {} if is_free else dict.fromkeys(rubric.components, rubric.default_limit)
