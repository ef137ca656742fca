"""Blind votes on two works side by side."""

from functools import partial
from typing import Any, Literal, cast

from fastapi import APIRouter, Request
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, RedirectResponse, Response

from judge.analysis import DealtBallot, dealt_ballots
from judge.messages import _
from judge.service.addresses import address
from judge.service.api.expert_routes import Expert
from judge.service.api.page_routes import DrawnPages, Highlights
from judge.service.cells import StoredCell, find_cell
from judge.service.context import Service, Shared, Who
from judge.service.downloads import download
from judge.service.pages.forms import Posted
from judge.service.pages.rendering import page, wants_json
from judge.service.scoresheets import LONGEST_COMMENT
from judge.workspace import BLIND, PairSide, Vote, Winner, write_votes

router = APIRouter(prefix="/vote")
Side = Literal["a", "b"]


@router.get("")
@router.get("/{code}")
def voting_page(
    request: Request, service: Shared, caller: Who, code: str = "", expert: str = "", saved: str = ""
) -> Response:
    """Without a `code`, the first pair that waits."""
    if not caller.name and not expert.strip():
        names = sorted({each.ballot.expert for each in _all_ballots(service) if each.ballot.expert})
        return page(request, "name", action="/vote", empty=False, names=names)
    name = service.author(caller, expert, "expert")
    queue = _queue(service, name)
    dealt = _find(queue, code) if code else next((each for each in queue.values() if each.waits), None)
    own = {code: each.votes[name.casefold()] for code, each in queue.items() if name.casefold() in each.votes}
    shared: dict[str, Any] = {
        "given": expert,
        "own": own,
        "saved": saved,
        "count": len(own) + sum(e.waits for e in queue.values()),
    }
    if not dealt:
        return page(request, "voting", code=None, **shared)
    code, cells = dealt.ballot.code, _cells(service, dealt)
    return page(
        request,
        "voting",
        code=code,
        works={side: service.viewer.material(cell, blind=True) for side, cell in cells.items()},
        files={side: partial(address, "vote", code, side, "files", expert=expert) for side in cells},
        versions={side: cell.version for side, cell in cells.items()},
        following=_following(queue, code),
        **shared,
    )


@router.post("/{code}")
def post_vote(request: Request, service: Shared, caller: Who, form: Posted, code: str, expert: str = "") -> Response:
    name = service.author(caller, expert, "expert")
    queue, winner = _queue(service, name), form.fields.get("winner")
    comment, sides = form.fields.get("comment", "").replace("\r\n", "\n").strip(), []
    if winner not in ("a", "b", "tie"):
        raise HTTPException(422, _("Choose the left work, the right one, or a tie."))
    if len(comment) > LONGEST_COMMENT:
        raise HTTPException(422, _("A field is past {n} characters; shorten it.", n=LONGEST_COMMENT))
    for side, cell in _cells(service, _find(queue, code)).items():
        cell.require_version("" if service.viewer.has_changed(cell) else form.fields.get(f"version_{side}", ""))
        sides.append(PairSide(cell.key, cell.state.gold_sha256, cell.state.output_sha256, cell.checked.length))
    write_votes(service.records, [Vote(sides[0], sides[1], cast(Winner, winner), "expert", name, comment, BLIND)])
    target = address("vote", *filter(None, [_following(queue, code)]), expert=expert, saved=code)
    return JSONResponse({"next": target}) if wants_json(request) else RedirectResponse(target, 303)


@router.get("/{code}/{side}/files/{number}")
def download_file(service: Shared, expert: Expert, code: str, side: Side, number: int) -> Response:
    name, content = service.viewer.file(_cell(service, expert, code, side), number, blind=True)
    return download(f"{code}-{side}-{name}", content)


@router.get("/{code}/{side}/files/{number}/pages")
def count_pages(service: Shared, expert: Expert, code: str, side: Side, number: int) -> DrawnPages:
    return DrawnPages(pages=service.drawings.of(_cell(service, expert, code, side), number, blind=True).pages)


@router.get("/{code}/{side}/files/{number}/pages/{place}")
def draw_page(
    service: Shared, expert: Expert, code: str, side: Side, number: int, place: int, mark: Highlights = ()
) -> Response:
    drawing = service.drawings.of(_cell(service, expert, code, side), number, blind=True)
    return Response(service.drawings.image(drawing, place, list(mark)), media_type="image/jpeg")


def _all_ballots(service: Service) -> list[DealtBallot]:
    return service.records.remember(("ballots",), partial(dealt_ballots, service.records))


def _queue(service: Service, expert: str) -> dict[str, DealtBallot]:
    """The expert's pairs, and those that were dealt to nobody, by their codes."""
    ballots = _all_ballots(service)
    return {
        each.ballot.code: each for each in ballots if (each.ballot.expert or expert).casefold() == expert.casefold()
    }


def _find(queue: dict[str, DealtBallot], code: str) -> DealtBallot:
    if code not in queue:
        raise HTTPException(404, _("Your queue has no such pair, or one of its works has changed."))
    return queue[code]


def _following(queue: dict[str, DealtBallot], code: str) -> str | None:
    """The next pair that waits, going round to those that were skipped."""
    codes = list(queue)
    place = codes.index(code)
    return next((each for each in [*codes[place + 1 :], *codes[:place]] if queue[each].waits), None)


def _cells(service: Service, dealt: DealtBallot) -> dict[str, StoredCell]:
    keys = {"a": dealt.ballot.a.key, "b": dealt.ballot.b.key}
    return {side: find_cell(service.records, key.run, key.task_id, key.system, key.trial) for side, key in keys.items()}


def _cell(service: Service, expert: str, code: str, side: Side) -> StoredCell:
    return _cells(service, _find(_queue(service, expert), code))[side]
