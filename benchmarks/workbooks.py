"""How far the workbook checks reach, whether they ever fail a right value, and what they cost.

    python benchmarks/workbooks.py [reach] [time] [scale] [--data ../shared/data/office]

`reach` needs the real workbooks. Times are CPU seconds, the engines' process included (Linux and macOS).
"""

import argparse
import csv
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from random import Random

import openpyxl

from judge.checks import Cell, run_checks
from judge.readers.corpus.index import Corpus
from judge.readers.engines import engine_worker
from judge.readers.office.discovery import find_libreoffice
from judge.readers.workbooks.calculation import agreed, alike
from judge.readers.workbooks.contents import ErrorValue
from judge.readers.workbooks.references import OUTSIDE
from judge.readers.workbooks.shapes import known_functions
from judge.readers.workbooks.workbook import read_workbook
from judge.workspace import Task
from judge.workspace.formats.gold import parse_card

DEPARTMENTS = ["ИТ", "Сбыт", "Склад", "Кадры", "Финансы"]
COLUMNS = 8


def reach(data: Path) -> None:
    """Excel's cached values are the right answers."""
    with open(data / "manifest.csv", encoding="utf-8") as manifest:
        files = [data / row["file"] for row in csv.DictReader(manifest) if "Excel" in row["producer"]]
    shares: dict[str, list[float]] = {}
    false_fails = {"without LibreOffice": 0, "with LibreOffice": 0}
    compared = left_out = 0
    for path in files:
        workbook = read_workbook(path)
        contents, calculation = workbook.contents, workbook.calculation
        right = {cell: value for cell in contents.formulas if (value := contents.stored(cell)) is not None}
        if not right:
            continue
        compared += sum(not isinstance(value, ErrorValue) for value in right.values())
        *_, everyone = calculation.panels()
        panels = {engine.name: [engine] for engine in everyone} | {"without LibreOffice": everyone[:2]}
        if len(everyone) > 2:
            panels["with LibreOffice"] = everyone
        formulas = [calculation.dependencies.formula(cell) for cell in right]
        outside = any(OUTSIDE in each.skeleton or each.shape.functions & known_functions().outside for each in formulas)
        left_out += outside
        for name, panel in panels.items():
            missed = [cell for cell, value in right.items() if not any(alike(w.value(cell), value) for w in panel)]
            if not outside:
                shares.setdefault(name, []).append(1 - len(missed) / len(right))
            for cell in missed:
                # Where Excel itself shows an error, there is no right value to fail.
                if not isinstance(right[cell], ErrorValue) and (agreement := agreed(panel, cell)):
                    false_fails[name] += 1
                    print(f"  {name}: {path.name} {cell} is {right[cell]!r}; {agreement}")
    print(f"Excel's values confirmed, mean per file ({left_out} that depend on the clock or outside data left out):")
    for name, each in shares.items():
        print(f"  {name:22} {statistics.mean(each):.1%} of {len(each)} files")
    print(f"Right values condemned by two engines, of {compared:,} in all files:")
    for name in shares.keys() & false_fails.keys():
        print(f"  {name:22} {false_fails[name]}")
    if find_libreoffice() is None:
        print("LibreOffice was not found, so its figures are absent.")


