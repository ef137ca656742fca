"""Gold cards: the conditions that a task's result is checked against."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    FiniteFloat,
    NonNegativeFloat,
    NonNegativeInt,
    PlainValidator,
    Tag,
    model_validator,
)

from judge.errors import InputError, listed
from judge.messages import _
from judge.workspace.formats.loading import digest, load_mapping, validated
from judge.workspace.formats.own_checks import OwnKey
from judge.workspace.formats.spelling import near_miss

FileKind = Literal["docx", "xlsx", "pptx", "pdf"]
MODULE_BY_PREFIX = {"W": "research", "R": "rag", "D": "word", "X": "excel", "C": "cross"}
FILES_BY_MODULE: dict[str, list[FileKind]] = {"word": ["docx"], "excel": ["xlsx"], "cross": ["docx", "xlsx"]}
LANGUAGES = {"russian": "ru", "rus": "ru", "русский": "ru", "english": "en", "eng": "en", "английский": "en"}
CELL_ADDRESS = re.compile(r"(?P<sheet>.+)!\$?(?P<column>[A-Za-z]{1,3})\$?(?P<row>[1-9][0-9]*)")


def split_address(address: str) -> tuple[str, str]:
    """`'My sheet'!$b$2` as `("My sheet", "B2")`."""
    match = CELL_ADDRESS.fullmatch(address.strip())
    if not match:
        raise ValueError(
            _("`{address}` is not a cell's address; write Sheet!B2, with Latin letters for the column", address=address)
        )
    sheet = match["sheet"]
    if len(sheet) > 2 and sheet[0] == sheet[-1] == "'":
        sheet = sheet[1:-1].replace("''", "'")
    return sheet, match["column"].upper() + match["row"]


def _address(text: str) -> str:
    split_address(text)
    return text


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _is_scalar(value: object) -> bool:
    if isinstance(value, str):
        return bool(value.strip())
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < float("inf")


def _scalar(value: Any) -> Any:
    if not _is_scalar(value):
        raise ValueError(_("{value} cannot be sought; give a number or some text", value=repr(value)[:60]))
    return value


def _file_kind(value: object) -> object:
    return value.strip().lower().removeprefix("*").removeprefix(".") if isinstance(value, str) else value


def _language(value: str) -> str:
    name = value.strip().lower()
    return LANGUAGES.get(name, re.split("[-_]", name)[0])


Scalar = Annotated[str | int | float, PlainValidator(_scalar)]
Spellings = Annotated[list[Scalar], BeforeValidator(_as_list), Field(min_length=1)]
FileKinds = Annotated[list[Annotated[FileKind, BeforeValidator(_file_kind)]], BeforeValidator(_as_list)]
Names = Annotated[list[str], BeforeValidator(_as_list)]
Address = Annotated[str, AfterValidator(_address)]

# Marks a key that a card may also use as a word of its own, as in `reference: true`. See `_is_own_word`.
SHARED_WORD = "shared word"


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class ExpectedValue(_Strict):
    """Some cell on `sheet` computes `value` from the inputs."""

    sheet: str
    value: Scalar
    tolerance: NonNegativeFloat | None = None


class Scenario(_Strict):
    """With these inputs, the cells of the named expected values compute these results."""

    set: dict[Address, str | int | float | bool] = Field(min_length=1)
    expect: dict[str, Scalar] = Field(min_length=1)


class Condition(_Strict):
    """A condition with a weight. Negative points are for a thing that must not happen."""

    text: str = Field(min_length=1, validation_alias=AliasChoices("text", "criterion"))  # HealthBench's name for it
    points: FiniteFloat = 1
    tags: Any = None


def _condition_kind(value: object) -> str:
    return "weighted" if isinstance(value, dict | Condition) else "plain"


AnyCondition = Annotated[
    Annotated[str, Tag("plain")] | Annotated[Condition, Tag("weighted")], Discriminator(_condition_kind)
]


class GoldCard(_Strict):
    """One task's gold, as it was understood. docs/gold-cards.md explains each key."""

    task_id: str
    gold_revision: str | int | float | None = None
    gold_sha256: str = ""
    language: Annotated[str, AfterValidator(_language)] | None = None
    rubric: str | None = None
    module: str = "other"
    tags: dict[str, str | int | float | bool] = Field(default_factory=dict)
    required_files: FileKinds = Field(default_factory=list)
    refusal_allowed: bool = False

    as_of: Any = None
    judge: Any = None
    pages: Any = None
    input_sha256: Any = None
    notes: Any = None
    reference: Annotated[Any, SHARED_WORD] = None  # a known good answer, or a list of which any will do

    facts: dict[str, Spellings] = Field(default_factory=dict)
    distractors: dict[str, Spellings] = Field(default_factory=dict)
    conditions: Annotated[list[AnyCondition], BeforeValidator(_as_list)] = Field(default_factory=list)

    anchor_document: str | None = None
    required_citations: bool = False
    external_knowledge_forbidden: bool = False
    min_sources: NonNegativeInt | None = None
    must_include_query_log: bool = False
    min_pages: NonNegativeInt | None = None
    max_pages: NonNegativeInt | None = None

    required_sheets: Names = Field(default_factory=list)
    preserved_sheets: Names = Field(default_factory=list)
    min_formulas: NonNegativeInt | None = None
    formula_cells: Annotated[list[Address], BeforeValidator(_as_list)] = Field(default_factory=list)
    expected_values: dict[str, ExpectedValue] = Field(default_factory=dict)
    scenarios: Annotated[list[Scenario], BeforeValidator(_as_list)] = Field(default_factory=list)

    expected: Scalar | None = None
    needle: str | None = None
    unanswerable: bool = False
    grounded: bool = False
    refusal_markers: Names = Field(default_factory=list)
    # The checks of these two say what is wrong with a value.
    regex: Annotated[Any, SHARED_WORD] = None
    json_schema: Annotated[Any, SHARED_WORD] = None

    # Worked out by `parse_card`; a card cannot set these.
    guessed_facts: dict[str, Scalar] = Field(default_factory=dict)
    guessed_conditions: dict[str, Any] = Field(default_factory=dict)
    rubric_conditions: list[AnyCondition] = Field(default_factory=list, exclude=True)  # see `Workspace.with_rubric`
    recorded_sha256: str | None = None
    keys: list[str] = Field(default_factory=list)
    written: dict[str, Any] = Field(default_factory=dict, exclude=True, repr=False)  # what `gold_sha256` hashes
    own_keys: dict[str, OwnKey] = Field(default_factory=dict, exclude=True)  # those of the user's own checks

    @model_validator(mode="after")
    def _is_consistent(self) -> "GoldCard":
        if self.min_pages and self.max_pages and self.min_pages > self.max_pages:
            raise ValueError(_("`min_pages` is above `max_pages`; correct one of them"))
        facts = self.facts.keys() | self.guessed_facts.keys()
        # A needle has no name, so its look-alikes may go under any.
        if not self.is_needle and (stray := sorted(self.distractors.keys() - facts)):
            raise ValueError(
                _(
                    "`distractors` names {stray}; use the name of a fact ({facts})",
                    stray=listed(stray),
                    facts=listed(sorted(facts)),
                )
            )
        if stray := sorted({name for each in self.scenarios for name in each.expect} - self.expected_values.keys()):
            raise ValueError(_("`scenarios` expects {stray}; add that to `expected_values`", stray=listed(stray)))
        if self.needle and self.unanswerable:
            raise ValueError(_("a card cannot have both `needle` and `unanswerable`; keep one"))
        return self

    @property
    def hash_problem(self) -> str | None:
        if not self.recorded_sha256 or self.recorded_sha256.lower() == self.gold_sha256:
            return None
        return _(
            "the card records `gold_sha256` {recorded_sha256}, but its content hashes to {gold_sha256}; if "
            "the change is meant, raise `gold_revision` and record the hash that `judge validate` then shows",
            recorded_sha256=self.recorded_sha256,
            gold_sha256=self.gold_sha256,
        )

    @property
    def is_needle(self) -> bool:
        """A needle question or its control."""
        return bool(self.needle) or self.unanswerable

    @property
    def pass_fail(self) -> bool:
        """The card is scored 100 or 0."""
        return self.expected is not None or self.is_needle

    @property
    def runs_users_code(self) -> bool:
        """A user's function or pattern may never end, so it needs a process with limits."""
        return bool(self.own_keys or self.regex) or self.json_schema is not None

    @property
    def all_facts(self) -> dict[str, Sequence[Scalar]]:
        """Every fact, guessed ones included, with its accepted spellings."""
        return {**{name: [value] for name, value in self.guessed_facts.items()}, **self.facts}

    @property
    def references(self) -> list[Scalar]:
        """Tables imported earlier hold several in one text, which must keep its hash."""
        given = self.reference.split("\nOr: ") if isinstance(self.reference, str) else self.reference
        return [each for each in (given if isinstance(given, list) else [given]) if _is_scalar(each)]

    @property
    def all_conditions(self) -> dict[str, str]:
        """What the LLM judge answers as met or not met, by the key that it answers under."""
        return {key: each if isinstance(each, str) else each.text for key, each in self._keyed_conditions().items()}

    @property
    def condition_points(self) -> dict[str, float]:
        """By the keys of `all_conditions`. A condition without points has 1."""
        return {key: 1.0 if isinstance(each, str) else each.points for key, each in self._keyed_conditions().items()}

    def _keyed_conditions(self) -> dict[str, str | Condition]:
        guessed = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in self.guessed_conditions.items()]
        own = {f"c{number}": each for number, each in enumerate([*self.conditions, *guessed], 1)}
        return own | {f"r{number}": each for number, each in enumerate(self.rubric_conditions, 1)}

    def asks_for(self, key: str) -> bool:
        """The check of this gold key has something to do."""
        if key == "facts":
            return bool(self.facts or self.guessed_facts)
        if key == "reference":
            return bool(self.references)
        value = getattr(self, key)
        return value is not None if key in ("expected", "json_schema") else bool(value)


