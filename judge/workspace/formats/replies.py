"""The text of a model's reply, however an API or a library wrapped it."""

import tomllib
from pathlib import Path

from judge.errors import quoted
from judge.messages import _
from judge.text import cell_text, has_unclear_reasoning, is_blank, structure_in, value_at
from judge.workspace.formats.conversations import ASSISTANT, TOOL_CALL, content_text, is_block, read_turns, role_of

_ENVELOPES = tomllib.loads(Path(__file__).with_name("envelopes.toml").read_text("utf-8"))["envelopes"]
_DEEPEST = 6


class UnknownReply(ValueError):
    """A list or an object that no known API sends. The caller decides whether its JSON is the answer."""


class NoReply(ValueError):
    """What was saved holds no text that can be scored, through no fault of the product. The message says why."""


def read_reply(value: object, *, is_json: bool = False) -> str:
    """The reply in a text, content blocks, a message or a whole response, given as an object or as its JSON.

    `is_json` says that the task asked for JSON: then what is not surely a wrapper is the answer itself.
    Reasoning that is marked inside the text stays, for `without_reasoning`. Raises UnknownReply or NoReply.

    >>> read_reply('[{"type": "thinking", "thinking": "41?"}, {"type": "text", "text": "17"}]'), read_reply(["41"])
    ('17', '41')
    """
    found = structure_in(value)
    text = _unwrapped(found, is_json, _DEEPEST) if isinstance(found, dict | list) else cell_text(value)
    if text is None and not is_json and found and not _holds_only_numbers(found):
        if isinstance(found, dict) and (error := found.get("error")):
            raise NoReply(_("the call failed: {error}", error=quoted(cell_text(value_at(error, "message") or error))))
        raise UnknownReply
    if text and has_unclear_reasoning(text):
        raise NoReply(_("nothing marks where its “Thinking:” ends; in promptfoo, set `showThinking: false`"))
    return cell_text(value) if text is None else text


def _unwrapped(value: object, is_json: bool, depth: int) -> str | None:
    if isinstance(value, str):
        return cell_text(value)
    if not value or not depth:
        return None
    items = value if isinstance(value, list) else [value]
    if all(map(role_of, items)) and (text := _last_reply(items, is_json)) is not None:
        return text
    blocks = [item for item in items if is_block(item)]
    is_typed = all(isinstance(item, dict) and "type" in item for item in items)
    # Beside a known block, one of an unknown type is a block too. Under `is_json`, a lone object is the answer.
    if blocks and ((is_typed and items is value) or (len(blocks) == len(items) and not is_json)):
        return content_text(items)
    for path, sign in _ENVELOPES:
        if value_at(value, sign) is not None and (inner := value_at(value, path)) is not None:
            return _unwrapped(inner, is_json, depth - 1)
    holds_json = isinstance(items[0], str) and not isinstance(structure_in(items[0]), str)
    is_wrapped = items is value and len(items) == 1 and (holds_json or not is_json)
    return _unwrapped(items[0], is_json, depth - 1) if is_wrapped else None


def _last_reply(messages: list[object], is_json: bool) -> str | None:
    """The assistant's last words or, where it only called tools, its calls."""
    content = value_at(messages[-1], "content")
    if isinstance(content, dict) and not is_block(content) and not is_json:
        return None
    try:
        turns = read_turns(messages)
    except ValueError:
        return None
    if not turns:  # It thought, and said nothing.
        return ""
    said = [turn.content for turn in turns if turn.role == ASSISTANT]
    return said[-1] if said else "\n".join(turn.content for turn in turns if turn.role == TOOL_CALL) or None


def _holds_only_numbers(value: object) -> bool:
    """As `[1, 2]`, which is an answer and wraps none."""
    if isinstance(value, list):
        return all(map(_holds_only_numbers, value))
    return is_blank(value) or isinstance(value, int | float)
