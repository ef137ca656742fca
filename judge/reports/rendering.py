"""Write a report in each file format."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path

from judge.errors import InputError, listed
from judge.messages import _, for_templates, translated
from judge.reports.blocks import Value, shown
from judge.reports.cell_rows import cells_for_spreadsheets
from judge.reports.contents import Report
from judge.reports.leaderboard import ranking_for_programs
from judge.reports.workbook import workbook_bytes
from judge.text import csv_bytes

GOLD_WARNING = _("This report shows gold values. Publishing it gives the series away.")


def _html(report: Report) -> bytes:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=translated,
    )
    environment.globals.update(for_templates())
    environment.filters["shown"] = shown
    warning = GOLD_WARNING if report.private else None
    return environment.get_template("report.html").render(report=report, today=date.today(), warning=warning).encode()


def _markdown(report: Report) -> bytes:
    def lines() -> Iterator[str]:
        yield f"# {_escaped(report.title)}"
        if report.private:
            yield f"\n> {_escaped(GOLD_WARNING)}"
        for section in report.sections():
            yield f"\n## {_escaped(section.title)}\n"
            yield from (f"> {_escaped(caveat)}\n" for caveat in section.said())
            yield from (
                f"- **{shown(label)}: {shown(value)}** ({_escaped(remark)})"
                for label, value, remark in section.headline
            )
            for table in section.tables:
                yield f"\n### {shown(table.title)}\n"
                yield _row(table.headers)
                yield "|" + " --- |" * len(table.headers)
                yield from (_row(row, table.digits) for row in table.rows)
                if table.note:
                    yield f"\n{shown(table.note)}"

    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines()) + "\n").encode()


def _row(values: Sequence[Value], digits: int | None = None) -> str:
    return "| " + " | ".join(_escaped(shown(value, digits)) for value in values) + " |"


def _escaped(text: str) -> str:
    text = " ".join(translated(text).split()).replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _xlsx(report: Report) -> bytes:
    return workbook_bytes(report, [GOLD_WARNING] if report.private else [])


def _csv(report: Report, *, ranking: bool = False) -> bytes:
    table = ranking_for_programs(report.figures) if ranking else cells_for_spreadsheets(report.figures, report.private)
    rows = ([translated(value) if isinstance(value, str) else value for value in row] for row in table.rows)
    return csv_bytes([table.headers, *rows])


_WRITERS: dict[str, Callable[[Report], bytes]] = {".html": _html, ".xlsx": _xlsx, ".csv": _csv, ".md": _markdown}
SUFFIXES = tuple(_WRITERS)


def render(report: Report, suffix: str, *, ranking: bool = False) -> bytes:
    """With `ranking` a CSV has a row for each product, and not for each cell. The other formats always hold both."""
    if suffix.lower() not in _WRITERS:
        problem = (
            _("A report cannot be written as `{suffix}`", suffix=suffix)
            if suffix
            else _("The report's file has no extension")
        )
        raise InputError(
            _("{problem}; end the file's name in one of {suffixes}.", problem=problem, suffixes=listed(SUFFIXES))
        )
    return _csv(report, ranking=True) if ranking and suffix.lower() == ".csv" else _WRITERS[suffix.lower()](report)
