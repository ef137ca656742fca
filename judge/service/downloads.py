"""Files go out as attachments of no active type, so that a browser never runs what a product wrote."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.responses import FileResponse, Response

from judge.analysis import Figures
from judge.reports import Report, render
from judge.workspace import now

_BYTES = "application/octet-stream"
FILE: dict[int | str, dict[str, Any]] = {200: {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}}


def download(name: str, content: Path | bytes) -> Response:
    if isinstance(content, Path):
        return FileResponse(content, media_type=_BYTES, filename=name)
    disposition = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name, safe='')}"
    return Response(content, media_type=_BYTES, headers={"Content-Disposition": f"attachment; {disposition}"})


def download_name(runs: Iterable[str], what: str) -> str:
    """Says which runs, what of them and when, so that two downloads do not pass for one."""
    first, *others = runs
    more = f"+{others[0][:40]}" if len(others) == 1 else f"+{len(others)}" if others else ""
    return f"{first[:40]}{more}-{what}-{now():%Y%m%d-%H%M%S}"


def report_download(figures: Figures, kind: str, *, ranking: bool) -> Response:
    name = download_name(figures.whole.runs, "ranking" if ranking else "cells" if kind == "csv" else "report")
    return download(f"{name}.{kind}", render(Report(figures), f".{kind}", ranking=ranking))
