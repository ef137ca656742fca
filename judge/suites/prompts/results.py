"""A prompt test's results: one summary for each prompt and model, and one row for each cell."""

from collections.abc import Iterator
from typing import Any

from judge.analysis import cost_of, latency_of
from judge.scoring import passes, rate, reliability
from judge.suites.prompts.evaluation import Evaluation, Variant
from judge.workspace import Workspace, open_source


def summary_of(variant: Variant) -> dict[str, Any]:
    """`n` counts the cells that have a score, the failed requests among them."""
    verdicts, summary, usage = variant.scoring.verdicts, variant.scoring.summary, variant.scoring.usage
    share = rate(verdicts, lambda verdict: passes(verdict, variant.scoring.pass_line))
    return {
        "run": variant.scoring.run.name,
        "model": variant.model,
        "prompt": str(variant.prompt),
        "judge": variant.scoring.judge.name,
        "passed": share.count if share else 0,
        "n": summary.product.n,
        "pass_rate": share and {"value": share.value, "low": share.low, "high": share.high},
        "mean": summary.product.mean,
        "answerless": sum("empty_answer" in verdict.rules for verdict in verdicts),
        "failed": sum("product_error" in verdict.rules for verdict in verdicts),
        "missing": summary.missing,
        "unjudged": summary.unjudged,
        "cost_usd": cost_of((each.cost_usd, each.status, each.rules) for each in verdicts),
        "judge_cost_usd": usage.cost_usd if usage else 0.0,
        "latency_s": latency_of(each.latency_s for each in verdicts),
        **reliability(verdicts, variant.scoring.pass_line),
    }


def cell_rows(workspace: Workspace, evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    """In the order of the case file."""
    cases = {case.id: (position, case) for position, case in enumerate(evaluation.cases)}
    for variant in evaluation.variants:
        run = variant.scoring.run
        outputs = {cell.key: cell.output for cell in open_source(workspace, run.name).cells()}
        for verdict in sorted(variant.scoring.verdicts, key=lambda verdict: cases[verdict.task_id][0]):
            case, output = cases[verdict.task_id][1], outputs.get(verdict.key)
            record = output.record.model_dump() if output else {}
            yield {
                "run": run.name,
                "model": variant.model,
                "prompt": str(variant.prompt),
                "task_id": case.id,
                "trial": verdict.trial,
                "input": case.fields.get("input"),
                "expected": case.expected,
                "answer": output.answer if output else None,
                "passed": None if verdict.final_score is None else passes(verdict, variant.scoring.pass_line),
                "score": verdict.final_score,
                "status": verdict.status,
                "reason": verdict.reason,
                **{name: record.get(name) for name in ("input_tokens", "output_tokens", "cost_usd", "latency_s")},
            }
