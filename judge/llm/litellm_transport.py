"""Providers with a protocol of their own, through LiteLLM."""

import asyncio
import json
import os
import ssl
from collections.abc import Iterator
from typing import Any

from judge.errors import InputError
from judge.llm.models import Model
from judge.llm.network import own_bundle, proxy_for, untrusted
from judge.llm.responses import Fault, Response
from judge.messages import _

_NETWORK_LIBRARIES = ("aiohttp", "httpx", "httpcore")


class LiteLlmTransport:
    def __init__(self, model: Model) -> None:
        self._model = model
        proxy_for(model.url, takes_all_proxy=False)
        self._bundle = own_bundle()
        if model.provider == "gigachat" and not os.environ.get("GIGACHAT_ACCESS_TOKEN", "").strip():
            raise InputError(
                f"{model.name}: LiteLLM would sign in to GigaChat without checking the server's certificate, which "
                "exposes your credentials. Get a token yourself and put it in GIGACHAT_ACCESS_TOKEN."
            )
        self._litellm: asyncio.Future[Any] = asyncio.ensure_future(asyncio.to_thread(_import_litellm))

    async def send(self, key: str, body: bytes) -> Response:
        litellm, model = await asyncio.shield(self._litellm), self._model
        request = json.loads(body) | {"model": model.name}
        if model.headers:
            request["extra_headers"] = dict(model.headers)
        litellm.ssl_verify = self._bundle or litellm.ssl_verify
        url = model.url
        if model.provider == "anthropic":
            url = url and url.removesuffix("/v1")
            first = request["messages"][0]
            # Anthropic caches a prompt only up to a mark.
            if first["role"] == "system":
                first["content"] = [{"type": "text", "text": first["content"], "cache_control": {"type": "ephemeral"}}]
        try:
            completion = await litellm.acompletion(
                **request,
                api_base=url,
                api_key=model.api_key or ("none" if model.responses_only or model.redirected else None),
                timeout=model.settings.timeout,
                num_retries=0,
                max_retries=0,
            )
        except litellm.Timeout:
            raise Fault("late", _("no answer in {timeout:g} s", timeout=model.settings.timeout)) from None
        except Exception as error:  # LiteLLM passes on whatever a provider's own library raises.
            return _as_response(model, error, isinstance(error, litellm.UnsupportedParamsError))
        return Response(200, completion.model_dump_json(warnings=False))

    async def close(self) -> None:
        if self._litellm.done() and not self._litellm.exception():
            await self._litellm.result().close_litellm_async_clients()


def _as_response(model: Model, error: Exception, unsupported: bool) -> Response:
    said = str(getattr(error, "message", error))
    # `status_code` is LiteLLM's own: it turns an overloaded provider's 529 or 503 into 500, the model's failure.
    origin = getattr(error, "litellm_provider_origin_status", None)
    status = 400 if unsupported else origin or getattr(error, "status_code", None)
    causes = list(_causes(error))
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        raise untrusted(model.endpoint)
    if not unsupported and not any(type(cause).__module__.startswith(_NETWORK_LIBRARIES) for cause in causes):
        # Nothing went out, so every call would end alike: there is no key, no such provider, or a package is missing.
        first_line = model.without_key(said.partition("\n")[0])[:400]
        raise InputError(
            f"{model.name}: LiteLLM cannot make the call ({first_line}). Check the name, which is PROVIDER/MODEL, "
            f"and the provider's settings, such as {model.key_variable}."
        )
    if "cannot connect" in said.lower():
        raise Fault("unreachable", _("cannot connect"))
    headers = getattr(error, "litellm_response_headers", None) or {}
    # LiteLLM reports a dropped connection as status 500; only a real answer comes with headers.
    if not isinstance(status, int) or (status == 500 and not headers):
        raise Fault("lost", " ".join(said.split())[:400])
    return Response(status, said, dict(headers))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _import_litellm() -> Any:
    """Left to itself, LiteLLM downloads tables, reads .env files and prints advice on standard output."""
    for name in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES"):
        os.environ.setdefault(f"LITELLM_LOCAL_{name}", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    return litellm
