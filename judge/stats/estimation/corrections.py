"""What a random sample of errors says about the cells that no expert scored."""

from dataclasses import dataclass, replace
from math import hypot, sqrt

import numpy as np

from judge.stats.calibration.cells import Floats

CONFIDENCE = 0.95
# A few errors say little about their own spread, so a system borrows this many degrees of freedom from the run.
BORROWED_DEGREES = 3
USUAL_SPREADS = 4
# Leaning to one side may shorten the other only this far, since a sample with too many rare errors also looks skewed.
LEAST_SIDE = 0.9


@dataclass(frozen=True)
class Correction:
    """The predictions' mean error on the unscored cells, and all that its interval is made from.

    `sample` is the sample's effective size, `skew` the errors' third moment over their second, and `misses` the
    size of an error, downward and upward, that may exist although the sample holds none like it.
    """

    mean: float
    variance: float
    skew: float
    sample: float
    degrees: float
    unscored: float
    misses: tuple[float, float]

    def reach(self) -> tuple[float, float]:
        """How far below and above `mean` the interval goes.

        A t interval for the mean of the unscored cells alone, which is the finite-population correction. Three guards
        keep it honest where errors are rare and large, as with pass or fail. It stretches to the side of the skew, as
        Wilson's does. It allows for a share of misses too small to have shown up (the rule of three). And as far as
        a fall lies beyond the errors' usual spread, it counts two more falls than were seen, as Agresti and Coull do.
        """
        factor, unseen = self._factor, self._unseen
        lean = factor * self.skew / 2 * self.unscored / (self.unscored + self.sample)
        falls = 2 * max(self.misses[0] ** 2 - USUAL_SPREADS**2 * self.variance, 0) / self.sample

        def side(variance: float, lean: float, miss: float) -> float:
            plain = sqrt(factor * variance)
            return max(LEAST_SIDE * plain, hypot(plain, lean) + lean, unseen * miss)

        return side(self.variance + falls, -lean, self.misses[0]), side(self.variance, lean, self.misses[1])

    def even_reach(self) -> float:
        """The same for differences of two systems' errors, which may miss either way alike."""
        return max(sqrt(self._factor * self.variance), self._unseen * max(self.misses))

    @property
    def _factor(self) -> float:
        return t_quantile(self.degrees) ** 2 * (1 / self.sample + 1 / self.unscored)

    @property
    def _unseen(self) -> float:
        return 1 - (1 - CONFIDENCE) ** (1 / self.sample)

    def with_more(self, labels: int, unscored: int) -> "Correction":
        """The same errors, had `labels` more of the `unscored` cells been scored."""
        sample = self.sample + labels
        return replace(self, sample=sample, degrees=self.degrees + labels, unscored=unscored - labels)


def t_quantile(degrees: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(degrees, 1), (1 + CONFIDENCE) / 2))


def correction_from(errors: Floats, stands_for: Floats, unscored: int, misses: tuple[float, float]) -> Correction:
    """Hájek's weighted mean; each error `stands_for` that many unscored cells."""
    share = stands_for / stands_for.sum()
    mean = float(share @ errors)
    centred = errors - mean
    sample = float(1 / (share @ share))
    second = float(share**2 @ centred**2)
    variance = second * sample**2 / (sample - 1) if sample > 1 + 1e-9 else 0.0
    skew = float(share**3 @ centred**3) * sample / second if second else 0.0
    return Correction(mean, variance, skew, sample, sample - 1, unscored, misses)


def moderated(own: Correction, whole: Correction) -> Correction:
    """A system's correction, with its variance pulled toward that of the whole run."""
    borrowed = min(BORROWED_DEGREES, max(whole.degrees, 1))
    degrees = own.degrees + borrowed
    return replace(own, variance=(own.degrees * own.variance + borrowed * whole.variance) / degrees, degrees=degrees)


def possible_miss(scores: Floats, scale: tuple[float, float]) -> float:
    """The whole range where scores sit at its ends, as with pass or fail; else one and a half standard deviations."""
    lowest, highest = scores.min(), scores.max()
    if lowest == highest:
        return float(scale[1] - scale[0]) if np.isfinite(scale).all() else max(abs(float(lowest)), 1.0)
    at_ends = float(np.mean((scores == lowest) | (scores == highest)))
    return max(1.5 * float(scores.std()), at_ends * float(highest - lowest))
