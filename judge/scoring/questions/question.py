"""The one type of question."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from judge.scoring.questions.quotes import Quoted, Work, missing_quotes
from judge.scoring.questions.replies import Schema
from judge.scoring.questions.sections import Section
from judge.scoring.rules.requirements import Requirement
from judge.workspace import Flag, Proposal

if TYPE_CHECKING:
    from jinja2 import Environment

Answer = TypeVar("Answer")
Vote = TypeVar("Vote")
Member = TypeVar("Member", bound=Quoted)

PROMPTS = Path(__file__).with_name("prompts")


class PartNote(NamedTuple):
    """A line of what was said of one part of a long work. To save room, `reason` is shortened and `quote` dropped."""

    head: str
    reason: str = ""
    quote: str = ""


class Question(ABC, Generic[Answer]):
    """All that one call asks of one kind. With an empty `schema` it asks nothing, and only shows its `sections`.

    Its wording is the template prompts/KEY.md, and `key` also names its answer in an `Opinion`.
    """

    key: ClassVar[str]

    def sections(self) -> list[Section]:
        """What it adds to the material, just before the work."""
        return []

    def wording(self) -> str:
        """Its lines in the reply's format, which ends the prompt."""
        return prompt(self.key)

    @abstractmethod
    def schema(self) -> dict[str, Schema]:
        """The keys that it adds to the reply."""

    @abstractmethod
    def max_tokens(self) -> int:
        """The room that its answer needs."""

    @abstractmethod
    def read(self, reply: Mapping[str, Any], work: Work) -> Answer:
        """Raises BadReply. That goes back to the model outside any fence, so it must not quote the work."""

    @abstractmethod
    def notes(self, answer: Answer) -> Iterable[PartNote]:
        """An answer on one part of a long work, for the call that gives the verdict."""

    @abstractmethod
    def merge(self, answers: Sequence[Answer]) -> Answer:
        """A panel's answer, from its members'."""

    def votes(self, answer: Answer) -> Mapping[str, object]:
        """What a panel's members may disagree on, each under a name for people."""
        return {}

    def flags(self, answer: Answer, parts: Sequence[Answer]) -> Iterable[Flag]:
        """Reasons for an expert to look. `parts` are the answers on the parts of a long work."""
        return ()

    def proposed(self, answer: Answer) -> dict[str, Any]:
        """The fields of a `Proposal` that keep the answer."""
        return {self.key: answer}

    def requirements(self, proposal: Proposal) -> Iterable[Requirement]:
        """What the answer costs. What the proposal does not answer is unread."""
        return ()


class KeyedQuestion(Question[dict[str, Member]]):
    """The same thing asked of several keys, each answered with one of a few words and a quote."""

    @abstractmethod
    def word(self, member: Member) -> object:
        """The part of an answer that a panel votes on."""

    def merge(self, answers: Sequence[dict[str, Member]]) -> dict[str, Member]:
        """With a quote that stands in the work, if any member gave one. A key with no majority is left out."""
        votes = {key: sorted((each[key] for each in answers), key=lambda vote: not vote.found) for key in answers[0]}
        return {key: won for key, each in votes.items() if (won := majority(each, self.word))}

    def votes(self, answer: dict[str, Member]) -> dict[str, object]:
        return {f"{self.key.removesuffix('s')} {key}": self.word(each) for key, each in answer.items()}

    def flags(self, answer: dict[str, Member], parts: Sequence[dict[str, Member]]) -> Iterable[Flag]:
        return missing_quotes(answer)


def majority(votes: Sequence[Vote], word: Callable[[Vote], object]) -> Vote | None:
    """The first vote whose word more than half of the voters gave."""
    words = [word(vote) for vote in votes]
    return next((vote for vote in votes if 2 * words.count(word(vote)) > len(votes)), None)


@lru_cache(maxsize=1024)
def prompt(name: str, **values: Any) -> str:
    """A template of prompts/, filled in. The values must be hashable."""
    return templates().get_template(f"{name}.md").render(values).strip()


@cache
def templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(PROMPTS)
    environment = Environment(loader=loader, trim_blocks=True, undefined=StrictUndefined, auto_reload=False)
    environment.filters["g"] = "{:g}".format
    return environment
