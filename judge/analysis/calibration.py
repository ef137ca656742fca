"""`judge calibrate`: fit a map from a judge to the experts on stored runs, or apply a stored one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from judge.analysis.earlier import earlier_work
from judge.analysis.labels import Labels, labels_of
from judge.analysis.pools import Pool, how_to_get_scores, load_pool
from judge.errors import InputError, listed
from judge.messages import _, joined, ngettext
from judge.scoring import ZERO_RULES
from judge.stats import (
    FEWEST_ERRORS,
    Calibration,
    EarlierScores,
    Floats,
    Mask,
    ScoreMap,
    calibrate,
    cells_from,
    constant_predictions,
    fit_map,
    paired_difference,
    scale_of,
)
from judge.workspace import (
    AboutCell,
    Errors,
    Store,
    StoredCalibration,
    Verdict,
    digest,
    read_calibrations,
    save_calibration,
)

METHOD = "bayesian-ridge"
# A few cells fall outside the range of any sample; more than this share means that the scores have moved.
USUAL_SHARE_OUTSIDE = 0.05


class CalibratedCell(AboutCell):
    """`score`, `low` and `high` never use the cell's own `expert` score. A stored map needs a judge's score."""

    score: float | None
    low: float | None
    high: float | None
    raw: float | None
    expert: float | None
    rules: list[str]
    outside_range: bool


@dataclass(frozen=True)
class CalibratedRuns:
    """`fitted` is False where a stored calibration was applied; `mae` and `verdict` are then those of its fit."""

    runs: list[str]
    judge: str
    criterion: str | None
    scale: tuple[float, float] | None
    method: str
    version: int | None
    fitted: bool
    fitted_on: list[str]
    mae: Errors
    constant_wins: bool
    verdict: str
    warnings: list[str]
    notes: list[str]
    cells: list[CalibratedCell]


def calibrate_runs(
    store: Store,
    runs: Sequence[str],
    judges: Sequence[str] = (),
    *,
    use: int | None = None,
    criterion: str | None = None,
    save: bool = True,
) -> CalibratedRuns:
    """Fit where the runs have enough experts' scores; else, or with `use`, apply a stored calibration."""
    pool, stored = load_pool(store, runs, judges), read_calibrations(store)
    if use is not None and use not in stored:
        raise InputError(f"--use {use}: no such calibration is stored; the versions are {listed(sorted(stored))}.")
    target = stored[use].criterion if use and not criterion else pool.criterion(criterion)
    given, notes, warnings = labels_of(pool, target), pool.notes(), list[str]()
    # A calibrated score is the judge's own word on a cell, so it owes nothing to the cell's twin or to what it taught.
    scores, picked = (np.where(pool.taught, np.nan, each) for each in (given.scores, given.picked))
    labels = replace(given, scores=scores, picked=picked, exact=np.where(pool.proved_zero, given.exact, np.nan))
    if use is None and labels.count < FEWEST_ERRORS:
        use = _suitable(pool, stored, target)
        scores = np.fmax(labels.scores, labels.picked) if use is None else scores

    if use is None:
        if labels.picked_count and scores is labels.scores:
            notes.append(_("The scores of {n} cells that were picked by hand are left out.", n=labels.picked_count))
        elif labels.picked_count:
            warnings.append(_("Cells picked by hand had to be used, so the intervals may not hold for the others."))
        earlier = earlier_work(pool, pool.columns(), target)
        notes += [earlier.note] if earlier else []
        calibration, found, verdict = _fit(pool, labels, scores, target, earlier.scores if earlier else None)
        outside = np.zeros(len(pool.cells), dtype=bool)
        version = next(
            (number for number, old in stored.items() if old.scores_sha256 == calibration.scores_sha256), None
        )
        version = version or (save_calibration(store, calibration) if save else None)
    else:
        version, calibration, verdict = use, stored[use], stored[use].verdict
        if problem := _misfit(pool, calibration, target):
            raise InputError(f"Calibration {use} cannot be applied to {listed(pool.names)}: {problem}.")
        found, outside, drift = _apply(pool, calibration)
        found = _under_rules(pool, found, labels, target)
        warnings += [*_changes(pool, calibration), *drift]
        notes.append(_("The intervals hold if experts would treat this run's cells as they did those of the fit."))

    columns = zip(
        found.scores, found.low, found.high, pool.raw(target), np.fmax(given.scores, given.picked), strict=True
    )
    cells = [
        CalibratedCell(
            **cell.verdict.key._asdict(),
            **dict(zip(("score", "low", "high", "raw", "expert"), map(_finite, values), strict=True)),
            rules=cell.verdict.rules,
            outside_range=bool(beyond),
        )
        for cell, values, beyond in zip(pool.cells, columns, outside, strict=True)
    ]
    return CalibratedRuns(
        runs=pool.names,
        judge=" + ".join(judge.name for judge in pool.judges),
        criterion=target,
        scale=calibration.scale,
        method=calibration.method,
        version=version,
        fitted=use is None,
        fitted_on=calibration.runs,
        mae=calibration.mae,
        constant_wins=calibration.mae.constant <= calibration.mae.calibrated,
        verdict=verdict,
        warnings=warnings,
        notes=notes,
        cells=cells,
    )