@dataclass(frozen=True)
class InvalidCard:
    """A card that could not be read. Its cells are `unjudged`; the rest of the run goes on."""

    task_id: str
    problem: str


_DERIVED = {
    "guessed_facts",
    "guessed_conditions",
    "rubric_conditions",
    "recorded_sha256",
    "keys",
    "written",
    "own_keys",
}
GOLD_KEYS = frozenset(GoldCard.model_fields) - _DERIVED
_RESERVED = frozenset(key for key in GOLD_KEYS if SHARED_WORD not in GoldCard.model_fields[key].metadata)


def module_of(task_id: str) -> str:
    """The module that an ID such as R001 implies."""
    match = re.match(r"([A-Za-z])[-_]?\d", task_id)
    return MODULE_BY_PREFIX.get(match[1].upper(), "other") if match else "other"


def _is_own_word(key: str, data: dict[str, Any]) -> bool:
    """The card means its own thing by the key: it gives distractors for it, or a yes or no that the key cannot take."""
    if key not in GOLD_KEYS or key in _RESERVED:
        return key not in _RESERVED
    distractors, facts = (each if isinstance(each := data.get(name), dict) else {} for name in ("distractors", "facts"))
    takes_yes_or_no = GoldCard.model_fields[key].annotation is bool
    return (key in distractors and key not in facts) or (isinstance(data[key], bool) and not takes_yes_or_no)


