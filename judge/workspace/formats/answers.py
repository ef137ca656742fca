"""One row of a table of answers: a cell with its own task and gold card."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from judge.workspace.formats.conversations import (
    USER,
    Exchange,
    Turn,
    read_turns,
    split_conversation,
    whole_conversation,
)
from judge.workspace.formats.gold import GoldCard, parse_card
from judge.workspace.formats.loading import digest
from judge.workspace.formats.results import CellKey
from judge.workspace.formats.runs import RunRecord

_PLACE = Path("gold")


def _text(value: object) -> object:
    return value.replace("\r\n", "\n") if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_text)]


class AnswerRow(BaseModel):
    """An empty `answer` is the product's, and scores 0. With none at all the cell is unjudged."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    task_id: str = ""  # by default made from what the user said
    system: str = ""  # by default the run's name
    trial: int = Field(default=1, ge=0, lt=2**31)
    module: str = ""
    group: str | None = None  # the task behind the row, where `task_id` names the row
    length: int | None = None  # of an answer whose text may be absent
    prompt: Text = ""
    answer: Text | None = None
    messages: Annotated[list[Turn], BeforeValidator(read_turns)] = Field(default_factory=list)
    all_turns: bool = False  # every turn of the product is the work, and not only the last
    reference: Text | list[Text] | None = None  # of a list, any will do
    context: Text = ""
    gold: dict[str, Any] = Field(default_factory=dict)
    record: dict[str, Any] = Field(default_factory=dict)  # what run.json holds for a cell in a folder
    error: str | None = None  # trouble that was not the product's; the cell is unjudged
    not_run: bool = False

    @model_validator(mode="after")
    def _complete(self) -> "AnswerRow":
        if self.record:
            RunRecord.model_validate(self.record)
        if not self.task_id:
            # Systems differ in what they retrieved and said earlier, and must still pair up.
            turns, prompt, _ = self.exchange()
            said = [turn.content for turn in turns if turn.role == USER and turn.content != prompt]
            self.task_id = "t" + digest([" ".join(text.split()) for text in (*said, prompt)])[:12]
        return self

    def key(self, run: str) -> CellKey:
        return CellKey(run, self.system or run, self.task_id, self.trial)

    def exchange(self) -> Exchange:
        read = whole_conversation if self.all_turns else split_conversation
        return read(self.messages, self.prompt.strip(), self.answer)

    def card(self) -> GoldCard:
        """Raises InputError. The hash leaves out the row's ID and module, which change nothing that is scored."""
        data = {key: value for key, value in self.gold.items() if key != "task_id"}
        if reference := self.reference.strip() if isinstance(self.reference, str) else self.reference:
            data["reference"] = reference
        card = _card(json.dumps(data, default=str))
        own: dict[str, Any] = {"task_id": self.task_id, "module": self.module.strip().lower() or card.module}
        if "task_id" in self.gold:  # A copy of a card's file has that file's hash.
            whole = data | {"task_id": self.gold["task_id"]}
            own["gold_sha256"] = digest({key: value for key, value in whole.items() if key != "gold_sha256"})
        else:  # A row's notes are remarks on its answer, which no judge or blind expert may see.
            own["notes"] = None
        return card.model_copy(update=own)


@lru_cache(maxsize=1024)
def _card(text: str) -> GoldCard:
    data = json.loads(text)
    card = parse_card(data, _PLACE)
    # A row holds no files, so its module must not imply any.
    is_implied = card.required_files and not data.get("required_files")
    return card.model_copy(update={"required_files": []}) if is_implied else card
