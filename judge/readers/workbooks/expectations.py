"""Finding the cell that computes an expected value, and following that cell through the scenarios."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from judge.messages import _, joined
from judge.readers.workbooks.addresses import Address
from judge.readers.workbooks.calculation import agreed
from judge.readers.workbooks.contents import ErrorValue, Sheet, Value
from judge.readers.workbooks.faults import inherited_fault
from judge.readers.workbooks.formula_engines import UNCHANGED, FormulaEngine, InputChange
from judge.readers.workbooks.liveness import Liveness, LivenessResult
from judge.readers.workbooks.lookups import unsorted_lookup
from judge.readers.workbooks.shapes import gives_wording
from judge.readers.workbooks.targets import Closeness, TargetValue
from judge.readers.workbooks.values import brief, same

_MOST_CANDIDATES = 100
_RESIZING = frozenset({"FILTER", "UNIQUE", "SEQUENCE", "TAKE", "DROP", "TOCOL", "TOROW"})


class Trial(NamedTuple):
    """One scenario's demand on one expected value."""

    change: InputChange
    target: TargetValue


class Outcome(NamedTuple):
    value: LivenessResult
    trials: list[LivenessResult]
    is_dead: bool = False  # it fails only because the right figure is typed in or follows no input
    proved: bool = True


class _Candidate(NamedTuple):
    cell: Address
    value: Value
    match: Closeness
    engines: list[FormulaEngine]


