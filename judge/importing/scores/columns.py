"""What each column of a file of scores holds, from its Russian or English header."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from judge.errors import InputError, listed
from judge.importing.answers.columns import ROLES
from judge.importing.scores.values import BadValue, score_of
from judge.messages import _
from judge.text import Table, column_key

Role = Literal["expert", "judge"]

# Within a field, an earlier header wins where a file has two.
HEADERS = {
    "code": "cell_code, код работы, код ячейки",
    "version": "cell_version",
    "item": "item_id, item, элемент, id элемента, id ответа, объект",
    "task": "task_id, task, задача, задание, id задачи, id задания, код задачи, код задания, номер задачи, "
    "номер задания, № задачи, № задания, идентификатор задачи, идентификатор задания",
    "id": "id, ид, идентификатор",
    "expert": "rater, expert, annotator, reviewer, grader, evaluator, rater_id, expert_id, annotator_id, rater name, "
    "эксперт, оценщик, разметчик, асессор, аннотатор, рецензент, проверяющий, фио эксперта, имя эксперта",
    "judge": "judge, judge_id, judge name, судья",
    "criterion": "criterion, criteria, component, dimension, metric, критерий, компонент, показатель, метрика",
    "score": "score, points, rating, grade, value, балл, баллы, оценка, значение, verdict, вердикт",
    "total": "total, total score, raw_score, final_score, sum, итого, итог, всего, сумма, итоговый балл, общий балл, "
    "итоговая оценка, общая оценка",
    "run": "run, run_id, прогон, запуск",
    "system": "system, product, model, система, продукт, модель",
    "trial": "trial, repeat, attempt, попытка, повтор",
    "group": "group, group_id, группа",
    "module": "module, модуль",
    "rules": "rules, rule, правила, правило, грубые ошибки",
    "comment": "comment, comments, notes, note, reason, комментарий, комментарии, примечание, обоснование",
    "passages": "invented_passages, выдуманные места",
    "condition": "condition_id, номер условия",
    "met": "met, выполнено",
    "decline": "decline, не могу оценить",
    "picked": "picked, выбрано вручную",
    "length": "length, длина",
    "prompt": "prompt, question, промпт, запрос, вопрос",
    "messages": "messages",
    "answer": "response, output, answer, ответ",
}
COMPONENTS = {
    "correctness": "правильность, корректность, точность",
    "completeness": "полнота",
    "instruction": "instructions, instruction following, инструкция, инструкции, следование инструкции, "
    "следование инструкциям, соблюдение инструкции, соблюдение инструкций, "
    "выполнение инструкции, выполнение инструкций",
    "evidence": "доказательность, доказательства, обоснованность",
    "usability": "пригодность, применимость, практическая пригодность, удобство",
}
# Numbers that spreadsheets and exports carry, and that are no criteria.
BOOKKEEPING = re.compile(
    r"|n|no|nr|num|number|row|line|index|unnamed\d*|пп|номер|date|дата|time|время|timestamp|createdat|seed|files"
    r"|(\w*tokens|cost|latency|duration)\w*|leadtime"
)
IDENTIFIER = re.compile(r"(.*[\W_])?(?i:id)|.*[a-z]I[dD]")
RANGE_HINT = re.compile(r"\s*[(\[][^()\[\]\d]*\d[^()\[\]]*[)\]]\s*$|[,/]\s*(из |до |max )?\d[\d\s.–-]*$")

_FIELDS = {column_key(name): field for field, names in HEADERS.items() for name in names.split(", ")}
_RANK = {key: rank for rank, key in enumerate(_FIELDS)}
_COMPONENTS = {column_key(name): english for english, names in COMPONENTS.items() for name in names.split(", ")}
KNOWN_HEADERS = [*_FIELDS, *COMPONENTS, *_COMPONENTS]


@dataclass(frozen=True)
class Columns:
    """`fields` gives the header of each field that the file has; `others` may be criteria, and `renamed` are."""

    fields: dict[str, str]
    others: list[str]
    unused: list[str]
    renamed: dict[str, str]


def bare(header: str) -> str:
    """A header without the range that people add to it.

    >>> bare("Полнота (0–20)"), bare("evidence /15")
    ('Полнота', 'evidence')
    """
    return RANGE_HINT.sub("", header).strip() or header


def field_of(header: str) -> str | None:
    return _FIELDS.get(column_key(bare(header)))


def is_total(criterion: str) -> bool:
    return field_of(criterion) == "total"


def criterion_named(name: str, criteria: Iterable[str]) -> str | None:
    """The criterion that `name` spells, in either language."""
    by_key = {column_key(criterion): criterion for criterion in criteria}
    keys = [column_key(name), column_key(bare(name))]
    exact = next((criterion for criterion in by_key.values() if criterion == name), None)
    return exact or next((by_key[key] for key in (*keys, _COMPONENTS.get(keys[1])) if key in by_key), None)


def find_columns(table: Table, role: Role, criteria: Iterable[str] = (), mapping: Mapping[str, str] = {}) -> Columns:
    """A header that spells one of `criteria` is that criterion, even if it could be a field, such as `length`.

    `mapping` gives the columns that the user named, by field or criterion. An empty name says that there is none.
    """
    fields: dict[str, str] = {}
    renamed: dict[str, str] = {}
    for name, column in mapping.items():
        if not column:
            continue
        if not (header := criterion_named(column, table.header)):
            raise InputError(
                _(
                    "--map {name}={column}: {file} has no such column; it has {names}.",
                    name=name,
                    column=column,
                    file=table.name,
                    names=listed(table.header),
                )
            )
        if field := _FIELDS.get(column_key(name)):
            fields[field] = header
        else:
            renamed[header] = name
    rest = [header for header in table.header if header not in (*fields.values(), *renamed)]
    mapped = {field for name in mapping if (field := _FIELDS.get(column_key(name)))}
    others: list[str] = []
    unused: list[str] = []
    for header in sorted(rest, key=lambda header: _RANK.get(column_key(bare(header)), len(_RANK))):
        key = column_key(bare(header))
        field = _FIELDS.get(key)
        if field in fields and field not in mapped and key == column_key(bare(fields[field])):
            raise InputError(
                _(
                    "{file}: `{a}` and `{b}` name the same column. Remove one.",
                    file=table.name,
                    a=fields[field],
                    b=header,
                )
            )
        if field not in ("score", "total") and criterion_named(header, criteria):
            others.append(header)
        elif field and field not in fields and field not in mapped:
            fields[field] = header
        else:
            (unused if field or BOOKKEEPING.fullmatch(key) else others).append(header)
    strays = {"decline"} if "code" not in fields else set()
    strays |= {"condition", "met"} if not {"condition", "met"} <= fields.keys() else set()
    others += [fields.pop(name) for name in sorted(strays & fields.keys())]
    if rater := fields.get(role) or fields.get("judge" if role == "expert" else "expert"):
        fields["rater"] = rater
    fields |= _answers_columns(table, {*fields, *mapped}, others)
    others = [header for header in others if header not in fields.values()]
    if "id" in fields and not {"item", "task"} & fields.keys():
        fields["task"] = fields["id"]
    if not {"code", "item", "task", "prompt", "messages"} & fields.keys():
        raise InputError(
            _(
                "{file}: no column says which cell a row is about; the header has {names}. Name one `task_id`"
                " or `item_id`, or pass --map task_id=COLUMN or --map prompt=COLUMN.",
                file=table.name,
                names=listed(table.header),
            )
        )
    # The user has said where the scores are, or the column holds IDs.
    is_named = mapped & fields.keys() & {"score", "total"}
    unused += [header for header in others if is_named or IDENTIFIER.fullmatch(header)]
    others = [header for header in others if header not in unused]
    return Columns(fields, others, unused, renamed)


def _answers_columns(table: Table, fields: set[str], others: list[str]) -> dict[str, str]:
    """A table of answers may bring its own scores. Some of its headers, such as `instruction`, also name criteria."""
    roles = {role: role for role in ("system", "prompt", "answer", "messages") if role not in fields}
    roles |= {} if {"code", "item", "task", "id"} & fields else {"task": "task_id"}
    return {
        field: header
        for field, role in roles.items()
        for header in reversed(others)
        if criterion_named(header, ROLES[role]) and (field == "task" or _holds_text(table, header))
    }


def holds_scores(table: Table, header: str) -> bool:
    """Most of the column's filled cells are scores, so one slip does not hide a criterion."""
    scores, others = _count(table, header)
    return scores > 0 and scores >= others


def _holds_text(table: Table, header: str) -> bool:
    scores, others = _count(table, header)
    return others > scores


def _count(table: Table, header: str) -> tuple[int, int]:
    """How many cells hold a score or N/A, and how many something else."""
    scores = others = 0
    for row in table.rows:
        try:
            scores += score_of(row.values[header]) is not None
        except BadValue:
            others += 1
    return scores, others
