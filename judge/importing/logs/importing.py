"""Store logs as a table run, with each scorer as an imported judge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from judge.errors import InputError
from judge.importing.answers.importing import refuse_loss
from judge.importing.logs.reading import read_log
from judge.importing.logs.samples import UNIT, EvalLog, LoggedSample, LoggedScore, Scale
from judge.importing.logs.scales import check_scale, scales_of
from judge.importing.one_at_a_time import one_at_a_time
from judge.messages import _
from judge.scoring import CellDecision, CellInfo, build_verdict, is_current
from judge.workspace import (
    CHECKS_JUDGE,
    CellKey,
    CellState,
    JudgeInfo,
    Store,
    Verdict,
    Workspace,
    digest,
    store_answers,
    write_scoring,
)

LONGEST_COMMENT = 4000


@dataclass
class ScorerSummary:
    """Of the samples just imported. `mean` is on the scorer's own `scale`; the run has that as 0 to 100."""

    name: str
    scale: Scale
    n: int
    unjudged: int
    mean: float | None
    by_system: dict[str, dict[str, float]]


@dataclass
class ImportedLog:
    """The first of `judges` is the run's default."""

    run: str
    samples: int
    tasks: int
    errored: int
    systems: list[str]
    added: int
    changed: int
    unchanged: int
    judges: list[ScorerSummary] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@one_at_a_time
def import_logs(
    workspace: Workspace,
    paths: Sequence[Path],
    run: str,
    *,
    scales: Mapping[str, Scale] = {},
    system: str | None = None,
    rubric: str | None = None,
    replace: bool = False,
) -> ImportedLog:
    """The samples are added to the run, so that one log for each model makes a run of several systems."""
    store, logs = Store(workspace.database), [read_log(path) for path in dict.fromkeys(paths)]
    samples = _keyed(logs, run, store.cells(run), system)
    scores: dict[str, list[LoggedScore]] = defaultdict(list)
    for sample in samples.values():
        for name, score in sample.scores.items():
            scores[name].append(score)
    runs = [_stored_scales(store, each.name) for each in store.runs()]
    others = {name for each in runs for name, scale in each.items() if scale != UNIT}
    scales, notes = scales_of(logs, scores, scales, _stored_scales(store, run), others)
    before = {name: _earlier(store, run, name) for name in scores if name in scales}
    for name, (_judge, earlier) in before.items():
        check_scale(name, scales[name], [each.details["value"] for each in _kept(earlier, samples)], "the run")
    stored = store_answers(
        workspace,
        run,
        (sample.row for sample in samples.values()),
        rubric,
        replace=False,
        approve=lambda changes: None if replace else refuse_loss(run, changes),
    )
    result = ImportedLog(
        run,
        len(samples),
        len({key.task_id for key in samples}),
        sum(bool(sample.row.error) for sample in samples.values()),
        sorted({key.system for key in samples}),
        *(stored.added, stored.changed, stored.unchanged),
        notes=[note for log in logs for note in log.notes] + notes,
    )
    states = store.cells(run)
    scorings = [_scoring(name, *before[name], samples, states, scales[name], result) for name in before]
    if any(verdicts for _judge, verdicts in scorings):
        info = store.run(run)
        with store.writing() as connection:
            for judge, verdicts in reversed(scorings):  # The latest judge is the default.
                write_scoring(connection, info, judge, verdicts)
    return result


def _keyed(
    logs: Sequence[EvalLog], run: str, cells: Mapping[CellKey, CellState], system: str | None
) -> dict[CellKey, LoggedSample]:
    """Inspect's tasks each count their samples from 1, so a further task in a run puts its name before its IDs."""
    tasks = {log.task.strip().lower() for log in logs if log.task}
    plain = {state.module for key, state in cells.items() if not key.task_id.startswith(f"{state.module}/")}
    plain = plain if cells else tasks if len(tasks) == 1 else set()
    samples: dict[CellKey, LoggedSample] = {}
    sources: dict[CellKey, Path] = {}
    for log in logs:
        for sample in log.samples:
            row = sample.row
            if log.task and (task := log.task.strip().lower()) not in plain:
                row.task_id = f"{task}/{row.task_id}"
            if system:
                row.record, row.system = {"product": row.system} | row.record, system
            if (key := row.key(run)) in samples:
                cure = "--system fits a log of one system" if system else "import one with --system NAME"
                raise InputError(f"{sources[key]} and {log.path} both have {key.task_id} by {key.system}; {cure}.")
            samples[key], sources[key] = sample, log.path
    return samples


