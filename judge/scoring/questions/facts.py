"""What does the work assert for each gold fact?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from judge.messages import _, joined
from judge.scoring.questions.question import KeyedQuestion, PartNote
from judge.scoring.questions.quotes import Work
from judge.scoring.questions.replies import QUOTE, Schema, for_each, object_of, one_of, word_of
from judge.scoring.questions.sections import Section
from judge.scoring.rules.requirements import ANSWER_CHECKS, Requirement, requirement_of
from judge.workspace import FactAnswer, Finding, Flag, GoldCard, Proposal

STATED = ("right", "wrong", "absent")
_MEMBER = object_of(quote=QUOTE, stated=one_of(STATED))


class AskedFact(NamedTuple):
    """`findings` are those that the answer settles, by their places among the cell's."""

    check: str
    subject: str
    findings: dict[int, Finding]

    @property
    def own(self) -> list[Finding]:
        """The findings on the value itself, and not on its distractors."""
        return [each for each in self.findings.values() if each.check == self.check]


class FactsQuestion(KeyedQuestion[FactAnswer]):
    key = "facts"

    def __init__(self, gold: GoldCard, findings: Sequence[Finding]) -> None:
        self._gold = gold
        self.asked: dict[str, AskedFact] = {}
        numbered = list(enumerate(findings))
        kinds = (("facts", "distractors"), gold.all_facts), (("expected_values",), gold.expected_values)
        for checks, names in kinds:
            for name in names:
                self._add(name, checks[0], name, {n: f for n, f in numbered if f.subject == name and f.check in checks})
        for check in filter(gold.asks_for, ANSWER_CHECKS):
            own = {n: finding for n, finding in numbered if finding.check == check}
            if not all(finding.proved for finding in own.values()):
                self._add("answer", check, own[min(own)].subject, own)

    def _add(self, key: str, check: str, subject: str, findings: dict[int, Finding]) -> None:
        self.asked[f"{key} ({check})" if key in self.asked else key] = AskedFact(check, subject, findings)

    def sections(self) -> list[Section]:
        lines = (f"{key}: {_wanted(fact, self._gold)}" for key, fact in self.asked.items())
        return [Section("facts", "to answer", "\n".join(lines))]

    def schema(self) -> dict[str, Schema]:
        return for_each(self.key, self.asked, _MEMBER)

    def max_tokens(self) -> int:
        return 96 * len(self.asked)

    def read(self, reply: Mapping[str, Any], work: Work) -> dict[str, FactAnswer]:
        said = {key: word_of(reply, STATED, self.key, key, "stated")[1:] for key in self.asked}
        return {
            key: FactAnswer(stated=word, turn=work.turn_of(quote), quote=quote, found=work.holds(quote))
            for key, (quote, word) in said.items()
        }

    def notes(self, answer: dict[str, FactAnswer]) -> Iterator[PartNote]:
        return (PartNote(f'fact {key} {each.stated}: "{each.quote}"') for key, each in answer.items())

    def word(self, member: FactAnswer) -> str:
        return member.stated

    def flags(self, answer: dict[str, FactAnswer], parts: Sequence[dict[str, FactAnswer]]) -> Iterator[Flag]:
        yield from super().flags(answer, parts)
        for key, fact in self.asked.items():
            failures = [each for each in fact.own if each.status == "fail" and not each.charged_as]
            if answer[key].stated != "right":
                continue
            if any(each.proved for each in failures):
                detail = _("the judge finds {name} right, and code proved that it is not", name=key)
                yield Flag(kind="conflict", detail=detail)
            elif answer[key].found and any(each.exact for each in failures):
                detail = _(
                    "the judge finds {name} right in “{quote}”, and code did not find that value",
                    name=key,
                    quote=answer[key].quote,
                )
                yield Flag(kind="conflict", detail=detail)

    def requirements(self, proposal: Proposal) -> Iterator[Requirement]:
        """A value that code did not find costs points, until the judge quotes the work against that."""
        for key, fact in self.asked.items():
            answer = proposal.facts.get(key)
            if not answer or (is_wrong := _is_wrong(fact, answer)) is None:
                for place, each in fact.findings.items():
                    yield requirement_of(each, place, trusted=each.check == fact.check)
                continue
            proved = {n: each for n, each in fact.findings.items() if each.status == "fail" and each.proved}
            yield from (requirement_of(each, place) for place, each in proved.items())
            charged = [each for each in proved.values() if each.check == fact.check]
            if all(each.charged_as for each in charged):  # A value that code proved wrong is not charged again.
                yield _as_answered(fact, answer, is_wrong)._replace(weight=not charged)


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


def _is_wrong(fact: AskedFact, answer: FactAnswer) -> bool | None:
    """None where the answer settles nothing."""
    if answer.found:
        return answer.stated != "right"
    statuses = {each.status for each in fact.own}
    if answer.stated == "right":
        return False if statuses == {"pass"} and not answer.quote else None
    if any(each.charged_as for each in fact.findings.values()):  # The right value is there, typed in.
        return None
    # Where code could not tell, the value may stand in what neither of the two can see, such as a picture.
    is_plain = fact.check in ANSWER_CHECKS and answer.stated == "absent"
    return True if "pass" not in statuses and ("fail" in statuses or is_plain) else None


def _as_answered(fact: AskedFact, answer: FactAnswer, is_wrong: bool) -> Requirement:
    quote, says_otherwise = answer.quote if answer.found else "", answer.stated == "wrong"
    detail = _("the work says “{quote}”", quote=quote) if says_otherwise and quote else _("the work does not state it")
    detail = joined(": ", filter(None, [answer.turn, detail]))
    requirement = Requirement(fact.check, fact.subject, is_wrong, detail=detail, by="reader", quote=quote)
    return requirement._replace(finding=min(fact.findings, default=None), says_otherwise=says_otherwise)
