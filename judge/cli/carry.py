"""`judge carry`."""

from typing import Annotated

import typer

from judge.cli.options import HERE, JsonOption, OnlyOption, RunsArgument, WorkspaceOption
from judge.cli.output import print_json, print_table, say
from judge.errors import counted

KINDS = "scores", "votes", "rulings"


def carry(
    runs: RunsArgument,
    only: OnlyOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what changed, and confirm nothing.")] = False,
    lead: Annotated[str, typer.Option("--lead", metavar="NAME", help="Who confirms them.")] = "",
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Confirm that experts' scores, votes and rulings still hold after a gold card or a rubric changed."""
    from judge.experts import carry_runs
    from judge.workspace import Workspace

    cards = carry_runs(Workspace(workspace), runs, only or (), lead, dry_run=dry_run)
    totals = {name: sum(getattr(card, name) for card in cards) for name in KINDS}
    if as_json:
        print_json({"carried": not dry_run, **totals, "cards": cards})
        return
    for card in cards:
        title = f"{card.task_id} of {card.run}: {_counts(vars(card))}"
        if card.changes is None:
            say(f"\n{title}. The earlier card's text was not kept, so the change cannot be shown.")
        else:
            print_table(["key", "before", "after"], [[c.key, c.before, c.after] for c in card.changes], title)
    if not cards:
        say("No score, vote or ruling waits for an edited gold card or rubric.")
    else:
        done = "would be carried" if dry_run else "carried"
        say(f"\n{_counts(totals)} {done}.")


def _counts(counts: dict[str, int]) -> str:
    return " and ".join(counted(counts[name], name.removesuffix("s")) for name in KINDS if counts[name])
