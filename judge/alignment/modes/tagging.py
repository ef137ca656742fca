"""`judge explain` with a model: find the modes where no file has them, and ask every cell about each."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from judge.alignment.modes.finding import MOST_MODES, modes_inquiry
from judge.analysis import ExplainedMode, load_scores
from judge.checks import Progress
from judge.errors import InputError
from judge.llm import ModelOptions, Plan, Usage, total_plan
from judge.messages import _
from judge.scoring import (
    CellInfo,
    ConditionsQuestion,
    Form,
    Inquiry,
    Opinion,
    Panel,
    ScoreOptions,
    Section,
    inspected_cells,
    score_run,
    sections_of,
)
from judge.workspace import Mode, OutputFile, Store, Workspace, modes_files, read_modes, save_modes, stored_source

_FILE_HEADING = (
    "# Failure modes. Edit, add or remove any, and run `judge explain` again. Delete the file to start anew.\n"
)
_DRAFT_HEADING = "# A draft, made from failure modes. Read it and weigh its conditions before any run names it.\n"
# What a dry run prices while the modes are still to be found.
_USUAL_MODES = [Mode(name="A name", definition="A definition of the usual length. " * 6)] * MOST_MODES


@dataclass
class TaggedRuns:
    """`warnings` say why there are no modes, or why some cells have no tags. The same command goes on."""

    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)


def tag_modes(
    workspace: Workspace,
    runs: Sequence[str],
    options: ModelOptions | None,
    progress: Progress,
    modes: Path | None = None,
    judge: str | None = None,
) -> TaggedRuns:
    """With no `options` no model is asked, and the runs only take the modes of the file, where there is one."""
    store, done = Store(workspace.database), TaggedRuns()
    for run in runs:
        if not store.judges(run) and not ((info := store.find_run(run)) and info.is_open):
            score_run(workspace, run, progress=progress)
    if not options and not modes:
        return done
    for run in runs if options else ():  # A run with no work to read is refused before anything is spent.
        stored_source(workspace, run).count()
    path, options = modes or _usual_file(workspace, runs), options and options.with_defaults(workspace.settings)
    if options and not modes and not path.exists():
        opinions = list[Opinion]()
        inquiry = modes_inquiry(workspace, load_scores(store, runs, judge))
        done.usage.add(_finder(workspace, options).ask([inquiry], lambda _label, opinion: opinions.append(opinion)))
        if error := opinions[0].error:
            return replace(done, warnings=[_("No modes were found: {why}", why=error)])
        _write(path, _FILE_HEADING, [mode.model_dump() for mode in opinions[0].answers["modes"]])
    found, path = read_modes(path), Path(os.path.abspath(path))
    file = path.relative_to(workspace.root) if path.is_relative_to(workspace.root) else path
    for run in runs:
        tags = _tags(workspace, run, found, options, progress, done) if options else []
        save_modes(store, run, found, file.as_posix(), tags)
    return done


def plan_modes(
    workspace: Workspace,
    runs: Sequence[str],
    options: ModelOptions,
    progress: Progress,
    modes: Path | None = None,
    judge: str | None = None,
) -> Plan:
    """The calls, tokens and cost that `tag_modes` would take. Nothing is sent or stored."""
    table, options = load_scores(Store(workspace.database), runs, judge), options.with_defaults(workspace.settings)
    path, panel = modes or _usual_file(workspace, runs), Panel(options, workspace)
    found = read_modes(path) if modes or path.exists() else None
    plans = [panel.plan(_inquiries(workspace, run, found or _USUAL_MODES, options, progress)) for run in runs]
    plans += [] if found else [_finder(workspace, options).plan([modes_inquiry(workspace, table)])]
    return total_plan(plans)


def draft_path(workspace: Workspace, name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]*", name) or name.casefold() in map(str.casefold, workspace.rubric_files()):
        raise InputError(f"--draft-rubric {name}: give a name of letters, digits and hyphens that no rubric has yet.")
    return workspace.root / "rubrics" / f"{name}.yaml"


def draft_rubric(path: Path, modes: Sequence[ExplainedMode]) -> None:
    """Work starts at 100, and loses an equal share for each mode that it has."""
    conditions = [{"text": f"The work is free of this failure. {mode.name}: {mode.definition}"} for mode in modes]
    _write(path, _DRAFT_HEADING, {"extends": "items", "conditions": [each | {"points": 1} for each in conditions]})


def _usual_file(workspace: Workspace, runs: Sequence[str]) -> Path:
    """The file that one of the runs was last explained by, so that a new run gets an earlier one's modes."""
    files = modes_files(Store(workspace.database))
    used = (workspace.root / files[run] for run in runs if run in files)
    own = workspace.database.parent / "modes" / (re.sub(r"[^\w.-]", "_", runs[0]) + ".yaml")
    return next((path for path in used if path.exists()), own)


def _write(path: Path, heading: str, value: object) -> None:
    OutputFile(path).write((heading + yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=110)).encode())


def _finder(workspace: Workspace, options: ModelOptions) -> Panel:
    return Panel(replace(options, models=options.models[:1], samples=1), workspace)


def _tags(
    workspace: Workspace, run: str, modes: Sequence[Mode], options: ModelOptions, progress: Progress, done: TaggedRuns
) -> list[dict[str, object]]:
    panel, store = Panel(options.after_spending(done.usage.charged_usd), workspace), Store(workspace.database)
    states, has_folder = store.cells(run), store.run(run).folder
    tags, failed = list[dict[str, object]](), Counter[str]()

    def take(cell: CellInfo, opinion: Opinion) -> None:
        state = states.get(cell.key)
        if opinion.error or not state or (has_folder and state.output_sha256 != cell.output_sha256):
            failed[opinion.error or _("the cell or its gold card changed after this judge scored it; score again")] += 1
            return
        for mode, answer in zip(modes, opinion.answers["conditions"].values(), strict=True):
            said = {"met": answer.met, "reason": answer.reason, "quote": answer.quote if answer.found else ""}
            tags.append(cell.key._asdict() | state._asdict() | said | {"mode": mode.key, "model": panel.name})
        progress("Tagging", len(tags) // len(modes) + failed.total(), len(states))

    done.usage.add(panel.ask(_inquiries(workspace, run, modes, options, progress), take))
    done.warnings += [
        _("Cells of {run} with no tags: {n} ({why}).", run=run, n=n, why=why) for why, n in failed.items()
    ]
    return tags


def _inquiries(
    workspace: Workspace, run: str, modes: Sequence[Mode], options: ModelOptions, progress: Progress
) -> Iterator[Inquiry[CellInfo]]:
    """The model sees what code proved, and neither a score nor a comment: experts' ticks must test it fairly."""
    instructions = Path(__file__).with_name("tagging.md").read_text(encoding="utf-8").strip()
    question = ConditionsQuestion({f"c{n}": f"{mode.name}. {mode.definition}" for n, mode in enumerate(modes, 1)})
    source = stored_source(workspace, run)
    for cell in inspected_cells(workspace, source, ScoreOptions(options), progress, shows_all=True):
        if case := cell.case:
            proved = [f"{f.check} ({f.subject}): {f.detail}" for f in case.findings if f.proved and f.status == "fail"]
            faults = [Section("findings", "faults that code proved", "\n".join(proved))] if proved else []
            yield Inquiry(cell.info, instructions, Form([*faults, *sections_of(case)], [question], case.images))
