"""Conversations, as chat APIs and their logs write them."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from judge.messages import _

USER, ASSISTANT, TOOL_CALL = "user", "assistant", "tool call"
PRODUCT_ROLES = (ASSISTANT, TOOL_CALL)
_ROLES = {"human": USER, "ai": ASSISTANT, "bot": ASSISTANT, "gpt": ASSISTANT, "model": ASSISTANT, "chatbot": ASSISTANT}
# LangChain names the speaker as the message's type or class.
_LANGCHAIN = re.compile(r"(human|ai|system|tool|function)(?:message(?:chunk)?)?", re.IGNORECASE)
_CONTENT = ("content", "value", "text", "parts", "refusal", "tool_calls", "function_call")
# What a model thought before it answered is not shown to its user.
_REASONING = re.compile(r"(redacted.?)?(reasoning|thinking|thought)([._-]?(content|text|summary))?", re.IGNORECASE)
_MEDIA = re.compile(r"(?<![a-z])(image|audio|video|file|document|inline_?data)", re.IGNORECASE)
_TOOL_USE = re.compile(r"tool.?(use|call|result)|function.?(call|response)|executable.?code|code.?execution", re.I)


class Turn(NamedTuple):
    role: str
    content: str


class Exchange(NamedTuple):
    """`turns` came before the prompt. `answer` is None where the assistant has not replied."""

    turns: list[Turn]
    prompt: str
    answer: str | None


def read_turns(messages: object) -> list[Turn]:
    """The turns in a list of messages, or in an object that has one under `messages`. Raises ValueError."""
    if isinstance(messages, dict):
        messages = messages.get("messages")
    if not isinstance(messages, list | tuple):
        raise ValueError(_('write a conversation as a list, such as [{{"role": "user", "content": "Hello"}}]'))
    turns = (_turn(message, number) for number, message in enumerate(messages, 1))
    return [turn for turn in turns if not _REASONING.fullmatch(turn.role)]


def split_conversation(turns: Sequence[Turn], prompt: str, answer: str | None) -> Exchange:
    """Take the prompt and the answer out of a conversation, so that no text is shown twice.

    Without an answer the last assistant turn is the work, and without a prompt the user's turn before it is the task.
    """
    rest, question = list(turns), (USER, prompt.strip())
    replies = [index for index, turn in enumerate(rest) if turn.role == ASSISTANT]
    if replies and answer is None and rest[-1] != question:
        answer = rest[replies[-1]].content
        del rest[replies[-1] :]
    elif rest and rest[-1].role == ASSISTANT and answer is not None:
        # With a prompt and an answer of its own, a row may list only the turns that came before them.
        is_the_answer = rest[-1].content == answer.strip() or not prompt or question in rest
        rest = rest[:-1] if is_the_answer else rest
    asked = [index for index, turn in enumerate(rest) if turn.role == USER]
    if asked:
        prompt = prompt or rest[asked[-1]].content
        if rest[-1] == (USER, prompt.strip()):
            rest.pop()
    return Exchange(rest, prompt, answer)


def whole_conversation(turns: Sequence[Turn], prompt: str, answer: str | None) -> Exchange:
    """Keep every turn. The answer is all that the product said and called, and the prompt the user's first turn."""
    if answer is not None or (prompt and (USER, prompt.strip()) not in turns):
        before, prompt, answer = split_conversation(turns, prompt, answer)
        turns = [*before, *(Turn(role, text) for role, text in ((USER, prompt), (ASSISTANT, answer)) if text)]
    said = [turn.content for turn in turns if turn.role in PRODUCT_ROLES]
    first = next((turn.content for turn in turns if turn.role == USER), "")
    return Exchange(list(turns), first, "\n\n".join(said) if said else answer)


def role_of(message: object) -> str | None:
    """Who speaks in a message, or in an item of OpenAI's Responses. None for anything else."""
    if not isinstance(message, dict):
        return None
    if isinstance(role := message.get("role") or message.get("from"), str):
        return _ROLES.get(role := role.strip().lower(), role)
    is_serialized = "lc" in message and isinstance(message.get("id"), list) and message["id"]
    kind = str(message["id"][-1] if is_serialized else message.get("type"))
    if speaker := _LANGCHAIN.fullmatch(kind):
        return _ROLES.get(role := speaker[1].lower(), role)
    if kind.endswith(("_call", "_call_output")) and message.keys() & {"call_id", "status", "arguments"}:
        return TOOL_CALL if kind.endswith("_call") else "tool"
    return kind if kind == "reasoning" else None


def is_block(block: object) -> bool:
    """It is a piece of a message's content: text, reasoning or the use of a tool."""
    if not isinstance(block, dict):
        return False
    kind = _kind(block)
    is_text = kind in ("text", "output_text", "input_text", "refusal") and bool(block.keys() & {"text", "refusal"})
    return is_text or bool(_REASONING.fullmatch(kind) or _TOOL_USE.search(kind))


def content_text(content: object) -> str:
    """What the user sees of a message's content."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        # Anthropic starts a new block at each citation, in the middle of a sentence.
        is_cited = any(isinstance(block, dict) and block.get("citations") for block in content)
        return ("" if is_cited else "\n").join(filter(None, map(content_text, content)))
    if isinstance(content, dict):
        kind, text = _kind(content), content.get("text", content.get("refusal"))
        # A provider's own tools, such as a search, stand among the reply's blocks with their queries and results.
        if _REASONING.fullmatch(kind) or kind.endswith(("_tool_result", "server_tool_use", "step-start")):
            return ""
        text = content.get("content") if text is None and kind == "text" else text  # OpenTelemetry
        if isinstance(text := text.get("value") if isinstance(text, dict) else text, str):
            return text
        if _MEDIA.search(kind):
            return f"[{kind}, not shown]"
    return json.dumps(content, ensure_ascii=False, default=str)


def _kind(block: dict[str, Any]) -> str:
    """Gemini and Bedrock give a block no type: its one key says what it is."""
    if block.get("thought") is True:
        return "thought"
    keys = [key for key, value in block.items() if value not in (None, False) and "signature" not in key.lower()]
    is_part = len(keys) == 1 and (keys[0] == "text" or isinstance(block[keys[0]], dict))
    return str(block.get("type") or (keys[0] if is_part else ""))


def _turn(message: object, number: int) -> Turn:
    if isinstance(message, list | tuple) and len(message) == 2:
        message = {"role": message[0], "content": message[1]}
    if not isinstance(message, dict) or (role := role_of(message)) is None:
        raise ValueError(
            _('message {number} has no `role`; write it as {{"role": "user", "content": "Hello"}}', number=number)
        )
    body = next((message[key] for key in ("kwargs", "data") if isinstance(message.get(key), dict)), {}) | message
    given = [body[key] for key in _CONTENT if key in body]
    if not given and "role" not in message and "type" in message:  # An item of Responses: a call, or its result.
        given = [body.get("output", message)]
    if not given:
        raise ValueError(_("message {number} has no `content`; add it", number=number))
    texts = list(dict.fromkeys(map(content_text, given)))  # Vercel's messages have their text in `parts` too.
    return Turn(role, content_text(texts).replace("\r\n", "\n").strip().encode(errors="replace").decode())
