"""Files as they are drawn, made in workers and kept in the workspace's cache."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from judge.checks import LocalExecutor
from judge.errors import Unreadable
from judge.messages import _, current_language, message_of
from judge.processes import Failure
from judge.readers import Drawing, draw, page_image
from judge.service.cells import StoredCell
from judge.service.viewing import Viewer
from judge.workspace import Workspace, digest

WIDTH = 1240  # pixels; A4 at 150 dpi
SECONDS = 90
# A blind copy is made anew after this many seconds, since a product's name may have been added to those masked.
KEPT_SECONDS = 120
_LOCKS = 16

Result = TypeVar("Result")


class Drawings:
    def __init__(self, viewer: Viewer, workspace: Workspace) -> None:
        limits = workspace.settings.limits
        self._viewer, self._cache, self._limits = viewer, workspace.cache_dir / "pages", limits
        self._executor = LocalExecutor(
            limits.model_copy(update={"cell_seconds": SECONDS, "workers": limits.workers or 3})
        )
        self._made: dict[object, tuple[float, Drawing | HTTPException]] = {}
        self._locks = [threading.Lock() for _lock in range(_LOCKS)]

    def of(self, cell: StoredCell, number: int, *, blind: bool) -> Drawing:
        """A blind expert's pages are drawn from the blind copy. Requests for one file share one drawing."""
        path = self._viewer.file(cell, number, blind=False)[1]
        key = (cell.key, number, blind and current_language(), path, isinstance(path, Path) and path.stat().st_mtime_ns)
        with self._locks[hash(key) % _LOCKS]:
            made_at, made = self._made.get(key, (0.0, None))
            is_gone = isinstance(made, Drawing) and not made.path.exists()
            if made is None or is_gone or time.monotonic() > made_at + KEPT_SECONDS:
                name, content = self._viewer.file(cell, number, blind=blind)
                try:
                    made = self._run(draw, name, content, self._cache, self._limits)
                except HTTPException as refusal:
                    if refusal.status_code == 503:
                        raise
                    made = refusal
                now = time.monotonic()
                self._made = {k: v for k, v in self._made.items() if now < v[0] + KEPT_SECONDS} | {key: (now, made)}
        if isinstance(made, HTTPException):
            raise HTTPException(made.status_code, made.detail)
        return made

    def image(self, drawing: Drawing, page: int, marks: list[str]) -> bytes:
        if not 1 <= page <= drawing.pages:
            raise HTTPException(404, _("The file has no such page."))
        kept = self._cache / f"{digest([drawing.path.name, page, marks, WIDTH])}.jpg"
        with self._locks[hash(kept) % _LOCKS]:
            with suppress(OSError):
                if (image := kept.read_bytes()).endswith(b"\xff\xd9"):  # A full disk may have cut it short.
                    return image
            image = self._run(page_image, drawing.path, page, WIDTH, marks)
            with suppress(OSError):
                kept.write_bytes(image)
            return image

    def close(self) -> None:
        self._executor.close()

    def _run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        result = next(self._executor.map(_attempt, [(function, arguments)]))[1]
        if isinstance(result, Failure):
            raise HTTPException(
                503 if result.may_pass else 422, _("The file cannot be drawn: {why}.", why=result.reason)
            )
        if isinstance(result, Unreadable):
            raise HTTPException(422, _("The file cannot be drawn: {why}.", why=message_of(result)))
        return result


def _attempt(call: tuple[Callable[..., Any], tuple[Any, ...]]) -> Any:
    try:
        return call[0](*call[1])
    except Unreadable as error:
        return error
