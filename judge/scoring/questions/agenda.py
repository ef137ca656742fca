"""Which questions a cell is asked."""

from collections.abc import Sequence
from typing import Any

from judge.scoring.questions.breaches import BreachesQuestion
from judge.scoring.questions.claims import ClaimsQuestion
from judge.scoring.questions.components import ComponentsQuestion
from judge.scoring.questions.conditions import ConditionsQuestion
from judge.scoring.questions.correct import CorrectQuestion
from judge.scoring.questions.facts import FactsQuestion
from judge.scoring.questions.findings import FindingsQuestion
from judge.scoring.questions.question import Question
from judge.workspace import Finding, GoldCard, Rubric


def questions_of(
    gold: GoldCard, rubric: Rubric, findings: Sequence[Finding], has_source: bool = True
) -> list[Question[Any]]:
    """In the order of the reply, so that a model settles the details before it gives points."""
    facts = FactsQuestion(gold, findings)
    covered = {place for fact in facts.asked.values() for place in fact.findings}
    questions: list[Question[Any]] = [facts, FindingsQuestion(findings, covered)]
    if conditions := gold.all_conditions:
        questions.append(ConditionsQuestion(conditions, gold.condition_points))
    # Whether a needle was invented is told by code, so that its long document need not be sent.
    if rubric.question == "faithful" or (gold.grounded and not gold.is_needle):
        questions.append(ClaimsQuestion(has_source))
    if gold.pass_fail:
        return questions
    if rubric.question == "correct":
        questions.append(CorrectQuestion(rubric))
    if rubric.gives_points:
        questions.append(ComponentsQuestion(rubric, findings, gold.refusal_allowed))
    return [*questions, BreachesQuestion(rubric, gold.refusal_allowed)]


def without_overlap(findings: Sequence[Finding]) -> list[Finding]:
    """The words shared with a reference say nothing to a judge that reads both, and would only sway it."""
    return [finding for finding in findings if finding.check != "reference"]
