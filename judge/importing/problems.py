"""What is wrong with a file's rows, for a message."""

from collections import defaultdict
from collections.abc import Iterable

from judge.errors import listed
from judge.messages import _, ngettext

PROBLEMS_SHOWN = 20
LINES_SHOWN = 12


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
