"""A table that would take rows from a run waits until its sender has seen how many, and has confirmed."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import IO

from judge.errors import listed
from judge.importing import lost_scores
from judge.messages import _
from judge.workspace import RowChanges, Workspace, digest


class Unconfirmed(Exception):
    """`mark` stands for these very changes, so a confirmation does not cover any others."""

    def __init__(self, mark: str, lines: list[str]) -> None:
        self.mark, self.lines = mark, lines


def confirmed_by(mark: str) -> Callable[[str, RowChanges], None]:
    def approve(run: str, changes: RowChanges) -> None:
        if not (changes.removed or changes.scored) or mark == digest([run, changes]):
            return
        counts = {"added": changes.added, "changed": changes.changed, "removed": changes.removed}
        lines: list[str] = [
            _("Rows of `{run}`: {added} added, {changed} changed, {removed} removed.", run=run, **counts)
        ]
        if changes.lost_systems:
            lines.append(_("These products leave the run: {names}.", names=listed(changes.lost_systems)))
        raise Unconfirmed(digest([run, changes]), lines + [lost_scores(run, changes)] * bool(changes.scored))

    return approve


def waiting_file(workspace: Workspace, run: str, form_id: str) -> Path:
    """Where a table waits, since a browser cannot be made to send a file again. A run has at most one."""
    return workspace.cache_dir / "uploads" / digest(run) / digest(form_id)


def keep_waiting(path: Path, content: IO[bytes]) -> None:
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    content.seek(0)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
