"""A whole series: which tasks it has, and the workspace that holds them."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from judge.checks import Progress
from judge.errors import InputError
from judge.suites.generation.drafts import Brief, Draft, Kind
from judge.suites.generation.kinds import KINDS, REFUSALS
from judge.suites.generation.library import CorpusRecord, Library, build_library, records
from judge.suites.generation.pdfs import typeset
from judge.suites.generation.wording import Language
from judge.suites.generation.world import World, build_world
from judge.workspace import MODULE_BY_PREFIX, Workspace, entries, json_bytes, seal_run

REFERENCE = "reference"
Plan = Sequence[tuple[Kind, Language]]


@dataclass(frozen=True)
class SeriesShape:
    """`pairs` has the language of each pair of programmes, and `tasks` each module's Russian and English count."""

    pairs: Sequence[Language]
    pages: int
    tasks: dict[str, tuple[int, int]]


SIZES = {
    "small": SeriesShape(
        ["ru", "en"], 320, {"research": (3, 2), "rag": (5, 2), "word": (4, 2), "excel": (4, 2), "cross": (3, 2)}
    ),
    "full": SeriesShape(
        ["ru", "ru", "ru", "ru", "en", "en"],
        5592,
        {"research": (20, 10), "rag": (20, 10), "word": (17, 8), "excel": (17, 8), "cross": (6, 4)},
    ),
}


@dataclass(frozen=True)
class Series:
    """What was written."""

    folder: Path
    seed: int
    size: str
    run: str
    tasks: int
    modules: dict[str, int]
    languages: dict[str, int]
    documents: int
    pages: int


def write_series(folder: Path, seed: int, size: str = "small", progress: Progress | None = None) -> Series:
    """Write tasks/, gold/ and the sealed run `reference` into a new or empty folder."""
    if folder.is_file() or entries(folder):
        raise InputError(f"{folder} is not empty, and a series never overwrites anything; name a new folder.")
    shape = SIZES[size]
    world = build_world(seed, shape.pairs)
    library = build_library(world, shape.pages)
    drafts = draft_tasks(world, library, plan_tasks(shape, world))
    write_corpus(folder, world, records(library), progress)
    for done, draft in enumerate(drafts, 1):
        write_task(folder, draft)
        write_files(folder / "runs" / REFERENCE / draft.task_id, draft.solution())
        if progress:
            progress("Tasks", done, len(drafts))
    seal_run(Workspace(folder).run(REFERENCE))
    modules, languages = (dict(Counter(draft.gold[key] for draft in drafts)) for key in ("module", "language"))
    return Series(folder, seed, size, REFERENCE, len(drafts), modules, languages, len(records(library)), shape.pages)


def draft_tasks(world: World, library: Library, plan: Plan) -> list[Draft]:
    """A task for each line of the plan. No kind asks twice about a programme while another is free."""
    prefixes = {module: prefix for prefix, module in MODULE_BY_PREFIX.items()}
    modules = {kind: module for module, kinds in KINDS.items() for kind in kinds}
    drafts, counts = [], Counter[Any]()
    for kind, language in plan:
        module, name = modules[kind], kind.__name__
        task_id = f"{prefixes[module]}{counts[module] + 1:03}"
        programmes = [programme for programme in world.programmes.values() if programme.language == language]
        world.random(f"programmes/{name}").shuffle(programmes)
        programme = programmes[counts[kind, language] % len(programmes)]
        draft = kind(Brief(task_id, programme, counts[kind], world, library, world.random(task_id)))
        identity = {"task_id": task_id, "module": module, "language": language, "gold_revision": 1}
        drafts.append(replace(draft, gold=identity | {"tags": {"kind": name}} | draft.gold))
        counts.update([module, kind, (kind, language)])
    return drafts


def write_corpus(folder: Path, world: World, corpus: list[CorpusRecord], progress: Progress | None = None) -> None:
    for done, record in enumerate(corpus, 1):
        pdf = typeset(record, world.company, world.random(record.id))
        write_files(folder / "tasks" / "corpus", {f"{record.id}.pdf": pdf})
        if progress:
            progress("Corpus", done, len(corpus))


def write_task(folder: Path, draft: Draft) -> None:
    inputs = draft.inputs()
    write_files(folder / "tasks" / draft.task_id, {"prompt.txt": draft.prompt.encode()} | inputs)
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in inputs.items()}
    card = draft.gold | ({"input_sha256": hashes} if hashes else {})
    write_files(folder / "gold", {f"{draft.task_id}.json": json_bytes(card)})


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def plan_tasks(size: SeriesShape, world: World) -> Plan:
    """Each module's kinds in turn, and then shuffled. Only the first and the last round have a task to refuse."""
    plan: list[tuple[Kind, Language]] = []
    for module, (russian, english) in size.tasks.items():
        languages: list[Language] = ["ru" if index < russian else "en" for index in range(russian + english)]
        random = world.random(f"plan/{module}")
        kinds = random.sample(KINDS[module], len(KINDS[module]))
        ordinary = cycle(kind for kind in kinds if kind not in REFUSALS)
        turns = [*kinds, *islice(ordinary, max(0, len(languages) - 2 * len(kinds))), *kinds]
        lines = list(zip(turns, languages, strict=False))
        random.shuffle(lines)
        plan += lines
    return plan
