"""What an LLM judge is shown of a cell, with the product's name masked, and what it is asked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.checks import Inspection, Job, JudgeMaterial
from judge.scoring.injections import injection_flags
from judge.scoring.questions.agenda import questions_of, without_overlap
from judge.scoring.questions.forms import Form
from judge.scoring.questions.sections import Section, sections_of
from judge.workspace import Case, CellKey, Flag, PageImage, Passage, Rubric

_SMALL_TASK = 3000


class PreparedCase(NamedTuple):
    """All the work on a case that needs no model, so that a worker process can do it and the calls need not wait."""

    case: Case
    form: Form
    flags: Sequence[Flag]


def make_case(
    key: CellKey, rubric: Rubric, job: Job, inspection: Inspection, material: JudgeMaterial, mask: Callable[[str], str]
) -> Case:
    return Case(
        key=key,
        prompt=job.task.prompt,
        gold=job.gold,
        rubric=rubric,
        findings=[finding.masked(mask) for finding in without_overlap(inspection.findings)],
        work=[Passage(mask(where), mask(text)) for where, text in material.work],
        references=[Passage(mask(where), mask(text)) for where, text in material.references],
        images=[PageImage(mask(where), jpeg) for where, jpeg in material.images],
        context=mask(job.task.context),
        turns=[Passage(role, mask(text)) for role, text in job.output.turns],
    )


def prepare(case: Case) -> PreparedCase:
    has_source = bool(case.context.strip() or case.references or case.turns)
    questions, sections = questions_of(case.gold, case.rubric, case.findings, has_source), sections_of(case)
    if case.gold.pass_fail and all(each.key == "facts" or not each.schema() for each in questions):
        # Whether an answer is the gold one can be told without the document that it was drawn from.
        sections = [_clipped(each) for each in sections if each.kind in ("turn", "task", "work")]
    elif case.rubric.question == "faithful":  # A good answer is no source, and must not pass for one.
        sections = [each for each in sections if each.kind not in ("gold", "reference")]
    return PreparedCase(case, Form(sections, questions, case.images), list(injection_flags(case.work)))


def _clipped(section: Section) -> Section:
    """A prompt that holds a long document has its question at one end."""
    if section.kind == "work" or len(section.text) <= _SMALL_TASK:
        return section
    return section._replace(text=f"{section.text[: _SMALL_TASK // 2]}\n[…]\n{section.text[-_SMALL_TASK // 2 :]}")
