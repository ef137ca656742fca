"""A workbook's results: live formulas that compute the expected values, now and with other inputs."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

from judge.checks.cell import Cell
from judge.checks.registry import check, failed, passed, unknown
from judge.checks.workbooks import source_of, why_unseen
from judge.messages import _, joined
from judge.readers import (
    Address,
    ErrorValue,
    FormulaEngine,
    InputChange,
    Inputs,
    Liveness,
    LivenessResult,
    Outcome,
    Search,
    TargetValue,
    Trial,
    Value,
    Workbook,
    XlsxFile,
    brief,
    date_serial,
    find_faults,
    labels_of,
    parse_position,
    same_entry,
)
from judge.text import Haystack
from judge.workspace import ExpectedValue, Finding, Scenario, split_address


@check("formula_cells")
def formula_cells(addresses: list[str], cell: Cell) -> Iterator[Finding]:
    """Each cell holds a formula that gives no error and follows the inputs."""
    for address in addresses:
        name, place = split_address(address)
        sheet, reason = cell.workbook.contents.sheet(name), why_unseen(name, cell)
        if reason or not sheet:
            yield failed(address, reason or "")
        else:
            yield _finding(address, _examination(cell).formula_cell(Address(sheet.name, *parse_position(place))))


@check("expected_values")
def expected_values(values: dict[str, ExpectedValue], cell: Cell) -> Iterator[Finding]:
    """Some cell on the sheet computes each value, and follows the inputs. What the work calls it is for a judge."""
    for name, expected in values.items():
        outcome, sheet = _examination(cell).outcomes[name], cell.workbook.contents.sheet(expected.sheet)
        if outcome.value.status != "pass" or not sheet:
            yield _finding(name, outcome.value, outcome)
            continue
        target = TargetValue(expected.value, expected.tolerance, cell.workbook.contents.date1904)
        labels, rival = labels_of(name, target, cell.workbook, sheet)
        yield passed(name, joined("; ", filter(None, [outcome.value.detail, labels])), proved=False)
        if rival:
            yield unknown(name, rival)


@check("scenarios")
def scenarios(each: list[Scenario], cell: Cell) -> Iterator[Finding]:
    """With a scenario's inputs, the cell that computes an expected value computes the scenario's."""
    examination = _examination(cell)
    trials = {name: iter(outcome.trials) for name, outcome in examination.outcomes.items()}
    for number, (scenario, setting) in enumerate(zip(each, examination.settings, strict=True), 1):
        inputs = ", ".join(f"{address} = {value}" for address, value in scenario.set.items())
        for name in scenario.expect:
            status, detail = next(trials[name])
            is_off = status == "fail" and examination.outcomes[name].value.status == "pass"
            if setting.obstacle and (setting.obstacle.status == "fail" or is_off):
                status, detail = setting.obstacle
            result = LivenessResult(status, _("with {inputs}: {result}", inputs=inputs, result=detail))
            yield _finding(f"{name}, scenario {number}", result, examination.outcomes[name])


class _Setting:
    """A scenario's inputs, placed in the delivered workbook. `obstacle` is what stands in the way of that."""

    def __init__(self, scenario: Scenario, inputs: Inputs) -> None:
        self.obstacle: LivenessResult | None = None
        cells = {}
        for address, value in scenario.set.items():
            sheet, place = split_address(address)
            found, sure = inputs.place_of(sheet, *parse_position(place))
            if found is None:
                self.obstacle = LivenessResult("fail", _("the workbook has no sheet {sheet}", sheet=sheet))
                continue
            if not sure:
                self.obstacle = LivenessResult(
                    "unknown",
                    _("{sheet} was rearranged, and we cannot tell where {cell} went", sheet=sheet, cell=place),
                )
            cells[found] = self._typed(value, inputs.contents.stored(found), inputs.contents.date1904)
        self.change = InputChange(cells)

    @staticmethod
    def _typed(value: str | float | bool, old: Value, date1904: bool) -> Value:
        """As Excel takes what is typed: a date or a number is one, except in place of a text."""
        if not isinstance(value, str):
            return value if isinstance(value, bool) else float(value)
        number = date_serial(value, date1904) or (value.strip() and TargetValue(value).number)
        return number if isinstance(number, float) and not isinstance(old, str) else value or None


