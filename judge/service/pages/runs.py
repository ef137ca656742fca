"""The list of runs, and one run."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from judge.analysis import (
    CellPage,
    Figure,
    Selection,
    card_warnings,
    counted_figure,
    matching_keys,
    run_caveats,
    summary_caveats,
    unmixed_metric,
)
from judge.experts import confirm, declines, waiting_cards
from judge.messages import _
from judge.reports import reason_of, sources_in_words
from judge.service import reviews
from judge.service.addresses import RUN, address
from judge.service.cells import known_run
from judge.service.context import Shared, Who
from judge.service.pages.forms import Posted
from judge.service.pages.leaderboard import ranking_parts
from judge.service.pages.login import own_address
from judge.service.pages.rendering import page
from judge.service.records import Records
from judge.workspace import LARGE_RUN, Workspace

router = APIRouter()


@router.get("/")
@router.get("/runs")
def runs_page(request: Request, service: Shared, caller: Who) -> Response:
    if caller.role == "expert":
        return RedirectResponse("/score", 303)
    records, waits = service.records, "wait" in request.query_params
    counts = [records.overview(run.name) for run in records.runs()]
    return page(
        request,
        "runs",
        rows=[(each, None if _is_slow(each) and not waits else reviews.figure_in(records, each)) for each in counts],
        ticked=reviews.comparable_runs(records),
        warnings=[warning for each in counts for warning in card_warnings(records, each.people)],
        unscored=service.unscored_runs(),
    )


@router.get(RUN)
def run_page(request: Request, service: Shared, run: str, wanted: Annotated[Selection, Query()]) -> Response:
    records, name = service.records, known_run(service.records, run).name
    found = records.browse(name, wanted)

    def changed(**changes: object) -> str:
        return address("runs", run, **wanted.model_dump(exclude_defaults=True) | {"offset": None} | changes)

    is_pending = _is_slow(found) and "wait" not in request.query_params
    return page(
        request,
        "run",
        found=found,
        judges=records.judges(name),
        wanted=wanted,
        changed=changed,
        reason_of=reason_of,
        sources=sources_in_words(found.sources),
        sealable=run in Workspace(service.root).run_names(),
        warnings=list(card_warnings(records, found.people)),
        waiting=waiting_cards(records, name) if any(cell.waiting for cell in found.people.cells) else [],
        declined=len(declines(records, [name])),
        shown=None if is_pending else _figures(records, found, wanted),
    )


@router.post(RUN + "/carry")
def post_carry(service: Shared, caller: Who, form: Posted, run: str) -> Response:
    """Only the changes that the lead saw are confirmed. One that is no longer waiting is passed over."""
    cards = waiting_cards(service.records, known_run(service.records, run).name)
    if not (seen := form.fields.get("cards", "").split()):
        raise HTTPException(422, _("The form names no card; reload the page."))
    lead = service.author(caller, form.fields.get("lead"), "lead")
    confirm(service.records, [card for card in cards if card.version in seen], lead)
    return RedirectResponse(own_address(form.fields.get("back", ""), address("runs", run)), 303)


def _is_slow(found: CellPage) -> bool:
    """The figures of a large run that people have scored need all its cells. Its page comes first."""
    return found.size > LARGE_RUN and bool(found.people.cells)


def _figures(records: Records, found: CellPage, wanted: Selection) -> dict[str, Any]:
    """The figures of the cells that the filter lets through."""
    summary = found.summary
    if found.size > LARGE_RUN and not found.people.cells:
        modules = {name: counted_figure(found, metrics) for name, metrics in summary.by_module.items()}
        shown = {"figure": counted_figure(found, summary), "modules": modules, "bands": summary.product.bands}
        return shown | {"caveats": list(summary_caveats(summary)), "notes": [], "ranking": None}
    runs, judge = (found.run.name,), wanted.judge or None
    figures = reviews.figures_of(records, runs, judge)
    standing, keys = figures.standings[0], None if found.total == found.size else matching_keys(records, found, wanted)
    cells = [cell for cell in standing.cells if keys is None or cell.verdict.key in keys]
    estimable = keys is None or not (wanted.q or wanted.status or wanted.source)

    def of(module: str | None) -> Figure:
        own = [cell for cell in cells if module in (None, cell.verdict.module)]
        return figures.of(standing, own, estimable=estimable)

    figure = of(None)
    board = reviews.figures_of(records, runs, judge, wanted.module) if estimable and not wanted.system else None
    return {
        "figure": figure,
        "modules": {name: of(name) for name in summary.by_module} if len(summary.by_module) > 1 else {},
        "bands": unmixed_metric(standing, cells).bands,
        "caveats": list(run_caveats(standing)),
        "notes": [*figures.verdicts, *figure.notes, *figures.assumptions],
        "ranking": {"figures": board, **ranking_parts(board)} if board and len(board.entrants) > 1 else None,
    }
