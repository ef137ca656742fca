"""Does the work really pass the checks that code could not prove, and those that `judge.ask` put?"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from judge.messages import joined
from judge.scoring.questions.question import KeyedQuestion, PartNote
from judge.scoring.questions.quotes import Work
from judge.scoring.questions.replies import QUOTE, REASON, Schema, for_each, object_of, one_of, word_of
from judge.scoring.questions.sections import Section
from judge.scoring.rules.requirements import Requirement, requirement_of
from judge.workspace import PROSE_CHECKS, Finding, FindingAnswer, Proposal

STATUSES = ("pass", "fail", "unknown")
_MEMBER = object_of(reason=REASON, quote=QUOTE, status=one_of(STATUSES))

Answers = dict[str, FindingAnswer]


class FindingsQuestion(KeyedQuestion[FindingAnswer]):
    """It shows every finding. `covered` are the places of those that another question settles."""

    key = "findings"

    def __init__(self, findings: Sequence[Finding], covered: Container[int] = ()) -> None:
        self._findings = findings
        self._own = [place for place in range(len(findings)) if place not in covered]
        asked = (place for place in self._own if _is_open(findings[place]))
        self._keys = {place: f"f{number}" for number, place in enumerate(asked, 1)}

    def sections(self) -> list[Section]:
        return [findings_section(self._findings, self._keys)]

    def schema(self) -> dict[str, Schema]:
        return for_each(self.key, self._keys.values(), _MEMBER)

    def max_tokens(self) -> int:
        return 192 * len(self._keys)

    def read(self, reply: Mapping[str, Any], work: Work) -> Answers:
        said = {key: word_of(reply, STATUSES, self.key, key, "status") for key in self._keys.values()}
        return {
            key: FindingAnswer(status=word, reason=work.with_turn(quote, reason), quote=quote, found=work.holds(quote))
            for key, (reason, quote, word) in said.items()
        }

    def notes(self, answer: Answers) -> Iterator[PartNote]:
        return (PartNote(f"{key} {each.status}: ", each.reason, each.quote) for key, each in answer.items())

    def word(self, member: FindingAnswer) -> str:
        return member.status

    def requirements(self, proposal: Proposal) -> Iterator[Requirement]:
        """A judge lifts no proved failure, and needs a quote to fail what code did not."""
        for place in self._own:
            finding, answer = self._findings[place], proposal.findings.get(self._keys.get(place, ""))
            may_fail = finding.status == "fail" or finding.asked or (answer and answer.found)
            if not answer or answer.status == "unknown" or (answer.status == "fail" and not may_fail):
                yield requirement_of(finding, place)
                continue
            detail = joined(" ", [finding.said, answer.reason]) if finding.asked else answer.reason or finding.said
            settled = requirement_of(finding.model_copy(update={"status": answer.status, "proved": True}), place)
            yield settled._replace(by="reader", detail=detail, quote=answer.quote if answer.found else "")


def findings_section(findings: Sequence[Finding], keys: Mapping[int, str]) -> Section:
    """Proved passes take one line for each check. An expected value's stays whole, since it names the cell to read."""
    lines, passes = [], defaultdict(list)
    for place, finding in enumerate(findings):
        key = f"{keys[place]}, " if place in keys else ""
        if finding.proved and finding.status == "pass" and finding.check != "expected_values":
            passes[finding.check].append(finding.subject)
        elif finding.asked:
            lines.append(f"{key}unread, passes if this is true of the work: {finding.detail}")
        else:
            proof = "" if finding.status == "unknown" else "proved " if finding.proved else "unproved "
            line = f"{key}{proof}{finding.status}: {finding.check}, {finding.subject}: {finding.detail}"
            lines.append(line.removesuffix(": "))
    text = "\n".join([*(f"proved pass: {check}, {'; '.join(each)}" for check, each in passes.items()), *lines])
    return Section("findings", "by code; only a proved one is certain, so check the others yourself", text)


def _is_open(finding: Finding) -> bool:
    """What an engine could not compute, a judge cannot either."""
    return not finding.proved and (finding.status != "unknown" or finding.asked or finding.check in PROSE_CHECKS)
