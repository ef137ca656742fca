"""The rows of a file of scores that cannot be imported."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from judge.importing.problems import grouped_problems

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
        sheets[sheet] += [(row.line, f"for example, {alike[0].problem}" if is_varied else row.problem) for row in alike]
    return [
        f"sheet {sheet!r}, {line}" if sheet else line
        for sheet, problems in sheets.items()
        for line in grouped_problems(sorted(problems))
    ]