class _TaskText:
    """The prompt and the inputs other than workbooks. A product has to type their figures in."""

    def __init__(self, cell: Cell) -> None:
        self.cell = proxy(cell)  # An examination must not keep its workbook alive.

    def states(self, number: float) -> bool:
        forms = number, round(number * 100, 9)
        return any(self._haystack.find(int(each) if each.is_integer() else each) for each in forms)

    @cached_property
    def _haystack(self) -> Haystack:
        inputs = self.cell.contents(path for path in self.cell.task.inputs if not XlsxFile.among([path]))
        texts = [self.cell.task.prompt]
        for content in inputs:  # In a CSV file a comma may part two numbers.
            texts += [content.text] if content.native else [content.text, content.text.replace(",", " | ")]
        return Haystack("\n".join(texts))


class _Examination:
    """What the three checks share, so that each recalculation is made once."""

    def __init__(self, cell: Cell) -> None:
        self.gold = cell.gold
        self.contents = cell.workbook.contents
        self.calculation = cell.workbook.calculation
        self.source = source.contents if (source := source_of(cell)) else None
        self.unseen = {name: why_unseen(each.sheet, cell) for name, each in cell.gold.expected_values.items()}
        inputs = Inputs(self.contents, self.source, cell.gold.preserved_sheets)
        self.settings = [_Setting(scenario, inputs) for scenario in cell.gold.scenarios]
        inputs.named = {address for setting in self.settings for address in setting.change.cells}
        self.liveness = Liveness(self.calculation, inputs, _TaskText(cell).states)
        self.calculation.expect(lambda: [self.liveness.first_probe.change, *(each.change for each in self.settings)])

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        return {name: self._outcome(name, expected) for name, expected in self.gold.expected_values.items()}

    def formula_cell(self, address: Address) -> LivenessResult:
        entry = self.contents.entry(address)
        if entry is None or entry.formula is None:
            return LivenessResult(
                "fail",
                _("{cell} holds {value}, not a formula", cell=address, value=brief(entry.stored if entry else None)),
            )
        faults = find_faults(self.calculation, [address])
        for kind, _cell, reason in faults.proved:
            return LivenessResult(
                "fail", _("{cell}: {fault} ({reason})", cell=self.liveness.quoted(address), fault=kind, reason=reason)
            )
        if faults.unsettled:
            return self.liveness.on_paper(address) or LivenessResult(
                "unknown", self.calculation.advice(address, faults.panel)
            )
        for panel in self.calculation.panels():
            values = dict.fromkeys(engine.value(address) for engine in reversed(panel))
            rulings = [self._live(address, value, panel) for value in values if not isinstance(value, ErrorValue)]
            settled = [ruling for ruling in rulings if ruling.status != "open"]
            if settled:
                return min(settled, key=lambda ruling: ruling.status != "pass")
        return LivenessResult("unknown", self.calculation.advice(address, panel))

    def _live(self, address: Address, value: Value, panel: list[FormulaEngine]) -> LivenessResult:
        before = self.source and self.source.sheet(address.sheet)
        is_own = (
            self.source
            and before
            and same_entry(self.source, address._replace(sheet=before.name), self.contents, address)
        )
        if is_own and self.liveness.is_plausible(address, value):
            return LivenessResult(
                "pass",
                _(
                    "{cell} is the input's own formula, and computes {value}",
                    cell=self.liveness.quoted(address),
                    value=brief(value),
                ),
            )
        return self.liveness.rule(address, value, panel)

    def _outcome(self, name: str, expected: ExpectedValue) -> Outcome:
        trials = [
            Trial(setting.change, TargetValue(scenario.expect[name], expected.tolerance, self.contents.date1904))
            for scenario, setting in zip(self.gold.scenarios, self.settings, strict=True)
            if name in scenario.expect
        ]
        sheet = self.contents.sheet(expected.sheet)
        if self.unseen[name] or not sheet:
            ruling = LivenessResult("fail", self.unseen[name] or "")
            return Outcome(ruling, [ruling] * len(trials))
        target = TargetValue(expected.value, expected.tolerance, self.contents.date1904)
        return Search(self.liveness, sheet, target, trials).outcome()


_examinations: WeakKeyDictionary[Workbook, _Examination] = WeakKeyDictionary()


def _examination(cell: Cell) -> _Examination:
    if cell.workbook not in _examinations:
        _examinations[cell.workbook] = _Examination(cell)
    return _examinations[cell.workbook]


def _finding(subject: str, ruling: LivenessResult, outcome: Outcome | None = None) -> Finding:
    if ruling.status != "fail":
        return (passed if ruling.status == "pass" else unknown)(subject, ruling.detail)
    finding = failed(subject, ruling.detail, proved=not outcome or outcome.proved)
    # The right figure typed in is one fault, a missing formula, and no wrong result.
    finding.charged_as = "formula_cells" if outcome and outcome.is_dead else None
    return finding
