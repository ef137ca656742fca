"""Make a run from a table of answers, or bring one up to date with it."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judge.checks import check_gold
from judge.errors import InputError, listed
from judge.importing.answers.columns import KNOWN_COLUMNS, ColumnMap, find_roles, parse_map
from judge.importing.answers.rows import PlacedRow, rows_of, tell_apart
from judge.importing.answers.stored import StoredRows
from judge.importing.answers.values import name_in
from judge.importing.layouts import find_layout, load_layouts
from judge.importing.problems import Invalid, grouped_problems, refusal_of_rows
from judge.messages import Message, _, joined, message_of, ngettext
from judge.readers import read_tables
from judge.scoring import corpus_of
from judge.text import Table, cell_text, read_json_lines, value_at
from judge.workspace import AnswerRow, InvalidCard, RowChanges, Store, Task, Workspace, digest, store_answers

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".jsonl", ".ndjson", ".json")
_EXPORTS = load_layouts(Path(__file__).with_name("exports.toml"))


@dataclass(frozen=True)
class InvalidAnswer(Invalid):
    task_id: str | None = None


@dataclass
class ImportedAnswers:
    """`columns` gives the columns that were read for each role. `removed` rows left the run; their scores stay.

    `kept` rows stay as they were stored, since the rows that might have replaced them were skipped.
    """

    run: str
    rows: int = 0
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    kept: int = 0
    systems: list[str] = field(default_factory=list)
    columns: ColumnMap = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    invalid: list[InvalidAnswer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def table_path(workspace: Workspace, given: str | Path) -> Path | None:
    """The file, where what was given as a run is a table's path. A run of that very name goes first."""
    if any((base / given).is_dir() for base in (workspace.runs_folder, workspace.root, Path())):
        return None
    path = next((path for path in (Path(given).expanduser(), workspace.root / given) if path.is_file()), None)
    if not path and Path(given).suffix.lower() not in TABLE_SUFFIXES:
        return None
    if workspace.database.exists() and Store(workspace.database).find_run(str(given)):
        return None
    return path or Path(given)


def refuse_loss(run: str, changes: RowChanges) -> None:
    """Stop an import that would void experts' work."""
    if changes.scored:
        cure = _("Nothing was imported. Pass --run NAME to make another run, or --replace to go on.")
        raise InputError(joined(" ", [lost_scores(run, changes), cure]))


def lost_scores(run: str, changes: RowChanges) -> str:
    return ngettext(
        "The table changes or removes {n} row of `{run}` that experts scored; such scores stop counting.",
        "The table changes or removes {n} rows of `{run}` that experts scored; such scores stop counting.",
        changes.scored,
        run=run,
    )


def import_answers(
    workspace: Workspace,
    source: Path | Iterable[Mapping[str, Any]],
    run: str | None = None,
    mapping: Sequence[str] = (),
    rubric: str | None = None,
    *,
    skip_invalid: bool = False,
    all_turns: bool = False,
    approve: Callable[[str, RowChanges], None] | None = refuse_loss,
) -> ImportedAnswers:
    """Store a file's rows, or a list of them, in one transaction. A bad row stops it all, unless `skip_invalid` is set.

    `run` is by default the file's stem. `mapping` holds `ROLE=COLUMN` pairs. `approve` sees what would change in the
    run, and may raise; with None, any row may be replaced.
    """
    own_keys = workspace.plugins.keys
    mapped = parse_map(mapping, own_keys)
    if isinstance(source, Path):
        tables = read_tables(source, [*KNOWN_COLUMNS, *(name for names in mapped.values() for name in names)])
    else:
        tables = [_table_of(source)]
    path = tables[0].path
    result = ImportedAnswers(workspace.run_name(run) if run else path.stem.strip())
    rows = _read(tables, mapped, own_keys, result)
    for each in rows:
        each.row.all_turns = all_turns and bool(each.row.messages)
    if all_turns and not any(each.row.all_turns for each in rows):
        raise InputError(_("--turns all needs conversations; name their column with --map messages=COLUMN."))
    if not rubric and "context" in result.columns and not Store(workspace.database).find_run(result.run):
        result.notes.append(_("Tip: --rubric faithful asks whether the answers keep to their context."))
    earlier = StoredRows(workspace, result.run)
    clashes = {id(each): problem for each, problem in tell_apart(rows, earlier.trials)}
    result.notes += _notes(rows)

    def sound_rows() -> Iterator[AnswerRow]:
        count = 0
        rows.reverse()
        while rows:  # Each row is freed as it is stored.
            each = rows.pop()
            if problem := clashes.get(id(each)) or _gold_problem(workspace, each.row):
                result.invalid.append(
                    InvalidAnswer(each.line, problem, each.sheet, each.row.task_id if each.has_id else None)
                )
            else:
                count += 1
                yield earlier.take(each.row)
        result.invalid = sorted(set(result.invalid), key=lambda row: (row.sheet or "", row.line))
        if result.invalid and not (skip_invalid and count):
            raise InputError(refusal_of_rows(path, result.invalid, bool(count)))
        for row in earlier.left({row.task_id for row in result.invalid}):
            result.kept += 1
            yield row

    def check(changes: RowChanges) -> None:
        if approve:
            approve(result.run, changes)
        if changes.scored:
            result.notes.append(lost_scores(result.run, changes))

    stored = store_answers(workspace, result.run, sound_rows(), rubric, approve=check)
    vars(result).update(vars(stored), rows=stored.rows - result.kept, unchanged=stored.unchanged - result.kept)
    return result


