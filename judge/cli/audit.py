"""judge audit"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli import options as shared
from judge.cli.figures import show_reasons
from judge.cli.output import number, print_json, print_table, say
from judge.cli.statistics import open_runs

if TYPE_CHECKING:
    from judge.analysis import Audit, AuditedCell, CellReasons
    from judge.workspace import CellKey

SHOWN = 50


def audit(
    runs: shared.RunsArgument,
    judge: shared.JudgeOption = None,
    gap: Annotated[
        float | None,
        typer.Option("--gap", metavar="POINTS", help="List raw gaps of so many points of 100, and not surprises."),
    ] = None,
    ruled: Annotated[bool, typer.Option("--ruled", help="Also list the cells that a lead has ruled on.")] = False,
    limit: Annotated[
        int | None,
        typer.Option("--limit", metavar="N", min=1, help=f"Cells to list; by default {SHOWN}, and all with --json."),
    ] = None,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """List the cells that a lead should look at, the most urgent first."""
    from judge.analysis import audit_runs, reasons_at
    from judge.workspace import Workspace

    store, names = open_runs(workspace, runs)
    found = audit_runs(store, names, judge, gap=gap, ruled=ruled)
    if as_json:
        print_json(found.model_copy(update={"cells": found.cells[:limit], "pairs": found.pairs[:limit]}))
    else:
        lists = [[cell for cell in found.cells if cell.scored == scored] for scored in (True, False)]
        keys = [cell.key for cells in lists for cell in cells[: limit or SHOWN]]
        _show_queue(found, limit or SHOWN, reasons_at(Workspace(workspace), store, keys, judge))
        _show_summary(found)
        rows = [
            (pair.task_id, v.rater, v.winner, v.first, v.comment)
            for pair in found.pairs[: limit or SHOWN]
            for v in pair.votes
        ]
        if rows:
            title = f"Pairs where the judge and the experts differ: {len(found.pairs)}"
            print_table(["task", "voter", "winner", "shown as A", "comment"], rows, title)


def _show_queue(found: "Audit", limit: int, reasons: "Mapping[CellKey, CellReasons]") -> None:
    for run, judge in found.judges.items():
        say(f"{run}: " + (f"judge {judge}" if judge else "no judge has scored it"))
    waiting = sum(not cell.ruling for cell in found.cells)
    say(f"Cells to look at: {waiting}. Ruled on: {found.ruled}.", "bold")
    _show_cells([cell for cell in found.cells if cell.scored], limit, reasons)
    for card in found.suspect_cards:
        did = "passed what it fails" if card.experts_pass else "failed what it passes"
        say(f"\nSuspect gold card {card.task_id}: experts {did}, for {', '.join(card.systems)}.", "bold")
    if unscored := [cell for cell in found.cells if not cell.scored]:
        say(f"\nNot scored by experts, and most likely misjudged: {len(unscored)}.", "bold")
        say("A score given to one of these counts as picked, and not as random.")
        _show_cells(unscored, limit, reasons)


def _show_cells(cells: "list[AuditedCell]", limit: int, reasons: "Mapping[CellKey, CellReasons]") -> None:
    for place, cell in enumerate(cells[:limit], 1):
        where = ", ".join([*dict.fromkeys([cell.run, cell.system]), *[f"trial {cell.trial}"] * (cell.trial != 1)])
        scores = [("judge", cell.judge_score), *cell.expert_scores.items()]
        say()
        say(f"{place}. {cell.task_id} ({where}): " + ", ".join(f"{who} {number(n)}" for who, n in scores), "bold")
        for reason in cell.reasons:
            say(f"  - {' '.join(reason.split())}")
        if question := reasons[cell.key].question:
            say(f"  Question: {question}")
        show_reasons(reasons[cell.key])
        if cell.likelier_wrong:
            say(f"  Likelier wrong: the {cell.likelier_wrong}; {cell.ground}.")
        if ruling := cell.ruling:
            ruled = "N/A" if ruling.final_score is None else f"{ruling.final_score:g}"
            say(f"  {ruling.lead} ruled {ruled} ({ruling.cause}): {ruling.reason}")
    if len(cells) > limit:
        say()
        say(f"{len(cells) - limit} more; raise --limit to list them.")


def _show_summary(found: "Audit") -> None:
    groups = {"module": found.summary.modules, "component": found.summary.components, "rater": found.summary.raters}
    for name, group in groups.items():
        if len(group) > 1:
            rows = [
                (key, row.queued, row.compared, *map(number, (row.mean_gap, row.bias, row.experts_gap)))
                for key, row in group.items()
            ]
            headers = [name, "queued", "compared", "gap to judge", "judge - experts", "among experts"]
            print_table(headers, rows, f"Disagreement by {name}, in points out of 100")
    for card in found.wrong_gold:
        print_table(
            ["run", "system", "trial", "judge", "score", "scored again since"],
            [
                (v.run, v.system, v.trial, v.judge, number(v.final_score), "no" if v.current else "yes")
                for v in card.verdicts
            ],
            f"Gold ruled wrong: verdicts by {card.task_id}, revision {card.gold_revision or card.gold_sha256[:8]}",
        )
    if found.cells:
        say()
        say("Rule on them under Audit in `judge serve`.")
