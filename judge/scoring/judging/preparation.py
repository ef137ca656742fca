"""All the work on a case that needs no model, so that a worker process can do it and the calls need not wait."""

from typing import NamedTuple

from judge.scoring.judging.injections import injection_flags
from judge.scoring.judging.questions import CellQuestions, questions_of
from judge.scoring.judging.sections import Section, sections_of
from judge.workspace import Case, Flag


class PreparedCase(NamedTuple):
    case: Case
    questions: CellQuestions
    sections: list[Section]
    flags: list[Flag]


def prepare(case: Case) -> PreparedCase:
    return PreparedCase(case, questions_of(case), sections_of(case), list(injection_flags(case.work)))
