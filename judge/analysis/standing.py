"""The score that stands for each cell: a lead's ruling, else the experts' mean, else the judge's."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

from judge.messages import _
from judge.scoring import Summary, gives_zero, hashes_match, is_current, summarize
from judge.workspace import CellKey, CellState, ExpertScore, JudgeInfo, Ruling, RunInfo, Status, Store, Verdict

Source = Literal["ruling", "experts", "judge"]


@dataclass(frozen=True)
class CellStanding:
    verdict: Verdict  # the judge's own
    experts: list[ExpertScore]
    ruling: Ruling | None
    source: Source
    decided: Verdict  # the verdict, with the status, score and rules that stand
    past: Sequence[ExpertScore | Ruling] = ()  # these saw another output or gold card, and so do not count
    waiting: Sequence[ExpertScore | Ruling] = ()  # those of `past` that saw this output, and that a lead may carry

    @property
    def outdated(self) -> int:
        return len(self.past)


@dataclass(frozen=True)
class Standing:
    run: RunInfo
    judge: JudgeInfo | None  # None for a run that only experts have scored
    cells: list[CellStanding]

    @cached_property
    def summary(self) -> Summary:
        decided = [cell.decided for cell in self.cells]
        return summarize(decided, self.run.rubric.bands) if self.run.rubric else summarize(decided)

    @property
    def sources(self) -> dict[str, int]:
        """How many numeric scores come from each source."""
        counts = Counter(cell.source for cell in self.cells if cell.decided.final_score is not None)
        sources: tuple[Source, ...] = ("ruling", "experts", "judge")
        return {source: counts[source] for source in sources}


def on_run_scale(verdict: Verdict, judge: JudgeInfo | None, run: RunInfo) -> Verdict:
    """An imported judge may have a scale of its own; its scores are then stretched onto the experts'."""
    own, common = judge.config.get("scale") if judge else None, run.scale
    if not own or not common or tuple(own) == common:
        return verdict

    def moved(score: float | None) -> float | None:
        return None if score is None else common[0] + (common[1] - common[0]) * (score - own[0]) / (own[1] - own[0])

    components = {name: points if verdict.rubric else moved(points) for name, points in verdict.components.items()}
    totals = {"raw_score": moved(verdict.raw_score), "final_score": moved(verdict.final_score)}
    return verdict.model_copy(update={**totals, "components": components})


def load_standing(
    store: Store, run: str, judge: str | None = None, tasks: Collection[str] | None = None, *, brief: bool = False
) -> Standing:
    """A run's cells, or those of `tasks`. One that the judge has not scored as it is now is `unjudged`.

    With `brief` the verdicts have no proposal and no findings that passed, which lets a large run fit in memory.
    """
    info = store.run(run)
    chosen = store.pick_judge(run, judge) if judge or store.judges(run) else None
    verdicts = (
        {verdict.key: verdict for verdict in store.verdicts(run, chosen, tasks, in_brief=brief)} if chosen else {}
    )
    rulings = {ruling.key: ruling for ruling in store.rulings(run)}
    scores = defaultdict(list)
    for score in store.expert_scores(run):
        scores[score.key].append(score)

    cells = []
    for key, state in store.cells(run, tasks).items():
        verdict = verdicts.get(key)
        if verdict is None:
            verdict = _unjudged(key, state, _("this judge has not scored the cell"))
        elif not is_current(verdict, state) or (verdict.status == "missing" and state.output_sha256):
            reason = _("the cell or its gold card changed after this judge scored it; score again")
            verdict = _unjudged(key, state, reason)
        given = [*scores.get(key, ()), *([rulings[key]] if key in rulings else ())]
        cells.append(_stand(on_run_scale(verdict, chosen, info), given, state))
    return Standing(info, chosen, cells)


def _stand(verdict: Verdict, given: list[ExpertScore | Ruling], state: CellState) -> CellStanding:
    if not given:
        return CellStanding(verdict, [], None, "judge", verdict)
    experts = [each for each in given if isinstance(each, ExpertScore) and is_current(each, state)]
    ruling = next((each for each in given if isinstance(each, Ruling) and is_current(each, state)), None)
    past = [each for each in given if not is_current(each, state)]
    waiting = [each for each in past if hashes_match(each.output_sha256, state.output_sha256)]
    return CellStanding(verdict, experts, ruling, *_decide(verdict, experts, ruling), past, waiting)


def _decide(verdict: Verdict, experts: list[ExpertScore], ruling: Ruling | None) -> tuple[Source, Verdict]:
    if ruling:
        sides: list[Verdict | ExpertScore] = [verdict, *experts]
        zeros = [rule for side in sides for rule in side.rules if gives_zero([rule]) and ruling.final_score == 0]
        status: Status = "na" if ruling.final_score is None else "zero" if ruling.final_score == 0 else "scored"
        return "ruling", _with_score(verdict, status, ruling.final_score, list(dict.fromkeys(zeros)), ruling.reason)
    finals = [score.final_score for score in experts if score.final_score is not None]
    if not finals or verdict.status in ("na", "missing"):
        return "judge", verdict
    rules = [rule for rule in experts[0].rules if all(rule in score.rules for score in experts)]
    reason = verdict.reason if rules and rules == verdict.rules else None
    return "experts", _with_score(verdict, "zero" if gives_zero(rules) else "scored", fmean(finals), rules, reason)


def _with_score(verdict: Verdict, status: Status, score: float | None, rules: list[str], reason: str | None) -> Verdict:
    """People have read the work, so nothing in it is left unread."""
    changes = {"status": status, "final_score": score, "rules": rules, "reason": reason}
    return verdict.model_copy(update=changes | {"provisional": False, "unread": []})


def _unjudged(key: CellKey, state: CellState, reason: str) -> Verdict:
    return Verdict(**key._asdict(), **state._asdict(), status="unjudged", reason=reason)
