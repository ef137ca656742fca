"""judge.toml: the workspace's models, prices and limits."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, field_validator

from judge.errors import InputError
from judge.messages import _
from judge.text import decode
from judge.workspace.formats.limits import Limits

JUDGE_NAME = re.compile(r"(?!checks$)\w[\w.-]{0,63}")
JUDGE_NAME_RULE = _("use up to 64 letters, digits, dots and hyphens, and not `checks`")
_OURS = {"model", "messages", "n", "stream", "response_format", "temperature", "max_tokens", "max_completion_tokens"}


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class JudgeSettings(_Table):
    """Defaults for the flags of the same names."""

    models: tuple[str, ...] = ()
    samples: int = Field(default=1, ge=1)
    concurrency: int = Field(default=16, ge=1)
    budget: float | None = Field(default=None, ge=0)


class NamedJudge(_Table):
    """A judge for `--judge NAME`. The three files are named from the workspace's folder."""

    models: tuple[str, ...] = ()
    samples: int | None = Field(default=None, ge=1)
    instructions: str | None = None
    guidelines: str | None = None
    examples: str | None = None


class ModelSettings(_Table):
    """How to reach one model and what to ask of it."""

    base_url: str | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    context_tokens: int | None = Field(default=None, ge=1024)
    max_output_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0)
    timeout: float = Field(default=600, gt=0)
    retries: int = Field(default=5, ge=0)
    parameters: dict[str, JsonValue] = {}
    headers: dict[str, str] = {}

    @field_validator("parameters")
    @classmethod
    def _leave_ours_alone(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if "api_key" in parameters:
            raise ValueError("keys come from the environment; name the variable in api_key_env")
        if taken := sorted(_OURS & parameters.keys()):
            raise ValueError(f"remove {taken[0]}, which judge sets itself (see temperature and max_output_tokens)")
        return parameters


class Price(_Table):
    """US dollars for a million tokens. A special rate that is not given equals the plain one."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)
    batch_input: float | None = Field(default=None, ge=0)
    batch_output: float | None = Field(default=None, ge=0)


class Settings(_Table):
    plugins: tuple[str, ...] = ()
    judge: JudgeSettings = JudgeSettings()
    judges: dict[str, NamedJudge] = {}
    models: dict[str, ModelSettings] = {}
    prices: dict[str, Price] = {}
    limits: Limits = Limits()

    @field_validator("judges")
    @classmethod
    def _plainly_named(cls, judges: dict[str, NamedJudge]) -> dict[str, NamedJudge]:
        if odd := [name for name in judges if not JUDGE_NAME.fullmatch(name)]:
            raise ValueError(f"`{odd[0]}` cannot name a judge; {JUDGE_NAME_RULE}")
        return judges


def load_settings(path: Path) -> Settings:
    """Read judge.toml; a workspace without one has the defaults."""
    try:
        data = tomllib.loads(decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n"))
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Make it a readable file or remove it.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: not valid TOML: {error}. Put text and model names in straight quotes, as in "
            '[prices."openai/gpt-5.4-mini"], and write numbers with a decimal point.'
        ) from None
    try:
        return Settings.model_validate(data)
    except ValidationError as error:
        raise InputError("\n".join(f"{path}: {_explain(problem)}" for problem in error.errors())) from None


def _explain(problem: Any) -> str:
    """One validation error in words. The value is left out, since it may be a key pasted in the wrong place."""
    steps = [str(step) for step in problem["loc"]]
    place = ".".join(step if step.isidentifier() else f'"{step}"' for step in steps)
    if steps == ["models"]:
        return 'models: list the judge\'s models under [judge], and describe one under [models."NAME"].'
    if steps[-1] in ("api_key", "api_key_env"):
        return f"{place}: keys come from the environment; give the variable's name in api_key_env."
    if problem["type"] == "extra_forbidden":
        known = _keys_of(steps[0]) if len(steps) > 1 else list(Settings.model_fields)
        near = difflib.get_close_matches(steps[-1], known, n=1)
        return f"{place}: unknown key. " + (f"Did you mean {near[0]}?" if near else f"Known here: {', '.join(known)}.")
    if problem["type"] == "missing":
        return f"{place}: missing; add it."
    if problem["type"] == "tuple_type":
        return f'{place}: write a list, such as ["openai/gpt-5.4-mini"].'
    if problem["type"] in ("model_type", "dict_type"):
        return f"{place}: write a table, [{place}], with its keys on the lines below."
    return f"{place}: {problem['msg'].removeprefix('Value error, ')}."


def _keys_of(section: str) -> list[str]:
    table: Any = Settings.model_fields[section].annotation
    return list((get_args(table)[-1] if get_args(table) else table).model_fields)
