"""The body of a request, in the form that one model accepts."""

import re
from collections.abc import Sequence
from typing import Any

from judge.llm.headers import HEADER_PARAMETERS
from judge.llm.models import OPENAI_URL, Model
from judge.llm.requests import Message, Request, encode
from judge.llm.unions import without_unions

# These names are stored, so they stay as they are.
ADAPTATIONS = {
    "no_temperature": "it refuses a temperature, so its own is used",
    "max_completion_tokens": "it refuses max_tokens, so max_completion_tokens is sent",
    "no_token_limit": "it refuses a token limit, so none is sent",
    "plain_schema": "it refuses bounds in a JSON schema, so they are left out of it",
    "no_unions": "it refuses anyOf in a JSON schema, so what may be null is made optional",
    "json_object": "it refuses JSON schemas, so the schema is put in the prompt",
    "no_response_format": "it refuses response_format, so the schema is put in the prompt",
    "no_system_role": "it refuses a system message, so that text opens the user's message",
    "large_schema": "it refuses some schemas, such as very large ones, so those are put in the prompt",
    "token_ceiling": "it writes at most {} tokens",
    "token_floor": "its reasoning used up the token limit, so the limit starts at {}",
}
_BOUNDS = ("minimum", "maximum", "maxLength")
_TOKEN_LIMIT = re.compile(r"max_(completion_|output_|new_)?tokens")
_CEILING = re.compile(r"(?:at most |less than or equal to |<= ?|> |\[1, |maximum (?:value )?(?:of |is ))`?(\d+)")
_FORMAT = re.compile(r"response_format|schema|json_object|json mode|structured output|grammar|output_format")
_TOO_LARGE = re.compile(r"too (many|large|big|long|complex|deep)|exceed|\blimit(:| of)|at most \d|up to \d")


