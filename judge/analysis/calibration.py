"""`judge calibrate`: fit a map from a judge to the experts on stored runs, or apply a stored one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np

from judge.analysis.fitting import with_earlier_runs
from judge.analysis.labels import Labels, labels_of
from judge.analysis.loading import load_pooled, under
from judge.analysis.metrics import TOTAL, Metric, features_of, metric_named, model_columns, taught_cells
from judge.analysis.notes import doubted_note, helping_note, how_to_get_scores, scorable_cells, table_notes
from judge.analysis.table import Objects, ScoreTable
from judge.errors import InputError, listed
from judge.messages import _, joined, ngettext
from judge.scoring import ZERO_RULES
from judge.stats import (
    FEWEST_ERRORS,
    Calibration,
    Floats,
    Mask,
    ScoreMap,
    calibrate_cells,
    constant_predictions,
    fit_map,
    paired_difference,
    row_means,
    scale_of,
)
from judge.workspace import (
    AboutCell,
    Errors,
    JudgeInfo,
    Store,
    StoredCalibration,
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
    whole, stored = load_pooled(store, runs, judges), read_calibrations(store)
    if use is not None and use not in stored:
        raise InputError(f"--use {use}: no such calibration is stored; the versions are {listed(sorted(stored))}.")
    pool = scorable_cells(whole)
    target = stored[use].criterion if use and not criterion else metric_named(pool, criterion).criterion
    metric = Metric(target, criterion=target) if target else TOTAL
    given, taught, warnings = labels_of(pool, metric), taught_cells(pool), list[str]()
    notes = [*table_notes(whole), *doubted_note(given)]
    # A calibrated score is the judge's own word on a cell, so it owes nothing to the cell's twin or to what it taught.
    scores, picked = (np.where(taught, np.nan, each) for each in (given.scores, given.picked))
    labels = replace(given, scores=scores, picked=picked, exact=np.where(pool.proved_zero, given.exact, np.nan))
    if use is None and labels.count < FEWEST_ERRORS:
        use = _suitable(pool, stored, target)
        scores = np.fmax(labels.scores, labels.picked) if use is None else scores

    if use is None:
        if labels.picked_count and scores is labels.scores:
            notes.append(_("The scores of {n} cells that were picked by hand are left out.", n=labels.picked_count))
        elif labels.picked_count:
            warnings.append(_("Cells picked by hand had to be used, so the intervals may not hold for the others."))
        calibration, found = _fit(pool, labels, scores, metric, notes)
        verdict, outside = calibration.verdict, np.zeros(len(pool), dtype=bool)
        version = next(
            (number for number, old in stored.items() if old.scores_sha256 == calibration.scores_sha256), None
        )
        version = version or (save_calibration(store, calibration) if save else None)
    else:
        version, calibration, verdict = use, stored[use], stored[use].verdict
        if problem := _misfit(pool, calibration, target):
            raise InputError(f"Calibration {use} cannot be applied to {listed(pool.runs)}: {problem}.")
        found, outside, drift = _apply(pool, calibration)
        found = _under_rules(pool, found, labels, target)
        warnings += [*_changes(pool, calibration), *drift]
        notes.append(_("The intervals hold if experts would treat this run's cells as they did those of the fit."))

    numbers = {"score": found.scores, "low": found.low, "high": found.high, "raw": _raw(pool, metric)}
    numbers["expert"] = np.fmax(given.scores, given.picked)
    columns = {name: np.where(np.isfinite(each), each.astype(object), None) for name, each in numbers.items()}  # type: ignore[call-overload]
    columns |= {name: getattr(pool, name) for name in ("run", "system", "task_id", "trial")} | {
        "outside_range": outside
    }
    rows = zip(*(each.tolist() for each in columns.values()), map(str.splitlines, pool.judge_rules), strict=True)
    cells = [CalibratedCell(**dict(zip([*columns, "rules"], row, strict=True))) for row in rows]
    return CalibratedRuns(
        runs=list(pool.runs),
        judge=" + ".join(judge.name for judge in _judges(pool)),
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


def _judges(pool: ScoreTable) -> list[JudgeInfo]:
    return [judge for judge in (pool.judge, *pool.panel) if judge]


def _raw(pool: ScoreTable, metric: Metric) -> Floats:
    """The judge's own score, or the mean of several judges'."""
    return row_means(features_of(pool, _judges(pool), [metric.criterion]))


def _fit(
    pool: ScoreTable, labels: Labels, scores: Floats, metric: Metric, notes: list[str]
) -> tuple[StoredCalibration, Calibration]:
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
                runs=listed(pool.runs),
                fewest=FEWEST_ERRORS,
                cure=how_to_get_scores(pool),
            )
        )
    columns, scale, criterion = model_columns(pool, _judges(pool)), metric.scale(pool), metric.criterion
    inputs, helpers = with_earlier_runs(pool, scores, metric)
    is_earlier = np.arange(len(inputs)) >= len(pool)
    notes += [helping_note(int((~np.isnan(inputs.expert[is_earlier])).sum()), helpers)] if helpers else []
    cells, earlier = inputs.only(~is_earlier).only(open_cells), inputs.only(is_earlier) if is_earlier.any() else None
    fitted, parts = calibrate_cells(cells, scale, earlier), np.zeros((3, len(scores)))
    parts[:, open_cells] = fitted.scores, fitted.low, fitted.high
    found = _under_rules(pool, Calibration(*parts), labels, criterion)

    raw = _raw(pool, metric)
    compared = known & ~np.isnan(raw) if (known & ~np.isnan(raw)).any() else known
    raw_error, error, constant_error = (
        np.abs(guess - scores)[compared] for guess in (raw, found.scores, constant_predictions(scores, pool.task_code))
    )
    mae = Errors(raw=_finite(raw_error.mean()), calibrated=error.mean(), constant=constant_error.mean(), n=len(error))
    verdict = _verdict(mae, clear=paired_difference(constant_error, error, pool.task_code[compared]).low > 0)
    features = features_of(pool, _judges(pool), columns)
    mapping = fit_map(replace(cells, features=features[open_cells]), scale_of(cells, scale))
    arrays = sha256(b"".join(each.tobytes() for each in (inputs.features, inputs.expert, inputs.task))).hexdigest()
    seen = [METHOD, list(pool.runs), [judge.id for judge in _judges(pool)], criterion, scale, arrays]
    stored = StoredCalibration(
        runs=list(pool.runs),
        judges=_judges(pool),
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
    return stored, found


def _apply(pool: ScoreTable, calibration: StoredCalibration) -> tuple[Calibration, Mask, list[str]]:
    """The stored map's scores, the cells beyond its range, and warnings of scores unlike those of its fit."""
    mapping, features = ScoreMap.from_record(calibration.map), features_of(pool, _judges(pool), calibration.columns)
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


