"""All that experts and leads have given, as a file that another workspace can take in. Each line is a table's row."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from judge.errors import InputError, listed
from judge.text import decode
from judge.workspace.formats.loading import digest
from judge.workspace.formats.results import ExpertScore, Ruling, RunInfo
from judge.workspace.storage.database import SCHEMA, Database, insert, now
from judge.workspace.storage.store import next_id

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

Row = dict[str, Any]
FORMAT, VERSION = "judge-experts", 1
_IN_RUNS = "run IN (SELECT unnest($runs::VARCHAR[]))"
_BOTH_IN_RUNS = "list_has_all($runs::VARCHAR[], [run_a, run_b])"
_VOTED = f"SELECT unnest([gold_sha256_a, gold_sha256_b]) FROM votes WHERE {_BOTH_IN_RUNS}"
_SEEN = f"SELECT body ->> 'gold_sha256' FROM (FROM expert_scores UNION ALL BY NAME FROM rulings) WHERE {_IN_RUNS}"
# Samples say which scores are random, and cards what was edited since.
_TABLES = {
    "runs": "name IN (SELECT unnest($runs::VARCHAR[])) ORDER BY name",
    "cells": _IN_RUNS,
    "expert_scores": f"{_IN_RUNS} ORDER BY id",
    "rulings": f"{_IN_RUNS} ORDER BY id",
    "expert_events": f"{_IN_RUNS} ORDER BY id",
    "carries": _IN_RUNS,
    "votes": f"{_BOTH_IN_RUNS} ORDER BY rowid",
    "ballots": f"{_BOTH_IN_RUNS} ORDER BY rowid",
    "cards": f"sha256 IN ({_SEEN} UNION {_VOTED} UNION SELECT to_sha256 FROM carries WHERE {_IN_RUNS})",
    "samples": f"id IN (SELECT sample FROM sample_cells WHERE {_IN_RUNS}) ORDER BY id",
    "sample_cells": _IN_RUNS,
}
_BODIES: dict[str, type[BaseModel]] = {"runs": RunInfo, "expert_scores": ExpertScore, "rulings": Ruling}
_NUMBERED = ("expert_scores", "rulings", "expert_events")


def export_lines(path: Path, runs: Sequence[str] = ()) -> tuple[list[str], Counter[str]]:
    """The lines of the file, and how many rows of each table they hold. By default, of every run."""
    if not path.exists():
        raise InputError(f"{path} does not exist, so there is nothing to export; pass --workspace DIR.")
    with Database(path).reading() as connection:
        known = [name for (name,) in connection.execute("SELECT name FROM runs ORDER BY name").fetchall()]
        if stray := [run for run in runs if run not in known]:
            raise InputError(f"{path} has no run {listed(stray)}; it has {listed(known)}.")
        lines, counts = [json.dumps({"format": FORMAT, "version": VERSION})], Counter[str]()
        for table in _TABLES:
            for row in _rows(connection, table, runs or known):
                lines.append(json.dumps({"table": table, "row": row}, ensure_ascii=False))
                counts[table] += 1
    lines.append(json.dumps({"rows": counts.total()}))
    return lines, counts


def is_export(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return f'"format":"{FORMAT}"' in "".join(decode(file.read(200)).split())
    except OSError:
        return False


def import_export(database: Database, path: Path) -> tuple[dict[str, list[Row]], Counter[str]]:
    """Add the rows that the workspace lacks, all or none. Gives the file's rows, and a count of the new ones."""
    import duckdb

    tables = _read(path)
    added = Counter[str]()
    try:
        with database.writing() as connection:
            runs = [row["name"] for row in tables["runs"]]
            new = {table: _lacking(connection, table, tables[table], runs) for table in _TABLES}
            old_runs = {row["name"] for row in _rows(connection, "runs", runs)}
            new["runs"] = [row for row in tables["runs"] if row["name"] not in old_runs]
            new["cells"] = [row for row in tables["cells"] if row["run"] not in old_runs]
            kept = {sha256 for (sha256,) in connection.execute("SELECT sha256 FROM cards").fetchall()}
            new["cards"] = [row for row in tables["cards"] if row["sha256"] not in kept]
            new["samples"], new["sample_cells"] = _new_samples(connection, tables)
            for table, rows in new.items():
                insert(connection, table, _numbered(connection, table, rows, runs) if table in _NUMBERED else rows)
                added[table] = len(rows)
            if added.total():
                connection.execute((SCHEMA / "v3" / "earlier_scores.sql").read_text(encoding="utf-8"))
                connection.execute("UPDATE runs SET updated_at = ? WHERE name IN (SELECT unnest(?))", [now(), runs])
    except (KeyError, TypeError, ValueError, duckdb.ConstraintException, duckdb.InvalidInputException) as error:
        raise InputError(f"{path}: a row is damaged ({error}), so nothing was imported; export it again.") from None
    return tables, added


