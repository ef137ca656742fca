"""All that an expert needs to see of a cell."""

from typing import Literal

from pydantic import BaseModel, Field

from judge.experts import GoldSection
from judge.readers import ContentView
from judge.workspace import Finding

FileRole = Literal["answer", "delivery", "input", "source", "other"]


class FileView(ContentView):
    number: int = Field(description="The file's place in the cell's download addresses.")
    name: str
    role: FileRole
    size: int
    problem: str | None = Field(default=None, description="Why the content is absent or cut short.")
    drawn: bool = Field(default=False, description="Its pages can be asked for as images.")
    not_shown: str | None = Field(default=None, description="What is left out for want of LibreOffice.")
    held_back: bool = Field(default=False, description="It names its product, so a blind expert cannot download it.")


class CitedPage(BaseModel):
    document: str
    page: int | None
    file: int | None
    claims: list[str]
    place: int | None = Field(default=None, description="Which page of the file that is, from 1.")
    text: list[tuple[str, bool]] = Field(default=[], description="The page in pieces; true marks a gold fact.")
    problem: str | None = None


class TurnView(BaseModel):
    role: str
    content: str


class Material(BaseModel):
    turns: list[TurnView] = Field(default=[], description="What was said before the prompt.")
    all_turns: bool = Field(default=False, description="`turns` is the whole conversation, and all of it is scored.")
    prompt: str = ""
    context: str = Field(default="", description="What the product was given to read.")
    answer: str = ""
    reference: str = Field(default="", description="A known good answer.")
    record: list[str] = Field(default=[], description="What the operator recorded about a failure.")
    gold: list[tuple[str, list[str]]] = Field(default=[], description="The card's keys, each with its lines.")
    sections: list[GoldSection] = Field(default=[], exclude=True)  # the gold as a page words it
    pass_fail: bool = Field(default=False, description="The cell takes a `total` of 100 or 0, and nothing between.")
    findings: list[Finding] = []
    files: list[FileView] = []
    citations: list[CitedPage] = []
    problem: str | None = None
    changed: bool = Field(default=False, description="The files on disk are no longer those that were scored.")
