"""Hold a cell's deliveries against the files that its card requires."""

import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from judge.errors import Unreadable, listed
from judge.messages import _, joined, message_of
from judge.readers.files.content import file_types, is_native
from judge.workspace import Finding, GoldCard, Limits, Output

_MARKDOWN = re.compile(r"^ {0,3}(#{1,6} \S|\|? *:?-{3,}:? *\||```)", re.MULTILINE)
_VISIBLE = re.compile(r"[^\s\x00\u200b-\u200f\u2060\ufeff]")


class Contract(BaseModel):
    """What the format contract found."""

    rules: list[str] = []
    findings: list[Finding] = []
    sound: list[Path] = []  # the deliveries that checks may open
    unreadable: dict[Path, str] = {}
    undecided: str | None = None  # a required file that we could not identify
    excused: list[str] = []  # rules that wait for a word on whether the answer is a justified refusal

    def add(self, kind: str, status: Literal["pass", "fail", "unknown"], detail: str, rule: str | None = None) -> None:
        proved = status != "unknown"
        self.findings.append(Finding(check="required_files", subject=kind, status=status, detail=detail, proved=proved))
        if rule and rule not in self.rules:
            self.rules.append(rule)


def check_contract(gold: GoldCard, output: Output, limits: Limits) -> Contract:
    contract = Contract()
    faults = _sort_files(output.files, limits, contract)
    has_answer = bool(_VISIBLE.search(output.answer))
    if not gold.required_files and not has_answer and not any(path.stat().st_size for path in contract.sound):
        contract.add("answer", "fail", _("the answer is empty"), "empty_answer")

    absent = []
    for kind in dict.fromkeys(gold.required_files):
        named = [path for path in output.files if path.suffix.lower() == f".{kind}"]
        if sound := [path for path in named if path in contract.sound and path not in contract.unreadable]:
            contract.add(
                kind,
                "pass",
                _("{files}: a native {kind}", files=listed(path.name for path in sound), kind=kind.upper()),
            )
        elif unsure := [path for path in named if path in contract.unreadable]:
            detail = _("{file} could not be read: {why}", file=unsure[0].name, why=contract.unreadable[unsure[0]])
            contract.add(kind, "unknown", detail)
            contract.undecided = detail
        elif named:
            detail = joined("; ", (_("{file} is {what}", file=path.name, what=faults[path]) for path in named))
            contract.add(
                kind,
                "fail",
                _("{faults}; a native {kind} is required", faults=detail, kind=kind.upper()),
                "broken_file",
            )
        else:
            absent.append(kind)

    for kind in absent:
        _judge_absence(kind, gold, output, contract, has_answer, is_partial=len(absent) < len(set(gold.required_files)))
    return contract


def _sort_files(files: list[Path], limits: Limits, contract: Contract) -> dict[Path, str]:
    """Put each file among the sound or the unreadable, or return what is wrong with it."""
    faults = {}
    for path in files:
        if is_native(path):
            from judge.readers.contract.kinds import identify

            try:
                kind, description = identify(path, limits)
            except Unreadable as error:
                contract.unreadable[path] = message_of(error)
            else:
                if f".{kind}" != path.suffix.lower():
                    faults[path] = description
                    continue
        contract.sound.append(path)
    return faults


def _judge_absence(
    kind: str, gold: GoldCard, output: Output, contract: Contract, has_answer: bool, is_partial: bool
) -> None:
    required = {f".{each}" for each in gold.required_files}
    others = [path for path in output.files if path.suffix.lower() not in required]
    # Beside a sound file, or a refusal, a chart or a note is an extra and not an attempt at the absent file.
    lenient = is_partial or gold.refusal_allowed
    stand_ins = [path for path in others if not lenient or path.suffix.lower() in file_types()[f".{kind}"].stand_ins]
    absent = _("no {kind} file was delivered", kind=kind.upper())
    if returned := [path.name for path in output.returned_inputs if path.suffix.lower() == f".{kind}"]:
        absent = _("{absent}: {files} is the task's own input, unchanged", absent=absent, files=listed(returned))

    if stand_ins:
        names = listed(path.name for path in stand_ins)
        contract.add(
            kind,
            "fail",
            _("{files} was delivered in place of a {kind} file", files=names, kind=kind.upper()),
            "wrong_format",
        )
    elif is_partial and contract.rules and "partial_files" not in contract.rules:
        contract.add(kind, "fail", absent)
    elif gold.refusal_allowed and (has_answer or output.record.quote or is_partial):
        contract.add(
            kind, "unknown", _("{absent}; that is right only if the answer is a justified refusal", absent=absent)
        )
        contract.excused = ["partial_files" if is_partial else "missing_file"]
    elif is_partial:
        contract.add(kind, "fail", absent, "partial_files")
    elif _MARKDOWN.search(output.answer):
        contract.add(kind, "fail", _("{absent}; the answer holds Markdown in its place", absent=absent), "wrong_format")
    else:
        contract.add(kind, "fail", absent, "missing_file")
