"""Formula engines: each computes cells, and knows the formulas on which it is unreliable."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.errors import Unreadable
from judge.messages import _
from judge.readers.engines import ask_engine
from judge.readers.office.conversion import convert
from judge.readers.workbooks.addresses import Address
from judge.readers.workbooks.contents import ErrorValue, Value
from judge.readers.workbooks.dependencies import Dependencies
from judge.readers.workbooks.engine_copy import HELPERS, BareCopy
from judge.readers.workbooks.reading import read_contents
from judge.readers.workbooks.shapes import known_functions

LIBREOFFICE_SECONDS = 60.0
NAME_ERROR = ErrorValue("#NAME?")
NO_ANSWER = ErrorValue("#N/IMPL!")
_OWN_LIMITS = frozenset(map(ErrorValue, ("#N/IMPL!", "#ERROR!", "#SPILL!", "#CALC!", "#CANCELLED!")))


@dataclass(frozen=True, eq=False)
class InputChange:
    """Constants to put into some cells. Results are remembered by its identity."""

    cells: Mapping[Address, Value] = field(default_factory=dict)
    shared: bool = False  # many cells will be asked about, so all are read at once


UNCHANGED = InputChange(shared=True)


class FormulaEngine(ABC):
    name: str
    slow = False  # starting it costs seconds, so it is asked about many changes at once

    def __init__(self, dependencies: Dependencies) -> None:
        self.dependencies = dependencies
        self.contents = dependencies.contents
        self.failure: str | None = None
        self._known: dict[InputChange, dict[Address, Value]] = {}

    def value(self, cell: Address, change: InputChange = UNCHANGED) -> Value:
        """What a formula computes, or NO_ANSWER."""
        if cell not in self._known.get(change, ()):
            self.prepare([change], self.contents.formulas if change.shared else [cell])
        return self._known.get(change, {}).get(cell, NO_ANSWER)

    def prepare(self, changes: Iterable[InputChange], cells: Sequence[Address]) -> None:
        """Compute these cells under each change in one go."""
        if self.failure is None:
            wanted = [each for each in changes if not all(map(self._known.get(each, {}).__contains__, cells))]
            try:
                for change, values in zip(wanted, self._compute(wanted, cells) if wanted else (), strict=True):
                    self._known.setdefault(change, {}).update(values)
            except Unreadable as error:
                self.failure = _("{engine} failed on this workbook ({error})", engine=self.name, error=error)

    def is_reliable(self, cell: Address, change: InputChange = UNCHANGED) -> bool:
        """Nothing that the cell's value comes from is among the things that this engine gets wrong."""
        return self.value(cell, change) not in _OWN_LIMITS and cell not in self._doubted

    @cached_property
    def _doubted(self) -> set[Address]:
        beyond_it = [cell for cell in self.contents.formulas if self.value(cell) in _OWN_LIMITS]
        return self.dependencies.dependents([*beyond_it, *self._blind_spots()])

    @abstractmethod
    def _blind_spots(self) -> Iterable[Address]: ...

    @abstractmethod
    def _compute(self, changes: list[InputChange], cells: Sequence[Address]) -> list[dict[Address, Value]]: ...


class BundledEngine(FormulaEngine):
    """formualizer or IronCalc, which are installed with us."""

    def __init__(
        self, name: str, dependencies: Dependencies, data: bytes, blind_spots: Callable[[], Iterable[Address]]
    ) -> None:
        super().__init__(dependencies)
        self.name = name
        self._data = data
        self._find_blind_spots = blind_spots

    def _blind_spots(self) -> Iterable[Address]:
        return self._find_blind_spots()

    def _compute(self, changes: list[InputChange], cells: Sequence[Address]) -> list[dict[Address, Value]]:
        return [dict(zip(cells, map(_received, self._ask(change, cells)), strict=True)) for change in changes]

    def _ask(self, change: InputChange, cells: Sequence[Address]) -> list[Any]:
        before = {cell: self.contents.entry(cell) for cell in change.cells}
        undo = [(tuple(cell), _sent(entry.stored if entry else None)) for cell, entry in before.items()]
        return ask_engine(
            {
                "engine": self.name,
                "data": self._data,
                "changes": [(tuple(cell), _sent(value)) for cell, value in change.cells.items()],
                "undo": None if any(entry and entry.formula for entry in before.values()) else undo,
                "cells": list(map(tuple, cells)),
            }
        )


class LibreOffice(FormulaEngine):
    """It gets a bare copy for each change. `expected` are the changes worth computing along with the first."""

    name = "LibreOffice"
    slow = True

    def __init__(
        self, dependencies: Dependencies, expected: list[InputChange], blind_spots: Callable[[], Iterable[Address]]
    ) -> None:
        super().__init__(dependencies)
        self._expected = expected
        self._find_blind_spots = blind_spots
        self._lacking: set[str] = set()
        self._copy = BareCopy(dependencies, unroll=False)
        # IFERROR can hide that a function is absent from this version, so each is also called alone.
        self._functions = sorted({name for cell in self.contents.formulas for name in self._functions_in(cell)})
        self._copy.helpers.cells = {(row, 1): f"{name}(1)" for row, name in enumerate(self._functions, 1)}

    def prepare(self, changes: Iterable[InputChange], cells: Sequence[Address]) -> None:
        expected, self._expected = self._expected, []
        super().prepare(dict.fromkeys([*changes, *expected]), cells)

    def _functions_in(self, cell: Address) -> set[str]:
        return self.dependencies.formula(cell).shape.functions

    def _blind_spots(self) -> Iterable[Address]:
        yield from self._find_blind_spots()
        trusted = known_functions().libreoffice.union(known_functions().vetted) - self._lacking
        yield from (cell for cell in self.contents.formulas if not self._functions_in(cell) <= trusted)

    def _compute(self, changes: list[InputChange], cells: Sequence[Address]) -> list[dict[Address, Value]]:
        with tempfile.TemporaryDirectory(prefix="judge-workbook-") as scratch:
            copies = [Path(scratch, f"{number}.xlsx") for number in range(len(changes))]
            for copy, change in zip(copies, changes, strict=True):
                copy.write_bytes(self._copy.xlsx(change.cells))
            return [self._read(path) for path in convert(copies, "xlsx", Path(scratch, "out"), LIBREOFFICE_SECONDS)]

    def _read(self, path: Path) -> dict[Address, Value]:
        # It shortens long names of sheets, so they are matched by their order.
        sheets = dict(zip([*self.contents.sheets, HELPERS], read_contents(path).sheets.values(), strict=False))
        if HELPERS not in sheets:
            raise Unreadable(_("it lost some sheets"))
        for row, name in enumerate(self._functions, 1):
            if (entry := sheets[HELPERS].cells.get((row, 1))) and entry.stored == NAME_ERROR:
                self._lacking.add(name)
        entries = ((cell, sheets[cell.sheet].cells.get(cell.position)) for cell in self.contents.formulas)
        return {cell: entry.stored if entry else None for cell, entry in entries}


def _sent(value: Value) -> Any:
    return (value.code,) if isinstance(value, ErrorValue) else value


def _received(value: Any) -> Value:
    return ErrorValue(value[0]) if isinstance(value, tuple) else value
