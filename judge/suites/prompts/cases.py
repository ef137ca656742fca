"""A set of cases, read from a table."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from judge.errors import InputError, listed
from judge.readers import read_table
from judge.text import ShownNumber, cell_text, column_key
from judge.workspace import digest

KNOWN = ("input", "expected", "id")
_USABLE_ID = re.compile(r"(?!(?i:corpus|con|prn|aux|nul|com\d|lpt\d)$)\w([\w.-]{0,58}\w)?(?<!\.tmp)")


@dataclass(frozen=True)
class PromptCase:
    """`fields` lacks what a JSON row left out. `place` is the file and line, for messages.

    `number` is the expected answer where JSON or a sheet holds it as a number, so that 3.5 matches 3.50.
    """

    id: str
    place: str
    fields: dict[str, str]
    number: float | None = None

    @property
    def expected(self) -> str:
        return self.fields.get("expected", "").strip()


def read_cases(path: Path) -> list[PromptCase]:
    """Without an `id`, a case is named by its content, so that it keeps its name when others are added or moved."""
    table = read_table(path, KNOWN)
    names = {name: column_key(name) if column_key(name) in KNOWN else name for name in table.header}
    if not table.rows:
        raise InputError(f"{table.name} has no cases; add a row with `input` and `expected` for each.")
    if twice := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise InputError(f"{table.name} spells `{twice[0]}` in several ways among {listed(table.header)}; keep one.")
    rows = [
        # In a sheet a blank cell is empty text, as it is in CSV.
        (line, {names[name]: cell_text(value) for name, value in values.items() if value is not None or table.sheet})
        for line, values in table.rows
    ]
    inputs = Counter(fields.get("input", "").strip() for _, fields in rows)
    column = next((name for name in table.header if names[name] == "expected"), "")
    cases = []
    seen: Counter[str] = Counter()
    for (line, fields), row in zip(rows, table.rows, strict=True):
        place, own = f"{table.name}, line {line}", fields.get("id", "").strip()
        # Where the input alone tells a case apart, a new column of remarks renames nothing.
        text = fields.get("input", "").strip()
        label = own or (text if inputs[text] == 1 else "")
        name = own if _USABLE_ID.fullmatch(own) else _name({"input": label} if label else fields)
        seen[name.casefold()] += 1
        if (count := seen[name.casefold()]) > 1 and own:
            raise InputError(f"{place}: the id `{own}` is taken by an earlier case; give each case its own.")
        cases.append(
            PromptCase(name if count == 1 else f"{name}-{count}", place, fields, _number(row.values.get(column)))
        )
    return cases


def _number(value: object) -> float | None:
    if isinstance(value, ShownNumber):
        return value.rounded
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if abs(value) < 1e15 else None


def _name(fields: dict[str, str]) -> str:
    given = {name: text.strip() for name, text in fields.items() if name != "expected" and text.strip()}
    words = re.findall(r"[^\W_]+", given.get("input", next(iter(given.values()), "")).lower())
    return f"{'-'.join(words[:3])[:24].strip('-') or 'case'}-{digest(given)[:6]}"
