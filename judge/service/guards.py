"""Every request passes here before its body is read: who sent it, from where, and how large it may be."""

import ipaddress
import re
import secrets
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judge.errors import InputError
from judge.messages import _, speaking
from judge.service.languages import language_of
from judge.service.tokens import Tokens
from judge.workspace import MB

TOKEN_COOKIE, FORM_COOKIE = "judge_token", "judge_form"
FORM_MB, JSON_MB = 1, 10
# Whatever these do not match is a lead's, so a new route is closed until it is listed.
PUBLIC = re.compile(r"/(login|logout|language/\w+|openapi\.json|static/[\w.-]+)")
FOR_EXPERTS = re.compile(r"/|(/score|/vote|/api/v1/queue)(/.*)?")
_UPLOAD = re.compile(r"/api/v1/runs/[^/]+(/cells/[^/]+)?|/upload|/runs/[^/]+/tasks/[^/]+")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def set_cookie(response: Response, request: Request, name: str, value: str, seconds: int | None = None) -> None:
    response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=request.url.scheme == "https")


class Guard:
    def __init__(
        self, app: ASGIApp, tokens: Tokens, upload_mb: float, refuse: Callable[[Request, Exception], Response]
    ) -> None:
        self._app, self._tokens, self._upload_mb, self._refuse = app, tokens, upload_mb, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # The routes see this same spelling, so no escape can mean one thing here and another there.
        path = scope["path"] = scope["raw_path"].decode("latin-1")
        request = Request(scope)
        with speaking(language_of(request)):
            await self._answer(request, path, receive, send)

    async def _answer(self, request: Request, path: str, receive: Receive, send: Send) -> None:
        scope = request.scope
        known = re.fullmatch(r"[0-9a-f]{32}", request.cookies.get(FORM_COOKIE, ""))
        request.state.caller, request.state.form_token = None, known[0] if known else secrets.token_hex(16)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_page = headers.get("content-type", "").startswith("text/html")
                # Back must show no page after signing out, nor a form that a save has outdated.
                kept = "no-store" if is_page else "max-age=300" if path.startswith("/static/") else "private, no-cache"
                headers.setdefault("Cache-Control", kept)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_page and not known:
                    set_cookie(carrier := Response(), request, FORM_COOKIE, request.state.form_token)
                    headers.append("set-cookie", carrier.headers["set-cookie"])
            await send(message)

        most_mb = self._upload_mb if _UPLOAD.fullmatch(path) else JSON_MB if path.startswith("/api/") else FORM_MB
        try:
            self._admit(request, path)
            _check_size(int(request.headers.get("content-length", 0)), most_mb)
        except (HTTPException, InputError) as error:
            return await self._refuse(request, error)(scope, receive, send_guarded)
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received, most_mb)
            return message

        await self._app(scope, receive_counted, send_guarded)

    def _admit(self, request: Request, path: str) -> None:
        # Another site can point its own name at 127.0.0.1, and a proxy makes every caller look local.
        is_local = is_loopback(_host_of(f"//{request.headers.get('host', '')}"))
        is_proxied = any(name in request.headers for name in ("forwarded", "x-forwarded-for", "x-real-ip"))
        if not self._tokens.required and (is_proxied or not is_local):
            raise HTTPException(403, _("Without tokens the service answers only as localhost or 127.0.0.1."))
        changes = request.method not in ("GET", "HEAD")
        if changes and _is_cross_site(request):
            raise HTTPException(403, _("A post from another site is refused."))
        scheme, _space, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            token = "" if changes and path.startswith("/api/") else request.cookies.get(TOKEN_COOKIE, "")
        request.state.caller = caller = self._tokens.identify(token)
        if PUBLIC.fullmatch(path):
            return
        if caller is None:
            advice = "Send a valid token as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})
        if caller.role != "lead" and not FOR_EXPERTS.fullmatch(path):
            raise HTTPException(403, _("This is for leads. An expert's token opens only the blind queue."))


def _is_cross_site(request: Request) -> bool:
    """Browsers say where a request comes from, and pages cannot forge it. Other programs say nothing."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != request.headers.get("host", "").lower()


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _check_size(size: int, most_mb: float) -> None:
    if size > most_mb * MB:
        raise HTTPException(
            413, _("The request is past the limit of {mb} MB; send it in smaller parts.", mb=format(most_mb, "g"))
        )
