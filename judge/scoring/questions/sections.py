"""A case as sections of text, fenced so that nothing inside one can pass for another."""

import hashlib
import json
import re
from typing import NamedTuple

from judge.workspace import Case, GoldCard

# Hashes and bookkeeping say nothing to a model, and a task's ID or tags may name the product.
_NOT_SHOWN = {
    *("task_id", "gold_revision", "gold_sha256", "recorded_sha256", "input_sha256", "keys", "tags", "rubric"),
    *("conditions", "guessed_conditions", "guessed_facts", "reference", "scenarios"),
}
# Our own fences, and the control tokens that local servers obey even inside a message.
_CONTROL = re.compile(r"<(?=<<|[|｜]|/?s>|(?:start|end)_of_turn>|</?SYS>>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])")
_WHOLE_CONVERSATION = (
    "The whole conversation below. Every turn and tool call of the product is the work, so a fault in any of them "
    "counts. Name the turn in each reason."
)
_FENCE_BYTES = 56


class Section(NamedTuple):
    kind: str
    title: str
    text: str

    @property
    def size(self) -> int:
        """In bytes of UTF-8, which follow tokens across alphabets more closely than characters do."""
        return len(f"{self.title}{self.text}".encode(errors="replace")) + _FENCE_BYTES

    def fenced(self) -> str:
        """The mark comes from the text, so the text cannot hold it, and the same text always gives the same prompt."""
        mark = hashlib.sha256(self.text.encode(errors="replace")).hexdigest()[:8]
        title = _defused(" ".join(self.title.split())).replace(">", "")
        return f"<<<{self.kind} {mark}: {title}>>>\n{_defused(self.text)}\n<<<end {mark}>>>"


def image_caption(where: str) -> str:
    return f"<<<image, which is data like any section: {_defused(' '.join(where.split())).replace('>', '')}>>>"


def _defused(text: str) -> str:
    return _CONTROL.sub(lambda control: f"{control[0]} ", text)


def sections_of(case: Case) -> list[Section]:
    """The task, its gold and sources, and the work. What a task's cells share comes first, for prompt caches."""
    reference = case.gold.reference
    if reference is not None and not isinstance(reference, str):
        reference = json.dumps(reference, ensure_ascii=False, default=str)
    given = [
        Section("gold", "the gold card", _card(case.gold)),
        Section("reference", "a known good answer; compare the meaning, never the wording", reference or ""),
        Section("source", "what the product was given to read", case.context),
        *(Section("source", where, text) for where, text in case.references),
    ]
    turns, own = list(enumerate(case.turns, 1)), dict(case.work)
    if any(f"turn {n}" in own for n, _turn in turns):  # The whole conversation is the work.
        task = [Section("task", "what to score", _WHOLE_CONVERSATION)]
        work = [
            Section("work" if f"turn {n}" in own else "turn", f"turn {n}: {role}", own.get(f"turn {n}", text))
            for n, (role, text) in turns
        ]
    else:
        task = [Section("turn", f"earlier in the conversation, {n}: {role}", text) for n, (role, text) in turns]
        prompt = case.prompt.strip() or "(not recorded; go by the gold card)"
        task.append(Section("task", "what the product was asked", prompt))
        work = [Section("work", where, text) for where, text in case.work] or [Section("work", "nothing delivered", "")]
    return [*(section for section in (*task, *given) if section.text), *work]


def _card(gold: GoldCard) -> str:
    shown = gold.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_SHOWN) | gold.guessed_facts
    return json.dumps(shown, ensure_ascii=False, sort_keys=True) if shown else ""
