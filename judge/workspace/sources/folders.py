"""The cells of a run that is a folder, with tasks and gold cards from its suite."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from judge.errors import InputError, Unreadable, listed
from judge.messages import _, message_of
from judge.workspace.files import is_litter, natural_order
from judge.workspace.formats.gold import GoldCard, InvalidCard, module_of
from judge.workspace.formats.limits import MB
from judge.workspace.formats.results import CellKey, RunInfo
from judge.workspace.root import Workspace
from judge.workspace.runs import Run, read_output
from judge.workspace.sources.cells import CellSource, SourceCell
from judge.workspace.suites import Suite, Task


@dataclass(frozen=True)
class FolderCell:
    """`folder` is None for a cell that was not run."""

    key: CellKey
    folder: Path | None
    cards: list[Path]
    suite: Suite
    names: list[str]
    workspace: Workspace

    def stamp(self) -> bytes | None:
        if not self.folder:
            return None
        hashed, most = hashlib.sha256(repr(self.names).encode()), self.workspace.settings.limits.file_mb * MB
        try:
            for card in self.cards:
                _hash_file(hashed, str(card), card.name, most)
            _hash_folder(hashed, os.path.join(self.suite.tasks_folder, self.key.task_id), "task", most)
            _hash_folder(hashed, str(self.folder), "cell", most)
        except (OSError, Unreadable):
            return None
        return hashed.digest()

    def read(self) -> SourceCell:
        key, suite, names = self.key, self.suite, self.names
        gold, task, output, problem = (
            self.workspace.plugins.read(suite.card(key.task_id, self.cards)),
            Task(key.task_id),
            None,
            None,
        )
        if isinstance(gold, InvalidCard):
            module = module_of(key.task_id)
            return SourceCell(key, module, gold, task, suite.corpus_folder, problem=gold.problem, product_names=names)
        try:
            task = suite.task(key.task_id)
            output = read_output(self.folder, task, self.workspace.settings.limits) if self.folder else None
        except (InputError, Unreadable, OSError) as error:
            problem = message_of(error)
        names = [*names, output.record.product] if output and output.record.product else names
        gold = self.workspace.with_rubric(gold, gold.rubric, from_id=True)
        return SourceCell(key, gold.module, gold, task, suite.corpus_folder, output, problem, gold.rubric, names)


class FolderSource(CellSource):
    def __init__(self, workspace: Workspace, run: Run) -> None:
        self._workspace, self._run = workspace, run
        self._names = [name for name in (run.name, run.manifest.product, *run.manifest.aliases) if name]
        self._suite = Suite(run.suite.root)  # It goes with each cell, so it must not hold the list of every card.
        self._refs: dict[tuple[str, ...], list[FolderCell]] = {}

    @property
    def name(self) -> str:
        return self._run.name

    @property
    def corpus_folder(self) -> Path:
        return self._suite.corpus_folder

    @property
    def product_names(self) -> list[str]:
        return self._names

    def describe(self) -> RunInfo:
        run, root = self._run, self._workspace.root
        folder = run.folder.relative_to(root) if run.folder.is_relative_to(root) else run.folder
        details = {"gold_cards": len(run.suite.card_files)}
        return RunInfo(name=run.name, product=run.system, folder=folder.as_posix(), details=details)

    def count(self, only: Sequence[str] = ()) -> int:
        return len(self._listed(only))

    def refs(self, only: Sequence[str] = ()) -> Iterator[FolderCell]:
        return iter(self._listed(only))

    def cell(self, key: CellKey) -> SourceCell:
        folders = {found.trial: folder for found, folder in self._run.cell_folders(key.task_id).items()}
        return self._ref(key, folders.get(key.trial)).read()

    def rubric_names(self) -> set[str | None]:
        """Only the cards that may name a rubric are parsed here."""
        suite, names = self._run.suite, set[str | None]()
        for task_id in self._task_ids():
            paths = suite.card_files.get(task_id, [])
            if (None not in names or any(map(_may_name_a_rubric, paths))) and isinstance(
                card := suite.card(task_id), GoldCard
            ):
                names.add(card.rubric)
        return names

    def warnings(self) -> list[str]:
        known = {*self._task_ids(), *self._run.suite.card_files}
        if stray := [name for name in self._answered if name not in known and self._run.covers(name)]:
            return [
                _(
                    "{folder}: no gold card matches {stray}, so these folders were not scored.",
                    folder=self._run.folder,
                    stray=listed(stray),
                )
            ]
        return []

    @cached_property
    def _answered(self) -> dict[str, None]:
        return dict.fromkeys(self._run.folder_names())

    @cached_property
    def _known_tasks(self) -> list[str]:
        """Those with a gold card, and those that the run answered without one."""
        suite = self._run.suite
        return sorted({*suite.card_files, *(self._answered.keys() & suite.task_ids())}, key=natural_order)

    def _task_ids(self, only: Sequence[str] = ()) -> list[str]:
        run, cards = self._run, self._run.suite.card_files
        if not cards:
            raise InputError(
                _(
                    "{gold_folder} has no gold cards; add one for each task, such as R001.json.",
                    gold_folder=run.suite.gold_folder,
                )
            )
        if found := [task_id for task_id in self._known_tasks if run.covers(task_id, only)]:
            return found
        narrowing = f"--only {listed(only)}" if only else _("`tasks` in {folder}", folder=run.folder / "manifest.json")
        raise InputError(
            _(
                "{narrowing} matches no task of the run; the gold cards are {cards}.",
                narrowing=narrowing,
                cards=listed(cards),
            )
        )

    def _listed(self, only: Sequence[str]) -> list[FolderCell]:
        run, repeats = self._run, self._run.manifest.repeats
        if tuple(only) not in self._refs:
            found = []
            for task_id in self._task_ids(only):
                folders = run.cell_folders(task_id) if task_id in self._answered else {}
                # Trials may be numbered freely, unless the manifest says how many are due.
                due = range(1, repeats + 1) if repeats > 1 or not folders else ()
                keys = sorted({*folders, *(CellKey(run.name, run.system, task_id, trial) for trial in due)})
                found += [self._ref(key, folders.get(key)) for key in keys]
            self._refs[tuple(only)] = found
        return self._refs[tuple(only)]

    def _ref(self, key: CellKey, folder: Path | None) -> FolderCell:
        cards = self._run.suite.card_files.get(key.task_id, [])
        return FolderCell(key, folder, cards, self._suite, self._names, self._workspace)


def _may_name_a_rubric(card: Path) -> bool:
    """True for a card in UTF-16 or with escapes too, where the word would not be seen."""
    try:
        with card.open("rb", buffering=0) as file:
            data = file.read(1 << 16)
    except OSError:
        return True
    return len(data) == 1 << 16 or any(sign in data for sign in (b"rubric", b"\0", b"\\u00", b"\\x"))


def _hash_folder(hashed: "hashlib._Hash", folder: str, name: str, most_bytes: float) -> None:
    try:
        with os.scandir(folder) as found:
            held = sorted((entry for entry in found if not is_litter(entry.name)), key=lambda entry: entry.name)
    except FileNotFoundError:
        return
    for entry in held:
        if entry.is_dir(follow_symlinks=False):
            _hash_folder(hashed, entry.path, f"{name}/{entry.name}", most_bytes)
        elif entry.is_file(follow_symlinks=False):
            _hash_file(hashed, entry.path, f"{name}/{entry.name}", most_bytes)
        else:
            raise Unreadable(_("{path} is not a plain file", path=entry.path))


def _hash_file(hashed: "hashlib._Hash", path: str, name: str, most_bytes: float) -> None:
    with open(path, "rb", buffering=0) as file:
        if (size := os.fstat(file.fileno()).st_size) > most_bytes:
            raise Unreadable(_("{path} is too large", path=path))
        hashed.update(b"%a %d " % (name, size))
        while block := file.read(1 << 16):
            hashed.update(block)
