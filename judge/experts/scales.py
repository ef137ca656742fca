"""The range that a run's scores lie in."""

from typing import NamedTuple


class Scale(NamedTuple):
    """The range of a run's totals."""

    low: float
    high: float

    def points(self, difference: float) -> float:
        """A difference as points out of 100. Rounded, so that 4.2 - 3.4 on a scale of 1 to 5 is exactly 20."""
        return round(100 * difference / (self.high - self.low), 6)
