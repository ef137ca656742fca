"""Recalculating one workbook. One engine may confirm a value; to condemn one takes two that agree."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from judge.messages import _, joined
from judge.readers.office.discovery import find_libreoffice
from judge.readers.workbooks.addresses import Address
from judge.readers.workbooks.contents import Contents, ErrorValue, Value
from judge.readers.workbooks.dependencies import Dependencies
from judge.readers.workbooks.engine_copy import BareCopy
from judge.readers.workbooks.engine_limits import CIRCULAR, BlindSpots
from judge.readers.workbooks.formula_engines import (
    NO_ANSWER,
    UNCHANGED,
    BundledEngine,
    FormulaEngine,
    InputChange,
    LibreOffice,
)
from judge.readers.workbooks.values import brief, same


class AgreedValue(NamedTuple):
    value: Value
    engines: str


class Result(NamedTuple):
    """A formula's value for showing. `others` are what other engines make of it."""

    value: Value
    others: tuple[Value, ...] = ()
    computed: bool = True


class Calculation:
    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.dependencies = Dependencies(contents)
        self._blind_spots = BlindSpots(self.dependencies, lambda cell: self._bundled[0].value(cell))
        self._expected: Callable[[], list[InputChange]] = list

    def expect(self, changes: Callable[[], list[InputChange]]) -> None:
        """If LibreOffice has to start at all, let it compute these changes in the same go."""
        self._expected = changes

    def panels(self) -> Iterator[list[FormulaEngine]]:
        """Ever more engines, the cheapest first. Stop asking as soon as the question is settled."""
        yield self._bundled[:1]
        yield self._bundled
        if self._libreoffice:
            yield [*self._bundled, self._libreoffice]

    def advice(self, cell: Address, panel: Sequence[FormulaEngine], change: InputChange = UNCHANGED) -> str:
        """Why what this cell computes stays open, and what would settle it."""
        if len(panel) > 1 and cell in self.unknowable:
            return _(
                "{cell} depends on the clock, the locale, Excel's version or data outside the cells; check it in Excel",
                cell=cell,
            )
        said = [
            each.failure or _("{engine} gives {value}", engine=each.name, value=brief(each.value(cell, change)))
            for each in panel
        ]
        cure = _("check it in Excel, or install a newer LibreOffice") if panel[-1].slow else _("install LibreOffice")
        return _("the engines cannot settle {cell} ({said}); {cure}", cell=cell, said=joined(", ", said), cure=cure)

    @cached_property
    def results(self) -> dict[Address, Result]:
        """Every formula's value, as well as it can be had."""
        results = {cell: self._result(cell, self._bundled) for cell in self.contents.formulas}
        open_cells = [cell for cell, result in results.items() if not result.computed and cell not in self.unknowable]
        if open_cells and self._libreoffice:
            results |= {cell: self._result(cell, [*self._bundled, self._libreoffice]) for cell in open_cells}
        return results

    @cached_property
    def unknowable(self) -> set[Address]:
        """The formulas on which no engine is believed, since Excel's own value is not fixed by the cells."""
        return self.dependencies.dependents(self._blind_spots.of_all)

    def _result(self, cell: Address, panel: list[FormulaEngine]) -> Result:
        values = [(engine, engine.value(cell)) for engine in reversed(panel)]
        sound = [value for _, value in values if not isinstance(value, ErrorValue)]
        believed = [value for each, value in values if not isinstance(value, ErrorValue) and each.is_reliable(cell)]
        if believed or (len(sound) > 1 and sound[0] and alike(sound[0], sound[1])):
            first, *rest = believed or sound
            return Result(first, tuple(value for value in rest if not alike(value, first)))
        if (agreement := agreed(panel, cell)) and not sound:
            return Result(agreement.value)
        return Result(sound[0] if sound else NO_ANSWER, tuple(sound[1:]), computed=False)

    @cached_property
    def _copy(self) -> BareCopy:
        return BareCopy(self.dependencies, unroll=True)

    @cached_property
    def _bundled(self) -> list[FormulaEngine]:
        data = self._copy.xlsx()
        spots, rolled = self._blind_spots, self._copy.rolled
        return [
            BundledEngine(
                "formualizer", self.dependencies, data, lambda: [*rolled, *spots.of_bundled, *spots.of_formualizer]
            ),
            BundledEngine("IronCalc", self.dependencies, data, lambda: [*rolled, *spots.of_bundled]),
        ]

    @cached_property
    def _libreoffice(self) -> FormulaEngine | None:
        if find_libreoffice() is None:
            return None
        return LibreOffice(self.dependencies, self._expected(), lambda: self._blind_spots.of_all)


def alike(first: Value, second: Value) -> bool:
    """Two engines say the same. LibreOffice may give 1 for TRUE, and some give 0 for an empty result."""
    if same(first, second):
        return True
    numbers = [float(value or 0) for value in (first, second) if value is None or isinstance(value, float | bool)]
    return len(numbers) == 2 and same(*numbers)


def agreed(panel: Sequence[FormulaEngine], cell: Address, change: InputChange = UNCHANGED) -> AgreedValue | None:
    """The value on which two engines agree, at least one of them believed on this cell."""
    for first, second in combinations(panel, 2):
        values = first.value(cell, change), second.value(cell, change)
        # A circle spreads as whatever error an engine meets first.
        circle = CIRCULAR in values and NO_ANSWER not in values and all(isinstance(v, ErrorValue) for v in values)
        if not (circle or alike(*values)):
            continue
        # Nothing and an error are what any fault ends in, so the bundled engines can meet there by chance.
        telling = second.slow or (values[0] and not isinstance(values[0], ErrorValue))
        if (any if telling else all)(engine.is_reliable(cell, change) for engine in (first, second)):
            return AgreedValue(
                CIRCULAR if circle else values[0], _("{first} and {second}", first=first.name, second=second.name)
            )
    return None
