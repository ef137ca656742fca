"""`load_scores`: the only reader of the scores behind a figure. scores.sql decides which of them are current."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from judge.analysis.people import People
from judge.analysis.table import Objects, ScoreTable, codes_of, stacked
from judge.errors import InputError, listed
from judge.messages import _
from judge.scoring import gives_zero
from judge.stats import Floats
from judge.workspace import (
    CHECKS_JUDGE,
    NO_OUTPUT,
    ExpertScore,
    JudgeInfo,
    Ruling,
    RunInfo,
    Store,
    mark_carried,
    mark_rubric_changes,
)

_SCORES = Path(__file__).with_name("scores.sql")


def load_scores(store: Store, runs: Sequence[str], judge: str | None = None, *panel: str) -> ScoreTable:
    """Each run under the named judge, or else under its own default one, whichever runs are named beside it."""
    with store.reading():  # Held open, the file is loaded once and cannot change between the queries.
        stamps, names = store.stamps(), list(dict.fromkeys(runs))
        infos = [store.run(name) for name in names]
        if len({run.scale for run in infos}) > 1:
            scales = [f"{run.name}: {'{:g} to {:g}'.format(*run.scale) if run.scale else 'none'}" for run in infos]
            raise InputError(
                _("These runs have different scales ({scales}); take them one at a time.", scales=listed(scales))
            )
        table = stacked([run_table(store, run, _judge_of(store, run.name, judge), stamps) for run in infos])
        _refuse_assumed_scale(table.judges)
        others = {each.id: each for name in panel if (each := shared_judge(store, names, name)) != table.judge}
        return replace(table, panel=tuple(others.values())) if others else table


def load_pooled(
    store: Store, runs: Sequence[str], judges: Sequence[str] = (), *, needs_judge: bool = True
) -> ScoreTable:
    """The cells that can have a score, under one judge for all the runs, as a study of that judge needs them."""
    with store.reading():
        names = [stored_run(store, name).name for name in dict.fromkeys(runs)]
        has_judge = needs_judge or judges or any(map(store.judges, names))
        main = shared_judge(store, names, judges[0] if judges else None) if has_judge else None
        return load_scores(store, names, f"{main.name}@{main.sha256}" if main else None, *judges[1:])


def load_tasks(store: Store, run: str, judge: str | None, tasks: Collection[str]) -> ScoreTable:
    """A few tasks of a run, read without the others. No figure can be estimated from such a table."""
    return _read(store, store.run(run), _judge_of(store, run, judge), {}, sorted(tasks))


def run_table(
    store: Store, run: RunInfo, judge: JudgeInfo | None, stamps: Mapping[str, object], panel: tuple[JudgeInfo, ...] = ()
) -> ScoreTable:
    """A run is read once for each state of it."""
    key = "scores", run.name, judge and (judge.name, judge.sha256)
    table = store.remember(key, lambda: _read(store, run, judge, stamps), stamps[run.name])
    return replace(table, stamps=stamps, panel=panel)


def under(table: ScoreTable, judge: JudgeInfo | None) -> ScoreTable:
    """The same cells with another judge's verdicts."""
    if all(judge == own for own in table.judges.values()):
        return table
    parts = table.by_run.values()
    return stacked([run_table(table.store, part.info, judge, table.stamps).where(part.position) for part in parts])


def rescaling(judge: JudgeInfo | None, run: RunInfo) -> tuple[float, float]:
    """The shift and the stretch that put an imported judge's own scale onto the experts'."""
    own = judge.config.get("scale") if judge else None
    if not own or not run.scale or tuple(own) == run.scale:
        return 0.0, 1.0
    stretch = (run.scale[1] - run.scale[0]) / (own[1] - own[0])
    return run.scale[0] - stretch * own[0], stretch


def shared_judge(store: Store, runs: Sequence[str], name: str | None) -> JudgeInfo:
    """One judge, with one configuration, for all the runs."""
    picks = [store.pick_judge(run, name) for run in runs]
    if len({judge.id for judge in picks}) == 1:
        return picks[0]
    others = [{judge.id for judge in store.judges(run)} for run in runs[1:]]
    shared = [judge for judge in store.judges(runs[0]) if all(judge.id in ids for ids in others)]
    if fitting := [judge for judge in shared if name is None or judge.name == picks[0].name]:
        return min(fitting, key=lambda judge: judge.name == CHECKS_JUDGE)
    told = listed(f"{run}: {judge.id}" for run, judge in zip(runs, picks, strict=True))
    raise InputError(
        _(
            "These runs were scored by different judges, prompts or rubrics ({judges}), whose scores cannot be pooled. "
            "Score them again with one judge, or take them one at a time.",
            judges=told,
        )
    )


def stored_run(store: Store, name: str) -> RunInfo:
    """For a command that needs experts' scores."""
    try:
        return store.run(name)
    except InputError as error:
        importing = f"`judge import scores {waiting_file(store, name) or 'FILE'} --run {name} --as expert`"
        said = _("{error} Then bring in the experts' scores with {command}.", error=error, command=importing)
        raise InputError(said) from None


def waiting_file(store: Store, run: str) -> str | None:
    """A file of the run's scores in calibration/."""
    folder = store.path.parent
    files = sorted(path.name for path in folder.glob("*") if path.name.startswith(f"{run}.") and path != store.path)
    return f"{folder.name}/{files[0]}" if files else None


