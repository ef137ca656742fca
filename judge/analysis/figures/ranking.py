"""`load_figures`: the ranking that the terminal, the pages, the API, Python and every report show."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from judge.analysis.estimation import estimate
from judge.analysis.figures.caveats import card_warnings, mixed_runs, run_caveats
from judge.analysis.figures.criteria import CriterionFigure, criteria_of
from judge.analysis.figures.figure import Figure, figure_of, trust_in
from judge.analysis.figures.gaps import Gap, gaps_between
from judge.analysis.loading import load_scores
from judge.analysis.notes import estimate_notes
from judge.analysis.table import ScoreTable
from judge.messages import _, ngettext
from judge.stats import ROUNDING
from judge.workspace import Store

# A product is not ranked if more than this share of its cells has no score, or if it lacks more of the others' tasks.
MOST_UNSCORED = 0.05
MOST_TASKS_LACKED = 0.1


class Figures:
    """The figures of a table's runs and systems. Each is worked out when it is first asked for."""

    def __init__(self, table: ScoreTable, judge: str | None = None, module: str = "") -> None:
        """`judge` is the name that was asked for, if any. With `module` the figures are of its tasks alone."""
        self.whole, self.judge, self.module = table, judge, module
        self.table = table.where(table.module == module) if module else table

    @cached_property
    def systems(self) -> dict[str, ScoreTable]:
        return self.table.by(self.table.system_names())

    @cached_property
    def runs(self) -> dict[str, Figure]:
        return {name: figure_of(name, table) for name, table in self.table.by_run.items()}

    @cached_property
    def ranking(self) -> list[Figure]:
        """The highest first. Only figures of the best basis are ranked, and a rank counts every higher figure."""
        figures, tiers = [], {}
        for name, table in self.systems.items():
            figures.append(figure := figure_of(name, table))
            figure.system = table.system[0]
            if lacked := self._lacked[name]:
                figure.complete = False
                figure.notes.append(
                    ngettext("It lacks {n} task that others have.", "It lacks {n} tasks that others have.", lacked)
                )
            is_partial = bool(lacked) or figure.unscored > MOST_UNSCORED * (table.status != "na").sum()
            by_checks = table.judge is not None and table.judge.kind == "checks"
            tiers[name] = figure.value is None, is_partial, 0 if figure.is_corrected else 1 + by_checks
        figures.sort(key=lambda figure: (figure.value is None, -(figure.value or 0), tiers[figure.name], figure.name))
        best, values = min(tiers.values(), default=None), [each.value for each in figures if each.value is not None]
        for figure in figures:
            if figure.value is not None and tiers[figure.name] == best:
                figure.rank = 1 + sum(value > figure.value + ROUNDING for value in values)
            elif values and tiers[figure.name][1]:
                figure.notes.insert(0, _("Not ranked: it is incomplete."))
            elif values:
                figure.notes.insert(0, _("Not ranked: its figure has a weaker basis than the others."))
        return figures

    @cached_property
    def gaps(self) -> list[Gap]:
        return gaps_between({figure.name: estimate(self.systems[figure.name]) for figure in self.ranking})

    @cached_property
    def criteria(self) -> dict[str, dict[str, CriterionFigure]]:
        return criteria_of({figure.name: self.systems[figure.name] for figure in self.ranking})

    def ties(self, name: str) -> list[str]:
        """The products that are within chance of this one."""
        pairs = [(gap.ahead, gap.behind) for gap in self.gaps if gap.could_be_chance and gap.tasks]
        return [b if a == name else a for a, b in pairs if name in (a, b)]

    @property
    def leads_clearly(self) -> bool:
        """The first product is ranked, and ahead of every other beyond chance."""
        first = self.ranking[0]
        return bool(first.rank) and not any(gap.could_be_chance for gap in self.gaps if gap.ahead == first.name)

    @cached_property
    def warnings(self) -> list[str]:
        """The gold cards that need a lead's hand."""
        return [warning for own in self._card_warnings.values() for warning in own]

    @cached_property
    def verdicts(self) -> list[str]:
        """What `judge agree` says of each judge, in words."""
        tested = [(table.judge, trust_in(table)) for table in self.whole.by_run.values()]
        said = [
            _("Judge {name}: {verdict}", name=judge.name, verdict=trust[1])
            for judge, trust in tested
            if judge and trust
        ]
        return list(dict.fromkeys(said))

    @cached_property
    def caveats(self) -> list[str]:
        """What stands beside the ranking."""
        caveats: list[str] = [
            _(
                "Against the ranking, {ahead} is ahead of {behind} on the tasks that both have.",
                ahead=gap.behind,
                behind=gap.ahead,
            )
            for gap in [gap for gap in self.gaps if (gap.on_shared or 0) < -ROUNDING][:4]
        ]
        caveats += mixed_runs(self.table, self.ranking, self.systems)
        return list(dict.fromkeys([*caveats, *self.warnings, *self.assumptions]))

    @cached_property
    def assumptions(self) -> list[str]:
        """What the published estimates rest on."""
        return list(estimate_notes([estimate(table) for table in self.table.by_run.values()]))

    def caveats_of(self, run: str) -> list[str]:
        return [*self._card_warnings[run], *run_caveats(self.whole.by_run[run])]

    def to_json(self) -> dict[str, Any]:
        shown = {"ranking": self.ranking, "gaps": self.gaps, "criteria": self.criteria}
        return shown | {"verdicts": self.verdicts, "caveats": self.caveats}

    @cached_property
    def _card_warnings(self) -> dict[str, list[str]]:
        return {name: list(card_warnings(table)) for name, table in self.whole.by_run.items()}

    @cached_property
    def _lacked(self) -> dict[str, int]:
        size = self.table.task_code.max(initial=0) + 1
        has = {name: np.bincount(table.task_code, minlength=size) > 0 for name, table in self.systems.items()}
        counts = np.sum(list(has.values()), axis=0)
        # Products with no task in common were each set their own, and none of them skipped any.
        usual = (2 * counts >= len(has)) & (counts.max() > 1)
        lacked = {name: int((usual & ~own).sum()) for name, own in has.items()}
        return {name: count if count > MOST_TASKS_LACKED * usual.sum() else 0 for name, count in lacked.items()}


def load_figures(store: Store, runs: Sequence[str], judge: str | None = None) -> Figures:
    return Figures(load_scores(store, runs, judge), judge)