def _fit(
    pool: Pool, labels: Labels, scores: Floats, criterion: str | None, earlier: EarlierScores | None
) -> tuple[StoredCalibration, Calibration, str]:
    """Zeros that code proved need no model, and would flatter its error."""
    known, open_cells = ~np.isnan(scores), np.isnan(labels.exact)
    if known.sum() < FEWEST_ERRORS:
        raise InputError(
            ngettext(
                "Too few expert scores to calibrate {runs}: {n} cell has one, a 90% interval needs {fewest}, "
                "and no stored calibration fits. {cure}",
                "Too few expert scores to calibrate {runs}: {n} cells have one, a 90% interval needs {fewest}, "
                "and no stored calibration fits. {cure}",
                int(known.sum()),
                runs=listed(pool.names),
                fewest=FEWEST_ERRORS,
                cure=how_to_get_scores(pool),
            )
        )
    columns, scale = pool.columns(), pool.scale(criterion)
    features = pool.features(columns)
    given = features[open_cells], scores[open_cells], np.array(pool.systems)[open_cells], pool.task[open_cells]
    fitted, parts = calibrate(*given, scale=scale, earlier=earlier), np.zeros((3, len(scores)))
    parts[:, open_cells] = fitted.scores, fitted.low, fitted.high
    found = _under_rules(pool, Calibration(*parts), labels, criterion)

    raw = pool.raw(criterion)
    compared = known & ~np.isnan(raw) if (known & ~np.isnan(raw)).any() else known
    raw_error, error, constant_error = (
        np.abs(guess - scores)[compared] for guess in (raw, found.scores, constant_predictions(scores, pool.task))
    )
    mae = Errors(raw=_finite(raw_error.mean()), calibrated=error.mean(), constant=constant_error.mean(), n=len(error))
    verdict = _verdict(mae, clear=paired_difference(constant_error, error, pool.task[compared]).low > 0)
    cells = cells_from(*given)
    mapping = fit_map(cells, scale_of(cells, scale))
    judges = [judge.id for judge in pool.judges]
    seen = [METHOD, pool.names, judges, criterion, scale, features.tolist(), scores.tolist(), pool.task.tolist()]
    seen += [np.asarray(earlier.expert).tolist()] if earlier else []
    stored = StoredCalibration(
        runs=pool.names,
        judges=pool.judges,
        prompts=_hashes(pool, "prompt_sha256"),
        rubrics=_hashes(pool, "rubric_sha256"),
        columns=columns,
        criterion=criterion,
        scale=scale,
        method=METHOD,
        mae=mae,
        verdict=verdict,
        scores_sha256=digest(seen),
        map=mapping.as_record(),
    )
    return stored, found, verdict


def _apply(pool: Pool, calibration: StoredCalibration) -> tuple[Calibration, Mask, list[str]]:
    """The stored map's scores, the cells beyond its range, and warnings of scores unlike those of its fit."""
    mapping, features = ScoreMap.from_record(calibration.map), pool.features(calibration.columns)
    judged = ~np.isnan(features).all(axis=1)
    applied, outside = mapping.apply(features), mapping.outside(features) & ~pool.proved_zero
    found = Calibration(*(np.where(judged, part, np.nan) for part in (applied.scores, applied.low, applied.high)))
    warnings: list[str] = []
    if outside.sum() > USUAL_SHARE_OUTSIDE * (judged & ~pool.proved_zero).sum():
        warnings.append(
            _(
                "The scores of {n} of {cells} cells leave the range that the calibration was fitted on, so their "
                "intervals may not hold. Have experts score some, and calibrate again.",
                n=int(outside.sum()),
                cells=len(outside),
            )
        )
    if (np.isnan(features[~pool.proved_zero]).all(axis=0) & ~np.isnan(mapping.lowest)).any():
        warnings.append(_("The judge left out a criterion that the calibration uses, so its intervals may not hold."))
    return found, outside, warnings


