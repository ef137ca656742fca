"""What is wrong with a file's rows, for a message."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import listed
from judge.messages import _, joined, ngettext

PROBLEMS_SHOWN = 20
LINES_SHOWN = 12
MOST_ALIKE = 3
_PARTICULARS = re.compile(r"`[^`]*`|“[^”]*”|\S*\d\S*")


@dataclass(frozen=True)
class Invalid:
    line: int
    problem: str
    sheet: str | None = None


def invalid_lines(rows: Sequence[Invalid]) -> list[str]:
    """Each problem once. Where many differ only in an ID or a number, the first stands for all."""
    kinds = defaultdict(list)
    for row in rows:
        kinds[row.sheet, _PARTICULARS.sub("", row.problem)].append(row)
    sheets: dict[str | None, list[tuple[int, str]]] = defaultdict(list)
    for (sheet, _kind), alike in kinds.items():
        is_varied = len({row.problem for row in alike}) > MOST_ALIKE
        sheets[sheet] += [
            (row.line, _("for example, {problem}", problem=alike[0].problem) if is_varied else row.problem)
            for row in alike
        ]
    return [
        _("sheet {sheet}, {row}", sheet=repr(sheet), row=line) if sheet else line
        for sheet, problems in sheets.items()
        for line in grouped_problems(sorted(problems))
    ]


def grouped_problems(problems: Iterable[tuple[int, str]]) -> list[str]:
    """Each problem once, with its lines and their count.

    >>> grouped_problems([(2, "no score"), (3, "no task"), (5, "no score")])
    ['lines 2, 5 (2 rows): no score', 'line 3: no task']
    """
    lines: dict[str, list[int]] = defaultdict(list)
    for line, problem in problems:
        lines[problem].append(line)
    shown: list[str] = [
        _("line {line}: {problem}", line=at[0], problem=problem)
        if len(at) == 1
        else ngettext(
            "line {lines} ({n} row): {problem}",
            "lines {lines} ({n} rows): {problem}",
            len(at),
            lines=listed(dict.fromkeys(at), LINES_SHOWN),
            problem=problem,
        )
        for problem, at in list(lines.items())[:PROBLEMS_SHOWN]
    ]
    if rest := sorted({line for at in list(lines.values())[PROBLEMS_SHOWN:] for line in at}):
        shown.append(_("other problems on lines {lines}", lines=listed(rest, 2000)))
    return shown


def refusal_of_rows(path: Path, invalid: Sequence[Invalid], some_are_good: bool) -> str:
    lines: list[str] = [
        ngettext(
            "{path}: {n} row cannot be imported, so nothing was.",
            "{path}: {n} rows cannot be imported, so nothing was.",
            len(invalid),
            path=path,
        )
    ]
    lines += [joined("", ["  ", line]) for line in invalid_lines(invalid)]
    lines.append(
        _("Correct them, or pass --skip-invalid to import the other rows.") if some_are_good else _("Correct them.")
    )
    return joined("\n", lines)
