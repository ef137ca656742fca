"""Changes of inputs that make an honest formula move. They are seeded, so a verdict is the same every time."""

import math
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

from judge.readers.workbooks.addresses import Address
from judge.readers.workbooks.contents import Contents, ErrorValue, Value
from judge.readers.workbooks.formula_engines import InputChange
from judge.readers.workbooks.inputs import by_column
from judge.readers.workbooks.values import is_date

_MOST_COLUMNS = 12
_MOST_LITERALS = 8


class InputProbe(NamedTuple):
    change: InputChange
    harsh: bool  # inputs are blanked, zeroed or spoiled, which also moves a constant behind `IF(D2>0, …)`


class Probes:
    def __init__(self, contents: Contents) -> None:
        self.contents = contents

    def raising(self, inputs: Iterable[Address]) -> InputProbe:
        """Every amount grows by 10 to 40%, each by its own share, so that ratios and differences move too."""
        random = Random(0)
        probe = self._mapped(self._amounts(sorted(inputs)), lambda value: _raised(value, random))
        return InputProbe(InputChange(probe.change.cells, shared=True), harsh=False)

    def few_for(self, inputs: list[Address]) -> list[InputProbe]:
        """Only each column of amounts far up and far down, for a workbook too large to try everything on."""
        columns = [amounts for cells in by_column(inputs).values() if (amounts := self._amounts(cells))]
        factors = [(cells, factor) for cells in columns[:_MOST_COLUMNS] for factor in (1000, 0.001)]
        return [self._mapped(cells, lambda value, by=factor: value * by) for cells, factor in factors]

    def all_for(self, inputs: list[Address], literals: Iterable[float | str]) -> Iterator[InputProbe]:
        """The mild ones first. `literals` are those in the formulas, which inputs may be compared with."""
        probes = (*self._mild(inputs), *self._harsh(inputs, literals))
        return (probe for probe in probes if probe.change.cells)

    def _mild(self, inputs: list[Address]) -> Iterator[InputProbe]:
        random = Random(1)
        columns = sorted(by_column(inputs).values(), key=lambda cells: -len(self._amounts(cells)))[:_MOST_COLUMNS]
        amounts = self._amounts(inputs)
        # One column at a time, since changing the keys too would leave nothing for SUMIFS to find.
        for cells in columns:
            yield self._mapped(self._amounts(cells), lambda value: _raised(value, random))
        for cells in columns:
            for factor in (1000, 0.001):
                yield self._mapped(self._amounts(cells), lambda value, by=factor: value * by)
            yield self._mapped(self._amounts(cells), lambda value: value * 10 ** random.uniform(-2, 2))
            yield self._mapped(self._dates(cells), lambda value: value + random.choice((3, 17, 45, 400)))
            yield self._mapped(self._of_type(cells, str), lambda value: f"{value}{random.randrange(1000)}")
            for _ in range(2):
                places = self._amounts(cells)
                shuffled = map(self.contents.stored, random.sample(places, len(places)))
                yield InputProbe(InputChange(dict(zip(places, shuffled, strict=True))), harsh=False)
            values = [self.contents.stored(cell) for cell in cells]
            if len(set(values)) > 1:
                yield InputProbe(InputChange(dict(zip(cells, values[1:] + values[:1], strict=True))), harsh=False)
        for _ in range(3):
            yield self._mapped(amounts, lambda value: value * 10 ** random.uniform(-3, 3))
        yield self._mapped(self._of_type(inputs, bool), lambda value: not value)

    def _harsh(self, inputs: list[Address], literals: Iterable[float | str]) -> Iterator[InputProbe]:
        random = Random(2)
        numbers, texts = self._of_type(inputs, float), self._of_type(inputs, str)
        rows = sorted({(cell.sheet, cell.row) for cell in inputs})
        for share in (0.25, 0.5, 0.75):
            blanked = set(random.sample(rows, math.ceil(len(rows) * share)))
            yield _filled([cell for cell in inputs if (cell.sheet, cell.row) in blanked], None)
        twins = {cell: self.contents.stored(cells[-1]) for cells in by_column(inputs).values() for cell in cells}
        yield InputProbe(InputChange(twins), harsh=True)
        yield InputProbe(self._mapped(numbers, lambda value: -value).change, harsh=True)
        yield from (_filled(numbers, value) for value in (0.0, None, "n/a", ErrorValue("#N/A")))
        yield from (_filled(texts, None), _filled(inputs, None))
        for literal in sorted(literals, key=lambda each: (isinstance(each, float), str(each)))[:_MOST_LITERALS]:
            yield _filled(numbers, literal) if isinstance(literal, float) else _filled(texts, literal.strip("*=<>"))

    def _mapped(self, cells: list[Address], function: Callable[..., Value]) -> InputProbe:
        return InputProbe(InputChange({cell: function(self.contents.stored(cell)) for cell in cells}), harsh=False)

    def _of_type(self, cells: list[Address], kind: type) -> list[Address]:
        return [cell for cell in cells if isinstance(self.contents.stored(cell), kind)]

    def _dates(self, cells: list[Address]) -> list[Address]:
        return [cell for cell in self._of_type(cells, float) if is_date(self.contents.entry(cell))]

    def _amounts(self, cells: list[Address]) -> list[Address]:
        return [cell for cell in self._of_type(cells, float) if not is_date(self.contents.entry(cell))]


def _raised(value: float, random: Random) -> float:
    grown = value * random.uniform(1.1, 1.4) or 1.0
    return math.copysign(math.ceil(abs(grown)), grown) if value.is_integer() and abs(grown) < 1e15 else grown


def _filled(cells: list[Address], value: Value) -> InputProbe:
    return InputProbe(InputChange(dict.fromkeys(cells, value)), harsh=True)