def _under_rules(pool: Pool, found: Calibration, labels: Labels, criterion: str | None) -> Calibration:
    """Any zero or cap binds the score. Only those that code proved bind the interval, which is about experts."""
    scores, low, high = found.scores, found.low, found.high
    if criterion is None:
        verdicts = [cell.verdict for cell in pool.cells]
        rubrics = {sha256: pool.store.rubric(sha256) for sha256 in _hashes(pool, "rubric_sha256")}
        caps: dict[str | None, dict[str, float]] = {sha256: each.caps for sha256, each in rubrics.items() if each}
        any_rule = np.array(
            [_ceiling(verdict, verdict.rules, caps.get(verdict.rubric_sha256, {})) for verdict in verdicts]
        )
        proved = np.array(
            [_ceiling(verdict, verdict.proved_rules, caps.get(verdict.rubric_sha256, {})) for verdict in verdicts]
        )
        scores = np.minimum(scores, any_rule)
        low, high = np.minimum(low, scores), np.minimum(high, proved)
    return Calibration(*(np.where(np.isnan(labels.exact), part, labels.exact) for part in (scores, low, high)))


def _ceiling(verdict: Verdict, rules: Sequence[str], caps: dict[str, float]) -> float:
    own = verdict.final_score or 0.0
    return min((own if rule in ZERO_RULES else caps.get(rule, own) for rule in rules), default=np.inf)


def _verdict(mae: Errors, clear: bool) -> str:
    errors = {"judge": f"{mae.calibrated:.3g}", "constant": f"{mae.constant:.3g}"}
    if mae.constant <= mae.calibrated:
        said = _(
            "The constant wins: giving every cell the experts' median errs by {constant}, and the calibrated "
            "judge by {judge}. Do not rely on this judge for single cells.",
            **errors,
        )
    elif clear:
        said = _("The calibrated judge beats a constant, with a mean error of {judge} against {constant}.", **errors)
    else:
        said = _(
            "The calibrated judge is not clearly better than a constant, with a mean error of {judge} against "
            "{constant}: the gap may be chance.",
            **errors,
        )
    if mae.raw is not None and mae.raw <= min(mae.calibrated, mae.constant):
        raw = _("The raw judge errs by only {raw:.3g}, so calibration adds intervals and no accuracy.", raw=mae.raw)
        return joined(" ", [said, raw])
    return said


def _suitable(pool: Pool, stored: dict[int, StoredCalibration], criterion: str | None) -> int | None:
    """The latest calibration of this very judge, else of one with its name, else of any that had the same criteria."""
    ids, names = [judge.id for judge in pool.judges], [judge.name for judge in pool.judges]

    def likeness(version: int) -> tuple[bool, bool, int]:
        judges = stored[version].judges
        return [judge.id for judge in judges] == ids, [judge.name for judge in judges] == names, version

    return max(
        (version for version in stored if not _misfit(pool, stored[version], criterion)), key=likeness, default=None
    )


def _misfit(pool: Pool, calibration: StoredCalibration, criterion: str | None) -> str | None:
    if len(calibration.judges) != len(pool.judges):
        return f"it was fitted on {listed(judge.name for judge in calibration.judges)}; name as many with --judge"
    if calibration.criterion != criterion:
        return f"it predicts {calibration.criterion or 'the total'}; leave out --criterion"
    if lacking := [name for name in calibration.columns if name and name not in pool.criteria]:
        return f"the judge has not scored {listed(lacking)}; have experts score some cells, and calibrate afresh"
    is_rubric_score = bool(pool.runs[0].rubric)
    if is_rubric_score != bool(calibration.rubrics):
        return "one has a rubric and the other has none; have experts score some cells, and calibrate afresh"
    return None


def _changes(pool: Pool, calibration: StoredCalibration) -> list[str]:
    changed: list[str] = []
    if _hashes(pool, "prompt_sha256") != calibration.prompts:
        changed.append(_("The judge's prompt has changed"))
    if not set(_hashes(pool, "rubric_sha256")) <= set(calibration.rubrics):
        changed.append(_("The rubric has changed"))
    before, now = [judge.id for judge in calibration.judges], [judge.id for judge in pool.judges]
    if before != now:
        changed.insert(0, _("The judge has changed from {old} to {new}", old=listed(before), new=listed(now)))
    return [
        _("{change} since the calibration was fitted, so its scores and intervals may not hold.", change=what)
        for what in changed
    ]


def _hashes(pool: Pool, name: str) -> list[str]:
    verdicts = [verdict for judge in pool.judges for verdict in pool.verdicts(judge) if verdict]
    return sorted({getattr(verdict, name) for verdict in verdicts} - {None})


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
