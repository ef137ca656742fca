"""Score a run: read its cells, prove what code can, ask the judge, apply the rules, store the verdicts."""

from collections.abc import Collection, Generator
from contextlib import closing

from judge.checks import Progress
from judge.errors import InputError
from judge.llm import Plan
from judge.scoring.flow import Flow
from judge.scoring.judges import pick_judge
from judge.scoring.results import ScoreOptions, Scoring
from judge.scoring.scoring_pass import ScoringPass
from judge.scoring.verdicts import Inspected
from judge.workspace import (
    CellKey,
    CellSource,
    Run,
    Workspace,
    open_source,
)


def _quiet(_stage: str, _done: int, _total: int) -> None:
    return None


def score_run(
    workspace: Workspace, run: Run | str, options: ScoreOptions | None = None, progress: Progress = _quiet
) -> Scoring:
    """Nothing in the run's folder is changed."""
    options = options or ScoreOptions()
    return ScoringPass(workspace, open_source(workspace, run), options, progress).run()


def plan_run(workspace: Workspace, run: Run | str, options: ScoreOptions, progress: Progress = _quiet) -> Plan:
    """The calls, tokens and cost that scoring would take. No model is called and no score is stored."""
    from judge.scoring.judging.judges import LlmJudge

    source = open_source(workspace, run)
    llm = pick_judge(workspace, options.models)
    if not llm.reads:
        raise InputError("--dry-run shows what an LLM judge would cost; name one with --model.")
    if not isinstance(llm, LlmJudge):
        return Plan()  # The local model makes no call and costs nothing.
    with closing(inspected_cells(workspace, source, options, progress)) as cells:
        return llm.plan(cells)


def inspected_cells(
    workspace: Workspace,
    source: CellSource,
    options: ScoreOptions,
    progress: Progress = _quiet,
    keys: Collection[CellKey] | None = None,
    shows_all: bool = False,
) -> Generator[Inspected, None, None]:
    """The cells that reach a judge who reads, with nothing stored. `keys` narrows them down."""
    flow = Flow(workspace, source, True, options.scheduler, progress, options.see, shows_all=shows_all)
    refs = (ref for ref in source.refs(options.only) if keys is None or ref.key in keys)
    with closing(flow.cells(refs, source.count(options.only) if keys is None else len(keys))) as cells:
        yield from (cell for cell in cells if isinstance(cell, Inspected))
