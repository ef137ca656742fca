"""Which columns of a file hold scores. A criterion is the run's or is named: a column of numbers is not enough."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judge.errors import InputError, listed
from judge.importing.scores.columns import COMPONENTS, Role, criterion_named, find_columns, holds_scores
from judge.importing.scores.targets import TOTAL, ImportTarget
from judge.importing.scores.values import NUMBER, text_of
from judge.messages import _
from judge.text import Table


@dataclass(frozen=True)
class ScoreColumns:
    """`fields` gives each field's header, and `scored` the criterion, or TOTAL, of each header that holds scores.

    `candidates` are the `unused` columns that look like scores.
    """

    fields: dict[str, str]
    scored: dict[str, str]
    candidates: list[str]
    unused: list[str]


def choose_columns(
    table: Table, role: Role, runs: Sequence[ImportTarget], mapping: Mapping[str, str], criteria: Sequence[str]
) -> ScoreColumns:
    """`criteria` are the headers that the user named as such."""
    columns = find_columns(table, role, (), mapping)
    if "met" in columns.fields:
        return ScoreColumns(columns.fields, {}, [], [])
    scored: dict[str, str] = {}
    if "criterion" not in columns.fields:
        known = [name for run in runs for name in run.components()]
        length = columns.fields.get("length")
        rated = [length] if length and _holds_marks(table, length) else []
        columns = find_columns(table, role, [*known, *criteria, *rated], mapping)
        if criteria:
            named = [_header(table, name) for name in criteria]
        elif any(run.is_open and not run.criteria for run in runs):
            named = [h for h in columns.others if criterion_named(h, COMPONENTS) and holds_scores(table, h)]
        else:
            named = [header for header in columns.others if criterion_named(header, known)]
        scored = {header: header for header in named} | columns.renamed
    if single := columns.fields.get("score") or columns.fields.get("total"):
        scored.setdefault(single, TOTAL)
    rest = [header for header in (*columns.others, *columns.unused) if header not in scored]
    numeric = [header for header in rest if holds_scores(table, header)]
    # The text of a table of answers, or of a blind sheet, is for the expert to read.
    unused = numeric if "code" in columns.fields else rest
    reached = {path.partition(".")[0] for path in (*columns.fields.values(), *scored)}
    unused = [name for name in unused if name not in ("gold", "reference", "context", "files", *reached)]
    return ScoreColumns(columns.fields, scored, [header for header in numeric if header in columns.others], unused)


def require_scores(table: Table, columns: ScoreColumns, runs: Sequence[ImportTarget], is_named: bool) -> None:
    """Refuse a file with no scores, and one that would give a new run only some of its columns of numbers."""
    is_free = any(run.is_open for run in runs)
    if columns.scored:
        is_first = is_free and not any(run.criteria for run in runs)
        if is_named or not (is_first and columns.candidates) or TOTAL in columns.scored.values():
            return
    elif columns.fields.keys() & {"met", "code"} or (
        columns.fields.keys() & {"rules", "comment"} and not columns.candidates
    ):
        return
    likely = [*columns.scored, *columns.candidates]
    cure = f"--map {shlex.quote(f'score={likely[0]}') if len(likely) == 1 else 'score=COLUMN'} for the total"
    if is_free:
        cure += f", or --criteria {shlex.quote(','.join(likely)) if len(likely) == 1 else 'COLUMN,COLUMN'} to average"
    elif components := [name for run in runs for name in run.components()]:
        cure += f", or --map CRITERION=COLUMN for {listed(dict.fromkeys(components))}"
    names = listed(likely or table.header, 40)
    found = _("{names} may hold them", names=names) if likely else _("the header has {names}", names=names)
    raise InputError(
        _("{file}: say which columns are scores; {found}. Pass {cure}.", file=table.name, found=found, cure=cure)
    )


def _header(table: Table, name: str) -> str:
    if not (header := criterion_named(name, table.header)):
        raise InputError(
            _(
                "--criteria {name}: {file} has no such column; it has {names}.",
                name=name,
                file=table.name,
                names=listed(table.header),
            )
        )
    return header


def _holds_marks(table: Table, header: str) -> bool:
    """A `length` that never passes 10 is a mark for the length, and no count of characters."""
    texts = {text_of(row.values[header]) for row in table.rows}
    return max((float(text.replace(",", ".")) for text in texts if NUMBER.fullmatch(text)), default=11) <= 10
