"""The flags and the words for calls that go through files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.output import say, warn
from judge.errors import InputError, counted

if TYPE_CHECKING:
    from judge.llm import CallFiles, CallRound

CallsOutOption = Annotated[
    Path | None,
    typer.Option("--calls-out", metavar="FILE", help="Write the calls still to make as batch JSONL; send nothing."),
]
RepliesOption = Annotated[
    list[Path] | None,
    typer.Option("--replies", metavar="FILE", help="Take replies from OpenAI batch output; send nothing. Repeatable."),
]


def open_files(
    calls_out: Path | None, replies: list[Path] | None, *, dry_run: bool = False, force: bool = False
) -> "CallFiles | None":
    if not calls_out and not replies:
        return None
    if dry_run:
        raise InputError("--dry-run writes and reads no calls; leave it out, since --calls-out sends nothing either.")
    from judge.llm import CallFiles

    return CallFiles(calls_out, replies or (), force=force)


def show_round(found: "CallRound", as_json: bool) -> None:
    for warning in found.warnings:
        warn(warning)
    if as_json:
        return
    if found.used or found.unused:
        say(f"Replies: {found.used:,} used, {found.unused:,} not needed.")
    if not found.to_ask:
        say("No call is left to ask.")
    elif found.file:
        say(f"Wrote {counted(found.to_ask, 'call')} to {found.file}. Run the same command with --replies FILE.", "bold")
    else:
        say(f"{counted(found.to_ask, 'call is', 'calls are')} still to ask; --calls-out FILE writes them.", "bold")
