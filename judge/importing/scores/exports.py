"""Another tool's export, as exports.toml describes it, becomes a plain table of scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.errors import InputError, listed
from judge.importing.layouts import ExportLayout, find_layout, has_path, load_layouts, with_rows
from judge.importing.problems import grouped_problems
from judge.importing.scores.columns import Role, field_of, holds_scores
from judge.importing.scores.targets import Scale
from judge.importing.scores.values import BadValue, Score, id_of, score_of, text_of
from judge.messages import _
from judge.text import Row, Table, column_key, is_blank, structure_in, value_at

LAYOUTS = load_layouts(Path(__file__).with_name("exports.toml"))
_SPELLINGS = {
    column_key(path): path for each in LAYOUTS for paths in (*each.signs, *each.columns.values()) for path in paths
}
_TOTALS = ("score", "total")
_FIELDS = ("task_id", "system", "prompt", "answer", "rater")


@dataclass
class PlainScores:
    """`mapping` is the user's, with what the export implies. `scale` is the one that its tool always uses."""

    table: Table
    mapping: dict[str, str]
    scale: Scale | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class _Record:
    """What one rater, or all scorers, said of one cell."""

    line: int
    columns: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)  # by the name of a score


def plain_scores(table: Table, role: Role, mapping: Mapping[str, str], criteria: Sequence[str]) -> PlainScores:
    """Each dotted path of `mapping` becomes a column too."""
    if not table.rows and table.bad_rows:
        raise InputError(
            _("{file} has no row that can be read; {why}.", file=table.name, why=grouped_problems(table.bad_rows)[0])
        )
    respelled, paths = _respelled(table), [path for path in mapping.values() if "." in path]
    rows = layout.rows(respelled) if (layout := find_layout(respelled, LAYOUTS)) else table
    # A path that leads somewhere only in the file as it stands says that the user reads it another way.
    if layout and all(has_path(rows, path) or not has_path(table, path) for path in paths):
        return _from_export(rows, layout, role, mapping, criteria)
    if paths := [path for path in paths if path not in table.header and has_path(table, path)]:
        found = (Row(line, values | {path: value_at(values, path) for path in paths}) for line, values in table.rows)
        table = with_rows(table, table.header, found)
    return PlainScores(table, dict(mapping))


def _from_export(
    table: Table, layout: ExportLayout, role: Role, mapping: Mapping[str, str], criteria: Sequence[str]
) -> PlainScores:
    notes = [f"{table.name} was read as an export of {layout.name}."]
    records = _records(_of_role(table, layout, role, notes), layout, mapping.values())
    table = with_rows(table, [], (Row(each.line, each.columns | each.scores | _comment(each)) for each in records))
    offered = list(dict.fromkeys(name for each in records for name in each.scores))
    chosen = [*criteria, *(path for name, path in mapping.items() if path and field_of(name) in (None, *_TOTALS))]
    names = chosen or [name for name in offered if holds_scores(table, name)]
    if not names and "wrapped" not in layout.columns:
        found = f"the values of {listed(offered)} are no numbers or verdicts" if offered else "it has none"
        raise InputError(f"{table.name}: this export of {layout.name} gives no {role}'s scores; {found}.")
    scale = (layout.scale[0], layout.scale[1]) if layout.scale else None
    inside = [name for name in names if scale and name in table.header and _is_within(table, name, scale)]
    if inside and not chosen and (strays := [name for name in names if name not in inside]):
        notes.append(_("{names}: left out for another scale; pass --map score=NAME and --scale.", names=listed(strays)))
    names, plain = inside or names, PlainScores(table, dict(mapping), scale if inside else None, notes)
    if role == "judge" and layout.scorers and not chosen:
        plain.table = with_rows(table, [], _by_judge(records, names))
    elif role == "judge" and layout.scorers and len(chosen) == 1:
        named = (Row(line, values | {"judge": chosen[0].removeprefix("scores.")}) for line, values in table.rows)
        plain.table = with_rows(table, table.header, named)
    elif len(names) == 1 and not chosen:
        plain.mapping["score"] = names[0]
        notes.append(_("Its one score, `{name}`, is the total.", name=names[0]))
    elif names:  # A score among the task's own data is somebody else's.
        plain.mapping = {total: "" for total in _TOTALS if total not in map(field_of, names)} | plain.mapping
    return plain


def _respelled(table: Table) -> Table:
    """With headers as the layouts spell them: `trace_id` and `Trace ID` are `traceId`."""
    names = {header: _SPELLINGS.get(column_key(header), header) for header in table.header}
    if len({*names.values()}) < len(names) or not find_layout(replace(table, header=[*names.values()]), LAYOUTS):
        return table
    rows = (Row(line, {names[header]: value for header, value in values.items()}) for line, values in table.rows)
    return with_rows(table, [*names.values()], rows)


