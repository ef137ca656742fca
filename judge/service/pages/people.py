"""Make and revoke experts' tokens. Leads' tokens are the administrator's, so that no page can lock every lead out."""

import threading

from fastapi import APIRouter, Request
from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.experts import split_names
from judge.messages import _
from judge.service.context import Shared
from judge.service.guards import TOKEN_COOKIE, set_cookie
from judge.service.pages.operator_forms import Filled
from judge.service.pages.rendering import page, redirect

router = APIRouter()
_turn = threading.Lock()


@router.get("/people")
def people_page(request: Request, service: Shared) -> Response:
    return page(request, "people", roles=service.tokens.roles(), is_open=not service.tokens.required)


@router.post("/people")
def change_tokens(request: Request, service: Shared, form: Filled) -> Response:
    """The first token shuts out everyone who has none, so it is the lead's own, and signs her in."""
    tokens = service.tokens
    with _turn:
        is_first, roles = not tokens.required, {name.casefold(): role for name, role in tokens.roles().items()}
        revoked, chosen = form.text("revoke"), form.text("revoke") or form.text("renew")
        names = [chosen] if chosen else [service.rater(name) for name in split_names(form.text("names"))]
        if not names or (is_first and (chosen or len(names) > 1)):
            raise HTTPException(422, _("Give your own name alone.") if is_first else _("Name at least one expert."))
        for name in names:
            if roles.get(name.casefold()) != ("expert" if chosen else None):
                taken, other = _("{name} has a token already.", name=name), _("{name} is no expert here.", name=name)
                return redirect(request, "/people", [("error", other if chosen else taken)])
        if revoked:
            tokens.revoke(revoked)
            return redirect(
                request, "/people", [("good", _("{name} has no token now. The scores stay.", name=revoked))]
            )
        issued = {name: tokens.issue(name, "lead" if is_first else "expert") for name in names}
    notes = [("good", _("The token of {name}: `{token}`", name=name, token=token)) for name, token in issued.items()]
    response = redirect(request, "/people", [*notes, ("warning", _("Copy it now: a token is shown only once."))])
    if is_first:
        set_cookie(response, request, TOKEN_COOKIE, issued[names[0]])
    return response
