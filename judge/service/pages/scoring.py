"""Blind scoring. Where there are no tokens the expert's name travels in the address, so each tab keeps its own."""

from functools import partial

from fastapi import APIRouter, Request
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, RedirectResponse, Response

from judge.messages import _, masked
from judge.scoring import is_current
from judge.service import queues
from judge.service.addresses import address
from judge.service.context import Service, Shared, Who
from judge.service.dealt import queue_of
from judge.service.pages.forms import Posted, Typed
from judge.service.pages.rendering import page, wants_json
from judge.service.queues import BlindCell, open_blind
from judge.service.scoresheets import LONGEST_COMMENT, Scoresheet, scoresheet, typed_scoresheet
from judge.workspace import blamed_cards, drawn_cells

router = APIRouter(prefix="/score")


@router.get("")
def queue_page(
    request: Request, service: Shared, caller: Who, expert: str = "", saved: str = "", about: bool = False
) -> Response:
    if not caller.name and not expert.strip():
        return _ask_name(request, service, "/score")
    name = service.author(caller, expert, "expert")
    entries = queues.queue_entries(service.root, service.records, name)
    return page(
        request, "queue", expert=name, given=expert, entries=entries, saved=_saved(service, name, saved), about=about
    )


@router.get("/{code}")
def scoring_page(
    request: Request, service: Shared, caller: Who, code: str, expert: str = "", saved: str = ""
) -> Response:
    if not caller.name and not expert.strip():
        return _ask_name(request, service, address("score", code))
    blind = open_blind(service.records, service.author(caller, expert, "expert"), code)
    return _shown(request, service, blind, expert, saved=saved)


@router.get("/{code}/findings")
def findings_page(request: Request, service: Shared, caller: Who, code: str, expert: str = "") -> Response:
    """The findings all but tell the score, so they are sent only when they are asked for, and that is recorded."""
    blind = open_blind(service.records, service.author(caller, expert, "expert"), code)
    queues.note_opened(service.records, blind, "findings")
    return _shown(request, service, blind, expert, unfolded=True)


@router.post("/{code}")
def post_score(request: Request, service: Shared, caller: Who, form: Posted, code: str, expert: str = "") -> Response:
    blind = open_blind(service.records, service.author(caller, expert, "expert"), code)
    try:
        filled = typed_scoresheet(form.fields, form.rules)
        queues.submit_blind(service.records, service.viewer, blind, filled, form.fields.get("replaces"))
    except HTTPException as error:
        if wants_json(request):
            raise
        return _shown(request, service, blind, expert, form.refused(error.detail), error.status_code)
    return _go_on(request, service, blind, expert)


@router.post("/{code}/undo")
def post_undo(service: Shared, caller: Who, form: Posted, code: str, expert: str = "") -> Response:
    blind = open_blind(service.records, service.author(caller, expert, "expert"), code)
    queues.undo(service.records, blind, form.fields.get("replaces"))
    return RedirectResponse(address("score", code, expert=expert, saved=code), 303)


@router.post("/{code}/decline")
def post_decline(request: Request, service: Shared, caller: Who, form: Posted, code: str, expert: str = "") -> Response:
    blind = open_blind(service.records, service.author(caller, expert, "expert"), code)
    if len(reason := form.fields.get("reason", "")) > LONGEST_COMMENT:
        raise HTTPException(422, _("A field is past {n} characters; shorten it.", n=LONGEST_COMMENT))
    queues.decline(service.records, blind, reason)
    return _go_on(request, service, blind, expert)


@router.post("/{code}/comparison")
def open_comparison(service: Shared, caller: Who, _form: Posted, code: str, expert: str = "") -> Response:
    blind = open_blind(service.records, service.author(caller, expert, "expert"), code)
    if blind.own:
        queues.note_opened(service.records, blind, "comparison")
    return RedirectResponse(address("score", code, expert=expert), 303)


def _ask_name(request: Request, service: Service, action: str) -> Response:
    drawn = drawn_cells(service.records)
    names = sorted({name for cell in drawn for name in cell.experts})
    return page(request, "name", action=action, empty=not drawn, names=names)


def _go_on(request: Request, service: Service, blind: BlindCell, given: str) -> Response:
    following = _following(service, blind)
    target = address("score", *[following] if following else [], expert=given, saved=blind.code)
    return JSONResponse({"next": target}) if wants_json(request) else RedirectResponse(target, 303)


def _following(service: Service, blind: BlindCell) -> str | None:
    """The next cell that waits, going round to those that were skipped."""
    queue = queue_of(service.records, blind.expert)
    place = next((index for index, each in enumerate(queue) if each.key == blind.cell.key), 0)
    return next((each.code for each in [*queue[place + 1 :], *queue[:place]] if each.waits), None)


def _saved(service: Service, expert: str, code: str) -> tuple[BlindCell, Scoresheet] | None:
    """The confirmation is read back from the store, so an address alone cannot produce it."""
    blind = open_blind(service.records, expert, code) if code else None
    return (blind, scoresheet(blind.cell, service.viewer.gold(blind.cell))) if blind else None


def _shown(
    request: Request,
    service: Service,
    blind: BlindCell,
    given: str,
    typed: Typed | None = None,
    status: int = 200,
    saved: str = "",
    unfolded: bool = False,
) -> Response:
    records, cell = service.records, blind.cell
    queue = [each for each in queue_of(records, blind.expert) if each.declined is None]
    revealed = queues.reveal(service.root, records, blind) if queues.has_compared(records, blind) else None
    sheet = scoresheet(cell, service.viewer.gold(cell))
    return page(
        request,
        "scoring",
        status,
        blind=blind,
        given=given,
        material=service.viewer.material(cell, blind=True),
        file_address=lambda number: address("api", "v1", "queue", blind.code, "files", number, expert=given),
        sheet=sheet,
        typed=typed or Typed.of(blind.latest, sheet),
        card_changed=bool(blind.latest and not is_current(blind.latest, cell.state)),
        card_is_wrong=any(each.task_id == cell.key.task_id for each in blamed_cards(records, cell.key.run)),
        done=sum(each.done for each in queue),
        count=len(queue),
        following=_following(service, blind),
        saved=_saved(service, blind.expert, saved),
        unfolded=unfolded,
        revealed=revealed,
        own=queues.standing_of(records, cell.key) if revealed else None,
        veil=partial(masked, mask=service.viewer.masker(cell) if revealed and revealed.product_hidden else str),
    )
