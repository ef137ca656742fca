"""The files of `--calls-out` and `--replies`, through which any model can answer."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pydantic import BaseModel

from judge.errors import InputError, counted, listed
from judge.llm.batch_lines import call_line, read_results
from judge.llm.responses import Response
from judge.text import decode
from judge.workspace import OutputFile

_OWN_CALL = rb'^{"custom_id":"[0-9a-f]{32}","method":"POST","url":"/v1/chat/completions"'


class CallRound(BaseModel):
    """One round through files: the replies that were `used` and `unused`, and the calls `to_ask` next."""

    used: int
    unused: int
    to_ask: int
    file: str | None
    warnings: list[str]


class CallFiles:
    """One command's replies, and the calls that they leave open. `finish` writes those."""

    def __init__(self, calls_out: Path | None, replies: Sequence[Path], *, force: bool = False) -> None:
        self.calls_out = calls_out
        self.replies: dict[str, Response] = {}
        self.used: set[str] = set()
        self._warnings: list[str] = []
        for path in replies:
            self._read(path)
        if calls_out:
            OutputFile(calls_out, force, signature=_OWN_CALL, flag="--calls-out")
            calls_out.parent.mkdir(parents=True, exist_ok=True)
        # A temporary file, since a large run's prompts do not fit in memory.
        self._open = sqlite3.connect("", check_same_thread=False)
        self._open.execute("CREATE TABLE calls (model TEXT, id TEXT, line BLOB, PRIMARY KEY (model, id))")

    def add_call(self, model: str, call_id: str, body: bytes) -> None:
        line = call_line(call_id, body) if self.calls_out else b""
        self._open.execute("INSERT OR IGNORE INTO calls VALUES (?, ?, ?)", (model, call_id, line))

    def has_calls(self) -> bool:
        return bool(self._open.execute("SELECT 1 FROM calls").fetchone())

    def finish(self) -> CallRound:
        """The calls are written by model and then by ID, so that their order says nothing of the systems."""
        with closing(self._open) as calls:
            count, models = calls.execute("SELECT count(*), count(DISTINCT model) FROM calls").fetchone()
            if path := self.calls_out:
                draft = path.with_name(f".{path.name}.{os.getpid()}")
                try:
                    with draft.open("wb") as file:
                        file.writelines(line for (line,) in calls.execute("SELECT line FROM calls ORDER BY model, id"))
                    draft.replace(path)
                except OSError as error:
                    draft.unlink(missing_ok=True)
                    raise InputError(f"{path}: cannot be written ({error.strerror}); name another file.") from None
        warnings, unused = list(self._warnings), len(self.replies.keys() - self.used)
        if unused and count:
            warnings.append(
                f"{counted(unused, 'reply', 'replies')} matched no open call: read before, or made for other cells or "
                "another prompt. Give the same model, --base-url and judge as with --calls-out."
            )
        if models > 1 and self.calls_out:
            warnings.append("The calls are for several models. OpenAI and vLLM take one a file: split by `body.model`.")
        return CallRound(
            used=len(self.used), unused=unused, to_ask=count, file=str(path) if path else None, warnings=warnings
        )

    def _read(self, path: Path) -> None:
        try:
            results, bad = read_results(path, decode(path.read_bytes()))
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}); name a file of replies.") from None
        if bad and not results:
            raise InputError(
                f"{path}: no line is a reply. Give OpenAI's batch output, one object a line: "
                '{"custom_id": ID, "response": {"body": {"choices": [{"message": {"content": TEXT}}]}}}'
            )
        if bad:
            self._warnings.append(f"{path}: these lines are no replies, so their calls stay open: {listed(bad)}.")
        if not results:
            self._warnings.append(f"{path} is empty. If the batch failed, give its error file with --replies too.")
        for call_id, response in results:
            if response.status == 200 or call_id not in self.replies:
                self.replies[call_id] = response
