"""The published figure of some cells of a run, with all that is shown beside it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, SkipValidation

from judge.analysis.agreement import trust_of
from judge.analysis.estimation import BY_PEOPLE, FEWEST_MEASURED, Basis, Estimated, estimate
from judge.analysis.fitting import family_fit
from judge.analysis.labels import labels_of
from judge.analysis.metrics import TOTAL, Metric
from judge.analysis.notes import doubted_note
from judge.analysis.table import ScoreTable, mean_of, pass_line
from judge.errors import InputError
from judge.messages import _
from judge.stats import Trust

ABOVE_ZERO = Metric("above zero", lambda scores: scores > 0, needs_points=True)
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
    "too_few": _("too few scores"),
    "none": _("no trust"),
    "weak": _("weak"),
    "moderate": _("moderate"),
    "strong": _("strong"),
}


class Figure(BaseModel):
    """Every number but `judge_mean` and `healthbench` rests on `basis`."""

    name: str
    value: float | None = Field(description="The product metric: the mean, zeros included.")
    low: float | None = Field(default=None, description="Of a 95% interval. A judge's own mean of all has none.")
    high: float | None = None
    basis: Basis
    rank: int | None = Field(default=None, description="Null where it cannot be ranked among the others.")
    run: str
    system: str | None = None
    judge: str | None
    trust: Trust | None = Field(description="What `judge agree` says of the judge.")
    diagnostic: float | None = Field(description="The mean of the cells above 0.")
    zero_share: float | None = None
    share_75: float | None = Field(default=None, description="The share at the rubric's pass line or above.")
    judge_mean: float | None
    healthbench: float | None = Field(default=None, description="By the judge, under an itemized rubric.")
    n: int = Field(description="The cells that `value` covers.")
    labelled: int = Field(description="The cells that have an expert's score or a ruling.")
    complete: bool
    unscored: int = Field(description="The cells that are missing or unjudged.")
    notes: SkipValidation[list[str]] = []  # validation would make plain text of the messages
    digits: int = Field(default=1, exclude=True)
    pass_line: float = Field(exclude=True)
    is_pract: bool = Field(exclude=True)

    @property
    def is_corrected(self) -> bool:
        """It is on the experts' scale, and not the judge's."""
        return self.basis in BY_PEOPLE

    @property
    def has_interval(self) -> bool:
        return self.basis == "calibrated" or self.low != self.high

    @property
    def basis_words(self) -> str:
        return BASIS_WORDS[self.basis]

    @property
    def meaning(self) -> str:
        return BASIS_MEANINGS[self.basis]

    @property
    def trust_words(self) -> str | None:
        return self.trust and TRUST_WORDS[self.trust]


def figure_of(name: str, table: ScoreTable, *, estimable: bool = True) -> Figure:
    """Cells that were chosen by their scores are no fair part of the sample, and are not `estimable`."""
    found, run = estimate(table, fewest=FEWEST_MEASURED if estimable else np.inf), table.info
    statuses = (
        table.status if found.is_corrected else np.where(table.source == "experts", table.judge_status, table.status)
    )
    unscored = (
        0 if found.basis == "experts" and not found.uncounted else int(np.isin(statuses, ("missing", "unjudged")).sum())
    )
    numbers = {"value": found.value, "basis": found.basis, "n": found.n, **_shares(found)}
    numbers |= {"low": found.interval.low, "high": found.interval.high} if found.interval else {}
    # On another scale than 0 to 100 a 0 is only a mark, a pass line means nothing, and a mean needs two decimals.
    numbers |= {} if run.scale == (0, 100) else {"zero_share": None, "share_75": None, "digits": 2}
    return Figure(
        name=name,
        run=run.name,
        judge=table.judge.name if table.judge else None,
        trust=(trust[0] if (trust := trust_in(table)) else "too_few") if table.judge else None,
        judge_mean=mean_of(table.judged[table.scorable]),
        healthbench=_healthbench(table),
        labelled=int(table.labelled.sum()),
        complete=not unscored,
        unscored=unscored,
        pass_line=pass_line(run),
        is_pract=table.is_pract,
        notes=list(_notes(found, estimable)),
        **numbers,
    )


def trust_in(table: ScoreTable) -> tuple[Trust, str] | None:
    """What `judge agree` says of a run's judge, on the runs that its figure is fitted on, or else on this one."""
    if fit := family_fit(table, TOTAL):
        return table.store.remember(
            ("trust", *fit.starts, table.judge and table.judge.id), lambda: trust_of(fit.table), table.stamps
        )
    return trust_of(table) if table.judge and (table.source == "experts").any() else None


def _shares(found: Estimated) -> dict[str, Any]:
    """The diagnostic mean, and the shares of zeros and of passes."""
    table, line, values = found.table, pass_line(found.table.info), found.run.values
    if found.value is None:
        return {"diagnostic": None}
    if not found.fit:
        shares = {"zero_share": np.mean(values == 0), "share_75": np.mean(values >= line)}
        return shares | {"diagnostic": mean_of(values[values > 0])}
    bottom, top = table.info.scale or (0, np.inf)
    above = 1.0 if bottom > 0 else estimate(table, ABOVE_ZERO).value or 0.0
    passes = Metric(f"{line} or more", lambda scores: scores >= line)
    return {
        "diagnostic": min(found.value / above, top) if above > 0 and bottom >= 0 else None,
        "zero_share": 1 - above,
        "share_75": estimate(table, passes).value if table.info.scale == (0, 100) else None,
    }


def _healthbench(table: ScoreTable) -> float | None:
    """Only the mean is clipped at 0. A zero under the same rubric has met no item."""
    if not (itemized := ~np.isnan(table.items_met) & table.scorable).any():
        return None
    zeros = (table.judge_status == "zero") & np.isin(table.rubric_sha256, table.rubric_sha256[itemized])
    return 100 * max(float(np.nan_to_num(table.items_met[(itemized | zeros) & table.scorable]).mean()), 0)


def _notes(found: Estimated, estimable: bool) -> Iterator[str]:
    """Why the figure is not what a reader might expect."""
    table, ruled = found.table, found.table.source == "ruling"
    if found.n and found.uncounted:
        yield _("Cells with no score, to which the interval allows any: {n}.", n=found.uncounted)
    if table.mixes_verdicts:
        yield _("Experts gave both points and verdicts. A pass or a fail is not points, so the score leaves it out.")
    if fit := found.fit:
        if apart := fit.labels.only(fit.rows(table)[ruled[table.scorable]]).picked_count:
            yield _("Rulings outside the random sample, which would bias the estimate and are left out: {n}.", n=apart)
    elif not found.is_corrected:
        if ruled.any():
            yield _("Rulings that replace the judge's score: {n}.", n=int(ruled.sum()))
        family = family_fit(table, TOTAL)
        if family and family.labels.count >= FEWEST_MEASURED:
            if estimable:
                yield _("None of its cells had a chance of an expert's score, so it is not calibrated.")
        elif scored := int((table.source == "experts").sum()):
            yield _(
                "Cells whose experts' scores are left out: {n}. Calibration needs {fewest} drawn at random.",
                n=scored,
                fewest=FEWEST_MEASURED,
            )
            with suppress(InputError):
                yield from doubted_note(labels_of(table)) if estimable else ()
