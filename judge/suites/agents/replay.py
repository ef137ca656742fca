"""The gold actions and an agent's calls, each played on its own copy of the database."""

import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from judge.errors import InputError
from judge.messages import _
from judge.suites.agents.environment import Environment, ToolEnvironment
from judge.suites.agents.states import StateDifference, differences
from judge.suites.agents.trajectories import NORMAL_ENDINGS, AgentCall, Criteria, Trajectory


@dataclass
class Replay:
    """With an `obstacle`, nothing was replayed. An assertion that the environment cannot answer holds None."""

    obstacle: str | None = None
    differences: list[StateDifference] = field(default_factory=list)
    assertions: list[bool | None] = field(default_factory=list)
    refused_gold: list[tuple[AgentCall, str]] = field(default_factory=list)


@contextmanager
def _without_collector() -> Iterator[None]:
    """Walking each copy for cycles, which JSON cannot hold, would take longer than making it."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_without_collector()
def replay_all(environment: Environment, trajectories: Sequence[Trajectory]) -> list[Replay | None]:
    """One for each trajectory, in order; None where its ending or its unknown task leaves nothing to compare."""
    tasks: dict[str, list[tuple[int, Criteria]]] = {}
    for position, trajectory in enumerate(trajectories):
        if trajectory.criteria and trajectory.ending in NORMAL_ENDINGS:
            tasks.setdefault(trajectory.task_id, []).append((position, trajectory.criteria))
    _check_tools_fit(environment, trajectories)
    replays: list[Replay | None] = [None] * len(trajectories)
    accepted, refusals = 0, []
    writers = {call.name for each in trajectories for call in _all_calls(each) if call.writes}
    for trials in tasks.values():
        gold: tuple[Criteria, ToolEnvironment] | None = None
        for position, criteria in trials:
            if obstacle := _obstacle(environment, criteria, trajectories[position].calls, writers):
                replays[position] = Replay(obstacle)
                continue
            if gold is None or gold[0] != criteria:
                calls = _effective(environment, criteria.history + criteria.actions)
                gold = criteria, environment.start(criteria).play(calls)
                accepted += len(calls) + len(criteria.setup) - len(gold[1].refusals)
                refusals += gold[1].refusals
            replays[position] = _compare(environment, trajectories[position], *gold)
    if refusals and not accepted:
        call, words = refusals[0]
        raise InputError(
            f"{environment.path} refuses every gold action over {environment.database}, so an agent that did nothing "
            f"would pass. The first is {call}: {words}. Check that the tools and the database belong to these tasks."
        )
    return replays


def skipped_tools(environment: Environment, trajectories: Sequence[Trajectory]) -> list[str]:
    """Tools that were called but that the environment lacks, which are taken to change nothing."""
    names = Counter(call.name for trajectory in trajectories for call in _all_calls(trajectory))
    return [name for name, _ in names.most_common() if name not in environment.tools]


def _compare(environment: Environment, trajectory: Trajectory, criteria: Criteria, gold: ToolEnvironment) -> Replay:
    calls = trajectory.calls
    if calls[: len(criteria.history)] != criteria.history:
        calls = criteria.history + calls
    made, wanted = (_effective(environment, each) for each in (calls, criteria.history + criteria.actions))
    if made == wanted and not criteria.state_assertions:
        return Replay(refused_gold=gold.refusals)
    world = environment.start(criteria).play(made)
    replay = Replay(None, list(differences(gold.state, world.state)), [], gold.refusals)
    for assertion in criteria.state_assertions:
        result = world.call(assertion.call) if assertion.call.name in world.tools else None
        replay.assertions.append(result == assertion.value if isinstance(result, bool) else None)
    return replay


def _effective(environment: Environment, calls: list[AgentCall]) -> list[AgentCall]:
    return [AgentCall(call.name, call.arguments) for call in calls if call.name in environment.tools]


def _obstacle(environment: Environment, criteria: Criteria, calls: list[AgentCall], writers: set[str]) -> str | None:
    """`writers` are the tools that any task marks as changing data. To skip one could pass a wrong call."""
    if criteria.partial:
        return _("the file does not hold the task")
    needed = criteria.setup + [call for call in criteria.actions + calls if call.name in writers]
    absent = dict.fromkeys(call.name for call in needed if call.name not in environment.tools)
    return _("the environment lacks {absent}", absent=", ".join(absent)) if absent else None


def _check_tools_fit(environment: Environment, trajectories: Sequence[Trajectory]) -> None:
    """Tools that never run would leave both copies untouched, and every agent would pass."""
    called = {call.name for trajectory in trajectories for call in _all_calls(trajectory)}
    gold = [call for item in trajectories if item.criteria for call in item.criteria.actions]
    if gold and not called & environment.tools.keys():
        raise InputError(
            f"{environment.path} defines none of the tools that these trajectories call ({', '.join(sorted(called))}). "
            "Name the environment of their domain."
        )
    for name in environment.tools:
        misfits = [environment.misfit(call) for call in gold if call.name == name]
        if misfits and all(misfits):
            raise InputError(
                f"{environment.path}: {name} cannot take its gold actions: {misfits[0]}. "
                "A tool takes the database first, then the call's arguments by name."
            )


def _all_calls(trajectory: Trajectory) -> list[AgentCall]:
    criteria = trajectory.criteria or Criteria()
    return criteria.setup + criteria.actions + trajectory.calls
