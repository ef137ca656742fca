"""A row for each cell. Reasons and findings can quote the gold, so only a private report has them."""

from collections import Counter
from collections.abc import Collection
from itertools import chain
from typing import Any

import numpy as np

from judge.analysis import CellStanding, Figures, ScoreTable, cells_of, reasons_in
from judge.errors import listed
from judge.experts import check_label, rule_label
from judge.messages import _, joined
from judge.reports.blocks import ReportTable, Value
from judge.scoring import open_doubts, unread_note
from judge.stats import Mask
from judge.workspace import Workspace, blamed_cards

MOST_UNFOLDED = 40
WRONG_CARD = _("the gold card was ruled wrong")
STATUS_WORDS = {
    "scored": _("scored"),
    "zero": _("zero"),
    "na": _("N/A"),
    "missing": _("missing"),
    "unjudged": _("unjudged"),
}
SOURCE_WORDS = {"ruling": _("ruling"), "experts": _("experts"), "judge": _("judge")}


def cells_for_spreadsheets(figures: Figures, private: Workspace | None) -> ReportTable:
    """Every cell of every run, under the names that the JSON uses. Components are the judge's."""
    table, published = figures.table, {(each.run, each.system): each for each in figures.ranking}
    judges = {run: judge and judge.id for run, judge in table.judges.items()}
    own = [published[pair] for pair in zip(table.run, table.system, strict=True)]
    parts = [private_columns(part, private) if private else [public_remarks(part)] for part in table.by_run.values()]
    texts = [list(chain(*column)) for column in zip(*parts, strict=True)]
    columns = [
        *(
            (name, getattr(table, name))
            for name in ("run", "system", "task_id", "trial", "module", "language", "status")
        ),
        ("final_score", table.score),
        ("source", table.source),
        ("provisional", _yes_or_no(table.provisional & ~table.labelled)),
        ("rules", [rules.replace("\n", ", ") for rules in table.rules]),
        ("outcome", table.outcome),
        ("judge", [judges[run] for run in table.run]),
        *(("judge_score", table.judged), ("raw_score", table.raw_score), ("assessed", table.assessed)),
        *table.components.items(),
        ("experts", [len(people.experts) if people else 0 for people in table.people]),
        *(("gold_revision", table.gold_revision), ("gold_sha256", table.gold), ("sealed", _yes_or_no(table.sealed))),
        ("remarks", texts[0]),
        *(
            (f"system_{name}", [getattr(each, name) for each in own])
            for name in ("rank", "value", "low", "high", "basis")
        ),
        *zip(("prompt", "answer"), texts[1:], strict=False),
    ]
    rows = list(zip(*(values_of(column) for _name, column in columns), strict=True))
    return ReportTable(_("Cells"), [name for name, _column in columns], rows)


def cells_for_reading(table: ScoreTable, private: Workspace | None, title: str = _("Cells")) -> ReportTable:
    sources = [
        None if np.isnan(score) else SOURCE_WORDS[source]
        for score, source in zip(table.score, table.source, strict=True)
    ]
    modules = table.module if set(table.module) != {"other"} else [None] * len(table)
    columns = cell_names(table), modules, map(STATUS_WORDS.get, table.status), values_of(table.score), sources
    headers: list[str] = [_("Cell"), _("Module"), _("Status"), _("Score"), _("Decided by")]
    if private:
        remarks, *work = private_columns(table, private)
        texts, headers = [*work, remarks], [*headers, _("Question"), _("Answer"), _("Why")]
    else:
        texts, headers = [public_remarks(table, with_rules=True)], [*headers, _("Remarks")]
    rows = list(zip(*columns, *texts, strict=True))
    return ReportTable(title, headers, rows, folded=len(rows) > MOST_UNFOLDED).without_empty_columns()


def values_of(column: Any) -> list[Value]:
    """A column as plain values, with None for NaN."""
    if not isinstance(column, np.ndarray):
        return list(column)
    return list((np.where(np.isnan(column), None, column) if column.dtype == float else column).tolist())  # type: ignore[call-overload]


