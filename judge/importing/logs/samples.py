"""What is read from a log, whichever tool wrote it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from judge.errors import InputError
from judge.workspace import AnswerRow

LONGEST_ERROR = 300
Scale = tuple[float, float]
UNIT: Scale = (0, 1)


class LoggedScore(NamedTuple):
    """`value` is on the scorer's own scale. Where it is None, `comment` says why.

    A grade, such as a pass or Inspect's C, is from 0 to 1 whatever scale the log's numbers have.
    """

    value: float | None
    comment: str = ""
    is_grade: bool = False


class LoggedSample(NamedTuple):
    """`stopped` names the limit that cut the sample short."""

    row: AnswerRow
    scores: dict[str, LoggedScore]
    stopped: str | None = None


@dataclass
class EvalLog:
    """`task` is the name within which the samples' IDs are unique, where they are not unique everywhere.

    `scales` has those that the log states, by scorer. `extras` are scorers that may be mere counts, such as a length.
    """

    path: Path
    samples: list[LoggedSample]
    task: str | None = None
    notes: list[str] = field(default_factory=list)
    scales: dict[str, Scale] = field(default_factory=dict)
    extras: set[str] = field(default_factory=set)


def brief_error(message: object) -> str:
    """The cause stands at the end of an error that quotes its whole request."""
    text = " ".join(str(message).replace("\\n", " ").split())
    return text if len(text) <= LONGEST_ERROR else f"…{text[-LONGEST_ERROR:]}"


@contextmanager
def reading(path: Path, place: str) -> Iterator[None]:
    """A log is another program's data, so any part of it may have a shape that we do not know."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError) as error:
        what = f"it has no {error}" if isinstance(error, KeyError) else brief_error(error)
        raise InputError(f"{path}, {place}: not as its tool writes it ({what}). Export the log again.") from error
