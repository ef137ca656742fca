"""Which of the work's claims do its sources contradict, or not support?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from judge.errors import quoted
from judge.llm import BadReply
from judge.messages import _, joined
from judge.scoring.questions.question import PartNote, Question
from judge.scoring.questions.quotes import Work, missing_quote
from judge.scoring.questions.replies import QUOTE, REASON, Schema, boolean_of, object_of, one_of, word_of
from judge.scoring.rules.requirements import CLAIMS, Requirement
from judge.workspace import Claim, Flag, Passage, Proposal

STATUSES = ("contradicted", "unsupported")
_MEMBER = object_of(quote=QUOTE, reason=REASON, status=one_of(STATUSES), sure={"type": "boolean"})


class ClaimsQuestion(Question[list[Claim]]):
    """With no source to compare with, it is not asked and stays unread."""

    key = CLAIMS

    def __init__(self, has_source: bool = True) -> None:
        self._has_source = has_source

    def schema(self) -> dict[str, Schema]:
        return {self.key: {"type": "array", "items": _MEMBER}} if self._has_source else {}

    def max_tokens(self) -> int:
        return 768

    def read(self, reply: Mapping[str, Any], work: Work) -> list[Claim]:
        if not isinstance(listed := reply.get(self.key), list):
            raise BadReply(_("`claims` must be a list, empty if there are none"))
        claims, numbered = [], {self.key: {str(number): each for number, each in enumerate(listed)}}
        for number in numbered[self.key]:
            reason, quote, status = word_of(numbered, STATUSES, self.key, number, "status")
            sure = boolean_of(numbered, self.key, number, "sure")
            claims.append(
                Claim(
                    quote=quote, reason=work.with_turn(quote, reason), status=status, sure=sure, found=work.holds(quote)
                )
            )
        return claims

    def notes(self, answer: list[Claim]) -> list[PartNote]:
        heads = (f'claim "{each.quote}" {each.status}, {"sure" if each.sure else "unsure"}: ' for each in answer)
        return [*map(PartNote, heads, (each.reason for each in answer))] or [PartNote("claims: none")]

    def merge(self, answers: Sequence[list[Claim]]) -> list[Claim]:
        """Every member's claims. None stays sure unless more than half of the members are sure of some claim."""
        is_carried = 2 * sum(any(claim.sure for claim in each) for each in answers) > len(answers)
        merged: dict[str, Claim] = {}
        for claim in sorted((claim for each in answers for claim in each), key=lambda claim: not claim.sure):
            merged.setdefault(claim.quote, claim.model_copy(update={"sure": claim.sure and is_carried}))
        return list(merged.values())

    def votes(self, answer: list[Claim]) -> dict[str, object]:
        return {self.key: any(claim.sure for claim in answer)}

    def flags(self, answer: list[Claim], parts: Sequence[list[Claim]]) -> Iterator[Flag]:
        for claim in answer:
            if not claim.found:
                yield missing_quote(self.key, claim.quote)
            elif not claim.sure and not any(each.sure and each.found for each in answer):
                detail = _("the judge doubts “{quote}”: {reason}", quote=claim.quote, reason=claim.reason)
                yield Flag(kind="doubt", detail=detail)

    def requirements(self, proposal: Proposal) -> list[Requirement]:
        """An unsure claim costs nothing. A sure one that is not in the work leaves the question open."""
        sure = [claim for claim in proposal.claims or () if claim.sure]
        asked = Requirement(CLAIMS, _("support in the sources"), by="reader", charged_as="grounded")
        faults = [
            asked._replace(subject=quoted(claim.quote), lost=1, detail=_fault(claim), quote=claim.quote)
            for claim in sure
            if claim.found
        ]
        return faults or [asked._replace(unread=proposal.claims is None or bool(sure))]


def placed(claims: Sequence[Claim], work: Sequence[Passage]) -> list[Claim]:
    """The claims that stand in the work, each with its place. `work` is as delivered, with no name masked."""
    passages, found = [(where, Work([("", text)])) for where, text in work], []
    for claim in (each for each in claims if each.found):
        spans = ((where, span) for where, text in passages if (span := text.span(claim.quote)))
        where, (start, end) = next(spans, ("", (None, None)))
        found.append(claim.model_copy(update={"where": where, "start": start, "end": end}))
    return found


def _fault(claim: Claim) -> str:
    status = _("the sources say otherwise") if claim.status == "contradicted" else _("the sources do not say so")
    return joined(": ", filter(None, [status, claim.reason]))
