"""A row for each cell. Reasons and findings can quote the gold, so they are given only when asked for."""

from collections import Counter
from collections.abc import Collection

from judge.analysis import CellStanding, Figures, Standing
from judge.errors import listed
from judge.experts import own_subject, rule_label
from judge.messages import _, joined
from judge.reports.blocks import ReportTable, Value
from judge.scoring import score_note, unread_note
from judge.workspace import CellKey, blamed_cards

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
    cells = [(standing, cell) for standing in figures.standings for cell in standing.cells]
    components = list(dict.fromkeys(name for pair in cells for name in pair[1].verdict.components))
    published = {(each.run, each.system): each for each in figures.ranking}
    blamed = {each.run.name: blamed_tasks(figures, each) for each in figures.standings}
    rows: list[list[Value]] = []
    for standing, cell in cells:
        own, decided = cell.verdict, cell.decided
        figure = published[own.run, own.system]
        rows.append(
            [
                *own.key,
                *(own.module, own.language, decided.status, decided.final_score, cell.source),
                "yes" if decided.provisional else "no",
                *(", ".join(decided.rules), own.outcome, standing.judge.id if standing.judge else None),
                *(own.final_score, own.raw_score, own.assessed),
                *(own.components.get(name) for name in components),
                *(len(cell.experts), own.gold_revision, own.gold_sha256, "yes" if own.sealed else "no"),
                remarks(cell, show_gold, blamed[own.run]),
                *(figure.rank, figure.value, figure.low, figure.high, figure.basis),
            ]
        )
    headers = [
        *("run", "system", "task_id", "trial", "module", "language", "status", "final_score", "source", "provisional"),
        *("rules", "outcome", "judge", "judge_score", "raw_score", "assessed", *components),
        *("experts", "gold_revision", "gold_sha256", "sealed", "remarks"),
        *("system_rank", "system_value", "system_low", "system_high", "system_basis"),
    ]
    return ReportTable(_("Cells"), headers, rows)


def cells_for_reading(figures: Figures, standing: Standing, show_gold: bool) -> ReportTable:
    names, blamed = cell_names(standing), blamed_tasks(figures, standing)
    rows: list[list[Value]] = [
        [
            *(
                names[cell.verdict.key],
                cell.verdict.module,
                STATUS_WORDS[cell.decided.status],
                cell.decided.final_score,
            ),
            None if cell.decided.final_score is None else SOURCE_WORDS[cell.source],
            joined("; ", filter(None, [*map(rule_label, cell.decided.rules), remarks(cell, show_gold, blamed)])),
        ]
        for cell in standing.cells
    ]
    headers: list[str] = [_("Cell"), _("Module"), _("Status"), _("Score"), _("Decided by"), _("Remarks")]
    return ReportTable(_("Cells"), headers, rows, folded=len(rows) > 40)


def blamed_tasks(figures: Figures, standing: Standing) -> set[str]:
    return {ruling.task_id for ruling in blamed_cards(figures.store, standing.run.name)}


def cell_names(standing: Standing) -> dict[CellKey, str]:
    keys = [cell.verdict.key for cell in standing.cells]
    repeated = {key.task_id for key in keys if key.trial != 1}
    names = {
        key: key.task_id if key.system in (standing.run.product, key.run) else f"{key.system}: {key.task_id}"
        for key in keys
    }
    return {
        key: _("{name} (trial {trial})", name=name, trial=key.trial) if key.task_id in repeated else name
        for key, name in names.items()
    }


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
