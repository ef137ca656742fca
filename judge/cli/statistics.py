"""What `agree`, `calibrate`, `estimate` and `sample` share: their flags, and how an interval is printed."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.output import number, say

if TYPE_CHECKING:
    from judge.analysis import ModeRate, SystemEstimate
    from judge.stats import Interval, Statistic
    from judge.workspace import Store

JudgesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--judge", metavar="J", help="A judge's name; repeatable. By default the latest LLM judge, else `checks`."
    ),
]
CriterionOption = Annotated[
    str | None, typer.Option("--criterion", metavar="NAME", help="Take one criterion in place of the total.")
]


def open_runs(folder: Path, runs: list[str]) -> tuple["Store", list[str]]:
    from judge.workspace import Store, Workspace

    workspace = Workspace(folder)
    return Store(workspace.database), [workspace.run_name(run) for run in runs]


def digits_for(scale: tuple[float, float] | None) -> int:
    return 1 if scale and scale[1] - scale[0] > 20 else 2


def interval(found: "Interval | Statistic | SystemEstimate", digits: int = 2) -> str:
    if found.low is None:
        return number(found.value, digits)
    return f"{number(found.value, digits)} [{number(found.low, digits)}, {number(found.high, digits)}]"


def share_interval(share: "Statistic | ModeRate") -> str:
    bounds = "" if share.low is None or share.high is None else f" [{share.low:.0%}, {share.high:.0%}]"
    return f"{share.value:.0%}{bounds}"


def say_notes(notes: Iterable[str]) -> None:
    for position, note in enumerate(notes):
        say(f"{'' if position else chr(10)}Note: {note}")
