"""The part of `judge agree` that compares ticked conditions."""

from textwrap import shorten
from typing import TYPE_CHECKING

from judge.cli.output import number, print_table, say
from judge.cli.statistics import interval
from judge.errors import counted

if TYPE_CHECKING:
    from judge.analysis import ItemAgreement

MOST_DISPUTED = 10


def show_items(found: "ItemAgreement") -> None:
    sides = {"the judge and an expert": found if found.n else None, "two experts": found.experts}
    rows = [
        [
            name,
            each.both,
            each.judge_only,
            each.experts_only,
            each.neither,
            *map(interval, (each.agreement, each.kappa)),
        ]
        for name, each in sides.items()
        if each
    ]
    if rows:
        headers = ["", "both", "first only", "second only", "neither", "agreement", "kappa"]
        print_table(headers, rows, "Item by item: who found it met")
    if found.macro_f1 is not None:
        say(f"  Macro F1, as HealthBench reports it: {number(found.macro_f1, 2)}.")
    if found.cannot_tell:
        say(f"  The judge could not tell on {counted(found.cannot_tell, 'item')}, left out here.")
    if disputed := [item for item in found.by_item[:MOST_DISPUTED] if item.judge_only or item.experts_only]:
        rows = [[item.task_id, shorten(item.condition, 80), item.judge_only, item.experts_only] for item in disputed]
        print_table(["task", "condition", "judge only", "experts only"], rows, "The most disputed items")
