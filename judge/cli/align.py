"""judge align"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli import options as shared
from judge.cli.output import print_json, progress_bars, say, warn
from judge.cli.rounds import CallsOutOption, RepliesOption, open_files, show_round
from judge.errors import counted

if TYPE_CHECKING:
    from judge.workspace import Alignment


def align(
    runs: shared.RunsArgument,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The judge to make, or to improve.")],
    model: shared.ModelsOption = None,
    instructions: Annotated[
        Path | None, typer.Option("--instructions", metavar="FILE", help="Your own wording, to start from.")
    ] = None,
    example_tokens: Annotated[
        int, typer.Option("--example-tokens", metavar="N", min=0, help="The most that examples add to a prompt.")
    ] = 1500,
    base_url: shared.BaseUrlOption = None,
    concurrency: shared.ConcurrencyOption = None,
    samples: shared.SamplesOption = None,
    budget: shared.BudgetOption = None,
    batch: shared.BatchOption = False,
    calls_out: CallsOutOption = None,
    replies: RepliesOption = None,
    force: shared.ForceOption = False,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """Teach a judge from half of the experts' scores, and adopt it if it does better on the other half."""
    from judge.alignment import align_judge
    from judge.cli.costs import show_usage
    from judge.llm import ModelOptions
    from judge.workspace import Workspace

    space, files = Workspace(workspace), open_files(calls_out, replies, force=force)
    options = ModelOptions(tuple(model or ()), base_url, concurrency, samples, budget, batch, files=files)
    names = [space.run_name(run) for run in runs]
    with progress_bars() as progress:
        found = align_judge(
            space, names, name, options, progress, instructions=instructions, example_tokens=example_tokens
        )
    asked = files.finish() if files else None
    if as_json:
        undecided = {"before": None, "after": None, "difference": None, "adopted": False}
        report = {key: value for key, value in vars(found).items() if key != "result"}
        print_json((dict(found.result) if found.result else undecided) | report | ({"calls": asked} if asked else {}))
    else:
        say(f"{counted(len(found.train), 'task')} for teaching, {len(found.test)} for the test.")
        if found.result:
            _show(found.result)
        if not asked:
            show_usage(found.usage)
    for warning in [*found.warnings, *filter(None, [found.stopped])]:
        warn(warning)
    if asked:
        show_round(asked, as_json)
    raise typer.Exit(0 if found.result or (asked and asked.to_ask and not replies) else 1)


def _show(result: "Alignment") -> None:
    from judge.alignment import alignment_verdict

    say(f"\nGuidelines and {counted(result.examples, 'example')}, in {result.folder}:", "bold")
    say(result.guidelines or "(none)")
    change = result.difference
    say(f"\nMean error on {result.n} test cells, calibrated: {result.before:.3g} before, {result.after:.3g} after.")
    say(f"The change is {change.value:+z.3g}, between {change.low:+z.3g} and {change.high:+z.3g}.")
    say(f"Uncalibrated: {result.raw_before:.3g} before, {result.raw_after:.3g} after.")
    say(alignment_verdict(result), "bold")
    if result.adopted:
        say(f"Score with it: judge score {' '.join(result.runs)} --judge {result.judge}")
