"""Run every prompt with every model, and score each pair as a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from judge.checks import Progress
from judge.llm import Client, ModelOptions
from judge.scoring import ScoreOptions, Scoring, score_run
from judge.suites.collection.answers import Asking, Collected, Collector, collect_answers
from judge.suites.collection.folder_runs import MANIFEST, FolderCollector, begin_run, run_folder
from judge.suites.collection.table_runs import TableCollector
from judge.suites.prompts.cases import PromptCase, read_cases
from judge.suites.prompts.gold import adopt_rubric, questions_of, slug, suite_name
from judge.suites.prompts.templates import Template, read_template
from judge.workspace import Workspace, digest


@dataclass(frozen=True)
class Experiment:
    """`judge` is None for exact match. `name` names the run, or starts the name of each of several."""

    cases: Path
    prompts: Sequence[Path]
    models: ModelOptions
    asking: Asking
    judge: ModelOptions | None = None
    rubric: str | None = None
    name: str | None = None


@dataclass(frozen=True)
class Variant:
    """One prompt with one model."""

    prompt: Path
    model: str
    scoring: Scoring


@dataclass(frozen=True)
class Evaluation:
    cases: list[PromptCase]
    variants: list[Variant]
    collected: Collected
    warnings: list[str]


def run_experiment(workspace: Workspace, experiment: Experiment, progress: Progress) -> Evaluation:
    """All input is checked before the first call. One budget covers the answers and their judging."""
    cases = read_cases(experiment.cases)
    templates = [read_template(path, cases) for path in dict.fromkeys(experiment.prompts)]
    client = Client(experiment.models, workspace.root, workspace.settings)
    judge = experiment.judge and replace(experiment.judge, budget=client.options.budget)
    if judge:
        Client(judge, workspace.root, workspace.settings)
    rubric = adopt_rubric(workspace, experiment.rubric) if judge else None
    contents = [questions_of(template, cases, rubric) for template in templates]

    ids, asking = [case.id for case in cases], experiment.asking
    planned: list[tuple[Path, Collector]] = []
    for template, questions in zip(templates, contents, strict=True):
        suite = suite_name(template, cases, rubric)
        for model, resolved in client.models.items():
            origin = {
                "suite": suite,
                "model": model,
                "server": digest(
                    [resolved.endpoint, resolved.settings.model_dump(exclude={"timeout", "retries", "headers"})]
                )[:8],
                "temperature": asking.temperature,
                "max_tokens": asking.max_tokens,
                "repeats": asking.repeats,
            }
            folder = run_folder(workspace, _run_name(experiment, template, model, origin))
            run: Collector
            if (folder / MANIFEST).is_file() and (workspace.root / suite).is_dir():  # Version 0.1 began this run.
                begun = begin_run(workspace, folder.name, origin, ids, asking.repeats, suite=suite, aliases=[model])
                run = FolderCollector(begun, model, ids)
            else:
                run = TableCollector(workspace, folder.name, model, questions, origin)
            planned.append((template.path, run))

    # Two files of one name and one text make one run.
    collected = collect_answers(client, list({run.name: run for _, run in planned}.values()), asking, progress)
    spent = collected.usage.charged_usd
    variants = []
    for prompt, run in planned:
        scoring = score_run(workspace, run.name, ScoreOptions(judge and judge.after_spending(spent)), progress)
        spent += scoring.usage.charged_usd if scoring.usage else 0.0
        variants.append(Variant(prompt, run.model, scoring))
    return Evaluation(cases, variants, collected, [note for template in templates for note in template.warnings])


def _run_name(experiment: Experiment, template: Template, model: str, origin: dict[str, Any]) -> str:
    if experiment.name and len(experiment.prompts) == len(experiment.models.models) == 1:
        return experiment.name
    words = f"{slug(template.path.stem)}-{slug(model.rpartition('/')[2])}-{digest(origin)[:6]}"
    return f"{experiment.name}-{words}" if experiment.name else words
