"""Files of text: plain, Markdown, CSV and JSON."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Self

from judge.readers.files.content import FileContent
from judge.readers.files.views import Block, ContentView, markdown_of
from judge.text import delimiter_of, read_text, without_comments
from judge.workspace import Passage

MOST_BLOCKS = 20_000  # on a page; the last one takes the rest of the text


class TextFile(FileContent):
    suffixes: ClassVar[tuple[str, ...]] = (
        ".txt",
        ".xml",
        ".yaml",
        ".yml",
        ".toml",
        ".log",
        ".rst",
        ".tex",
        ".py",
        ".js",
        ".ts",
        ".sql",
        ".sh",
    )

    def __init__(self, path: Path) -> None:
        self.path, self.source = path, read_text(path)

    def passages(self) -> list[Passage]:
        return [Passage(self.path.name, self.source)]

    def for_judge(self, inputs: Iterable[Self] = ()) -> str:
        """The file as it was written, since its form may be what the task asked for."""
        return self.source

    def view(self) -> ContentView:
        return ContentView(blocks=[Block(text=text) for text in self.source.split("\n\n", MOST_BLOCKS)])


class MarkdownFile(TextFile):
    suffixes = (".md", ".markdown")

    def passages(self) -> list[Passage]:
        return [Passage(self.path.name, without_comments(self.source))]

    def view(self) -> ContentView:
        return super().view().model_copy(update={"is_markdown": True})


class CsvFile(TextFile):
    """Cells are set apart, so that `275,340` is two numbers where a comma parts them."""

    suffixes = (".csv", ".tsv")

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        lines = io.StringIO(self.source, newline="")
        self.rows = list(csv.reader(lines, delimiter=delimiter_of(self.source), skipinitialspace=True))

    def passages(self) -> list[Passage]:
        return [Passage(self.path.name, markdown_of(self.view().blocks))]

    def view(self) -> ContentView:
        return ContentView(blocks=[Block(rows=[row for row in self.rows if row])])


class JsonFile(TextFile):
    """Each value beside its key, with escapes undone. What is not valid JSON is read as plain text."""

    suffixes = (".json", ".jsonl", ".ndjson")

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._values: list[object] = []
        with suppress(ValueError, RecursionError):
            texts = [self.source] if path.suffix.lower() == ".json" else self.source.split("\n")
            # Numbers stay as they were typed.
            self._values = [json.loads(text, parse_float=str, parse_int=str) for text in texts if text.strip()]

    def passages(self) -> list[Passage]:
        lines = "\n".join(_lines("", self._values)).encode(errors="replace").decode()
        return [Passage(self.path.name, lines or self.source)]

    def for_judge(self, inputs: Iterable[Self] = ()) -> str:
        return (
            f"{self.source}\n\n[The same with its escapes undone]\n{self.text}" if "\\u" in self.source else self.source
        )

    def view(self) -> ContentView:
        return ContentView(blocks=[Block(text=self.for_judge())])


def _lines(key: str, value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from [f"{key}:"] if key else []
        yield from (line for name, each in value.items() for line in _lines(name, each))
    elif isinstance(value, list):
        yield from (line for each in value for line in _lines(key, each))
    else:
        yield f"{key}: {value if isinstance(value, str) else json.dumps(value)}".removeprefix(": ")
