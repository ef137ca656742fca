"""A blind workbook for experts to fill in, which `judge import scores` reads back."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from judge.checks import LocalExecutor
from judge.errors import InputError, listed
from judge.experts.pass_fail import pass_fail_codes
from judge.experts.product_names import sampled_names
from judge.experts.queues import Assignment
from judge.experts.rule_wording import expert_zeros, rule_label
from judge.experts.sheet_layout import MOST_LINES, Blank, Link, SheetColumn, SheetPage, lines_of, sheet_bytes
from judge.experts.sheet_work import beside_sheet, shown_work
from judge.importing import COMPONENTS, ImportTarget, rules_of
from judge.messages import _, current_language, joined, looked_up, translated
from judge.workspace import (
    FORMAT_ZEROS,
    CellState,
    GoldCard,
    OutputFile,
    Rubric,
    RunInfo,
    SourceCell,
    Store,
    Workspace,
    modes_for_experts,
    open_stored_cell,
    write_whole,
)

NOT_APPLICABLE = ("N/A", "н/о")
# The English titles are the names of the columns. columns.py knows the Russian ones of those that are read back.
COLUMNS = {
    "cell_code": SheetColumn(_("cell_code"), 12),
    "task_id": SheetColumn(_("task_id"), 9),
    "rater": SheetColumn(_("rater"), 10),
    "conversation": SheetColumn(_("conversation"), 50),
    "prompt": SheetColumn(_("prompt"), 45),
    "answer": SheetColumn(_("answer"), 70),
    "files": SheetColumn(_("files"), 42),
    "gold": SheetColumn(_("gold"), 50),
    "reference": SheetColumn(_("reference"), 45),
    "passages": SheetColumn(_("invented_passages"), 40),
    "rules": SheetColumn(_("rules"), 20),
    "comment": SheetColumn(_("comment"), 36),
    "decline": SheetColumn(_("decline"), 24),
    "context": SheetColumn(_("context"), 70),
    "inputs": SheetColumn(_("inputs"), 48),
    "cited_pages": SheetColumn(_("cited_pages"), 90),
    "cell_version": SheetColumn("cell_version", 160, hidden=True),
}
TICK_COLUMNS = [
    *(COLUMNS[name] for name in ("cell_code", "rater")),
    SheetColumn(_("condition_id"), 13),
    SheetColumn(_("condition_text"), 90),
    SheetColumn(_("worth"), 8),
    SheetColumn(_("met"), 12),
    COLUMNS["cell_version"],
]
_HEAD, _ALWAYS = ("cell_code", "task_id", "rater"), ("prompt", "answer", "files")
_REMARKS = {
    "comment": Blank(),
    "decline": Blank(_("If you cannot score this work, say why here and leave the scores empty."), strict=False),
}
_ADVICE = {
    _("Scores"): _("Fill in the yellow fields of your rows. The task, the work and the gold card are to their right."),
    _("N/A"): _("Write N/A for a criterion that does not apply to the task. The other points are then scaled to 100."),
    _("Expert"): _("Where the name is empty, write your own. Change no code."),
    _("Comment"): _("A comment is kept even if its row has no score."),
    _("Declining"): _("If you cannot score a work, say why under “decline”."),
    _("Files"): _("Keep the folder of files beside this workbook. A text that is too long for its row is there too."),
    _("Conditions"): _("On that sheet, answer yes or no. If conditions have points, they make the score."),
}
_MET = Blank(_("Is this true of the work?"), None, (_("yes"), _("no"), _("N/A")))
# The import reads these words as a pass and a fail.
_VERDICTS = {
    None: Blank(_("Does the work pass?"), None, (_("pass"), _("fail"))),
    "correct": Blank(_("Is the answer right?"), None, (_("Right"), _("Wrong"))),
    "faithful": Blank(_("Does the answer keep to the context?"), None, (_("yes"), _("no"))),
}


@dataclass(frozen=True)
class _SheetRow:
    """`scores` has the field of each component that the cell takes, by its title."""

    shown: dict[str, object]
    scores: dict[str, Blank]
    ticks: list[list[object]]
    rubric: Rubric | None


def check_sheet_path(path: Path, *, force: bool = False) -> None:
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"--out {path}: the sheet is a workbook; end its name with .xlsx.")
    OutputFile(path, force)  # An earlier sheet may be with an expert, so it is not replaced either.
    path.parent.mkdir(parents=True, exist_ok=True)


def write_sheet(workspace: Workspace, assignments: Sequence[Assignment], path: Path) -> Path | None:
    """A row for each assignment, in the current language, with no product and no judge's score in it.

    Files are copied beside the sheet. Gives their folder, where there is one.
    """
    store, folder = Store(workspace.database), path.with_name(f"{path.stem}-files")
    runs = {
        name: ImportTarget(workspace, store, name, "expert", None) for name in {each.key.run for each in assignments}
    }
    rivals, keys = sampled_names(workspace, store), [key for run in runs.values() for key in run.states]
    answerers = Counter(task_id for task_id, _system in {(key.task_id, key.system) for key in keys})
    is_lone = len({key.system for key in keys}) == 1
    rows, asked, modes = [], pass_fail_codes(store), {name: modes_for_experts(store, name) for name in runs}
    with closing(LocalExecutor(workspace.settings.limits)) as executor, store.reading():
        for key, code, expert, *_state in sorted(assignments, key=lambda each: (each.expert or "", each.code)):
            cell, rubric = open_stored_cell(workspace, key, store), runs[key.run].rubric(key)
            # An ID that only one system has may give it away, and is shown only where it is needed to find the work.
            is_safe = is_lone or answerers[key.task_id] > 1 or not cell.output
            task = key.task_id if is_safe else cell.group
            task = None if task and cell.output and cell.masker(rivals)(task) != task else task
            head = {"cell_code": code, "task_id": task, "rater": expert or Blank()}
            work = within_reach(shown_work(workspace, executor, cell, rivals, folder / code), folder / code)
            head["cell_version"] = version = _version(code, cell, runs[key.run].states[key])
            ticks: list[list[object]] = [
                [code, expert, mode.name, mode.definition, None, _MET, version] for mode in modes[key.run]
            ]
            if code in asked or cell.pass_fail or (rubric and rubric.pass_fail):
                question = rubric.question if rubric else None
                rows.append(_verdict_row(head | work, question or ("correct" if cell.pass_fail else None), ticks))
                continue
            scores = _scores(cell, runs[key.run].run, rubric)
            ticks[:0] = [[*tick, version] for tick in _ticks(cell, rubric, code, expert)]
            rules = Blank(choices=tuple(_named_rules(rubric)) if rubric else (), strict=False)
            rows.append(_SheetRow(head | work | _REMARKS | {"rules": rules}, scores, ticks, rubric))
    pages: dict[str, SheetPage] = {_("Scores"): _scores_page(rows)}
    if ticks := [tick for row in rows for tick in row.ticks]:
        pages[_("Conditions")] = SheetPage(TICK_COLUMNS, ticks, 1)
    guide = list(_guide(rows))
    pages[_("Guide")] = SheetPage([SheetColumn(_("About"), 26), SheetColumn(_("What to do"), 120)], guide)
    write_whole(path, sheet_bytes(pages))
    return folder if folder.exists() else None


def _verdict_row(shown: dict[str, object], question: str | None, ticks: list[list[object]]) -> _SheetRow:
    quotes = Blank(_("Copy here what the answer invents, one passage to a line."), strict=False)
    shown = shown | _REMARKS | {"passages": quotes if question == "faithful" else None}
    return _SheetRow(shown, {translated(_("verdict")): _VERDICTS[question]}, ticks, None)


def _version(code: str, cell: SourceCell, stored: CellState) -> str:
    """The card and the output that the row shows, to which the import ties its score."""
    gold = cell.gold.gold_sha256 if stored.gold_sha256 and isinstance(cell.gold, GoldCard) and cell.output else None
    output = cell.output.sha256 if stored.output_sha256 and cell.output else None
    return f"{code}:{gold or stored.gold_sha256 or ''}:{output or stored.output_sha256 or ''}"


def _scores_page(rows: list[_SheetRow]) -> SheetPage:
    titles = list(dict.fromkeys(title for row in rows for title in row.scores))
    upright = len(titles) > 1
    rest = [
        name for name in COLUMNS if name not in _HEAD and (name in _ALWAYS or any(row.shown.get(name) for row in rows))
    ]
    columns = [
        *map(COLUMNS.__getitem__, _HEAD),
        *(SheetColumn(title, 7 if upright else 12, upright) for title in titles),
    ]
    table = [[*map(row.shown.get, _HEAD), *map(row.scores.get, titles), *map(row.shown.get, rest)] for row in rows]
    return SheetPage([*columns, *map(COLUMNS.__getitem__, rest)], table, min(len(columns), 10))


def within_reach(work: dict[str, str], folder: Path) -> dict[str, object]:
    """Text that no row is high enough for goes into a file too, and paths become links."""
    files = work.get("files", "").splitlines()
    for name, text in work.items():
        if lines_of(text, COLUMNS[name].width) > MOST_LINES:
            folder.mkdir(parents=True, exist_ok=True)
            path = folder / f"{translated(COLUMNS[name].title)}.txt"
            path.write_text(text, "utf-8-sig", "replace")
            files.append(beside_sheet(path, folder.parent))
    shown: dict[str, object] = dict(work)
    for name, paths in (("files", files), ("inputs", work.get("inputs", "").splitlines())):
        real = [path for path in paths if (folder.parent.parent / path).is_file()]
        target = real[0] if len(real) == 1 else posixpath.commonpath(real) if real else ""
        shown[name] = Link("\n".join(paths), quote(target)) if target else "\n".join(paths)
    return shown


def _scores(cell: SourceCell, run: RunInfo, rubric: Rubric | None) -> dict[str, Blank]:
    if rubric and rubric.itemized and isinstance(cell.gold, GoldCard) and cell.gold.all_conditions:
        return {}
    parts = rubric.components.items() if rubric else ()
    spans = {name: (part.low, part.high) for name, part in parts} or dict.fromkeys(run.criteria or ["total"], run.scale)
    return {_title(name, span): _number(span, len(spans) > 1) for name, span in spans.items()}


def _title(name: str, span: tuple[float, float] | None) -> str:
    # A criterion of the user's own keeps its name, even where the catalogue has that word.
    label = translated(_("total")) if name == "total" else looked_up(name) if name in COMPONENTS else name
    return translated(_("{name} ({low} to {high})", name=label, **_ends(span))) if span else label


def _ends(span: tuple[float, float]) -> dict[str, str]:
    return {"low": f"{span[0]:g}", "high": f"{span[1]:g}"}


def _number(span: tuple[float, float] | None, optional: bool) -> Blank:
    if not span:
        return Blank()
    if optional:
        return Blank(_("Give a number from {low} to {high}, or N/A.", **_ends(span)), span, NOT_APPLICABLE)
    return Blank(_("Give a number from {low} to {high}.", **_ends(span)), span)


def _named_rules(rubric: Rubric) -> dict[str, float]:
    """Each rule that an expert may name, as the sheet spells it, with the most that it leaves."""
    limits = {rule: 0.0 for rule in expert_zeros(rubric) if rule not in FORMAT_ZEROS} | rubric.caps
    return {rule if current_language() == "en" else _spelling(rule): limit for rule, limit in limits.items()}


def _spelling(rule: str) -> str:
    label = translated(rule_label(rule))
    return label if rules_of(label) == [rule] else rule


def _ticks(cell: SourceCell, rubric: Rubric | None, code: str, expert: str | None) -> Iterator[list[object]]:
    if rubric and isinstance(cell.gold, GoldCard):
        for key, text in cell.gold.all_conditions.items():
            yield [code, expert, key, text, cell.gold.condition_points[key] if rubric.itemized else None, _MET]


def _guide(rows: list[_SheetRow]) -> Iterator[Sequence[object]]:
    is_needed = {"N/A": any(len(row.scores) > 1 for row in rows), "Conditions": any(row.ticks for row in rows)}
    yield from ([topic, advice] for topic, advice in _ADVICE.items() if is_needed.get(topic, True))
    for rubric in {row.rubric.sha256: row.rubric for row in rows if row.rubric}.values():
        limits = listed((f"{name} ({limit:g})" for name, limit in _named_rules(rubric).items()), 30)
        yield [
            _("Grave faults"),
            _("Name any under “rules”. Each leaves at most the score in brackets: {rules}.", rules=limits),
        ]
        for name, part in rubric.components.items() if not rubric.itemized else ():
            anchors = (f"{points:g}: {looked_up(text)}" for points, text in part.anchors.items())
            yield [looked_up(name), joined("\n", [looked_up(part.description), *anchors])]
