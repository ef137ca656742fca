"""Why a cell needs a second look, and how badly."""

from collections.abc import Collection, Iterator, Sequence
from math import isnan
from statistics import fmean
from typing import NamedTuple

from judge.analysis.standing import CellStanding
from judge.analysis.table import ScoreTable
from judge.errors import listed
from judge.experts import Scale
from judge.messages import _, joined
from judge.scoring import GOOD_SCORE, ZERO_RULES, open_doubts

DEFAULT_GAP = 20.0
JUDGE = _("the judge")

# What each kind adds to a cell's urgency, in points out of 100. The two gaps count by their own size.
WEIGHTS = {
    "judge_far": 0,
    "experts_far": 0,
    "zero": 25,
    "cap": 15,
    "line_75": 10,
    "injection": 20,
    "conflict": 15,
    "split_panel": 12,
    "quote_not_found": 10,
    "doubt": 10,
    "unsettled": 10,
    "unknown_finding": 8,
    "outdated": 8,
}
OTHER_WEIGHT = 2
_KIND_WORDS = {
    "judge_far": _("judge far from experts"),
    "experts_far": _("experts far from each other"),
    "zero": _("zero"),
    "cap": _("cap"),
    "line_75": _("the 75 line"),
    "injection": _("the work may be steering the judge"),
    "conflict": _("judge against a finding"),
    "split_panel": _("split panel"),
    "quote_not_found": _("quote not found"),
    "doubt": _("doubt"),
    "unsettled": _("unsettled"),
    "unknown_finding": _("unknown finding"),
    "outdated": _("outdated"),
    "read_in_parts": _("read in parts"),
    "gold_hash": _("gold hash"),
    "na_refused": _("N/A refused"),
}


class Reason(NamedTuple):
    kind: str
    text: str


class _Side(NamedTuple):
    name: str
    score: float
    rules: Collection[str]


def kind_words(kind: str) -> str:
    return _KIND_WORDS.get(kind) or kind.replace("_", " ")


def scale_of(table: ScoreTable) -> Scale:
    """An imported run that was given no scale has the range of its scores."""
    if table.info.rubric:
        return Scale(0, 100)
    if table.info.scale:
        return Scale(*table.info.scale)
    given = [score.final_score for _row, people in table.spoken() for score in people.experts]
    scores = {score for score in (*given, *table.judged.tolist()) if score is not None and not isnan(score)}
    return Scale(min(scores), max(scores)) if len(scores) > 1 else Scale(0, 100)


def experts_mean(cell: CellStanding) -> float | None:
    scores = [score.final_score for score in cell.experts if score.final_score is not None]
    return fmean(scores) if scores else None


def reasons_for(cell: CellStanding, scale: Scale, gap: float = DEFAULT_GAP) -> list[Reason]:
    """`gap` is how many points out of 100 count as far."""
    verdict = cell.verdict
    reasons = [*_gaps(cell, scale, gap), *_opposite_sides(_sides(cell), scale)] if cell.experts else []
    for flag in verdict.flags:
        reasons.append(_reason(flag.kind, flag.said))
    for finding in open_doubts(verdict):
        about = joined(", ", [kind_words("unknown_finding"), f"{finding.check} ({finding.subject})"])
        reasons.append(Reason("unknown_finding", joined(": ", filter(None, [about, finding.said]))))
    if cell.outdated and cell.source == "judge":
        reasons.append(
            Reason("outdated", _("people scored an earlier output or gold card, and that does not count now"))
        )
    return list(dict.fromkeys(reasons))


def urgency(cell: CellStanding, reasons: Sequence[Reason], scale: Scale) -> float:
    """The widest gap between any two scores of the cell, plus a weight for each kind of reason."""
    scores = [side.score for side in _sides(cell)]
    widest = scale.points(max(scores) - min(scores)) if scores else 0
    return round(widest + sum(WEIGHTS.get(kind, OTHER_WEIGHT) for kind in {reason.kind for reason in reasons}), 2)


def _reason(kind: str, detail: str) -> Reason:
    return Reason(kind, joined(": ", filter(None, [kind_words(kind), detail])))


def _sides(cell: CellStanding) -> list[_Side]:
    sides: list[tuple[str, float | None, list[str]]] = [(JUDGE, cell.verdict.final_score, cell.verdict.rules)]
    sides += [(score.rater, score.final_score, score.rules) for score in cell.experts]
    return [_Side(name, score, rules) for name, score, rules in sides if score is not None]


def _gaps(cell: CellStanding, scale: Scale, gap: float) -> Iterator[Reason]:
    judged, mean = cell.verdict.final_score, experts_mean(cell)
    if judged is not None and mean is not None and judged != mean and scale.points(abs(judged - mean)) >= gap:
        yield _reason("judge_far", _("{judged:.3g} against {mean:.3g}", judged=judged, mean=mean))
    experts = sorted(_sides(cell)[judged is not None :], key=lambda side: side.score)
    if experts and (spread := experts[-1].score - experts[0].score) and scale.points(spread) >= gap:
        yield _reason("experts_far", _named([experts[-1], experts[0]]))


def _opposite_sides(sides: list[_Side], scale: Scale) -> Iterator[Reason]:
    # On another scale a 0 is only the lowest mark, and 75 means nothing.
    out_of_100 = scale == (0, 100)
    zeros = [side for side in sides if (out_of_100 and side.score == 0) or set(side.rules) & set(ZERO_RULES)]
    rest = [side for side in sides if side not in zeros]
    if zeros and rest:
        rules = sorted({rule for side in zeros for rule in side.rules if rule in ZERO_RULES})
        named = f" ({listed(rules)})" if rules else ""
        yield Reason(
            "zero", _("opposite sides of a zero{rules}: {a}; {b}", rules=named, a=_named(zeros), b=_named(rest))
        )
    for cap in sorted({rule for side in rest for rule in side.rules}):
        capped = [side for side in rest if cap in side.rules]
        # A bare total names no rule, so one that is no higher than a capped score does not dispute the cap.
        if free := [side for side in rest if side not in capped and side.score > max(each.score for each in capped)]:
            text = _(
                "opposite sides of the cap {cap}: {a} with it; {b} without", cap=cap, a=_named(capped), b=_named(free)
            )
            yield Reason("cap", text)
    good = [side for side in rest if side.score >= GOOD_SCORE]
    if out_of_100 and good and (poor := [side for side in rest if side not in good]):
        yield Reason("line_75", _("opposite sides of the 75 line: {a}; {b}", a=_named(good), b=_named(poor)))


def _named(sides: Sequence[_Side]) -> str:
    named = joined(", ", (joined(" ", [side.name, f"{round(side.score, 2):g}"]) for side in sides[:4]))
    return _("{names} and {more} more", names=named, more=len(sides) - 4) if sides[4:] else named
