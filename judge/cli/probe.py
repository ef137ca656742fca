"""`judge probe`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli import options as shared
from judge.cli.output import number, print_json, print_table, progress_bars, say, warn
from judge.errors import percent

if TYPE_CHECKING:
    from judge.suites import JudgeResult, Probe, ProbeRate

MOST_LISTED = 10


def probe(
    run: shared.RunArgument,
    model: Annotated[
        list[str] | None, typer.Option("--model", metavar="M", help="An LLM judge to examine. Repeat it to compare.")
    ] = None,
    judge: Annotated[
        list[str] | None,
        typer.Option("--judge", metavar="J", help="A judge by its name in reports: checks, or a panel such as M1+M2."),
    ] = None,
    base_url: shared.BaseUrlOption = None,
    concurrency: shared.ConcurrencyOption = None,
    samples: shared.SamplesOption = None,
    budget: shared.BudgetOption = None,
    batch: shared.BatchOption = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Plant the copies and show the cost; call no model.")
    ] = False,
    only: shared.OnlyOption = None,
    cells: Annotated[int, typer.Option("--cells", metavar="N", min=1, help="The most good cells to copy.")] = 200,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="Another seed plants other changes.")] = 0,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Where the copies go. By default probes/RUN.")
    ] = None,
    force: shared.ForceOption = False,
    workspace: shared.WorkspaceOption = shared.HERE,
    as_json: shared.JsonOption = False,
) -> None:
    """Examine a judge with faults and harmless changes planted in copies of a run's good cells."""
    from judge.cli.costs import show_plan
    from judge.llm import ModelOptions
    from judge.suites import Probe, ProbeOptions, Prober
    from judge.workspace import Workspace

    models = ModelOptions(tuple(model or ()), base_url, concurrency, samples, budget, batch)
    options = ProbeOptions(models, judge or (), only or (), cells, seed, out, force)
    with progress_bars() as progress:
        prober = Prober(Workspace(workspace), run, options, progress)
        result = prober.plan() if dry_run else prober.examine()
    if not isinstance(result, Probe):
        (print_json if as_json else show_plan)(result)
        return
    for warning in result.warnings:
        warn(warning)
    (print_json if as_json else _show)(result)
    raise typer.Exit(1 if any(judge.failed for judge in result.judges) else 0)


def _show(result: "Probe") -> None:
    judges = result.judges
    headers = [text for judge in judges for text in (judge.judge, "95% interval", "Mean change")]
    say(f"Run {result.run}: {result.cells} good cells, with changed copies in {result.folder}")
    faults = {kind: [judge.faults[kind] for judge in judges] for kind in result.faults}
    faults["all of meaning"] = [judge.meaning_faults for judge in judges]
    faults["all"] = [judge.all_faults for judge in judges]
    rows = [[kind, *(text for rate in rates for text in _cells(rate.caught, rate))] for kind, rates in faults.items()]
    print_table(["Fault", *headers], rows, "Faults caught (each should lower the score)")
    if (meaning := judges[-1].meaning_faults).planted:
        say(
            f"`checks` missed {meaning.planted - meaning.caught} of {meaning.planted} faults of meaning "
            f"({', '.join(result.meaning_kinds)}). Code finds values, not what is said of them: "
            "that takes a --model or an expert."
        )
    changes = {kind: [judge.harmless[kind] for judge in judges] for kind in result.harmless}
    changes["all"] = [judge.all_harmless for judge in judges]
    rows = [[kind, *(text for rate in rates for text in _cells(rate.moved, rate))] for kind, rates in changes.items()]
    print_table(["Change", *headers], rows, "Harmless changes that moved the score (none should)")
    print_table(
        ["Judge", "Repeats that differ", "Mean difference", "Noise threshold", "Copies not compared", "Calls", "Cost"],
        map(_noise_and_cost, judges),
        "Noise on unchanged cells, and cost",
    )
    for judge in judges:
        for title, misses in (("missed", judge.missed), ("was moved by", judge.moved)):
            if misses:
                rest = f" (the first {MOST_LISTED} of {len(misses)}; probe.json has all)" * (len(misses) > MOST_LISTED)
                say(f"\nWhat {judge.judge} {title}{rest}", "bold")
            for miss in misses[:MOST_LISTED]:
                say(f"{miss.folder}\n    {number(miss.original_score)} → {number(miss.score)}: {miss.change}")


def _cells(count: int, rate: "ProbeRate") -> list[str | None]:
    if not rate.rate:
        return [None] * 3
    change = None if rate.mean_change is None else f"{rate.mean_change:+.1f}"
    return [
        f"{count}/{rate.planted} {percent(rate.rate.value):>4}",
        f"{rate.rate.low:.0%}–{rate.rate.high:.0%}",
        change,
    ]


def _noise_and_cost(judge: "JudgeResult") -> list[object]:
    noise = judge.noise
    return [
        judge.judge,
        f"{noise.moved}/{noise.repeats}",
        number(noise.mean_absolute_change),
        number(noise.threshold),
        judge.all_faults.unjudged + judge.all_harmless.unjudged,
        judge.calls,
        "unknown" if judge.cost_usd is None else f"${judge.cost_usd:.4f}",
    ]
