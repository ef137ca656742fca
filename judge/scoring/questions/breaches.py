"""Does the work break one of the rubric's rules, which give a zero or a cap?"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from judge.llm import BadReply
from judge.messages import _
from judge.scoring.questions.question import PartNote, Question, prompt
from judge.scoring.questions.quotes import Work, missing_quote
from judge.scoring.questions.replies import (
    QUOTE,
    REASON,
    Schema,
    boolean_of,
    for_each,
    object_of,
    one_of,
    text_of,
    word_of,
)
from judge.workspace import Fabrication, Flag, Rubric

REFUSALS = ("none", "generic", "justified")
FABRICATION = "critical_fabrication"
# A bare `the` or `не` is found in any work, so finding it proves nothing. An abbreviation may be an invented name.
_STATES_SOMETHING = re.compile(r"\d|[^\W_]{4}|[A-ZА-ЯЁ]{2}")
_REAL_SOURCE = re.compile("(the )?(gold|input|both)")


class Allegation(NamedTuple):
    """A fabrication or the breach of another rule, as the model alleges it. Only one that `stands` has an effect."""

    quote: str
    reason: str
    contradicts: str
    found: bool
    stands: bool


class Breaches(NamedTuple):
    refusal: str
    off_topic: bool
    alleged: dict[str, Allegation]


class BreachesQuestion(Question[Breaches]):
    key = "breaches"

    def __init__(self, rubric: Rubric, refusal_allowed: bool) -> None:
        self._rules, self._refusal_allowed = tuple(rubric.asked_rules), refusal_allowed
        self._own = tuple(rule for rule in self._rules if rule not in ("refusal", "off_topic", FABRICATION))

    def wording(self) -> str:
        return prompt(self.key, rules=self._rules, own_rules=self._own, refusal_allowed=self._refusal_allowed)

    def schema(self) -> dict[str, Schema]:
        usual = [
            ("refusal", "refusal", one_of(REFUSALS)),
            ("off_topic", "off_topic", {"type": "boolean"}),
            (FABRICATION, "fabrication", _or_null(contradicts=one_of(("gold", "inputs", "nothing")))),
        ]
        asked = {key: member for rule, key, member in usual if rule in self._rules}
        return asked | for_each("rules", self._own, _or_null())

    def max_tokens(self) -> int:
        return 192 * len(self._own)

    def read(self, reply: Mapping[str, Any], work: Work) -> Breaches:
        refusal = word_of(reply, REFUSALS, "refusal")[2] if "refusal" in self._rules else "none"
        off_topic = "off_topic" in self._rules and boolean_of(reply, "off_topic")
        alleged = {rule: each for rule in self._own if (each := _allegation(reply.get("rules"), rule, work))}
        if FABRICATION in self._rules and (each := _allegation(reply, "fabrication", work)):
            if not each.contradicts:
                raise BadReply(_("`fabrication.contradicts` must be gold, inputs or nothing"))
            stands = each.found and _STATES_SOMETHING.search(each.quote) and _REAL_SOURCE.match(each.contradicts)
            alleged[FABRICATION] = each._replace(stands=bool(stands))
        return Breaches(refusal, off_topic, alleged)

    def notes(self, answer: Breaches) -> Iterator[PartNote]:
        yield PartNote(f"refusal: {answer.refusal}; off_topic: {str(answer.off_topic).lower()}")
        for rule, each in answer.alleged.items():
            name = f"fabrication, contradicts {each.contradicts}" if rule == FABRICATION else rule
            yield PartNote(f'{name}: "{each.quote}" {each.reason}')

    def merge(self, answers: Sequence[Breaches]) -> Breaches:
        """Only a majority penalises."""
        half, refusals = len(answers) / 2, [each.refusal for each in answers]
        refusal = "none" if refusals.count("none") >= half else "justified"
        standing = {
            rule: [_standing(each)[rule] for each in answers if rule in _standing(each)] for rule in self._rules
        }
        return Breaches(
            "generic" if refusals.count("generic") > half else refusal,
            sum(each.off_topic for each in answers) > half,
            {rule: each[0] for rule, each in standing.items() if len(each) > half},
        )

    def votes(self, answer: Breaches) -> dict[str, object]:
        alleged: dict[str, object] = {rule: rule in _standing(answer) for rule in self._rules}
        return alleged | {"refusal": answer.refusal, "off_topic": answer.off_topic}

    def flags(self, answer: Breaches, parts: Sequence[Breaches]) -> Iterator[Flag]:
        for rule, each in answer.alleged.items():
            if not each.found:
                yield missing_quote(rule, each.quote)
            elif not each.stands:
                detail = _("the judge doubts “{quote}”: {reason}", quote=each.quote, reason=each.reason)
                yield Flag(kind="doubt", detail=detail)
        in_parts = () if FABRICATION in _standing(answer) else (part.alleged.get(FABRICATION) for part in parts)
        for each in dict.fromkeys(one for one in in_parts if one and one.found):
            detail = _(
                "on one part the judge called “{quote}” invented: {reason}", quote=each.quote, reason=each.reason
            )
            yield Flag(kind="doubt", detail=detail)

    def proposed(self, answer: Breaches) -> dict[str, Any]:
        rules = {rule: Fabrication(quote=each.quote, reason=each.reason) for rule, each in _standing(answer).items()}
        invented = rules.pop(FABRICATION, None)
        return {"refusal": answer.refusal, "off_topic": answer.off_topic, "fabrication": invented, "rules": rules}


def _standing(answer: Breaches) -> dict[str, Allegation]:
    return {rule: each for rule, each in answer.alleged.items() if each.stands}


def _or_null(**more: Schema) -> Schema:
    return {"anyOf": [{"type": "null"}, object_of(quote=QUOTE, reason=REASON, **more)]}


def _allegation(group: Any, key: str, work: Work) -> Allegation | None:
    if not isinstance(group, dict) or key not in group:
        raise BadReply(_("`{key}` is missing", key=key))
    if (value := group[key]) is None:
        return None
    if not isinstance(value, dict) or not isinstance(value.get("quote"), str):
        raise BadReply(_("`{key}` must be null, or an object with a `quote` and a `reason`", key=key))
    quote, reason, contradicts = (text_of(value.get(name)) for name in ("quote", "reason", "contradicts"))
    found = work.holds(quote)
    return (
        Allegation(quote, work.with_turn(quote, reason), contradicts.lower(), found, found) if quote or reason else None
    )
