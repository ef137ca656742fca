"""Ask a model whether a conversation bears out a task's plain-language assertions."""

from collections.abc import Sequence
from pathlib import Path

from judge.checks import Progress
from judge.llm import Usage
from judge.scoring import ConditionsQuestion, Form, Inquiry, Opinion, Panel, Section
from judge.suites.agents.rewards import Check
from judge.suites.agents.trajectories import NORMAL_ENDINGS, Trajectory

INSTRUCTIONS = Path(__file__).with_name("assertions.md").read_text("utf-8").strip()


def judge_assertions(
    panel: Panel, trajectories: Sequence[Trajectory], progress: Progress
) -> tuple[dict[int, list[Check]], Usage]:
    """The checks of each trajectory that has assertions, by its position. One call covers a trajectory."""
    asked = {
        position: trajectory.criteria.assertions
        for position, trajectory in enumerate(trajectories)
        if trajectory.criteria and trajectory.criteria.assertions and trajectory.ending in NORMAL_ENDINGS
    }
    checks: dict[int, list[Check]] = {}

    def inquiry(position: int) -> Inquiry[int]:
        conversation = Section("work", "the conversation", trajectories[position].transcript())
        question = ConditionsQuestion({f"c{number}": text for number, text in enumerate(asked[position], 1)})
        return Inquiry(position, INSTRUCTIONS, Form([conversation], [question]))

    def done(position: int, opinion: Opinion) -> None:
        if opinion.error:
            checks[position] = [Check(text, None, opinion.error) for text in asked[position]]
        else:
            answers = opinion.answers[ConditionsQuestion.key].values()
            checks[position] = [Check(each.condition, each.met, each.reason) for each in answers]
        progress("Assertions", len(checks), len(asked))

    return checks, panel.ask(map(inquiry, asked), done)
