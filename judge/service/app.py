"""Put the service together, and turn errors into answers."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from judge.errors import InputError, Trouble, Unreadable, listed
from judge.experts import NewerRuling
from judge.llm import ModelOptions
from judge.messages import _, message_of, on_page, speaking, translated
from judge.service import api, pages
from judge.service.addresses import address
from judge.service.context import Service
from judge.service.drawings import Drawings
from judge.service.guards import FOR_EXPERTS, Guard
from judge.service.jobs import Jobs
from judge.service.languages import language_of
from judge.service.pages.rendering import page, wants_json
from judge.service.records import Records, Unavailable
from judge.service.tokens import Tokens
from judge.service.viewing import Viewer
from judge.workspace import Workspace, is_disk_full

ABOUT = (
    "Upload runs, score them, and compare the judge with experts. Where the workspace has tokens, send one as "
    '`Authorization: Bearer TOKEN`; an expert\'s opens only `/api/v1/queue`. An error is `{"detail": "..."}`.'
)


def build_service(workspace: Workspace, tokens: Tokens, models: ModelOptions) -> FastAPI:
    """`models` is the judge of scoring jobs; what it leaves open comes from judge.toml."""
    root, limits, records = workspace.root, workspace.settings.limits, Records(workspace.database)
    viewer = Viewer(root, records, limits)
    service = Service(root, records, viewer, Jobs(root, records, models), tokens, Drawings(viewer, workspace))

    @asynccontextmanager
    async def running(_app: FastAPI) -> AsyncIterator[None]:
        service.jobs.start()
        yield
        service.jobs.stop()
        service.viewer.close()
        service.drawings.close()

    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="judge",
        version="1",
        description=ABOUT,
        docs_url=None,
        redoc_url=None,
        lifespan=running,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service, app.state.notes = service, {}
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (
        HTTPException,
        RequestValidationError,
        InputError,
        Unreadable,
        Trouble,
        Unavailable,
        OSError,
        Exception,
    ):
        app.add_exception_handler(kind, _refusal)
    app.add_middleware(Guard, tokens=tokens, upload_mb=limits.file_mb, refuse=_refusal)
    return app


def _refusal(request: Request, error: Exception) -> Response:
    with speaking(language_of(request)):  # A crash is answered outside the guard.
        return _refused(request, error)


def _refused(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    status, detail, headers = _explained(error)
    caller = request.state.caller
    is_blind = not caller or caller.role != "lead" or (path != "/" and FOR_EXPERTS.fullmatch(path))
    if is_disk_full(error):
        logging.getLogger(__name__).warning("%s", error)
        status, detail = 507, _("The server's disk is full, so this was not saved. Try again when it has space.")
    elif is_blind and isinstance(error, InputError | Unreadable | Trouble | OSError):
        logging.getLogger(__name__).warning("%s", error)
        # These errors name runs and their folders.
        status, detail = 409, _("Something in the workspace needs a lead's attention; the service's log says what.")
    # Pages link to the API's downloads, and a person who follows such a link gets a page.
    is_api = path.startswith("/api/") and request.headers.get("sec-fetch-mode") != "navigate"
    with nullcontext() if is_api else on_page():
        detail = translated(detail).encode(errors="replace").decode()
    if is_api or wants_json(request):
        return JSONResponse({"detail": detail}, status, headers)
    if status == 401:
        query = request.scope["query_string"].decode("latin-1")
        return RedirectResponse(
            address("login", next=f"{path}?{query}".rstrip("?") if request.method == "GET" else ""), 303
        )
    response = page(request, "refusal", status, code=status, detail=detail)
    response.headers.update(headers)
    return response


def _explained(error: Exception) -> tuple[int, str, dict[str, str]]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail, dict(error.headers or {})
    if isinstance(error, RequestValidationError):
        return 422, listed(map(_problem, error.errors())), {}
    if isinstance(error, NewerRuling):
        return 409, message_of(error), {}
    if isinstance(error, Unavailable):
        return 503, _("Nothing was stored; try again. {why}", why=message_of(error)), {"Retry-After": "10"}
    if isinstance(error, InputError | Unreadable | Trouble | OSError):
        return 500 if isinstance(error, Trouble | OSError) else 422, message_of(error), {}
    # The error could name a product, so it is not sent. Uvicorn logs it, and then drops the connection.
    return 500, _("The service failed through a fault of its own; its log says where."), {"Connection": "close"}


def _problem(error: dict[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return f"The body is not valid JSON at character {error['loc'][-1]}: {error['ctx']['error']}."
    if tuple(error["loc"]) == ("body",):
        return "Send a JSON object as the body, with `Content-Type: application/json`."
    return f"{'.'.join(map(str, error['loc']))}: {error['msg']}"
