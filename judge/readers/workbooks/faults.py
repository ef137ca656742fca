"""Error values and circular references."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from judge.messages import _
from judge.readers.workbooks.addresses import Address, name_key
from judge.readers.workbooks.calculation import Calculation, agreed
from judge.readers.workbooks.contents import ErrorValue
from judge.readers.workbooks.engine_limits import CIRCULAR
from judge.readers.workbooks.formula_engines import NAME_ERROR, FormulaEngine
from judge.readers.workbooks.shapes import is_foreign

_MOST_CIRCLES = 200  # each costs a walk through the workbook


class FormulaFault(NamedTuple):
    kind: str  # an error's code, `circular reference` or `unreadable formula`
    cell: Address
    reason: str


class Faults(NamedTuple):
    proved: list[FormulaFault]
    unsettled: list[Address]
    panel: list[FormulaEngine]


def find_faults(calculation: Calculation, cells: Sequence[Address]) -> Faults:
    """The errors among these formulas. One engine's sound value clears a cell."""
    proved = [fault for cell in cells if (fault := _on_paper(calculation, cell))]
    suspects = set(cells).difference(fault.cell for fault in proved)
    unsettled, hopeless = [cell for cell in cells if cell in suspects], []
    panel: list[FormulaEngine] = []
    for panel in calculation.panels() if unsettled else ():
        unsettled = [cell for cell in unsettled if isinstance(panel[-1].value(cell), ErrorValue)]
        if len(panel) > 1:
            found = _confirmed(calculation, unsettled, panel)
            proved += found.values()
            hopeless += [cell for cell in unsettled if cell not in found and cell in calculation.unknowable]
            unsettled = [cell for cell in unsettled if cell not in found and cell not in calculation.unknowable]
        if not unsettled:
            break
    return Faults(proved, unsettled + hopeless, panel)


def inherited_fault(calculation: Calculation, cell: Address, panel: list[FormulaEngine]) -> FormulaFault | None:
    """A fault in the cell or in one that it cannot help reading, which explains why every engine gives an error."""
    if len(panel) < 2 or not all(isinstance(engine.value(cell), ErrorValue) for engine in panel):
        return None
    read = calculation.dependencies.precedents(cell, certain=True).formulas
    faults = (_on_paper(calculation, each) or _misnamed(calculation, each, panel) for each in read)
    return next(filter(None, faults), None)


def _misnamed(calculation: Calculation, cell: Address, panel: list[FormulaEngine]) -> FormulaFault | None:
    """No engine and no list knows the function. With a prefix such as `_xlfn.` it may be newer than they are."""
    written = (entry.formula or "") if (entry := calculation.contents.entry(cell)) else ""
    if any(engine.value(cell) != NAME_ERROR for engine in panel) or "_xl" in written.lower():
        return None
    formula = calculation.dependencies.formula(cell)
    if formula.shape.opaque or formula.shape.functions & {"LET", "LAMBDA"}:
        return None
    own = {key for _scope, key in calculation.contents.names}
    for name in sorted(formula.shape.functions):
        if name_key(name) not in own and is_foreign(name):
            return FormulaFault("#NAME?", cell, _("Excel has no function {name}", name=name))
    return None


def _on_paper(calculation: Calculation, cell: Address) -> FormulaFault | None:
    skeleton, _areas, shape = formula = calculation.dependencies.formula(cell)
    if formula.fails_by_size:
        return FormulaFault("#VALUE!", cell, _("its ranges differ in size"))
    if shape.malformed:
        return FormulaFault(_("unreadable formula"), cell, shape.malformed)
    if not skeleton.isascii() and not shape.functions & {"IFERROR", "LET"}:
        for name in sorted(shape.functions):
            if not name.isascii() and name_key(name) not in {key for _scope, key in calculation.contents.names}:
                return FormulaFault(
                    "#NAME?", cell, _("a file must call functions by their English names, not {name}", name=name)
                )
    return None


def _confirmed(
    calculation: Calculation, cells: list[Address], panel: list[FormulaEngine]
) -> dict[Address, FormulaFault]:
    found = {}
    for cell in cells:
        if agreement := agreed(panel, cell):
            kind = _("circular reference") if agreement.value == CIRCULAR else str(agreement.value)
            found[cell] = FormulaFault(kind, cell, agreement.engines)
        elif fault := _misnamed(calculation, cell, panel):
            found[cell] = fault
    if not calculation.contents.iterative:
        circles = (cell for cell in cells if cell not in found and any(w.value(cell) == CIRCULAR for w in panel))
        for cell in list(islice(circles, _MOST_CIRCLES)):
            if calculation.dependencies.precedents(cell, certain=True).circular:
                found[cell] = FormulaFault(_("circular reference"), cell, _("it reads its own result"))
    return found
