"""Why a cell needs a second look, and how badly."""

from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from judge.analysis.audit.baselines import AuditBaseline
from judge.analysis.standing import CellStanding
from judge.errors import listed
from judge.experts import Scale
from judge.messages import _, joined
from judge.scoring import ZERO_RULES, open_doubts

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
    "line_75": _("the pass line"),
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


def experts_mean(cell: CellStanding) -> float | None:
    scores = [score.final_score for score in cell.experts if score.final_score is not None]
    return fmean(scores) if scores else None


def reasons_for(cell: CellStanding, baseline: AuditBaseline | None) -> list[Reason]:
    """Only a cell that experts scored needs a baseline."""
    verdict = cell.verdict
    reasons = _disagreements(cell, baseline) if baseline and cell.experts else []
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


def urgency(cell: CellStanding, reasons: Sequence[Reason], baseline: AuditBaseline) -> float:
    """The cell's widest gap, plus a weight for each kind of reason. A surprise already holds a zero or a cap."""
    kinds = {reason.kind for reason in reasons}
    if expected := baseline.expectations.get(cell.verdict.key):
        scores = [*expected.adjusted.values()]
        widest = max(abs(fmean(scores) - expected.score), (max(scores) - min(scores)) / 2 * ("experts_far" in kinds))
        kinds -= {"zero", "cap", "line_75"}
    else:
        scores = [side.score for side in _sides(cell)]
        widest = max(scores) - min(scores) if scores else 0
    return round(baseline.scale.points(widest) + sum(WEIGHTS.get(kind, OTHER_WEIGHT) for kind in kinds), 2)


def _reason(kind: str, detail: str) -> Reason:
    return Reason(kind, joined(": ", filter(None, [kind_words(kind), detail])))


def _sides(cell: CellStanding) -> list[_Side]:
    sides: list[tuple[str, float | None, list[str]]] = [(JUDGE, cell.verdict.final_score, cell.verdict.rules)]
    sides += [(score.rater, score.final_score, score.rules) for score in cell.experts]
    return [_Side(name, score, rules) for name, score, rules in sides if score is not None]


def _disagreements(cell: CellStanding, baseline: AuditBaseline) -> list[Reason]:
    key, sides = cell.verdict.key, _sides(cell)
    if key in baseline.verdicts:
        return list(_opposite_verdicts(sides, baseline.line))
    gaps = list(_gaps(cell, baseline))
    # A judge's known bias puts many cells across the line. Only a rule is worth a look with no surprise.
    is_usual = key in baseline.expectations and not gaps
    opposite = _opposite_sides(sides, baseline.scale, baseline.line)
    has_rule = any(side.rules for side in sides)
    return [*gaps, *(each for each in opposite if not is_usual or (has_rule and each.kind != "line_75"))]


def _opposite_verdicts(sides: list[_Side], line: float) -> Iterator[Reason]:
    good, poor = ([side for side in sides if (side.score >= line) == passes] for passes in (True, False))
    if good and poor:
        is_judge_alone = [JUDGE] in ([side.name for side in good], [side.name for side in poor])
        text = _("passed by {a}; failed by {b}", a=_named(good), b=_named(poor))
        yield _reason("judge_far" if is_judge_alone else "experts_far", text)


def _gaps(cell: CellStanding, baseline: AuditBaseline) -> Iterator[Reason]:
    judged, mean, points = cell.verdict.final_score, experts_mean(cell), baseline.scale.points
    experts = sorted(_sides(cell)[judged is not None :], key=lambda side: side.score)
    scores = [side.score for side in experts]
    if expected := baseline.expectations.get(cell.verdict.key):
        scores = [*expected.adjusted.values()]
        if points(abs(fmean(scores) - expected.score)) >= baseline.gap:
            words = {"judged": judged, "mean": mean, "usual": expected.score}
            yield _reason(
                "judge_far", _("{judged:.3g} against {mean:.3g}, where experts usually give {usual:.3g}", **words)
            )
    elif judged is not None and mean is not None and judged != mean and points(abs(judged - mean)) >= baseline.gap:
        yield _reason("judge_far", _("{judged:.3g} against {mean:.3g}", judged=judged, mean=mean))
    if experts and (spread := max(scores) - min(scores)) and points(spread) >= baseline.experts_gap:
        yield _reason("experts_far", _named([experts[-1], experts[0]]))


def _opposite_sides(sides: list[_Side], scale: Scale, line: float) -> Iterator[Reason]:
    # On another scale a 0 is only the lowest mark, and there is no pass line.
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
    good = [side for side in rest if side.score >= line]
    if out_of_100 and good and (poor := [side for side in rest if side not in good]):
        yield Reason("line_75", _("opposite sides of the pass line: {a}; {b}", a=_named(good), b=_named(poor)))


def _named(sides: Sequence[_Side]) -> str:
    named = joined(", ", (joined(" ", [side.name, f"{round(side.score, 2):g}"]) for side in sides[:4]))
    return _("{names} and {more} more", names=named, more=len(sides) - 4) if sides[4:] else named
