"""Score or price several runs and tables as one job, under one budget."""

import copy
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from judge.checks import Progress
from judge.errors import InputError
from judge.importing.answers.importing import ImportedAnswers, import_answers, refuse_loss, table_path
from judge.llm import Plan, total_plan
from judge.scoring import ScoreOptions, Scoring, plan_run, score_run
from judge.workspace import InvalidCard, Store, Workspace, open_source

PROBLEMS_SHOWN = 20


def gather_runs(
    workspace: Workspace,
    given: Sequence[str | Path],
    mapping: Sequence[str] = (),
    rubric: str | None = None,
    *,
    run: str | None = None,
    skip_invalid: bool = False,
    may_replace: bool = False,
    all_turns: bool = False,
) -> dict[str, ImportedAnswers | None]:
    """The runs that the arguments name. A table is imported, as `run` or its stem, and comes with what that did."""
    paths = {str(each): table_path(workspace, each) for each in given}
    tables = [path for path in paths.values() if path]
    if not tables and (mapping or rubric or skip_invalid or run or all_turns):
        raise InputError("--map, --rubric, --run, --turns and --skip-invalid are for a table's file, not for a run.")
    if run and len(tables) > 1:
        raise InputError("--run names the run of one table; import each with `judge import answers FILE --run RUN`.")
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
            approve = None if may_replace else refuse_loss
            imported = import_answers(
                workspace, table, run, mapping, rubric, skip_invalid=skip_invalid, all_turns=all_turns, approve=approve
            )
            runs[imported.run] = imported
        else:
            runs.setdefault(name, None)
    return runs


@contextmanager
def scratch_copy(workspace: Workspace, given: Sequence[str | Path]) -> Iterator[Workspace]:
    """The workspace with a copy of its database, into which a dry run may import the tables among `given`."""
    if not any(table_path(workspace, each) for each in given):
        yield workspace
        return
    with tempfile.TemporaryDirectory() as folder:
        scratch = copy.copy(workspace)
        scratch.database = Path(folder, workspace.database.name)
        with Store(workspace.database).reading():  # No one writes meanwhile.
            for path in (workspace.database, Path(f"{workspace.database}.wal")):
                if path.exists():
                    shutil.copyfile(path, Path(folder, path.name))
        yield scratch


def score_runs(
    workspace: Workspace, runs: Sequence[str], options: ScoreOptions, progress: Progress
) -> Iterator[Scoring]:
    """A mistyped name is refused before anything is spent."""
    for run in runs if len(runs) > 1 else ():
        open_source(workspace, run).count(options.only)
    for run in runs:
        scoring = score_run(workspace, run, options, progress)
        if options.models and scoring.usage:
            left = options.models.with_defaults(workspace.settings).after_spending(scoring.usage.charged_usd)
            options = replace(options, models=replace(options.models, budget=left.budget))
        yield scoring


def plan_runs(workspace: Workspace, runs: Sequence[str], options: ScoreOptions, progress: Progress) -> Plan:
    """What scoring would take. A broken card or rubric is refused, since its cells would pass for free."""
    problems = list(dict.fromkeys(problem for run in runs for problem in _faults(workspace, run, options.only)))
    if problems:
        rest = len(problems) - PROBLEMS_SHOWN
        raise InputError("\n".join(problems[:PROBLEMS_SHOWN] + [f"And {rest} more."] * (rest > 0)))
    return total_plan([plan_run(workspace, run, options, progress) for run in runs])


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
