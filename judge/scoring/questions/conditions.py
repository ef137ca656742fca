"""Is each of these statements true of the work?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from judge.messages import _, joined
from judge.scoring.questions.question import KeyedQuestion, PartNote
from judge.scoring.questions.quotes import Work
from judge.scoring.questions.replies import QUOTE, REASON, YES_NO, Schema, for_each, object_of, one_of, truth_of
from judge.scoring.questions.sections import Section
from judge.scoring.rules.requirements import CONDITIONS, Requirement
from judge.workspace import ConditionAnswer, Proposal

_MEMBER = object_of(reason=REASON, quote=QUOTE, met=one_of(YES_NO))
_WORDS = {True: "met", False: "not met", None: "cannot tell"}

Answers = dict[str, ConditionAnswer]


class ConditionsQuestion(KeyedQuestion[ConditionAnswer]):
    """`texts` and `points` are by the keys that the judge answers under. A condition without points has 1."""

    key = CONDITIONS

    def __init__(self, texts: Mapping[str, str], points: Mapping[str, float] | None = None) -> None:
        self._texts, self._points = texts, points or dict.fromkeys(texts, 1.0)

    def sections(self) -> list[Section]:
        return [Section("conditions", "to answer", "\n".join(f"{key}: {text}" for key, text in self._texts.items()))]

    def schema(self) -> dict[str, Schema]:
        return for_each(self.key, self._texts, _MEMBER)

    def max_tokens(self) -> int:
        return 192 * len(self._texts)

    def read(self, reply: Mapping[str, Any], work: Work) -> Answers:
        answers = {}
        for key, text in self._texts.items():
            reason, quote, met = truth_of(reply, self.key, key, "met")
            reason = work.with_turn(quote, reason)
            answers[key] = ConditionAnswer(
                condition=text, points=self._points[key], met=met, reason=reason, quote=quote, found=work.holds(quote)
            )
        return answers

    def notes(self, answer: Answers) -> Iterator[PartNote]:
        return (PartNote(f"{key} {_WORDS[each.met]}: ", each.reason, each.quote) for key, each in answer.items())

    def word(self, member: ConditionAnswer) -> bool | None:
        return member.met

    def merge(self, answers: Sequence[Answers]) -> Answers:
        split = {"met": None, "reason": _("The panel has no majority."), "quote": "", "found": False}
        return {key: each.model_copy(update=split) for key, each in answers[0].items()} | super().merge(answers)

    def requirements(self, proposal: Proposal) -> Iterator[Requirement]:
        """A condition with negative points is a fault when met. It adds to the whole only on a card with no others."""
        only_penalties = all(each <= 0 for each in self._points.values())
        for key, text in self._texts.items():
            points, answer = self._points[key], proposal.conditions.get(key)
            asked = Requirement(
                CONDITIONS, text, weight=abs(points) if points > 0 or only_penalties else 0, by="reader"
            )
            if answer is None or answer.met is None:
                yield asked._replace(unread=True)
            elif answer.met == (points < 0):
                detail = joined(": ", filter(None, [_("it happened") if answer.met else _("not met"), answer.reason]))
                yield asked._replace(lost=abs(points), detail=detail, quote=answer.quote if answer.found else "")
            else:
                yield asked
