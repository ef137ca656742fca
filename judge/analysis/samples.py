"""`judge sample`: choose cells of stored runs for experts, and deal them out."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from judge.analysis.labels import labels_of, twins_of
from judge.analysis.loading import load_scores, stored_run
from judge.analysis.notes import scorable_cells
from judge.analysis.table import ScoreTable
from judge.errors import InputError, listed
from judge.experts import known_note
from judge.messages import _
from judge.stats import Mask, deal, draw
from judge.workspace import AboutCell, Candidate, Store, drawn_cells, errored_cells, save_sample, withdrawn_codes

OVERLAP = 0.2
SCORE_BANDS = 4
# No letter that passes for a digit, and no E, which would let a spreadsheet read a code as a number.
CODE_LETTERS = "23456789ABCDFGHJKMNPQRSTUVWXYZ"


class SampledCell(AboutCell):
    probability: float
    experts: list[str]
    code: str


@dataclass(frozen=True)
class Sample:
    """`population` counts the cells that need an expert, which zeros that code proved do not."""

    id: int
    runs: list[str]
    seed: int
    population: int
    proved_zeros: int
    cells: list[SampledCell]
    notes: list[str]


def sample_runs(
    store: Store,
    runs: Sequence[str],
    n: int,
    *,
    experts: Sequence[str] = (),
    overlap: float | None = None,
    judge: str | None = None,
    seed: int | None = None,
    paired: bool = False,
) -> Sample:
    """Draw and store a sample. Cells that have a random score, or wait for one, come last, as second opinions.

    A `paired` sample takes two systems' answers to the same tasks, and leaves out those where they are identical.
    """
    experts = list({name.casefold(): name for name in experts}.values())
    if overlap and len(experts) < 2:
        raise InputError(_("--overlap gives a cell to two experts; name at least two, as in --experts anna,boris."))
    pool = scorable_cells(load_scores(store, [stored_run(store, run).name for run in runs], judge))
    labels, names, errored = labels_of(pool), listed(pool.runs), errored_cells(store, list(pool.runs))
    needs = np.isnan(labels.exact) & np.array([key not in errored for key in pool.keys])
    known = int((~np.isnan(labels.exact) & ~pool.proved_zero).sum())
    if known and not needs.any():
        raise InputError(_("Experts have nothing to score in {names}. {known}", names=names, known=known_note(known)))
    if not needs.any():
        raise InputError(
            _("Every cell of {names} is a proved zero or an error, so experts have nothing to score.", names=names)
        )
    systems, strata = pool.system_names(), _strata(pool)
    units = _pairs(pool, needs) if paired else [[row] for row in np.flatnonzero(needs).tolist()]
    if paired:
        strata = [(module, band, strata[unit[-1]][2]) for unit in units for _system, module, band in [strata[unit[0]]]]
    else:
        strata = [strata[row] for (row,) in units]
    seed = secrets.randbelow(2**31) if seed is None else seed
    withdrawn = withdrawn_codes(store)
    dealt = {cell.key for cell in drawn_cells(store) if cell.code not in withdrawn}
    random, is_taken = (
        np.random.default_rng(seed),
        np.array([key in dealt for key in pool.keys]) | ~np.isnan(labels.scores),
    )
    taken, wanted = np.array([is_taken[unit].any() for unit in units]), max(n // 2, 1) if paired else n
    chances, picks = np.zeros(len(units)), list[int]()
    for places in (np.flatnonzero(~taken), np.flatnonzero(taken)):
        if count := min(wanted - len(picks), len(places)):
            chances[places] = count / len(places)
            picks += [int(places[at]) for at in draw([strata[place] for place in places], count, random)]
    chance = {row: float(chances[place]) for place, unit in enumerate(units) for row in unit}
    chosen = sorted(row for place in picks for row in units[place])
    # A drawn cell whose twin is scored stays in the sample, with the twin's score, and goes to nobody.
    due = sorted(set(chosen) - twins_of(pool).keys())
    hands = _hands(due, units if paired else [], systems, experts, OVERLAP if overlap is None else overlap, random)
    codes = dict(zip(chosen, _fresh_codes(store, len(chosen), random), strict=True))
    candidates = [
        Candidate(pool.keys[row], chance[row], codes.get(row), hands.get(row, ()), pool.gold[row], pool.output[row])
        for row in sorted(chance)
    ]

    spared = known + len(chosen) - len(due)
    notes = [known_note(spared)] if spared else []
    if paired and (skipped := int(needs.sum()) - len(chance)):
        notes.append(_("Cells left out, since their answers are identical or have no partner: {n}.", n=skipped))
    if wanted > len(units):
        notes.append(_("Only {count} cells need an expert, so all of them are in the sample.", count=len(chance)))
    if again := int(is_taken[chosen].sum()):
        notes.append(_("{again} of the cells were scored or drawn before, since no fresh ones are left.", again=again))
    cells = [
        SampledCell(**pool.keys[row]._asdict(), probability=chance[row], experts=hands[row], code=codes[row])
        for row in due
    ]
    number = save_sample(store, list(pool.runs), seed, candidates)
    return Sample(number, list(pool.runs), seed, len(chance), int(pool.proved_zero.sum()), cells, notes)


def _pairs(pool: ScoreTable, needs: Mask) -> list[list[int]]:
    """For each task on which the two differ, the rows that need an expert. A proved zero's partner stands alone."""
    sides: list[Sequence[object]] = [pool.run.tolist(), pool.system_names()]
    side = next((each for each in sides if len(set(each)) == 2), None)
    if side is None:
        raise InputError(_("--paired needs two runs, or one run of two systems, as in `judge sample A B --paired`."))
    places: dict[tuple[object, int], list[int]] = defaultdict(list)
    repeats = Counter[object]()
    for row, cell in enumerate(zip(side, pool.task, strict=True)):
        places[cell[1], repeats[cell]].append(row)
        repeats[cell] += 1
    differing = [rows for rows in places.values() if len(rows) == 2 and pool.twin[rows[0]] != pool.twin[rows[1]]]
    if not (units := [[row for row in rows if needs[row]] for rows in differing if needs[rows].any()]):
        raise InputError(_("The two have no task with different answers that experts could score."))
    return units


