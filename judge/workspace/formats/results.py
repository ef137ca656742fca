"""What flows between the stages and into the store: findings, proposals, verdicts and experts' scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from judge.messages import unpacked
from judge.workspace.formats.findings import Claim, Deduction, Explained, FactAnswer, Finding, FindingAnswer, Unread
from judge.workspace.formats.gold import GoldCard
from judge.workspace.formats.rubric import Rubric

Status = Literal["scored", "zero", "na", "missing", "unjudged"]
CHECKS_JUDGE = "checks"
FORMAT_ZEROS = ("missing_file", "wrong_format", "broken_file", "empty_answer")
# The `source` of an expert's score that was given in the service.
BLIND, CORRECTED, OPEN = "web, blind", "web, corrected when no longer blind", "web, not blind"


class CellKey(NamedTuple):
    run: str
    system: str
    task_id: str
    trial: int = 1


class AboutCell(BaseModel):
    """A record about one cell."""

    run: str
    system: str
    task_id: str
    trial: int = 1

    @property
    def key(self) -> CellKey:
        return CellKey(self.run, self.system, self.task_id, self.trial)


class Flag(Explained):
    """A reason for an expert to look. It changes no score.

    Kinds: `injection`, `quote_not_found`, `conflict` (with a finding), `split_panel`, `doubt`, `read_in_parts`,
    `unsettled` (the judge left something unread),
    `gold_hash` (the card's recorded hash differs), `na_refused` (an N/A without an outside reason).
    """

    kind: str


class Passage(NamedTuple):
    """Some text, and where it stands."""

    where: str
    text: str


class PageImage(NamedTuple):
    """A picture or a drawn page, and where it stands."""

    where: str
    jpeg: str  # in Base64


@dataclass(frozen=True)
class Case:
    """All that an LLM judge is given about a cell. Product names are masked; `key` is never shown to the model."""

    key: CellKey
    prompt: str
    gold: GoldCard
    rubric: Rubric
    findings: list[Finding]
    work: list[Passage]  # the answer and each delivered file
    references: list[Passage]  # the task's inputs and the cited pages
    context: str = ""  # what the product was given to read
    turns: Sequence[Passage] = ()  # the conversation before the work, each turn with its role
    images: Sequence[PageImage] = ()


class ConditionAnswer(BaseModel):
    condition: str = ""
    points: float = 1
    met: bool | None  # None where the judge cannot tell from what it was given
    reason: str = ""
    quote: str = ""
    found: bool = False  # the quote stands in the work


class Fabrication(BaseModel):
    """An invention that changes the decision, or the breach of another rule. The quote was found in the work."""

    quote: str
    reason: str = ""


class Proposal(BaseModel):
    """An LLM judge's word on a cell, before any bound or rule. With `error` set there is no score."""

    model: str = ""
    components: dict[str, float] = {}
    reasons: dict[str, str] = {}
    facts: dict[str, FactAnswer] = {}
    findings: dict[str, FindingAnswer] = {}
    conditions: dict[str, ConditionAnswer] = {}
    claims: list[Claim] | None = None  # None where they were not asked for
    correct: FindingAnswer | None = None
    refusal: Literal["none", "generic", "justified"] = "none"
    off_topic: bool = False
    fabrication: Fabrication | None = None
    rules: dict[str, Fabrication] = {}  # the rubric's own caps that apply
    error: SkipValidation[str | None] = None  # validation would make plain text of a message
    flags: list[Flag] = []
    members: list["Proposal"] = []  # a panel's members
    spread: float | None = None  # the highest member's raw score less the lowest's
    prompt_sha256: str | None = None
    calls: list[str] = []  # the keys under which prompts and raw replies are kept
    adaptations: list[str] = []
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None


class Verdict(AboutCell):
    """One judge's result for one cell. `build_verdict` makes it, and nothing changes it."""

    model_config = ConfigDict(frozen=True)

    module: str = "other"
    language: str | None = None
    group: str | None = None  # the task behind an imported item, where `task_id` names the item
    tags: dict[str, str | int | float | bool] = {}
    status: Status
    reason: str | None = None  # why a cell is a zero, capped, N/A or unjudged
    message: dict[str, Any] | None = None  # the reason's template and arguments
    components: dict[str, float | None] = {}
    assessed: float = 0
    raw_score: float | None = None
    final_score: float | None = None
    rules: list[str] = []
    proved_rules: list[str] = []  # those of `rules` that code proved, with no judge's word in them
    provisional: bool = False
    outcome: str | None = None
    na_reason: str | None = None
    findings: list[Finding] = []
    unread: list[Unread] = []
    deductions: list[Deduction] = []
    claims: list[Claim] = []
    flags: list[Flag] = []
    proposal: Proposal | None = None
    signals: dict[str, float] = {}  # a judge's graded values and doubts, which calibration takes as inputs
    sealed: bool = False
    length: int | None = None  # characters of work
    cost_usd: float | None = None  # what the tested product spent, where run.json says
    latency_s: float | None = None
    rubric: str | None = None
    rubric_sha256: str | None = None
    gold_sha256: str | None = None
    gold_revision: str | int | float | None = None
    output_sha256: str | None = None
    prompt_sha256: str | None = None  # of the judge's prompt
    details: dict[str, Any] = {}

    @property
    def said(self) -> str:
        """`reason`, ready to be translated."""
        return unpacked(self.message, self.reason or "")


class Closure(BaseModel):
    """A module that the product proved unable to do."""

    module: str
    cause: str
    tasks: list[str]
    quotes: list[str]
    closed: list[str]


class JudgeInfo(BaseModel):
    """A judge is a name and the hash of its configuration."""

    name: str
    sha256: str
    kind: Literal["checks", "llm", "imported"]
    config: dict[str, Any] = {}

    @property
    def id(self) -> str:
        return f"{self.name}@{self.sha256[:8]}"


class RunInfo(BaseModel):
    """A run as the store knows it. One with no rubric has `criteria` on `scale`, and its total is their mean."""

    name: str
    kind: Literal["files", "table", "imported", "agents"] = "files"
    product: str | None = None
    folder: str | None = None  # relative to the workspace where it lies inside
    rubric: Rubric | None = None  # the one that most of its cells use
    criteria: list[str] = []
    scale: tuple[float, float] | None = (0, 100)
    closures: list[Closure] = []
    details: dict[str, Any] = {}

    @property
    def is_open(self) -> bool:
        """It began as a file of scores, and such files give it its cells, criteria and scale."""
        return self.kind == "imported"

    @property
    def is_pract(self) -> bool:
        return bool(self.rubric and self.rubric.has_pract_rules)

    @property
    def holds_trajectories(self) -> bool:
        return self.kind == "agents"

    def scored_by(self, rubric: Rubric) -> "RunInfo":
        if self.is_open:
            return self
        return self.model_copy(update={"rubric": rubric, "criteria": list(rubric.components)})


class ExpertScore(AboutCell):
    """One expert's score of one cell. `components` is empty where only a total was given."""

    rater: str
    components: dict[str, float] = {}
    conditions: dict[str, bool] = {}  # which are met, by the keys of the card's `all_conditions`
    rules: list[str] = []
    raw_score: float | None = None
    final_score: float | None = None
    comment: str = ""
    passages: list[str] = []  # quotes of what the expert marked as invented
    is_verdict: bool = False  # only a pass or a fail was given, where points could have been
    # How the cell came before the expert: drawn by `judge sample`, imported (a random choice is assumed),
    # or picked by someone, as in an audit. Picked cells would bias an estimate.
    selection: Literal["random", "assumed", "picked"] = "assumed"
    source: str = ""
    opened_findings: bool | None = None  # before giving a blind score; None where that is not known
    gold_sha256: str | None = None
    output_sha256: str | None = None
    created_at: datetime | None = None
    carried_to: str | None = None  # the cell's later gold card, under which the score still holds
    rubric_sha256: str | None = None
    # The rubric that it saw and the cell's present one, while it waits for a lead to carry it. Never stored.
    rubric_change: tuple[str, str] | None = Field(default=None, exclude=True)

    @property
    def saw_judge(self) -> bool:
        """The judge's score is known to have been within the expert's sight."""
        return self.source in (CORRECTED, OPEN)


class Ruling(AboutCell):
    """A lead's final word on a cell: N/A where it has no score. One that is `withdrawn` ends the one before it."""

    lead: str
    final_score: float | None
    cause: Literal["judge_wrong", "expert_wrong", "gold_wrong", "rubric_unclear"]
    reason: str = Field(min_length=1)
    gold_sha256: str | None = None
    output_sha256: str | None = None
    created_at: datetime | None = None
    withdrawn: bool = False
    carried_to: str | None = None
    rubric_sha256: str | None = None
    rubric_change: tuple[str, str] | None = Field(default=None, exclude=True)
