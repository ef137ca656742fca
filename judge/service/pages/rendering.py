"""Fill in templates. Everything is escaped, and only Markdown's own markup is let through."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse

from judge.analysis import experts_mean
from judge.experts import check_label, name_in_words, own_subject, rule_label, subject_label
from judge.messages import _, for_templates, on_page, translated, unpacked
from judge.reports import share, shown
from judge.service.addresses import address, cell_address
from judge.service.pages import work
from judge.service.records import Records
from judge.service.scoresheets import part_label

LONGEST_UNFOLDED, KEPT_AT_EACH_END = 4000, 600


def _folded(text: str) -> tuple[str, str, str]:
    """The start, middle and end of a long prompt. A question about a long document stands at one end or the other."""
    if len(text) <= LONGEST_UNFOLDED:
        return text, "", ""
    start, end = KEPT_AT_EACH_END, len(text) - KEPT_AT_EACH_END
    start = text.rfind("\n", 0, start) + 1 or text.rfind(" ", 0, start) + 1 or start
    end = text.find("\n", end, -KEPT_AT_EACH_END // 4) + 1 or text.find(" ", end) + 1 or end
    return text[:start], text[start:end], text[end:]


def _points(value: float | None, digits: int = 2) -> str:
    return "–" if value is None else f"{round(value, digits) + 0:.10g}"


def _figure(value: float | None, digits: int | None = None, sign: str = "") -> str:
    """A mean: on a short scale such as 1 to 5 it needs two decimals."""
    if value is None:
        return "–"
    return f"{value:{sign}z.{(2 if 0 < abs(value) < 10 else 1) if digits is None else digits}f}"


def _size(size: int) -> str:
    return _("{n} MB", n=round(size / 2**20, 1)) if size >= 2**20 else _("{n} KB", n=-(-size // 1024))


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    finalize=translated,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(for_templates(), unpacked=unpacked)
_TEMPLATES.globals |= {"address": address, "cell_address": cell_address, "experts_mean": experts_mean} | work.GLOBALS
_TEMPLATES.filters |= {
    **work.FILTERS,
    "own_subject": lambda each: own_subject(each.check, each.subject),
    **{each.__name__: each for each in (translated, part_label, rule_label, check_label, name_in_words, subject_label)},
    "folded": _folded,
    "points": _points,
    "figure": _figure,
    "size": _size,
    "percent": lambda value: shown(share(value)),
    "words": lambda name: name.replace("_", " "),
    "moment": lambda time: f"{time:%Y-%m-%d %H:%M} UTC" if time else "",
}


def _has_ballots(records: Records) -> bool:
    return records.remember("has_ballots", lambda: bool(records.query("FROM ballots LIMIT 1")))


def wants_json(request: Request) -> bool:
    """A page's script has posted a form, and will show the outcome itself."""
    return request.headers.get("accept") == "application/json"


def redirect(request: Request, target: str, notes: Sequence[tuple[str, str]] = ()) -> RedirectResponse:
    """The answer to a post, so that reloading does not repeat it. This browser's next page shows the notes, once."""
    request.app.state.notes[request.state.form_token] = notes
    return RedirectResponse(target, 303)


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    here = f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}".rstrip("?")
    shared = {"who": request.state.caller, "form_token": request.state.form_token}
    shared["open_jobs"] = request.app.state.service.jobs.open_for
    # A page that explains a failure must not need the store.
    shared["has_ballots"] = status < 400 and _has_ballots(request.app.state.service.records)
    # A refused address may name a product.
    shared["this_page"] = here if request.method == "GET" and status != 403 else ""
    shared["is_posted"] = request.method == "POST"
    shared["told"] = told = request.app.state.notes.pop(request.state.form_token, ())
    with on_page():
        text = _TEMPLATES.get_template(f"{template}.html").render(shared | values)
    # A product's text may hold half a surrogate pair.
    return HTMLResponse(text.encode(errors="replace"), status, {"Cache-Control": "no-store"} if told else None)
