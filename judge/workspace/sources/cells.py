"""A cell as every source yields it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from judge.text import detect_language
from judge.workspace.formats.conversations import USER
from judge.workspace.formats.gold import GoldCard, InvalidCard
from judge.workspace.formats.results import CellKey, RunInfo
from judge.workspace.masking import Masker
from judge.workspace.runs import Output
from judge.workspace.suites import Task


@dataclass(frozen=True)
class SourceCell:
    """Without an `output` the cell was not run, or `problem` says why it cannot be read."""

    key: CellKey
    module: str
    gold: GoldCard | InvalidCard
    task: Task
    corpus_folder: Path
    output: Output | None = None
    problem: str | None = None
    rubric: str | None = None  # its name; None for the workspace's default
    product_names: Sequence[str] = ()
    group: str | None = None  # the task behind the cell, where `task_id` names the cell
    is_trajectory: bool = False

    @property
    def pass_fail(self) -> bool:
        """The cell scores 100 or 0, and nothing between."""
        return self.is_trajectory or (isinstance(self.gold, GoldCard) and self.gold.pass_fail)

    @property
    def language(self) -> str | None:
        if isinstance(self.gold, GoldCard) and self.gold.language:
            return self.gold.language
        words = self.task.prompt or (self.output.answer if self.output else "")
        return detect_language(words) if words.strip() else None

    @property
    def subject(self) -> str:
        """The task's own wording. A product's name that stands in it is not masked."""
        texts: list[object] = [self.task.prompt, self.task.context]
        texts += [turn.content for turn in self.output.turns if turn.role == USER] if self.output else []
        if isinstance(self.gold, GoldCard):
            texts += [*self.gold.all_facts.values(), self.gold.reference or ""]
        return "\n".join(map(str, texts))

    def masker(self, rivals: Iterable[str] = ()) -> Masker:
        """A function that hides the names of the cell's product, and those of its rivals."""
        names = list(self.product_names)
        # Runs and a table's systems are called anything, such as `june` or `short`.
        label = self.key.system if self.key.run not in names else self.key.run
        labels = (names.pop(names.index(label)),) if label in names else ()
        return Masker(tuple(names), self.subject, labels, tuple(rivals))


class CellRef(Protocol):
    """Where a cell is. It costs little to make, and can be sent to another process to be read there."""

    @property
    def key(self) -> CellKey: ...

    def stamp(self) -> bytes | None:
        """A hash of all that `read` depends on; None where that cannot be told quickly."""

    def read(self) -> SourceCell: ...


class CellSource(Protocol):
    """A run's cells. `only` holds globs of task IDs."""

    @property
    def name(self) -> str: ...

    @property
    def corpus_folder(self) -> Path: ...

    @property
    def product_names(self) -> list[str]:
        """The names of every product in the run."""

    def describe(self) -> RunInfo:
        """The run as the store is to know it, before its scoring adds a rubric and closures."""

    def count(self, only: Sequence[str] = ()) -> int:
        """How many cells there are. Raises InputError where there is nothing to score."""

    def refs(self, only: Sequence[str] = ()) -> Iterator[CellRef]: ...

    def cells(self, only: Sequence[str] = ()) -> Iterator[SourceCell]:
        """The cells, read as they are asked for."""
        return (ref.read() for ref in self.refs(only))

    def cell(self, key: CellKey) -> SourceCell: ...

    def cells_at(self, keys: Sequence[CellKey]) -> Iterator[SourceCell]:
        return map(self.cell, keys)

    def rubric_names(self) -> set[str | None]:
        """The rubrics that the whole run's cells name."""

    def warnings(self) -> list[str]: ...
