"""`judge estimate`: stored runs' mean as the experts would have scored them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, pairwise

import numpy as np

from judge.analysis.earlier import EarlierWork, earlier_work
from judge.analysis.labels import Labels, inclusion_probabilities, labels_of, looks_chosen
from judge.analysis.pools import Pool, how_to_get_scores, load_pool
from judge.errors import InputError, listed
from judge.experts import declined_note, declines, known_note
from judge.messages import _
from judge.stats import Estimate, Floats, Interval, Mask, estimate, lead_between
from judge.workspace import Store

# Coverage was measured from this many random scores up.
FEWEST_MEASURED = 10
MOST_SYSTEMS_ALL_PAIRS = 15


@dataclass(frozen=True)
class SystemEstimate(Interval):
    cells: int
    labelled: int
    judge_mean: float | None


@dataclass(frozen=True)
class SystemDifference(Interval):
    """`a` minus `b` on tasks in general. `clear` says that the interval leaves out zero."""

    a: str
    b: str
    tasks: int
    p_value: float
    clear: bool


@dataclass(frozen=True)
class Wanted:
    width: float
    more_labels: int


@dataclass(frozen=True)
class RunEstimate:
    """`labelled` cells have a random score; `picked` ones have a score that was left out."""

    runs: list[str]
    judge: str
    criterion: str | None
    scale: tuple[float, float] | None
    overall: Interval
    experts_only: Interval
    label_saving: float | None
    judge_mean: float | None
    wanted: Wanted
    systems: dict[str, SystemEstimate]
    differences: list[SystemDifference]
    cells: int
    labelled: int
    picked: int
    declined: int
    proved_zeros: int
    missing: int
    notes: list[str]


@dataclass(frozen=True)
class Fitted:
    """An estimate with what it was made from. `raw` holds the judge's own scores."""

    estimate: Estimate
    labels: Labels
    chances: Floats
    raw: Floats
    earlier: EarlierWork | None = None

    def judge_mean(self, rows: Mask) -> float | None:
        return None if np.isnan(self.raw[rows]).all() else float(np.nanmean(self.raw[rows]))

    def left_out(self, rows: Mask) -> int:
        """How many of these cells have a score that the estimate does not use."""
        return int((~np.isnan(self.labels.picked[rows])).sum())


def fit_estimate(pool: Pool, criterion: str | None = None) -> Fitted:
    """The estimate behind `judge estimate` and behind every calibrated figure."""
    labels = labels_of(pool, criterion)
    if labels.count < min(2, np.isnan(labels.exact).sum()):
        picked = (
            _(" ({picked_count} more were picked by hand, and would bias it)", picked_count=labels.picked_count)
            if labels.picked_count
            else ""
        )
        raise InputError(
            _(
                "Too few expert scores to estimate {runs}: {count} random cells have one{picked}. {cure}",
                runs=listed(pool.names),
                count=labels.count,
                picked=picked,
                cure=how_to_get_scores(pool),
            )
        )
    chances, scale = inclusion_probabilities(pool, labels), pool.scale(criterion)
    earlier = earlier_work(pool, pool.columns(), criterion) if labels.count < np.isnan(labels.exact).sum() else None
    given = pool.blind_features(), labels.scores, pool.systems, pool.task, chances
    found = estimate(*given, exact=labels.exact, scale=scale, earlier=earlier.scores if earlier else None)
    return Fitted(found, labels, chances, pool.raw(criterion), earlier)


def estimate_runs(
    store: Store,
    runs: Sequence[str],
    judges: Sequence[str] = (),
    *,
    width: float | None = None,
    criterion: str | None = None,
) -> RunEstimate:
    """`width` is the interval's wanted width, from end to end; by default half of the present one."""
    pool = load_pool(store, runs, judges)
    criterion = pool.criterion(criterion)
    fitted = fit_estimate(pool, criterion)
    found, labels = fitted.estimate, fitted.labels
    labelled_as = np.array(pool.systems)
    rows = {name: labelled_as == name for name in sorted(found.systems, key=lambda n: -found.systems[n].value)}
    systems = {
        name: SystemEstimate(
            **asdict(found.systems[name]),
            cells=int(own.sum()),
            labelled=int((own & ~np.isnan(labels.scores)).sum()),
            judge_mean=fitted.judge_mean(own),
        )
        for name, own in rows.items()
    }
    wanted = found.width / 2 if width is None else width
    return RunEstimate(
        runs=pool.names,
        judge=" + ".join(judge.name for judge in pool.judges),
        criterion=criterion,
        scale=pool.scale(criterion),
        overall=Interval(found.value, found.low, found.high),
        experts_only=found.experts_only,
        label_saving=found.label_saving,
        judge_mean=fitted.judge_mean(np.ones(len(pool.cells), dtype=bool)),
        wanted=Wanted(wanted, found.labels_needed(wanted)),
        systems=systems,
        differences=_differences(pool, found, rows),
        cells=len(pool.cells),
        labelled=labels.count,
        picked=labels.picked_count,
        declined=len({each.key for each in declines(store, pool.names)}),
        proved_zeros=int(pool.proved_zero.sum()),
        missing=pool.missing,
        notes=[*pool.notes(), *estimate_notes(pool, fitted)],
    )


def _differences(pool: Pool, found: Estimate, rows: dict[str, Mask]) -> list[SystemDifference]:
    pairs = combinations(rows, 2) if len(rows) <= MOST_SYSTEMS_ALL_PAIRS else pairwise(rows)
    leads = [(a, b, lead_between(found, rows[a], rows[b], pool.task)) for a, b in pairs]
    return [
        SystemDifference(**asdict(lead), a=a, b=b, clear=lead.low > 0 or lead.high < 0) for a, b, lead in leads if lead
    ]


def estimate_notes(pool: Pool, fitted: Fitted) -> Iterator[str]:
    """What the estimate assumes."""
    found, labels = fitted.estimate, fitted.labels
    if found.width == 0:
        yield _("Every cell has its score, so nothing is estimated. Other tasks or experts would give another mean.")
    elif labels.assumed:
        yield _("A random choice is assumed for {n} scored cells that `judge sample` did not draw.", n=labels.assumed)
        if looks_chosen(labels, fitted.raw):
            yield _(
                "That choice does not look random: the judge scores these cells unlike the rest, so the interval may "
                "be wrong. Import scores of hand-picked cells with --picked, and draw others with `judge sample`."
            )
    if fitted.earlier:
        yield fitted.earlier.note
    if known := int((~np.isnan(labels.exact) & ~pool.proved_zero).sum()):
        yield known_note(known)
    if declined := declined_note(declines(pool.store, pool.names)):
        yield declined
    if labels.picked_count:
        yield _("The scores of {n} cells that were picked by hand are left out, to avoid bias.", n=labels.picked_count)
    if found.width and labels.count < FEWEST_MEASURED:
        yield _(
            "With only {n} random scores the interval is rough; it is tested from {fewest}.",
            n=labels.count,
            fewest=FEWEST_MEASURED,
        )
    unreached = np.flatnonzero((fitted.chances == 0) & np.isnan(labels.exact))
    if systems := sorted({pool.systems[row] for row in unreached}):
        yield _(
            "Cells of {systems} had no chance of an expert's score, so the interval allows them any.",
            systems=listed(systems),
        )
    if len(found.systems) > 1 and np.bincount(pool.task).max() == 1:
        yield _("No two systems share a task, so none are compared. Import a `group` for each item to pair them.")
