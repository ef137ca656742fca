"""What calls to models cost, or would."""

from typing import Any

from judge.cli.output import dollars, say
from judge.llm import Plan, Usage


def show_usage(usage: Usage) -> None:
    say(
        f"Calls: {usage.calls:,} made, {usage.cached:,} from the cache, {usage.retries:,} retried, {usage.failed:,} "
        f"failed. Tokens: {usage.input_tokens:,} in, {usage.output_tokens:,} out. Cost: {dollars(usage.cost_usd)}."
    )
    for adaptation in usage.adaptations:
        say(f"Adapted: {adaptation}")
    if usage.budget_spent:
        say("The budget is spent. The same command with a new --budget goes on from here.", "yellow")


def show_plan(plan: Plan) -> None:
    say(f"Calls: {plan.calls:,} to make, {plan.cached:,} cached or repeated.")
    say(f"Tokens, estimated: {plan.input_tokens:,} in, {plan.output_tokens:,} out.")
    if plan.cost_usd is None:
        say("Cost: unknown. Give the model's price under [prices] in judge.toml.")
    else:
        say(f"Cost: about {dollars(plan.cost_usd)}; {dollars(plan.max_cost_usd)} if every reply runs to its limit.")


def show_prompts(bodies: list[dict[str, Any]]) -> None:
    """Each message as it would be sent, with no line wrapped."""
    for body in bodies:
        for message in body["messages"]:
            say(f"===== {message['role']}, to {body['model']} =====", "bold")
            content = message["content"]
            say(content if isinstance(content, str) else "\n".join(part.get("text", "[picture]") for part in content))
