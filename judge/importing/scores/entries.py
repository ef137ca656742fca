"""From the rows of a file to one entry for each cell and rater."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from judge.errors import InputError, listed
from judge.importing.problems import Invalid
from judge.importing.scores.choosing import ScoreColumns, choose_columns, require_scores
from judge.importing.scores.columns import Role, find_columns
from judge.importing.scores.scales import HIGHEST_MARK, Unscaled
from judge.importing.scores.targets import TOTAL, ImportTarget
from judge.importing.scores.values import (
    SUMMARIES,
    BadValue,
    answer_in,
    id_of,
    rules_of,
    score_of,
    text_of,
    whole_number,
    yes_or_no,
)
from judge.messages import _, message_of
from judge.text import Row, Table, cell_text, column_key, is_blank, structure_in, value_at
from judge.workspace import (
    MODE_PREFIX,
    AnswerRow,
    CellKey,
    DrawnCell,
    Item,
    Store,
    drawn_cells,
    modes_for_experts,
    modes_of,
)

BOTH_SCORED_AND_DECLINED = _("the cell has both a score and a reason to decline; clear one of them")


@dataclass
class ScoreEntry:
    """What a file says of one cell by one rater. In `points`, None is N/A; `rules` is None where it says nothing."""

    sheet: str | None
    line: int
    points: dict[str, float | None] = field(default_factory=dict)
    rules: list[str] | None = None
    comment: str = ""
    picked: bool | None = None
    random: bool = False  # the user says that the cell was drawn at random
    drawn: DrawnCell | None = None
    conditions: dict[str, bool | None] = field(default_factory=dict)
    declined: str = ""
    passages: list[str] = field(default_factory=list)

    @property
    def has_marks(self) -> bool:
        return bool(self.rules) or any(each is not None for each in (*self.points.values(), *self.conditions.values()))

    @property
    def has_only_modes(self) -> bool:
        """Ticks of failure modes, which leave a score as it was."""
        is_scored = self.rules or any(each is not None for each in self.points.values())
        return bool(self.conditions) and not is_scored and all(key.startswith(MODE_PREFIX) for key in self.conditions)

    @property
    def is_kept(self) -> bool:
        """A comment is an expert's work, even with no score beside it."""
        return self.has_marks or bool(self.comment)


