"""Score or price several runs and tables as one job, under one budget."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.checks import Progress
from judge.errors import InputError
from judge.importing.answers.importing import ImportedAnswers, import_answers, table_path
from judge.llm import Plan, total_cost
from judge.scoring import ScoreOptions, Scoring, plan_run, score_run
from judge.workspace import InvalidCard, Workspace, open_source

PROBLEMS_SHOWN = 20


def gather_runs(
    workspace: Workspace,
    given: Sequence[str | Path],
    mapping: Sequence[str] = (),
    rubric: str | None = None,
    *,
    skip_invalid: bool = False,
) -> dict[str, ImportedAnswers | None]:
    """The runs that the arguments name. A table is imported under its file's stem, and comes with what that did."""
    paths = {str(each): table_path(workspace, each) for each in given}
    tables = [path for path in paths.values() if path]
    if not tables and (mapping or rubric or skip_invalid):
        raise InputError("--map, --rubric and --skip-invalid are for a table's file; a run has been read already.")
    stems: dict[str, Path] = {}
    for path in tables:
        if (other := stems.setdefault(path.stem, path)).resolve() != path.resolve():
            raise InputError(
                f"{other} and {path} would both be the run `{path.stem}`; "
                "name each with `judge import answers FILE --run RUN`."
            )
    runs: dict[str, ImportedAnswers | None] = {}
    for name, table in paths.items():
        if table:
            imported = import_answers(workspace, table, None, mapping, rubric, skip_invalid=skip_invalid)
            runs[imported.run] = imported
        else:
            runs.setdefault(name, None)
    return runs


def score_runs(
    workspace: Workspace, runs: Sequence[str], options: ScoreOptions, progress: Progress
) -> Iterator[Scoring]:
    """A mistyped name is refused before anything is spent."""
    for run in runs if len(runs) > 1 else ():
        open_source(workspace, run).count(options.only)
    for run in runs:
        scoring = score_run(workspace, run, options, progress)
        if options.models and scoring.usage:
            budget = options.models.with_defaults(workspace.settings).budget
            left = None if budget is None else max(0.0, budget - scoring.usage.charged_usd)
            options = replace(options, models=replace(options.models, budget=left))
        yield scoring


def plan_runs(workspace: Workspace, runs: Sequence[str], options: ScoreOptions, progress: Progress) -> Plan:
    """What scoring would take. A broken card or rubric is refused, since its cells would pass for free."""
    problems = list(dict.fromkeys(problem for run in runs for problem in _faults(workspace, run, options.only)))
    if problems:
        rest = len(problems) - PROBLEMS_SHOWN
        raise InputError("\n".join(problems[:PROBLEMS_SHOWN] + [f"And {rest} more."] * (rest > 0)))
    plans = [plan_run(workspace, run, options, progress) for run in runs]
    totals = {name: total_cost(*(getattr(plan, name) for plan in plans)) for name in Plan.model_fields}
    return Plan.model_validate(totals)


def _faults(workspace: Workspace, run: str, only: Sequence[str]) -> Iterator[str]:
    rubrics = {}
    for cell in open_source(workspace, run).cells(only):
        if isinstance(cell.gold, InvalidCard):
            yield cell.gold.problem
        else:
            rubrics[cell.rubric] = True
    for name in rubrics:
        try:
            workspace.rubric(name)
        except InputError as error:
            yield str(error)
