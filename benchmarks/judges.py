"""How well judges are told apart, and what earlier and taught scores do to an estimate.

    python benchmarks/judges.py equal            two equally good judges: how often one is called better
    python benchmarks/judges.py choice FOLDER    choosing among real judges with 100 scores
    python benchmarks/judges.py herd             the same among simulated judges, most of which may share an error
    python benchmarks/judges.py earlier FOLDER   a new run with 30 scores, with and without 300 earlier ones
    python benchmarks/judges.py taught           the estimate's coverage under a judge that `align` taught

FOLDER is as for benchmarks/calibration.py, whose `simulation` has the coverage under rare zeros.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from scipy import stats

from calibration import SimulatedRun, load_ratings, simulated_run
from judge.stats.agreement.contests import contest, held_out
from judge.stats.estimation.means import estimate

HANNA_SCALE = (1, 5)
SLIPS = {"pass or fail, 88% right": 0.12, "pass or fail, 95% right": 0.05}


def twin_judges(random, kind, count, systems, tasks):
    """Judges that see the same quality through noise of their own, and the experts' scores."""
    system, task = np.repeat(np.arange(systems), tasks), np.tile(np.arange(tasks), systems)
    size = len(task)
    quality = 62 + random.normal(0, 7, systems)[system] + random.normal(0, 8, tasks)[task] + random.normal(0, 11, size)
    if kind in SLIPS:
        truth = 100.0 * (quality > 55)
        judges = [np.where(random.random(size) < SLIPS[kind], 100 - truth, truth)[:, None] for _ in range(count)]
    else:
        truth = np.clip(quality + random.normal(0, 6, size), 0, 100)
        judges = [
            quality[:, None] + random.normal(0, 9, (size, 1)) + random.normal(0, 8, (size, 5)) for _ in range(count)
        ]
    return [SimulatedRun(np.clip(features, 0, 100), truth, system, task) for features in judges]


def compared(runs, expert, scale):
    predictions = [held_out(run.features, expert, run.systems, run.tasks, scale) for run in runs]
    return contest(predictions, expert, runs[0].tasks)


def equal(options):
    """`align` adopts where the second judge beats the first, by the same test."""
    print(f"{'scores':24}{'judges':>7}{'labels':>7}{'one called better':>19}{'align adopts':>14}")
    for kind, count, labels in (*product(["points", *SLIPS], [2], [100, 30]), ("points", 5, 100)):
        random, called, adopted = np.random.default_rng(0), [], []
        for _ in range(options.draws):
            runs = twin_judges(random, kind, count, systems=4, tasks=60)
            found = compared(runs, runs[0].labelled(random, labels), (0, 100))
            called.append(any(found.beats(a, b) or found.beats(b, a) for a, b in found.differences))
            adopted.append(found.beats(1, 0))
        adopts = f"{np.mean(adopted):.3f}" if count == 2 else ""
        print(f"{kind:24}{count:>7}{labels:>7}{np.mean(called):>19.3f}{adopts:>14}", flush=True)


def choice(options):
    """A fit's true error is that on the cells which its draw left unscored; a judge's is the mean of its fits'."""
    runs, random = list(load_ratings(options.folder, HANNA_SCALE).values()), np.random.default_rng(0)
    of_fits, contests = [], []
    for _ in range(options.draws):
        expert = runs[0].labelled(random, 100)
        scores = np.array([held_out(run.features, expert, run.systems, run.tasks, HANNA_SCALE) for run in runs])
        contests.append(contest(list(scores), expert, runs[0].tasks))
        of_fits.append(np.abs(scores - runs[0].truth)[:, np.isnan(expert)].mean(axis=1))
    of_judges = np.mean(of_fits, axis=0)
    for name, true in (("judge", np.tile(of_judges, (options.draws, 1))), ("fit", np.array(of_fits))):
        show_regret(f"True error above the best {name}'s", true, contests)
    wrongly = np.mean([found.is_beaten(int(of_judges.argmin())) for found in contests])
    print(f"The best judge is called clearly worse in {wrongly:.3f} of draws")


