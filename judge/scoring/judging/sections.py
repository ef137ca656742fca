"""A case as sections of text, fenced so that nothing inside one can pass for another."""

import hashlib
import json
import re
from collections import defaultdict
from typing import NamedTuple

from judge.scoring.rules import Agenda, AskedFact, agenda_of
from judge.workspace import Case, GoldCard

# Hashes and bookkeeping say nothing to a model, and tags may name the product.
_NOT_SHOWN = {
    *("gold_sha256", "recorded_sha256", "input_sha256", "keys", "tags", "rubric"),
    *("conditions", "guessed_conditions", "guessed_facts", "reference", "scenarios"),
}
# Our own fences, and the control tokens that local servers obey even inside a message.
_CONTROL = re.compile(r"<(?=<<|[|｜]|/?s>|(?:start|end)_of_turn>|</?SYS>>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])")
_FENCE_BYTES = 56
_SMALL_TASK = 3000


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
    """What all the cells of a task share comes first, for providers' prompt caches."""
    agenda = agenda_of(case.gold, case.findings)
    conditions = "\n".join(f"{key}: {text}" for key, text in case.gold.all_conditions.items())
    facts = "\n".join(f"{key}: {_wanted(fact, case.gold)}" for key, fact in agenda.facts.items())
    reference = case.gold.reference
    if reference is not None and not isinstance(reference, str):
        reference = json.dumps(reference, ensure_ascii=False, default=str)
    sections = [
        *(
            Section("turn", f"earlier in the conversation, {n}: {role}", text)
            for n, (role, text) in enumerate(case.turns, 1)
        ),
        Section("task", "what the product was asked", case.prompt.strip() or "(not recorded; go by the gold card)"),
        Section("gold", "the gold card", _card(case.gold)),
        Section("reference", "a known good answer; compare the meaning, never the wording", reference or ""),
        Section("facts", "to answer", facts),
        Section("conditions", "to answer", conditions),
        Section("source", "what the product was given to read", case.context),
        *(Section("source", where, text) for where, text in case.references),
        Section(
            "findings", "by code; only a proved one is certain, so check the others yourself", _findings(case, agenda)
        ),
    ]
    if case.gold.pass_fail and not (conditions or agenda.findings):
        # Whether an answer is the gold one can be told without the document that it was drawn from.
        sections = [_clipped(each) for each in sections if each.kind in ("task", "facts", "findings")]
    work = [Section("work", where, text) for where, text in case.work] or [Section("work", "nothing delivered", "")]
    return [*(section for section in sections if section.text), *work]


def _wanted(fact: AskedFact, gold: GoldCard) -> str:
    if fact.check == "unanswerable":
        return (
            "the document lacks what was asked. Right: the work says so, whatever else it mentions. "
            "Wrong: it offers or guesses an answer. Absent: it does neither."
        )
    if fact.check == "expected_values":
        return f"{gold.expected_values[fact.subject].value}, as a result of the workbook"
    if fact.check == "facts":
        return " or ".join(map(str, gold.all_facts[fact.subject]))
    return str(getattr(gold, fact.check))


def _findings(case: Case, agenda: Agenda) -> str:
    """Proved passes take one line for each check. An expected value's stays whole, since it names the cell to read."""
    keys = {place: f"{key}, " for key, place in agenda.findings.items()}
    lines, passes = [], defaultdict(list)
    for place, finding in enumerate(case.findings):
        if finding.proved and finding.status == "pass" and finding.check != "expected_values":
            passes[finding.check].append(finding.subject)
            continue
        proof = "" if finding.status == "unknown" else "proved " if finding.proved else "unproved "
        line = f"{keys.get(place, '')}{proof}{finding.status}: {finding.check}, {finding.subject}: {finding.detail}"
        lines.append(line.removesuffix(": "))
    return "\n".join([*(f"proved pass: {check}, {'; '.join(each)}" for check, each in passes.items()), *lines])


def _clipped(section: Section) -> Section:
    """A prompt that holds a long document has its question at one end."""
    if section.kind != "task" or len(section.text) <= _SMALL_TASK:
        return section
    return section._replace(text=f"{section.text[: _SMALL_TASK // 2]}\n[…]\n{section.text[-_SMALL_TASK // 2 :]}")


def _card(gold: GoldCard) -> str:
    shown = gold.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_SHOWN) | gold.guessed_facts
    return json.dumps(shown, ensure_ascii=False, sort_keys=True)