def _table_of(rows: Iterable[Mapping[str, Any]]) -> Table:
    """Rows from Python are read as the JSONL that they would make, so a line is a row's number.

    They are named by their content, so that other rows replace no earlier run.
    """

    if isinstance(rows, Mapping):
        raise InputError("Give a list of rows, each a dict with a prompt and an answer; this is one dict.")
    if hasattr(rows, "to_dicts") or hasattr(rows, "to_dict"):  # A data frame of polars or of pandas.
        frame: Any = rows
        rows = frame.to_dicts() if hasattr(rows, "to_dicts") else frame.to_dict("records")

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        return value.tolist() if hasattr(value, "tolist") else None if str(value) in ("<NA>", "NaT") else str(value)

    text = "\n".join(json.dumps(row, default=plain) for row in rows)
    return read_json_lines(Path(f"rows-{digest(text)[:8]}"), text)


def _read(tables: list[Table], mapped: ColumnMap, own_keys: list[str], result: ImportedAnswers) -> list[PlacedRow]:
    if export := find_layout(tables[0], _EXPORTS):
        tables = [export.rows(table) for table in tables]
    first = tables[0]
    if not first.rows:
        if first.bad_rows:
            raise InputError(
                refusal_of_rows(first.path, [InvalidAnswer(*bad, first.sheet) for bad in first.bad_rows], False)
            )
        raise InputError(_("{name} has no rows; add one for each answer.", name=first.name))
    layout = find_roles(first, mapped, own_keys, export)
    result.columns, result.unused_columns = layout.roles, layout.unused
    needed = set(first.header) - set(layout.unused)
    rows: list[PlacedRow] = []
    is_text = not (first.sheet or first.delimiter)
    for table in tables:
        if not needed <= set(table.header):
            result.notes.append(
                _(
                    "The sheet {sheet} has other columns than {other_sheet}, and was not read.",
                    sheet=repr(table.sheet),
                    other_sheet=repr(first.sheet),
                )
            )
            continue
        result.invalid += [InvalidAnswer(line, problem, table.sheet) for line, problem in table.bad_rows]
        table.rows.reverse()
        while table.rows:
            line, values = table.rows.pop()
            typed = table.typed.get(line, {})
            # An answer that starts with `=` is text, and then so is the right answer beside it.
            if any(cell_text(typed.get(column)).startswith("=") for column in layout.roles.get("answer", ())):
                values = typed
            try:
                rows += rows_of(values, layout.roles, table.sheet, line, is_json=layout.is_json, is_text=is_text)
            except ValueError as error:
                ids = (name_in(value_at(values, column)) for column in layout.roles.get("task_id", ()))
                result.invalid.append(InvalidAnswer(line, message_of(error), table.sheet, next(ids, None) or None))
    spellings: dict[str, str] = {}
    for row in (each.row for each in rows):  # GPT and gpt are one system.
        row.system = spellings.setdefault(unicodedata.normalize("NFKC", row.system).casefold(), row.system)
    sheets: dict[str, str | None] = {}
    if len(tables) > 1 and any(not e.row.system and sheets.setdefault(e.row.task_id, e.sheet) != e.sheet for e in rows):
        result.notes.append(_("The sheets repeat the same tasks, so each sheet was read as a system."))
        for each in rows:
            each.row.system = each.sheet or ""
    return rows


def _gold_problem(workspace: Workspace, row: AnswerRow) -> str | None:
    try:
        card = workspace.plugins.read(row.card())
        if isinstance(card, InvalidCard):
            raise InputError(card.problem)
        if card.rubric:
            workspace.rubric(card.rubric)
    except InputError as error:
        return _without_stop(message_of(error))
    if card.required_files:
        return _("the gold card requires files, which a row cannot deliver; remove `required_files`")
    if card.regex or card.json_schema is not None:
        return next(iter(check_gold(card, Task(row.task_id), corpus_of(workspace))), None)
    return None


def _without_stop(text: str) -> str:
    """A sentence as a clause. It stays translatable where its full stop is a part of its own."""
    if isinstance(text, Message) and list(text.arguments.values())[-1:] == ["."]:
        return joined("", list(text.arguments.values())[:-1])
    return text.removesuffix(".") if text.endswith(".") else text


def _notes(rows: list[PlacedRow]) -> Iterator[str]:
    """What was read in a way that the user may not have meant."""
    if empty := [each.line for each in rows if each.row.answer is not None and not each.row.answer.strip()]:
        yield ngettext(
            "{n} answer is empty and will score 0: line {lines}.",
            "{n} answers are empty and will score 0: line {lines}.",
            len(empty),
            lines=listed(empty, 8),
        )
    for line in grouped_problems((each.line, each.row.error) for each in rows if each.row.error):
        yield _("No score for {problem}.", problem=line)
    if again := [each.line for each in rows if not each.has_trial and each.row.trial > 1]:
        cure = _("If other systems gave them, pass --map system=COLUMN.")
        yield ngettext(
            "{n} row repeats a task, as further trials: line {lines}. {cure}",
            "{n} rows repeat a task, as further trials: line {lines}. {cure}",
            len(again),
            lines=listed(again, 8),
            cure=cure,
        )
    if len({each.row.system for each in rows}) > 1 and len({each.row.task_id for each in rows}) == len(rows):
        prompts = {each.row.prompt for each in rows}
        if len(prompts) < len(rows) and "" not in prompts and not any(each.row.group for each in rows):
            yield _(
                "Each row has an ID of its own, so the systems do not pair up. Pass --map task_id= to pair by prompt."
            )