class Dialect:
    """Gives up, one by one, what the model refuses. `changes` maps each adaptation to its figure."""

    def __init__(self, model: Model, changes: dict[str, int]) -> None:
        self._model = model
        self.changes = changes
        self._takes_schemas = False
        # These say nothing of other schemas, so they are no part of `changes`, which later commands start from.
        self._refused_schemas: set[bytes] = set()
        self._temperature_withheld = False

    def in_use(self) -> dict[str, int]:
        unstored = {"large_schema": bool(self._refused_schemas), "no_temperature": self._temperature_withheld}
        return self.changes | {name: 1 for name, applies in unstored.items() if applies}

    def accepted(self, body: dict[str, Any]) -> None:
        self._takes_schemas |= "json_schema" in body.get("response_format", {})

    @property
    def ceiling(self) -> int:
        """The highest token limit to ask for."""
        model = self._model
        bounds = (self.changes.get("token_ceiling"), model.settings.max_output_tokens or model.output_ceiling or 65_536)
        return min(bound for bound in bounds if bound)

    @property
    def takes_unions(self) -> bool:
        """GigaChat takes no `anyOf`, whichever proxy it stands behind."""
        return "no_unions" not in self.changes and "gigachat" not in self._model.name.lower()

    def token_limit(self, request: Request) -> int:
        """The limit of a first attempt. Reasoning counts against it, so a model that reasons starts higher."""
        if self._model.settings.max_output_tokens:
            return self.ceiling
        floor = self.changes.get("token_floor", 0) if request.read else 0
        return min(max(request.max_tokens * (4 if self._model.reasons else 1), floor), self.ceiling)

    def raise_floor(self, limit: int) -> None:
        """Start later calls at a limit that proved enough, so that each does not pay for a wasted attempt."""
        self.changes["token_floor"] = max(limit, self.changes.get("token_floor", 0))

    def body(self, request: Request, messages: Sequence[Message], limit: int) -> dict[str, Any]:
        model, changes = self._model, self.changes
        own = {name: value for name, value in model.settings.parameters.items() if name not in HEADER_PARAMETERS}
        body: dict[str, Any] = {"model": model.wire_name, "messages": list(messages), **own}
        if (temperature := model.temperature(request)) is not None and "no_temperature" not in changes:
            if model.takes_temperature:
                body["temperature"] = temperature
            self._temperature_withheld = not model.takes_temperature
        if "no_token_limit" not in changes:
            newer = "max_completion_tokens" in changes or model.url == OPENAI_URL
            body["max_completion_tokens" if newer else "max_tokens"] = min(limit, self.ceiling)
        is_refused = self._refused_schemas and encode(request.schema) in self._refused_schemas
        if request.schema and (is_refused or "json_object" in changes):
            schema_in_words = f"Reply with one JSON object of this schema:\n{encode(request.schema).decode()}"
            body["messages"] = with_remark(messages, schema_in_words)
            if not is_refused and "no_response_format" not in changes:
                body["response_format"] = {"type": "json_object"}
        elif request.schema:
            schema = _without_bounds(request.schema) if "plain_schema" in changes else request.schema
            # Strict mode allows no optional keys.
            named: dict[str, Any] = {"name": "reply", "strict": self.takes_unions}
            named["schema"] = schema if self.takes_unions else without_unions(schema)
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        if "no_system_role" in changes and _has_system(body):
            system, first, *rest = body["messages"]
            body["messages"] = [{**first, "content": f"{system['content']}\n\n{first['content']}"}, *rest]
        if request.images:
            *earlier, last = body["messages"]
            parts = [part for image in request.images for part in _image_parts(*image)]
            body["messages"] = [*earlier, {**last, "content": [*parts, {"type": "text", "text": last["content"]}]}]
        return body

    def adapt(self, refusal: str, request: Request, body: dict[str, Any]) -> bool:
        """Give up the part of `body` that the refusal names. False when it names nothing that can be given up."""
        said = refusal.lower()
        form = body.get("response_format", {}).get("type")
        limit = body.get("max_tokens") or body.get("max_completion_tokens")
        if form == "json_schema" and _FORMAT.search(said) and (self._takes_schemas or _TOO_LARGE.search(said)):
            self._refused_schemas.add(encode(request.schema))
        elif "temperature" in said and "temperature" in body:
            self.changes["no_temperature"] = 1
        elif limit and _TOKEN_LIMIT.search(said):
            ceiling = min((int(figure) for figure in _CEILING.findall(said) if int(figure) > 1), default=limit)
            if ceiling < limit:
                self.changes["token_ceiling"] = ceiling
            elif re.search("too (large|high|big)|exceed", said) and limit > 512:
                self.changes["token_ceiling"] = limit // 2
            else:
                self.changes["max_completion_tokens" if "max_tokens" in body else "no_token_limit"] = 1
        elif form == "json_schema" and "anyof" in said and "no_unions" not in self.changes:
            self.changes["no_unions"] = 1
        elif form and _FORMAT.search(said):
            bounded = any(f'"{bound}"'.encode() in encode(body["response_format"]) for bound in _BOUNDS)
            if bounded and any(bound.lower() in said for bound in _BOUNDS):
                self.changes["plain_schema"] = 1
            else:
                self.changes["json_object" if form == "json_schema" else "no_response_format"] = 1
        elif _has_system(body) and re.search(r"system\W+(role|message|prompt)|role.{0,40}system|developer instr", said):
            self.changes["no_system_role"] = 1
        else:
            return False
        return True


def with_remark(messages: Sequence[Message], remark: str) -> list[Message]:
    """The remark goes last, so that the start of the prompt stays in the provider's cache."""
    *earlier, last = messages
    return [*earlier, {**last, "content": f"{last['content']}\n\n{remark}"}]


def _image_parts(caption: str, jpeg: str) -> list[dict[str, Any]]:
    image = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{jpeg}"}}
    return [{"type": "text", "text": caption}, image]


def _has_system(body: dict[str, Any]) -> bool:
    return len(body["messages"]) > 1 and body["messages"][0]["role"] == "system"


def _without_bounds(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without_bounds(item) for item in schema]
    if isinstance(schema, dict):
        # A property may itself be named `minimum`; its value is then a schema, not a number.
        return {k: _without_bounds(v) for k, v in schema.items() if k not in _BOUNDS or isinstance(v, dict)}
    return schema
