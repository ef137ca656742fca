"""A model's name, resolved to where it is served, with which key, at what price and size."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from judge.errors import InputError
from judge.llm.headers import headers_of
from judge.llm.options import ModelOptions
from judge.llm.prices import Tariff, listing, tariff_of
from judge.llm.requests import Request, encode
from judge.messages import _
from judge.workspace import ModelSettings, Settings

OPENAI_URL = "https://api.openai.com/v1"
# Providers that speak OpenAI's protocol are called directly. The prefixes and variables are LiteLLM's.
_COMPATIBLE = {
    "openai": (OPENAI_URL, "OPENAI_API_KEY"),
    "deepseek": ("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "groq": ("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "together_ai": ("https://api.together.ai/v1", "TOGETHERAI_API_KEY"),
    "xai": ("https://api.x.ai/v1", "XAI_API_KEY"),
    "hosted_vllm": (None, "HOSTED_VLLM_API_KEY"),
    "litellm_proxy": (None, "LITELLM_PROXY_API_KEY"),
    "lm_studio": (None, "LM_STUDIO_API_KEY"),
}


@dataclass(frozen=True)
class Model:
    name: str
    provider: str
    wire_name: str
    url: str | None
    key_variable: str
    settings: ModelSettings
    tariff: Tariff | None
    context_tokens: int | None
    output_ceiling: int | None
    reasons: bool
    hosted: bool
    api_key: str | None = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    secrets: list[str] = field(repr=False)
    responses_only: bool
    takes_temperature: bool
    redirected: bool  # --base-url replaced the address in judge.toml, so it is sent no key and none of its headers

    @property
    def compatible(self) -> bool:
        """It takes OpenAI's chat completions as they are."""
        return self.provider in _COMPATIBLE and not self.responses_only

    @cached_property
    def endpoint(self) -> str:
        """The address as it may be stored and shown: a password or a query may hold a secret."""
        if not self.url:
            return self.provider
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def temperature(self, request: Request) -> float | None:
        return request.temperature if self.settings.temperature is None else self.settings.temperature

    def call_key(self, request: Request) -> str:
        """A hash of all that shapes the reply. What a model refuses does not count: the question stays the same."""
        shape = [
            *(self.provider, self.wire_name, self.endpoint, request.messages, request.schema, request.sample),
            *(self.temperature(request), self.settings.max_output_tokens or request.max_tokens),
            sorted(self.settings.parameters.items()),
            *request.images,
        ]
        return hashlib.sha256(encode(shape)).hexdigest()

    def require_key(self) -> None:
        """A server of the user's own may need no key; a provider's does."""
        providers_own = self.provider in _COMPATIBLE and self.url == _COMPATIBLE[self.provider][0]
        has_key = self.api_key or "authorization" in self.headers
        if not (has_key or self.redirected) and (providers_own or self.settings.api_key_env):
            raise InputError(
                _(
                    "{name}: no API key. Set {key_variable} in the environment, or give --base-url for a server that "
                    "needs none.",
                    name=self.name,
                    key_variable=self.key_variable,
                )
            )

    def without_key(self, text: str) -> str:
        """Servers echo a key that they reject. Placeholders such as `none` are too short to be secrets."""
        for secret in (self.api_key, *self.secrets):
            text = text.replace(secret, "[key]") if secret and len(secret) >= 8 else text
        return text


def resolve(name: str, options: ModelOptions, settings: Settings) -> Model:
    """Find out how `name` is reached, and refuse a budget or a batch that cannot work with it."""
    if options.is_local(name, settings):
        raise InputError(_("{name} can only score answers against facts and references; name an LLM.", name=name))
    entry = listing(name)
    provider, slash, wire_name = name.partition("/")
    if not slash:
        provider, wire_name = entry.get("litellm_provider", "openai"), name
    spellings = (name, f"{provider}/{wire_name}", wire_name)
    own = next((settings.models[key] for key in spellings if key in settings.models), ModelSettings())
    price = next((settings.prices[key] for key in spellings if key in settings.prices), None)
    default_url, key_variable = _COMPATIBLE.get(provider, (None, f"{provider.upper()}_API_KEY"))
    key_variable = own.api_key_env or key_variable
    from_environment = os.environ.get(f"{provider.upper()}_BASE_URL") or os.environ.get(f"{provider.upper()}_API_BASE")
    url = options.base_url or own.base_url or from_environment or default_url
    redirected = bool(url and own.base_url and _checked(url, name) != _checked(own.base_url, name))
    headers, secrets = headers_of(name, provider, wire_name, None if redirected else own)
    model = Model(
        name=name,
        provider=provider,
        wire_name=wire_name,
        url=_checked(url, name) if url else None,
        key_variable=key_variable,
        settings=own,
        tariff=tariff_of(name, price, options.batch),
        context_tokens=own.context_tokens or entry.get("max_input_tokens"),
        output_ceiling=entry.get("max_output_tokens"),
        reasons=bool(entry.get("supports_reasoning")),
        hosted=bool(entry.get("input_cost_per_token")),
        api_key=None if redirected else os.environ.get(key_variable, "").strip() or None,
        headers=headers,
        secrets=secrets,
        responses_only=entry.get("mode") == "responses" or wire_name.startswith("responses/"),
        takes_temperature=own.temperature is not None or _takes_temperature(wire_name, entry, own),
        redirected=redirected,
    )
    if not wire_name:
        raise InputError(
            _("{name}: the model's name is missing after the slash. Write it as in openai/gpt-5.4-mini.", name=name)
        )
    if model.api_key and not (model.api_key.isascii() and model.api_key.isprintable()):
        raise InputError(
            _("{key_variable} holds characters that no API key has. Copy the key again.", key_variable=key_variable)
        )
    if provider in _COMPATIBLE and not model.url and not options.files:
        raise InputError(_("{name}: the server's address is not known. Give --base-url.", name=name))
    if options.see and provider == "gigachat" and not options.files:
        raise InputError(f"{name}: LiteLLM uploads images without checking the server's certificate. Leave out --see.")
    if options.see and model.hosted and not entry.get("supports_vision"):
        raise InputError(_("{name}: it takes no images. Leave out --see, or name a model that does.", name=name))
    if options.batch and not model.compatible:
        raise InputError(f"{name}: --batch needs a provider with OpenAI's Batch API. Leave out --batch.")
    if options.budget is not None and model.tariff is None:
        raise InputError(
            _(
                "{name}: its price is unknown, so a budget cannot be kept. Leave out --budget, or add to judge.toml, "
                'in US dollars for a million tokens:\n[prices."{name}"]\ninput = 2.5\noutput = 10',
                name=name,
            )
        )
    return model


def _takes_temperature(wire_name: str, entry: dict[str, Any], own: ModelSettings) -> bool:
    """By LiteLLM's table, since a batch shows a refusal only a day later. OpenAI's models take none as they reason."""
    if entry.get("litellm_provider") in ("openai", "azure") and entry.get("supports_reasoning"):
        effort = own.parameters.get("reasoning_effort", entry.get("default_reasoning_effort"))
        return effort == "none" or wire_name.startswith("gpt-5-chat")
    return bool(entry.get("supports_sampling_params", True))


def _checked(url: str, name: str) -> str:
    try:
        parts = urlsplit(url.strip())
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise InputError(
            _("{name}: the base URL is not an HTTP address. Write it as in http://127.0.0.1:8080/v1.", name=name)
        )
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions")).geturl()