def _first(values: Mapping[str, Any], layout: ExportLayout, part: str) -> Any:
    found = (value_at(values, path) for path in layout.columns.get(part, ()))
    return next((value for value in found if not is_blank(value)), None)


def _of_role(table: Table, layout: ExportLayout, role: Role, notes: list[str]) -> Table:
    """People's scores and models' may share one export."""
    sources = [text_of(_first(row.values, layout, "source")).upper() for row in table.rows]
    if not any(sources):
        return table
    wanted = next((kinds for kinds in layout.sources[role] if set(kinds) & set(sources)), [])
    kept = [row for row, source in zip(table.rows, sources, strict=True) if source in wanted]
    if others := sorted(set(sources) - set(wanted)):
        notes.append(_("Others' scores left out ({names}): {n}.", names=listed(others), n=len(sources) - len(kept)))
    return replace(table, rows=kept)


def _records(table: Table, layout: ExportLayout, mapped: Iterable[str]) -> list[_Record]:
    paths = [path for path in mapped if path and has_path(table, path)]
    records: list[_Record] = []
    by_key: dict[tuple[str, str], _Record] = {}
    for line, values in table.rows:
        key = text_of(_first(values, layout, "record")), text_of(_first(values, layout, "rater"))
        scores = {name: value for name, value in _scores(values, layout) if not is_blank(value)}
        record = by_key.get(key) if key[0] else None
        # Two different scores of one name stay apart, to be refused as any such rows are.
        if not record or any(record.scores.get(name, value) != value for name, value in scores.items()):
            records.append(record := _Record(line, dict(record.columns) if record else {}))
            by_key[key] = record
        record.scores |= scores
        record.columns |= {path: value for path in paths if (value := value_at(values, path)) is not None}
        if not _first(values, layout, "parent"):
            record.columns |= _columns(values, layout)
        if comment := _first(values, layout, "comment"):
            text = "\n".join(map(str, comment)) if isinstance(comment, list) else str(comment)
            record.comments[text_of(_first(values, layout, "name"))] = text
    if "system" in layout.columns and len({text_of(each.columns["system"]) for each in records}) == 1:
        for record in records:  # A lone filter names no system, as in the import of these answers.
            del record.columns["system"]
    return records


def _columns(values: Mapping[str, Any], layout: ExportLayout) -> dict[str, Any]:
    columns = dict(values) if "wrapped" in layout.columns else dict(_first(values, layout, "data") or {})
    columns |= {name: _first(values, layout, name) for name in _FIELDS if name in layout.columns}
    # The tool's own number for a task says nothing of a run's IDs, so it serves only where nothing else does.
    if serial := id_of(_first(values, layout, "serial")):
        is_placed = any(field_of(name) in ("item", "task", "prompt", "messages") for name in columns)
        if "wrapped" in layout.columns and serial.isdigit() and is_placed:
            del columns["id"]
        elif not is_placed:
            columns.setdefault("id", serial)
    return columns


def _scores(values: Mapping[str, Any], layout: ExportLayout) -> Iterator[tuple[str, Any]]:
    if name := text_of(_first(values, layout, "name")):
        label, value = _first(values, layout, "label"), _first(values, layout, "value")
        is_coded = label is None or (_first(values, layout, "config") and not isinstance(_read(label), bool))
        yield name, value if is_coded else label
    if isinstance(scores := structure_in(_first(values, layout, "scores")), dict):
        yield from scores.items()
    if "names" in layout.columns:
        listed_names = structure_in(_first(values, layout, "names"))
        # Older releases do not list them.
        names = listed_names or [name for name, value in values.items() if isinstance(value, float)]
        yield from ((name, values.get(name)) for name in names)
    for name, cell in values.items() if "wrapped" in layout.columns else ():
        if (number := _first(cell, layout, "wrapped")) is not None or isinstance(_read(cell), bool):
            yield name, cell if number is None else number


def _read(value: object) -> Score:
    with suppress(BadValue):
        return score_of(value)
    return None


def _is_within(table: Table, name: str, scale: Scale) -> bool:
    scores = (_read(row.values[name]) for row in table.rows)
    return all(scale[0] <= score <= scale[1] for score in scores if isinstance(score, float))


def _comment(record: _Record) -> dict[str, str]:
    return {"comment": "\n".join(record.comments.values())} if record.comments else {}


def _by_judge(records: Sequence[_Record], names: Sequence[str]) -> Iterator[Row]:
    for record in records:
        for name in (name for name in names if name in record.scores):
            said = {"judge": name, "score": record.scores[name], "comment": record.comments.get(name)}
            yield Row(record.line, record.columns | said)
