"""Load two stored runs for a comparison, under one judge where there is one."""

from judge.analysis.comparison.pairs import Comparison, compare
from judge.analysis.figures.caveats import card_warnings
from judge.analysis.standing import load_standing
from judge.checks import Progress
from judge.errors import listed
from judge.scoring import score_run
from judge.workspace import Store, Workspace, read_items


def compare_runs(workspace: Workspace, a: str, b: str, judge: str | None, progress: Progress) -> Comparison:
    """A run that was never scored is scored by checks first, which costs nothing."""
    store = Store(workspace.database)
    names = [workspace.run_name(run) for run in (a, b)]
    for name in names:
        if judge is None and name in workspace.run_names() and not store.find_run(name):
            score_run(workspace, name, progress=progress)
    first, second = (load_standing(store, name, judge) for name in names)
    if judge is None and first.judge and second.judge and first.judge.id != second.judge.id:
        theirs = {each.id for each in store.judges(names[0])}
        shared = [each for each in store.judges(names[1]) if each.id in theirs]
        if best := min(shared, key=lambda each: each.kind == "checks", default=None):
            first, second = (load_standing(store, name, best.id) for name in names)
    found = compare(store, first, second, judge)
    found.warnings.extend(warning for each in (first, second) for warning in card_warnings(store, each))
    # A table's tasks are its own, so two tables may number different questions alike.
    before, after = ({key.task_id: item.prompt for key, item in read_items(store, name).items()} for name in names)
    if other := [task for task, prompt in before.items() if prompt and after.get(task) not in (None, prompt)]:
        found.warnings.append(f"The runs have different prompts under one ID, and are paired by it: {listed(other)}.")
    return found