def parse_card(data: dict[str, Any], path: Path) -> GoldCard:
    """The card that `data` describes. `path` gives its task's ID and is named in errors.

    Its hash is that of `data`, so a field that is added to `GoldCard` changes none.
    """
    others = {key: value for key, value in data.items() if _is_own_word(key, data)}
    known = {key: value for key, value in data.items() if key not in others and value is not None}
    for key in others:
        if meant := near_miss(key, _RESERVED):
            raise InputError(
                _(
                    "{path}: unknown key `{key}`; did you mean `{meant}`? If it is a fact, put it in `facts`.",
                    path=path,
                    key=key,
                    meant=meant,
                )
            )
    if str(known.setdefault("task_id", path.stem)) != path.stem:
        raise InputError(
            _(
                "{path}: `task_id` is {known}; make it match the file's name, or remove it.",
                path=path,
                known=repr(known["task_id"]),
            )
        )
    module = known["module"] = str(known.get("module", module_of(path.stem))).strip().lower()
    known.setdefault("required_files", FILES_BY_MODULE.get(module, []))
    guessed_facts = {key: value for key, value in others.items() if _is_scalar(value)}
    written = {key: value for key, value in data.items() if key != "gold_sha256"}
    derived = {
        "recorded_sha256": known.get("gold_sha256"),
        "gold_sha256": digest(written),
        "written": written,
        "guessed_facts": guessed_facts,
        "guessed_conditions": {
            key: value for key, value in others.items() if key not in guessed_facts and value not in (None, "")
        },
        "keys": list(data),
    }
    return validated(GoldCard, known | derived, path)


def load_card(path: Path) -> GoldCard:
    return parse_card(load_mapping(path), path)
