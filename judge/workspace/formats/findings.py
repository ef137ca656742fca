"""What code found in a cell, what a judge made of it, and what it cost."""

from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from judge.messages import _, masked, packed, unpacked
from judge.workspace.formats.rubric import CheckEffect

# These checks read prose. A judge can settle their doubts.
PROSE_CHECKS = frozenset(
    {
        *("facts", "distractors", "expected", "needle", "unanswerable", "grounded", "nl_assertions"),
        *("anchor_document", "required_citations", "external_knowledge_forbidden"),
        *("min_sources", "must_include_query_log"),
    }
)
_SEEKING = ("facts", "expected", "needle", "must_include_query_log", "reference")

FindingStatus = Literal["pass", "fail", "unknown"]


class Explained(BaseModel):
    """A record with a `detail` for people. That is English; `message` keeps its template and arguments."""

    detail: str = ""
    message: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _keep_the_message(cls, data: Any) -> Any:
        message = packed(data.get("detail")) if isinstance(data, dict) else None
        return data | {"message": message} if message else data

    @property
    def said(self) -> str:
        """`detail`, ready to be translated."""
        return unpacked(self.message, self.detail)

    def masked(self, mask: Callable[[str], str]) -> Self:
        """A copy with a product's name hidden."""
        said = masked(self.said, mask)
        return self.model_copy(update={"detail": mask(self.detail), "message": packed(said)})


class Finding(Explained):
    """What a check found about one subject. It is `proved` only where no reader could disagree."""

    check: str
    subject: str
    status: FindingStatus
    met: float | None = Field(default=None, ge=0, le=1)  # of a count that fell short, the share that was reached
    proved: bool = False
    exact: bool = False  # what was not found is a number, a date or a code
    overlap: float | None = Field(default=None, ge=0, le=1)  # the share of the gold's words that the work has
    asked: bool = False  # `detail` is a statement, which a judge is to find true or false
    charged_as: str | None = None  # the row of the rubric's table that applies, if not the check's own
    declared: CheckEffect | None = None  # what the check says it costs, for a rubric with no row for it

    @property
    def label(self) -> str:
        """The status in words that claim no more than is known."""
        if self.status == "unknown":
            return _("unread") if self.asked else _("unknown")
        if self.proved:
            return _("proved right") if self.status == "pass" else _("proved wrong")
        if self.status == "pass":
            return _("looks right")
        return _("not found") if self.check in _SEEKING else _("looks like a fault")

    def masked(self, mask: Callable[[str], str]) -> Self:
        if mask(self.detail) == self.detail and mask(self.subject) == self.subject:
            return self
        return super().masked(mask).model_copy(update={"subject": mask(self.subject)})


class FactAnswer(BaseModel):
    """What a judge says that the work asserts for a gold fact. `found` says that the quote stands in the work."""

    stated: Literal["right", "wrong", "absent"]
    turn: str = ""  # of a whole conversation, the one that holds the quote
    quote: str = ""
    found: bool = False


class FindingAnswer(BaseModel):
    """A judge's word on a finding that code could not prove."""

    status: FindingStatus
    reason: str = ""
    quote: str = ""
    found: bool = False


class Claim(BaseModel):
    """A statement of the work that its sources do not back. It is not `sure` where careful readers could differ."""

    quote: str
    reason: str = ""
    status: Literal["contradicted", "unsupported"]
    sure: bool
    found: bool = False
    # A verdict's claims have their place: the passage, such as the answer, and the characters in it.
    where: str = ""
    start: int | None = None
    end: int | None = None


class Unread(BaseModel):
    """An unproved finding that no judge has settled, or a condition: `check` is then `conditions`."""

    check: str
    subject: str


class Deduction(Explained):
    """One fault, and the points that it took from each component: none where another finding has charged for it."""

    check: str
    subject: str
    by: Literal["code", "reader"] = "code"  # a "reader" is a judge that read the work
    quote: str = ""  # the judge's, which stands in the work
    finding: int | None = None  # its place in the verdict's `findings`
    points: dict[str, float] = {}
