"""Edit a task's gold card. Where experts' scores would wait, the page says how many before it saves."""

import threading
from functools import partial

from fastapi import APIRouter, Request
from starlette.responses import Response

from judge.errors import InputError
from judge.messages import _, message_of
from judge.service.addresses import CELL, address
from judge.service.card_editing import CardFile, RowsCard, checked_card, count_waiting
from judge.service.cells import find_cell
from judge.service.context import Shared
from judge.service.pages.forms import Posted
from judge.service.pages.rendering import page, redirect
from judge.workspace import Workspace, digest

router = APIRouter()
# Two leads may save at once, so the look at the card and the write are one step.
_turn = threading.Lock()


@router.get(CELL + "/gold")
def card_page(request: Request, service: Shared, run: str, task_id: str, system: str, trial: int) -> Response:
    cell = find_cell(service.records, run, task_id, system, trial)
    card = (CardFile if cell.run.folder else RowsCard)(Workspace(service.root), service.records, cell)
    return page(request, "gold", key=cell.key, card=card, version=digest(card.text), text=card.text)


@router.post(CELL + "/gold")
def save_card(
    request: Request, service: Shared, form: Posted, run: str, task_id: str, system: str, trial: int
) -> Response:
    workspace, text = Workspace(service.root), form.fields.get("text", "").replace("\r\n", "\n")
    with _turn:
        cell = find_cell(service.records, run, task_id, system, trial)
        card = (CardFile if cell.run.folder else RowsCard)(workspace, service.records, cell)
        shown = partial(page, request, "gold", key=cell.key, card=card, version=digest(card.text), text=text)
        if form.fields.get("version") != digest(card.text):
            return shown(409, is_stale=True)
        try:
            gold = checked_card(workspace, card, text)
        except InputError as error:
            return shown(422, error=message_of(error))
        waiting = count_waiting(service.records, card.runs, task_id, gold)
        if waiting and form.fields.get("waiting") != str(waiting):
            return shown(200, waiting=waiting)
        card.save(text)
    notes = [("good", _("The gold card of {task} is saved. Score the run again to apply it.", task=task_id))]
    if waiting:
        notes.append(("warning", _("After that, confirm the waiting scores on the run's page: {n}.", n=waiting)))
    return redirect(request, address("runs", run, "manage"), notes)
