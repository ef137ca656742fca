"""What a command's calls came to, and what they would come to."""

from collections.abc import Sequence

from pydantic import BaseModel, Field


class Usage(BaseModel):
    """`calls` counts the completions paid for now; `cost_usd` is None where a model's price is unknown."""

    calls: int = 0
    cached: int = 0
    retries: int = 0
    failed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0
    budget_spent: bool = False
    adaptations: list[str] = []
    # What a budget counted, which includes the unanswered calls that may have been billed.
    charged_usd: float = Field(default=0.0, exclude=True)

    def add(self, other: "Usage") -> None:
        """For a command whose calls come in several steps."""
        for name in ("calls", "cached", "retries", "failed", "input_tokens", "output_tokens", "charged_usd"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.cost_usd = total_cost(self.cost_usd, other.cost_usd)
        self.budget_spent |= other.budget_spent
        self.adaptations = list(dict.fromkeys([*self.adaptations, *other.adaptations]))


class Plan(BaseModel):
    """Estimates for the calls that the cache cannot answer. `max_cost_usd` has every call run to its token limit."""

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0
    max_cost_usd: float | None = 0.0


def total_plan(plans: Sequence[Plan]) -> Plan:
    totals = {name: total_cost(*(getattr(plan, name) for plan in plans)) for name in Plan.model_fields}
    return Plan.model_validate(totals)


def total_cost(*costs: float | None) -> float | None:
    """One unknown cost makes the sum unknown."""
    known = [cost for cost in costs if cost is not None]
    return sum(known) if len(known) == len(costs) else None
