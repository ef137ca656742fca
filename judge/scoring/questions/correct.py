"""Is the work right, given the reference and the gold?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from judge.messages import _
from judge.scoring.questions.question import PartNote, Question, majority, prompt
from judge.scoring.questions.quotes import Work, missing_quotes
from judge.scoring.questions.replies import QUOTE, REASON, YES_NO, Schema, object_of, one_of, truth_of
from judge.scoring.rules.requirements import Requirement
from judge.workspace import FindingAnswer, Flag, Proposal, Rubric


class CorrectQuestion(Question[FindingAnswer]):
    """The rubric's one component says what counts as right."""

    key = "correct"

    def __init__(self, rubric: Rubric) -> None:
        ((self._name, self._component),) = rubric.components.items()

    def wording(self) -> str:
        return prompt(self.key, meaning=self._component.description)

    def schema(self) -> dict[str, Schema]:
        return {self.key: object_of(reason=REASON, quote=QUOTE, right=one_of(YES_NO))}

    def max_tokens(self) -> int:
        return 192

    def read(self, reply: Mapping[str, Any], work: Work) -> FindingAnswer:
        reason, quote, right = truth_of(reply, self.key, "right")
        status: Any = {True: "pass", False: "fail", None: "unknown"}[right]
        return FindingAnswer(status=status, reason=work.with_turn(quote, reason), quote=quote, found=work.holds(quote))

    def notes(self, answer: FindingAnswer) -> list[PartNote]:
        return [PartNote(f"correct, {answer.status}: ", answer.reason, answer.quote)]

    def merge(self, answers: Sequence[FindingAnswer]) -> FindingAnswer:
        split = FindingAnswer(status="unknown", reason=_("The panel has no majority."))
        return majority(answers, lambda vote: vote.status) or split

    def votes(self, answer: FindingAnswer) -> dict[str, object]:
        return {self._name: answer.status}

    def flags(self, answer: FindingAnswer, parts: Sequence[FindingAnswer]) -> Iterator[Flag]:
        return missing_quotes({self._name: answer})

    def proposed(self, answer: FindingAnswer) -> dict[str, Any]:
        return {self.key: answer, "reasons": {self._name: answer.reason}}

    def requirements(self, proposal: Proposal) -> Iterator[Requirement]:
        answer = proposal.correct or FindingAnswer(status="unknown")
        asked = Requirement(self.key, self._name, answer.status == "fail", detail=answer.reason, by="reader")
        yield asked._replace(unread=answer.status == "unknown", quote=answer.quote if answer.found else "")