def _under_rules(pool: ScoreTable, found: Calibration, labels: Labels, criterion: str | None) -> Calibration:
    """Any zero or cap binds the score. Only those that code proved bind the interval, which is about experts."""
    scores, low, high = found.scores, found.low, found.high
    if criterion is None:
        rubrics = {each: pool.store.rubric(each) for each in _hashes(pool, "rubric_sha256")}
        caps = {each: rubric.caps for each, rubric in rubrics.items() if rubric}
        any_rule, proved = (_ceilings(pool, rules, caps) for rules in (pool.judge_rules, pool.proved_rules))
        scores = np.minimum(scores, any_rule)
        low, high = np.minimum(low, scores), np.minimum(high, proved)
    return Calibration(*(np.where(np.isnan(labels.exact), part, labels.exact) for part in (scores, low, high)))


def _ceilings(pool: ScoreTable, rules: Objects, caps: dict[str, dict[str, float]]) -> Floats:
    """The most that each cell may score under these rules. `caps` is by the rubric's hash."""
    ceilings, own = np.full(len(pool), np.inf), np.nan_to_num(pool.judged)
    for row in np.flatnonzero(rules != ""):
        named = caps.get(pool.rubric_sha256[row], {})
        ceilings[row] = min(
            own[row] if rule in ZERO_RULES else named.get(rule, own[row]) for rule in rules[row].splitlines()
        )
    return ceilings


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


def _suitable(pool: ScoreTable, stored: dict[int, StoredCalibration], criterion: str | None) -> int | None:
    """The latest calibration of this very judge, else of one with its name, else of any that had the same criteria."""
    ids, names = [judge.id for judge in _judges(pool)], [judge.name for judge in _judges(pool)]

    def likeness(version: int) -> tuple[bool, bool, int]:
        judges = stored[version].judges
        return [judge.id for judge in judges] == ids, [judge.name for judge in judges] == names, version

    return max(
        (version for version in stored if not _misfit(pool, stored[version], criterion)), key=likeness, default=None
    )


def _misfit(pool: ScoreTable, calibration: StoredCalibration, criterion: str | None) -> str | None:
    if len(calibration.judges) != len(_judges(pool)):
        return f"it was fitted on {listed(judge.name for judge in calibration.judges)}; name as many with --judge"
    if calibration.criterion != criterion:
        return f"it predicts {calibration.criterion or 'the total'}; leave out --criterion"
    if lacking := [name for name in calibration.columns if name and name not in pool.criteria]:
        return f"the judge has not scored {listed(lacking)}; have experts score some cells, and calibrate afresh"
    is_rubric_score = bool(pool.info.rubric)
    if is_rubric_score != bool(calibration.rubrics):
        return "one has a rubric and the other has none; have experts score some cells, and calibrate afresh"
    return None


def _changes(pool: ScoreTable, calibration: StoredCalibration) -> list[str]:
    changed: list[str] = []
    if _hashes(pool, "prompt_sha256") != calibration.prompts:
        changed.append(_("The judge's prompt has changed"))
    if not set(_hashes(pool, "rubric_sha256")) <= set(calibration.rubrics):
        changed.append(_("The rubric has changed"))
    before, now = [judge.id for judge in calibration.judges], [judge.id for judge in _judges(pool)]
    if before != now:
        changed.insert(0, _("The judge has changed from {old} to {new}", old=listed(before), new=listed(now)))
    return [
        _("{change} since the calibration was fitted, so its scores and intervals may not hold.", change=what)
        for what in changed
    ]


def _hashes(pool: ScoreTable, name: str) -> list[str]:
    tables = [under(pool, judge) for judge in _judges(pool)]
    return sorted({each for table in tables for each in getattr(table, name)[~np.isnan(table.judged)]} - {None})


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
