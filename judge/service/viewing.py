"""Gather a cell's material from its source."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from judge.checks import Job, LocalExecutor
from judge.experts import blind_copy, gold_sections, record_lines, sampled_names
from judge.messages import _, translated
from judge.processes import Failure
from judge.scoring import job_of
from judge.service.blinding import blinded, neutral_name
from judge.service.cells import StoredCell
from judge.service.material import CitedPage, FileRole, FileView, Material, TurnView
from judge.service.parsing import parse_files
from judge.service.records import Records
from judge.workspace import ANSWER_NAMES, MASK, GoldCard, Limits, Masker, Workspace, cell_files, open_stored_cell

PAGE_SECONDS, RETRY_SECONDS = 45, 300
MOST_PARSED_KEPT = 64
# What a card says about itself, and not about the work.
_NOT_CONDITIONS = {"task_id", "gold_sha256", "recorded_sha256", "keys", "module", "language", "rubric", "judge"}
_NOT_CONDITIONS |= {"tags", "input_sha256", "guessed_facts", "guessed_conditions", "gold_revision", "reference"}

Parsed = tuple[list[FileView], list[CitedPage]]


@dataclass
class _Found:
    material: Material
    own_mask: Masker
    job: Job | None = None
    files: list[tuple[FileView, Path]] = field(default_factory=list)


class Viewer:
    def __init__(self, root: Path, records: Records, limits: Limits) -> None:
        self._root, self._records = root, records
        changes = {"cell_seconds": min(limits.cell_seconds, PAGE_SECONDS), "workers": limits.workers or 4}
        self._executor = LocalExecutor(limits.model_copy(update=changes))
        self._parsed: dict[object, tuple[float, Parsed | Failure]] = {}
        self._held_back: dict[object, bool] = {}

    def material(self, cell: StoredCell, *, blind: bool) -> Material:
        found = self._find(cell)
        material = found.material
        material.files = [view for view, _ in found.files]
        parsed = self._parse(found.job, found.files) if found.job and found.files else (material.files, [])
        if isinstance(parsed, Failure):
            material.problem = _(
                "The files cannot be shown here, but can be downloaded. Reading them {why}.", why=parsed.reason
            )
        else:
            material.files, material.citations = parsed
        cited = {each.file for each in material.citations}
        material.files = [view for view in material.files if view.role != "source" or view.number in cited]
        if not blind:
            return material
        mask, paths = self._mask(found), {view.number: path for view, path in found.files}
        material = blinded(material, mask)
        for view in material.files:
            if view.role == "delivery" and self._is_held_back(paths[view.number], mask):
                view.held_back, view.drawn = True, False
        return material

    def gold(self, cell: StoredCell) -> GoldCard | None:
        gold = open_stored_cell(Workspace(self._root), cell.key, self._records).gold
        return gold if isinstance(gold, GoldCard) else None

    def masker(self, cell: StoredCell) -> Masker:
        return self._mask(self._find(cell))

    def file(self, cell: StoredCell, number: int, *, blind: bool) -> tuple[str, Path | bytes]:
        """A file's name and content. A blind expert gets a copy of the product's file, without its traces."""
        found = self._find(cell)
        view, path = found.files[number - 1] if 1 <= number <= len(found.files) else (None, Path())
        if not view or (blind and view.role == "other"):
            raise HTTPException(404, _("The work has no such file."))
        if view.role in ("input", "source"):
            return path.name, path
        if not blind:  # Every product may have delivered a report.docx.
            run, system, task_id, trial = cell.key
            return "-".join([*dict.fromkeys([run, system]), task_id, str(trial), path.name]), path
        copy = self._executor.run(blind_copy, (path, self._mask(found)))
        if not isinstance(copy, bytes):
            raise HTTPException(403, _("The product's name cannot be taken out of this file, so it is held back."))
        return neutral_name(view), copy

    def has_changed(self, cell: StoredCell) -> bool:
        return self._find(cell).material.changed

    def close(self) -> None:
        self._executor.close()

    def _parse(self, job: Job, files: list[tuple[FileView, Path]]) -> Parsed | Failure:
        key = (job.output.sha256, job.gold.gold_sha256, *((path, path.stat().st_mtime_ns) for _, path in files))
        good_until, parsed = self._parsed.get(key, (0, None))
        if parsed is None or time.monotonic() > good_until:
            parsed = self._executor.run(parse_files, (job, files))
            # A time limit may have been passed only because the machine was busy.
            good_until = time.monotonic() + RETRY_SECONDS if isinstance(parsed, Failure) else math.inf
            self._parsed = dict(list(self._parsed.items())[-MOST_PARSED_KEPT:]) | {key: (good_until, parsed)}
        return parsed

    def _is_held_back(self, path: Path, mask: Masker) -> bool:
        key = (path, path.stat().st_mtime_ns, mask)
        if (held := self._held_back.get(key)) is None:
            copy = self._executor.run(blind_copy, (path, mask))
            held = not isinstance(copy, bytes)
            if not isinstance(copy, Failure):
                self._held_back = dict(list(self._held_back.items())[-MOST_PARSED_KEPT:]) | {key: held}
        return held

    def _mask(self, found: _Found) -> Masker:
        """The cell's own, with its rivals' names. Finding those opens every sampled run."""
        rivals = sampled_names(Workspace(self._root), self._records)
        return replace(found.own_mask, rivals=tuple(rivals), mask=translated(MASK))

    def _find(self, cell: StoredCell) -> _Found:
        workspace = Workspace(self._root)
        source = open_stored_cell(workspace, cell.key, self._records)
        folder = self._root / (cell.run.folder or f"runs/{cell.key.run}")
        mask = source.masker().renaming((), (str(folder), str(folder.resolve())))
        material = Material(prompt=source.task.prompt, context=source.task.context, pass_fail=source.pass_fail)
        was_read = cell.state.output_sha256 is not None
        if not (job := job_of(workspace, source)):
            material.problem = source.problem or (_("The work is gone.") if was_read else _("The task was not run."))
            material.changed = was_read
            # Without the run's manifest, not every name that its findings may hold is known.
            material.findings = [] if was_read else cell.checked.findings
            return _Found(material, mask)

        gold, output = job.gold, job.output
        material.turns = [TurnView(**turn._asdict()) for turn in output.turns]
        material.all_turns = output.all_turns
        material.answer, material.findings = output.answer, cell.checked.findings
        material.gold, material.reference = _conditions(gold), "\n".join(_lines(gold.reference or ""))
        material.sections = gold_sections(gold)
        material.record = record_lines(output.record)
        seen, present = (cell.state.output_sha256, cell.state.gold_sha256), (output.sha256, gold.gold_sha256)
        material.changed = any(old not in (None, new) for old, new in zip(seen, present, strict=True))
        files = [
            (FileView(number=number, name=name, role=role, size=path.stat().st_size), path)
            for number, (name, role, path) in enumerate(_files(job), 1)
        ]
        renamed = tuple((view.name, neutral_name(view)) for view, _ in files if view.role == "delivery")
        return _Found(material, mask.renaming(renamed), job, files)


def _files(job: Job) -> Iterator[tuple[str, FileRole, Path]]:
    output = job.output
    own = cell_files(output.folder) if output.folder else {}
    rest = {name: path for name, path in own.items() if name in output.hashes and path not in output.files}
    yield from ((name, "delivery", path) for name, path in own.items() if path in output.files)
    yield from ((name, "answer", path) for name, path in rest.items() if name.lower() in ANSWER_NAMES)
    yield from ((path.name, "input", path) for path in job.task.inputs)
    yield from ((path.name, "source", path) for path in job.corpus.paths.values())
    yield from ((name, "other", path) for name, path in rest.items() if name.lower() not in ANSWER_NAMES)


def _conditions(gold: GoldCard) -> list[tuple[str, list[str]]]:
    said = gold.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_CONDITIONS)
    facts = said.pop("facts", {}) | gold.guessed_facts
    said = {"facts": facts, "conditions": said.pop("conditions", [])} | gold.guessed_conditions | said
    return [(key, _lines(value)) for key, value in said.items() if value not in ({}, [])]


def _lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}: {_said(each)}" for key, each in value.items()]
    if isinstance(value, list) and len(_said(value)) > 50:
        return [_said(each) for each in value]
    return [_said(value)]


def _said(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key} {_said(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(_said, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
