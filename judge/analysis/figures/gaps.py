"""The gaps between products, and which of them could be chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from judge.analysis.figures.means import Figure
from judge.stats import Contestant, holm, lead_over

LEVEL = 0.05


@dataclass(frozen=True)
class Gap:
    """`ahead` less `behind` on the tasks that both have. `p_value` is adjusted for the number of pairs.

    A gap between experts' figure and a judge's would measure the judge's bias, so it is not `comparable`.
    """

    ahead: str
    behind: str
    tasks: int = 0
    value: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    could_be_chance: bool = True
    comparable: bool = True


def gaps_between(ranking: Sequence[Figure], contestants: Mapping[str, Contestant]) -> list[Gap]:
    """Every pair, in the order of the ranking."""
    gaps, leads = {}, {}
    for a, b in combinations(ranking, 2):
        gaps[a.name, b.name] = gap = Gap(a.name, b.name, comparable=a.is_corrected == b.is_corrected)
        if gap.comparable and (lead := lead_over(contestants[a.name], contestants[b.name])):
            leads[a.name, b.name] = lead
    tasks = {name: len(set(each.task[each.rows])) for name, each in contestants.items()}
    for ((ahead, behind), lead), p in zip(leads.items(), holm([lead.p_value for lead in leads.values()]), strict=True):
        gap = Gap(ahead, behind, lead.tasks, lead.value, lead.low, lead.high, p, p > LEVEL)
        # A product that skipped hard tasks can rank higher, and still be behind on those that both have.
        if lead.value < -1e-9 and (p <= LEVEL or lead.tasks < max(tasks[ahead], tasks[behind])):
            gap = replace(gap, ahead=behind, behind=ahead, value=-lead.value, low=-lead.high, high=-lead.low)
        gaps[ahead, behind] = gap
    return list(gaps.values())