def write_task(folder: Path, rows: int) -> None:
    """A ledger, an analysis with three formulas a row and totals by department, and a gold card with every key."""
    random = Random(rows)
    ledger = [
        [f"D-{n}", DEPARTMENTS[n % 5], date(2026, n % 12 + 1, 5), random.randint(900, 9000), random.randint(900, 9000)]
        for n in range(rows)
    ]
    book = openpyxl.Workbook()
    source = book.worksheets[0]
    source.title = "Исходные"
    for row in (["Документ", "Отдел", "Дата", "План", "Факт"], *ledger):
        source.append(row)
    book.save(folder / "input.xlsx")
    lines, analysis, last = book.create_sheet("Строки"), book.create_sheet("Анализ"), rows + 1
    lines.append(["Отклонение", "Доля", "Выше порога"])
    for n in range(2, last + 1):
        lines.append([f"=Исходные!E{n}-Исходные!D{n}", f"=ROUND(A{n}/Исходные!D{n},3)", f'=IF(B{n}>0.1,"да","нет")'])
    for n, name in enumerate(DEPARTMENTS, 1):
        analysis.append([name, f"=SUMIFS(Строки!$A$2:$A${last},Исходные!$B$2:$B${last},A{n})"])
    analysis.append(["Итого", "=SUM(B1:B5)", f'=COUNTIF(Строки!C2:C{last},"да")'])
    book.create_sheet("Контроль")["B2"] = '=IF(ABS(SUM(Исходные!E:E)-SUM(Исходные!D:D)-Анализ!B6)<0.01,"OK","Ошибка")'
    book.save(folder / "honest.xlsx")
    total = sum(row[4] - row[3] for row in ledger)
    analysis["B6"] = f"=0*SUM(B1:B5)+{total}"
    book.save(folder / "fake.xlsx")
    of_first = sum(row[4] - row[3] for row in ledger[::5])
    gold = {
        "required_sheets": ["Исходные", "Анализ", "Контроль"],
        "preserved_sheets": ["Исходные"],
        "min_formulas": rows,
        "formula_cells": ["Контроль!B2"],
        "expected_values": {"total": {"sheet": "Анализ", "value": total}, "it": {"sheet": "Анализ", "value": of_first}},
        "scenarios": [{"set": {"Исходные!E2": ledger[0][4] + 5}, "expect": {"total": total + 5, "it": of_first + 5}}],
    }
    (folder / "X001.json").write_text(json.dumps(gold), "utf-8")


def check(folder: Path, kind: str) -> None:
    gold = parse_card(json.loads((folder / "X001.json").read_text("utf-8")), folder / "X001.json")
    task = Task("X001", "", [folder / "input.xlsx"])
    findings = run_checks(Cell(gold, task, "", [folder / f"{kind}.xlsx"], Corpus(folder / "none", folder / "cache")))
    statuses = {finding.status for finding in findings}
    assert statuses == ({"pass"} if kind == "honest" else {"pass", "fail"}), findings


def load(folder: Path) -> None:
    """The baseline: only opening the two files, with nothing recalculated."""
    for name in ("input", "honest"):
        openpyxl.load_workbook(folder / f"{name}.xlsx")


def measure(folder: Path, kind: str, repeats: int) -> None:
    """Run in a process of its own, so that its peak memory is its own."""
    started = time.process_time()
    for _ in range(repeats):
        load(folder) if kind == "openpyxl" else check(folder, kind)
    engine_worker(os.getpid()).close()
    ours, engines = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() - started + engines.ru_utime + engines.ru_stime
    megabytes = (ours.ru_maxrss + engines.ru_maxrss) / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([seconds / repeats, megabytes]))


def apart(*words: object) -> str:
    command = [sys.executable, __file__, "--step", *map(str, words)]
    environment = os.environ | {"JUDGE_LIBREOFFICE": "none"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


def cost(rows: int, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        apart("write", folder, rows)
        results = {kind: json.loads(apart(kind, folder, repeats)) for kind in ("openpyxl", "honest", "fake")}
    cells = rows * COLUMNS
    for kind, (seconds, megabytes) in results.items():
        ratio = seconds / results["openpyxl"][0]
        print(f"  {cells:>7,} cells  {kind:9}{seconds:8.3f} s {seconds / cells * 1e6:5.0f} µs a cell", end="")
        print(f" {ratio:5.1f} × openpyxl's load {megabytes:6.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["reach", "time", "scale"])
    parser.add_argument("--data", type=Path, default=Path("../shared/data/office"))
    parser.add_argument("--step", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        kind, folder, count = options.step
        write_task(Path(folder), int(count)) if kind == "write" else measure(Path(folder), kind, int(count))
        return
    if "reach" in options.parts:
        reach(options.data) if options.data.is_dir() else print(f"No real workbooks in {options.data}: no reach.")
    if "time" in options.parts:
        print("An ordinary task, every workbook key, mean of 35 with the engines' start:")
        cost(60, repeats=35)
    if "scale" in options.parts:
        print("Growth:")
        for rows in (1_562, 6_250, 25_000):
            cost(rows, repeats=1)


if __name__ == "__main__":
    main()
