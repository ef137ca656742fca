"""From a table's rows to the rows of a run."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from pydantic import ValidationError

from judge.errors import quoted
from judge.importing.answers.columns import ROLES, ColumnMap, likeliest_path, map_flag
from judge.importing.answers.values import gold_value, name_in, number_in, text_in, texts_in
from judge.messages import _, message_of
from judge.text import cell_text, is_blank, structure_in, value_at
from judge.workspace import AnswerRow, NoReply, UnknownReply, digest, read_reply, read_turns, role_of

LONGEST_NAME = 200

# The trials under which a system's answer to a task is stored already.
StoredTrials = Callable[[AnswerRow], Sequence[int]]


class PlacedRow(NamedTuple):
    """A row, where it stood, and which parts of its key the table gave."""

    sheet: str | None
    line: int
    row: AnswerRow
    has_id: bool
    has_trial: bool


def rows_of(
    values: dict[str, Any],
    roles: ColumnMap,
    sheet: str | None,
    line: int,
    *,
    is_json: bool = False,
    is_text: bool = False,
) -> list[PlacedRow]:
    """A row for each column of answers. Raises ValueError, which says what is wrong and the cure.

    `is_json`: the user said that the answers are JSON. `is_text`: the file tells a text from an object, as JSONL does.
    """
    given = {
        role: found
        for role, columns in roles.items()
        if (found := [value for column in columns if not is_blank(value := value_at(values, column))])
    }
    fields = _key(given, roles) | _task(given, roles) | _gold(given)
    spent = {name: number_in(given[name][0], name) for name in ("cost_usd", "latency_s") if name in given}
    if record := {name: number for name, number in spent.items() if number is not None}:
        fields["record"] = record
    columns, rows = roles.get("answer", []), []
    is_json = is_json or _asks_for_json(fields)
    for column in columns or [""]:
        value = value_at(values, column) if column else None
        # An empty cell is an empty answer, but JSON's null says that there is none: the call may never have been made.
        answer, error = None, None
        try:
            if "error" in given and is_blank(value):
                raise NoReply(_("the call failed: {error}", error=quoted(cell_text(given["error"][0]))))
            if value is not None or (sheet and column):
                answer = _answer(value, column, is_json, is_text=isinstance(value, str) and is_text)
            elif not column and "messages" in given:
                _check_last_turn(given["messages"][0], roles["messages"][0], is_json)
        except NoReply as why:
            error = message_of(why)
        own: dict[str, Any] = {"answer": None if is_blank(value) and "messages" in fields else answer}
        if len(columns) > 1:
            own["system"] = f"{fields['system']} {column}" if "system" in fields else column
        try:
            row = AnswerRow(**fields | own)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            said = message_of(first["ctx"]["error"]) if first["type"] == "value_error" else first["msg"]
            raise ValueError(said) from None
        if error:
            row.error = error
        elif row.answer is None and (
            not row.messages or row.messages[-1].role == "user" or row.exchange().answer is None
        ):
            if not column and row.exchange().answer is None:
                raise ValueError(_("the conversation has no reply to score; end it with the assistant's turn"))
            if column:
                row.answer, row.error = answer, None if answer is not None else _("the row's answer is null or absent")
        if "task_id" not in fields and not row.prompt and not row.messages:
            row.task_id = (
                "t" + digest([row.context, reference_text(row), row.gold, len(columns) > 1 or row.answer])[:12]
            )
        rows.append(PlacedRow(sheet, line, row, "task_id" in fields, "trial" in fields))
    return rows


def tell_apart(rows: Sequence[PlacedRow], stored: StoredTrials) -> Iterator[tuple[PlacedRow, str]]:
    """Give each row a key of its own, and yield those that clash with an earlier one.

    One prompt with another gold card or context is another task. The very same task again is a further trial.
    """
    unnamed = [each for each in rows if not each.has_id]
    for part in (lambda row: [reference_text(row), row.gold], lambda row: row.context):
        groups = _alike(unnamed, lambda each: (each.row.task_id, each.row.system, each.row.trial))
        mixed = {same[0].row.task_id for same in groups if len({digest(part(each.row)) for each in same}) > 1}
        for each in unnamed if mixed else ():
            if each.row.task_id in mixed:
                each.row.task_id = "t" + digest([each.row.task_id, part(each.row)])[:12]
    for same in _alike(rows, lambda each: (each.row.task_id, each.row.system)):
        yield from _number(same, stored)


def reference_text(row: AnswerRow) -> str | None:
    """Several references as one text. Stored rows and the IDs that were made for them have this form."""
    return "\nOr: ".join(row.reference) if isinstance(row.reference, list) else row.reference


def _alike(rows: Sequence[PlacedRow], key: Callable[[PlacedRow], object]) -> list[list[PlacedRow]]:
    groups = defaultdict(list)
    for each in rows:
        groups[key(each)].append(each)
    return [same for same in groups.values() if len(same) > 1]


def _number(same: list[PlacedRow], stored: StoredTrials) -> Iterator[tuple[PlacedRow, str]]:
    first, taken, waiting = same[0], dict[int, PlacedRow](), []
    prompt = first.row.exchange().prompt.split()
    for each in same:
        if each.has_trial:
            if (earlier := taken.setdefault(each.row.trial, each)) is not each:
                yield (
                    each,
                    _("line {line} is the same trial of the same task and system; change one", line=earlier.line),
                )
        elif each.has_id and each.row.exchange().prompt.split() != prompt:
            cure = _("give each task its own, or pass --map task_id= to have IDs made")
            yield (
                each,
                _(
                    "line {line} has the ID `{task_id}` for another prompt; {cure}",
                    line=first.line,
                    task_id=each.row.task_id,
                    cure=cure,
                ),
            )
        else:
            waiting.append(each)
    # An answer that is stored keeps its trial, and so its scores, wherever its row has moved.
    new = []
    for each in waiting:
        if (trial := next((trial for trial in stored(each.row) if trial not in taken), None)) is None:
            new.append(each)
        else:
            each.row.trial, taken[trial] = trial, each
    for each, trial in zip(new, (trial for trial in count(1) if trial not in taken), strict=False):
        each.row.trial = trial


def _key(given: dict[str, list[Any]], roles: ColumnMap) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for role in ("task_id", "system", "module", "group"):
        if role in given and (name := name_in(given[role][0])):
            if len(name) > LONGEST_NAME:
                meant = "system_prompt" if role == "system" else "prompt"
                cure = _("shorten it, or pass --map {meant}={roles}", meant=meant, roles=roles[role][0])
                raise ValueError(
                    _(
                        "the {role} is a name of at most {longest_name} characters; {cure}",
                        role=role,
                        longest_name=LONGEST_NAME,
                        cure=cure,
                    )
                )
            fields[role] = name
    if "system" in roles and "system" not in fields:
        raise ValueError(_("the system is empty; name the one that gave this answer"))
    if "trial" in given and (trial := number_in(given["trial"][0], "trial")) is not None:
        if not trial.is_integer():
            raise ValueError(_("the trial is {trial:g}; write a whole number", trial=trial))
        fields["trial"] = int(trial)
    return fields


def _task(given: dict[str, list[Any]], roles: ColumnMap) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    turns = read_turns(structure_in(given["messages"][0])) if "messages" in given else []
    if prompts := given.get("prompt"):
        if len(prompts) == 1 and (found := _conversation_in(prompts[0])):
            turns += read_turns(found)
        else:
            fields["prompt"] = "\n\n".join(map(text_in, prompts))
    if not turns and not fields and roles.keys() & {"prompt", "messages"}:
        raise ValueError(_("the prompt is empty; fill it in, or remove the row"))
    if "system_prompt" in given:
        turns = read_turns([("system", cell_text(given["system_prompt"][0]))]) + turns
    if turns:
        fields["messages"] = turns
    if passages := [text for value in given.get("context", ()) for text in texts_in(value)]:
        fields["context"] = "\n\n".join(passages)
    return fields


def _gold(given: dict[str, list[Any]]) -> dict[str, Any]:
    references = [text for value in given.get("reference", ()) for text in texts_in(value)]
    gold = structure_in(given["gold"][0]) if "gold" in given else {}
    if isinstance(gold, str) and gold.lstrip().startswith("{"):
        raise ValueError(_("the gold card {gold} is not valid JSON; use straight double quotes", gold=quoted(gold, 40)))
    if not isinstance(gold, dict):  # Many data sets call the known good answer gold.
        references, gold = references + texts_in(gold), {}
    gold = dict(gold)
    for role, (value, *_rest) in given.items():
        if role not in ROLES:
            key, _dot, part = role.partition(".")
            read = gold_value(role, value)
            if part and isinstance(gold.setdefault(key, {}), dict):
                gold[key] = gold[key] | {part: read}
            elif gold.setdefault(key, read) != read:
                raise ValueError(_("`{key}` is in the gold card and in a column of its own; keep one", key=key))
    return {"gold": gold, "reference": references if len(references) > 1 else next(iter(references), None)}


def _asks_for_json(fields: dict[str, Any]) -> bool:
    """The card has a schema, or its right answer is JSON itself."""
    right = (fields["gold"].get("expected"), fields["reference"])
    return "json_schema" in fields["gold"] or any(
        isinstance(each, str) and isinstance(structure_in(each), dict | list) for each in right
    )


def _answer(value: object, column: str, is_json: bool, is_text: bool = False) -> str:
    try:
        return read_reply(value, is_json=is_json).strip()
    except UnknownReply:
        if is_text:
            return cell_text(value).strip()
    if str(value_at(value, "0.1")) in ("True", "False"):  # lm-evaluation-harness, on a task of multiple choice
        raise ValueError(_("the answer is the log-likelihoods of given choices, and has no text to score"))
    as_json = _("{flag} to score its JSON", flag=map_flag("json_answer", column))
    path = likeliest_path(value, column)
    cure = (
        _("{flag} to score its text, or {as_json}", flag=map_flag("answer", path), as_json=as_json) if path else as_json
    )
    raise ValueError(_("the answer is a list or an object of no known API; pass {cure}", cure=cure))


def _check_last_turn(messages: object, column: str, is_json: bool) -> None:
    """The work at the end of a conversation is refused for the same reasons as in a column of its own."""
    found = structure_in(messages)
    last = found[-1] if isinstance(found, list) and found else None
    if last and role_of(last) == "assistant" and isinstance(content := last.get("content"), dict | str):
        _answer(content, f"{column}.{len(found) - 1}.content", is_json, isinstance(content, str))


def _conversation_in(prompt: object) -> list[Any] | None:
    """The messages that a prompt holds: as they are, in a request, or as the one text in a list."""
    found = structure_in(prompt)
    if isinstance(found, list) and len(found) == 1 and isinstance(found[0], str):
        found = structure_in(found[0])
    messages = found.get("messages") if isinstance(found, dict) else found
    if not isinstance(messages, list) or not all(map(role_of, messages)):
        return None
    return messages if any(role_of(each) == "user" or "content" in each for each in messages) else None
