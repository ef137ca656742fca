"""What the columns of a file of votes hold, and what one row says."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from judge.errors import InputError, listed, quoted
from judge.messages import _
from judge.text import Table, cell_text, column_key, is_blank, structure_in
from judge.workspace import AnswerRow, read_turns

_LAYOUT = tomllib.loads(Path(__file__).with_name("layout.toml").read_text(encoding="utf-8"))
HEADERS: dict[str, list[str]] = {role: [role, *names] for role, names in _LAYOUT["columns"].items()}
_WINNERS = {column_key(word): winner for winner, words in _LAYOUT["winners"].items() for word in words}
_ONE_HOT = {"winner_model_a": "a", "winner_model_b": "b", "winner_tie": "tie"}


class VoteRow(NamedTuple):
    """A row's values by their roles."""

    values: Mapping[str, Any]

    def text(self, role: str) -> str:
        return cell_text(self.values.get(role)).strip()

    def label(self, role: str) -> str:
        """A name or a number, which a data frame may have written as 12.0."""
        return re.sub(r"^(\d+)\.0$", r"\1", self.text(role))

    def number(self, role: str) -> int:
        if not (text := self.label(role) or "1").isdecimal():
            raise ValueError(_("`{role}` is {value}; give a whole number", role=role, value=quoted(text)))
        return int(text)

    def rater(self) -> str:
        """MT-Bench names a judge by a list of its model and its prompt."""
        given = self.values.get("rater")
        return str(given[0]) if isinstance(given, list) and given else self.text("rater")

    def winner(self) -> str | None:
        """`a`, `b`, `tie` or `flip`; None where nobody has voted yet."""
        marked = [winner for role, winner in _ONE_HOT.items() if self.label(role).lower() in ("1", "true")]
        if not (word := self.text("winner") or " and ".join(marked)):
            return None
        named = {side for side in "ab" if self.text(f"system_{side}").casefold() == word.casefold()}
        meant = named | ({_WINNERS[column_key(word)]} if column_key(word) in _WINNERS else set())
        if len(meant) > 1:
            raise ValueError(_("{word} names both a system and a side; write model_a or model_b", word=quoted(word)))
        if not meant:
            raise ValueError(_("the winner is {word}; write a, b, tie or a system's name", word=quoted(word)))
        return meant.pop()

    def answer(self, side: str) -> AnswerRow:
        """One side's cell, with its texts where the row has them. A later turn of a conversation is its own task."""
        if not (system := self.text(f"system_{side}")):
            raise ValueError(_("`{role}` is empty; name the system", role="system_" + side))
        turn, given = self.number("turn"), self.values.get(f"conversation_{side}")
        try:
            turns = [] if is_blank(given) else read_turns(json.loads(given) if isinstance(given, str) else given)
        except json.JSONDecodeError:
            raise ValueError(_("`{role}` is not JSON; export the file as JSONL", role="conversation_" + side)) from None
        replies = [n for n, each in enumerate(turns) if each.role == "assistant"]
        if self.text("turn") and 0 < turn < len(replies):
            turns = turns[: replies[turn - 1] + 1]
        prompts, answers = (structure_in(self.values.get(role)) for role in ("prompt", f"answer_{side}"))
        if "winner_tie" in self.values and isinstance(prompts, list) and isinstance(answers, list):
            # The Arena's table lists each side's turns. A null is a turn that got no reply.
            said = (
                each
                for both in zip(prompts, answers, strict=True)
                for each in zip(("user", "assistant"), both, strict=True)
            )
            turns = read_turns([{"role": role, "content": text or ""} for role, text in said])
            return AnswerRow(task_id=self.label("task_id"), system=system, messages=turns)
        has_text = any(self.text(f"answer_{each}") for each in "ab")
        task_id = self.label("task_id") or self.text("tstamp")
        if not (task_id or turns or self.text("prompt")):
            raise ValueError(_("`task_id` is empty; say which task the vote is about"))
        return AnswerRow(
            task_id=f"{task_id}-turn{turn}" if task_id and turn > 1 else task_id,
            system=system,
            trial=self.number("trial"),
            prompt=self.text("prompt"),
            answer=self.text(f"answer_{side}") if has_text else None,
            messages=turns,
        )


def find_vote_columns(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """The header of each role that the table has. `mapping` gives those that the user named."""
    headers = {column_key(header): header for header in table.header}
    roles = {column_key(name): role for role, names in HEADERS.items() for name in names}
    found = {}
    for name, column in mapping.items():
        if column_key(name) not in roles:
            raise InputError(_("--map {name}: no such role; use {roles}.", name=name, roles=listed(HEADERS, 14)))
        if column_key(column) not in headers:
            known = listed(table.header)
            raise InputError(
                _("{name} has no column `{column}`; it has {known}.", name=table.name, column=column, known=known)
            )
        found[roles[column_key(name)]] = column if column in table.header else headers[column_key(column)]
    free = {key: header for key, header in headers.items() if header not in found.values()}
    for role, names in HEADERS.items():
        if role not in found and (header := next(filter(None, (free.get(column_key(n)) for n in names)), None)):
            found[role] = header
    needed = [("winner", *_ONE_HOT), ("system_a", "code"), ("system_b", "code")]
    for role, *others in [*needed, ("task_id", "code", "prompt", "conversation_a", "tstamp")]:
        if not found.keys() & {role, *others}:
            raise InputError(
                _(
                    "{name}: no column is `{role}`; the header has {known}. Name one so, or pass --map {role}=COLUMN.",
                    name=table.name,
                    role=role,
                    known=listed(table.header),
                )
            )
    return found
