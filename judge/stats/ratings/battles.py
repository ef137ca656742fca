"""Pairs of answers as arrays, and Bradley and Terry's (1952) model of who wins them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from judge.stats.calibration.cells import Codes, Floats, Mask

NEWTON_STEPS = 100
TOLERANCE = 1e-7


@dataclass(frozen=True)
class Battles:
    """Each battle sets an answer of system `a` against one of system `b`, on one task. All three are codes from 0.

    An outcome is the share of a battle that `a` won: 1, 0, or a half for a tie.
    """

    a: Codes
    b: Codes
    task: Codes
    systems: int

    def where(self, kept: Mask) -> "Battles":
        return Battles(self.a[kept], self.b[kept], self.task[kept], self.systems)

    @cached_property
    def design(self) -> Any:
        """A sparse row for each battle, with 1 for `a` and -1 for `b`."""
        from scipy.sparse import csr_array

        count = len(self.a)
        entries = np.tile([1.0, -1.0], count), np.column_stack([self.a, self.b]).ravel(), 2 * np.arange(count + 1)
        return csr_array(entries, shape=(count, self.systems))

    @cached_property
    def games(self) -> Floats:
        """How often each two systems met."""
        return self.wins(np.ones(len(self.a)), np.ones(len(self.a)))

    @cached_property
    def linked(self) -> Mask:
        """Whether each two systems met, or are joined by a chain of systems that did."""
        reach = self.games + np.eye(self.systems)
        for _ in range(self.systems.bit_length()):
            reach = np.sign(reach @ reach)
        return reach > 0

    def wins(self, won: Floats, lost: Floats | None = None) -> Floats:
        """How much each row's system won against each column's."""
        size, shape = self.systems**2, (self.systems, self.systems)
        of_a = np.bincount(self.a * self.systems + self.b, won, size)
        of_b = np.bincount(self.b * self.systems + self.a, 1 - won if lost is None else lost, size)
        return (of_a + of_b).reshape(shape).astype(float)

    def scatter(self, residuals: Floats) -> Floats:
        """The covariance of the systems' summed residuals. Battles on one task share answers, so a task is the unit."""
        from scipy.sparse import csr_array

        by_task = csr_array((residuals, (self.task, np.arange(len(self.task))))) @ self.design
        return np.asarray((by_task.T @ by_task).toarray())

    def virtual_ties(self, count: float) -> Floats:
        """About `count` ties for each system, spread over those that it met. They keep an unbeaten system finite."""
        shares = self.games / np.maximum(self.games.sum(axis=1, keepdims=True), 1)
        return np.asarray(count * (shares + shares.T) / 2)


def laplacian(weights: Floats) -> Floats:
    """The information about strengths in games of these weights."""
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def chances(strengths: Floats) -> Floats:
    """The chance that each row's system beats each column's."""
    return np.asarray(1 / (1 + np.exp(strengths - strengths[:, None])))


def bradley_terry(battles: Battles, outcomes: Floats, ties: float = 1) -> tuple[Floats, Floats]:
    """The systems' strengths in log odds, and the inverse of their information. Each linked group has a mean of 0.

    >>> battles = Battles(np.zeros(99, int), np.ones(99, int), np.arange(99), 2)
    >>> strengths, _ = bradley_terry(battles, np.repeat([1, 0.5, 0], [70, 9, 20]))
    >>> round(float(chances(strengths)[0, 1]), 3)
    0.75
    """
    wins = battles.wins(outcomes) + battles.virtual_ties(ties) / 2
    games, group_mean = wins + wins.T, battles.linked / battles.linked.sum(axis=1)
    strengths = np.zeros(battles.systems)
    for _ in range(NEWTON_STEPS):
        expected = chances(strengths)
        inverse = np.linalg.inv(laplacian(games * expected * expected.T) + group_mean) - group_mean
        step = inverse @ (wins - games * expected).sum(axis=1)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < TOLERANCE:
            break
    return strengths, inverse