def _refuse_assumed_scale(judges: Mapping[str, JudgeInfo | None]) -> None:
    """Marks of 1 out of 10 look like full marks from 0 to 1, until another run shows the scorer's true scale."""
    scales = {(run, own.name): scale for run, own in judges.items() if own and (scale := own.config.get("own_scale"))}
    wider = {name for (_run, name), scale in scales.items() if scale[1] > 1}
    for (run, name), scale in scales.items():
        if name in wider and tuple(scale) == (0, 1):
            raise InputError(
                _(
                    "`{judge}` was read as scoring from 0 to 1 in `{run}`, and has a wider scale in another run. "
                    "Import that run's file again with its true scale, or take the runs one at a time.",
                    judge=name,
                    run=run,
                )
            )


def _judge_of(store: Store, run: str, name: str | None) -> JudgeInfo | None:
    return store.pick_judge(run, name) if name or store.judges(run) else None


def _read(
    store: Store, run: RunInfo, judge: JudgeInfo | None, stamps: Mapping[str, object], tasks: list[str] | None = None
) -> ScoreTable:
    shift, stretch = rescaling(judge, run)
    given: dict[str, object] = {
        "run": run.name,
        "judge": judge and judge.name,
        "sha256": judge and judge.sha256,
        "tasks": tasks,
    }
    given |= {"shift": shift, "stretch": stretch, "with_items": not run.rubric, "no_output": NO_OUTPUT}
    with store.reading() as connection:
        found = connection.execute(_SCORES.read_text(encoding="utf-8"), given).fetchnumpy()
        records = found.pop("records").tolist()
        columns: dict[str, Any] = {name: _plain(found.pop(name)) for name in list(found)}
        columns["people"] = _people(store, run, records, columns["gold"])
    columns["components"] = {
        name: np.where(columns["has_rubric"], points, np.round(shift + stretch * points, 10))
        if stretch != 1 or shift
        else points
        for name, points in _spread(columns["components"]).items()
    }
    columns["signals"] = _spread(columns["signals"])
    columns["proved_zero"] = _mapped(lambda rules: gives_zero(rules.splitlines()), columns["proved_rules"], bool)
    columns |= {"position": np.arange(len(records)), "task_code": codes_of(columns["task"])}
    return ScoreTable(store, stamps, {run.name: run}, {run.name: judge}, (), **columns | _standing(columns))


def _plain(column: Any) -> Any:
    """With None for a null. Where texts repeat, equal ones share an object."""
    if column.dtype != object:
        return np.asarray(column)
    texts = np.where(np.ma.getmaskarray(column), None, np.asarray(column))  # type: ignore[call-overload]
    return _mapped(lambda text: text, texts, object) if len(set(texts[:100])) < 50 else texts


def _mapped(function: Callable[[Any], Any], values: Collection[Any], dtype: Any) -> Any:
    return np.fromiter(map(cache(function), values), dtype, len(values))


def _spread(objects: Objects) -> dict[str, Floats]:
    """A column of JSON objects as a column for each of their keys."""
    parsed = {text: json.loads(text) for text in dict.fromkeys(objects)}
    names = list(dict.fromkeys(name for each in parsed.values() for name in each))
    distinct = np.array([[each.get(name) for name in names] for each in parsed.values()], float)
    places = {text: number for number, text in enumerate(parsed)}
    rows = _mapped(places.__getitem__, objects, np.intp)
    return {name: distinct[rows, number] for number, name in enumerate(names)}


def _people(store: Store, run: RunInfo, records: Sequence[Any], gold: Objects) -> Objects:
    parsed = [
        (row, (Ruling if is_ruling else ExpertScore).model_validate_json(body), same_output, same_card)
        for row, own in enumerate(records)
        if own is not None
        for is_ruling, body, same_output, same_card in own
    ]
    for _row, record, *_unused in parsed:
        record.carried_to = None
    if edited := [(record, str(record.gold_sha256), gold[row]) for row, record, _unused, same in parsed if not same]:
        mark_carried(store, edited)
    mark_rubric_changes(store, [record for _row, record, *_unused in parsed])
    people = np.full(len(records), None, object)
    for row, record, same_output, same_card in parsed:
        people[row] = people[row] or People()
        people[row].add(
            record, same_output=same_output, holds=bool(same_card or record.carried_to) and not record.rubric_change
        )
    return people


def _standing(columns: Mapping[str, Any]) -> dict[str, Any]:
    """The judge's columns, with people's word in the place of the judge's where they have given it."""
    status, score, rules, reason = (
        columns[name].copy() for name in ("judge_status", "judged", "judge_rules", "reason")
    )
    source, experts = np.full(len(score), "judge", object), np.full(len(score), np.nan)
    for row in np.flatnonzero(columns["people"].astype(bool)):
        people: People = columns["people"][row]
        if finals := [each.final_score for each in people.experts if each.final_score is not None]:
            experts[row] = fmean(finals)
        if outcome := people.outcome(status[row], rules[row].splitlines(), reason[row]):
            source[row], status[row], score[row], _rules, reason[row] = outcome
            rules[row] = "\n".join(outcome.rules)
    return {"source": source, "experts": experts, "status": status, "score": score, "rules": rules, "reason": reason}
