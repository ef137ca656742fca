"""A taught judge as files that a person can read and edit, and its entry in judge.toml."""

from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path

import tomlkit
import yaml

from judge.llm import ModelOptions
from judge.text import decode
from judge.workspace import TAUGHT_FILE, ScoredExample, Workspace, write_whole

GUIDELINES_FILE, EXAMPLES_FILE, INSTRUCTIONS_FILE = "guidelines.md", "examples.yaml", "instructions.md"
_TAUGHT_HEADING = "# The cells that taught this judge. Keep this file: it leaves them out of the judge's agreement."


def write_version(
    workspace: Workspace,
    name: str,
    guidelines: Sequence[str],
    examples: Sequence[ScoredExample],
    taught: Collection[str],
    instructions: str,
) -> Path:
    """The version's folder: one that holds just this already, else a new one. No file is ever replaced."""
    entries = [example.model_dump(exclude_defaults=True) for example in examples]
    texts = {
        GUIDELINES_FILE: "".join(f"- {line}\n" for line in guidelines),
        EXAMPLES_FILE: yaml.safe_dump(entries, allow_unicode=True, sort_keys=False, width=110),
        TAUGHT_FILE: "\n".join([_TAUGHT_HEADING, *sorted(taught), ""]),
    } | ({INSTRUCTIONS_FILE: f"{instructions}\n"} if instructions else {})
    files = {file: text.encode(errors="replace") for file, text in texts.items()}
    for number in count(1):
        folder = workspace.database.parent / "judges" / name / str(number)
        if not folder.exists():
            folder.mkdir(parents=True)
            for file, data in files.items():
                write_whole(folder / file, data)
        if all((folder / file).is_file() and (folder / file).read_bytes() == data for file, data in files.items()):
            break
    return folder


def adopt(workspace: Workspace, name: str, folder: Path, options: ModelOptions) -> None:
    """Point `[judges.NAME]` at a version. The rest of judge.toml stays as it was written."""
    path = workspace.root / "judge.toml"
    settings = tomlkit.parse("\n".join([*decode(path.read_bytes()).splitlines(), ""]) if path.exists() else "")
    entry: dict[str, object] = {"models": list(options.models), "samples": options.samples or 1}
    for key, file in (
        ("instructions", INSTRUCTIONS_FILE),
        ("guidelines", GUIDELINES_FILE),
        ("examples", EXAMPLES_FILE),
    ):
        if (folder / file).exists():
            entry[key] = (folder / file).relative_to(workspace.root).as_posix()
    judges = settings.setdefault("judges", tomlkit.table(is_super_table=True))
    if name in judges:
        judges[name].update(entry)
    else:
        judges[name] = entry
    write_whole(path, tomlkit.dumps(settings).encode())
