"""Proving that a formula follows the inputs, by changing them and watching it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from judge.messages import _
from judge.readers.workbooks.addresses import Address
from judge.readers.workbooks.calculation import Calculation, alike
from judge.readers.workbooks.contents import ErrorValue, Value
from judge.readers.workbooks.dependencies import Precedents
from judge.readers.workbooks.formula_engines import NO_ANSWER, FormulaEngine, InputChange
from judge.readers.workbooks.inputs import Inputs, is_label
from judge.readers.workbooks.probes import InputProbe, Probes
from judge.readers.workbooks.shapes import ends_alike
from judge.readers.workbooks.values import brief, is_date, same

_LEAST_MOVE = 1e-3  # of the value: `111+D2/1E9` does not follow D2
_MOST_BROKEN_LINKS = 8
_MOST_SOUGHT = 30
_MANY_INPUTS = 2000
_PASTED_COLUMN = 5  # so many typed figures are data, and no longer a formula's parameters
_COUNTING = ("COUNT", "SUMIF", "SUMPRODUCT", "AVERAGEIF", "MAXIFS", "MINIFS", "FILTER", "MATCH", "FREQUENCY")


class LivenessResult(NamedTuple):
    """`open` is unknown so far: one more engine might settle it."""

    status: Literal["pass", "fail", "unknown", "open"]
    detail: str


class Reaction(IntEnum):
    STILL = 0
    GUARDED = 1  # it jumps to another fixed value when inputs are blanked or spoiled
    SWITCHED = 2  # it jumps to another fixed value when inputs change
    SILENT = 3  # the engine stopped answering
    FOLLOWS = 4


@dataclass
class _Subject:
    cell: Address
    value: Value
    precedents: Precedents
    inputs: list[Address]
    fixed: set[float]  # literals and pasted constants, without their signs
    probes: list[InputProbe] | None = None
    responses: dict[FormulaEngine, Reaction] = field(default_factory=dict)

    @property
    def is_verdict(self) -> bool:
        """It reads as the outcome of a check, which honest inputs may never change: OK, TRUE, 0, 100%."""
        return not isinstance(self.value, float) or round(self.value, 6) in (0, 1)

    @property
    def is_typed(self) -> bool:
        return not self.is_verdict and self.holds(self.value)

    @property
    def counts(self) -> bool:
        return any(name.startswith(_COUNTING) for name in self.precedents.functions)

    def holds(self, value: Value) -> bool:
        return isinstance(value, float) and float(f"{abs(value):.10g}") in self.fixed


class Liveness:
    """`is_stated` tells whether the task's own text gives a number."""

    def __init__(self, calculation: Calculation, inputs: Inputs, is_stated: Callable[[float], bool]) -> None:
        self.calculation = calculation
        self.contents = calculation.contents
        self.inputs = inputs
        self.is_stated = is_stated
        self._probes = Probes(self.contents)
        self._subjects: dict[tuple[Address, Value], _Subject] = {}

    @cached_property
    def first_probe(self) -> InputProbe:
        """One change of the whole workbook, which settles nearly every honest formula."""
        return self._probes.raising(self.inputs.cells)

    def on_paper(self, cell: Address, value: Value = None) -> LivenessResult | None:
        """What the references alone prove: that no input can reach the cell."""
        subject = self._subject(cell, value)
        constants = subject.precedents.constants
        if copy := self.inputs.copy_among(constants):
            return LivenessResult(
                "fail", _("{cell} follows {copy}, and not the inputs themselves", cell=self.quoted(cell), copy=copy)
            )
        if subject.inputs or subject.precedents.opaque:
            return None
        pasted = [each for each in constants if same(self.contents.stored(each), value)]
        if pasted:
            detail = _(
                "{cell} repeats the constant in {source}, so it is a dead value",
                cell=self.quoted(cell),
                source=pasted[0],
            )
            return LivenessResult("fail", detail)
        if not constants:
            return LivenessResult("fail", _("{cell} reads no input, so it is a dead value", cell=self.quoted(cell)))
        numbers = {number for each in constants if isinstance(number := self.contents.stored(each), float)}
        reads = _("{cell} reads only constants such as {source}", cell=self.quoted(cell), source=constants[0])
        if numbers and not self.inputs.source:
            return LivenessResult(
                "unknown",
                _("{reads}, and the task has no input workbook to tell whether those are inputs", reads=reads),
            )
        if numbers and all(map(self.is_stated, sorted(numbers)[:_MOST_SOUGHT])):
            return LivenessResult(
                "unknown",
                _("{reads}, which are not in the input workbook but may come from the task's text", reads=reads),
            )
        return LivenessResult("fail", _("{reads}, which are not among the task's inputs", reads=reads))

    def rule(self, cell: Address, value: Value, panel: Sequence[FormulaEngine]) -> LivenessResult:
        """Whether a cell that computes this value is live, as far as these engines can tell."""
        if ruling := self.on_paper(cell, value):
            return ruling
        subject, quoted = self._subject(cell, value), self.quoted(cell)
        engines = [engine for engine in panel if alike(engine.value(cell), value)]
        # A check of live totals would sit still through every probe, so it gets its own test first.
        if subject.is_verdict and (link := self._broken_link(subject, engines)):
            return LivenessResult(
                "pass",
                _(
                    "{cell} computes {value} and moves when {link}, a live formula, is changed",
                    cell=quoted,
                    value=brief(value),
                    link=link,
                ),
            )
        if any(self._response(subject, engine) is Reaction.FOLLOWS for engine in engines):
            return LivenessResult(
                "pass", _("{cell} computes {value} and moves when the inputs change", cell=quoted, value=brief(value))
            )
        engines = [engine for engine in engines if subject.responses[engine] is not Reaction.SILENT]
        # The typed value may be no more than the fallback of a function that the engines lack.
        plainly_typed = subject.is_typed and not subject.precedents.functions & {"IFERROR", "ISERROR"}
        if len(engines) < 2 or not (plainly_typed or any(engine.is_reliable(cell) for engine in engines)):
            return LivenessResult("open", "")
        response = max(subject.responses[engine] for engine in engines)
        if response is Reaction.SWITCHED or (response is Reaction.GUARDED and not subject.is_typed):
            return LivenessResult(
                "unknown",
                _("{cell} only switches between fixed values; see whether it is a rule or a mask", cell=quoted),
            )
        tree = self.calculation.dependencies.formula(cell).shape.tree
        if subject.is_verdict and subject.counts and not ends_alike(tree):
            return LivenessResult(
                "unknown", _("{cell} reads the inputs, but none of our changes met its condition", cell=quoted)
            )
        if not subject.is_typed and subject.precedents.functions & {"ROWS", "COLUMNS"}:
            return LivenessResult(
                "unknown", _("{cell} measures a range, and we cannot add rows to see it move", cell=quoted)
            )
        names = ", ".join(engine.name for engine in engines)
        return LivenessResult(
            "fail",
            _(
                "{cell} stays at {value} when the inputs change ({engines}): a dead value",
                cell=quoted,
                value=brief(value),
                engines=names,
            ),
        )

    def is_plausible(self, cell: Address, value: Value) -> bool:
        """It reads cells, and its value owes nothing to a pasted number. That proves little by itself."""
        subject = self._subject(cell, value)
        found = subject.precedents
        numbers = any(isinstance(self.contents.stored(each), float) for each in found.constants)
        reads = bool(self.calculation.dependencies.formula(cell).areas)
        return reads and subject.is_verdict and (bool(subject.inputs) or not numbers)

    def quoted(self, cell: Address) -> str:
        entry = self.contents.entry(cell)
        formula = entry.formula or "" if entry else ""
        return f"{cell} (={formula[:100]}{'…' * (len(formula) > 100)})"

    def pasted_among(self, cell: Address, value: Value) -> Address | None:
        """One of the pasted figures that a total sums by live labels, which is all that makes it move."""
        subject = self._subject(cell, value)
        if not self.inputs.source or subject.precedents.opaque or subject.is_verdict or self._amounts(subject.inputs):
            return None
        if any(name.startswith("COUNT") for name in subject.precedents.functions):
            return None
        pasted = self._amounts(subject.precedents.constants)
        if len(pasted) < _PASTED_COLUMN or all(map(self.is_stated, islice(pasted.values(), _MOST_SOUGHT))):
            return None
        return next(iter(pasted))

    def _amounts(self, cells: list[Address]) -> dict[Address, float]:
        stored = ((cell, self.contents.stored(cell)) for cell in cells if not is_date(self.contents.entry(cell)))
        return {cell: value for cell, value in stored if isinstance(value, float)}

    def precedents(self, cell: Address, value: Value) -> Precedents:
        """Those found for the ruling on the cell, without a second walk."""
        return self._subject(cell, value).precedents

    def _subject(self, cell: Address, value: Value) -> _Subject:
        if (cell, value) not in self._subjects:
            found = self.calculation.dependencies.precedents(cell)
            constants = found.constants
            if found.opaque:
                sheets = self.contents.sheets.values()
                constants = [Address(sheet.name, *at) for sheet in sheets for at, _ in sheet.constants()]
            inputs = self.inputs.among(constants, value)
            pasted = map(self.contents.stored, set(constants).difference(inputs))
            fixed = {float(f"{abs(each):.10g}") for each in (*found.literals, *pasted) if isinstance(each, float)}
            self._subjects[cell, value] = _Subject(cell, value, found, inputs, fixed)
        return self._subjects[cell, value]

    def _response(self, subject: _Subject, engine: FormulaEngine) -> Reaction:
        if engine not in subject.responses:
            response, stops = Reaction.STILL, set()
            dated = is_date(self.contents.entry(subject.cell))
            for probe in self._probes_for(subject, engine):
                after = engine.value(subject.cell, probe.change)
                step = _response(subject, after, probe.harsh)
                if step is Reaction.SWITCHED and isinstance(after, float) and after and (dated or is_label(after)):
                    stops.add(after)
                # A mask has one other face. The worst week, picked from a row of typed numbers, has many.
                response = Reaction.FOLLOWS if len(stops) > 1 else max(response, step)
                if response is Reaction.FOLLOWS:
                    break
            subject.responses[engine] = response
        return subject.responses[engine]

    def _probes_for(self, subject: _Subject, engine: FormulaEngine) -> Iterator[InputProbe]:
        # It changes every input, and a result pasted where inputs may stand would pass for one.
        if not subject.is_typed:
            yield self.first_probe
        if subject.probes is None:
            # A count may equal a literal by chance. A large amount hardly does, so less proof is needed.
            is_plain = subject.is_typed and isinstance(subject.value, float) and not is_label(subject.value)
            few = self._probes.few_for(subject.inputs) if is_plain and len(subject.inputs) > _MANY_INPUTS else None
            subject.probes = few or list(self._probes.all_for(subject.inputs, subject.precedents.literals))
        if engine.slow:
            engine.prepare([probe.change for probe in subject.probes], [subject.cell])
        yield from subject.probes

    def _broken_link(self, subject: _Subject, engines: list[FormulaEngine]) -> Address | None:
        """A check that two live totals agree never moves with the inputs. It does when one total is overwritten."""
        for engine in engines:
            cells = (cell for cell in subject.precedents.formulas[1:] if not self.contents.in_array(cell))
            links = ((cell, engine.value(cell)) for cell in cells)
            numbers = islice(((cell, value) for cell, value in links if isinstance(value, float)), _MOST_BROKEN_LINKS)
            changes = [(cell, value, InputChange({cell: abs(value) * 3 + 1000})) for cell, value in numbers]
            if engine.slow:
                engine.prepare([change for _, _, change in changes], [subject.cell])
            for cell, value, change in changes:
                moved = _response(subject, engine.value(subject.cell, change), harsh=False) is Reaction.FOLLOWS
                if moved and not self.on_paper(cell, value):
                    link = self._subject(cell, value)
                    if self._response(link, engine) is Reaction.FOLLOWS:
                        return cell
        return None


def _response(subject: _Subject, after: Value, harsh: bool) -> Reaction:
    before = subject.value
    if after == NO_ANSWER:
        return Reaction.SILENT
    if isinstance(after, ErrorValue) or alike(before, after):
        return Reaction.STILL
    fixed = True
    if isinstance(before, float) and isinstance(after, float):
        if abs(after - before) <= max(abs(before) * _LEAST_MOVE, 1e-6):
            return Reaction.STILL
        fixed = not after or subject.holds(after) or same(before, -after)
    if subject.is_verdict:
        return Reaction.GUARDED if harsh and after in ("", None) else Reaction.FOLLOWS
    if fixed or (harsh and subject.is_typed and not subject.counts):
        return Reaction.GUARDED if harsh else Reaction.SWITCHED
    return Reaction.FOLLOWS