class ScoreFileReader:
    """Gathers entries, and all that is wrong with the rest of the rows."""

    def __init__(
        self,
        store: Store,
        open_run: Callable[[str], ImportTarget],
        run: str | None,
        role: Role,
        rater: str | None,
        mapping: Mapping[str, str],
        criteria: Sequence[str] = (),
    ):
        self.store, self.open_run, self.run, self.role, self.default_rater = store, open_run, run, role, rater
        self.mapping, self.criteria = mapping, criteria
        self.unscaled: dict[str, list[Unscaled]] = defaultdict(list)  # by judge; the experts share one scale
        self.entries: dict[tuple[CellKey, str], ScoreEntry] = {}
        self.items: dict[CellKey, Item] = {}
        self.modules: dict[CellKey, str] = {}
        self.invalid: list[Invalid] = []
        self.ignored_columns: list[str] = []
        self.summary_lines: list[int] = []
        self.rows = self.empty_rows = 0
        self._cells: dict[tuple[str, ...], list[CellKey]] = {}
        self._modes = cache(lambda run, is_blind: (modes_for_experts if is_blind else modes_of)(store, run))
        self._holders: dict[str, set[str]] = defaultdict(set)  # of each code, as the rows of scores name them
        self._repeats: Counter[tuple[object, ...]] = Counter()

    @cached_property
    def drawn(self) -> list[DrawnCell]:
        return drawn_cells(self.store)

    @cached_property
    def _codes(self) -> dict[str, DrawnCell]:
        return {cell.code: cell for cell in self.drawn}

    def read_scores(self, table: Table) -> None:
        columns = self.columns_of(table)
        if "rater" not in columns.fields and not self.default_rater:
            raise InputError(
                _(
                    "{file}: no column says who gave the scores; the header has {names}. Name one `rater`, or "
                    "pass --rater NAME.",
                    file=table.name,
                    names=listed(table.header),
                )
            )
        is_named = bool(self.criteria) or any(header in self.mapping.values() for header in columns.scored)
        require_scores(table, columns, self._runs_in(table), is_named)
        self.ignored_columns += columns.unused
        self.rows += len(table.rows) + len(table.bad_rows)
        self.invalid += [Invalid(line, problem, table.sheet) for line, problem in table.bad_rows]
        rows = table.rows
        if len(rows) > 1 and _is_summary(rows[-1], columns.fields.get("criterion")):
            *rows, summary = rows
            self.summary_lines.append(summary.line)
        for row in rows:
            try:
                if "met" in columns.fields:
                    self._take_tick(row, columns.fields, table)
                else:
                    self._take(row, columns.fields, columns.scored, table)
            except BadValue as problem:
                self.invalid.append(Invalid(row.line, message_of(problem), table.sheet))

    def read_items(self, table: Table) -> int:
        """Take each item's task, module and text from a file that lists items. Gives how many match no cell."""
        fields = find_columns(table, self.role).fields
        present = {key for key, _rater in self.entries}
        present |= {key for run in {key.run for key in present} for key in self.open_run(run).states}
        by_id: dict[str, list[CellKey]] = {}
        for key in present:
            by_id.setdefault(key.task_id, []).append(key)
        strays = 0
        for row in table.rows:
            cell = {name: row.values[header] for name, header in fields.items()}
            named = {name: text_of(cell.get(name)) for name in ("run", "system", "trial")}
            keys = by_id.get(id_of(cell.get("item", cell.get("task"))), [])
            keys = [key for key in keys if all(value in ("", str(getattr(key, n))) for n, value in named.items())]
            strays += not keys
            try:
                for key in keys:
                    self._describe(key, cell)
            except BadValue as problem:
                raise InputError(
                    _("{file}, line {line}: {problem}.", file=table.name, line=row.line, problem=problem)
                ) from None
        return strays

    def columns_of(self, table: Table) -> ScoreColumns:
        return choose_columns(table, self.role, self._runs_in(table), self.mapping, self.criteria)

    def _runs_in(self, table: Table) -> list[ImportTarget]:
        fields = find_columns(table, self.role, (), self.mapping).fields
        if "code" in fields:
            codes = {text_of(row.values[fields["code"]]).upper() for row in table.rows}
            return [self.open_run(run) for run in {cell.key.run for cell in self.drawn if cell.code in codes}]
        if {"pair_code", "код пары"} & set(table.header):
            raise InputError(_("{file} is a sheet of votes; import it as votes, not as scores.", file=table.name))
        if "run" not in fields and not self.run:
            raise InputError(_("{file} has no `run` column. Say which run it scores with --run RUN.", file=table.name))
        named = {text_of(row.values[fields["run"]]) for row in table.rows} if "run" in fields else {""}
        return [self.open_run(run) for run in {name or self.run or "" for name in named} - {""}]

    def _take(self, row: Row, fields: dict[str, str], scored: dict[str, str], table: Table) -> None:
        cell = {name: row.values[header] for name, header in fields.items()}
        given = {
            criterion or text_of(cell.get("criterion")): (
                _as_verdict(score, header) if "code" in cell and isinstance(score, float) else score
            )
            for header, criterion in scored.items()
            if (score := score_of(row.values[header])) is not None
        }
        rules = rules_of(cell["rules"]) if "rules" in cell else None
        declined = _long_text(cell.get("decline")) or ""
        if "code" in cell and text_of(cell.get("rater")):
            self._holders[text_of(cell["code"]).upper()].add(text_of(cell["rater"]))
        name = text_of(cell.get("rater")) or self.default_rater
        is_remark = self.role == "expert" and (name or "code" in cell) and _long_text(cell.get("comment"))
        passages = [line.strip() for line in (_long_text(cell.get("passages")) or "").splitlines() if line.strip()]
        if passages and given.get(TOTAL) != 0:
            raise BadValue("a passage is quoted as invented, yet the work does not fail; fail it, or clear the passage")
        if not (given or rules or declined or is_remark):
            self.empty_rows += 1
            return
        if "criterion" in cell and TOTAL in given:
            raise BadValue("the criterion is empty; name it, or write `total`")
        key, drawn = self._cell(cell)
        target = self.open_run(key.run)
        if not name:
            raise BadValue("the rater is empty; name one, or pass --rater")
        rater, rubric = target.rater(name), target.rubric(key)
        points: dict[str, float | None] = {}
        entry = self.entries.get((key, rater)) or ScoreEntry(table.sheet, row.line, drawn=drawn)
        unscaled = []
        for name, score in given.items():
            criterion = target.criterion(name, rubric)
            own = target.span(criterion, rater, rubric)
            points[criterion] = None if isinstance(score, str) else target.points(score, criterion, own)
            # A blind sheet states its scales.
            if isinstance(score, float) and own and own[1] > HIGHEST_MARK and not target.scale and not drawn:
                unscaled.append(Unscaled(entry.points, criterion, score, own))
        if rules:
            target.check_rules(rules, rubric)
        if not rules and all(value is None for value in points.values()):
            self.empty_rows += not declined and not is_remark
        elif declined:
            raise BadValue(BOTH_SCORED_AND_DECLINED)
        else:
            target.check_scorable(key)
        picked = yes_or_no(cell["picked"], "picked") if "picked" in cell else None
        for criterion, value in points.items():
            if entry.points.get(criterion, value) != value:
                raise BadValue(
                    "{rater} already gave {task_id} another score for {criterion} (from line {line}); "
                    "keep one, or tell them apart by `system` or `trial`",
                    rater=rater,
                    task_id=key.task_id,
                    criterion=criterion or _("the total"),
                    line=entry.line,
                )
        self._describe(key, cell)
        self.entries[key, rater] = entry
        entry.points |= points
        entry.passages += passages
        self.unscaled[rater if self.role == "judge" else ""] += unscaled
        entry.declined = declined or entry.declined
        if rules is not None:
            entry.rules = list(dict.fromkeys([*(entry.rules or ()), *rules]))
        if picked is not None:
            entry.picked = picked or bool(entry.picked)
        if (
            (is_remark or entry.has_marks)
            and (comment := _long_text(cell.get("comment")))
            and comment not in entry.comment
        ):
            entry.comment = f"{entry.comment}\n{comment}".strip()

    def _take_tick(self, row: Row, fields: dict[str, str], table: Table) -> None:
        cell = {name: row.values[header] for name, header in fields.items()}
        if (answer := score_of(cell["met"])) is None:
            self.rows -= 1
            return
        if answer not in ("n/a", 0, 1):
            raise BadValue("`{column}` is {answer:g}; write yes, no or N/A", column=fields["met"], answer=answer)
        if self.role != "expert":
            raise BadValue("only experts' answers to conditions can be imported; pass --as expert")
        key, drawn = self._cell(cell)
        target, holders = self.open_run(key.run), self._holders[drawn.code if drawn else ""]
        name = text_of(cell.get("rater")) or (next(iter(holders)) if len(holders) == 1 else self.default_rater)
        if not name:
            raise BadValue("the rater is empty; name one, or pass --rater")
        known = {mode.name.casefold(): mode.key for mode in self._modes(key.run, bool(drawn))}
        if gold := target.gold(key):
            known |= {each: each for each in gold.all_conditions}
        if not (condition := known.get(given := text_of(cell["condition"]).casefold())):
            raise BadValue(
                "no condition or failure mode is named `{condition}`; the cell has {names}",
                condition=given,
                names=listed(known),
            )
        entry = self.entries.setdefault((key, target.rater(name)), ScoreEntry(table.sheet, row.line, drawn=drawn))
        entry.conditions[condition] = None if answer == "n/a" else bool(answer)

    def _cell(self, cell: dict[str, Any]) -> tuple[CellKey, DrawnCell | None]:
        if "code" in cell:
            if not (drawn := self._codes.get(code := text_of(cell["code"]).upper())):
                raise BadValue(
                    "the code `{code}` is from no sample of this workspace; put back the one it had", code=code
                )
            if drawn.key not in self.open_run(drawn.key.run).states:
                raise BadValue("the cell behind {code} has left its run; remove the row", code=code)
            # A sheet may have been written after the draw, and notes which card and output it showed.
            match text_of(cell.get("version")).split(":"):
                case [drawn.code, gold, output]:
                    drawn = drawn._replace(gold_sha256=gold or None, output_sha256=output or None)
            return drawn.key, drawn
        names = ("run", "item", "task", "system", "trial", "prompt", "messages", "answer")
        spelled = tuple(text_of(cell[name]) if name in cell else "" for name in names)
        if spelled not in self._cells:
            run, item, task, system, trial, *_texts = spelled
            if not (run := run or self.run or ""):
                raise BadValue("the run is empty; name it, or pass --run")
            target = self.open_run(run)
            task_id = item if item and (target.is_open or item in target.finder.tasks) else task or item
            said = cache(lambda: _said(cell))
            answer = (said().exchange().answer or "") if any(spelled[-2:]) else ""
            self._cells[spelled] = target.finder.find(task_id, system, whole_number(trial, "trial", 0), answer, said)
        if len(twins := self._cells[spelled]) == 1:
            return twins[0], None
        # Rows that are alike in all but their place go to such cells in turn.
        self._repeats[turn := (spelled, text_of(cell.get("rater")), text_of(cell.get("criterion")))] += 1
        return twins[min(self._repeats[turn], len(twins)) - 1], None

    def _describe(self, key: CellKey, cell: dict[str, Any]) -> None:
        if cell.keys().isdisjoint(("group", "task", "length", "prompt", "answer", "module")):
            return
        if not self.open_run(key.run).is_open or "code" in cell:
            return
        answer = answer_in(_long_text(cell.get("answer")) or "") or None
        item = Item(
            task=text_of(cell.get("group")) or (text_of(cell.get("task")) if "item" in cell else "") or None,
            length=whole_number(cell.get("length"), "length", 0) or (len(answer) if answer else None),
            prompt=_long_text(cell.get("prompt")),
            answer=answer,
        )
        if any(item):
            self.items[key] = self.items.get(key, Item()).updated(item)
        if module := text_of(cell.get("module")):
            self.modules[key] = module


