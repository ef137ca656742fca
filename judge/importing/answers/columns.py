"""Which column of a table of answers plays which role."""

import re
import shlex
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import product
from pathlib import Path

from judge.errors import InputError, listed
from judge.importing.layouts import ExportLayout
from judge.messages import _, joined
from judge.text import Table, cell_text, column_key, leaves, value_at
from judge.workspace import GOLD_KEYS

_HEADERS = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
ROLES: dict[str, list[str]] = _HEADERS["roles"] | {"error": []}
_REMARKS = {column_key(name) for name in _HEADERS["remarks"]}
# These may be given several columns: the texts of a prompt or a context are joined, and each answer is a system's.
REPEATABLE = ("prompt", "context", "reference", "answer", "json_answer")
_KEYS = sorted(GOLD_KEYS - ROLES.keys() - {"gold_sha256"})
_ROLE_OF = {
    column_key(name): role
    for role, names in (ROLES | {key: _HEADERS["gold"].get(key, []) for key in _KEYS}).items()
    for name in (role, *names)
}
_RANK = {key: rank for rank, key in enumerate(_ROLE_OF)}
# A task's text in one table, and its ID in another.
_TASK = ("task", "задача", "задание")
KNOWN_COLUMNS = [*(key for key, role in _ROLE_OF.items() if role in ROLES), "expected", "facts", "conditions", *_TASK]
SAMPLE_ROWS = 200
_NOT_AN_ANSWER = re.compile(r"think|thought|reason|prompt|question|query|error|[._](id|model)$", re.IGNORECASE)

ColumnMap = dict[str, list[str]]


@dataclass
class ColumnRoles:
    """The columns of each role. A gold key is a role too, and so is a part of one, such as `facts.city`."""

    roles: ColumnMap = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    is_json: bool = False  # The user said that the answers are JSON.


def parse_map(pairs: Iterable[str], own_keys: Iterable[str] = ()) -> ColumnMap:
    """`ROLE=COLUMN` pairs. `ROLE=` says that no column has the role.

    >>> parse_map(["question=Текст", "system="])
    {'prompt': ['Текст'], 'system': []}
    """
    mapping: ColumnMap = {}
    for pair in pairs:
        name, equals, column = (part.strip() for part in pair.partition("="))
        role = _role(name, own_keys)
        if not equals or not role:
            near = get_close_matches(name, [*ROLES, *_KEYS], 1) if equals else []
            hint = (
                _("Did you mean {near}?", near=near[0])
                if near
                else _("The roles are {roles}, and the gold keys.", roles=listed(ROLES, 20))
            )
            raise InputError(
                _("--map {pair}: write a role, `=` and a column, such as answer=Reply. {hint}", pair=pair, hint=hint)
            )
        mapping.setdefault(role, []).extend([column] if column else [])
        if len(mapping[role]) > 1 and role not in REPEATABLE:
            raise InputError(
                _("--map gives `{role}` the columns {mapping}; keep one.", role=role, mapping=listed(mapping[role]))
            )
    return mapping


def find_roles(
    table: Table, mapping: ColumnMap, own_keys: Iterable[str] = (), export: ExportLayout | None = None
) -> ColumnRoles:
    """`mapping` goes first, then the export's paths, then the headers. `own_keys` are those of the user's checks."""
    roles = {role: [_column(table, role, name) for name in names] for role, names in mapping.items()}
    said = roles.pop("json_answer", []) or [each for each in table.header if _role(each, ()) == "json_answer"]
    roles = ({"answer": said} if said else {}) | roles
    if export:
        roles = _export_roles(table, export, roles) | roles
    free = [header for header in table.header if not any(header in columns for columns in roles.values())]
    named: ColumnMap = {}
    for header in sorted(free, key=lambda header: _RANK.get(column_key(header), len(_RANK))):
        role = _role(header, own_keys)
        if role and role not in roles and (role in own_keys or column_key(header) not in (*_REMARKS, "error")):
            named.setdefault(role, []).append(header)
    for role, headers in named.items():
        # Beside `response`, `answer` is as often the right answer, and scoring that would go unnoticed.
        is_clear = role == "task_id" or (role != "answer" and column_key(headers[0]) == column_key(role))
        if len(headers) > 1 and not is_clear:
            raise InputError(_ambiguous(table, role, headers))
        roles[role] = headers[:1]
    if task := next((header for header in free if column_key(header) in _TASK), None):
        if not roles.keys() & {"prompt", "messages"}:
            roles["prompt"] = [task]
        elif "task_id" not in roles and roles.get("prompt") and _names_prompts(table, task, roles["prompt"][0]):
            roles["task_id"] = [task]
    paths = [column for columns in roles.values() for column in columns]
    used = {*paths, *(path.partition(".")[0] for path in paths if path not in table.header)}
    unused = [header for header in table.header if header not in used]
    _require_work(table, roles, unused)
    return ColumnRoles({role: columns for role, columns in roles.items() if columns}, unused, bool(said))


def likeliest_path(value: object, column: str) -> str | None:
    """Where the text of an answer probably stands inside an object."""
    texts = {path: text for path, text in leaves(value, column) if isinstance(text, str)}
    texts = {path: text for path, text in texts.items() if not _NOT_AN_ANSWER.search(path.removeprefix(column))}
    names = {*map(column_key, ROLES["answer"]), "answer", "text", "content", "result"}
    return max(texts, key=lambda path: (column_key(path.rpartition(".")[2]) in names, len(texts[path])), default=None)


