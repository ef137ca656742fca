"""Logs of Inspect (inspect.aisi.org.uk): `.json`, or `.eval`, which is a zip with a file for each sample."""

import json
import math
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from judge.errors import InputError, listed
from judge.importing.logs.samples import EvalLog, LoggedSample, LoggedScore, brief_error, reading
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
    log, unread = EvalLog(path, "inspect", [], task), set[str]()
    for number, sample in enumerate(samples, 1):
        with reading(path, f"sample {number}"):
            kept = whole_characters({key: value for key, value in sample.items() if not key.startswith("events")})
            log.samples.append(_sample(kept, task, model, unread))
    log.samples.sort(key=lambda each: (natural_order(each.row.task_id), each.row.trial))
    if (status := header.get("status", "started")) != "success":
        log.notes.append(f"{path} has the status `{status}`, so it may hold only part of its task.")
    if unread:
        log.notes.append(f"{path}: some values of {listed(sorted(unread))} are no grades or numbers, and are unjudged.")
    return log


def _sample(sample: dict[str, Any], task: str, model: str, unread: set[str]) -> LoggedSample:
    attachments = sample.get("attachments") or {}
    given = _resolved(sample["input"], attachments)
    asked = [{"role": "user", "content": given}] if isinstance(given, str) else given
    output = _resolved(sample.get("output") or {}, attachments)
    replies = read_turns([choice["message"] for choice in output.get("choices") or ()][:1])
    target = sample.get("target") or []
    usage = (sample.get("model_usage") or {}).get(model) or {}
    spent = {"cost_usd": usage.get("total_cost"), "latency_s": output.get("time")}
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
        reference="\nOr: ".join(each.strip() for each in ([target] if isinstance(target, str) else target)) or None,
        record={name: value for name, value in spent.items() if value is not None},
        error=error,
    )
    return LoggedSample(row, {} if error else dict(_scores(sample.get("scores") or {}, unread)))


def _scores(scores: dict[str, Any], unread: set[str]) -> Iterator[tuple[str, LoggedScore]]:
    for scorer, score in scores.items():
        given, reason = score.get("value"), score.get("reason")
        comment = str(score.get("explanation") or reason or "")
        parts = (
            {f"{scorer}/{key}": value for key, value in given.items()} if isinstance(given, dict) else {scorer: given}
        )
        for name, value in parts.items():
            try:
                yield name, LoggedScore(None if reason in _SCORER_FAILED else _number(value), comment)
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
