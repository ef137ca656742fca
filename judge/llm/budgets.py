"""A limit on spending that counts the calls in flight."""

import asyncio

from judge.messages import _

# Only an answer shows whether the provider bills past the token limit, so little is staked before the first.
_SHARE_BEFORE_AN_ANSWER = 1 / 8


class BudgetSpent(Exception):
    pass


class Budget:
    """A call goes out only when the most that it can cost is still free; what it did not use comes back."""

    def __init__(self, limit: float, spent: float = 0.0, batch: bool = False) -> None:
        self._limit = limit
        # A trial batch would add up to a day.
        self._share_at_stake = 1.0 if batch else _SHARE_BEFORE_AN_ANSWER
        self.spent = spent
        self._holding = 0.0
        self._in_flight = 0
        self._largest_overrun = 0.0
        self._largest_share = 0.0
        self._queue = asyncio.Lock()
        self._settled = asyncio.Event()

    async def reserve(self, most: float) -> float:
        """Hold `most` until `settle`, waiting for calls in flight to free it. Returns the amount held."""
        async with self._queue:
            while True:
                amount, left = max(most, self._largest_overrun), self._limit - self.spent
                if amount > left:
                    raise BudgetSpent(
                        _(
                            "the budget is spent: ${left:.4f} is left and the call may cost "
                            "${amount:.4f}; run the command again, or with a higher --budget, to go on",
                            left=max(left, 0),
                            amount=amount,
                        )
                    )
                if self._holding + amount <= left * self._share_at_stake or not self._in_flight:
                    self._holding += amount
                    self._in_flight += 1
                    return amount
                self._settled.clear()
                await self._settled.wait()

    def estimate_dropped(self, held: float) -> float:
        """What to count for a dropped call: the largest share of its reserve that any call has used so far."""
        return held * (self._largest_share or 1)

    def settle(self, held: float, cost: float, answered: bool) -> None:
        self._holding -= held
        self._in_flight -= 1
        self.spent += cost
        if answered and held:
            self._share_at_stake = 1.0
            self._largest_share = max(self._largest_share, min(cost / held, 1))
        # A provider that bills beyond the token limit (hidden reasoning, say) is expected to do it again.
        if cost > held:
            self._largest_overrun = max(self._largest_overrun, cost)
        self._settled.set()
