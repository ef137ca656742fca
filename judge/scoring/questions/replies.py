"""The pieces of a reply's schema, and how each is read. Whatever bears on a score must be there, with no default."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from judge.llm import BadReply
from judge.messages import _

Schema = dict[str, Any]

# Small models that decode by the schema write one sentence for ever unless it has a bound.
REASON = {"type": "string", "maxLength": 400}
QUOTE = {"type": "string", "maxLength": 200}
# Words in place of a boolean or null, since Anthropic allows only 16 unions in a schema.
YES_NO = {"yes": True, "no": False, "unknown": None}


def object_of(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def one_of(words: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(words)}


def for_each(key: str, names: Iterable[str], member: Schema) -> dict[str, Schema]:
    """The reply's `key`, with one member for each name. Nothing where there are no names."""
    members = dict.fromkeys(names, member)
    return {key: object_of(**members)} if members else {}


def member_of(reply: Any, *path: str) -> tuple[str, str, Any]:
    """The reason, the quote and the value at `path`. A bare value may stand in place of the object that holds it."""
    member: dict[str, Any] = {}
    for depth, key in enumerate(path, 1):
        member = reply if isinstance(reply, dict) else {key: reply} if depth == len(path) else {}
        if key not in member:
            raise BadReply(_("`{key}` is missing", key=".".join(path[:depth])))
        reply = member[key]
    return text_of(member.get("reason")), text_of(member.get("quote")), reply


def word_of(reply: Mapping[str, Any], words: Sequence[str], *path: str) -> tuple[str, str, Any]:
    """`member_of`, for a value that is one of `words`."""
    reason, quote, value = member_of(reply, *path)
    if (word := text_of(value).lower()) not in words:
        raise BadReply(_("`{place}` must be one of {words}", place=".".join(path), words=", ".join(words)))
    return reason, quote, word


def truth_of(reply: Mapping[str, Any], *path: str) -> tuple[str, str, bool | None]:
    """`member_of`, for yes, no or unknown. A model that no schema binds often writes true, false or null."""
    reason, quote, value = member_of(reply, *path)
    if value is None or isinstance(value, bool):
        return reason, quote, value
    if (word := text_of(value).lower()) in ("true", "false"):
        return reason, quote, word == "true"
    return reason, quote, YES_NO[word_of(reply, tuple(YES_NO), *path)[2]]


def boolean_of(reply: Mapping[str, Any], *path: str) -> bool:
    if (word := str(member_of(reply, *path)[2]).lower()) not in ("true", "false"):
        raise BadReply(_("`{place}` must be true or false", place=".".join(path)))
    return word == "true"


def text_of(value: Any) -> str:
    """JSON can spell half of a surrogate pair, which no store or terminal takes."""
    return value.encode(errors="replace").decode().strip() if isinstance(value, str) else ""
