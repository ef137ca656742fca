"""The gaps between products, which of them could be chance, and what would settle those."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from judge.analysis.estimation import LEVEL, Estimated, chances_of, compare
from judge.messages import _, ngettext

# A gap that needs more is as good as none, and the exact count would mean nothing.
MOST_TIMES_MORE = 100


@dataclass(frozen=True)
class Gap:
    """The figure of `ahead` less that of `behind`; `on_shared` is the same on the `tasks` that both have.

    `p_value` is adjusted for the number of pairs. A gap of this size that could be chance would be settled by about
    `more_labels` experts' scores, or else `more_tasks`. A gap between experts' figure and a judge's would measure the
    judge's bias, so it is not `comparable`.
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
    on_shared: float | None = None
    more_labels: int = 0
    more_tasks: int = 0

    @property
    def lacks(self) -> str | None:
        if self.more_labels:
            return ngettext("about {n} more expert's score", "about {n} more experts' scores", self.more_labels)
        if self.more_tasks > MOST_TIMES_MORE * self.tasks:
            return _("over {n} times as many tasks", n=MOST_TIMES_MORE)
        if self.more_tasks:
            return ngettext("about {n} more task", "about {n} more tasks", self.more_tasks)
        return None


def gaps_between(systems: Mapping[str, Estimated]) -> list[Gap]:
    """Every pair, in the order given."""
    pairs = list(combinations(systems, 2))
    gaps = {(a, b): Gap(a, b, comparable=systems[a].is_corrected == systems[b].is_corrected) for a, b in pairs}
    leads = {(a, b): lead for a, b in pairs if gaps[a, b].comparable and (lead := compare(systems[a], systems[b]))}
    for (pair, lead), (p_value, by_chance) in zip(leads.items(), chances_of(list(leads.values())), strict=True):
        gap = Gap(*pair, lead.tasks, lead.value, lead.low, lead.high, p_value, by_chance, on_shared=lead.on_shared)
        labels, tasks = lead.shortfall(LEVEL / len(leads)) if by_chance else (0, 0)
        gaps[pair] = replace(gap, more_labels=labels, more_tasks=tasks)
    return list(gaps.values())
