"""What a scoring is asked to do, and what it gives back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from judge.llm import ModelOptions, Usage
from judge.scoring.rates.breakdown import breakdowns
from judge.scoring.rules.metrics import GOOD_SCORE, Summary
from judge.workspace import (
    Closure,
    JudgeInfo,
    RunInfo,
    Verdict,
)


@dataclass(frozen=True)
class ScoreOptions:
    """With `models` None the judge is `checks`, whatever judge.toml names."""

    models: ModelOptions | None = None
    only: Sequence[str] = ()
    scheduler: str | None = None
    store: bool = True

    @property
    def see(self) -> bool:
        return bool(self.models and self.models.see)


@dataclass(frozen=True)
class Scoring:
    """A judge's own result for a run. `usage` is what an LLM judge spent.

    A large run's `verdicts` are brief, and `whole` reads them in full from the store.
    """

    run: RunInfo
    judge: JudgeInfo
    verdicts: list[Verdict]
    summary: Summary
    closures: list[Closure]
    warnings: list[str] = field(default_factory=list)
    usage: Usage | None = None
    whole: Callable[[], Iterator[Verdict]] | None = None

    @property
    def pass_line(self) -> float:
        return self.run.rubric.pass_line if self.run.rubric else GOOD_SCORE

    def to_json(self) -> dict[str, Any]:
        """`contents` as plain JSON values."""
        return dict(to_jsonable_python(self.contents(), inf_nan_mode="null"))

    def contents(self) -> dict[str, Any]:
        """What `judge score --json` prints."""
        return {
            "run": self.run.name,
            "judge": self.judge.name,
            "judge_sha256": self.judge.sha256,
            "cells": self.whole() if self.whole else self.verdicts,
            "summary": self.summary,
            "closures": self.closures,
            "warnings": self.warnings,
            "usage": self.usage,
            **breakdowns(self.verdicts, self.pass_line),
        }