def cell_names(table: ScoreTable) -> list[str]:
    """For the rows of one run."""
    repeated, unnamed = set(table.task_id[table.trial != 1]), (table.info.product, table.info.name)
    names = (
        task if system in unnamed else f"{system}: {task}"
        for system, task in zip(table.system, table.task_id, strict=True)
    )
    return [
        _("{name} (trial {trial})", name=name, trial=trial) if task in repeated else name
        for name, task, trial in zip(names, table.task_id, table.trial.tolist(), strict=True)
    ]


def private_columns(table: ScoreTable, workspace: Workspace) -> list[list[str]]:
    """The remarks, the questions and the answers of the rows of one run."""
    blamed = {ruling.task_id for ruling in blamed_cards(table.store, table.info.name)}
    columns: list[list[str]] = [[], [], []]
    for cell, reasons in reasons_in(workspace, table, most=None):
        verdict = cell.verdict
        doubts = [
            joined(": ", [each.label, check_label(each.check), each.said])
            for each in (open_doubts(verdict) if verdict.proposal else verdict.findings)
            if each.status != "pass" and each.detail not in reasons.why
        ]
        remarks = joined("; ", filter(None, [WRONG_CARD if verdict.task_id in blamed else "", reasons.why, *doubts]))
        for column, text in zip(columns, (remarks, reasons.question, reasons.answer), strict=True):
            column.append(text)
    return columns


def public_remarks(table: ScoreTable, *, with_rules: bool = False) -> list[str]:
    """For the rows of one run. Most remarks are alike, and one verdict is read for them all."""
    blamed = {ruling.task_id for ruling in blamed_cards(table.store, table.info.name)}
    quoted = np.where(~table.scorable | (table.rules == table.proved_rules) & (table.rules != ""), table.reason, None)  # type: ignore[call-overload]
    columns = (
        table.faults,
        table.source,
        table.status,
        table.rules,
        table.proved_rules,
        table.unread,
        table.score == 0,
    )
    kinds = zip(
        *(each.tolist() for each in (*columns, quoted)), (task in blamed for task in table.task_id), strict=True
    )
    first: dict[object, int] = {}
    like = [first.setdefault(kind, row) for row, kind in enumerate(kinds)]
    rows = np.unique(like).astype(int)
    texts = (
        joined("; ", filter(None, [*map(rule_label, cell.decided.rules * with_rules), _remarks(cell, blamed)]))
        for cell in cells_of(table.where(rows))
    )
    return list(map(dict(zip(rows.tolist(), texts, strict=True)).__getitem__, like))


def _yes_or_no(mask: Mask) -> list[str]:
    return ["yes" if each else "no" for each in mask.tolist()]


def _remarks(cell: CellStanding, blamed: Collection[str]) -> str:
    """With no free text, but for the reasons that code gave for a zero or for no score."""
    decided = cell.decided
    parts: list[str] = [WRONG_CARD] if decided.task_id in blamed else []
    open_findings = [finding for finding in decided.findings if finding.status != "pass"]
    if cell.source != "ruling" and (decided.status in ("na", "missing") or decided.rules == decided.proved_rules != []):
        parts += [decided.said]
    else:
        counts = Counter((finding.label, finding.check) for finding in open_findings)
        for label in dict.fromkeys(key[0] for key in counts):
            checks = [check + (f" ×{n}" if n > 1 else "") for (each, check), n in counts.items() if each == label]
            parts.append(joined(": ", [label, listed(checks)]))
    faultless = decided.status == "scored" and not decided.deductions and not decided.rules and not decided.proposal
    if decided.final_score == 0 and not any(parts):
        parts.append(_("the reason is in the private report"))
    elif decided.unread and faultless and all(finding.status != "fail" for finding in open_findings):
        parts.append(_("no fault found"))
    return joined("; ", filter(None, [*parts, unread_note([decided])]))
