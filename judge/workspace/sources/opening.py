"""Find a run's source."""

from pathlib import Path

from judge.errors import InputError, listed
from judge.messages import _, message_of
from judge.workspace.formats.gold import InvalidCard
from judge.workspace.formats.results import CellKey
from judge.workspace.root import Workspace
from judge.workspace.runs import Run
from judge.workspace.sources.cells import CellSource, SourceCell
from judge.workspace.sources.folders import FolderSource
from judge.workspace.sources.tables import TableSource
from judge.workspace.storage.store import Store
from judge.workspace.storage.votes import voted_cells
from judge.workspace.suites import Task


def open_source(workspace: Workspace, run: Run | str | Path) -> CellSource:
    """A run that is to be scored, by its name or its folder."""
    if isinstance(run, Run):
        return _folder_source(workspace, run)
    name = workspace.run_name(run)
    stored = Store(workspace.database).runs(with_hidden=True) if workspace.database.exists() else []
    tables = {info.name: info for info in stored if not info.folder}
    if name in tables:
        if tables[name].holds_trajectories:
            raise InputError(
                _("The run `{name}` holds trajectories, which `judge import tau` scores; import it again.", name=name)
            )
        if str(run) == name and not (workspace.runs_folder / name).is_dir():
            return TableSource(workspace, tables[name])
        raise InputError(
            _("`{name}` names both a folder and an imported run; give the folder another name.", name=name)
        )
    try:
        found = workspace.run(run)
    except InputError:
        if tables and not any((base / run).is_dir() for base in (workspace.runs_folder, workspace.root, Path())):
            known = listed([*workspace.run_names(), *tables])
            raise InputError(
                _("{root} has no run `{run}`; its runs: {known}.", root=workspace.root, run=run, known=known)
            ) from None
        raise
    return _folder_source(workspace, found)


def _folder_source(workspace: Workspace, run: Run) -> FolderSource:
    """A run is named after its folder, so july/acme would take the place of june/acme."""
    store = Store(workspace.database)
    stored = store.find_run(run.name)
    other = workspace.root / stored.folder if stored and stored.folder else run.folder
    is_another = other.is_dir() and not other.samefile(run.folder)
    if is_another and (store.expert_scores(run.name) or store.rulings(run.name) or voted_cells(store, run.name)):
        raise InputError(
            _(
                "The run `{name}` is the folder {other}, and experts have scored it; give {folder} another name.",
                name=run.name,
                other=other,
                folder=run.folder,
            )
        )
    return FolderSource(workspace, run)


def stored_source(workspace: Workspace, run: str, store: Store | None = None) -> CellSource:
    """The source of a run that the store knows. Raises InputError where its folder is gone or unfit."""
    info = (store or Store(workspace.database)).run(run)
    if not info.folder:
        return TableSource(workspace, info, store)
    if not (folder := workspace.root / info.folder).is_dir():
        raise InputError(_("The run's folder is gone."))
    return FolderSource(workspace, workspace.run(folder))


def open_stored_cell(workspace: Workspace, key: CellKey, store: Store | None = None) -> SourceCell:
    """A stored cell as its source has it now, with no file parsed. What goes wrong is told in its `problem`."""
    try:
        return stored_source(workspace, key.run, store).cell(key)
    except (InputError, OSError) as error:
        gold, task = InvalidCard(key.task_id, message_of(error)), Task(key.task_id)
        corpus = workspace.suite.corpus_folder
        return SourceCell(key, "other", gold, task, corpus, problem=gold.problem, product_names=[key.run, key.system])
