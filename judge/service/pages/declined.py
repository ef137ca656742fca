"""The cells that experts declined, for a lead."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from judge.experts import declines
from judge.service.context import Shared
from judge.service.pages.rendering import page

router = APIRouter()


@router.get("/declined")
def declined_page(request: Request, service: Shared) -> Response:
    return page(request, "declined", declined=declines(service.records))
