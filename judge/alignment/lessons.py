"""What the training cells teach: a request for guidelines, and a few examples. No other cell comes in here."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Template

from judge.analysis import CellStanding
from judge.llm import BadReply, Request, read_json
from judge.scoring import Section, example_text, object_of, prepare
from judge.workspace import Case, ScoredExample, Verdict

MOST_GUIDELINES = 8
MOST_DISAGREEMENTS = 16
MOST_AGREEMENTS = 4
MOST_EXAMPLES = 4
LEAST_GAP = 5
_PROMPT_TOKENS, _REPLY_TOKENS = 24_000, 2048
_LONGEST_GUIDELINE = 400
_SCHEMA = object_of(guidelines={"type": "array", "items": {"type": "string", "maxLength": _LONGEST_GUIDELINE}})
_SHOWN = ("turn", "task", "gold", "reference", "source", "facts", "conditions", "work")


@dataclass(frozen=True)
class Lesson:
    """A training cell. `score` is the experts' or the lead's, from 0 to 100, and `mask` hides products' names."""

    case: Case
    verdict: Verdict
    people: CellStanding
    score: float
    unit: int
    mask: Callable[[str], str]

    @property
    def gap(self) -> float:
        return abs(self.score - (self.verdict.final_score or 0))

    @property
    def worth(self) -> float:
        """As an example. A disagreement teaches most if it is explained; a bare one is often the expert's slip."""
        return 1 + self.gap if self.comment else -self.gap

    @property
    def comment(self) -> str:
        """Where a lead has ruled, the experts' comments may be the very mistake."""
        said = [self.people.ruling.reason] if self.people.ruling else [each.comment for each in self.people.experts]
        return self.mask(" ".join(dict.fromkeys(filter(None, said))))


