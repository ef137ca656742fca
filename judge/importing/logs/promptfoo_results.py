"""Results of promptfoo (promptfoo.dev), versions 2 and 3, as `promptfoo eval -o results.json` writes them."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from judge.errors import InputError, counted
from judge.importing.logs.samples import EvalLog, LoggedSample, LoggedScore, brief_error, reading
from judge.text import cell_text
from judge.workspace import AnswerRow, digest, read_turns

OVERALL = "promptfoo"
LONGEST_LABEL = 80
_ERROR = 2  # A `failureReason`. `error` is filled for a failed assertion too.
_WITH_REFERENCE = ("equals", "similar", "factuality", "model-graded-factuality")
_WITH_CONDITION = ("llm-rubric", "model-graded-closedqa", "g-eval")

Result = dict[str, Any]


def read_promptfoo(path: Path, summary: dict[str, Any]) -> EvalLog:
    if summary.get("version") not in (2, 3):
        raise InputError(f"{path} holds promptfoo's results of version {summary.get('version')}; we read 2 and 3.")
    with reading(path, "results"):
        results = sorted(summary["results"], key=lambda each: (each.get("testIdx", 0), each.get("promptIdx", 0)))
        keys = list(zip(_task_ids(results), _systems(results), strict=True))
        graded = [each for result in results for each in _assertions(result) if _is_model_graded(each)]
        counts_tokens = any(map(_used_tokens, graded))
    log, trials = EvalLog(path, "promptfoo", []), Counter[tuple[str, str]]()
    for key, result in zip(keys, results, strict=True):
        trials[key] += 1  # `--repeat` lists a test again, under a new index.
        with reading(path, f"test {result.get('testIdx', key[0])}"):
            row = _row(result, *key, trials[key])
            log.samples.append(LoggedSample(row, {} if row.error else _scores(result, counts_tokens)))
    if failed := sum(_grader_failed(each, counts_tokens) for each in graded):
        log.notes.append(f"{path}: the grader itself failed {counted(failed, 'time')}; that is unjudged, and not 0.")
    return log


def _task_ids(results: list[Result]) -> list[str]:
    """A test is named by its variables, so that it keeps its name in a later file. Its assertions tell twins apart."""
    cases = [result.get("testCase") or {} for result in results]
    names = [digest(case.get("vars", result.get("vars"))) for case, result in zip(cases, results, strict=True)]
    details = [
        digest([name, case.get("assert"), case.get("description")]) for name, case in zip(names, cases, strict=True)
    ]
    twins = Counter(name for name, _ in {*zip(names, details, strict=True)})
    return ["t" + (name if twins[name] == 1 else own)[:12] for name, own in zip(names, details, strict=True)]


def _systems(results: list[Result]) -> list[str]:
    """A provider with a prompt. Two that are named alike, as with two temperatures, are numbered."""
    named = [(f"{_provider(result)} | {_label(result['prompt'])}", result.get("promptIdx", 0)) for result in results]
    columns = defaultdict(list)
    for name, column in sorted({*named}):
        columns[name].append(column)
    return [name if len(columns[name]) == 1 else f"{name} #{columns[name].index(at) + 1}" for name, at in named]


def _provider(result: Result) -> str:
    provider = result.get("provider") or "provider"
    return str(provider.get("label") or provider["id"] if isinstance(provider, dict) else provider)


def _label(prompt: dict[str, Any]) -> str:
    label = " ".join(str(prompt.get("label") or prompt.get("display") or "prompt").split())
    return label if len(label) <= LONGEST_LABEL else f"{label[:40]}… {digest(label)[:6]}"


def _row(result: Result, task_id: str, system: str, trial: int) -> AnswerRow:
    response = result.get("response") or {}
    output, error = response.get("output"), response.get("error")
    if output is None and not error:
        error = result.get("error") or "it gave no output"
    wanted = (result.get("testCase") or {}).get("assert") or [each["assertion"] for each in _assertions(result)]
    conditions = list(_values(wanted, _WITH_CONDITION))
    record: dict[str, Any] = {"product": _provider(result).rpartition(":")[2]}
    if not response.get("cached") and not error:
        spent = {"cost_usd": result.get("cost"), "latency_s": (result.get("latencyMs") or 0) / 1000}
        record |= {name: value for name, value in spent.items() if value}  # 0 is promptfoo's "not known".
    return AnswerRow(
        task_id=task_id,
        system=system,
        trial=trial,
        **_asked(result["prompt"]["raw"]),
        answer=None if error else cell_text(output),
        reference="\nOr: ".join(_values(wanted, _WITH_REFERENCE)) or None,
        gold={"conditions": conditions} if conditions else {},
        record=record,
        error=f"the call failed in promptfoo: {brief_error(error)}" if error else None,
    )


def _asked(raw: Any) -> dict[str, Any]:
    """A chat prompt is kept as the JSON text of its messages."""
    with suppress(ValueError):
        messages = json.loads(raw) if isinstance(raw, str) else raw
        if isinstance(messages, list) and all(isinstance(each, dict) for each in messages) and messages:
            return {"messages": read_turns(messages)}
    return {"prompt": cell_text(raw)}


def _values(assertions: list[dict[str, Any]], kinds: tuple[str, ...]) -> Iterator[str]:
    """Those that stand in the log as plain text, and not as a template or a file's name."""
    for each in assertions:
        value = each.get("value")
        if each.get("type") in kinds and isinstance(value, str | int | float) and not each.get("transform"):
            text = str(value).strip()
            if text and "{{" not in text and not text.startswith("file://"):
                yield text


