"""How often the published ranking holds the truth, when experts score a random part of a fully rated set.

    python benchmarks/ranking.py ../shared/data/hanna --scale 1 5 --judge ChatGPT/p1 --judge Beluga-13B/p2

FOLDER holds items.jsonl, human.csv and judge.csv. The figures come from `load_figures`, as those of every report do.
The baseline averages the experts' scores with the judge's raw ones, and tests the gaps between those means.
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import false_discovery_control, kendalltau

from judge.analysis import load_figures
from judge.experts import import_scores
from judge.stats import paired_difference
from judge.workspace import Store, Workspace

RUN = "rated"


class PartlyRated(Store):
    """A fully rated store, read as if experts had scored only some rows. Nothing is written for a draw."""

    def __init__(self, path):
        super().__init__(path)
        self._answers, self._draws, self._drawn, self._considered = cache(super().query), 0, None, None

    def draw(self, drawn, considered=None):
        """Each has a mask of rows for each run. With `considered`, the rows are those of a sample."""
        self._draws, self._drawn, self._considered = self._draws + 1, drawn, considered

    def query(self, sql, *parameters):
        return self._answers(sql, *(tuple(each) if isinstance(each, list) else each for each in parameters))

    def stamps(self):
        return dict.fromkeys(super().stamps(), (self._draws,))

    def remember(self, key, compute, stamp=None):
        if key == "twins":
            return {}
        if key[0] != "scores":
            return super().remember(key, compute, stamp)
        table = super().remember(key, compute, "for good")
        if self._drawn is None:
            return table
        rows = self._drawn[key[1]]
        unrated = {"people": None, "experts": np.nan, "source": "judge"}
        unrated |= {"status": table.judge_status, "score": table.judged}
        columns = {name: np.where(rows, getattr(table, name), other) for name, other in unrated.items()}
        sampled = {"drawn": rows, "samples": self._considered[key[1]].astype(int)} if self._considered else {}
        return replace(table, **columns, **sampled)


def imported(folder, root, judges, scale):
    with (folder / "judge.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with (root / "judge.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *(row for row in rows if row[header.index("judge")] in judges)])
    workspace = Workspace(root)
    import_scores(workspace, root / "judge.csv", RUN, "judge", items=folder / "items.jsonl")
    import_scores(workspace, folder / "human.csv", RUN, "expert", scale=scale)
    return PartlyRated(workspace.database)


def published(figures):
    """Each system's value and interval, and the pairs whose gap is called beyond chance, the leader first."""
    ranking = {each.name: (each.value, each.low, each.high) for each in figures.ranking}
    return ranking, [(gap.ahead, gap.behind) for gap in figures.gaps if not gap.could_be_chance]


def averaged(figures):
    scores = {name: each.score[np.argsort(each.task_code)] for name, each in figures.systems.items()}
    gaps = {(a, b): paired_difference(scores[a], scores[b]) for a, b in combinations(scores, 2)}
    adjusted = zip(gaps.items(), false_discovery_control([gap.p_value for gap in gaps.values()]), strict=True)
    clear = [pair if gap.value > 0 else pair[::-1] for (pair, gap), p in adjusted if p <= 0.05]
    return {name: (fmean(each), np.nan, np.nan) for name, each in scores.items()}, clear


def measure(store, judge, labels, draws):
    size = len(store.cells(RUN))
    store.draw(None)
    truth = {each.name: each.value for each in load_figures(store, [RUN], judge).ranking}
    random, found = np.random.default_rng(0), defaultdict(list)
    for _ in range(draws):
        store.draw({RUN: np.isin(np.arange(size), random.choice(size, labels, replace=False))})
        figures = load_figures(store, [RUN], judge)
        for method in (published, averaged):
            ranking, clear = method(figures)
            (value, low, high), true = np.array([ranking[name] for name in truth], float).T, np.array([*truth.values()])
            held = np.nan if method is averaged else np.mean((low <= true) & (true <= high))
            wrong = any(truth[ahead] <= truth[behind] for ahead, behind in clear)
            row = held, wrong, len(clear), np.abs(value - true).mean(), kendalltau(value, true).statistic
            found[method.__name__].append(row)
    return {name: np.mean(rows, axis=0) for name, rows in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--judge", action="append", required=True)
    parser.add_argument("--scale", type=float, nargs=2, required=True)
    parser.add_argument("--labels", type=int, default=100)
    parser.add_argument("--draws", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        store = imported(options.folder, Path(root), options.judge, tuple(options.scale))
        print("judge | figure | intervals that hold | draws with a wrong gap | gaps called | error | Kendall's tau")
        for judge in options.judge:
            for name, (held, wrong, gaps, error, tau) in measure(store, judge, options.labels, options.draws).items():
                print(f"{judge} | {name} | {held:.1%} | {wrong:.1%} | {gaps:.1f} | {error:.2f} | {tau:.2f}", flush=True)


if __name__ == "__main__":
    main()
