"""Logs of Inspect (inspect.aisi.org.uk): `.json`, or `.eval`, which is a zip with a file for each sample."""

import json
import math
import sys
import zlib
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from judge.errors import InputError, counted, listed
from judge.importing.logs.samples import UNIT, EvalLog, LoggedSample, LoggedScore, Scale, brief_error, reading
from judge.text import whole_characters
from judge.workspace import AnswerRow, natural_order, read_turns

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

LARGEST_PART = 200 * 1024 * 1024
# As Inspect's own `value_to_float` reads them.
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_SCORER_FAILED = ("grader_failed", "scoring_failed")
# Older releases give such a sample the grade I.
_NO_GRADE = "Grade not found in model output"
_UNIT_SCORERS = ("f1", "exact")
_SCALE_OPTIONS = (("min_score", "max_score"), ("min_value", "max_value"), ("min", "max"))


def read_eval_archive(path: Path) -> EvalLog:
    try:
        with zipfile.ZipFile(path) as archive:

            def part(name: str) -> Any:
                if archive.getinfo(name).file_size > LARGEST_PART:
                    raise InputError(f"{path}: {name} is past the limit of {LARGEST_PART >> 20} MB for one sample.")
                with reading(path, name):
                    return json.loads(archive.read(name))

            # A sample that was tried again stands twice under one name, and the later one counts.
            names = dict.fromkeys(archive.namelist())
            # A log that was cut short has only the journal.
            header = next((name for name in ("header.json", "_journal/start.json") if name in names), None)
            if not header:
                raise InputError(f"{path} is a zip archive but no Inspect log. For a table use `judge import answers`.")
            samples = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
            if any(name.endswith("/sample.json") for name in samples):
                raise InputError(f"{path} holds its samples in chunks, which we do not read; import the original log.")
            return read_inspect(path, part(header), map(part, samples))
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(f"{path} is cut short or damaged ({error}); copy the log again.") from error


def read_inspect(path: Path, header: dict[str, Any], samples: Iterable[dict[str, Any]]) -> EvalLog:
    with reading(path, "the header"):
        task, model = str(header["eval"]["task"]), str(header["eval"]["model"])
        stated = dict(_stated_scales(header))
    log, unread = EvalLog(path, [], task), set[str]()
    for number, sample in enumerate(samples, 1):
        with reading(path, f"sample {number}"):
            kept = whole_characters({key: value for key, value in sample.items() if not key.startswith("events")})
            log.samples.append(_sample(kept, task, model, _cost(sample, model), unread))
    names = {name for each in log.samples for name in each.scores}
    log.scales = {name: scale for name in names if (scale := stated.get(name) or stated.get(name.rpartition("/")[0]))}
    log.samples.sort(key=lambda each: (natural_order(each.row.task_id), each.row.trial))
    if (status := header.get("status", "started")) != "success":
        log.notes.append(f"{path} has the status `{status}`, so it may hold only part of its task.")
    if stopped := [each.row.task_id for each in log.samples if each.stopped]:
        log.notes.append(f"{path}: a limit stopped {counted(len(stopped), 'sample')}: {listed(stopped, 5)}.")
    if unread:
        log.notes.append(f"{path}: some values of {listed(sorted(unread))} are no grades or numbers, and are unjudged.")
    return log


def _stated_scales(header: dict[str, Any]) -> Iterator[tuple[str, Scale]]:
    """A scorer's options may name its ends, and an accuracy is a share."""
    for score in (header.get("results") or {}).get("scores") or ():
        scorer = score.get("scorer") or score["name"]
        if scorer in _UNIT_SCORERS or "accuracy" in (score.get("metrics") or ()):
            yield (scorer if scorer == score["name"] else f"{scorer}/{score['name']}"), UNIT
    for scorer in header["eval"].get("scorers") or ():
        options = (scorer.get("metadata") or {}) | (scorer.get("options") or {})
        for ends in (options.get("scale"), *([options.get(name) for name in pair] for pair in _SCALE_OPTIONS)):
            match ends:
                case [int(low) | float(low), int(high) | float(high)] if low < high:
                    yield scorer["name"], (low, high)


