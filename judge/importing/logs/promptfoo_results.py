"""Results of promptfoo (promptfoo.dev), versions 2 and 3, as `promptfoo eval -o results.json` writes them."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from judge.errors import InputError, counted
from judge.importing.logs.samples import UNIT, EvalLog, LoggedSample, LoggedScore, brief_error, reading
from judge.text import cell_text
from judge.workspace import AnswerRow, NoReply, digest, read_reply, read_turns

OVERALL = "promptfoo"
PASS = "/pass"  # After a judge's name: promptfoo's flag, which a threshold may set against the score.
LONGEST_LABEL = 80
_ERROR = 2  # A `failureReason`. `error` is filled for a failed assertion too.
_WITH_REFERENCE = ("equals", "similar", "factuality", "model-graded-factuality")
_WITH_CONDITION = ("llm-rubric", "model-graded-closedqa", "g-eval")
_MODEL_GRADED = (
    *_WITH_CONDITION,
    "model-graded",
    "factuality",
    "similar",
    "answer-relevance",
    "context-",
    "classifier",
)
# How promptfoo's own messages begin when a grader's call fails, or its reply cannot be read.
_GRADER_ERRORS = (
    "API error",
    "API call error",
    "Rate limit exceeded",
    "Error:",
    "Error calling",
    "Error parsing output",
    "Could not extract JSON",
    "Could not perform remote grading",
    "Model grader produced a malformed response",
    "Factuality checker output did not match",
    "llm-rubric produced malformed response",
)
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")

Result = dict[str, Any]


def read_promptfoo(path: Path, summary: dict[str, Any]) -> EvalLog:
    if summary.get("version") not in (2, 3):
        raise InputError(f"{path} holds promptfoo's results of version {summary.get('version')}; we read 2 and 3.")
    with reading(path, "results"):
        results = sorted(summary["results"], key=lambda each: (each.get("testIdx", 0), each.get("promptIdx", 0)))
        keys = list(zip(_task_ids(results), _systems(results), strict=True))
        parts = [each for result in results for each in _assertions(result)]
        traced = {_grader(each) for each in parts if _has_trace(each)}
    log, trials = EvalLog(path, []), Counter[tuple[str, str]]()
    for key, result in zip(keys, results, strict=True):
        trials[key] += 1  # `--repeat` lists a test again, under a new index.
        with reading(path, f"test {result.get('testIdx', key[0])}"):
            row = _row(result, *key, trials[key])
            log.samples.append(LoggedSample(row, {} if row.error else _scores(result, traced)))
    scores = [sample.scores for sample in log.samples]
    log.scales = {name: UNIT for own in scores for name in own}
    log.extras = log.scales.keys() - {OVERALL}
    for name in log.extras:  # A flag that only repeats its score is no further judge.
        flagged = [own for own in scores if name + PASS in own]
        if all(own[name].value == own[name + PASS].value for own in flagged):
            for own in flagged:
                del own[name + PASS]
    if unclear := sum(sample.row.answer is None and not sample.row.error for sample in log.samples):
        log.notes.append(
            f"{path}: in {counted(unclear, 'output')} nothing marks where “Thinking:” ends, so only the scores are "
            "kept. Run promptfoo with `showThinking: false`."
        )
    if failed := sum(_grader_failed(each, traced) for each in parts):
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
    """A chat prompt's label is the JSON of its messages, after its file's name if it has one."""
    label = str(prompt.get("label") or prompt.get("display") or "prompt")
    file, bracket, rest = label.partition("[")
    if turns := _asked(bracket + rest).get("messages"):
        label = file + " / ".join(turn.content for turn in turns)
    label = " ".join(label.split())
    return label if len(label) <= LONGEST_LABEL else f"{label[:40]}… {digest(label)[:6]}"


def _row(result: Result, task_id: str, system: str, trial: int) -> AnswerRow:
    response = result.get("response") or {}
    output, error = response.get("output"), response.get("error")
    if output is None and not error:
        error = result.get("error") or "it gave no output"
    wanted = _rendered(result)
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
        answer=None if error else _answer(output),
        reference="\nOr: ".join(_values(wanted, _WITH_REFERENCE)) or None,
        gold={"conditions": conditions} if conditions else {},
        record=record,
        error=f"the call failed in promptfoo: {brief_error(error)}" if error else None,
    )


def _answer(output: object) -> str | None:
    with suppress(NoReply):
        return read_reply(output, is_json=True)
    return None


def _asked(raw: Any) -> dict[str, Any]:
    """A chat prompt is kept as the JSON text of its messages."""
    with suppress(ValueError):
        messages = json.loads(raw) if isinstance(raw, str) else raw
        if isinstance(messages, list) and all(isinstance(each, dict) for each in messages) and messages:
            return {"messages": read_turns(messages)}
    return {"prompt": cell_text(raw)}


def _rendered(result: Result) -> list[dict[str, Any]]:
    """The test's assertions with their templates filled in, as promptfoo noted it or else from plain variables."""
    case, parts = result.get("testCase") or {}, list(_assertions(result))
    variables = case.get("vars") or result.get("vars") or {}
    noted = {str(p["assertion"].get("value")): (p.get("metadata") or {}).get("renderedAssertionValue") for p in parts}

    def filled(template: str) -> str:
        plain = _VARIABLE.sub(lambda name: cell_text(variables.get(name[1], name[0])), template)
        return noted.get(template) or plain if "{{" in template else template

    given = case.get("assert") or [each["assertion"] for each in parts]
    return [each | {"value": filled(each["value"])} if isinstance(each.get("value"), str) else each for each in given]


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


