"""A judge that is tried on some of a run's cells."""

from collections.abc import Container

from judge.messages import _, ngettext
from judge.scoring.rules.totals import gives_zero
from judge.scoring.staleness import is_current
from judge.workspace import CellKey, JudgeInfo, Store, Verdict, settled_rows, verdicts_in_rows


def settled_elsewhere(store: Store, run: str, judge: JudgeInfo, scored: Container[CellKey]) -> list[Verdict]:
    """What code has settled for every judge, in the cells that this one lacks: proved zeros, N/A and not run."""
    states = store.cells(run)
    return [
        verdict.model_copy(update={"proposal": None, "prompt_sha256": None})
        for verdict in verdicts_in_rows(store, settled_rows(store, run, judge))
        if verdict.key not in scored
        and is_current(verdict, states[verdict.key])
        and (verdict.status != "zero" or gives_zero(verdict.proved_rules))
    ]


def standing_note(store: Store, run: str, judge: JudgeInfo) -> list[str]:
    """A warning where the run's figures go on coming from another judge."""
    if judge.kind == "checks" or (default := store.pick_judge(run)).id == judge.id:
        return []
    cells = ngettext("{n} cell", "{n} cells", store.coverage(run).get((judge.name, judge.sha256), 0))
    tried, kept = (judge.id, default.id) if judge.name == default.name else (judge.name, default.name)
    return [
        _(
            "{tried} has scored only {cells}, so `{run}` keeps the figures of {kept}. See its own with "
            "--judge {tried}.",
            tried=tried,
            cells=cells,
            run=run,
            kept=kept,
        )
    ]
