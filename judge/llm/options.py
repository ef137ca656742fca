"""What the user asked of the models: the command line's flags."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from judge.errors import InputError
from judge.workspace import JudgeDefinition, Settings

if TYPE_CHECKING:
    from judge.llm.call_files import CallFiles


@dataclass(frozen=True)
class ModelOptions:
    """A value left as None is taken from judge.toml, which has a default for each."""

    models: tuple[str, ...] = ()
    base_url: str | None = None
    concurrency: int | None = None
    samples: int | None = None
    budget: float | None = None
    batch: bool = False
    # Another number makes the judge answer anew and not from the cache, which is how its own noise is measured.
    repeat: int = 0
    # With `files` nothing is sent. A dry run hands `preview` the body of each request.
    files: "CallFiles | None" = None
    preview: Callable[[dict[str, Any]], None] | None = None
    definition: JudgeDefinition | None = None
    see: bool = False  # the judge also gets pictures and drawn pages
    # The ID of a job that may be restarted. What its calls cost is kept for `fetch_spending`.
    job_id: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "models", tuple(dict.fromkeys(name.strip() for name in self.models)))
        if "" in self.models:
            raise InputError("--model is empty. Give a name such as openai/gpt-5.4-mini.")
        for flag, value in (("--concurrency", self.concurrency), ("--samples", self.samples)):
            if value is not None and value < 1:
                raise InputError(f"{flag} is {value}. Give 1 or more.")
        if self.files and self.batch:
            raise InputError("--batch sends the calls itself; leave it out with --calls-out and --replies.")
        if self.budget is not None and not 0 <= self.budget < math.inf:
            raise InputError(f"--budget is {self.budget}. Give an amount in US dollars, such as 20.")

    def is_local(self, name: str, settings: Settings) -> bool:
        """`local` and `local/NAME` run in this process, unless the user gave that name to a server's model."""
        return name.partition("/")[0] == "local" and not self.base_url and name not in settings.models

    def after_spending(self, dollars: float) -> "ModelOptions":
        """The same options with what is left of the budget, where one budget covers several steps."""
        return self if self.budget is None else replace(self, budget=max(0.0, self.budget - dollars))

    def with_defaults(self, settings: Settings) -> "ModelOptions":
        defaults = settings.judge
        return replace(
            self,
            models=self.models or defaults.models,
            concurrency=self.concurrency or defaults.concurrency,
            samples=self.samples or defaults.samples,
            budget=defaults.budget if self.budget is None else self.budget,
        )
