"""Seeded runs whose true scores are all known, for measuring coverage."""

from typing import NamedTuple

import numpy as np

from judge.stats.estimation.comparisons import Contestant, lead_over


class SimulatedRun(NamedTuple):
    features: np.ndarray
    truth: np.ndarray
    systems: np.ndarray
    tasks: np.ndarray

    def labelled(self, random, n):
        """The experts' column, had they scored `n` cells at random."""
        expert = np.full(len(self.truth), np.nan)
        chosen = random.permutation(len(expert))[:n]
        expert[chosen] = self.truth[chosen]
        return expert

    def system_means(self):
        return np.bincount(self.systems, self.truth) / np.bincount(self.systems)


KINDS = (
    "good",
    "useless",
    "biased",
    "favourite",
    "erratic system",
    "half zeros",
    "rare misses",
    "pass or fail",
    "passing favourite",
)


def simulated_run(kind, seed=0, systems=6, tasks=150):
    """A run on the scale 0 to 100, with a judge of five criteria that fails in the way that `kind` names."""
    random = np.random.default_rng(seed)
    system, task = np.repeat(np.arange(systems), tasks), np.tile(np.arange(tasks), systems)
    size = len(system)
    quality = 62 + random.normal(0, 7, systems)[system] + random.normal(0, 8, tasks)[task] + random.normal(0, 11, size)
    truth = quality + random.normal(0, 6, size)
    features = quality[:, None] + random.normal(0, 7, (size, 1)) + random.normal(0, 8, (size, 5))
    if kind == "useless":
        features = random.normal(70, 12, (size, 5))
    elif kind == "biased":
        features = 55 + 0.5 * features
    elif kind == "favourite":  # The judge overrates one system, as a model may overrate its own answers.
        truth[system == 0] -= 20
    elif kind == "erratic system":
        truth[system == 0] += random.normal(0, 25, tasks)
    elif kind == "half zeros":
        zero = random.random(size) < 0.5
        truth[zero], features[zero] = 0, 0
    elif kind == "rare misses":  # Experts give 0 to one cell in twenty that the judge liked.
        truth[random.random(size) < 0.05] = 0
    elif kind in ("pass or fail", "passing favourite"):  # The judge passes every sound answer, and one failure in six.
        truth = 100.0 * (quality > 55)
        features = np.maximum(truth, 100.0 * (random.random(size) < 1 / 6))[:, None]
        if kind == "passing favourite":  # Experts also fail a quarter of one system's answers.
            truth[(system == 0) & (random.random(size) < 0.25)] = 0
    return SimulatedRun(np.clip(features, 0, 100), np.clip(truth, 0, 100), system, task)


def lead_between(estimate, first, second, tasks):
    """The gap between two sets of rows of one estimate, each with a row for every task."""
    parts = [(estimate._completion.only(rows), tasks[rows]) for rows in (first, second)]
    return lead_over(*(Contestant(run, task, run.mean().value, task) for run, task in parts))
