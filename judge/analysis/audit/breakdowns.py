"""Where the disagreement gathers: by module, by component and by rater."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean

from pydantic import BaseModel, Field

from judge.analysis.standing import Standing
from judge.experts import Scale
from judge.scoring import gives_zero
from judge.workspace import CellKey


class Gathering(BaseModel):
    """In points out of 100, so that components and scales compare."""

    queued: int = Field(description="Cells in the queue; for a component, those in which it is far apart.")
    compared: int = Field(description="Cells that the judge and experts both scored.")
    mean_gap: float | None = Field(description="Between the judge and the experts.")
    bias: float | None = Field(description="The judge less the experts.")
    experts_gap: float | None = Field(description="Between two experts who scored the same cell.")


class Gatherings(BaseModel):
    """Each has the widest gap first."""

    modules: dict[str, Gathering]
    components: dict[str, Gathering]
    raters: dict[str, Gathering]


@dataclass
class _Tally:
    queued: int = 0
    to_judge: list[float] = field(default_factory=list)
    among_experts: list[float] = field(default_factory=list)

    def add(self, scale: Scale, judged: float | None, given: list[float], pairs: Iterable[tuple[float, ...]]) -> float:
        """Count one cell, and give its widest gap."""
        to_judge = [scale.points(judged - fmean(given))] if judged is not None and given else []
        among = [scale.points(abs(a - b)) for a, b in pairs]
        self.to_judge += to_judge
        self.among_experts += among
        return max([0, *among, *map(abs, to_judge)])

    def total(self) -> Gathering:
        return Gathering(
            queued=self.queued,
            compared=len(self.to_judge),
            mean_gap=fmean(map(abs, self.to_judge)) if self.to_judge else None,
            bias=fmean(self.to_judge) if self.to_judge else None,
            experts_gap=fmean(self.among_experts) if self.among_experts else None,
        )


def gather(standings: Sequence[tuple[Standing, Scale]], queued: Collection[CellKey], gap: float) -> Gatherings:
    """Ruled cells count, with their original scores. A zero that code proved and no one disputes does not."""
    modules, components, raters = (defaultdict[str, _Tally](_Tally) for _ in range(3))
    for standing, scale in standings:
        rubric = standing.run.rubric
        scales = {name: Scale(each.low, each.high) for name, each in rubric.components.items()} if rubric else {}
        for cell in standing.cells:
            verdict, waits = cell.verdict, cell.verdict.key in queued
            modules[verdict.module].queued += waits
            totals = {score.rater: score.final_score for score in cell.experts if score.final_score is not None}
            proved = gives_zero(verdict.proved_rules)
            if not cell.experts or (proved and not any(totals.values())):
                continue
            modules[verdict.module].add(
                scale, verdict.final_score, [*totals.values()], combinations(totals.values(), 2)
            )
            for rater, total in totals.items():
                others = [(total, other) for name, other in totals.items() if name != rater]
                raters[rater].add(scale, verdict.final_score, [total], others)
                raters[rater].queued += waits
            if proved or (rubric and verdict.rubric not in (None, rubric.name)):
                continue
            for name in {name for score in cell.experts for name in score.components}:
                given = [score.components[name] for score in cell.experts if name in score.components]
                judged = verdict.components.get(name)
                widest = components[name].add(scales.get(name, scale), judged, given, combinations(given, 2))
                components[name].queued += waits and widest >= gap
    return Gatherings(modules=_ranked(modules), components=_ranked(components), raters=_ranked(raters))


def _ranked(tallies: dict[str, _Tally]) -> dict[str, Gathering]:
    found = {name: tallies[name].total() for name in sorted(tallies) if tallies[name] != _Tally()}
    return dict(sorted(found.items(), key=lambda item: -(item[1].mean_gap or item[1].experts_gap or 0)))
