"""A judge's own words: its instructions, guidelines and examples, read from the files that judge.toml names."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from judge.errors import InputError
from judge.text import read_text
from judge.workspace.formats.loading import digest

MOST_BYTES = 1_000_000
# Beside the guidelines or the examples: the cells whose scores they were made from, one mark a line.
TAUGHT_FILE = "taught.txt"


class ScoredExample(BaseModel):
    """A piece of work with the score that experts gave it."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    task_id: str = ""
    prompt: str = ""
    context: str = ""  # what the product was given to read, and the conversation before
    answer: str
    score: float
    components: dict[str, float] = {}
    comment: str = ""


@dataclass(frozen=True)
class JudgeDefinition:
    """All that sets a judge apart from ours, but for its models. Without `instructions` the wording is ours."""

    name: str | None = None
    instructions: str = ""
    guidelines: str = ""
    examples: tuple[ScoredExample, ...] = ()
    taught: tuple[str, ...] = ()

    def config(self) -> dict[str, object]:
        """What is stored with the judge's scores, and makes its version."""
        examples = [example.model_dump(exclude_defaults=True) for example in self.examples]
        parts = {"instructions": self.instructions, "guidelines": self.guidelines, "examples": examples}
        return {name: part for name, part in {"named": self.name, **parts, "taught": [*self.taught]}.items() if part}


def cell_mark(task_id: str, output_sha256: str | None) -> str:
    """Names an output for a task, in whichever run it stands."""
    return digest([task_id, output_sha256])[:16]


def read_definition(
    name: str | None, instructions: Path | None, guidelines: Path | None = None, examples: Path | None = None
) -> JudgeDefinition:
    lists = {path.with_name(TAUGHT_FILE) for path in (guidelines, examples) if path}
    lines = [line for path in lists if path.exists() for line in _text(path).splitlines()]
    taught = {line.strip() for line in lines if line.strip() and not line.startswith("#")}
    wording = _text(instructions)
    if instructions and not wording:
        raise InputError(f"{instructions} is empty; write in it how the judge is to score.")
    return JudgeDefinition(name, wording, _text(guidelines), _examples(examples), tuple(sorted(taught)))


def _text(path: Path | None) -> str:
    """The same words make the same judge, however an editor saved them."""
    if path is None:
        return ""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} is over {MOST_BYTES // 10**6} MB, and would go into every call; shorten it.")
        text = read_text(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); name a text file.") from None
    if "\0" in text:
        raise InputError(f"{path} is not plain text; save it as .md or .txt.")
    return "\n".join(line.rstrip() for line in unicodedata.normalize("NFC", text).splitlines()).strip()


def _examples(path: Path | None) -> tuple[ScoredExample, ...]:
    shape = "Write a YAML or JSON list, or JSON lines, of `prompt`, `answer`, `score` and, if you like, `comment`."
    text = _text(path)
    try:
        if path and path.suffix.lower() == ".jsonl":
            entries = [_json_line(line, number) for number, line in enumerate(text.split("\n"), 1) if line]
        else:  # Every value is read as text, since YAML takes the answer `No` for false and `1.10` for 1.1.
            entries = yaml.load(text, yaml.BaseLoader) or []
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: cannot be read ({' '.join(str(error).split())}). {shape}") from None
    if not isinstance(entries, list):
        raise InputError(f"{path}: not a list of examples. {shape}")
    found = []
    for number, entry in enumerate(entries, 1):
        try:
            found.append(ScoredExample.model_validate(entry))
        except ValidationError as error:
            problem = error.errors()[0]
            place = ", ".join([f"example {number}", *map(str, problem["loc"])])
            raise InputError(f"{path}, {place}: {problem['msg'].lower()}. {shape}") from None
    return tuple(found)


def _json_line(line: str, number: int) -> object:
    try:
        entry = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {number}: {error.msg}") from None
    return {key: value for key, value in entry.items() if value is not None} if isinstance(entry, dict) else entry