def _assertions(result: Result) -> Iterator[Result]:
    """Each assertion's result. promptfoo lists the parts of one again after it."""
    parts = iter((result.get("gradingResult") or {}).get("componentResults") or ())
    for each in filter(None, parts):
        if each.get("assertion") and each["assertion"].get("type") != "assert-set":
            yield each
            for _ in each.get("componentResults") or ():
                next(parts, None)


def _scores(result: Result, counts_tokens: bool) -> dict[str, LoggedScore]:
    """The test's own score, then one for each type of assertion and each named metric."""
    assertions, grading = list(_assertions(result)), result.get("gradingResult")
    if not grading or result.get("failureReason") == _ERROR:
        return {OVERALL: LoggedScore(None, brief_error(result.get("error") or ""))}
    if not assertions and not grading.get("componentResults") and not (result.get("testCase") or {}).get("assert"):
        return {OVERALL: LoggedScore(None, "the test has no assertions")}  # promptfoo gives it 1.
    groups = defaultdict(list)
    for each in assertions:
        for name in dict.fromkeys(filter(None, [each["assertion"].get("type"), each["assertion"].get("metric")])):
            groups[str(name)].append(each)

    def score(parts: list[Result], value: object, comment: object) -> LoggedScore:
        if failed := next((each for each in parts if _grader_failed(each, counts_tokens)), None):
            return LoggedScore(None, brief_error(failed.get("reason")))
        is_number = isinstance(value, int | float) and math.isfinite(value)
        return LoggedScore(float(value) if is_number else None, str(comment or ""))  # type: ignore[arg-type]

    scores = {OVERALL: score(assertions, result["score"], grading.get("reason"))}
    for name, parts in groups.items():
        scores.setdefault(name, score(parts, _mean(parts), "\n".join(str(each.get("reason", "")) for each in parts)))
    for name, value in (result.get("namedScores") or {}).items():
        scores.setdefault(name, score(assertions, value, ""))
    return scores


def _mean(parts: list[Result]) -> float | None:
    if any(each.get("score") is None for each in parts):
        return None
    weights = [each["assertion"].get("weight", 1) for each in parts]
    return fmean([each["score"] for each in parts], weights if any(weights) else None)


def _is_model_graded(part: Result) -> bool:
    return part["assertion"].get("type") in _WITH_CONDITION or bool((part.get("metadata") or {}).get("graderError"))


def _used_tokens(part: Result) -> bool:
    tokens = part.get("tokensUsed") or {}
    return bool(tokens.get("total") or tokens.get("cached"))


def _grader_failed(part: Result, counts_tokens: bool) -> bool:
    """Older releases do not mark it. There it shows as a 0 from a grader that used no tokens, while others did."""
    if (part.get("metadata") or {}).get("graderError"):
        return True
    return counts_tokens and _is_model_graded(part) and not part.get("score") and not _used_tokens(part)