def _as_verdict(score: float, header: str) -> float | bool:
    """A blind sheet's column of verdicts states no scale, so a 1 in it is a pass and not one point."""
    if column_key(header) not in ("verdict", "вердикт"):
        return score
    if score not in (0, 1, 100):
        raise BadValue("the verdict is {score:g}; write pass or fail", score=score)
    return bool(score)


def _said(cell: dict[str, Any]) -> AnswerRow:
    messages = [] if is_blank(cell.get("messages")) else cell["messages"]
    try:
        messages = json.loads(messages) if isinstance(messages, str) else messages
        prompt, answer = (_long_text(cell.get(name)) for name in ("prompt", "answer"))
        if not messages and value_at(prompt, "0.role"):
            prompt, messages = "", structure_in(prompt)
        return AnswerRow(prompt=prompt or "", answer=answer, messages=messages)
    except ValueError:
        raise BadValue("the conversation cannot be read; write it as a JSON list of `role` and `content`") from None


def _is_summary(row: Row, criterion: str | None) -> bool:
    header, first = next(((header, value) for header, value in row.values.items() if not is_blank(value)), (None, ""))
    return header != criterion and text_of(first).lower().rstrip(":") in SUMMARIES


def _long_text(value: object) -> str | None:
    return None if is_blank(value) else cell_text(value).strip()
