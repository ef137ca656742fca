"""`judge agree`."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.agree_items import show_items
from judge.cli.gates import RequireOption, show_gate, trust_gate
from judge.cli.options import HERE, JsonOption, RunsArgument, WorkspaceOption
from judge.cli.output import dollars, number, print_json, print_table, say
from judge.cli.statistics import JudgesOption, digits_for, interval, open_runs, say_notes, share_interval
from judge.errors import listed, percent

if TYPE_CHECKING:
    from judge.analysis import Agreement
    from judge.stats import Association, Reliability, Statistic


def agree(
    runs: RunsArgument,
    judges: JudgesOption = None,
    epsilon: Annotated[
        float, typer.Option("--epsilon", min=0, max=1, help="The judge's handicap in the alternative annotator test.")
    ] = 0.2,
    require: RequireOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Show how well a judge agrees with the experts, and the experts with each other."""
    from judge.analysis import agree as measure_agreement

    found = measure_agreement(*open_runs(workspace, runs), judges or (), epsilon=epsilon)
    gate = trust_gate(found.trust, require) if require else None
    if as_json:
        print_json(vars(found) | {"gate": gate._asdict()} if gate else found)
    else:
        _show(found)
    if gate:
        show_gate(gate, as_json)
        raise typer.Exit(0 if gate.passed else 1)


def _show(found: "Agreement") -> None:
    digits = digits_for(found.scale)
    say(f"{listed(found.runs)}: judge {found.judge or 'none'}. Intervals are 95%, over tasks.")
    blocks = {**found.criteria, "total": found.total}
    if found.total.n or any(block.n for block in found.criteria.values()):
        _pass_fail(found)
        if found.has_points:
            shared = {name: block for name, block in blocks.items() if block.n or name == "total"}
            _associations("The judge against the experts' mean", shared, digits)
        if len(found.modules) > 1:
            _associations("The total, by module", found.modules, digits)
        _decisions(found)
        _judges(found, digits)
        _versus(found, digits)
    if found.items:
        show_items(found.items)
    if found.raters:
        _experts(found, {name: block.experts for name, block in blocks.items()}, digits)
    say_notes(found.notes)
    say()
    say(f"{found.judge}: {found.verdict}" if len(found.judges) > 1 else found.verdict, "bold")


def _associations(title: str, blocks: Mapping[str, "Association"], digits: int) -> None:
    rows = [
        [
            name,
            block.n,
            *map(interval, (block.spearman, block.kappa)),
            *(interval(points, digits) for points in (block.mae, block.bias)),
        ]
        for name, block in blocks.items()
    ]
    print_table(["", "n", "Spearman", "kappa", "MAE", "bias"], rows, title)
    _reasons(blocks)


def _reasons(blocks: Mapping[str, object]) -> None:
    """Why each dash stands where it does."""
    where: dict[str, dict[str, None]] = defaultdict(dict)
    for name, block in blocks.items():
        for statistic in vars(block).values():
            if reason := getattr(statistic, "reason", None):
                where[reason][name] = None
    for reason, names in where.items():
        say(f"  {listed(names)}: {reason}.")


def _decisions(found: "Agreement") -> None:
    names = {"zero": "a zero", "cap": "a cap", "line_75": "a pass"}
    rows = [
        [names[name], each.both, each.judge_only, each.experts_only, each.neither, interval(each.agreement)]
        for name, each in found.decisions.items()
        if found.has_points
    ]
    if rows:
        print_table(["", "both", "judge only", "experts only", "neither", "agreement"], rows, "Who gave it")
    zeros = found.proved_zeros
    if zeros.n:
        say(f"\n{zeros.n} zeros that code proved are left out above. Experts scored {zeros.labelled} of them.")
    if zeros.total:
        say(f"They gave 0 to {zeros.confirmed}. With these in, Spearman would be {interval(zeros.total.spearman)}.")


def _judges(found: "Agreement", digits: int) -> None:
    rows = [
        [
            name,
            each.total.n,
            interval(each.total.spearman),
            interval(each.total.mae, digits),
            interval(each.total.bias, digits),
            interval(each.length_bias.excess, digits),
            None
            if each.alt_test.passed is None
            else f"{'passes' if each.alt_test.passed else 'fails'}, {percent(each.alt_test.advantage_probability)}",
            each.trust.replace("_", " "),
        ]
        for name, each in sorted(found.judges.items(), key=lambda pair: -(pair[1].total.spearman.value or 0))
    ]
    print_table(["judge", "n", "Spearman", "MAE", "bias", "length bias", "alt-test", "trust"], rows, "Judges, in total")
    say(f"  Length bias: {found.length_bias.excess.reason or 'points beyond the experts for twice the length'}.")
    say(f"  Alt-test: {found.alt_test.reason or 'how often the judge is as close to the other experts as one is'}.")


def _pass_fail(found: "Agreement") -> None:
    rows = [
        [
            name,
            _share_of(counts.failures_caught, counts.neither + counts.judge_only),
            _share_of(counts.wrongly_failed, counts.both + counts.experts_only),
            f"{counts.line:g}",
        ]
        for name, each in found.judges.items()
        if (counts := each.pass_fail)
    ]
    if rows:
        print_table(
            ["judge", "real failures caught", "good answers wrongly failed", "passes from"], rows, "Pass or fail"
        )


def _share_of(share: "Statistic", cells: int) -> str | None:
    return None if share.value is None else f"{share_interval(share)} of {cells}"


def _versus(found: "Agreement", digits: int) -> None:
    if not (choice := found.choice):
        if found.versus:
            say(f"  The judges are not compared: {found.versus[0].mae.reason}.")
        return
    rows = [
        [
            name,
            number(each.mae, digits + 1),
            interval(each.behind, digits + 1) if each.behind else None,
            "yes" if each.clearly_worse else "no",
            dollars(each.cost_per_1000),
        ]
        for name, each in choice.judges.items()
    ]
    title = f"Judges on the same {choice.n} cells, each calibrated without the cell"
    print_table(["judge", "error", "above the best by", "clearly worse", "1,000 cells"], rows, title)
    if len(rows) > 2:
        say("  These intervals allow for the number of judges.")
    say(choice.verdict)


def _ceiling(found: "Statistic") -> str:
    """Below zero these figures have no meaning."""
    return "none" if found.value is not None and found.value < 0 else interval(found)


def _experts(found: "Agreement", blocks: Mapping[str, "Reliability"], digits: int) -> None:
    if not any(block.n for block in blocks.values()):
        say("\nNo cell was scored by two experts, so their own agreement, the ceiling for a judge, is unknown.")
        return
    rows = [[name, each.n, *map(_ceiling, (each.alpha_interval, each.alpha_ordinal))] for name, each in blocks.items()]
    headers = ["", "n", "alpha", "ordinal alpha"]
    print_table(headers, rows, "The experts against each other: the ceiling")
    if any("none" in row[2:] for row in rows):
        say("  none: the figure is below zero, so the experts agree no better than chance; --json has it.")
    _reasons(blocks)
    rows = [[name, rater.n, rater.shared, interval(rater.offset, digits)] for name, rater in found.raters.items()]
    print_table(["expert", "cells", "shared", "above the others by"], rows, "Leniency")
