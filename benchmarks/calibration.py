"""Width, coverage and error of `judge.estimate` and `judge.calibrate`.

    python benchmarks/calibration.py hanna FOLDER     beside ppi-python and cje-eval, which must be installed
    python benchmarks/calibration.py ratings FOLDER   every judge of a set of real ratings, without the peers
    python benchmarks/calibration.py simulation       seeded runs with judges that fail in known ways
    python benchmarks/calibration.py gaps             the same for the gap between two systems
    python benchmarks/calibration.py resampling       the intervals of `agree`, and those of differences
    python benchmarks/calibration.py speed
    python benchmarks/calibration.py import_speed

FOLDER holds items.jsonl (item_id, system, group), and human.csv and judge.csv in the long format.
"""

import argparse
import csv
import json
import logging
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from scipy import stats

# A peer installs a package named `tests`, which would hide ours.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.simulated_runs import KINDS, SimulatedRun, lead_between, simulated_run

from judge.stats.agreement.association import association
from judge.stats.agreement.reliability import reliability
from judge.stats.calibration.fitting import calibrate
from judge.stats.estimation.differences import paired_difference
from judge.stats.estimation.means import estimate


def load_ratings(folder, scale):
    """A run for each judge, with its scores clipped to the scale. The truth is the mean of the criteria's means."""
    items = [json.loads(line) for line in (folder / "items.jsonl").read_text(encoding="utf-8").splitlines()]
    scores = defaultdict(lambda: defaultdict(list))
    for name in ("human.csv", "judge.csv"):
        with (folder / name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                scores[row.get("judge")][row["item_id"], row["criterion"]].append(float(row["score"]))
    criteria = sorted({criterion for _, criterion in scores[None]})
    items = [item for item in items if any((item["item_id"], name) in scores[None] for name in criteria)]
    tables = {
        who: np.array([[np.mean(given.get((item["item_id"], name), np.nan)) for name in criteria] for item in items])
        for who, given in scores.items()
    }
    truth = np.nanmean(tables.pop(None), axis=1)
    system, task = (np.unique([item[key] for item in items], return_inverse=True)[1] for key in ("system", "group"))
    return {judge: SimulatedRun(np.clip(table, *scale), truth, system, task) for judge, table in tables.items()}


# Each method gives the run's interval, a (value, low, high) row for each system, and a score for each cell or None.


def ours(run, expert, scale):
    found = estimate(run.features, expert, run.systems, run.tasks, scale=scale)
    systems = [(part.value, part.low, part.high) for _, part in sorted(found.systems.items())]
    return (found.low, found.high), systems, calibrate(run.features, expert, run.systems, run.tasks, scale=scale)


def ppi(run, expert, scale):
    from ppi_py import ppi_mean_ci

    def interval(rows):
        known, total = rows & ~np.isnan(expert), run.features.mean(axis=1)
        if known.sum() < 2:
            return np.nan, np.nan
        low, high = ppi_mean_ci(expert[known], total[known], total[rows & ~known], alpha=0.05)
        return low[0], high[0]

    systems = [interval(run.systems == system) for system in np.unique(run.systems)]
    return interval(np.ones(len(expert), bool)), [((low + high) / 2, low, high) for low, high in systems], None


def cje(run, expert, scale):
    from cje import analyze_dataset, calibrated_mean_ci

    bottom, span = scale[0], scale[1] - scale[0]
    total, labels = (run.features.mean(axis=1) - bottom) / span, (expert - bottom) / span
    overall = calibrated_mean_ci(total, labels)
    draws = defaultdict(list)
    for system, task, score, label in zip(run.systems, run.tasks, total, labels, strict=True):
        draws[f"{system:03}"].append({"prompt_id": str(task), "judge_score": score, "oracle_label": label})
    each = analyze_dataset(fresh_draws_data=dict(draws))
    systems = bottom + span * np.column_stack([each.estimates, *each.confidence_interval()])
    return bottom + span * np.array(overall.ci), systems, None


def measure(method, run, labels, draws, scale):
    """The same seeded draws for every method. A system with no interval in a draw is left out of that draw."""
    random, rows, covered = np.random.default_rng(0), [], []
    means = run.system_means()
    for _ in range(draws):
        expert = run.labelled(random, labels)
        unscored = np.isnan(expert)
        (low, high), systems, cells = method(run, expert, scale)
        value, system_low, system_high = np.array(systems).T
        covered.append(np.where(np.isnan(value), np.nan, (system_low <= means) & (means <= system_high)))
        rows.append(
            {
                "width": high - low,
                "t width": 2 * stats.t.ppf(0.975, labels - 1) * stats.sem(expert[~unscored]),
                "coverage": low <= run.truth.mean() <= high,
                "tau": stats.kendalltau(value, means, nan_policy="omit").statistic,
                "system width": np.nanmedian(system_high - system_low),
                "error": np.abs(cells.scores - run.truth)[unscored].mean() if cells else np.nan,
                "constant": np.abs(np.nanmedian(expert) - run.truth)[unscored].mean(),
                "cell coverage": ((cells.low <= run.truth) & (run.truth <= cells.high))[unscored].mean()
                if cells
                else np.nan,
            }
        )
    found = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
    found["saving"] = (found["t width"] / found["width"]) ** 2
    found["without fpc"] = found["saving"] * (1 - labels / len(run.truth)) if method is ours else found["saving"]
    return found | {"worst system": np.nanmean(covered, axis=0).min()}


COLUMNS = (
    "saving",
    "without fpc",
    "coverage",
    "worst system",
    "system width",
    "tau",
    "error",
    "constant",
    "cell coverage",
)


def show(name, labels, found):
    print(f"{name:28}{labels:>7}" + "".join(f"{found[column]:>14.3f}" for column in COLUMNS), flush=True)


def heading():
    print(f"{'':28}{'labels':>7}" + "".join(f"{column:>14}" for column in COLUMNS))


def hanna(options):
    from sklearn.isotonic import IsotonicRegression

    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    run = load_ratings(options.folder, options.scale)[options.judge]
    heading()
    for labels in options.labels:
        for name, method in (("judge", ours), ("ppi-python (PPI++)", ppi), ("cje-eval", cje)):
            show(name, labels, measure(method, run, labels, options.draws, options.scale))
    total, random, errors = run.features.mean(axis=1), np.random.default_rng(0), []
    for _ in range(options.draws):
        known = ~np.isnan(run.labelled(random, options.labels[0]))
        isotonic = IsotonicRegression(out_of_bounds="clip").fit(total[known], run.truth[known])
        errors.append(np.abs(isotonic.predict(total) - run.truth)[~known].mean())
    tau = stats.kendalltau(np.bincount(run.systems, total) / np.bincount(run.systems), run.system_means()).statistic
    print(
        f"raw judge: error {np.abs(total - run.truth).mean():.3f}, tau {tau:.3f}; isotonic: error {np.mean(errors):.3f}"
    )


def ratings(options):
    heading()
    for judge, run in load_ratings(options.folder, options.scale).items():
        for labels in options.labels:
            show(judge, labels, measure(ours, run, labels, options.draws, options.scale))


def simulation(options):
    heading()
    for kind in KINDS:
        for labels in options.labels:
            show(kind, labels, measure(ours, simulated_run(kind), labels, options.draws, (0, 100)))


def resampling(options):
    """Coverage of the intervals about tasks in general, with a fresh set of tasks in every draw."""
    world = simulated_run("favourite", systems=2, tasks=20_000)
    for tasks in (10, 20, 100):
        random = np.random.default_rng(0)
        targets = about_tasks(world, random, targets=True)
        draws = [about_tasks(some_tasks(world, random, tasks), random) for _ in range(options.draws)]
        covered = {
            name: np.mean([d[name].low <= value <= d[name].high for d in draws]) for name, value in targets.items()
        }
        print(f"{tasks} tasks: " + ", ".join(f"{name} {share:.3f}" for name, share in covered.items()), flush=True)


def gaps(options):
    """Coverage of the true gap between two systems, with half of the labels for each, apart and on the same tasks."""
    for kind, labels in product(KINDS, options.labels):
        run, random, shown = simulated_run(kind, systems=2), np.random.default_rng(0), []
        true, size = run.system_means() @ [1, -1], run.tasks.max() + 1
        for paired in (False, True):
            leads = []
            for _ in range(options.draws):
                tasks = [random.permutation(size)[: labels // 2] for _ in range(2)]
                rows = np.isin(np.arange(2 * size), [tasks[0], size + tasks[not paired]])
                found = estimate(
                    run.features, np.where(rows, run.truth, np.nan), run.systems, run.tasks, scale=(0, 100)
                )
                leads.append(lead_between(found, run.systems == 0, run.systems == 1, run.tasks))
            held, width, square = np.mean([(e.low <= true <= e.high, e.width, (e.value - true) ** 2) for e in leads], 0)
            shown.append(f"{'paired' if paired else 'apart'} {held:.3f}, width {width:.1f}, error {square**0.5:.1f}")
        print(f"{kind}, {labels} labels: " + "; ".join(shown), flush=True)


def some_tasks(world, random, count):
    rows = np.isin(world.tasks, random.choice(world.tasks.max() + 1, count, replace=False))
    run = SimulatedRun(*(column[rows] for column in world))
    return run._replace(tasks=np.unique(run.tasks, return_inverse=True)[1])


def about_tasks(run, random, targets=False):
    first, second = run.systems == 0, run.systems == 1
    agreed = association(run.features.mean(axis=1), run.truth, run.tasks)
    found = {name: getattr(agreed, name) for name in ("pearson", "spearman", "kendall", "mae", "bias", "kappa")}
    among = reliability(run.features[:, :3], run.tasks)
    found |= {"alpha": among.alpha_interval, "icc": among.icc2_1}
    if targets:
        difference = run.truth[first].mean() - run.truth[second].mean()
        return {name: part.value for name, part in found.items()} | {"paired": difference, "lead": difference}
    estimated = estimate(
        run.features, run.labelled(random, min(30, len(run.truth) // 2)), run.systems, run.tasks, scale=(0, 100)
    )
    paired = paired_difference(run.truth[first], run.truth[second])
    return found | {"paired": paired, "lead": lead_between(estimated, first, second, run.tasks)}


def speed(options):
    """CPU time of one call on 1,600 cells, beside SciPy's bootstrap of the experts' mean as a yardstick."""
    run = simulated_run("good", systems=16, tasks=100)
    for labels in (100, 1600):
        expert = run.labelled(np.random.default_rng(0), labels)
        calls = {
            "scipy.stats.bootstrap": lambda e=expert: stats.bootstrap((e[~np.isnan(e)],), np.mean, method="percentile"),
            "estimate": lambda e=expert: estimate(run.features, e, run.systems, run.tasks),
            "calibrate": lambda e=expert: calibrate(run.features, e, run.systems, run.tasks),
        }
        print(f"{labels} labels: " + ", ".join(f"{name} {1000 * seconds(call):.0f} ms" for name, call in calls.items()))


def import_speed(options):
    """CPU time to import 120,000 rows into an empty workspace, beside only parsing them with `csv.DictReader`."""
    from judge.experts import import_scores
    from judge.workspace import Workspace

    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        rows = product(range(4000), "abcde", "uvwxyz")
        lines = [f"{item},{judge},{criterion},{random.integers(1, 6)}" for item, judge, criterion in rows]
        path.write_text("\n".join(["item_id,judge,criterion,score", *lines]), encoding="utf-8")
        parsing = seconds(lambda: list(csv.DictReader(path.read_text(encoding="utf-8").splitlines())), 3)
        whole = seconds(lambda: import_scores(Workspace(tempfile.mkdtemp(dir=folder)), path, "run", "judge"), 3)
    print(f"{len(lines)} rows: import {whole:.1f} s, csv.DictReader {parsing:.2f} s, ratio {whole / parsing:.0f}")


def seconds(call, repeats=9):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return np.median(times)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hanna, ratings, simulation, gaps, resampling, speed, import_speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--judge", default="Beluga-13B/p2")
    parser.add_argument("--scale", nargs=2, type=float, default=(1, 5))
    parser.add_argument("--labels", nargs="+", type=int, default=[100, 30])
    parser.add_argument("--draws", type=int, default=1000)
    arguments = parser.parse_args()
    if arguments.part in ("hanna", "ratings") and not arguments.folder:
        parser.error(f"{arguments.part} needs the folder of the ratings")
    parts[arguments.part](arguments)
