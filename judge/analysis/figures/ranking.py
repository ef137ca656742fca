"""`load_figures`: the one source of the figures in the terminal, the pages, the API, Python and every report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from judge.analysis.estimates import FEWEST_MEASURED, estimate_notes
from judge.analysis.figures.caveats import card_warnings, mixed_runs, run_caveats
from judge.analysis.figures.fits import PooledRuns, pool_runs
from judge.analysis.figures.gaps import Gap, gaps_between
from judge.analysis.figures.means import Figure, estimated_rows, figure_of, unmixed
from judge.analysis.standing import CellStanding, Standing, load_standing
from judge.errors import InputError
from judge.messages import _, ngettext
from judge.stats import Contestant
from judge.workspace import LARGE_RUN, CellKey, Store, read_items

# A product that lacks more than this share of the tasks that the others have is not ranked among them.
MOST_TASKS_LACKED = 0.1


@dataclass(frozen=True)
class Entrant:
    """One system of one run."""

    name: str
    system: str
    standing: Standing
    cells: list[CellStanding]


class Figures:
    """The figures of some runs. Each is worked out when it is first asked for."""

    def __init__(self, store: Store, standings: Sequence[Standing], judge: str | None = None) -> None:
        self.store, self.standings, self.judge, self.module = store, list(standings), judge, ""
        if len({standing.run.scale for standing in standings}) > 1:
            raise InputError(
                _("These runs are scored on different scales and cannot be ranked together; report each alone.")
            )

    def of_module(self, module: str) -> "Figures":
        """The same products on the tasks of one module, under the same estimate."""
        narrowed = Figures(self.store, self.standings, self.judge)
        narrowed.module, narrowed.pooled = module, self.pooled
        return narrowed

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        cells: dict[tuple[str, str], list[CellStanding]] = defaultdict(list)
        for standing in self.standings:
            for cell in standing.cells:
                if self.module in ("", cell.verdict.module):
                    cells[standing.run.name, cell.verdict.system].append(cell)
        runs, by_name = Counter(key[1] for key in cells), {each.run.name: each for each in self.standings}
        names = {(run, system): system if runs[system] == 1 else f"{system} ({run})" for run, system in cells}
        return {names[key]: Entrant(names[key], key[1], by_name[key[0]], own) for key, own in cells.items()}

    @cached_property
    def pooled(self) -> dict[str, PooledRuns]:
        return pool_runs(self.store, self.standings, self.judge)

    def of(self, standing: Standing, cells: Sequence[CellStanding] | None = None, *, estimable: bool = True) -> Figure:
        """The figure of one of the runs, or of some of its cells."""
        name, cells = standing.run.name, standing.cells if cells is None else cells
        figure = figure_of(name, standing, cells, self.pooled.get(name), estimable=estimable)
        return figure.model_copy(update={"notes": list(self._notes(figure, cells))})

    @cached_property
    def ranking(self) -> list[Figure]:
        """The best first. Only like figures are ranked; the others follow them, the more trustworthy first."""
        figures, tiers = [], {}
        for name, entrant in self.entrants.items():
            figure = self.of(entrant.standing, entrant.cells)
            figure.name, figure.system = name, entrant.system
            if lacked := self._lacked[name]:
                figure.complete = False
                figure.notes.append(
                    ngettext("It lacks {n} task that others have.", "It lacks {n} tasks that others have.", lacked)
                )
            by_checks = entrant.standing.judge is not None and entrant.standing.judge.kind == "checks"
            tiers[name] = figure.value is None, not figure.complete, 0 if figure.is_corrected else 1 + by_checks
            figures.append(figure)
        figures.sort(key=lambda figure: (tiers[figure.name], -(figure.value or 0), figure.name))
        ranked = [each for each in figures if tiers[each.name] == tiers[figures[0].name] and each.value is not None]
        for figure in figures:
            if figure in ranked:
                figure.rank = 1 + sum((other.value or 0) > (figure.value or 0) + 1e-9 for other in ranked)
            elif ranked and not figure.complete:
                figure.notes.insert(0, _("Not ranked: it is incomplete."))
            elif ranked:
                figure.notes.insert(0, _("Not ranked: its figure has another basis than those above."))
        return figures

    @cached_property
    def gaps(self) -> list[Gap]:
        entrants = self.entrants if len(self.entrants) > 1 else {}
        return gaps_between(
            self.ranking, {name: self.contestant(each.standing, each.cells) for name, each in entrants.items()}
        )

    def ties(self, name: str) -> list[str]:
        """The products that are within chance of this one."""
        pairs = [(gap.ahead, gap.behind) for gap in self.gaps if gap.could_be_chance and gap.tasks]
        return [b if a == name else a for a, b in pairs if name in (a, b)]

    @property
    def leads_clearly(self) -> bool:
        """The first product is ahead of every other beyond chance."""
        return (
            sum(gap.ahead == self.ranking[0].name and not gap.could_be_chance for gap in self.gaps)
            == len(self.ranking) - 1
        )

    @cached_property
    def warnings(self) -> list[str]:
        """The gold cards that need a lead's hand."""
        return [warning for standing in self.standings for warning in card_warnings(self.store, standing)]

    @cached_property
    def verdicts(self) -> list[str]:
        """What `judge agree` says of each judge, in words."""
        pools = {id(each): each for each in self.pooled.values()}.values()
        return [_("Judge {name}: {verdict}", name=each.pool.judges[0].name, verdict=each.trust[1]) for each in pools]

    @cached_property
    def caveats(self) -> list[str]:
        """What stands beside the ranking."""
        place = {figure.name: number for number, figure in enumerate(self.ranking)}
        caveats: list[str] = [
            _(
                "Against the ranking, {ahead} is ahead of {behind} on the tasks that both have.",
                ahead=gap.ahead,
                behind=gap.behind,
            )
            for gap in [gap for gap in self.gaps if place[gap.ahead] > place[gap.behind]][:4]
        ]
        caveats += mixed_runs(self.standings, self.ranking, list(self._task_sets.values()))
        return list(dict.fromkeys([*caveats, *self.warnings, *self.assumptions]))

    @cached_property
    def assumptions(self) -> list[str]:
        """What the published estimates rest on."""
        runs = dict.fromkeys(figure.run for figure in self.ranking if figure.basis == "calibrated")
        fits = {id(self.pooled[run]): self.pooled[run] for run in runs}.values()
        return [note for each in fits if each.fitted for note in estimate_notes(each.pool, each.fitted)]

    def caveats_of(self, standing: Standing) -> list[str]:
        return [*card_warnings(self.store, standing), *run_caveats(standing)]

    def to_json(self) -> dict[str, Any]:
        return {"ranking": self.ranking, "gaps": self.gaps, "verdicts": self.verdicts, "caveats": self.caveats}

    def _notes(self, figure: Figure, cells: Sequence[CellStanding]) -> Iterator[str]:
        """Why the figure is not what a reader might expect."""
        pooled, ruled = self.pooled.get(figure.run), [cell for cell in cells if cell.source == "ruling"]
        if figure.basis == "calibrated" and pooled and pooled.fitted:
            if len(pooled.pool.names) > 1:
                yield _("Estimated together, from all these runs' experts' scores; named alone, a run may differ.")
            rows = pooled.rows([cell.verdict.key for cell in ruled if cell.decided.final_score is not None])
            if rows is not None and (apart := pooled.fitted.left_out(rows)):
                yield _(
                    "Rulings outside the random sample, which would bias the estimate and are left out: {n}.", n=apart
                )
        elif figure.basis != "experts":
            if ruled:
                yield _("Rulings that replace the judge's score: {n}.", n=len(ruled))
            if pooled and pooled.fitted and estimated_rows(cells, pooled) is None:
                yield _("None of its cells had a chance of an expert's score, so it is not calibrated.")
            elif (scored := sum(cell.source == "experts" for cell in cells)) and not (pooled and pooled.fitted):
                yield _(
                    "Cells whose experts' scores are left out: {n}. Calibration needs {fewest} drawn at random.",
                    n=scored,
                    fewest=FEWEST_MEASURED,
                )

    @cached_property
    def _groups(self) -> dict[CellKey, str]:
        """The task behind each item, where no judge's verdict may name it."""
        runs = [standing.run.name for standing in self.standings if not standing.run.rubric]
        return {key: item.task for run in runs for key, item in read_items(self.store, run).items() if item.task}

    def _tasks(self, cells: Sequence[CellStanding]) -> list[str]:
        return [self._groups.get(cell.verdict.key) or cell.verdict.task for cell in cells]

    @cached_property
    def _task_sets(self) -> dict[str, frozenset[str]]:
        """The tasks that each product has a score for."""
        return {
            name: frozenset(self._tasks([cell for cell in each.cells if cell.decided.final_score is not None]))
            for name, each in self.entrants.items()
        }

    @cached_property
    def _lacked(self) -> dict[str, int]:
        if len(self.entrants) < 2:
            return dict.fromkeys(self.entrants, 0)
        tasks = {name: set(self._tasks(each.cells)) for name, each in self.entrants.items()}
        counts = Counter(task for own in tasks.values() for task in own)
        usual = {task for task, count in counts.items() if 2 * count >= len(tasks)}
        # Products with no task in common were each set their own, and none of them skipped any.
        lacked = {name: len(usual - own) if max(counts.values()) > 1 else 0 for name, own in tasks.items()}
        return {name: count if count > MOST_TASKS_LACKED * len(usual) else 0 for name, count in lacked.items()}

    def contestant(self, standing: Standing, cells: Sequence[CellStanding]) -> Contestant:
        """Some cells of a run, on the basis of their figure."""
        pooled = self.pooled.get(standing.run.name)
        if pooled and pooled.fitted and (rows := estimated_rows(cells, pooled)) is not None:
            return Contestant.estimated(pooled.fitted.estimate, rows, self._tasks(pooled.pool.cells))
        scores = [verdict.final_score for verdict in unmixed(cells)]
        scored = [cell for cell, score in zip(cells, scores, strict=True) if score is not None]
        return Contestant.known([score for score in scores if score is not None], self._tasks(scored))


def load_figures(store: Store, runs: Sequence[str], judge: str | None = None) -> Figures:
    sizes = dict(store.query("SELECT run, count(*) FROM cells GROUP BY run"))
    standings = [load_standing(store, run, judge, brief=sizes.get(run, 0) > LARGE_RUN) for run in dict.fromkeys(runs)]
    return Figures(store, standings, judge)
