"""Read the JSON and YAML files that people write by hand, and say where one is wrong."""

import hashlib
import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from judge.errors import InputError
from judge.messages import _, joined, message_of
from judge.text import read_text
from judge.workspace.formats.limits import MB

MAX_BYTES = 10 * MB
MAX_NESTING = 50
MAX_VALUES = 1_000_000

# Editors indent with tabs, and text pasted from a web page has no-break spaces, where YAML and JSON want spaces.
_PASTED_SPACE = re.compile(r"^[ \t\xa0]+(-\xa0)?|(?<=:)\xa0", re.MULTILINE)

Model = TypeVar("Model", bound=BaseModel)
_CANONICAL = json.JSONEncoder(sort_keys=True, ensure_ascii=False, separators=(",", ":"))


def digest(value: object) -> str:
    """SHA-256 of a JSON value, whatever its spacing and the order of its keys."""
    return hashlib.sha256(_CANONICAL.encode(value).encode("utf-8", "surrogatepass")).hexdigest()


def load_value(path: Path) -> Any:
    """What a JSON or YAML file holds."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                _(
                    "{path}: larger than the limit of {max_bytes} MB; keep bulk data in other files.",
                    path=path,
                    max_bytes=MAX_BYTES // MB,
                )
            )
        text = _PASTED_SPACE.sub(_plain_spaces, read_text(path))
    except OSError as error:
        raise InputError(
            _("{path}: cannot be read ({why}); check the path and its permissions.", path=path, why=error.strerror)
        ) from error
    try:
        return _plain(_parse_json(text, path) if path.suffix.lower() == ".json" else _parse_yaml(text, path))
    except RecursionError:
        raise InputError(
            _(
                "{path}: nested deeper than the limit of {max_nesting} levels; flatten it.",
                path=path,
                max_nesting=MAX_NESTING,
            )
        ) from None
    except ValueError as error:
        raise InputError(joined(": ", [str(path), message_of(error)])) from error


def load_mapping(path: Path) -> dict[str, Any]:
    """The object in a JSON or YAML file."""
    if not isinstance(data := load_value(path), dict):
        found = _("nothing") if data is None else _("a {kind}", kind=type(data).__name__)
        raise InputError(
            _(
                '{path}: holds {found}; write one object of keys and values, such as {{"key": "value"}}.',
                path=path,
                found=found,
            )
        )
    return data


def validated(model: type[Model], data: object, path: Path | str) -> Model:
    """`data` as a `model`, or an error that names each wrong key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = dict.fromkeys(_describe(problem) for problem in error.errors())
        raise InputError(joined("", [f"{path}: ", joined("; ", list(problems)[:5]), "."])) from error


def _plain_spaces(match: re.Match[str]) -> str:
    return match[0].replace("\xa0", " ").expandtabs(2)


def _describe(problem: Any) -> str:
    place = ".".join(str(part) for part in problem["loc"])
    message = message_of(problem["ctx"]["error"]) if problem["type"] == "value_error" else problem["msg"]
    if problem["type"] == "extra_forbidden":
        message = _("not a known key; check its spelling or remove it")
    elif problem["type"] == "missing":
        message = _("is required; add it")
    elif problem["type"] != "value_error":
        message = _("{wanted}, not {given}", wanted=message[0].lower() + message[1:], given=repr(problem["input"])[:60])
    return joined(": ", [f"`{place}`", message]) if place else message


def _plain(data: Any) -> Any:
    """A copy with text keys, refusing what YAML aliases or deep nesting would blow up."""
    count = 0

    def copy(value: Any, depth: int) -> Any:
        nonlocal count
        count += 1
        if depth > MAX_NESTING:
            raise RecursionError
        if count > MAX_VALUES:
            raise ValueError(
                _(
                    "holds more than the limit of {max_values:,} values; keep bulk data in other files.",
                    max_values=MAX_VALUES,
                )
            )
        if isinstance(value, dict):
            return {copy(str(key), depth): copy(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [copy(item, depth + 1) for item in value]
        if value is None or isinstance(value, bool | int | float):
            return value
        # Half of a surrogate pair, left by a tool that cut an emoji, cannot be stored or printed.
        return str(value).encode("utf-8", "replace").decode()

    return copy(data, 0)


def _without_repeats(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    for key, value in pairs:
        if key in result and result[key] != value:
            raise ValueError(_("the key `{key}` is given twice with different values; keep one.", key=key))
        result[key] = value
    return result


def _parse_json(text: str, path: Path) -> Any:
    if not text.strip():
        return None
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            _(
                "{path}, line {lineno}, column {colno}: not valid JSON ({why}); use straight double quotes, and "
                "no comments or commas before a closing bracket.",
                path=path,
                lineno=error.lineno,
                colno=error.colno,
                why=error.msg,
            )
        ) from error


@lru_cache(maxsize=16)  # The service reads a rubric for every page; `_plain` copies what this gives.
def _parse_yaml(text: str, path: Path) -> Any:
    import yaml

    try:
        loader = _yaml_loader(is_packaged=path.parent == Path(__file__).parent)
        documents = [document for document in yaml.load_all(text, loader) if document is not None]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = _(", line {line}, column {column}", line=mark.line + 1, column=mark.column + 1) if mark else ""
        raise InputError(
            _(
                "{path}{place}: not valid YAML ({value}); check the indentation, and put text that holds a colon "
                "in quotes.",
                path=path,
                place=place,
                value=getattr(error, "problem", None) or error,
            )
        ) from error
    if len(documents) > 1:
        raise ValueError(_("holds several YAML documents; give each a file of its own."))
    return documents[0] if documents else None


@cache
def _yaml_loader(*, is_packaged: bool) -> Any:
    """A safe loader that keeps `no`, `12:30`, `007` and dates as the text they look like."""
    import yaml

    # The loader in C is ten times as fast, but a user's file that is nested deeply enough would crash it.
    base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader) if is_packaged else yaml.SafeLoader

    class Loader(base):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            scalars = [(k.value, v.value) for k, v in node.value if isinstance(k, yaml.ScalarNode) and k.value != "<<"]
            _without_repeats(scalars)
            return super().construct_mapping(node, deep)

    Loader.yaml_implicit_resolvers = {}
    for tag, pattern, first in (
        ("null", r"~|null|Null|NULL|", ["~", "n", "N", ""]),
        ("bool", r"true|True|TRUE|false|False|FALSE", list("tTfF")),
        ("int", r"[-+]?(0|[1-9][0-9_]*)", list("-+0123456789")),
        ("float", r"[-+]?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9]+[eE][-+][0-9]+)", list("-+.0123456789")),
        ("merge", r"<<", ["<"]),
    ):
        Loader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"^(?:{pattern})$"), first)
    return Loader
