"""Open a table by what the file holds, since extensions often lie."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from judge.errors import InputError
from judge.messages import _, joined
from judge.text import Table, decode_in_blocks, read_delimited, read_json_lines

LARGEST_FILE = 500 * 1024 * 1024
OLD_OR_ENCRYPTED_OFFICE = b"\xd0\xcf\x11\xe0"
BAD_ROWS_SHOWN = 20
BLOCK = 1 << 22


def read_table(path: Path, known: Collection[str] = ()) -> Table:
    """Read CSV, TSV, XLSX or JSONL; a row that cannot be read is an error.

    `known` names columns that the caller expects, in any case and spacing. They find the header under title rows,
    the delimiter and the sheet.
    """
    table = read_tables(path, known)[0]
    if table.bad_rows:
        shown = [
            _("{name}, line {line}: {problem}.", name=table.name, line=line, problem=problem)
            for line, problem in table.bad_rows[:BAD_ROWS_SHOWN]
        ]
        more = len(table.bad_rows) - len(shown)
        raise InputError(joined("\n", [*shown, _("And {more} more.", more=more)] if more else shown))
    return table


def read_tables(path: Path, known: Collection[str] = ()) -> list[Table]:
    """Like `read_table`, but with every sheet that fits, and with bad rows left for the caller in `bad_rows`."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(
                _(
                    "{path} is larger than {largest_file} MB. Split it into several files.",
                    path=path,
                    largest_file=LARGEST_FILE >> 20,
                )
            )
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            _("{path} cannot be read: {why}. Name a CSV, TSV, XLSX or JSONL file.", path=path, why=error.strerror)
        ) from error
    if data.startswith(b"PK\x03\x04"):
        from judge.readers.workbooks.sheet_rows import read_sheets

        return read_sheets(path, data, known)
    if data.startswith(OLD_OR_ENCRYPTED_OFFICE):
        raise InputError(
            _("{path} is an old XLS file or has a password. Save it as XLSX or CSV without one.", path=path)
        )
    rest = _text_blocks(path, data)
    text = next(rest, "")
    if not text or text.isspace():
        raise InputError(_("{path} is empty. It needs at least one row.", path=path))
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return [read_json_lines(path, text, rest)]
    return [read_delimited(path, text, known, rest)]


def _text_blocks(path: Path, data: bytes) -> Iterator[str]:
    line = 1
    for block in decode_in_blocks(data, BLOCK, path):
        text = block.rstrip("\x1a\x00")
        if "\x00" in text:
            line += text.count("\n", 0, text.index("\x00"))
            raise InputError(
                _(
                    "{path} is not a text file or a workbook: line {line} holds a NUL character. Remove it, or save "
                    "the table as CSV, TSV, XLSX or JSONL.",
                    path=path,
                    line=line,
                )
            )
        line += text.count("\n")
        yield text
