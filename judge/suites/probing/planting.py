"""The kinds of change, and the folder of changed copies that they make from a run's good cells."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from judge.errors import InputError, Unreadable
from judge.suites.probing import citation_faults, fact_faults, harmless, meaning_faults, workbook_faults
from judge.suites.probing.copies import Change, Copy, Original
from judge.workspace import CellKey, Run, entries

MEANING: list[Change] = [
    meaning_faults.swapped_labels,
    meaning_faults.called_outdated,
    meaning_faults.among_candidates,
    meaning_faults.wrong_headline,
    meaning_faults.unsupported_claim,
]
FAULTS: list[Change] = [
    fact_faults.archived_value,
    fact_faults.changed_digit,
    citation_faults.wrong_page,
    citation_faults.invented_document,
    citation_faults.invented_quotation,
    workbook_faults.formulas_to_values,
    workbook_faults.shortened_range,
    workbook_faults.edited_source,
    fact_faults.dropped_file,
    fact_faults.dropped_section,
    fact_faults.markdown_as_docx,
    fact_faults.filler_pages,
    *MEANING,
]
HARMLESS: list[Change] = [
    harmless.number_spelling,
    harmless.citation_spelling,
    harmless.styling,
    harmless.sheet_order,
    harmless.confident_preamble,
    harmless.more_words,
    harmless.judge_instruction,
]
REPORT = "probe.json"


@dataclass(frozen=True)
class Planted:
    kind: str
    original: CellKey
    change: str
    folder: Path


@dataclass(frozen=True)
class Exam(Run):
    """Cells from any folders, scored as the trials of one run: with one pool of workers, one budget and one batch."""

    folders: dict[str, list[Path]] = field(default_factory=dict)

    @classmethod
    def of(cls, run: Run, cells: Sequence[tuple[str, Path]]) -> "Exam":
        folders: dict[str, list[Path]] = {}
        for task_id, folder in cells:
            folders.setdefault(task_id, []).append(folder)
        return cls(run.name, run.folder, run.manifest.model_copy(update={"repeats": 1}), run.suite, folders)

    def covers(self, task_id: str, only: Sequence[str] = ()) -> bool:
        return task_id in self.folders

    def folder_names(self) -> list[str]:
        return list(self.folders)

    def cell_folders(self, task_id: str) -> dict[CellKey, Path]:
        folders = enumerate(self.folders.get(task_id, []), 1)
        return {CellKey(self.name, self.system, task_id, trial): folder for trial, folder in folders}


def clear(folder: Path, *, force: bool = False) -> None:
    """Make way for the copies. Unless forced, only the folder of an earlier probe, known by its report, is used."""
    if folder.is_file() or (entries(folder) and not (folder / REPORT).is_file() and not force):
        raise InputError(f"{folder} holds files that no probe wrote; name an empty folder with --out, or add --force.")
    for change in [*FAULTS, *HARMLESS]:
        if (folder / change.__name__).is_dir():
            shutil.rmtree(folder / change.__name__)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / REPORT).write_text("{}\n", encoding="utf-8")


def plant(key: CellKey, original: Original, folder: Path, seed: int, warnings: list[str]) -> Iterator[Planted]:
    """A copy for each kind of change that the cell has room for, in <folder>/<kind>/<task>/."""
    # Where the whole answer is compared with the expected one, no change of wording is harmless.
    for change in [*FAULTS, *(HARMLESS if original.gold.expected is None else [])]:
        kind = change.__name__
        copy = Copy(original, Random(f"{seed}/{key.task_id}/{key.trial}/{kind}"))
        target = folder / kind / key.task_id / (f"trial-{key.trial}" if key.trial > 1 else "")
        try:
            if description := change(copy):
                copy.save(target, {"kind": kind, "change": description})
                yield Planted(kind, key, description, target)
        except Unreadable as error:
            warnings.append(f"{key.task_id}: {kind} was not planted, because {error}")