def _cost(sample: dict[str, Any], model: str) -> float | None:
    """Of the answer alone: `model_usage` also counts the grader, where that is the same model."""
    solving = takewhile(lambda event: event.get("type") not in ("scorer", "scorers"), sample.get("events") or ())
    outputs = [event.get("output") or {} for event in solving if event.get("event") == "model"]
    if not outputs and sum(turn.get("role") == "assistant" for turn in sample.get("messages") or ()) <= 1:
        outputs = [sample.get("output") or {}]
    calls = [output["usage"] for output in outputs if output.get("usage")]
    if calls and all(call.get("total_cost") is not None for call in calls):
        return float(sum(call["total_cost"] for call in calls))
    whole = (sample.get("model_usage") or {}).get(model) or {}
    is_shared = calls and sum(call.get("total_tokens", 0) for call in calls) < whole.get("total_tokens", 0)
    return None if is_shared else whole.get("total_cost")


def _sample(sample: dict[str, Any], task: str, model: str, cost: float | None, unread: set[str]) -> LoggedSample:
    attachments = sample.get("attachments") or {}
    given = _resolved(sample["input"], attachments)
    asked = [{"role": "user", "content": given}] if isinstance(given, str) else given
    output = _resolved(sample.get("output") or {}, attachments)
    replies = read_turns([choice["message"] for choice in output.get("choices") or ()][:1])
    target = sample.get("target") or []
    # `choice()` wants every target, and other scorers any one of them.
    is_choice = any(name.rpartition("/")[2].rstrip("0123456789") == "choice" for name in sample.get("scores") or ())
    joint = "\nAnd: " if is_choice or (sample.get("choices") and not sample.get("scores")) else "\nOr: "
    spent = {"cost_usd": cost, "latency_s": output.get("time")}
    error = None
    if sample.get("error"):
        error = f"the sample failed in Inspect: {brief_error(sample['error'].get('message'))}"
    elif sample.get("invalidation"):
        error = "the sample is marked as invalid in Inspect"
    row = AnswerRow(
        task_id=str(sample["id"]),
        system=model,
        trial=sample["epoch"],
        module=task,
        messages=_resolved(sample.get("messages"), attachments) or asked,
        answer=output.get("completion") or (replies[0].content if replies else None),
        reference=joint.join(each.strip() for each in ([target] if isinstance(target, str) else target)) or None,
        record={name: value for name, value in spent.items() if value is not None},
        error=error,
    )
    limit = sample.get("limit")
    stopped = f"Inspect stopped the sample at its {limit['type']} limit" if limit else None
    return LoggedSample(row, {} if error else dict(_scores(sample.get("scores") or {}, unread)), stopped)


def _scores(scores: dict[str, Any], unread: set[str]) -> Iterator[tuple[str, LoggedScore]]:
    for scorer, score in scores.items():
        given, reason = score.get("value"), score.get("reason")
        comment = str(score.get("explanation") or reason or "")
        has_failed = reason in _SCORER_FAILED or comment.startswith(_NO_GRADE)
        parts = (
            {f"{scorer}/{key}": value for key, value in given.items()} if isinstance(given, dict) else {scorer: given}
        )
        for name, value in parts.items():
            try:
                is_grade = isinstance(value, bool) or value in _GRADES or str(value).lower() in _WORDS
                yield name, LoggedScore(None if has_failed else _number(value), comment, is_grade)
            except (TypeError, ValueError):  # Inspect counts such a value as 0, with a warning.
                unread.add(name)
                yield name, LoggedScore(None, str(value)[:200])


def _number(value: Any) -> float | None:
    """NaN and null are Inspect's marks for "not scored"."""
    if isinstance(value, str):
        value = _GRADES.get(value, _WORDS.get(value.lower(), value))
    return None if value is None or not math.isfinite(number := float(value)) else number


def _resolved(value: Any, attachments: dict[str, str]) -> Any:
    """Long texts may be kept apart from the messages that hold them."""
    if isinstance(value, dict):
        return {key: _resolved(each, attachments) for key, each in value.items()}
    if isinstance(value, list):
        return [_resolved(each, attachments) for each in value]
    if isinstance(value, str) and value.startswith(("attachment://", "tc://")):
        return attachments.get(value.partition("://")[2], value)
    return value
