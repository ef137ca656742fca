"""A model's reasoning, which some servers leave in the reply, is no part of its answer."""

import re

_NAME = r"(?:\w+:)?(?:think|thinking|thought|reasoning|scratchpad)"
# What opens and what closes reasoning, in the chat templates of open models and in the tools that run them.
_MARKS = (
    (rf"<{_NAME}>", rf"</{_NAME}>"),
    (rf"\[{_NAME}\]", rf"\[/{_NAME}\]"),
    (rf"◁{_NAME}▷", rf"◁/{_NAME}▷"),
    (rf"<\|(?:begin_of|start)_{_NAME}\|>", rf"<\|end(?:_of)?_{_NAME}\|>"),
    (r"(?:<\|start\|>assistant)?<\|channel\|>analysis", r"<\|channel\|>final[^\n]{0,40}?<\|message\|>"),
    (r"<\|channel>thought", r"<channel\|>"),
    (r"(?-i:analysis(?=[A-Z]))", r"(?-i:assistantfinal)"),
    (r'<details type="reasoning"[^<>]*>', r"</details>"),
    (r"Thinking\.\.\.\n", r"\.\.\.done thinking\."),
)
_PAIRS = [(re.compile(rf"(?im)^[ \t]*{start}"), re.compile(rf"(?i){end}")) for start, end in _MARKS]
# The last few marks are also ordinary text, so they count only as a pair.
_PAIRED_ONLY = 3
_SIGNS = ("think", "thought", "reasoning", "scratchpad", "<|channel", "<channel", "assistantfinal")
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_WRAPPER = re.compile(
    r"\A\s*(?:<(?:answer|response)>|<\|(?:begin_of_solution|start_response)\|>)"
    r"|(?:</(?:answer|response)>|<\|(?:end_of_solution|end_response|return|end)\|>)\s*\Z",
    re.IGNORECASE,
)
# promptfoo writes "Thinking: ", the reasoning, and a blank line. Only Anthropic's signature marks the end for certain.
_PREFIX = re.compile(r"(?:Redacted )?Thinking: ")
_SIGNED = re.compile(r"(?:Thinking: .*?\nSignature: \S*|Redacted Thinking: \S*)(?:\n\n|\Z)", re.DOTALL)


def without_reasoning(reply: str) -> str:
    """The answer alone. A reply with no reasoning comes back as it is, and so do marks that it quotes as code.

    >>> without_reasoning("Maybe 5? No.\\n</think>\\n\\nIt is 7."), without_reasoning("End with `</think>`.")
    ('It is 7.', 'End with `</think>`.')
    """
    answer, lower = _without_prefix(reply), reply.lower()
    for index, (opening, closing) in enumerate(_PAIRS if any(sign in lower for sign in _SIGNS) else ()):
        answer = _without(answer, opening, closing, lone=index < len(_PAIRS) - _PAIRED_ONLY)
    return reply if answer == reply else _WRAPPER.sub("", answer).strip()


def has_unclear_reasoning(reply: str) -> bool:
    """The reply opens with promptfoo's prefix, and any of several blank lines could end the reasoning."""
    return bool(_PREFIX.match(reply)) and _without_prefix(reply) == reply and "\n\n" in reply.strip()


def _without_prefix(reply: str) -> str:
    if not _PREFIX.match(reply):
        return reply
    position = 0
    while signed := _SIGNED.match(reply, position):
        position = signed.end()
    if position:
        return reply[position:]
    # Reasoning often ends with a line break of its own, which makes the gap after it the only wide one.
    splits = (re.split(gap, reply.rstrip()) for gap in (r"\n{2,}", r"\n{3,}"))
    return next((parts[1] for parts in splits if len(parts) == 2), reply)


def _without(text: str, opening: re.Pattern[str], closing: re.Pattern[str], lone: bool) -> str:
    """A template may put the opening mark in the prompt, and a reply that was cut short lacks the closing one."""
    if not opening.search(text) and not closing.search(text):
        return text
    prose = _CODE.sub(lambda code: "\0" * len(code[0]), text)
    kept: list[str] = []
    position = 0
    first = closing.search(prose)
    # An opening mark within a line is spoken of, and so is the closing one that follows it.
    if lone and first and not re.search(opening.pattern.replace("^", ""), prose[: first.start()]):
        position = first.end()
    while start := opening.search(prose, position):
        # Reasoning may leave a backtick open, which must not hide its own end.
        end = closing.search(prose, start.end()) or closing.search(text, start.end())
        if not end:
            return "" if lone and not text[: start.start()].strip() else "".join(kept) + text[position:]
        kept.append(text[position : start.start()])
        position = end.end()
    return "".join(kept) + text[position:]
