"""The geometry of the calibration plot."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from judge.analysis import CalibratedRuns, ScoreTable
from judge.experts import Scale
from judge.messages import _, joined
from judge.workspace import CellKey

SIZE = 400
FINEST = 4  # Dots that fall within this many units of each other are drawn as one, larger.
CROWD = 250
MOST_STEPS = 10
FEWEST_IN_STEP = 4


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    label: str
    key: CellKey


@dataclass(frozen=True)
class Plot:
    """In a square of `SIZE` units, with y running down. `curve`, `band` and `diagonal` are SVG point lists."""

    dots: list[Dot]
    curve: str
    band: str
    diagonal: str
    x_ticks: list[tuple[float, float]]
    y_ticks: list[tuple[float, float]]
    size: int = SIZE


def calibration_plot(rated: ScoreTable, fitted: CalibratedRuns | None, scale: Scale) -> Plot:
    """`rated` holds the cells that both the judge and experts scored."""
    pairs = list(zip(rated.judged.tolist(), rated.experts.tolist(), rated.keys, strict=True))
    steps = _steps(fitted) if fitted else []
    judged = [score for score, _experts, _key in pairs] + [step[0] for step in steps]
    across = Scale(min([scale.low, *judged]), max([scale.high, *judged]))

    def x(value: float) -> float:
        return round(SIZE * across.points(value - across.low) / 100, 1)

    def y(value: float) -> float:
        return round(SIZE * (1 - min(max(scale.points(value - scale.low) / 100, 0), 1)), 1)

    def line(points: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{x(a)},{y(b)}" for a, b in points)

    spots = {(round(x(a) / FINEST), round(y(b) / FINEST)): (a, b, key) for a, b, key in pairs}
    counts = Counter((round(x(a) / FINEST), round(y(b) / FINEST)) for a, b, _key in pairs)
    dots = []
    for spot, (a, b, key) in spots.items():
        others = joined("", [" ", _("and {count} more", count=counts[spot] - 1)]) if counts[spot] > 1 else ""
        radius = round(min((4 if len(pairs) < CROWD else 2.2) * counts[spot] ** 0.3, 12), 1)
        dots.append(
            Dot(
                x(a),
                y(b),
                radius,
                _("{task_id}{others}: judge {a:.3g}, experts {b:.3g}", task_id=key.task_id, others=others, a=a, b=b),
                key,
            )
        )
    return Plot(
        dots,
        curve=line([(raw, score) for raw, score, _low, _high in steps]),
        band=line(
            [(raw, low) for raw, _score, low, _high in steps]
            + [(raw, high) for raw, _score, _low, high in reversed(steps)]
        ),
        diagonal=line([(scale.low, scale.low), (scale.high, scale.high)]),
        x_ticks=[(x(tick), tick) for tick in ticks_of(across)],
        y_ticks=[(y(tick), tick) for tick in ticks_of(scale)],
    )


def _steps(fitted: CalibratedRuns) -> list[tuple[float, ...]]:
    """The fit uses each component, so it is no function of the total: cells with like totals are averaged."""
    rows = sorted(
        (cell.raw, cell.score, cell.low, cell.high)
        for cell in fitted.cells
        if not cell.rules  # A zero or a cap is set by its rule, not by the fit.
        if cell.raw is not None and cell.score is not None and cell.low is not None and cell.high is not None
    )
    most, groups = max(FEWEST_IN_STEP, len(rows) // MOST_STEPS), list[list[tuple[float, ...]]]()
    for _unused, same in groupby(rows, key=lambda row: row[0]):
        tied = list(same)
        if not groups or len(groups[-1]) >= most or len(tied) >= most:
            groups.append([])
        groups[-1] += tied
    return [tuple(map(fmean, zip(*group, strict=True))) for group in groups]


def ticks_of(scale: Scale) -> list[float]:
    span = scale.high - scale.low
    power = 10 ** math.floor(math.log10(span / 6))
    step = next(power * each for each in (1, 2.5, 5, 10) if span / (power * each) <= 6)
    return [round(step * n, 6) for n in range(math.ceil(scale.low / step), math.floor(scale.high / step + 1e-9) + 1)]
