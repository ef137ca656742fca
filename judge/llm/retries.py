"""When to try a failed call again, and when to give a whole endpoint up."""

import math
import random
import time
from dataclasses import dataclass

from judge.llm.responses import Fault
from judge.messages import _

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30.0
LONGEST_RETRY_AFTER = 300.0
LONGEST_OUTAGE = 900.0
_MOST_RATE_LIMITS = 50
_MOST_BATCH_RETRIES = 2
# How many calls may use up their tries, by the last fault, before the endpoint is given up.
_IN_A_ROW = {"limited": 8}
_IN_A_ROW_FROM_THE_START = {"unreachable": 1, "limited": 1, "server": 32, "lost": 32, "late": 32}


@dataclass
class RetryCounts:
    """The failures of one call so far."""

    answers_seen: int
    failures: int = 0
    rate_limits: int = 0


class RetryPolicy:
    """Counts one endpoint's failures. Once `given_up` holds a reason, calls fail at once, with no retries."""

    def __init__(self, retries: int, batch: bool) -> None:
        self._retries = min(retries, _MOST_BATCH_RETRIES) if batch else retries
        self._batch = batch
        self._answers = 0
        self._calls_failed = 0
        self._failing_since: float | None = None
        self.given_up: str | None = None

    def start(self) -> RetryCounts:
        return RetryCounts(self._answers)

    def answered(self) -> None:
        self._answers += 1
        self._calls_failed = 0
        self._failing_since = None

    def pause(self, fault: Fault, tries: RetryCounts) -> float | None:
        """Seconds to wait before the next try, or None where there is to be none."""
        now = time.monotonic()
        self._failing_since = self._failing_since or now
        # Being turned away while other calls get through is queueing, not failure.
        if fault.kind == "limited" and self._answers > tries.answers_seen and tries.rate_limits < _MOST_RATE_LIMITS:
            tries.rate_limits += 1
        else:
            tries.failures += 1
        tries.answers_seen = self._answers
        if fault.wait is not None and fault.wait > LONGEST_RETRY_AFTER:
            self.given_up = _("it asks to wait {wait:.0f} s ({fault})", wait=fault.wait, fault=fault)
            return None
        if self._batch:
            return None if tries.failures > self._retries else 0.0
        # Allowances are counted by the minute, which the usual tries would not outlast.
        if tries.failures > self._retries + (2 if fault.kind == "limited" and self._retries else 0):
            self._calls_failed += 1
            most = (_IN_A_ROW if self._answers else _IN_A_ROW_FROM_THE_START).get(fault.kind, math.inf)
            if self._calls_failed >= most or now - self._failing_since > LONGEST_OUTAGE:
                self.given_up = _("it keeps failing ({fault})", fault=fault)
            return None
        if fault.wait is not None:
            return fault.wait
        return min(FIRST_PAUSE * 2 ** min(max(tries.failures - 1, 0), 16), LONGEST_PAUSE) * random.uniform(0.5, 1)
