"""Write tables that open in a spreadsheet program with users' text still text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

EXCEL_CELL_LIMIT = 32_767
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """CSV with the byte order mark that makes Excel read UTF-8. An apostrophe keeps `=…` from being a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_defused(value) for value in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig", "replace")


def _defused(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def fit_for_cell(text: str) -> str:
    text = _NOT_IN_XML.sub("�", text)
    cut = " [cut: a spreadsheet cell holds no more]"
    return text if len(text) <= EXCEL_CELL_LIMIT else text[: EXCEL_CELL_LIMIT - len(cut)] + cut
