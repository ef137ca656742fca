"""Import experts' scores, or another tool's judge, from a file."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from judge.errors import InputError, listed
from judge.importing.one_at_a_time import one_at_a_time
from judge.importing.problems import Invalid, refusal_of_rows
from judge.importing.scores.changes import Entries, ImportChange, Imported
from judge.importing.scores.choosing import ScoreColumns
from judge.importing.scores.columns import KNOWN_HEADERS, Role, find_columns
from judge.importing.scores.entries import BOTH_SCORED_AND_DECLINED, ScoreFileReader
from judge.importing.scores.exports import PlainScores, plain_scores
from judge.importing.scores.scales import settle_scale
from judge.importing.scores.targets import ImportTarget, Scale
from judge.messages import _
from judge.readers import read_table, read_tables
from judge.text import Table
from judge.workspace import CellKey, ExpertEvent, Store, Workspace, import_export, is_export, write_events


@one_at_a_time
def import_score_file(
    pass_on: Callable[[Store, list[tuple[CellKey, str, str]]], list[ExpertEvent]],
    workspace: Workspace,
    path: Path,
    run: str | None = None,
    role: Role = "expert",
    *,
    scale: Scale | Literal["points"] | None = None,
    skip_invalid: bool = False,
    picked: bool = False,
    random: bool = False,
    rater: str | None = None,
    items: Path | None = None,
    mapping: Mapping[str, str] = {},
    criteria: Sequence[str] = (),
) -> Imported:
    """Store the whole file in one transaction. A bad row stops all of it, unless `skip_invalid` is set.

    `pass_on` finds other experts for the cells that the file declines.
    """
    if picked and random:
        raise InputError(_("The cells were either picked by hand or drawn at random; give --picked or --random."))
    store = Store(workspace.database)
    if is_export(path):
        return _restore(store, path, role)
    tables, plain = _score_tables(path, role, mapping, criteria)
    mapping, scale = plain.mapping, scale or plain.scale
    reader = _reader(workspace, store, run, role, None if scale == "points" else scale, rater, mapping, criteria)
    # Held open, the file is loaded once for all the queries.
    with store.reading() if workspace.database.exists() else nullcontext():
        for table in tables:
            reader.read_scores(table)
        by_run: dict[str, Entries] = defaultdict(dict)
        for (key, name), entry in reader.entries.items():
            if entry.is_kept:
                entry.picked, entry.random = bool(entry.picked) if random else picked or entry.picked, random
                by_run[key.run][key, name] = entry
        result = _result(reader, by_run, items)
        result.notes[:0] = plain.notes
        for judge, numbers in reader.unscaled.items() if scale != "points" else ():
            result.notes += settle_scale(numbers, f"{path}, {judge}" if judge else str(path))
        changes = [ImportChange(reader.open_run(name), own, reader, path.name, result) for name, own in by_run.items()]
        refusals = _refusals(reader, result)
        events = pass_on(store, refusals) if refusals else []

    result.invalid.sort(key=lambda row: (row.sheet or "", row.line))
    found = result.added + result.changed + result.unchanged + result.declined
    if result.invalid and not (skip_invalid and found):
        raise InputError(refusal_of_rows(path, result.invalid, bool(found)))
    if not found:
        raise InputError(
            _(
                "{path} has {rows} rows under its header, and no score in them. Fill it in first.",
                path=path,
                rows=reader.rows,
            )
        )
    if (needed := [change for change in changes if change.is_needed]) or events:
        with store.writing() as connection:
            write_events(connection, events)
            for change in needed:
                change.write(connection)
    return result


def preview_scores(
    workspace: Workspace, path: Path, run: str | None = None, role: Role = "expert", mapping: Mapping[str, str] = {}
) -> tuple[Table, ScoreColumns]:
    """The file's first table, and what an import would take each column for. Nothing is stored."""
    (table, *_others), plain = _score_tables(path, role, mapping, ())
    reader = _reader(workspace, Store(workspace.database), run, role, None, None, plain.mapping, ())
    return table, reader.columns_of(table)


