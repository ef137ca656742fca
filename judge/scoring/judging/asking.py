"""Ask one model one form: in one call where it fits, else in parts and then as a whole from the notes."""

import asyncio
from collections.abc import Iterator, Sequence

from judge.llm import LIKELY_IMAGE_TOKENS, Dispatcher, Reply, Request, prompt_tokens, read_json
from judge.messages import _, message_of
from judge.scoring.judging.parts import Division, divide
from judge.scoring.questions.forms import Answers, Form, Stage
from judge.scoring.questions.sections import Section, image_caption
from judge.workspace import Flag

MOST_PARTS = 200
# The rest of the context is for the reply, and for text that takes more tokens than its length suggests.
_PROMPT_SHARE = 0.75
_SHARE_IF_UNTOLD = 0.7
_LATER_SAMPLES_TEMPERATURE = 0.7


class NoVerdict(Exception):
    pass


class FormCalls:
    """`replies` gathers every call made."""

    def __init__(
        self, dispatcher: Dispatcher, instructions: str, form: Form, model: str, sample: int, repeat: int
    ) -> None:
        self.replies: list[Reply] = []
        self._images = [(image_caption(where), jpeg) for where, jpeg in form.images]
        self._part_answers: list[Answers] = []
        self._parts = 0
        self._instructions = instructions
        self._dispatcher = dispatcher
        self._form = form
        self._model = model
        self._sample = sample + 1000 * repeat
        # Samples at temperature 0 would be one opinion, paid for several times.
        self._temperature = 0.0 if sample == 1 else _LATER_SAMPLES_TEMPERATURE
        self._overflows: dict[str, int] = {}
        self._parts_planned = 0

    async def answers(self) -> Answers | None:
        """None only in a dry run."""
        stage: Stage = "whole"
        sections = self._form.sections
        while (reply := await self._ask(sections, stage)).failure == "too_long":
            division = self._divide(sections, reply)
            answers = self._keep(await self._read_all(division.parts))
            shorter = [*division.shared, *_notes(self._form, answers, division.free, reply.key)]
            if stage == "final" and _size(shorter) > 0.9 * _size(sections):
                raise self._too_small()
            self._part_answers += filter(None, answers)
            self._parts = self._parts or len(answers)
            sections, stage = shorter, "final"
        self._keep([reply])
        # A later command then divides the case in the same places and finds each part in the cache.
        for key, thousandths in self._overflows.items():
            self._dispatcher.learn(f"request {key}", {"fits": thousandths})
        return reply.value

    def flags(self, answers: Answers) -> Iterator[Flag]:
        for question in self._form.questions:
            yield from question.flags(answers[question.key], [part[question.key] for part in self._part_answers])
        if self._parts:
            detail = _(
                "too long for {model}: read in {parts} parts and scored from the notes on them",
                model=self._model,
                parts=self._parts,
            )
            yield Flag(kind="read_in_parts", detail=detail)

    async def _read_all(self, parts: list[list[Section]]) -> list[Reply]:
        return [reply for replies in await asyncio.gather(*map(self._read, parts)) for reply in replies]

    async def _read(self, part: list[Section]) -> list[Reply]:
        """Raises nothing, so that each part runs to its end: its reply is paid for, and a later command will use it."""
        reply = await self._ask(part, "part")
        if reply.failure != "too_long":
            return [reply]
        self._parts_planned -= 1
        try:
            return await self._read_all(self._divide(part, reply).parts)
        except NoVerdict as failure:
            return [Reply(reply.key, error=message_of(failure))]

    def _keep(self, replies: list[Reply]) -> list[Answers | None]:
        self.replies += replies
        if error := next((reply.error for reply in replies if reply.error), None):
            raise NoVerdict(error)
        return [reply.value for reply in replies]

    def _divide(self, sections: Sequence[Section], overflow: Reply) -> Division:
        messages = self._form.messages(self._instructions, [], "part")
        instructions = sum(len(each["content"].encode(errors="replace")) for each in messages)
        room = (instructions + _size(sections)) * (overflow.fits or _SHARE_IF_UNTOLD) * _PROMPT_SHARE - instructions
        division = divide(sections, int(room))
        if division is None:
            raise self._too_small()
        self._parts_planned += len(division.parts)
        if self._parts_planned > MOST_PARTS:
            raise NoVerdict(
                _(
                    "{model}: the work is over {most_parts} parts long; use a model with a larger context",
                    model=self._model,
                    most_parts=MOST_PARTS,
                )
            )
        return division

    def _too_small(self) -> NoVerdict:
        return NoVerdict(
            _("{model}: its context is too small for this gold card and work; use a larger one", model=self._model)
        )

    async def _ask(self, sections: Sequence[Section], stage: Stage) -> Reply:
        form, dispatcher = self._form, self._dispatcher
        work = "\n".join(section.text for section in sections if section.kind == "work")
        request = Request(
            self._model,
            form.messages(self._instructions, sections, stage),
            form.schema,
            lambda text: read_json(text, form.read, echoed=work),
            self._sample,
            self._temperature,
            form.max_tokens,
            () if stage == "part" else self._images,
        )
        key, context = dispatcher.key(request), dispatcher.models[self._model].context_tokens
        if (
            context
            and (tokens := prompt_tokens(request.messages) + LIKELY_IMAGE_TOKENS * len(request.images))
            + min(form.max_tokens, context // 4)
            > context
        ):
            return Reply(key, failure="too_long", fits=min(context / tokens, 1))
        if thousandths := dispatcher.recall(f"request {key}").get("fits"):
            return Reply(key, failure="too_long", fits=thousandths / 1000)
        reply = await dispatcher.ask(request)
        if reply.failure == "too_long":
            self._overflows[key] = max(1, int(1000 * (reply.fits or _SHARE_IF_UNTOLD)))
            return Reply(key, failure="too_long", fits=self._overflows[key] / 1000)
        return reply


def _notes(form: Form, answers: list[Answers | None], free: int, key: str) -> list[Section]:
    """Notes that do not all fit are kept short enough to be merged three at a time, so that merging comes to an end."""

    def write(most_bytes: int | None) -> list[Section]:
        # A dry run has no answers, and counts in their place a text of a usual length that no other case shares.
        texts = [form.as_notes(answer, most_bytes) if answer else (key * 16)[:most_bytes] for answer in answers]
        return [Section("notes", f"on part {n} of {len(texts)}", text) for n, text in enumerate(texts, 1)]

    notes = write(None)
    return notes if _size(notes) <= free else write(free // min(len(answers), 3) - 100)


def _size(sections: Sequence[Section]) -> int:
    return sum(section.size for section in sections)