def guidelines_request(lessons: Sequence[Lesson], model: str, present: str, context_tokens: int | None) -> Request:
    ranked = sorted(lessons, key=lambda lesson: (-lesson.gap, not lesson.comment, lesson.case.key))
    room = _room(context_tokens)
    apart = _spread_over_tasks([each for each in ranked if each.gap >= LEAST_GAP])[
        : min(MOST_DISAGREEMENTS, room // 400)
    ]
    agreed = sorted((each for each in ranked if each.gap < LEAST_GAP), key=lambda lesson: lesson.score)
    places = np.linspace(0, len(agreed) - 1, min(len(agreed), MOST_AGREEMENTS, len(apart) + 1)).round().astype(int)
    shown = [*apart, *(agreed[place] for place in places)]
    sections = [Section("guidelines", "the present ones", present)] if present else []
    sections += [Section("case", str(n), _told(each, 4 * room // len(shown))) for n, each in enumerate(shown, 1)]
    rubrics = {lesson.case.rubric.sha256: lesson.case.rubric for lesson in shown}
    wording = Template(Path(__file__).with_name("lesson.md").read_text(encoding="utf-8"), trim_blocks=True)
    material = "\n\n".join(section.fenced() for section in sections)
    messages = [
        {"role": "system", "content": wording.render(rubrics=rubrics.values(), most=MOST_GUIDELINES).strip()},
        {"role": "user", "content": material},
    ]
    return Request(model, messages, _SCHEMA, lambda text: read_json(text, _read, material), 1, 0.0, _REPLY_TOKENS)


def filler(tokens: int) -> str:
    """Stands for text that is yet to be written, when a turn is priced."""
    return "the " * tokens


def longest_request(model: str, context_tokens: int | None) -> Request:
    messages = [{"role": "user", "content": filler(_room(context_tokens))}]
    return Request(model, messages, _SCHEMA, str, 1, 0.0, _REPLY_TOKENS)


def _room(context_tokens: int | None) -> int:
    return min(_PROMPT_TOKENS, (context_tokens or 2 * _PROMPT_TOKENS) // 2)


def general_guidelines(guidelines: Sequence[str], lessons: Sequence[Lesson]) -> list[str]:
    """Those that give away no training task's gold, since every other cell's prompt will hold them."""
    values = _gold_values(lessons)
    return [line for line in guidelines if not values.search(line)]


def choose_examples(lessons: Sequence[Lesson], tokens: int) -> list[ScoredExample]:
    """A whole piece of work from each part of the scale, each of another task, and with no gold card."""
    scores = [lesson.score for lesson in lessons]
    values, chosen, used = _gold_values(lessons), list[ScoredExample](), set[int]()
    offered = [(lesson, _example(lesson, values)) for lesson in lessons]
    targets = np.linspace(min(scores), max(scores), MOST_EXAMPLES)[[0, -1, *range(1, MOST_EXAMPLES - 1)]]
    for number, target in enumerate(targets):
        # The two ends of the scale come first, and neither may take the other's room.
        room = tokens // 2 if number == 0 else tokens
        fitting = [(each, example) for each, example in offered if each.unit not in used and _size(example) <= room]
        if fitting:
            nearest = min(abs(each.score - target) for each, _ in fitting)
            near = [pair for pair in fitting if abs(pair[0].score - target) <= nearest + 2 * LEAST_GAP]
            lesson, example = max(near, key=lambda pair: (pair[0].worth, -_size(pair[1])))
            chosen.append(example)
            used.add(lesson.unit)
            tokens -= _size(example)
    return sorted(chosen, key=lambda example: example.score)


def _example(lesson: Lesson, values: re.Pattern[str]) -> ScoredExample:
    turns = [f"{role}: {text}" for role, text in lesson.case.turns]
    return ScoredExample(
        task_id=lesson.case.key.task_id,
        prompt=lesson.case.prompt.strip(),
        context="\n".join([*turns, lesson.case.context]).strip(),
        answer="\n".join(text for _, text in lesson.case.work).strip(),
        score=round(lesson.score, 1),
        comment=values.sub("[gold value]", lesson.comment),
    )


def _size(example: ScoredExample) -> int:
    return Section("example", "scored by experts", example_text(example)).size // 4 + 1


def _spread_over_tasks(ranked: Sequence[Lesson]) -> list[Lesson]:
    """At most two cells of a task, so that one disputed task does not write every guideline."""
    seen = Counter[int]()
    kept = []
    for lesson in ranked:
        seen[lesson.unit] += 1
        if seen[lesson.unit] <= 2:
            kept.append(lesson)
    return kept


def _told(lesson: Lesson, room: int) -> str:
    """A case in about `room` bytes. What is too long loses its middle."""
    people, proposal = lesson.people, lesson.verdict.proposal
    parts = [(each.kind.capitalize(), each.text) for each in prepare(lesson.case).form.sections if each.kind in _SHOWN]
    given = proposal.components if proposal else {}
    reasons = [
        f"{name} {given[name]:g}: {why}" if name in given else why
        for name, why in (proposal.reasons.items() if proposal else ())
    ]
    reasons += [
        f'{"sure" if each.sure else "unsure"}, {each.status}: "{each.quote}" {each.reason}'
        for each in lesson.verdict.claims
    ]
    parts.append(
        ("The judge", "\n".join([f"{lesson.verdict.final_score:g} {' '.join(lesson.verdict.rules)}", *reasons]))
    )
    parts.append(("The experts", f"{lesson.score:.3g}"))
    for score in people.experts:
        points = [f"{name} {value:g}" for name, value in score.components.items()]
        parts.append(("An expert", lesson.mask("; ".join(filter(None, [*points, *score.rules, score.comment])))))
    if people.ruling:
        parts.append(("The lead's ruling", lesson.mask(f"{people.ruling.cause}: {people.ruling.reason}")))
    lines, left = {}, sorted((number for number, (_, text) in enumerate(parts) if text), key=lambda n: len(parts[n][1]))
    for done, number in enumerate(left):
        label, data = parts[number][0], parts[number][1].strip().encode(errors="replace")
        half = max(room // (len(left) - done), 120) // 2
        data = data if len(data) <= 2 * half else b" [...] ".join([data[:half], data[-half:]])
        lines[number], room = f"{label}: {data.decode(errors='ignore')}", room - len(data)
    return "\n".join(lines[number] for number in sorted(lines))


def _gold_values(lessons: Sequence[Lesson]) -> re.Pattern[str]:
    """Values that are too short to give anything away, such as `no` or a score, are let be."""
    values = set()
    for gold in (lesson.case.gold for lesson in lessons):
        facts = [value for spellings in gold.all_facts.values() for value in spellings]
        known = [
            *facts,
            *(each.value for each in gold.expected_values.values()),
            gold.expected,
            gold.needle,
            gold.reference,
        ]
        values |= {text for value in known if value is not None and len(text := str(value).strip()) > 3}
    spelled = (
        r"[\s,]?".join(value) if value.isdigit() else re.escape(value) for value in sorted(values, key=len)[::-1]
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelled) or '(?!)'})(?!\w)", re.IGNORECASE)


def _read(reply: dict[str, Any]) -> list[str]:
    given = reply.get("guidelines")
    given = given.splitlines() if isinstance(given, str) else given
    if not isinstance(given, list) or not all(isinstance(line, str) for line in given):
        raise BadReply('"guidelines" must be a list of texts')
    lines = [" ".join(line.removeprefix("- ").split()) for line in given if line.strip()]
    if any(len(line) > 2 * _LONGEST_GUIDELINE for line in lines):
        raise BadReply("a guideline must be one or two sentences")
    return list(dict.fromkeys(lines))[:MOST_GUIDELINES]
