"""A row for each cell. Reasons and findings can quote the gold, so they are given only when asked for."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np

from judge.analysis import CellStanding, Figures, ScoreTable, cells_of
from judge.errors import listed
from judge.experts import own_subject, rule_label
from judge.messages import _, joined
from judge.reports.blocks import ReportTable, Value
from judge.scoring import score_note, unread_note
from judge.stats import Mask
from judge.workspace import blamed_cards

STATUS_WORDS = {
    "scored": _("scored"),
    "zero": _("zero"),
    "na": _("N/A"),
    "missing": _("missing"),
    "unjudged": _("unjudged"),
}
SOURCE_WORDS = {"ruling": _("ruling"), "experts": _("experts"), "judge": _("judge")}


def cells_for_spreadsheets(figures: Figures, show_gold: bool) -> ReportTable:
    """Every cell of every run, under the names that the JSON uses. Components are the judge's."""
    table, published = figures.table, {(each.run, each.system): each for each in figures.ranking}
    judges = {run: judge and judge.id for run, judge in table.judges.items()}
    own = [published[pair] for pair in zip(table.run, table.system, strict=True)]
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
        ("remarks", [text for part in table.by_run.values() for text in remarks_of(part, show_gold)]),
        *(
            (f"system_{name}", [getattr(each, name) for each in own])
            for name in ("rank", "value", "low", "high", "basis")
        ),
    ]
    rows = list(zip(*(values_of(column) for _name, column in columns), strict=True))
    return ReportTable(_("Cells"), [name for name, _column in columns], rows)


def cells_for_reading(table: ScoreTable, show_gold: bool) -> ReportTable:
    sources = [
        None if np.isnan(score) else SOURCE_WORDS[source]
        for score, source in zip(table.score, table.source, strict=True)
    ]
    columns = cell_names(table), table.module, map(STATUS_WORDS.get, table.status), values_of(table.score), sources
    rows = list(zip(*columns, remarks_of(table, show_gold, with_rules=True), strict=True))
    headers: list[str] = [_("Cell"), _("Module"), _("Status"), _("Score"), _("Decided by"), _("Remarks")]
    return ReportTable(_("Cells"), headers, rows, folded=len(rows) > 40)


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


def remarks_of(table: ScoreTable, show_gold: bool, *, with_rules: bool = False) -> list[str]:
    """For the rows of one run. Without the gold, most remarks are alike, and one verdict is read for them all."""
    blamed = {ruling.task_id for ruling in blamed_cards(table.store, table.info.name)}
    quoted = np.where(~table.scorable | (table.rules == table.proved_rules) & (table.rules != ""), table.reason, None)  # type: ignore[call-overload]
    columns = (table.faults, table.source, table.status, table.rules, table.proved_rules, table.unread)
    kinds = zip(
        *(each.tolist() for each in (*columns, quoted)), (task in blamed for task in table.task_id), strict=True
    )
    first: dict[object, int] = {}
    like = list(range(len(table))) if show_gold else [first.setdefault(kind, row) for row, kind in enumerate(kinds)]
    rows = np.unique(like).astype(int)
    texts = (
        joined(
            "; ", filter(None, [*map(rule_label, cell.decided.rules * with_rules), remarks(cell, show_gold, blamed)])
        )
        for cell in cells_of(table.where(rows))
    )
    return list(map(dict(zip(rows.tolist(), texts, strict=True)).__getitem__, like))


def _yes_or_no(mask: Mask) -> list[str]:
    return ["yes" if each else "no" for each in mask.tolist()]


def reason_of(cell: CellStanding) -> str:
    """Why the cell has the score that stands. It may quote the gold."""
    if cell.ruling:
        return cell.ruling.reason
    comments = [score.comment for score in cell.experts if score.comment] if cell.source == "experts" else []
    if cell.source == "experts" and not comments and (note := score_note(cell.verdict)):
        return _("the judge: {note}", note=note)
    return "; ".join(comments) or score_note(cell.verdict)


def remarks(cell: CellStanding, show_gold: bool, blamed: Collection[str]) -> str:
    decided = cell.decided
    parts: list[str] = [_("the gold card was ruled wrong")] if decided.task_id in blamed else []
    open_findings = [finding for finding in decided.findings if finding.status != "pass"]
    if show_gold:
        parts += [decided.said]
        parts += [
            joined(": ", [joined("", [f.check, " (", own_subject(f.check, f.subject), ")"]), f.label, f.said])
            for f in open_findings
            if f.detail != decided.reason
        ]
    elif cell.source != "ruling" and (
        decided.status in ("na", "missing") or decided.rules == decided.proved_rules != []
    ):
        parts += [decided.said]
    else:
        counts = Counter((finding.label, finding.check) for finding in open_findings)
        for label in dict.fromkeys(key[0] for key in counts):
            checks = [check + (f" ×{n}" if n > 1 else "") for (each, check), n in counts.items() if each == label]
            parts.append(joined(": ", [label, listed(checks)]))
    faultless = decided.status == "scored" and not decided.deductions and not decided.rules and not decided.proposal
    if decided.unread and faultless and all(finding.status != "fail" for finding in open_findings):
        parts.append(_("no fault found"))
    return joined("; ", filter(None, [*parts, unread_note([decided])]))
