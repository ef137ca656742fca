"""How many points does the work earn on each of the rubric's components?"""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import floor
from statistics import median
from typing import Any, NamedTuple

from judge.errors import listed
from judge.llm import BadReply
from judge.messages import _
from judge.scoring.questions.question import PartNote, Question, prompt
from judge.scoring.questions.quotes import Work
from judge.scoring.questions.replies import REASON, Schema, member_of, object_of
from judge.scoring.rules.limits import ceilings
from judge.workspace import Component, Finding, Flag, Rubric


class ComponentAnswer(NamedTuple):
    reason: str
    points: float


Answers = dict[str, ComponentAnswer]


class ComponentsQuestion(Question[Answers]):
    key = "components"

    def __init__(self, rubric: Rubric, findings: Sequence[Finding], refusal_allowed: bool) -> None:
        self._rubric, self._findings, self._refusal_allowed = rubric, findings, refusal_allowed

    def _bounds(self) -> dict[str, float]:
        """The components that proved failures hold down."""
        if not any(each.status == "fail" and each.proved for each in self._findings):
            return {}
        limits = ceilings(self._findings, self._rubric).items()
        return {name: most for name, most in limits if most < self._rubric.components[name].high}

    def wording(self) -> str:
        bounds = tuple((name, floor(round(most * 100, 2)) / 100) for name, most in self._bounds().items())
        return prompt(self.key, bounds=bounds, refusal_allowed=self._refusal_allowed)

    def schema(self) -> dict[str, Schema]:
        members = self._rubric.components.items()
        return {self.key: object_of(**{name: object_of(reason=REASON, points=_scale(each)) for name, each in members})}

    def max_tokens(self) -> int:
        return 256 * len(self._rubric.components)

    def read(self, reply: Mapping[str, Any], work: Work) -> Answers:
        return {name: _points(reply, name, each) for name, each in self._rubric.components.items()}

    def notes(self, answer: Answers) -> Iterator[PartNote]:
        return (PartNote(f"{name} {each.points:g}: ", each.reason) for name, each in answer.items())

    def merge(self, answers: Sequence[Answers]) -> Answers:
        """The median of each, with the reason of the member who is nearest to it."""
        merged = {}
        for name in self._rubric.components:
            middle = median(each[name].points for each in answers)
            gaps = [abs(each[name].points - middle) for each in answers]
            merged[name] = ComponentAnswer(answers[gaps.index(min(gaps))][name].reason, middle)
        return merged

    def flags(self, answer: Answers, parts: Sequence[Answers]) -> Iterator[Flag]:
        """Only against a proof: a judge is free to disagree with code's guesses."""
        for name, most in self._bounds().items():
            if (points := answer[name].points) > most:
                high = self._rubric.components[name].high
                causes = (each for each in self._findings if ceilings([each], self._rubric)[name] < high)
                detail = _(
                    "the judge gave {name} {points:g}, where these failed checks allow {most:g}: {causes}",
                    name=name,
                    points=points,
                    most=most,
                    causes=listed(f"{each.check} ({each.subject})" for each in causes),
                )
                yield Flag(kind="conflict", detail=detail)

    def proposed(self, answer: Answers) -> dict[str, Any]:
        return {
            "components": {name: each.points for name, each in answer.items()},
            "reasons": {name: each.reason for name, each in answer.items()},
        }


def _scale(component: Component) -> Schema:
    """Whole points where the scale allows: llama.cpp enforces bounds on integers only."""
    if all(float(points).is_integer() for points in (component.low, component.high, *component.anchors)):
        return {"type": "integer", "minimum": int(component.low), "maximum": int(component.high)}
    return {"type": "number", "minimum": component.low, "maximum": component.high}


def _points(reply: Mapping[str, Any], name: str, component: Component) -> ComponentAnswer:
    reason, _quote, points = member_of(reply, "components", name, "points")
    if isinstance(points, str) and re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,9})?", points):
        points = float(points)
    if isinstance(points, bool) or not isinstance(points, int | float) or not component.low <= points <= component.high:
        raise BadReply(
            _(
                "`components.{name}.points` must be a number from {low:g} to {high:g}",
                name=name,
                low=component.low,
                high=component.high,
            )
        )
    return ComponentAnswer(reason, float(points))
