"""`judge sample`: choose cells of stored runs for experts, and deal them out."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from judge.analysis.labels import labels_of
from judge.analysis.pools import Pool, load_pool
from judge.errors import InputError, listed
from judge.experts import known_note
from judge.messages import _
from judge.stats import deal, draw
from judge.workspace import AboutCell, Candidate, Store, drawn_cells, save_sample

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
) -> Sample:
    """Draw and store a sample. Cells that have a random score, or wait for one, come last, as second opinions."""
    experts = list({name.casefold(): name for name in experts}.values())
    if overlap and len(experts) < 2:
        raise InputError(_("--overlap gives a cell to two experts; name at least two, as in --experts anna,boris."))
    pool = load_pool(store, runs, [judge] if judge else [], needs_judge=False)
    labels = labels_of(pool, None)
    needy = np.flatnonzero(np.isnan(labels.exact))
    known = int((~np.isnan(labels.exact) & ~pool.proved_zero).sum())
    if known and not len(needy):
        raise InputError(
            _("Experts have nothing to score in {names}. {known}", names=listed(pool.names), known=known_note(known))
        )
    if not len(needy):
        raise InputError(
            _("Code proved every cell of {names} a zero, so experts have nothing to score.", names=listed(pool.names))
        )
    seed = secrets.randbelow(2**31) if seed is None else seed
    random, strata = np.random.default_rng(seed), _strata(pool)
    taken = (labels.drawn | ~np.isnan(labels.scores))[needy]
    chances = np.zeros(len(pool.cells))
    chosen: list[int] = []
    for rows in (needy[~taken], needy[taken]):
        if count := min(n - len(chosen), len(rows)):
            chances[rows] = count / len(rows)
            chosen += [int(rows[at]) for at in draw([strata[row] for row in rows], count, random)]
    chosen.sort()
    # A drawn cell whose twin is scored stays in the sample, with the twin's score, and goes to nobody.
    due = [row for row in chosen if pool.cells[row].experts or pool.keys[row] not in pool.borrowed]
    dealt = deal([pool.systems[row] for row in due], experts, OVERLAP if overlap is None else overlap, random)
    hands = dict(zip(due, dealt, strict=True))
    codes = dict(zip(chosen, _fresh_codes(store, len(chosen), random), strict=True))
    candidates = []
    for row in needy.tolist():
        key = pool.keys[row]
        seen = pool.states[key].gold_sha256, pool.states[key].output_sha256
        candidates.append(Candidate(key, float(chances[row]), codes.get(row), hands.get(row, ()), *seen))

    spared = known + len(chosen) - len(due)
    notes = [known_note(spared)] if spared else []
    if n > len(needy):
        notes.append(_("Only {count} cells need an expert, so all of them are in the sample.", count=len(needy)))
    if (again := len(chosen) - int((~taken).sum())) > 0:
        notes.append(_("{again} of the cells were scored or drawn before, since no fresh ones are left.", again=again))
    cells = [
        SampledCell(**pool.keys[row]._asdict(), probability=chances[row], experts=hands[row], code=codes[row])
        for row in due
    ]
    number = save_sample(store, pool.names, seed, candidates)
    return Sample(number, pool.names, seed, len(needy), int(pool.proved_zero.sum()), cells, notes)


def _strata(pool: Pool) -> list[tuple[str, str, int]]:
    """System, then module, then the quarter of the judge's scores that the cell is in."""
    judged = pool.judged(pool.judges[0] if pool.judges else None, None)
    usable = judged[~np.isnan(judged) & ~pool.proved_zero]
    edges = np.quantile(usable, np.arange(1, SCORE_BANDS) / SCORE_BANDS) if len(usable) else usable
    bands = np.where(np.isnan(judged), -1, np.searchsorted(edges, judged))
    return list(zip(pool.systems, pool.modules, bands.tolist(), strict=True))


def _fresh_codes(store: Store, count: int, random: np.random.Generator) -> list[str]:
    used = {cell.code for cell in drawn_cells(store)}
    codes: dict[str, None] = {}
    while len(codes) < count:
        if (code := "S" + "".join(random.choice(list(CODE_LETTERS), 7))) not in used:
            codes[code] = None
    return list(codes)
