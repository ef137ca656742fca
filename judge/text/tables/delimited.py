"""CSV and TSV, with whichever delimiter the saving program chose."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from judge.errors import InputError
from judge.messages import _
from judge.text.tables.table import HEADER_SEARCH, GridRow, Table, find_header, table_from_grid, without_blank_rows

DELIMITERS = ",;\t|"
EXCEL_HINT = re.compile(r'"?sep=(.)"?[ \t]*(?=[\r\n])', re.IGNORECASE)
LONGEST_FIELD = 2**31 - 1
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_NUMBER = re.compile(r"\s*[-+]?\d+([.,]\d+)?\s*")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_QUOTE_CURE = _("Put the whole value in double quotes, and double each quote inside it.")


def read_delimited(path: Path, text: str, known: Collection[str], rest: Iterable[str] = ()) -> Table:
    """`rest` is the file's further text, in blocks of whole lines."""
    csv.field_size_limit(LONGEST_FIELD)
    if hint := EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = delimiter_of(text, known)
    spanning: dict[int, list[str]] = {}
    grid = without_blank_rows(_records(path, chain([text], rest), delimiter, spanning))
    if grid and spanning:
        _refuse_swallowed_rows(path, grid[find_header(grid, known)[0] :], spanning, delimiter)
    return table_from_grid(Table(path, [], [], delimiter=delimiter), grid, known, empty="")


def delimiter_of(text: str, known: Collection[str] = ()) -> str:
    csv.field_size_limit(LONGEST_FIELD)
    return max(DELIMITERS, key=lambda candidate: _fit(text[:200_000], candidate, known))


def _records(path: Path, blocks: Iterable[str], delimiter: str, spanning: dict[int, list[str]]) -> Iterator[GridRow]:
    """Each record with its first line. `spanning` gets the lines of those that might be several rows run together."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for match in chain.from_iterable(map(_LINE.finditer, blocks)):
            taken.append(match[0])
            yield taken[-1]

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    line, width = 1, 0
    while True:
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        # Programs that write TSV often quote nothing, so a quote that would run over a whole row is text.
        if delimiter == "\t" and (not cells or len(cells) != width or len(taken) > 1) and _are_rows(taken, width):
            yield from enumerate(map(_tab_cells, taken), line)
            line += len(taken)
            taken.clear()
            continue
        if cells is None:
            *mended, _rest = csv.reader([taken[0], "end"], delimiter=delimiter, skipinitialspace=True)
            if not mended:
                raise InputError(
                    _(
                        "{path}, line {line}: a double quote is never closed, or closes in the middle of a value. "
                        "{cure}",
                        path=path,
                        line=line,
                        cure=_QUOTE_CURE,
                    )
                ) from None
            cells = _with_own_quotes(mended[0], taken[0], delimiter)
        if len(taken) > 1 and all(delimiter in each for each in taken):
            spanning[line] = taken.copy()
        yield line, cells
        line, width = line + len(taken), max(width, len(cells))
        taken.clear()


def _are_rows(lines: list[str], width: int) -> bool:
    """Each is as wide as the rows before it and has words in two cells, which an indented line of code has not."""
    rows = [line.split("\t") for line in lines if line.strip()]
    return all(len(row) == width and sum(any(map(str.isalnum, cell)) for cell in row) > 1 for row in rows)


def _tab_cells(line: str) -> list[str]:
    cells = line.rstrip("\r\n").split("\t")
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def _with_own_quotes(cells: list[str], line: str, delimiter: str) -> list[str]:
    """In a line that was typed by hand, as `"Dune" is a novel`, the quotes are part of the text."""
    typed = [part.strip() for part in line.split(delimiter)]
    if len(typed) != len(cells):
        return cells
    return [cell if own.endswith('"') else own for cell, own in zip(cells, typed, strict=True)]


def _refuse_swallowed_rows(path: Path, grid: Sequence[GridRow], spanning: dict[int, list[str]], delimiter: str) -> None:
    """Two stray quotes make valid CSV of the rows between them.

    They show as a value each of whose lines is as wide as the header, with numbers where the other rows have them.
    """
    width = len(grid[0][1])
    for line, texts in spanning.items():
        rows = [text.split(delimiter) for text in texts]
        if all(len(row) == width for row in rows):
            sound = [cells for at, cells in grid[1:HEADER_SEARCH] if at not in spanning and len(cells) == width]
            if any(all(_NUMBER.fullmatch(row[place]) for row in (*rows, *sound)) for place in range(width)):
                raise InputError(
                    _(
                        "{path}, line {line}: a double quote is not closed until line {other_line}, so "
                        "the rows between would be read as one value. {quote_cure}",
                        path=path,
                        line=line,
                        other_line=line + len(rows) - 1,
                        quote_cure=_QUOTE_CURE,
                    )
                )


def _fit(text: str, delimiter: str, known: Collection[str]) -> tuple[int, bool, float, int]:
    """How well a delimiter explains the top of the file. Decimal commas fool a plain count."""
    reader = csv.reader(_LINE.findall(text), delimiter=delimiter, skipinitialspace=True)
    grid = without_blank_rows(enumerate(islice(reader, 4 * HEADER_SEARCH)))
    if not grid:
        return 0, False, 0, 0
    start, named = find_header(grid, known)
    width = len(grid[start][1])
    regular = sum(len(cells) == width for _, cells in grid[start:]) / len(grid)
    return named, width > 1, regular, width
