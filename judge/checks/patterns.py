"""The work matches a regular expression."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.checks.cell import Cell
from judge.checks.registry import check, failed, gold_check, passed, unknown
from judge.errors import quoted
from judge.messages import _, joined, message_of
from judge.workspace import Finding, GoldCard, Task

if TYPE_CHECKING:
    from judge.readers import Corpus


@check("regex", limits={"instruction": (0.5, 0)})
def regex(patterns: str | list[str], cell: Cell) -> Iterator[Finding]:
    """Each pattern is found somewhere in the work."""
    text = "\n".join(passage.text for passage in cell.passages).strip()
    for pattern in _listed(patterns):
        try:
            match = _compiled(pattern).search(text)
        except ValueError as error:
            yield unknown(pattern, message_of(error))
        else:
            yield passed(pattern, quoted(match[0])) if match else failed(pattern, _("nothing in the work matches it"))


@gold_check("regex")
def regex_compiles(patterns: object, gold: GoldCard, task: Task, corpus: "Corpus") -> Iterator[str]:
    for pattern in _listed(patterns):
        try:
            _compiled(pattern)
        except ValueError as error:
            yield joined(": ", [f"`regex` {quoted(str(pattern))}", message_of(error)])


def _listed(patterns: object) -> list[object]:
    return patterns if isinstance(patterns, list) else [patterns]


def _compiled(pattern: object) -> re.Pattern[str]:
    if isinstance(pattern, dict | list | bool):
        raise ValueError(_("this is no regular expression ({why})", why=type(pattern).__name__))
    try:
        return re.compile(str(pattern))
    except (re.error, OverflowError) as error:
        raise ValueError(_("this is no regular expression ({why})", why=error)) from None
