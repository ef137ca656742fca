"""A cell as a lead sees it, with the forms for a ruling and for a score that is not blind."""

from fastapi import APIRouter, Request
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from judge.analysis import charges_of, reasons_for, reasons_of
from judge.errors import InputError
from judge.experts import NewerRuling, waiting_cards, withdraw_ruling, wrong_gold
from judge.messages import _, message_of
from judge.service.addresses import CELL, cell_address
from judge.service.cells import StoredCell, cells_of, find_cell, only_match
from judge.service.context import Service, Shared, Who
from judge.service.pages.forms import Posted, Typed
from judge.service.pages.login import own_address
from judge.service.pages.rendering import page
from judge.service.queues import standing_of
from judge.service.reviews import Decision, baseline_of, rule_on, scale_in
from judge.service.scoresheets import LONGEST_COMMENT, make_score, scoresheet, typed_number, typed_scoresheet
from judge.workspace import OPEN, blamed_cards, cell_rulings, cell_scores, is_drawn

router = APIRouter()


@router.get(CELL)
def cell_page(
    request: Request,
    service: Shared,
    run: str,
    task_id: str,
    system: str | None = None,
    trial: int | None = None,
    judge: str | None = None,
) -> Response:
    return _shown(request, service, find_cell(service.records, run, task_id, system, trial), judge or None)


@router.post(CELL + "/rulings")
def post_ruling(
    request: Request, service: Shared, caller: Who, form: Posted, run: str, task_id: str, system: str, trial: int
) -> Response:
    cell, fields = only_match(cells_of(service.records, run, task_id), task_id, system, trial), form.fields
    said = {name: fields.get(name) for name in ("cause", "reason", "version", "replaces")}
    try:
        typed = fields.get("final_score", "").strip()
        if typed and fields.get("na"):
            raise InputError(_("Give a score or tick N/A, not both."))
        is_na = fields.get("na") or typed.casefold() in ("n/a", "na", "н/д")
        score = None if is_na else typed_number(typed, _("The final score"))
        decision = Decision.model_validate(said | {"final_score": score})
        ruled = rule_on(service.records, cell, service.author(caller, fields.get("lead"), "lead"), decision)
    except ValidationError:
        problem = _("Choose a cause, and give a reason of at most {n} characters.", n=LONGEST_COMMENT)
        return _shown(request, service, cell, status=422, ruling=form.refused(problem))
    except InputError as error:
        status = 409 if isinstance(error, NewerRuling) else 422
        return _shown(request, service, cell, status=status, ruling=form.refused(message_of(error)))
    except HTTPException as error:
        return _shown(request, service, cell, status=error.status_code, ruling=form.refused(error.detail))
    # The verdicts that a wrong card taints are listed on the cell's page.
    back = "" if ruled.wrong_gold else fields.get("back", "")
    return RedirectResponse(own_address(back, cell_address(cell.key)), 303)


@router.post(CELL + "/withdrawals")
def post_withdrawal(
    service: Shared, caller: Who, form: Posted, run: str, task_id: str, system: str, trial: int
) -> Response:
    key = only_match(cells_of(service.records, run, task_id), task_id, system, trial).key
    lead = service.author(caller, form.fields.get("lead"), "lead")
    withdraw_ruling(service.records, key, lead, replaces=form.fields.get("replaces"))
    return RedirectResponse(own_address(form.fields.get("back", ""), cell_address(key)), 303)


@router.post(CELL + "/scores")
def post_score(
    request: Request, service: Shared, caller: Who, form: Posted, run: str, task_id: str, system: str, trial: int
) -> Response:
    records = service.records
    cell = only_match(cells_of(records, run, task_id), task_id, system, trial)
    try:
        rater, filled = (
            service.author(caller, form.fields.get("rater"), "rater"),
            typed_scoresheet(form.fields, form.rules),
        )
        drawn = is_drawn(records, cell.key)
        score = make_score(cell, rater, filled, "random" if drawn else "picked", OPEN, service.viewer)
    except HTTPException as error:
        return _shown(request, service, cell, status=error.status_code, score=form.refused(error.detail))
    records.add_expert_scores([score])
    return RedirectResponse(cell_address(cell.key), 303)


def _shown(
    request: Request,
    service: Service,
    cell: StoredCell,
    judge: str | None = None,
    status: int = 200,
    ruling: Typed | None = None,
    score: Typed | None = None,
) -> Response:
    records, key = service.records, cell.key
    standing, own = records.standing(key.run, judge, key.task_id), standing_of(records, key, judge)
    scale = scale_in(records, cell.run)
    siblings = [each.key for each in cells_of(records, key.run, key.task_id)]
    return page(
        request,
        "cell",
        status,
        cell=cell,
        own=own,
        judge=standing.judge,
        scale=scale,
        siblings=siblings if len(siblings) > 1 else [],
        reasons=reasons_for(own, baseline_of(records, key.run, judge) if own.experts else None),
        material=service.viewer.material(cell, blind=False),
        file_address=lambda number: "/api/v1" + cell_address(key, "files", number),
        sheet=scoresheet(cell, service.viewer.gold(cell)),
        scores=cell_scores(records, key),
        rulings=cell_rulings(records, key),
        wrong_gold=wrong_gold(
            records, (each for each in blamed_cards(records, key.run) if each.task_id == key.task_id)
        ),
        waiting=[card for card in waiting_cards(records, key.run) if card.task_id == key.task_id]
        if own.waiting
        else [],
        charges=charges_of(own.verdict, cell.rubric),
        reason=reasons_of(own, cell.rubric).why,
        typed_ruling=ruling or Typed(),
        typed_score=score or Typed(),
    )