def _scores(result: Result, traced: set[str]) -> dict[str, LoggedScore]:
    """The test's own flag and score, then those of each type of assertion and each named metric."""
    assertions, grading = list(_assertions(result)), result.get("gradingResult")
    both = (OVERALL + PASS, OVERALL)
    if not grading or result.get("failureReason") == _ERROR:
        return dict.fromkeys(both, LoggedScore(None, brief_error(result.get("error") or "")))
    if not assertions and not grading.get("componentResults") and not (result.get("testCase") or {}).get("assert"):
        return dict.fromkeys(both, LoggedScore(None, "the test has no assertions"))  # promptfoo gives it 1.
    groups = defaultdict(list)
    for each in assertions:
        for name in dict.fromkeys(filter(None, [each["assertion"].get("type"), each["assertion"].get("metric")])):
            groups[str(name)].append(each)

    def score(parts: list[Result], value: object, comment: object) -> LoggedScore:
        if failed := next((each for each in parts if _grader_failed(each, traced)), None):
            return LoggedScore(None, brief_error(failed.get("reason")))
        number = float(value) if isinstance(value, int | float) and math.isfinite(value) else None
        return LoggedScore(number, str(comment or ""), isinstance(value, bool))

    own = (result.get("success", grading.get("pass")), result["score"])
    scores = {name: score(assertions, value, grading.get("reason")) for name, value in zip(both, own, strict=True)}
    for name, parts in groups.items():
        reasons = "\n".join(str(each.get("reason", "")) for each in parts)
        scores.setdefault(name, score(parts, _mean(parts), reasons))
        scores.setdefault(name + PASS, score(parts, all(each.get("pass") for each in parts), reasons))
    for name, value in (result.get("namedScores") or {}).items():
        scores.setdefault(name, score(assertions, value, ""))
    return scores


def _mean(parts: list[Result]) -> float | None:
    if any(each.get("score") is None for each in parts):
        return None
    weights = [each["assertion"].get("weight", 1) for each in parts]
    return fmean([each["score"] for each in parts], weights if any(weights) else None)


def _grader(part: Result) -> str:
    return str([part["assertion"].get(key) for key in ("type", "provider", "metric")])


def _has_trace(part: Result) -> bool:
    """The grader has replied: it used tokens, or promptfoo kept the prompt that it answered."""
    tokens, metadata = part.get("tokensUsed") or {}, part.get("metadata") or {}
    return bool(tokens.get("total") or tokens.get("cached") or metadata.get("renderedGradingPrompt"))


def _grader_failed(part: Result, traced: set[str]) -> bool:
    """Only some assertions mark it. In others it shows as promptfoo's own message, or as a 0 with no trace of a reply
    from a grader whose other replies left one.
    """
    if (part.get("metadata") or {}).get("graderError"):
        return True
    if not str(part["assertion"].get("type")).removeprefix("not-").startswith(_MODEL_GRADED):
        return False
    reason = str(part.get("reason"))
    if reason == "No output" or reason.startswith(_GRADER_ERRORS):
        return not (part.get("metadata") or {}).get("renderedGradingPrompt")
    # promptfoo words every verdict of this assertion itself.
    is_foreign = part["assertion"]["type"] == "model-graded-closedqa" and not reason.startswith("The submission")
    return not part.get("score") and not _has_trace(part) and (is_foreign or _grader(part) in traced)
