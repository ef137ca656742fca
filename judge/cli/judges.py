"""judge judges"""

from typing import Annotated

import typer

from judge.cli import options as shared
from judge.cli.output import print_json, print_table, say
from judge.errors import InputError, listed


def judges(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="A judge, or NAME@HASH, whose words to print.")
    ] = None,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """List the LLM judges, their versions, and each try to improve one."""
    from judge.alignment import judge_versions
    from judge.workspace import Store, Workspace, read_alignments

    space = Workspace(workspace)
    store, bare = Store(space.database), name.partition("@")[0] if name else None
    every, tries = (judge_versions(store), read_alignments(store)) if space.database.exists() else ([], [])
    versions = [each for each in every if name in (None, each.name, each.id)]
    tries = [each for each in tries if bare in (None, each.judge)]
    used = {each.name for each in every}
    unused = [each for each in space.settings.judges if each not in used and name in (None, each)]
    if name and not (versions or tries or unused):
        raise InputError(f"No judge is called `{name}`; there are: {listed([*sorted(used), *space.settings.judges])}.")
    if as_json:
        print_json({"versions": versions, "alignments": tries, "unused": unused})
        return
    if versions:
        rows = [(v.id, v.number, f"{v.first_used:%Y-%m-%d}", ", ".join(v.changed), listed(v.runs, 4)) for v in versions]
        print_table(["judge", "version", "first used", "changed", "runs"], rows)
    if unused or not (versions or tries):
        say(f"In judge.toml, and not used yet: {listed(unused)}.")
    if tries:
        results = [
            (t.judge, t.folder, t.n, f"{t.before:.3g}", f"{t.after:.3g}", "yes" if t.adopted else "no") for t in tries
        ]
        print_table(
            ["judge", "files", "test cells", "error before", "after", "adopted"], results, "Tries of judge align"
        )
    for part in ("instructions", "guidelines") if name and versions else ():
        if text := versions[-1].config.get(part):
            say(f"\n{part.capitalize()} of {versions[-1].id}", "bold")
            say(str(text))
