"""What every judge does, and the judge that needs no model."""

from collections.abc import Callable, Iterable
from typing import Protocol

from judge.errors import InputError
from judge.llm import ModelOptions, Usage
from judge.scoring.verdicts import Inspected, judged
from judge.workspace import CHECKS_JUDGE, JudgeInfo, Rubric, Verdict, Workspace, digest


class Judge(Protocol):
    """Turns cells into verdicts: `checks`, an LLM or the local model."""

    reads: bool  # it must be shown the work
    at_once: float  # how many cells it can be working on

    def info(self, rubrics: Iterable[Rubric]) -> JudgeInfo: ...

    def judge(self, cells: Iterable[Inspected], take: Callable[[Verdict], None]) -> Usage | None:
        """`cells` is read lazily. `take` gets one verdict for each, in any order. The result is what was spent."""


class ChecksJudge:
    reads = False
    at_once: float = 1

    def info(self, rubrics: Iterable[Rubric]) -> JudgeInfo:
        config = {"rubrics": {rubric.name: rubric.sha256 for rubric in rubrics}}
        return JudgeInfo(name=CHECKS_JUDGE, sha256=digest(config), kind="checks", config=config)

    def judge(self, cells: Iterable[Inspected], take: Callable[[Verdict], None]) -> None:
        for cell in cells:
            take(judged(cell))


def pick_judge(workspace: Workspace, options: ModelOptions | None) -> Judge:
    """With `options` None the judge is `checks`, whatever judge.toml names."""
    if options and (models := options.with_defaults(workspace.settings)).models:
        if any(models.is_local(name, workspace.settings) for name in models.models):
            from judge.scoring.local.judges import LocalJudge

            return LocalJudge(models, workspace)
        from judge.scoring.judging.judges import LlmJudge

        return LlmJudge(models, workspace)
    if options and options != ModelOptions(concurrency=options.concurrency):
        raise InputError(
            "--base-url, --samples, --budget, --batch, --see, --instructions, --calls-out and --replies "
            "are for an LLM judge; name one with --model."
        )
    return ChecksJudge()
