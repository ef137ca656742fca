"""Some material and some questions about it, as one prompt with one schema."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal

from judge.scoring.questions.question import PROMPTS, PartNote, Question, prompt
from judge.scoring.questions.quotes import Work
from judge.scoring.questions.replies import object_of
from judge.scoring.questions.sections import Section
from judge.workspace import Component, PageImage, Rubric, digest

Stage = Literal["whole", "part", "final"]
Answers = dict[str, Any]  # by each question's key


@cache
def prompt_sha256() -> str:
    """Stands for the wording that all cells share, and for the default wording that a rubric's hash leaves out."""
    rubric = Rubric(name="", components={"": Component()}, caps={"critical_fabrication": 0})
    files = [path.read_text(encoding="utf-8") for path in sorted(PROMPTS.glob("*.md"))]
    return digest([files, rubric.asked_rules, Section("", "", "").fenced()])


class Form:
    """What one call asks. Quotes are looked up in the sections of the kind "work"."""

    def __init__(
        self, sections: Sequence[Section], questions: Sequence[Question[Any]], images: Sequence[PageImage] = ()
    ) -> None:
        added = [section for question in questions for section in question.sections() if section.text]
        place = max((n for n, each in enumerate(sections, 1) if each.kind not in ("turn", "work")), default=0)
        self.sections, self.images = [*sections[:place], *added, *sections[place:]], images
        schemas = [(question, schema) for question in questions if (schema := question.schema())]
        self.questions = [question for question, _schema in schemas]
        self.schema = object_of(**{key: member for _question, schema in schemas for key, member in schema.items()})
        self.max_tokens = 256 + sum(question.max_tokens() for question in self.questions)
        self._wording = "\n".join(question.wording() for question in self.questions)
        self._work = Work([(title, text) for kind, title, text in sections if kind == "work"])

    def messages(self, instructions: str, sections: Sequence[Section], stage: Stage) -> list[dict[str, str]]:
        """`sections` are the form's own, or some of them where it is read in parts."""
        keys = tuple(question.key for question in self.questions)
        has = {name: f'"{name}"' in self._wording for name in ("reason", "quote")}
        ending = f"{prompt('reply', stage=stage, asked=keys, **has)}\n{self._wording}"
        material = "\n\n".join([*(section.fenced() for section in sections), ending])
        return [{"role": "system", "content": instructions}, {"role": "user", "content": material}]

    def read(self, reply: Mapping[str, Any]) -> Answers:
        return {question.key: question.read(reply, self._work) for question in self.questions}

    def as_notes(self, answers: Answers, most_bytes: int | None = None) -> str:
        """To meet `most_bytes`, reasons are shortened and their quotes left out."""
        notes = [note for question in self.questions for note in question.notes(answers[question.key])]
        whole = "\n".join(f'{head}{reason} "{quote}"' if quote else head + reason for head, reason, quote in notes)
        if most_bytes is None or len(whole.encode()) <= most_bytes:
            return whole
        return "\n".join(_shortened(notes, most_bytes))


def _shortened(notes: Sequence[PartNote], most_bytes: int) -> Iterator[str]:
    free = most_bytes - sum(len(note.head.encode()) + 1 for note in notes)
    each_gets = max(free // max(sum(bool(note.reason) for note in notes), 1), 40)
    for head, reason, _quote in notes:
        data = reason.encode()
        yield head + (reason if len(data) <= each_gets else data[: each_gets - 3].decode(errors="ignore") + "…")