def _stored_scales(store: Store, run: str) -> dict[str, Scale]:
    judges = reversed(store.judges(run))
    return {j.name.removesuffix(" (log)"): tuple(j.config["own_scale"]) for j in judges if "own_scale" in j.config}


def _earlier(store: Store, run: str, scorer: str) -> tuple[str, dict[CellKey, Verdict]]:
    """The scorer's name as a judge, which must not be that of one of ours, and its current verdicts."""
    states, judges = store.cells(run), {judge.name: judge for judge in reversed(store.judges(run))}
    is_ours = scorer == CHECKS_JUDGE or (scorer in judges and "own_scale" not in judges[scorer].config)
    name = f"{scorer} (log)" if is_ours else scorer
    stored = store.verdicts(run, judges[name]) if name in judges else []
    return name, {verdict.key: verdict for verdict in stored if is_current(verdict, states[verdict.key])}


def _kept(earlier: Mapping[CellKey, Verdict], samples: Mapping[CellKey, LoggedSample]) -> list[Verdict]:
    return [verdict for key, verdict in earlier.items() if key not in samples and "value" in verdict.details]


def _scoring(
    scorer: str,
    name: str,
    earlier: Mapping[CellKey, Verdict],
    samples: Mapping[CellKey, LoggedSample],
    states: Mapping[CellKey, CellState],
    scale: Scale,
    result: ImportedLog,
) -> tuple[JudgeInfo, list[Verdict]]:
    """A scorer's verdicts that are new, which on a new scale include those of earlier logs. Adds to `result`."""
    given = {key: sample.scores[scorer] for key, sample in samples.items() if scorer in sample.scores}
    values = [score.value for score in given.values() if score.value is not None]
    verdicts = [_verdict(v, LoggedScore(v.details["value"]), scale, v.reason) for v in _kept(earlier, samples)]
    for key, sample in samples.items():
        if key in given or key in earlier or sample.row.error:
            about = CellInfo(
                key, **states[key]._asdict(), length=len(sample.row.answer or "") or None, **_spent(sample)
            )
            reason = sample.row.error or sample.stopped
            verdicts.append(_verdict(about, given.get(key, LoggedScore(None)), scale, reason))
    by_system = defaultdict(list)
    for key, score in given.items():
        if score.value is not None:
            by_system[key.system].append(score.value)
    means = {system: {"n": len(own), "mean": fmean(own)} for system, own in sorted(by_system.items())}
    mean = fmean(values) if values else None
    result.judges.append(ScorerSummary(name, scale, len(values), len(samples) - len(values), mean, means))
    judge = JudgeInfo(name=name, sha256=digest(name), kind="imported", config={"own_scale": scale})
    return judge, [verdict for verdict in verdicts if verdict != earlier.get(verdict.key)]


def _spent(sample: LoggedSample) -> dict[str, Any]:
    return {name: sample.row.record[name] for name in ("cost_usd", "latency_s") if name in sample.row.record}


def _verdict(cell: CellInfo | Verdict, score: LoggedScore, scale: Scale, reason: str | None) -> Verdict:
    details = {"comment": score.comment[:LONGEST_COMMENT]} if score.comment else {}
    if score.value is None:
        return build_verdict(cell, CellDecision(reason=reason or _("the log has no score for it"), details=details))
    points = round(100 * (score.value - scale[0]) / (scale[1] - scale[0]), 6)
    return build_verdict(
        cell, CellDecision("scored", reason, {}, 100, points, points, details=details | {"value": score.value})
    )
