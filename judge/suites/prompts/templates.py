"""Prompt files, with a case's fields filled in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import InputError, listed
from judge.suites.prompts.cases import PromptCase
from judge.text import read_text

_BRACED = re.compile(r"\{([^{}\n]+)\}")


@dataclass(frozen=True)
class Template:
    """`fields` maps each name in braces to the cases' field. All other braces are the prompt's own text."""

    path: Path
    text: str
    fields: dict[str, str]

    def fill(self, case: PromptCase) -> str:
        if absent := sorted({*self.fields.values()} - case.fields.keys()):
            raise InputError(f"{case.place}: no `{absent[0]}`, which {self.path} fills in; add it to the case.")
        # One pass, so that braces inside a case's own text are left alone too.
        values = {name: case.fields[field] for name, field in self.fields.items()}
        prompt = _BRACED.sub(lambda match: values.get(match[1], match[0]), self.text)
        if not prompt.strip():
            raise InputError(
                f"{case.place}: with {self.path} this case makes an empty prompt; fill it in or remove it."
            )
        return prompt

    @property
    def warnings(self) -> list[str]:
        unfilled = sorted({name for name in _BRACED.findall(self.text) if name.isidentifier()} - self.fields.keys())
        notes = [f"{self.path}: no case has the field {{{name}}}, so it is sent as it stands." for name in unfilled]
        return notes + [f"{self.path} shows the model the {{expected}} answer."] * ("expected" in self.fields.values())


def read_template(path: Path, cases: Sequence[PromptCase]) -> Template:
    try:
        text = re.sub(r"\r\n?", "\n", read_text(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Give --prompt a text file.") from error
    names = dict.fromkeys(name for case in cases for name in case.fields)
    # Spreadsheets capitalise their headers.
    folded = {name.casefold(): name for name in names}
    braced = [name for name in _BRACED.findall(text) if name.casefold() in folded]
    fields = {name: name if name in names else folded[name.casefold()] for name in braced}
    if not fields or ("{input}" in text and "input" not in names):
        raise InputError(
            f"{path} and the cases do not fit: their fields are {listed(names)}. "
            "Write {input} in the prompt where a case's text belongs, and name that column `input`."
        )
    return Template(path, text, fields)
