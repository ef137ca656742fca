"""The list of runs, and one run."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from judge.analysis import ScoreTable, Selection, card_warnings, figure_of, reasons_in, run_caveats
from judge.experts import confirm, declines, waiting_cards
from judge.messages import _, current_language
from judge.reports import cells_counted, criteria_table, metric_name, sources_in_words
from judge.service import reviews
from judge.service.addresses import RUN, address
from judge.service.cells import known_run
from judge.service.context import Shared, Who
from judge.service.pages.forms import Posted
from judge.service.pages.leaderboard import IntervalAxis
from judge.service.pages.login import own_address
from judge.service.pages.rendering import page
from judge.service.records import Records
from judge.workspace import Workspace, voted_runs

router = APIRouter()


@router.get("/")
@router.get("/runs")
def runs_page(request: Request, service: Shared, caller: Who) -> Response:
    if caller.role == "expert":
        return RedirectResponse("/score", 303)
    records = service.records
    boards = [reviews.figures_of(records, (run.name,), None) for run in records.runs()]
    return page(
        request,
        "runs",
        rows=[(each.table, each.runs[each.table.info.name], len(set(each.table.system))) for each in boards],
        ticked=reviews.comparable_runs(records),
        warnings=[warning for each in boards for warning in each.warnings],
        unscored=service.unscored_runs(),
        voted=voted_runs(records),
    )


@router.get(RUN)
def run_page(request: Request, service: Shared, run: str, wanted: Annotated[Selection, Query()]) -> Response:
    records, name = service.records, known_run(service.records, run).name
    found, table = records.browse(name, wanted), records.table(name, judge=wanted.judge or None)
    may_wait = name in voted_runs(records) or any(people.waiting for _row, people in table.spoken())

    def changed(**changes: object) -> str:
        return address("runs", run, **wanted.model_dump(exclude_defaults=True) | {"offset": None} | changes)

    return page(
        request,
        "run",
        found=found,
        table=table,
        systems=sorted(set(table.system)),
        modules=list(dict.fromkeys(table.module)),
        sealed=table.output.any() and table.sealed[table.output.astype(bool)].all(),
        judges=records.judges(name),
        wanted=wanted,
        changed=changed,
        axis_of=IntervalAxis.of,
        metric=metric_name(table),
        cells=records.remember(
            ("reasons", name, wanted.model_dump_json(), current_language()),
            lambda: list(reasons_in(Workspace(service.root), found.page)),
        ),
        sources=sources_in_words(found.matching.sources),
        sealable=run in Workspace(service.root).run_names(),
        warnings=list(card_warnings(table)),
        waiting=records.remember(("waiting", name), lambda: waiting_cards(records, name)) if may_wait else [],
        declined=len(declines(records, [name])),
        shown=_figures(records, table, found.matching, wanted),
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


def _figures(records: Records, table: ScoreTable, matching: ScoreTable, wanted: Selection) -> dict[str, Any]:
    """The figures of the cells that the filter lets through."""
    runs, judge = tuple(table.runs), wanted.judge or None
    figures = reviews.figures_of(records, runs, judge)
    estimable = len(matching) == len(table) or not (wanted.q or wanted.status or wanted.source)
    figure, modules = figure_of(table.info.name, matching, estimable=estimable), matching.by(matching.module)
    board = reviews.figures_of(records, runs, judge, wanted.module) if estimable and not wanted.system else None
    return {
        "figure": figure,
        "counted": cells_counted(figure),
        "criteria": board and criteria_table(board),
        "modules": {
            name: figure_of(name, part, estimable=estimable) for name, part in modules.items() if len(modules) > 1
        },
        "bands": matching.summary.product.bands,
        "caveats": list(run_caveats(table)),
        "notes": [*figures.verdicts, *figure.notes, *figures.assumptions],
        "ranking": board if board and len(board.systems) > 1 else None,
    }
