"""Collect one model's answers to a workspace's text tasks."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from judge.checks import Progress
from judge.errors import InputError, listed
from judge.llm import Client, ModelOptions
from judge.suites.collection.answers import Asking, Collected, collect_answers
from judge.suites.collection.folder_runs import FolderCollector, begin_run
from judge.suites.collection.questions import obstacle
from judge.workspace import Run, Workspace


@dataclass
class Collection:
    run: Run
    skipped: dict[str, str]
    collected: Collected


def collect_run(
    workspace: Workspace, name: str, options: ModelOptions, asking: Asking, only: Sequence[str], progress: Progress
) -> Collection:
    suite = workspace.suite
    chosen = [task for task in suite.task_ids() if any(fnmatchcase(task, glob) for glob in only or ["*"])]
    if not chosen:
        cure = f"--only can match {listed(suite.task_ids())}" if suite.task_ids() else "add <ID>/prompt.txt there"
        raise InputError(f"{suite.tasks_folder} has no task to put to a model; {cure}.")
    skipped = {task: reason for task in chosen if (reason := obstacle(suite.task(task), suite))}
    tasks = [task for task in chosen if task not in skipped]
    if not tasks:
        reasons = listed((f"{task}: {reason}" for task, reason in skipped.items()), 3)
        raise InputError(f"{suite.tasks_folder} has no text task ({reasons}); run the product on these yourself.")
    client = Client(options, workspace.root, workspace.settings)
    (model,) = options.models
    origin = {"model": model, "temperature": asking.temperature, "max_tokens": asking.max_tokens}
    run = begin_run(workspace, name, origin, tasks, asking.repeats, product=model)
    return Collection(run, skipped, collect_answers(client, [FolderCollector(run, model, tasks)], asking, progress))