def _hands(
    due: list[int],
    pairs: Sequence[list[int]],
    systems: Sequence[str],
    experts: Sequence[str],
    overlap: float,
    random: np.random.Generator,
) -> dict[int, list[str]]:
    """Each row's experts. A pair goes to the same ones, so that a harsh expert cancels in its difference."""
    wanted = set(due)
    groups = [own for pair in pairs if (own := [row for row in pair if row in wanted])] or [[row] for row in due]
    dealt = deal(["" if pairs else systems[group[0]] for group in groups], experts, overlap, random)
    return {row: hand for group, hand in zip(groups, dealt, strict=True) for row in group}


def _strata(pool: ScoreTable) -> list[tuple[Any, ...]]:
    """System, then module, then the quarter of the judge's scores that the cell is in."""
    usable = pool.judged[~np.isnan(pool.judged) & ~pool.proved_zero]
    edges = np.quantile(usable, np.arange(1, SCORE_BANDS) / SCORE_BANDS) if len(usable) else usable
    bands = np.where(np.isnan(pool.judged), -1, np.searchsorted(edges, pool.judged))
    return list(zip(pool.system_names("{run}/{system}"), pool.module, bands.tolist(), strict=True))


def _fresh_codes(store: Store, count: int, random: np.random.Generator) -> list[str]:
    used = {cell.code for cell in drawn_cells(store)}
    codes: dict[str, None] = {}
    while len(codes) < count:
        if (code := "S" + "".join(random.choice(list(CODE_LETTERS), 7))) not in used:
            codes[code] = None
    return list(codes)
