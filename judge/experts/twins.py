"""An expert scores an output once: a cell that equals a scored one takes that cell's scores."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from judge.messages import ngettext
from judge.scoring import is_current
from judge.workspace import CellKey, ExpertScore, Ruling, RunInfo, Store, twin_cells


@dataclass
class Borrowed:
    """`from_elsewhere` says that some of the scores were given in another run."""

    experts: list[ExpertScore] = field(default_factory=list)
    ruling: Ruling | None = None
    from_elsewhere: bool = False


def borrowed_scores(store: Store, runs: Collection[str]) -> dict[CellKey, Borrowed]:
    """For each cell of these runs with a twin under the same rubric, the twins' scores that count."""
    takers = defaultdict(list)
    for key, twin in twin_cells(store, runs):
        takers[twin].append(key)
    infos = {run.name: run for run in store.runs(with_hidden=True)} if takers else {}
    found = defaultdict[CellKey, Borrowed](Borrowed)
    for run in sorted({twin.run for twin in takers}):
        states = store.cells(run, {twin.task_id for twin in takers})
        given: list[ExpertScore | Ruling] = [*store.expert_scores(run), *store.rulings(run)]
        for record in given:
            if record.key in takers and record.final_score is not None and is_current(record, states[record.key]):
                for key in (key for key in takers[record.key] if scored_alike(infos[key.run], infos[run])):
                    found[key].from_elsewhere |= key.run != run
                    if isinstance(record, Ruling):
                        found[key].ruling = record
                    else:
                        found[key].experts.append(record)
    return dict(found)


def scored_alike(first: RunInfo, second: RunInfo) -> bool:
    """A score means the same in both runs."""
    rubrics = {run.rubric.sha256 if run.rubric else None for run in (first, second)}
    return len(rubrics) == 1 and first.scale == second.scale and set(first.criteria) == set(second.criteria)


def known_note(count: int) -> str:
    return ngettext(
        "{n} cell holds an output that experts scored elsewhere, and takes that score.",
        "{n} cells hold outputs that experts scored elsewhere, and take those scores.",
        count,
    )
