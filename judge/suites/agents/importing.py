"""Score a results file and store it as a run."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judge.checks import Progress
from judge.errors import InputError
from judge.importing import refuse_loss
from judge.suites.agents.environment import Environment
from judge.suites.agents.reading import read_results
from judge.suites.agents.replay import Replay, replay_all, skipped_tools
from judge.suites.agents.rewards import Check, reward
from judge.suites.agents.verdicts import MODULE, verdict_of
from judge.workspace import (
    CHECKS_JUDGE,
    AnswerRow,
    CellState,
    JudgeInfo,
    RunInfo,
    Store,
    Verdict,
    Workspace,
    digest,
    natural_order,
    spooled,
    write_rows,
    write_scoring,
)

if TYPE_CHECKING:
    from judge.llm import ModelOptions, Usage


@dataclass
class ImportedTrajectories:
    run: RunInfo
    judge: JudgeInfo
    verdicts: list[Verdict]
    skipped_tools: list[str]
    usage: "Usage | None"


def import_trajectories(
    workspace: Workspace,
    path: Path,
    name: str,
    environment: Environment | None,
    options: "ModelOptions | None",
    progress: Progress,
    *,
    may_replace: bool = False,
) -> ImportedTrajectories:
    """Importing under the same name again replaces the run's cells; earlier verdicts stay in their history."""
    store = Store(workspace.database)
    stored = store.find_run(name)
    if not name.strip() or {"/", "\\"} & {*name}:
        raise InputError(f"`{name}` cannot name a run; give --run a name with no slash, such as airline.")
    if (stored and not stored.holds_trajectories) or name in workspace.run_names():
        raise InputError(f"`{name}` names a run of another kind; choose another --run.")
    results = read_results(path)
    trajectories = sorted(results.trajectories, key=lambda item: (natural_order(item.task_id), item.trial))

    config: dict[str, Any] = {"scores": "trajectories"}
    replays: list[Replay | None] = [None] * len(trajectories)
    if environment:
        replays = replay_all(environment, trajectories)
        config["environment_sha256"] = environment.sha256
    assertions: dict[int, list[Check]] = {}
    usage = None
    if options:
        from judge.scoring import Panel
        from judge.suites.agents.assertions import INSTRUCTIONS, judge_assertions

        panel = Panel(replace(options, samples=1), workspace)
        assertions, usage = judge_assertions(panel, trajectories, progress)
        config |= {"models": list(options.models), "prompt_sha256": digest([INSTRUCTIONS, panel.prompt_sha256])}

    verdicts = [
        verdict_of(name, name, trajectory, reward(trajectory, replay, assertions.get(position)), replay)
        for position, (trajectory, replay) in enumerate(zip(trajectories, replays, strict=True))
    ]
    judge = JudgeInfo(
        name=options.models[0] if options else CHECKS_JUDGE,
        sha256=digest(config),
        kind="llm" if options else "checks",
        config=config,
    )
    details = {"benchmark": results.benchmark, "agent": results.agent, "file": path.name}
    run = RunInfo(name=name, kind="agents", details=details)
    rows = (
        AnswerRow(task_id=each.task_id, trial=each.trial, prompt=each.instruction, answer=each.transcript())
        for each in trajectories
    )
    states = (CellState(MODULE, None, each.gold_sha256, each.output_sha256) for each in verdicts)
    with spooled(name, zip(rows, states, strict=True)) as spool, store.writing() as db:
        changes = write_rows(db, name, spool, replace=True)
        if not may_replace:
            refuse_loss(name, changes)
        write_scoring(db, run, judge, verdicts, whole_run=True)
    return ImportedTrajectories(
        run, judge, verdicts, skipped_tools(environment, trajectories) if environment else [], usage
    )
