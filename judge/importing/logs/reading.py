"""Open a log by what the file holds."""

import json
from pathlib import Path

from judge.errors import InputError
from judge.importing.logs.inspect_logs import read_eval_archive, read_inspect
from judge.importing.logs.promptfoo_results import read_promptfoo
from judge.importing.logs.samples import EvalLog
from judge.text import read_text, whole_characters

LARGEST_JSON = 500 * 1024 * 1024
_WANTED = "Name an Inspect log (.eval or .json), or the file that `promptfoo eval -o results.json` writes."


def read_log(path: Path) -> EvalLog:
    try:
        with path.open("rb") as file:
            is_archive = file.read(2) == b"PK"
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. {_WANTED}") from error
    log = read_eval_archive(path) if is_archive else _read_json(path)
    if not log.samples:
        raise InputError(f"{path} holds no samples. Run the evaluation again, with its samples logged.")
    return log


def _read_json(path: Path) -> EvalLog:
    if path.stat().st_size > LARGEST_JSON:
        raise InputError(f"{path} is past the limit of {LARGEST_JSON >> 20} MB. Split the evaluation, or log as .eval.")
    text = read_text(path)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}). {_WANTED}") from error
    if isinstance(data, dict):
        if isinstance(data.get("eval"), dict) and isinstance(samples := data.get("samples") or [], list):
            return read_inspect(path, data, samples)
        summary = data["results"] if isinstance(data.get("results"), dict) else data
        if "version" in summary and isinstance(summary.get("results"), list):
            return read_promptfoo(path, whole_characters(summary))
    raise InputError(f"{path} is no log that we know. {_WANTED} For a table, use `judge import answers`.")
