"""Arguments and flags that several commands share. Name the `--json` parameter `as_json`."""

from pathlib import Path
from typing import Annotated

import typer

from judge.errors import InputError

HERE = Path()

WorkspaceOption = Annotated[Path, typer.Option("--workspace", metavar="DIR", help="The workspace to work on.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite a file that is not an earlier output.")]
RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="A run's name or its folder.")]
RunsArgument = Annotated[list[str], typer.Argument(metavar="RUN...", help="Runs, by name or folder.")]
JudgeOption = Annotated[
    str | None,
    typer.Option("--judge", metavar="J", help="A judge's name. By default the latest that covers the run."),
]
OnlyOption = Annotated[
    list[str] | None, typer.Option("--only", metavar="GLOB", help="Only the tasks that match, such as 'R*'.")
]
ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="M", help="A LiteLLM name, such as openai/gpt-5.4-mini, or `local`. Repeatable."),
]
BaseUrlOption = Annotated[str | None, typer.Option("--base-url", metavar="URL", help="The model's endpoint.")]
ConcurrencyOption = Annotated[int | None, typer.Option("--concurrency", metavar="N", min=1, help="Calls at once.")]
SamplesOption = Annotated[int | None, typer.Option("--samples", metavar="N", min=1, help="Verdicts from each model.")]
BudgetOption = Annotated[float | None, typer.Option("--budget", metavar="USD", min=0, help="The most to spend.")]
BatchOption = Annotated[bool, typer.Option("--batch", help="Use the OpenAI Batch API.")]
SeeOption = Annotated[bool, typer.Option("--see", help="Also show the model pictures and drawn pages.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show calls, tokens and cost; store nothing.")]
MapOption = Annotated[
    list[str] | None, typer.Option("--map", metavar="ROLE=COLUMN", help="Say what a column holds. Repeatable.")
]


def column_map(pairs: list[str] | None) -> dict[str, str]:
    """The columns that --map names, by role. `ROLE=` says that no column has the role."""
    found = {}
    for pair in pairs or ():
        role, _, column = (part.strip() for part in pair.partition("="))
        if not role or "=" not in pair or role in found:
            raise InputError(f"--map {pair}: write each role once, then = and its column, as in --map prompt=Question.")
        found[role] = column
    return found
