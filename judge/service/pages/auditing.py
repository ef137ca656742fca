"""The audit queue, with both sides of each cell and the form for a ruling."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from judge.analysis import card_warnings, kind_words, load_standing, reasons_at
from judge.experts import declines
from judge.service import reviews
from judge.service.addresses import address
from judge.service.cells import find_cells
from judge.service.context import Shared
from judge.service.pages.forms import Typed
from judge.service.pages.rendering import page
from judge.service.scoresheets import scoresheet
from judge.workspace import Workspace

router = APIRouter()
PER_PAGE = 20


@router.get("/audit")
def audit_page(
    request: Request,
    service: Shared,
    run: Annotated[list[str] | None, Query()] = None,
    judge: str = "",
    kind: str = "",
    gap: float | None = None,
    ruled: bool = False,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    records = service.records
    runs = reviews.chosen_runs(records, run or ())
    audit = reviews.audit_of(records, runs, judge or None, gap, ruled)
    queue = [cell for cell in audit.cells if (not kind or kind in cell.kinds) and bool(cell.ruling) == ruled]
    shown = queue[offset:][:PER_PAGE]
    entries = {}
    for name in {cell.run for cell in shown}:
        keys = {cell.key for cell in shown if cell.run == name}
        whole = load_standing(records, name, judge or None, {key.task_id for key in keys})
        found = find_cells(records, whole.run, {key.task_id for key in keys})
        stored, scale = (
            {cell.key: cell for cells in found.values() for cell in cells},
            reviews.scale_in(records, whole.run),
        )
        for own in whole.cells:
            if own.verdict.key in keys and (cell := stored.get(own.verdict.key)):
                entries[cell.key] = {"cell": cell, "own": own, "sheet": scoresheet(cell), "scale": scale}

    def changed(**changes: object) -> str:
        return address(
            "audit", **{"run": run, "judge": judge, "kind": kind, "gap": gap, "ruled": ruled or None} | changes
        )

    return page(
        request,
        "audit",
        audit=audit,
        runs=[each.name for each in records.runs()],
        chosen=run or [],
        entries=[entries[cell.key] | {"audited": cell} for cell in shown if cell.key in entries],
        said=reasons_at(Workspace(service.root), records, [cell.key for cell in shown], judge or None),
        total=len(queue),
        offset=offset,
        per_page=PER_PAGE,
        kind=kind,
        ruled=ruled,
        judge=judge,
        changed=changed,
        blank=Typed(),
        kind_words=kind_words,
        warnings=[text for name in runs for text in card_warnings(records.table(name, judge=judge or None))],
        declined=len(declines(records, runs)),
    )
