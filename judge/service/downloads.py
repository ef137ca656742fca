"""Files go out as attachments of no active type, so that a browser never runs what a product wrote."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.responses import FileResponse, Response

from judge.analysis import Figures
from judge.reports import Report, render

_BYTES = "application/octet-stream"
FILE: dict[int | str, dict[str, Any]] = {200: {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}}


def download(name: str, content: Path | bytes) -> Response:
    if isinstance(content, Path):
        return FileResponse(content, media_type=_BYTES, filename=name)
    disposition = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name, safe='')}"
    return Response(content, media_type=_BYTES, headers={"Content-Disposition": f"attachment; {disposition}"})


def report_download(figures: Figures, kind: str, *, ranking: bool) -> Response:
    name = figures.whole.info.name if len(figures.whole.runs) == 1 else "leaderboard"
    return download(f"{name}.{kind}", render(Report(figures), f".{kind}", ranking=ranking))
