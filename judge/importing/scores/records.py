"""From a file's entries to experts' scores and imported judges' verdicts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from judge.importing.scores.building import GivenPoints, SeenCell, build_expert_score, plain_total
from judge.importing.scores.entries import ScoreEntry
from judge.importing.scores.targets import TOTAL, ImportTarget
from judge.importing.scores.values import BadValue, PassOrFail
from judge.scoring import (
    CellDecision,
    CellInfo,
    bounded,
    build_verdict,
    gives_zero,
    is_current,
    raw_score,
    totalled,
)
from judge.workspace import CellKey, ExpertScore, JudgeInfo, Rubric, Status, Verdict, digest

# People round their totals.
TOTAL_TOLERANCE = 0.51


def expert_score(
    target: ImportTarget, key: CellKey, rater: str, entry: ScoreEntry, source: str, *, drawn: bool
) -> ExpertScore:
    """A file may correct some components and leave the rest of an earlier score standing."""
    state, rubric = target.states.get(key), target.rubric(key)
    earlier = target.scores.get((key, rater))
    if earlier and not entry.has_marks:
        return earlier.model_copy(update={"comment": entry.comment, "created_at": None})
    if earlier and state and not is_current(earlier, state):
        earlier = None
    if earlier and entry.has_only_modes and not entry.picked:
        answers = {name: met for name, met in (earlier.conditions | entry.conditions).items() if met is not None}
        changes = {"conditions": answers, "comment": entry.comment or earlier.comment, "created_at": None}
        return earlier.model_copy(
            update=changes | ({"selection": "random"} if entry.random and earlier.selection == "assumed" else {})
        )
    proved = target.proved[key].proved_rules if key in target.proved else []
    named = _named_rules(entry, earlier, proved)
    components, total = _merged(entry, earlier)
    ticks = {**(earlier.conditions if earlier else {}), **entry.conditions}
    comment, card = entry.comment or (earlier.comment if earlier else ""), None
    if rubric and rubric.itemized and entry.conditions and not entry.has_only_modes and (gold := target.gold(key)):
        is_ticked = gold.all_conditions.keys() <= ticks.keys() or bool(earlier and earlier.components)
        components, total, card = {}, None, gold if is_ticked else None
    is_complete = not rubric or _is_whole(entry, earlier, rubric)
    given = GivenPoints(components, ticks, named, total, comment, is_complete, card, entry.passages)
    picked = entry.picked if entry.picked is not None else bool(earlier and earlier.selection == "picked")
    drawn = drawn or entry.random or bool(earlier and earlier.selection == "random")
    seen = entry.drawn or state
    hashes = (seen.gold_sha256, seen.output_sha256) if seen else (None, None)
    cell = SeenCell(key, rubric, target.run.scale, proved, *hashes)
    score = build_expert_score(cell, rater, given, "picked" if picked else "random" if drawn else "assumed", source)
    if rubric and components and is_complete:
        _check_total(total, score.raw_score, score.final_score)
    if isinstance(total, PassOrFail) and not score.components:
        # For an exact answer it is the whole score. A sample of verdicts is left out whole, or it would be skewed.
        findings = target.proved[key].findings if key in target.proved else []
        is_exact = any(each.check in ("expected", "needle") for each in findings)
        score.is_verdict = not is_exact or bool(entry.drawn and entry.drawn.code in target.verdict_codes)
    return score


@dataclass(frozen=True)
class ImportedJudge:
    """Another tool's scores. What code proved about a cell binds this judge as it binds any other."""

    target: ImportTarget
    name: str
    earlier: Mapping[CellKey, Verdict]
    describe: Callable[[CellKey], CellInfo]

    def info(self) -> JudgeInfo:
        scale = self.target.scale_of(self.name) if self.target.is_open else None
        config = {"scale": scale} if scale else {}
        return JudgeInfo(name=self.name, sha256=digest(self.name), kind="imported", config=config)

    def verdict(self, key: CellKey, entry: ScoreEntry) -> Verdict:
        checked = self.target.proved.get(key)
        return build_verdict(checked or self.describe(key), self._decide(key, entry, checked))

    def _decide(self, key: CellKey, entry: ScoreEntry, checked: Verdict | None) -> CellDecision:
        rubric, earlier = self.target.rubric(key), self.earlier.get(key)
        proved, findings = (checked.proved_rules, checked.findings) if checked else ([], [])
        rules = list(dict.fromkeys([*proved, *_named_rules(entry, earlier, proved)]))
        components, total = _merged(entry, earlier)
        if rubric:
            most = bounded({name: part.high for name, part in rubric.components.items()}, findings, rubric)
            points = {name: min(value, most[name] or 0) for name, value in components.items()}
            total = None if points or total is None else min(total, raw_score(most, rubric) or 0)
            decision = totalled(points, rules, rubric, total)
        else:
            raw, final = plain_total(components, total, rules, self.target.scale_of(self.name))
            status: Status = "zero" if gives_zero(rules) else "unjudged" if final is None else "scored"
            decision = CellDecision(status, None, components, 100, raw, final, rules)
        return replace(
            decision,
            reason=checked.reason if checked and proved else None,
            proved_rules=proved,
            provisional=decision.assessed < 100,
            outcome=checked.outcome if checked else None,
            findings=findings,
            details={"comment": entry.comment} if entry.comment else {},
        )


def without_judges_word(verdict: Verdict) -> Verdict:
    return verdict.model_copy(update={"proposal": None, "prompt_sha256": None, "flags": []})


def _named_rules(entry: ScoreEntry, earlier: ExpertScore | Verdict | None, proved: list[str]) -> list[str]:
    if entry.rules is not None:
        return entry.rules
    return [rule for rule in earlier.rules if rule not in proved] if earlier else []


def _merged(entry: ScoreEntry, earlier: ExpertScore | Verdict | None) -> tuple[dict[str, float], float | None]:
    """The components and the stated total. A total alone replaces earlier components; a rule alone keeps them."""
    given = {name: value for name, value in entry.points.items() if name != TOTAL}
    total = entry.points.get(TOTAL)
    if total is not None and not any(value is not None for value in given.values()):
        return {}, total
    kept: Mapping[str, float | None] = earlier.components if earlier else {}
    components = {name: value for name, value in {**kept, **given}.items() if value is not None}
    return components, earlier.raw_score if earlier and not components else total


def _is_whole(entry: ScoreEntry, earlier: ExpertScore | None, rubric: Rubric) -> bool:
    """Every component has points or an explicit N/A."""
    if earlier and earlier.components and earlier.raw_score == raw_score(earlier.components, rubric):
        return True
    return rubric.components.keys() <= entry.points.keys() | (earlier.components.keys() if earlier else set())


def _check_total(stated: float | None, raw: float | None, final: float | None) -> None:
    if stated is not None and raw is not None and min(abs(stated - raw), abs(stated - (final or 0))) > TOTAL_TOLERANCE:
        raise BadValue(
            "the total is {stated:g}, but the components make {raw:g}; correct one, or name the cap in `rules`",
            stated=stated,
            raw=raw,
        )
