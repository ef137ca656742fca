"""The work is JSON that fits a schema."""

import json
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from judge.checks.cell import Cell
from judge.checks.registry import check, failed, gold_check, passed, unknown
from judge.messages import _, joined, message_of
from judge.text import decode, without_reasoning
from judge.workspace import Finding, GoldCard, Task

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

    from judge.readers import Corpus

# Where providers' response formats and tool definitions hold the schema.
_WRAPPERS = ("schema", "json_schema", "parameters", "input_schema", "function", "response_format", "format")
_WRAPPER_TYPES = ("json_schema", "function")


@check("json_schema", limits={"instruction": (0.5, 0), "usability": (0.5, 0)})
def json_schema(schema: dict[str, Any], cell: Cell) -> Iterator[Finding]:
    """Each delivered JSON file fits the schema; where there is none, the answer or its one block of code does."""
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    try:
        validator = _validator(schema)
    except ValueError as error:
        yield unknown("JSON", message_of(error))
        return
    for subject, text in _json_texts(cell).items():
        try:
            fault = best_match(validator.iter_errors(json.loads(text, parse_constant=_no_constant)))
        except json.JSONDecodeError as error:
            yield failed(subject, _("not valid JSON, at line {line}: {why}", line=error.lineno, why=error.msg))
        except Unresolvable as error:
            yield unknown(subject, _("the schema refers to {address}, which it does not hold", address=error.ref))
        except re.error as error:  # `unevaluatedProperties` matches keys with Python's own patterns.
            yield unknown(subject, _("this is no regular expression ({why})", why=error))
        else:
            yield failed(subject, f"{fault.json_path}: {fault.message[:300]}") if fault else passed(subject)


@gold_check("json_schema")
def schema_is_valid(schema: object, gold: GoldCard, task: Task, corpus: "Corpus") -> Iterator[str]:
    try:
        _validator(schema)
    except ValueError as error:
        yield joined(": ", ["`json_schema`", message_of(error)])


def _json_texts(cell: Cell) -> dict[str, str]:
    from markdown_it import MarkdownIt

    if files := {path.name: decode(path.read_bytes()) for path in cell.files if path.suffix.lower() == ".json"}:
        return files
    answer = without_reasoning(cell.answer).strip()
    tokens = MarkdownIt("zero").enable("fence").parse(answer) if "```" in answer or "~~~" in answer else []
    blocks = [
        each.content for each in tokens if each.type == "fence" and each.info.lower().split()[:1] in ([], ["json"])
    ]
    # Models also close a fence on the last line of the JSON.
    return {"JSON": blocks[0].rstrip().rstrip("`") if len(blocks) == 1 else answer}


def _no_constant(name: str) -> None:
    raise json.JSONDecodeError(name, name, 0)


def _validator(schema: Any) -> "Validator":
    import regex
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError, validators
    from referencing import Registry

    schema = _unwrapped(schema)
    draft = validators.validator_for(schema if isinstance(schema, dict) else {}, default=Draft202012Validator)
    patterns = FormatChecker(())
    patterns.checks("regex", raises=regex.error)(lambda text: not isinstance(text, str) or bool(regex.compile(text)))
    try:
        draft.check_schema(schema, format_checker=patterns)
    except SchemaError as error:
        raise ValueError(_("this is no JSON schema ({why})", why=error.message[:200])) from None
    if not _constrains(schema):
        raise ValueError(_("any JSON fits this schema; give it `type`, `properties` or `required`"))
    if isinstance(schema, dict):  # A `$ref` to a root that names its draft would bring back the draft's own keywords.
        schema = {key: value for key, value in schema.items() if key != "$schema"}
    # With a registry of its own, the validator fetches nothing that a `$ref` points to.
    return _with_exact_keywords(draft)(schema, registry=Registry())


def _unwrapped(schema: Any) -> Any:
    if isinstance(schema, dict) and (schema.get("type") in _WRAPPER_TYPES or not _constrains(schema)):
        return next((_unwrapped(schema[key]) for key in _WRAPPERS if isinstance(schema.get(key), dict)), schema)
    return schema


def _constrains(schema: Any) -> bool:
    """Whether some JSON could fail the schema. Unknown keywords are ignored, and `format` is not enforced."""
    from jsonschema import Draft7Validator, Draft202012Validator

    if not isinstance(schema, dict):
        return schema is not True
    for keyword in schema.keys() & (Draft202012Validator.VALIDATORS.keys() | Draft7Validator.VALIDATORS) - {"format"}:
        value = schema[keyword]
        if keyword in ("properties", "patternProperties") and isinstance(value, dict):
            if any(map(_constrains, value.values())):
                return True
        elif keyword in ("items", "additionalProperties"):
            if _constrains(value):
                return True
        elif keyword != "required" or value:
            return True
    return False


@cache
def _with_exact_keywords(draft: Any) -> Any:
    """jsonschema divides in binary, where 19.99 is no multiple of 0.01, and its patterns know no Unicode classes."""
    import regex
    from jsonschema import ValidationError, validators

    def multiple_of(validator: Any, step: float, value: Any, schema: Any) -> Iterator[ValidationError]:
        if validator.is_type(value, "number") and (
            abs(value) == math.inf or Fraction(str(value)) % Fraction(str(step))
        ):
            yield ValidationError(f"{value!r} is not a multiple of {step}")

    def pattern(validator: Any, wanted: str, value: Any, schema: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not regex.search(wanted, value):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    def matches(value: Any, schema: Any) -> list[tuple[str, Any]]:
        rules = schema.get("patternProperties", {}).items() if isinstance(value, dict) else ()
        return [(key, rule) for wanted, rule in rules for key in value if regex.search(wanted, key)]

    def pattern_properties(validator: Any, rules: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
        for key, rule in matches(value, schema):
            yield from validator.descend(value[key], rule, path=key)

    def additional_properties(validator: Any, rule: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
        named = schema.get("properties", {}) | dict(matches(value, schema))
        yield from draft.VALIDATORS["additionalProperties"](validator, rule, value, {"properties": named})

    keywords = {"multipleOf": multiple_of, "pattern": pattern, "patternProperties": pattern_properties}
    return validators.extend(draft, keywords | {"additionalProperties": additional_properties})
