"""The run that scores are imported into: its cells, its criteria and their ranges."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from judge.errors import InputError, listed
from judge.importing.scores.columns import Role, bare, criterion_named, is_total
from judge.importing.scores.matching import CellFinder
from judge.importing.scores.values import BadValue, PassOrFail, Percentage
from judge.messages import _
from judge.scoring import ZERO_RULES, is_current
from judge.workspace import (
    CHECKS_JUDGE,
    CellKey,
    ExpertScore,
    GoldCard,
    JudgeInfo,
    Rubric,
    RunInfo,
    SourceCell,
    Store,
    Verdict,
    Workspace,
    errored_cells,
    open_stored_cell,
    stored_source,
)

Scale = tuple[float, float]
TOTAL = ""


class ImportTarget:
    """A run that `is_open` takes its cells, criteria and scale from files of scores; any other has its own."""

    def __init__(self, workspace: Workspace, store: Store, name: str, role: Role, scale: Scale | None) -> None:
        stored = store.find_run(name)
        if not stored and (workspace.runs_folder / name).is_dir():
            raise InputError(
                _("The run `{name}` has not been scored yet. Run `judge score {name}`, then import again.", name=name)
            )
        self.workspace, self.store, self.role, self.scale = workspace, store, role, scale
        self.stored, self.is_new = stored, stored is None
        self.run = stored or RunInfo(name=name, kind="imported", scale=scale)
        self.states = store.cells(name) if stored else {}
        self.judges = store.judges(name) if stored else []
        self.criteria = list(self.run.rubric.components if self.run.rubric else self.run.criteria)
        self.is_open = self.run.is_open
        # Experts score what a judge scored; a judge may bring cells that nobody has scored yet.
        takes_new_cells = self.is_open and (role == "judge" or not self.judges)
        self.finder = CellFinder(name, self.states, self._cells, takes_new_cells)
        raters = [judge.name for judge in self.judges] if role == "judge" else [rater for _, rater in self.scores]
        self._raters = {rater.casefold(): rater for rater in raters}
        self._criteria: dict[tuple[str, str | None], str] = {}
        self._cards: dict[CellKey, GoldCard | None] = {}
        self._rubrics: dict[str, Rubric | None] = {}
        if role == "expert" and scale and self.is_open:
            self._adopt(scale)

    @cached_property
    def scores(self) -> dict[tuple[CellKey, str], ExpertScore]:
        return {} if self.is_new else {(s.key, s.rater): s for s in self.store.expert_scores(self.run.name)}

    @cached_property
    def proved(self) -> dict[CellKey, Verdict]:
        """What code found in each cell, from the latest judge that saw the cell as it is now."""
        found: dict[CellKey, Verdict] = {}
        for judge in self.judges:
            if judge.kind != "imported" and len(found) < len(self.states):
                verdicts = self.store.verdicts(self.run.name, judge)
                found = {v.key: v for v in verdicts if is_current(v, self.states[v.key])} | found
        return found

    @cached_property
    def verdict_codes(self) -> set[str]:
        """The codes of the samples that ask only for a pass or a fail."""
        sql = "SELECT code FROM sample_cells SEMI JOIN pass_fail_samples USING (sample) WHERE run = ?"
        return {code for (code,) in self.store.query(sql, self.run.name)}

    def judge(self, name: str) -> JudgeInfo | None:
        return next((judge for judge in self.judges if judge.name == name), None)

    def rater(self, name: str) -> str:
        """`anna` and `Anna` are one person."""
        name = self._raters.setdefault(name.casefold(), name)
        if self.role == "judge" and (name == CHECKS_JUDGE or ((own := self.judge(name)) and own.kind != "imported")):
            raise BadValue(
                "`{name}` is one of this workspace's own judges; give the imported one another name", name=name
            )
        return name

    def rubric(self, key: CellKey) -> Rubric | None:
        sha256 = self.proved[key].rubric_sha256 if self.run.rubric and key in self.proved else None
        if sha256 and sha256 not in self._rubrics:
            self._rubrics[sha256] = self.store.rubric(sha256)
        return (self._rubrics[sha256] if sha256 else None) or self.run.rubric

    def gold(self, key: CellKey) -> GoldCard | None:
        if key not in self._cards:
            gold = open_stored_cell(self.workspace, key, self.store).gold
            self._cards[key] = gold if isinstance(gold, GoldCard) else None
        return self._cards[key]

    def components(self) -> list[str]:
        """The run's criteria: with a rubric, the components of every one that its cells use."""
        if not self.run.rubric:
            return self.criteria
        rubrics = filter(None, map(self.rubric, self.states))
        return list(dict.fromkeys(name for rubric in rubrics for name in rubric.components))

    def criterion(self, name: str, rubric: Rubric | None) -> str:
        """The stored name of a criterion, or TOTAL. A run with no rubric gains the criteria that it lacks."""
        place = name, rubric.sha256 if rubric else None
        if place not in self._criteria:
            found = criterion_named(name, rubric.components if rubric else self.criteria) if name else None
            if not found and name and not is_total(name):
                if rubric or not self.is_open:
                    choices = listed([*(rubric.components if rubric else ()), "total"])
                    raise BadValue(
                        "`{name}` is not a criterion of the run `{run}`; use {choices}",
                        name=name,
                        run=self.run.name,
                        choices=choices,
                    )
                self.criteria.append(found := bare(name))
            self._criteria[place] = found or TOTAL
        return self._criteria[place]

    def span(self, criterion: str, rater: str, rubric: Rubric | None) -> Scale | None:
        """The lowest and the highest points, where the run knows them."""
        if self.is_open:
            return self.scale_of(rater)
        part = rubric.components[criterion] if rubric and criterion else None
        return (part.low, part.high) if part else (0, 100)

    def points(self, score: float | bool, criterion: str, own: Scale | None) -> float:
        """A score in the run's `own` units, checked against its scale."""
        if isinstance(score, bool):
            return PassOrFail((own or (0, 1))[score])
        if isinstance(score, Percentage):
            if self.scale not in ((0, 1), (0, 100)):
                raise BadValue("the score is {score:g}%; pass --scale 0:100 if 100% is the highest", score=score)
            score = score / 100 if self.scale == (0, 1) else float(score)
        given = self.scale or own
        if given and not given[0] <= score <= given[1]:
            low, high = given
            cure = _("correct it") if self.scale else _("correct it, or name the file's scale with --scale")
            raise BadValue(
                "{criterion} is {score:g}, outside {low:g} to {high:g}; {cure}",
                criterion=criterion or _("the total"),
                score=score,
                low=low,
                high=high,
                cure=cure,
            )
        if own and given and own != given:
            return round(own[0] + (own[1] - own[0]) * (score - given[0]) / (given[1] - given[0]), 6)
        return score

    def scale_of(self, rater: str) -> Scale | None:
        """In an imported run the experts share the run's scale, and each judge has its own."""
        if self.role == "expert":
            return self.run.scale
        earlier = judge.config.get("scale") if (judge := self.judge(rater)) else None
        return self.scale or ((earlier[0], earlier[1]) if earlier else None)

    def check_scorable(self, key: CellKey) -> None:
        if key in self.proved and (status := self.proved[key].status) in ("na", "missing"):
            state = _("is N/A") if status == "na" else _("was not run")
            raise BadValue(
                "{task_id} {state} in `{run}`, so it has no score; leave the row empty",
                task_id=key.task_id,
                state=state,
                run=key.run,
            )
        if key in self.states and not self.states[key].output_sha256 and key in self._errored:
            raise BadValue(
                "{task_id} ended in an error in `{run}`, so it has no score; leave the row empty",
                task_id=key.task_id,
                run=key.run,
            )

    @cached_property
    def _errored(self) -> set[CellKey]:
        return errored_cells(self.store, [self.run.name])

    def check_rules(self, rules: Iterable[str], rubric: Rubric | None) -> None:
        allowed = [*(rubric.caps if rubric else ()), *ZERO_RULES]
        if unknown := [rule for rule in rules if rule not in allowed]:
            raise BadValue(
                "`{rule}` is not a rule of the run `{run}`; use {names}",
                rule=unknown[0],
                run=self.run.name,
                names=listed(allowed),
            )

    def _adopt(self, scale: Scale) -> None:
        given = [
            value for s in self.scores.values() for value in (*s.components.values(), s.raw_score) if value is not None
        ]
        if self.run.scale != scale and given and (self.run.scale or min(given) < scale[0] or max(given) > scale[1]):
            low, high = self.run.scale or (min(given), max(given))
            raise InputError(
                _(
                    "Experts have scored the run `{run}` from {low:g} to {high:g}, which --scale contradicts."
                    " Put these scores on the same scale, or import them into another run.",
                    run=self.run.name,
                    low=low,
                    high=high,
                )
            )
        self.run = self.run.model_copy(update={"scale": scale})

    def _cells(self) -> Iterator[SourceCell]:
        with suppress(InputError):  # The run is new, holds no text, or has lost its folder.
            yield from stored_source(self.workspace, self.run.name, self.store).cells()
