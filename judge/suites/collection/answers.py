"""Ask for every cell that a run still lacks, and have each reply kept as it came."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from judge.checks import Progress
from judge.errors import InputError
from judge.llm import Client, Reply, Request, Usage
from judge.text import without_reasoning
from judge.workspace import digest

# Of the ways in which a call can fail, only these are the tested model's own.
MODELS_OWN = ("failed", "too_long")


@dataclass(frozen=True)
class Asking:
    """With `own_samples` a run shares no cached reply with another run, so that two runs are two measurements."""

    repeats: int = 1
    temperature: float | None = None
    max_tokens: int = 4096
    retry_failed: bool = False
    own_samples: bool = False


class Collector(Protocol):
    """A run that one model is to fill."""

    name: str
    model: str
    tasks: Sequence[str]

    def due(self, asking: Asking) -> Iterator[tuple[str, int]]:
        """The task and trial of each cell to ask for."""

    def message(self, task_id: str) -> str: ...

    def keep(self, task_id: str, trial: int, answer: str | None, record: dict[str, Any]) -> None: ...

    def finish(self) -> dict[str, str]:
        """Seal what was kept, also after an interruption. Gives the problem of each cell that has one."""


@dataclass
class Collected:
    """`counts` has the cells that were `answered`, `answerless` or `failed` now, `kept` from before, or `missing`."""

    counts: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    usage: Usage = field(default_factory=Usage)
    problems: dict[str, str] = field(default_factory=dict)


class _DueCell(NamedTuple):
    run: Collector
    task_id: str
    trial: int


def collect_answers(client: Client, runs: Sequence[Collector], asking: Asking, progress: Progress) -> Collected:
    """An empty completion and a failed request are results. A cell that failed on our side stays missing."""
    cells = [_DueCell(run, *due) for run in runs for due in run.due(asking)]
    result = Collected()
    result.counts["kept"] = asking.repeats * sum(len(run.tasks) for run in runs) - len(cells)

    answering: set[str] = set()
    rejected: list[tuple[_DueCell, Reply]] = []

    def keep(cell: _DueCell, reply: Reply) -> None:
        answer = None if reply.error else without_reasoning(reply.text).encode(errors="replace").decode()
        cell.run.keep(cell.task_id, cell.trial, answer, _record(cell.run.model, reply))
        result.counts["failed" if reply.error else "answered" if (answer or "").strip() else "answerless"] += 1

    def done(cell: _DueCell, reply: Reply) -> None:
        if reply.error:
            result.errors[reply.error] += 1
        else:
            answering.add(cell.run.model)
        if reply.failure == "rejected":
            rejected.append((cell, reply))
        elif reply.failure in (None, *MODELS_OWN):
            keep(cell, reply)
        else:
            result.counts["missing"] += 1
        progress("Asking", result.counts.total() - result.counts["kept"], len(cells))

    def finish(run: Collector) -> None:
        result.problems |= {f"{run.name}/{cell}": problem for cell, problem in run.finish().items()}

    with ExitStack() as finishing:
        for run in reversed(runs):
            finishing.callback(finish, run)
        result.usage = client.complete(((cell, _request(cell, asking)) for cell in cells), done)
        # A refused request is the model's failure only if other requests of the same form get through.
        for cell, reply in rejected:
            if cell.run.model not in answering:
                raise InputError(
                    f"{reply.error}. The server answered no request, so none is recorded as the model's failure. "
                    "Check the model's name and settings."
                )
            keep(cell, reply)
    return result


def _request(cell: _DueCell, asking: Asking) -> Request:
    run = cell.run
    messages = [{"role": "user", "content": run.message(cell.task_id)}]
    sample = int(digest([run.name, cell.trial])[:7], 16) if asking.own_samples else cell.trial
    return Request(run.model, messages, sample=sample, temperature=asking.temperature, max_tokens=asking.max_tokens)


def _record(model: str, reply: Reply) -> dict[str, Any]:
    record: dict[str, Any] = {"model": model, "call": reply.key}
    if reply.error:
        return record | {"outcome": "error", "quote": reply.error}
    record |= {"outcome": "answered", "finish_reason": reply.finish_reason, "latency_s": round(reply.latency, 4)}
    return record | {
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "cost_usd": reply.cost_usd,
    }