class Search:
    """One expected value on one sheet. The product chose the layout, so any visible formula there may be the one."""

    def __init__(self, liveness: Liveness, sheet: Sheet, target: TargetValue, trials: Sequence[Trial]) -> None:
        self.liveness = liveness
        self.calculation = liveness.calculation
        self.sheet = sheet
        self.target = target
        self.trials = trials

    def outcome(self) -> Outcome:
        if not self.sheet.formulas:
            typed = self._typed_in()
            detail = typed or _("{sheet} has no formulas", sheet=self.sheet.name)
            return self._alike(LivenessResult("fail", detail))._replace(is_dead=bool(typed))
        for panel in self.calculation.panels():
            outcome = self._before(panel)
            if all(ruling.status != "open" for ruling in (outcome.value, *outcome.trials)):
                break
        return outcome

    def _before(self, panel: list[FormulaEngine]) -> Outcome:
        candidates = self._candidates(panel)
        doubts: list[LivenessResult] = []
        dead: list[LivenessResult] = []
        for candidate in candidates[:_MOST_CANDIDATES]:
            ruling = self._rule(candidate, panel)
            if ruling.status == "pass":
                return Outcome(ruling, [self._trial(trial, candidate, candidates, panel) for trial in self.trials])
            (dead if ruling.status == "fail" else doubts).append(ruling)
        if len(candidates) > _MOST_CANDIDATES:
            doubts.append(
                LivenessResult(
                    "unknown",
                    _(
                        "{count} cells compute {value}, too many to try them all",
                        count=len(candidates),
                        value=self.target,
                    ),
                )
            )
        typed = dead[0].detail if dead else self._typed_in()
        if cell := self._unsettled(panel, candidates):
            status, advice = self._open(cell, panel)
            doubts.append(
                LivenessResult(
                    status,
                    _(
                        "{found}, but {doubt}",
                        found=typed or _("no formula was seen to compute {value}", value=self.target),
                        doubt=advice,
                    ),
                )
            )
        if doubts:
            return self._alike(min(doubts, key=lambda ruling: ruling.status != "open"))
        if typed:
            return self._alike(LivenessResult("fail", typed))._replace(is_dead=True)
        for cell in filter(lambda each: self.sheet.shows(each.position), self.sheet.formulas):
            if (found := agreed(panel, cell)) and self.target.resembles(found.value):
                if self.liveness.on_paper(cell, found.value):
                    continue
                detail = _(
                    "no formula on {sheet} computes {value}; {cell} computes {found}, which differs only in sign, "
                    "scale or rounding",
                    sheet=self.sheet.name,
                    value=self.target,
                    cell=self.liveness.quoted(cell),
                    found=brief(found.value),
                )
                # A shortfall of 100 and a balance of -100 are one result, so the sign alone is for a reader to judge.
                opposite = -found.value if isinstance(found.value, float) else None
                if self.target.match(opposite, self.sheet.cells[cell.position]):
                    return self._alike(LivenessResult("unknown", detail))
                return self._alike(LivenessResult("fail", detail))._replace(proved=False)
        return self._alike(LivenessResult("fail", self._nearest(panel)))

    def _alike(self, ruling: LivenessResult) -> Outcome:
        """With no live cell, the scenarios fare as the value does."""
        return Outcome(ruling, [ruling] * len(self.trials))

    def _candidates(self, panel: list[FormulaEngine]) -> list[_Candidate]:
        """The cells that compute the value, first those that meet most scenarios."""
        found = []
        for cell in self.sheet.formulas:
            matches = [self._match(self.target, engine, cell) for engine in panel]
            if best := max(matches):
                engines = [engine for engine, match in zip(panel, matches, strict=True) if match == best]
                found.append(_Candidate(cell, engines[0].value(cell), best, engines))
        for engine in panel if found else ():
            engine.prepare([trial.change for trial in self.trials], [candidate.cell for candidate in found])
        met = {each.cell: sum(self._meets(trial, each) for trial in self.trials) for each in found}
        return sorted(found, key=lambda each: (not self.sheet.shows(each.cell.position), -each.match, -met[each.cell]))

    def _match(
        self, target: TargetValue, engine: FormulaEngine, cell: Address, change: InputChange = UNCHANGED
    ) -> Closeness:
        return target.match(engine.value(cell, change), self.sheet.cells[cell.position])

    def _meets(self, trial: Trial, candidate: _Candidate) -> Closeness:
        return max(self._match(trial.target, engine, candidate.cell, trial.change) for engine in candidate.engines)

    def _rule(self, candidate: _Candidate, panel: list[FormulaEngine]) -> LivenessResult:
        cell, quoted = candidate.cell, self.liveness.quoted(candidate.cell)
        ruling = self.liveness.on_paper(cell, candidate.value)
        if ruling is None and any(self._moves_as_expected(trial, candidate) for trial in self.trials):
            ruling = LivenessResult(
                "pass",
                _(
                    "{cell} computes {value} and moves when the inputs change",
                    cell=quoted,
                    value=brief(candidate.value),
                ),
            )
        ruling = ruling or self.liveness.rule(cell, candidate.value, panel)
        if ruling.status == "open":
            return self._open(cell, panel)
        if ruling.status == "pass" and not self.sheet.shows(cell.position):
            typed = self._typed_in()
            hidden = _("{cell} computes {value} in a hidden row or column", cell=quoted, value=self.target)
            return LivenessResult("fail", joined("; ", [typed, hidden])) if typed else LivenessResult("unknown", hidden)
        dependencies, computed = self.calculation.dependencies, candidate.engines[0].value
        precedents = self.liveness.precedents(cell, candidate.value)
        if ruling.status == "pass" and (lookup := unsorted_lookup(precedents, dependencies, computed)):
            detail = _(
                "{cell} computes {value} here, but {lookup} asks for an approximate match among unsorted keys; "
                "check it in Excel",
                cell=quoted,
                value=self.target,
                lookup=self.liveness.quoted(lookup),
            )
            return LivenessResult("unknown", detail)
        untried = ruling.status == "pass" and not self.trials
        if untried and (pasted := self.liveness.pasted_among(cell, candidate.value)):
            return LivenessResult(
                "unknown",
                _(
                    "{cell} takes only labels from the inputs; its figures are typed: {pasted}",
                    cell=quoted,
                    pasted=pasted,
                ),
            )
        if ruling.status == "pass" and candidate.match is Closeness.PERHAPS:
            return LivenessResult(
                "unknown",
                _(
                    "{cell} computes {found}; see whether that means {value}",
                    cell=quoted,
                    found=brief(candidate.value),
                    value=self.target,
                ),
            )
        return ruling

    def _moves_as_expected(self, trial: Trial, candidate: _Candidate) -> bool:
        differs = not trial.target.match(candidate.value, self.sheet.cells[candidate.cell.position])
        return differs and self._meets(trial, candidate) is Closeness.YES

    def _trial(
        self, trial: Trial, chosen: _Candidate, candidates: list[_Candidate], panel: list[FormulaEngine]
    ) -> LivenessResult:
        cell, quoted = chosen.cell, self.liveness.quoted(chosen.cell)
        if (match := self._meets(trial, chosen)) is Closeness.YES:
            return LivenessResult("pass", _("{cell} then computes {value}", cell=quoted, value=trial.target))
        # The cell that the product meant may be one that the engines cannot compute.
        rivals = (each.cell for each in candidates if not agreed(panel, each.cell, trial.change))
        rivals = (each for each in islice(rivals, _MOST_CANDIDATES) if not self.liveness.on_paper(each))
        agreement = agreed(panel, cell, trial.change)
        if doubtful := next(rivals, None) or self._unsettled(panel, candidates):
            return self._open(doubtful, panel, trial.change)
        if agreement is None:
            return self._open(cell, panel, trial.change)
        detail = _(
            "{cell} then computes {found}, not {value} ({engines})",
            cell=quoted,
            found=brief(agreement.value),
            value=trial.target,
            engines=agreement.engines,
        )
        if self._spills(cell):
            return LivenessResult(
                "unknown",
                _("{found}, but it reads an array whose size Excel would change; check it there", found=detail),
            )
        return LivenessResult("unknown" if match else "fail", detail)

    def _spills(self, cell: Address) -> bool:
        found = self.calculation.dependencies.precedents(cell)
        return bool(found.functions & _RESIZING) and any(map(self.calculation.contents.in_array, found.formulas))

    def _unsettled(self, panel: list[FormulaEngine], candidates: list[_Candidate]) -> Address | None:
        """A cell that may yet compute the value from the inputs, for all that these engines know."""
        known = {candidate.cell for candidate in candidates}
        cells = (cell for cell in self.sheet.formulas if cell not in known and not self._is_settled(cell, panel))
        for count, cell in enumerate(cells):
            if len(panel) < 2 or count >= _MOST_CANDIDATES or not self._is_ruled_out(cell, panel):
                return cell
        return None

    def _is_ruled_out(self, cell: Address, panel: list[FormulaEngine]) -> bool:
        """Whatever it computes, it is dead or broken, or out of the reach of a scenario that moves the value."""
        if self.liveness.on_paper(cell) or inherited_fault(self.calculation, cell, panel):
            return True
        found = self.calculation.dependencies.precedents(cell)
        entry, read = self.sheet.cells[cell.position], {*found.constants, *found.formulas}
        moving = (trial.change.cells for trial in self.trials if not trial.target.match(self.target.number, entry))
        # An empty cell is among no precedents, though a formula may read it.
        filled = (cells for cells in moving if cells and all(map(self.calculation.contents.entry, cells)))
        return self.target.number is not None and not found.opaque and any(map(read.isdisjoint, filled))

    def _is_settled(self, cell: Address, panel: list[FormulaEngine]) -> bool:
        if agreed(panel, cell):
            return True
        # A caption is no number, however each engine spells it. The text of an IFERROR may be our own failure, though.
        shape = self.calculation.dependencies.formula(cell).shape
        captions = sum(isinstance(value := engine.value(cell), str) and len(value) > 3 for engine in panel)
        is_caption = captions > 1 and not shape.functions & {"IFERROR", "IFNA", "ISERROR", "IF"}
        return self.target.number is not None and (is_caption or bool(shape.tree and gives_wording(shape.tree)))

    def _open(self, cell: Address, panel: list[FormulaEngine], change: InputChange = UNCHANGED) -> LivenessResult:
        hopeless = len(panel) > 1 and cell in self.calculation.unknowable
        return LivenessResult("unknown" if hopeless else "open", self.calculation.advice(cell, panel, change))

    def _typed_in(self) -> str | None:
        for position, value in self.sheet.constants():
            if self.sheet.shows(position) and self.target.match(value, self.sheet.cells[position]) is Closeness.YES:
                return _(
                    "{cell} holds {value} as a typed constant, not a formula",
                    cell=Address(self.sheet.name, *position),
                    value=brief(value),
                )
        return None

    def _nearest(self, panel: list[FormulaEngine]) -> str:
        detail = _("no formula on {sheet} computes {value}", sheet=self.sheet.name, value=self.target)
        values = [(cell, found) for cell in self.sheet.formulas if (found := agreed(panel, cell))]
        for cell, (value, engines) in values:
            entry = self.sheet.cells[cell.position]
            if self.target.match(entry.stored, entry) is Closeness.YES and not same(entry.stored, value):
                return _(
                    "{absent}; {cell} has it cached, but computes {found} ({engines})",
                    absent=detail,
                    cell=self.liveness.quoted(cell),
                    found=brief(value),
                    engines=engines,
                )
        number = self.target.number
        numbers = [(abs(abs(v.value) - abs(number or 0)), cell, v) for cell, v in values if isinstance(v.value, float)]
        errors = [
            _("{cell} is {error}", cell=cell, error=found.value)
            for cell, found in values
            if isinstance(found.value, ErrorValue)
        ]
        if number is not None and numbers:
            _distance, cell, (value, engines) = min(numbers, key=lambda item: item[:2])
            detail = _(
                "{absent}; the nearest is {found} in {cell} ({engines})",
                absent=detail,
                found=brief(value),
                cell=self.liveness.quoted(cell),
                engines=engines,
            )
        return joined("; ", [detail, *errors[:1]])