def _reader(
    workspace: Workspace,
    store: Store,
    run: str | None,
    role: Role,
    scale: Scale | None,
    rater: str | None,
    mapping: Mapping[str, str],
    criteria: Sequence[str],
) -> ScoreFileReader:
    known = {info.name.casefold(): info.name for info in store.runs()}
    targets: dict[str, ImportTarget] = {}

    def open_run(name: str) -> ImportTarget:
        if name not in targets:
            stored = name if name in known.values() else known.get(name.casefold(), name)
            targets[name] = targets[stored] = targets.get(stored) or ImportTarget(workspace, store, stored, role, scale)
        return targets[name]

    return ScoreFileReader(store, open_run, run and workspace.run_name(run), role, rater, mapping, criteria)


def _refusals(reader: ScoreFileReader, result: Imported) -> list[tuple[CellKey, str, str]]:
    """Each declined cell, with its expert and their reason."""
    refusals = []
    for (key, name), entry in reader.entries.items():
        if entry.declined and entry.has_marks:
            result.invalid.append(Invalid(entry.line, BOTH_SCORED_AND_DECLINED, entry.sheet))
        elif entry.declined:
            refusals.append((key, name, entry.declined))
    if refusals:
        result.declined = len(refusals)
        result.runs = sorted({*result.runs, *(key.run for key, _name, _reason in refusals)})
        result.raters = sorted({*result.raters, *(name for _key, name, _reason in refusals)})
        result.notes.append(
            _(
                "Cells declined: {n}. They wait for other experts in `judge serve`, or in a new sheet: judge sample"
                " {runs} --out FILE.xlsx",
                n=len(refusals),
                runs=" ".join(result.runs),
            )
        )
    return refusals


def _restore(store: Store, path: Path, role: Role) -> Imported:
    """Take in a file that `judge export scores` wrote. It names its own runs and raters."""
    if role != "expert":
        raise InputError(_("{path} holds experts' scores and rulings; import it with --as expert.", path=path))
    tables, added = import_export(store, path)
    scores, rulings = tables["expert_scores"], tables["rulings"]
    runs, raters = [row["name"] for row in tables["runs"]], sorted({row["rater"] for row in scores})
    result = Imported(role, runs, raters, len(scores) + len(rulings), 0, [], added["expert_scores"])
    result.unchanged = len(scores) - result.added
    result.notes.append(
        _("Rulings: {new} added, {old} unchanged.", new=added["rulings"], old=len(rulings) - added["rulings"])
    )
    return result


def _result(reader: ScoreFileReader, by_run: dict[str, Entries], items: Path | None) -> Imported:
    raters = sorted({name for entries in by_run.values() for _key, name in entries})
    result = Imported(reader.role, sorted(by_run), raters, reader.rows, reader.empty_rows, reader.invalid)
    result.criteria = list({name: 0 for entry in reader.entries.values() for name in entry.points if name})
    if reader.ignored_columns:
        result.notes.append(
            _("Columns that were not used: {names}.", names=listed(dict.fromkeys(reader.ignored_columns)))
        )
    if reader.summary_lines:
        result.notes.append(_("Line {names} sums up the table, and was left out.", names=listed(reader.summary_lines)))
    if reader.run and by_run and reader.run.casefold() not in map(str.casefold, by_run):
        result.notes.append(_("The file names its own runs, so nothing went to `{run}`.", run=reader.run))
    if items and (strays := reader.read_items(read_table(items, KNOWN_HEADERS))):
        result.notes.append(_("{strays} rows of {items} match no cell, and were not used.", strays=strays, items=items))
    return result


def _score_tables(
    path: Path, role: Role, mapping: Mapping[str, str], criteria: Sequence[str]
) -> tuple[list[Table], PlainScores]:
    """A workbook may have a sheet for each expert, beside sheets of instructions."""
    tables = read_tables(path, [*KNOWN_HEADERS, *filter(None, mapping.values()), *criteria])
    plain = plain_scores(tables[0], role, mapping, criteria)
    best, mapping = plain.table, plain.mapping
    found = find_columns(best, role, (), mapping).fields.keys()
    fields = (found & {"code"} or found & {"item", "task"} or found & {"prompt", "messages"}) | (found & {"rater"})
    alike = []
    for sheet in tables[1:]:
        try:
            table = plain_scores(sheet, role, mapping, criteria).table
            if fields <= find_columns(table, role, (), mapping).fields.keys():
                alike.append(table)
        except InputError:
            continue
    return [best, *alike], plain
