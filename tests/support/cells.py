"""Build cells and small workspaces for tests."""

import json
from pathlib import Path

from judge.checks import Cell, run_checks
from judge.readers.corpus.index import Corpus
from judge.workspace import Task
from judge.workspace.formats.gold import parse_card


def card(task_id="T1", **keys):
    return parse_card(keys, Path(f"{task_id}.json"))


def make_cell(folder, gold, *, answer="", files=(), inputs=(), prompt=""):
    """A cell for the card `gold` (a dict). The corpus is whatever PDFs lie in `folder`/corpus."""
    task = Task(gold.get("task_id", "T1"), prompt, list(inputs))
    return Cell(card(**gold), task, answer, list(files), Corpus(folder / "corpus", folder / "cache"))


def findings(folder, gold, check=None, **cell):
    return [each for each in run_checks(make_cell(folder, gold, **cell)) if check in (None, each.check)]


def write_files(root, files):
    """Write {relative path: text, bytes or a JSON value} under `root`, and return `root`."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root
