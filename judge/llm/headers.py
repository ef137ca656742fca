"""The HTTP headers that a model gets beside its key."""

import os
import re
from string import Template

from judge.errors import InputError
from judge.workspace import ModelSettings

_OPENAI = {
    "OpenAI-Organization": ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION"),
    "OpenAI-Project": ("OPENAI_PROJECT_ID", "OPENAI_PROJECT"),
}
# LiteLLM's names for them, which people carry over into `parameters`.
HEADER_PARAMETERS = ("extra_headers", "headers")


def headers_of(name: str, provider: str, wire_name: str, own: ModelSettings | None) -> tuple[dict[str, str], list[str]]:
    """The headers, with names in lower case, and the values in them that came from `${VARIABLE}` and may be secret.

    `own` is None where the model's settings were written for another address.
    """
    headers: dict[str, str] = {}
    if yandex := re.match(r"gpt://([^/]+)/", wire_name):
        # Yandex keeps every request unless it is told not to, and ours hold gold cards.
        headers = {"OpenAI-Project": yandex[1], "x-data-logging-enabled": "false"}
    elif provider == "openai" and own:
        found = {header: next(filter(None, map(os.environ.get, names)), "") for header, names in _OPENAI.items()}
        headers = {header: value for header, value in found.items() if value}
    own = own or ModelSettings()
    for parameter in HEADER_PARAMETERS:
        if isinstance(given := own.parameters.get(parameter), dict):
            headers |= {header: str(value) for header, value in given.items()}
    secrets = []
    for header, value in own.headers.items():
        variables = Template(value).get_identifiers()
        if unset := [variable for variable in variables if not os.environ.get(variable)]:
            raise InputError(f"{name}: the header {header} needs {unset[0]}. Set it in the environment.")
        secrets += [os.environ[variable].strip() for variable in variables]
        headers[header] = Template(value).safe_substitute({each: os.environ[each].strip() for each in variables})
    for header, value in headers.items():
        if not (re.fullmatch(r"[\w-]+", header, re.ASCII) and value.isascii() and value.isprintable()):
            raise InputError(f"{name}: the header {header} holds characters that HTTP does not allow. Use plain ASCII.")
    return {header.lower(): value for header, value in headers.items()}, secrets