def _rows(connection: "Connection", table: str, runs: Sequence[str]) -> list[Row]:
    found = connection.execute(f"SELECT to_json(t) FROM {table} t WHERE {_TABLES[table]}", {"runs": list(runs)})
    return [json.loads(row) for (row,) in found.fetchall()]


def _read(path: Path) -> dict[str, list[Row]]:
    tables: dict[str, list[Row]] = defaultdict(list)
    record: Row = {}
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else record
            if record.get("version", VERSION) > VERSION:
                raise InputError(f"{path} was exported by a later release; upgrade judge.")
            if line.strip() and (table := record.get("table")):
                if table in _BODIES:
                    _BODIES[table].model_validate(record["row"]["body"])
                tables[table].append(dict(record["row"]))
        except (ValueError, ValidationError, KeyError, TypeError, AttributeError):
            raise InputError(f"{path}, line {number}: damaged, so nothing was imported; export it again.") from None
    if record.get("rows") != sum(map(len, tables.values())):
        raise InputError(f"{path} has lost some of its lines, so nothing was imported; export it again.")
    return tables


def _lacking(connection: "Connection", table: str, rows: list[Row], runs: Sequence[str]) -> list[Row]:
    def identity(row: Row) -> str:
        return digest({name: value for name, value in row.items() if name != "id"})

    is_history = table in (*_NUMBERED, "carries", "votes", "ballots")
    present = set(map(identity, _rows(connection, table, runs))) if is_history else set()
    return [row for row in rows if identity(row) not in present] if present else rows


def _numbered(connection: "Connection", table: str, rows: list[Row], runs: Sequence[str]) -> list[Row]:
    """The highest number counts, so a row that the workspace has since corrected goes in below all the others."""

    def slot(row: Row) -> tuple[object, ...]:
        return row["run"], row["system"], row["task_id"], row["trial"], row.get("rater")

    latest = {slot(row): datetime.fromisoformat(row["created_at"]) for row in _rows(connection, table, runs)}
    ((lowest,),) = connection.execute(f"SELECT least(min(id), 0) FROM {table}").fetchall()
    above, below = next_id(connection, table), lowest - len(rows)
    is_old = (datetime.fromisoformat(row["created_at"]) < latest.get(slot(row), datetime.min) for row in rows)
    return [row | {"id": n + (below if old else above)} for n, (row, old) in enumerate(zip(rows, is_old, strict=True))]


def _new_samples(connection: "Connection", tables: dict[str, list[Row]]) -> tuple[list[Row], list[Row]]:
    """A sample is known by its time and seed, since each workspace numbers its own."""
    known = {
        (time, seed): n for n, time, seed in connection.execute("SELECT id, created_at, seed FROM samples").fetchall()
    }
    samples: list[Row] = []
    numbers, first = {}, next_id(connection, "samples")
    for row in tables["samples"]:
        numbers[row["id"]] = known.get((datetime.fromisoformat(row["created_at"]), row["seed"]), first + len(samples))
        samples += [row | {"id": numbers[row["id"]]}] * (numbers[row["id"]] >= first)
    present = set(connection.execute("SELECT DISTINCT sample, run FROM sample_cells").fetchall())
    cells = (row | {"sample": numbers[row["sample"]]} for row in tables["sample_cells"])
    return samples, [row for row in cells if (row["sample"], row["run"]) not in present]
