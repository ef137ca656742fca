"""What an import would change in a run, worked out before anything is written."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from judge.errors import listed
from judge.importing.problems import Invalid
from judge.importing.scores.columns import Role
from judge.importing.scores.entries import ScoreEntry, ScoreFileReader
from judge.importing.scores.records import ImportedJudge, expert_score, without_judges_word
from judge.importing.scores.targets import TOTAL, ImportTarget
from judge.importing.scores.values import BadValue
from judge.messages import _, joined, message_of
from judge.scoring import CellInfo, gives_zero, is_current, unscored
from judge.workspace import (
    CellKey,
    ExpertScore,
    Item,
    JudgeInfo,
    Verdict,
    append,
    read_items,
    write_cells,
    write_items,
    write_run,
    write_scoring,
)

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

Entries = dict[tuple[CellKey, str], ScoreEntry]


@dataclass
class Imported:
    """`added`, `changed` and `unchanged` count scores: one for each cell and rater, however many rows it took."""

    role: Role
    runs: list[str]
    raters: list[str]
    rows: int
    empty_rows: int
    invalid: list[Invalid]
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    declined: int = 0
    criteria: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class ImportChange:
    """All that an import adds to one run."""

    def __init__(
        self, target: ImportTarget, entries: Entries, reader: ScoreFileReader, source: str, result: Imported
    ) -> None:
        self.target, self.result, self.name = target, result, target.run.name
        self.scores: list[ExpertScore] = []
        self.verdicts: list[tuple[JudgeInfo, list[Verdict]]] = []
        keys = dict.fromkeys(key for key, _rater in entries)
        stored = {} if target.is_new else read_items(target.store, self.name)
        described = {
            key: stored.get(key, Item()).updated(item) for key, item in reader.items.items() if key.run == self.name
        }
        self.items = {key: item for key, item in described.items() if item != stored.get(key)}
        self.known = stored | described
        self.modules = {key: state.module for key, state in target.states.items()} | reader.modules
        new = [key for key in keys if key not in target.states]
        moved = [key for key, state in target.states.items() if state.module != self.modules[key]]
        self.cells = [unscored(self._describe(key), "unjudged", None) for key in (*new, *moved)]
        self.run = target.run
        if target.is_open:
            used = {name for entry in entries.values() for name in entry.points} | set(self.run.criteria)
            self.run = self.run.model_copy(update={"criteria": [name for name in target.criteria if name in used]})
            self._note_identity(entries, new)
        if result.role == "expert":
            self._add_experts(entries, source, {cell.key for cell in reader.drawn})
        else:
            by_judge: dict[str, dict[CellKey, ScoreEntry]] = defaultdict(dict)
            for (key, judge), entry in entries.items():
                by_judge[judge][key] = entry
            for judge, own in by_judge.items():
                self._add_judge(judge, own)

    @property
    def is_needed(self) -> bool:
        return bool(self.scores or self.verdicts or self.items or self.cells or self.run != self.target.stored)

    def write(self, connection: "Connection") -> None:
        if self.target.is_open:
            write_run(connection, self.run)
            write_cells(connection, self.name, self.cells)
            write_items(connection, self.items)
        append(connection, "expert_scores", self.scores)
        for judge, verdicts in self.verdicts:
            write_scoring(connection, self.run, judge, verdicts)

    def _add_experts(self, entries: Entries, source: str, drawn: set[CellKey]) -> None:
        partial: list[int] = []
        remarks: list[int] = []
        outdated, bound, assumed = [], [], 0
        for (key, rater), entry in entries.items():
            try:
                score = expert_score(self.target, key, rater, entry, source, drawn=key in drawn)
            except BadValue as problem:
                self.result.invalid.append(Invalid(entry.line, message_of(problem), entry.sheet))
                continue
            earlier = self.target.scores.get((key, rater))
            if self._count(earlier, bool(earlier and _is_same(score, earlier))):
                self.scores.append(score)
            elif earlier:
                score = earlier
            assumed += score.selection == "assumed"
            if score.final_score is None:
                (partial if entry.has_marks else remarks).extend([] if entry.has_only_modes else [entry.line])
            elif score.final_score < (score.raw_score or 0) and set(score.rules) - set(entry.rules or ()):
                bound.append(entry.line)
            if key in self.target.states and not is_current(score, self.target.states[key]):
                outdated.append(entry.line)
        if partial:
            self._note(_("Lines {lines} have no total until each component has points or N/A.", lines=listed(partial)))
        if remarks:
            self._note(_("Comments are kept with no score (lines {lines}).", lines=listed(remarks)))
        if bound:
            self._note(_("A zero or a cap that binds experts lowers the scores on lines {names}.", names=listed(bound)))
        if outdated:
            self._note(
                _(
                    "{n} scores were given before their output or gold card changed, and do not count (lines "
                    "{names}). If they still hold, import them by `task_id` from a file of another name.",
                    n=len(outdated),
                    names=listed(outdated),
                )
            )
        if assumed and {key for key, _rater in entries} != self.target.states.keys():
            self._note(
                _(
                    "A random choice of cells is assumed for {assumed} of the scores. If the cells were chosen "
                    "because they looked wrong, import again with --picked, or they will bias `judge estimate`.",
                    assumed=assumed,
                )
            )

    def _add_judge(self, name: str, entries: dict[CellKey, ScoreEntry]) -> None:
        target, known = self.target, self.target.judge(name)
        stored = target.store.verdicts(self.name, known) if known else []
        earlier = {verdict.key: verdict for verdict in stored if is_current(verdict, target.states[verdict.key])}
        judge = ImportedJudge(target, name, earlier, self._describe)
        made = [judge.verdict(key, entry) for key, entry in entries.items()]
        verdicts = [each for each in made if self._count(earlier.get(each.key), each == earlier.get(each.key))]
        for key, checked in target.proved.items():  # These are settled whichever judge scores the run.
            settled = checked.status in ("na", "missing") or gives_zero(checked.proved_rules)
            if settled and key not in entries and key not in earlier:
                verdicts.append(without_judges_word(checked))
        if verdicts:
            self.verdicts.append((judge.info(), verdicts))

    def _describe(self, key: CellKey) -> CellInfo:
        item, state = self.known.get(key, Item()), self.target.states.get(key)
        about = CellInfo(key, **state._asdict()) if state else CellInfo(key)
        return replace(about, module=self.modules.get(key, "other"), group=item.task, length=item.length)

    def _note_identity(self, entries: Entries, new: list[CellKey]) -> None:
        target = self.target
        if target.is_new:
            self._note(
                _("`{name}` is a new run with no rubric, so its total is the mean of its criteria.", name=self.name)
            )
        elif new:
            ids = listed((key.task_id for key in new), 5)
            self._note(_("{n} IDs matched no cell, and are new cells: {ids}.", n=len(new), ids=ids))
        if self.result.role == "judge" and not target.judges:
            judged = {key for key, _ in entries}
            if left := [key.task_id for key in target.states if key not in judged]:
                self._note(
                    _(
                        "This file lacks {n} of the cells that experts scored: {names}.",
                        n=len(left),
                        names=listed(left, 5),
                    )
                )
        if any(entry.points.get(TOTAL) is not None and len(entry.points) > 1 for entry in entries.values()):
            self._note(_("The file's own total is not used where a row has criteria: the total is their mean."))
        if self.result.role == "judge" and self.run.scale:
            low, high = self.run.scale
            values = [value for entry in entries.values() for value in entry.points.values() if value is not None]
            if outside := sum(not low <= value <= high for value in values):
                self._note(
                    _(
                        "{outside} scores lie outside the experts' scale, {low:g} to {high:g}, and are kept as they"
                        " are.",
                        outside=outside,
                        low=low,
                        high=high,
                    )
                )

    def _count(self, earlier: object, same: bool) -> bool:
        """Count a score, and say whether it is to be stored."""
        self.result.added += earlier is None
        self.result.changed += earlier is not None and not same
        self.result.unchanged += same
        return not same

    def _note(self, note: str) -> None:
        self.result.notes.append(note if len(self.result.runs) == 1 else joined(": ", [self.name, note]))


def _is_same(score: ExpertScore, earlier: ExpertScore) -> bool:
    """The same file imported again must not tie an old score to an output that its expert never saw."""
    if score.selection != earlier.selection:
        return False
    seen = () if score.source == earlier.source else ("gold_sha256", "output_sha256")
    if seen and earlier.rubric_change:
        return False
    compared = ("components", "conditions", "rules", "raw_score", "final_score", "comment", "passages", *seen)
    return all(getattr(score, name) == getattr(earlier, name) for name in compared)
