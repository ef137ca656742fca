"""The JSON object in a model's reply, wherever the model put it."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from judge.llm.requests import BadReply
from judge.messages import _, message_of

Value = TypeVar("Value")

_THOUGHT = "think|thinking|thought|reasoning"
_LANDMARK = re.compile(rf'\{{\s*"|</?(?:{_THOUGHT})>|\[/?THINK\]', re.I)
# A comma after the last item, and the no-break spaces of a reply that was copied from a web page.
_STRING_OR_STRAY = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*[}\]])|\xa0', re.S)
_MOST_FALSE_STARTS = 200


def read_json(text: str, read: Callable[[dict[str, Any]], Value], echoed: str = "") -> Value:
    """What `read` makes of the one object in `text` that it accepts; it rejects the others with `BadReply`.

    Objects inside reasoning are drafts and do not count. Nor do those that stand in `echoed`, the judged text.
    """
    accepted: list[tuple[str, Value]] = []
    problem: str = _("the reply holds no JSON object") if text.strip() else _("the reply is empty")
    longest = 0
    for source, found in _objects(text):
        try:
            accepted.append((source, read(found)))
        except BadReply as bad:
            if len(source) > longest:
                problem, longest = message_of(bad), len(source)
    if accepted and "{" in echoed:
        problem = _("the reply repeats an object from the material; give your own")
        plain = "".join(echoed.split())
        accepted = [(source, value) for source, value in accepted if "".join(source.split()) not in plain]
    if not accepted:
        raise BadReply(problem)
    if any(value != accepted[0][1] for _rest, value in accepted):
        raise BadReply(_("the reply holds several different answers; give exactly one JSON object"))
    return accepted[0][1]


def _objects(text: str) -> list[tuple[str, dict[str, Any]]]:
    found: list[tuple[str, dict[str, Any]]] = []
    thinking = False
    for landmark, value in _landmarks(text):
        if value is not None:
            if not thinking:
                found.append((landmark, value))
        elif "/" in landmark:
            # Some chat templates write the opening tag themselves, so only the closing one is seen.
            found, thinking = found if thinking else [], False
        else:
            thinking = True
    return found


def _landmarks(text: str) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """Whole objects and reasoning tags in order. A tag inside an object's string is skipped with the object."""
    position = false_starts = 0
    while match := _LANDMARK.search(text, position):
        position = match.end()
        if not match[0].startswith("{"):
            yield match[0], None
        elif decoded := _decode(text[match.start() :]):
            value, length = decoded
            position = match.start() + length
            yield text[match.start() : position], value
        elif (false_starts := false_starts + 1) > _MOST_FALSE_STARTS:
            raise BadReply(_("the reply is not valid JSON"))


def _decode(text: str) -> tuple[dict[str, Any], int] | None:
    try:
        try:
            return _DECODER.raw_decode(text)
        except json.JSONDecodeError as error:
            before = text[: error.pos + 1]
            if not (before.endswith("\xa0") or before.rstrip("}]").rstrip().endswith(",")):
                raise
            return _DECODER.raw_decode(_STRING_OR_STRAY.sub(lambda match: match[1] or " ", text))
    except (ValueError, RecursionError):
        return None


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key given twice with two values has none: taking either would be a guess."""
    members = dict(pairs)
    if len(members) < len(pairs):
        for key in {key for key, value in pairs if members[key] != value}:
            del members[key]
    return members


# Not strict, since models write line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_unambiguous)
