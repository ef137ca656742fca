"""The figure of some cells. Experts' scores are never averaged with a judge's raw ones."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, Field

from judge.analysis.browsing import CellPage
from judge.analysis.figures.fits import PooledRuns
from judge.analysis.standing import CellStanding, Standing
from judge.messages import _
from judge.scoring import DEFAULT_BANDS, Metric, Metrics, gives_zero, item_means, metric
from judge.stats import Mask, Trust
from judge.workspace import RunInfo, Verdict

Basis = Literal["experts", "calibrated", "judge", "provisional"]
BY_PEOPLE = ("experts", "calibrated")

BASIS_WORDS: dict[Basis, str] = {
    "experts": _("experts"),
    "calibrated": _("calibrated"),
    "judge": _("judge alone"),
    "provisional": _("provisional"),
}
BASIS_MEANINGS: dict[Basis, str] = {
    "experts": _("Experts scored every cell."),
    "calibrated": _("The mean that experts would have given, estimated from their scores of random cells."),
    "judge": _("The judge's own mean, which no experts' scores have corrected."),
    "provisional": _("From checks alone, which assess only part of each score."),
}
TRUST_WORDS: dict[Trust, str] = {
    "too_few": _("not tested"),
    "none": _("no trust"),
    "weak": _("weak"),
    "moderate": _("moderate"),
    "strong": _("strong"),
}


class Figure(BaseModel):
    """Every number but `judge_mean` and `healthbench` rests on `basis`."""

    name: str
    value: float | None = Field(description="The product metric: the mean, zeros included.")
    low: float | None = Field(default=None, description="Of a 95% interval. A judge's own mean has none.")
    high: float | None = None
    basis: Basis
    rank: int | None = Field(default=None, description="Null where it cannot be ranked among the others.")
    run: str
    system: str | None = None
    judge: str | None
    trust: Trust | None = Field(description="What `judge agree` says of the judge.")
    diagnostic: float | None = Field(description="The mean of the cells above 0.")
    zero_share: float | None = None
    share_75: float | None = None
    judge_mean: float | None
    healthbench: float | None = Field(default=None, description="By the judge, under an itemized rubric.")
    n: int = Field(description="The cells that `value` covers.")
    labelled: int = Field(description="The cells that have an expert's score or a ruling.")
    complete: bool
    notes: list[str] = []
    digits: int = Field(default=1, exclude=True)

    @property
    def is_corrected(self) -> bool:
        """It is on the experts' scale, and not the judge's."""
        return self.basis in BY_PEOPLE

    @property
    def basis_words(self) -> str:
        return BASIS_WORDS[self.basis]

    @property
    def meaning(self) -> str:
        return BASIS_MEANINGS[self.basis]

    @property
    def trust_words(self) -> str | None:
        return self.trust and TRUST_WORDS[self.trust]


def by_people(cells: Sequence[CellStanding]) -> bool:
    """People scored every cell, but for the zeros that code proved."""
    present = [cell for cell in cells if cell.decided.status not in ("na", "missing")]
    unscored = [cell for cell in present if cell.source == "judge"]
    return len(unscored) < len(present) and all(gives_zero(cell.verdict.proved_rules) for cell in unscored)


def unmixed(cells: Sequence[CellStanding]) -> list[Verdict]:
    """The experts' scores where they gave them all, else the judge's under a lead's rulings."""
    is_whole = by_people(cells) or all(cell.verdict.final_score is None for cell in cells)
    return [cell.decided if is_whole or cell.source == "ruling" else cell.verdict for cell in cells]


def unmixed_metric(standing: Standing, cells: Sequence[CellStanding]) -> Metric:
    scores = [verdict.final_score for verdict in unmixed(cells) if verdict.final_score is not None]
    return metric(scores, standing.run.rubric.bands if standing.run.rubric else DEFAULT_BANDS)


def estimated_rows(cells: Sequence[CellStanding], pooled: PooledRuns | None) -> Mask | None:
    return pooled.rows([cell.verdict.key for cell in cells]) if pooled and not by_people(cells) else None


def figure_of(
    name: str, standing: Standing, cells: Sequence[CellStanding], pooled: PooledRuns | None, *, estimable: bool = True
) -> Figure:
    """Cells that were chosen by their scores are no fair part of the sample, and are not `estimable`."""
    judge = pooled.pool.judges[0] if pooled else standing.judge
    raw = [cell.verdict.final_score for cell in cells if cell.verdict.final_score is not None]
    numbers: dict[str, Any] = {"judge_mean": fmean(raw) if raw else None}
    if pooled and estimable and (rows := estimated_rows(cells, pooled)) is not None:
        numbers, verdicts = _calibrated(pooled, rows), [cell.decided for cell in cells]
    else:
        verdicts = unmixed(cells)
        scores = [verdict.final_score for verdict in verdicts if verdict.final_score is not None]
        numbers |= _plain_numbers(metric(scores), metric([score for score in scores if score > 0]))
        if by_people(cells) or (scores and not raw):
            numbers |= {"basis": "experts", "low": numbers["value"], "high": numbers["value"]}
        else:
            judge = standing.judge
            numbers["basis"] = "provisional" if any(verdict.provisional for verdict in verdicts) else "judge"
    items = item_means([cell.verdict for cell in cells if cell.decided.status != "na"])
    is_tested = pooled and judge == pooled.pool.judges[0]
    return Figure(
        name=name,
        judge=judge.name if judge else None,
        trust=pooled.trust[0] if pooled and is_tested else "too_few" if judge else None,
        healthbench=items["healthbench"] if items else None,
        labelled=sum(cell.source != "judge" for cell in cells),
        complete=all(verdict.status not in ("missing", "unjudged") for verdict in verdicts),
        **_for_run(standing.run, numbers),
    )


def counted_figure(page: CellPage, metrics: Metrics) -> Figure:
    """What `figure_of` gives for a run that no expert or lead has touched, from DuckDB's counts alone."""
    return Figure(
        name=page.run.name,
        basis="provisional" if metrics.provisional else "judge",
        judge=page.judge.name if page.judge else None,
        trust="too_few" if page.judge else None,
        judge_mean=metrics.product.mean,
        labelled=0,
        complete=metrics.complete,
        **_for_run(page.run, _plain_numbers(metrics.product, metrics.diagnostic)),
    )


def _for_run(run: RunInfo, numbers: dict[str, Any]) -> dict[str, Any]:
    """On another scale than 0 to 100 a 0 is only a mark, 75 means nothing, and a mean needs two decimals."""
    other = {} if run.scale == (0, 100) else {"zero_share": None, "share_75": None, "digits": 2}
    return numbers | other | {"run": run.name}


def _plain_numbers(product: Metric, diagnostic: Metric) -> dict[str, Any]:
    shares = {"zero_share": product.zero_share, "share_75": product.share_75}
    return {"value": product.mean, "n": product.n, "diagnostic": diagnostic.mean, **shares}


def _calibrated(pooled: PooledRuns, rows: Mask) -> dict[str, Any]:
    assert pooled.fitted
    mean, scale = pooled.fitted.estimate.part(rows), pooled.pool.scale(None)
    bottom, top = scale or (0, float("inf"))
    above = 1.0 if bottom > 0 else pooled.above_zero.part(rows).value
    return vars(mean) | {
        "basis": "calibrated",
        "n": int(rows.sum()),
        "diagnostic": min(mean.value / above, top) if above > 0 and bottom >= 0 else None,
        "zero_share": 1 - above,
        "share_75": pooled.good.part(rows).value if scale == (0, 100) else None,
        "judge_mean": pooled.fitted.judge_mean(rows),
    }
