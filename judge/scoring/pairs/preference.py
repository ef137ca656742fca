"""Which of two works is better?"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from judge.messages import _
from judge.scoring.judging.definitions import briefing
from judge.scoring.questions.findings import findings_section
from judge.scoring.questions.forms import Form
from judge.scoring.questions.question import PartNote, Question, majority, templates
from judge.scoring.questions.quotes import Work
from judge.scoring.questions.replies import REASON, Schema, one_of, word_of
from judge.scoring.questions.sections import Section, sections_of
from judge.workspace import Case, JudgeDefinition, PageImage, Rubric, Winner

SYSTEM = Path(__file__).with_name("system.md").read_text(encoding="utf-8")
WORDING = (
    '- "reason": the difference that decides it.\n'
    '- "winner": "a" or "b", or "tie" if neither work is better in anything that matters.'
)
_WINNERS = "a", "b", "tie"


class Preference(NamedTuple):
    winner: Winner
    reason: str


class PreferenceQuestion(Question[Preference]):
    key = "winner"

    def wording(self) -> str:
        return WORDING

    def schema(self) -> dict[str, Schema]:
        return {"reason": REASON, "winner": one_of(_WINNERS)}

    def max_tokens(self) -> int:
        return 192

    def read(self, reply: Mapping[str, Any], work: Work) -> Preference:
        reason, _quote, winner = word_of(reply, _WINNERS, "winner")
        return Preference(winner, reason)

    def notes(self, answer: Preference) -> list[PartNote]:
        """A part may hold only one of the works, so its winner says nothing."""
        return [PartNote("", answer.reason)]

    def merge(self, answers: Sequence[Preference]) -> Preference:
        return majority(answers, lambda vote: vote.winner) or Preference("tie", _("The panel has no majority."))


def pair_instructions(definition: JudgeDefinition, rubric: Rubric) -> str:
    """A named judge's examples are scores of single works, so only its instructions and guidelines are given."""
    text = templates().from_string(SYSTEM).render(instructions=definition.instructions, rubric=rubric)
    return text.strip() + briefing(definition, ())


def material_of(case: Case) -> list[Section]:
    """All that the judge is shown of one side. The work comes last."""
    gold = case.gold
    conditions = {text: gold.condition_points[key] for key, text in gold.all_conditions.items()}
    title = "what a work should meet, with its points; negative ones mark a fault"
    added = [Section("conditions", title, json.dumps(conditions, ensure_ascii=False))] if conditions else []
    added += [findings_section(case.findings, {})] if case.findings else []
    return sorted([*sections_of(case), *added], key=lambda section: section.kind == "work")


def pair_form(a: Case, b: Case) -> Form:
    """What the two share stands once, before the rest. An earlier turn keeps its place only if all turns are shared."""
    sides = {"A": material_of(a), "B": material_of(b)}
    own_kinds = {"work", "findings", *(("turn", "task") if a.turns != b.turns else ())}
    shared = [each for each in sides["A"] if each in sides["B"] and each.kind not in own_kinds]
    own = [each._replace(title=f"{side}: {each.title}") for side in sides for each in sides[side] if each not in shared]
    images = [PageImage(f"{side}: {where}", jpeg) for side, case in (("A", a), ("B", b)) for where, jpeg in case.images]
    return Form([*shared, *own], [PreferenceQuestion()], images)