def _export_roles(table: Table, export: ExportLayout, mapped: ColumnMap) -> ColumnMap:
    taken = [column for columns in mapped.values() for column in columns]
    roles = {role: paths for role, paths in export.mapping(table).items() if not set(paths) & set(taken)}
    # One name for every row tells nothing apart, and the run's name says more.
    if (paths := roles.get("system")) and len({cell_text(value_at(row.values, paths[0])) for row in table.rows}) == 1:
        del roles["system"]
    return roles


def _role(name: str, own_keys: Iterable[str]) -> str | None:
    if role := _ROLE_OF.get(column_key(name)) or {column_key(key): key for key in own_keys}.get(column_key(name)):
        return role
    key, _, part = name.removeprefix("gold.").partition(".")
    if key in _KEYS or key in own_keys or (key and name.startswith("gold.")):
        return f"{key}.{part}" if part else key
    return None


def _column(table: Table, role: str, name: str) -> str:
    alike = [header for header in table.header if column_key(header) == column_key(name)]
    if name in table.header or any(value_at(row.values, name) is not None for row in table.rows):
        return name
    if len(alike) == 1:
        return alike[0]
    raise InputError(
        _(
            "--map {role}={name}: {other_name} has no such column; it has {header}.",
            role=role,
            name=name,
            other_name=table.name,
            header=listed(table.header, 40),
        )
    )


def _names_prompts(table: Table, column: str, prompt: str) -> bool:
    """Each value stands for one prompt, as an ID does and a category does not."""
    prompts: dict[str, str] = {}
    pairs = ((cell_text(row.values[column]), cell_text(value_at(row.values, prompt))) for row in table.rows)
    return all(prompts.setdefault(name, text) == text for name, text in pairs)


def _ambiguous(table: Table, role: str, headers: Sequence[str]) -> str:
    cure: str
    if role == "answer":
        cure = _(
            "{role}, and {value} if that is the known good answer",
            role=map_flag(role, headers[-1]),
            value=map_flag("reference", headers[0]),
        )
    elif role in REPEATABLE:
        cure = _(
            "{role}, or {value} to join them",
            role=map_flag(role, headers[0]),
            value=" ".join(map_flag(role, header) for header in headers),
        )
    else:
        cure = map_flag(role, headers[0])
    return _(
        "{name}: the columns {headers} could each be the {role}. Say which, as in {cure}.",
        name=table.name,
        headers=listed(headers),
        role=role,
        cure=cure,
    )


def _require_work(table: Table, roles: ColumnMap, unused: list[str]) -> None:
    """Refuse a table whose answers, or whose prompts, stand under a header that we do not know."""
    if roles.get("messages"):
        return
    texts = _texts(table, [header for header in unused if column_key(header) not in _REMARKS])
    lacking = ["prompt"] * ("prompt" not in roles and bool(texts)) + ["answer"] * (not roles.get("answer"))
    if not lacking:
        return
    guesses: dict[str, str] = {}
    for role in lacking:
        named = (path for path in texts if _role(path.rpartition(".")[2], ()) == role)
        longest = sorted(texts, key=lambda path: -sum(map(len, texts[path])))[: len(lacking)]
        likely = (path for path in texts if path in longest and _could_be(role, path, texts[path]))
        guesses[role] = next((path for path in (*named, *likely) if path not in guesses.values()), "COLUMN")
    message = _(
        "{name}: no header names the {lacking}; the columns are {header}. Say which is which, as in {flag}",
        name=table.name,
        lacking=_("prompt or the answer") if len(lacking) > 1 else lacking[0],
        header=listed(table.header, 40),
        flag=" ".join(map(map_flag, lacking, guesses.values())),
    )
    if "answer" not in lacking:
        raise InputError(_("{message}, or pass --map prompt= if there is none.", message=message))
    several = _("With a column for each system, repeat --map answer=COLUMN.")
    raise InputError(joined("", [message, ". ", several] if len(texts) > len(lacking) else [message, "."]))


def _texts(table: Table, headers: list[str]) -> dict[str, list[str]]:
    """The first rows' values with letters in them, by column or by path inside one."""
    texts: dict[str, list[str]] = {}
    for row, header in product(table.rows[:SAMPLE_ROWS], headers):
        for path, value in leaves(row.values[header], header):
            if isinstance(value, str) and any(map(str.isalpha, value)):
                texts.setdefault(path, []).append(value)
    return texts


def _could_be(role: str, path: str, texts: list[str]) -> bool:
    """A name, an ID or a label is no prompt, and the same word in every row is no answer."""
    if role == "prompt":
        return sum(len(text.split()) > 2 or text.rstrip().endswith("?") for text in texts) > len(texts) / 2
    return not _NOT_AN_ANSWER.search(f".{path}") and (len(texts) < 4 or len(set(texts)) > 1)


def map_flag(role: str, column: str) -> str:
    pair = f"{role}={column}"
    return f"--map {pair if column.replace('.', '_').isidentifier() else shlex.quote(pair)}"
