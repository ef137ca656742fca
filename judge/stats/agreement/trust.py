"""The verdict on a judge, in plain words. It follows the intervals' ends, never the point values alone."""

from collections.abc import Iterator
from typing import Literal

from judge.messages import _, joined, ngettext
from judge.stats.agreement.association import Association
from judge.stats.agreement.reliability import Reliability
from judge.stats.agreement.replacement import AltTest
from judge.stats.agreement.verbosity import LengthBias

Trust = Literal["too_few", "none", "weak", "moderate", "strong"]

FEWEST_CELLS = 20
MODERATE, STRONG = 0.4, 0.7


def assess_trust(
    total: Association,
    experts: Reliability | None = None,
    alt: AltTest | None = None,
    length: LengthBias | None = None,
    *,
    with_bias: bool = True,
) -> tuple[Trust, str]:
    rank = total.spearman
    if total.n < FEWEST_CELLS:
        return "too_few", ngettext(
            "Too few expert scores to tell: {n} cell has both a judge's and an expert's score, "
            "and a verdict needs {fewest}.",
            "Too few expert scores to tell: {n} cells have both a judge's and an expert's score, "
            "and a verdict needs {fewest}.",
            total.n,
            fewest=FEWEST_CELLS,
        )
    level: Trust
    if rank.low is None or rank.high is None:
        level = "too_few" if total.judge_varies else "none"
        return level, _advice(level, rank.reason)
    if rank.low < MODERATE and rank.high > STRONG:
        level = "too_few"
    elif rank.low > 0:
        level = "strong" if rank.low >= STRONG else "moderate" if rank.low >= MODERATE else "weak"
    else:
        level = "none" if rank.high < MODERATE else "too_few"
    why = _("Spearman {value:z.2f}, between {low:z.2f} and {high:z.2f}", value=rank.value, low=rank.low, high=rank.high)
    return level, joined(
        " ", [_advice(level, why), *(_bias(total, level) if with_bias else ()), *_remarks(experts, alt, length)]
    )


def _advice(level: Trust, why: str | None) -> str:
    return {
        "strong": _("The judge orders cells much as the experts do ({why}).", why=why),
        "moderate": _(
            "The judge follows the experts in part ({why}): use it to save experts' time, and not to settle a cell.",
            why=why,
        ),
        "weak": _(
            "The judge can be shown to follow the experts only weakly ({why}): do not trust its score of a cell.",
            why=why,
        ),
        "none": _("The judge does not follow the experts ({why}): do not trust its scores.", why=why),
        "too_few": _("Too few expert scores to tell ({why}): the judge may be good or poor.", why=why),
    }[level]


def _bias(total: Association, level: Trust) -> Iterator[str]:
    """Calibration is advised only for a judge that follows the experts: of any other it makes a constant."""
    bias, helps = total.bias, level in ("moderate", "strong")
    if not bias.value or bias.low is None or bias.high is None or bias.low <= 0 <= bias.high:
        return
    if helps and bias.value > 0:
        yield _("It scores {gap:.3g} points higher than they do, which `judge calibrate` corrects.", gap=bias.value)
    elif helps:
        yield _("It scores {gap:.3g} points lower than they do, which `judge calibrate` corrects.", gap=-bias.value)
    else:
        yield _("On average its score differs from theirs by {gap:+.3g} points.", gap=bias.value)


def _remarks(experts: Reliability | None, alt: AltTest | None, length: LengthBias | None) -> Iterator[str]:
    if length and length.favours_long:
        yield _("It favours long answers more than experts do.")
    if experts and (alpha := experts.alpha_interval.value) is not None:
        how = _("at alpha {alpha:.2f}", alpha=alpha) if alpha > 0 else _("no better than chance")
        yield _("On {n} shared cells experts agree {how}, which limits what any judge can show.", n=experts.n, how=how)
    if alt and alt.passed:
        yield _("It passes the alternative annotator test.")
    elif alt and alt.passed is not None:
        yield _("It fails the alternative annotator test.")