def herd(options):
    """The rule leans on what the judges agree on, so it is tried where four of five share one error."""
    for name, shared, own in (("independent", 0, (7, 9, 9, 11, 13)), ("a herd of worse ones", 11, (9, 3, 3, 3, 3))):
        random, errors, contests = np.random.default_rng(0), [], []
        for _ in range(options.draws):
            (run,) = twin_judges(random, "points", 1, systems=4, tasks=60)
            noise = random.normal(0, own, (len(run.truth), len(own)))
            noise[:, 1:] += random.normal(0, shared, (len(run.truth), 1))
            expert = run.labelled(random, 100)
            scores = [held_out((run.truth + each)[:, None], expert, run.systems, run.tasks, None) for each in noise.T]
            contests.append(contest(scores, expert, run.tasks))
            errors.append(np.abs(np.array(scores) - run.truth)[:, np.isnan(expert)].mean(axis=1))
        show_regret(f"Five judges, {name}", np.array(errors), contests)


def show_regret(title, true_errors, contests):
    above, draws = true_errors - true_errors.min(axis=1, keepdims=True), np.arange(len(contests))
    chosen = above[draws, [found.best for found in contests]]
    least = above[draws, [np.argmin(found.errors) for found in contests]]
    figures = f"chosen {chosen.mean():.4f} ± {stats.sem(chosen):.4f}, by least error {least.mean():.4f}"
    print(f"{title}: {figures}, by lot {above.mean():.4f}", flush=True)


def earlier(options):
    """Each draw takes four systems for the new run, and the others for the earlier ones."""
    world = load_ratings(options.folder, HANNA_SCALE)["Beluga-13B/p2"]
    print(f"{'the earlier runs':20}{'saving without':>16}{'with':>8}{'coverage without':>18}{'with':>8}")
    for name in ("as they are", "scored in reverse"):
        random, rows = np.random.default_rng(0), []
        for _ in range(options.draws):
            is_new = np.isin(world.systems, random.permutation(world.systems.max() + 1)[:4])
            new, old = (SimulatedRun(*(column[part] for column in world)) for part in (is_new, ~is_new))
            expert, before = new.labelled(random, 30), old.labelled(random, 300)
            given = old.features, before if name == "as they are" else 6 - before, old.systems, old.tasks
            both = [
                estimate(new.features, expert, new.systems, new.tasks, scale=HANNA_SCALE, earlier=each)
                for each in (None, given)
            ]
            alone = 2 * stats.t.ppf(0.975, 29) * stats.sem(expert[~np.isnan(expert)])
            rows.append([alone, *(e.width for e in both), *(e.low <= new.truth.mean() <= e.high for e in both)])
        alone, without, helped, *coverage = np.mean(rows, axis=0)
        savings = f"{(alone / without) ** 2:>16.3f}{(alone / helped) ** 2:>8.3f}"
        print(f"{name:20}{savings}{coverage[0]:>18.3f}{coverage[1]:>8.3f}", flush=True)


def taught(options):
    """The judge overrates by 10 points, but has learned the training cells by heart, and half of their tasks' bias."""
    run = simulated_run("good")
    print(f"{'labels':>7}{'without the judge on taught tasks':>35}{'with it':>9}")
    for labels in (100, 300):
        random, rows = np.random.default_rng(0), []
        for _ in range(options.draws):
            expert = run.labelled(random, labels)
            tasks = random.permutation(np.unique(run.tasks[~np.isnan(expert)]))
            in_training = np.isin(run.tasks, tasks[::2])
            learned = in_training & ~np.isnan(expert)
            features = np.where(learned[:, None], run.truth[:, None], run.features + 10 - 5 * in_training[:, None])
            blanked = np.where(in_training[:, None], np.nan, features)
            both = [estimate(each, expert, run.systems, run.tasks, scale=(0, 100)) for each in (blanked, features)]
            rows.append([found.low <= run.truth.mean() <= found.high for found in both])
        print("{:>7}{:>35.3f}{:>9.3f}".format(labels, *np.mean(rows, axis=0)), flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (equal, choice, herd, earlier, taught)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--draws", type=int, default=1000)
    arguments = parser.parse_args()
    if arguments.part in ("choice", "earlier") and not arguments.folder:
        parser.error(f"{arguments.part} needs the folder of the ratings")
    parts[arguments.part](arguments)
