"""The LLM judge: cases in, proposals out."""

import asyncio
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product

from judge.errors import InputError
from judge.llm import Client, Dispatcher, ModelOptions, Plan, Usage, total_cost
from judge.messages import _, message_of
from judge.scoring.judging.definitions import briefing, examples_for
from judge.scoring.judging.panels import combine
from judge.scoring.judging.preparation import PreparedCase, prepare
from judge.scoring.judging.proposals import Work, propose
from judge.scoring.judging.questions import CellQuestions, Form, prompt_sha256
from judge.scoring.judging.readings import NoVerdict, Reading
from judge.scoring.verdicts import Inspected, judged
from judge.workspace import (
    CellKey,
    Flag,
    JudgeDefinition,
    JudgeInfo,
    Proposal,
    Rubric,
    Verdict,
    Workspace,
    digest,
)

_MOST_FORMS = 256


class LlmJudge:
    """One model, or a panel with a member for each model and sample."""

    reads = True

    def __init__(self, options: ModelOptions, workspace: Workspace) -> None:
        self._client = Client(options, workspace.root, workspace.settings)
        self._models = sorted(self._client.models)
        if not self._models:
            raise InputError("No model is named. Give --model, or list `models` under [judge] in judge.toml.")
        self._samples = self._client.options.samples or 1
        self.at_once = math.inf if options.batch else self._client.options.concurrency or 1
        self._members = list(product(self._models, range(1, self._samples + 1)))
        self._forms: dict[tuple[str, CellQuestions, tuple[int, ...]], Form] = {}
        self.name = "+".join(self._models) + (f":x{self._samples}" if self._samples > 1 else "")
        self._definition = options.definition or JudgeDefinition()
        self._own_words = self._definition.config()
        self._prompt_sha256 = digest([prompt_sha256(), self._own_words]) if self._own_words else prompt_sha256()
        if self._own_words:
            self.name = self._definition.name or f"{self.name}:{digest(self._own_words)[:6]}"

    def info(self, rubrics: Iterable[Rubric]) -> JudgeInfo:
        """The address of a model is left out: the same model behind another port is the same judge."""
        tuning = {
            name: model.settings.model_dump(include={"temperature", "parameters"}, exclude_defaults=True)
            for name, model in self._client.models.items()
        }
        config = {
            "models": self._models,
            "samples": self._samples,
            "settings": {name: settings for name, settings in tuning.items() if settings},
            "prompt": prompt_sha256(),
            "rubrics": {rubric.name: rubric.sha256 for rubric in rubrics},
            **self._own_words,
        }
        config |= {"see": True} if self._client.options.see else {}
        return JudgeInfo(name=self.name, sha256=digest(config), kind="llm", config=config)

    def judge(self, cells: Iterable[Inspected], take: Callable[[Verdict], None]) -> Usage:
        asked: dict[CellKey, Inspected] = {}

        def cases() -> Iterator[PreparedCase]:
            for cell in cells:
                if cell.case:
                    asked[cell.case.key] = cell
                    yield cell.prepared or prepare(cell.case)
                else:
                    take(judged(cell, wants_reader=True))

        return self.propose(cases(), lambda key, proposal: take(judged(asked.pop(key), proposal)))

    def propose(self, cases: Iterable[PreparedCase], on_done: Callable[[CellKey, Proposal], None]) -> Usage:
        """`cases` is read lazily; it and `on_done` run on this thread. Proposals come in any order."""
        return self._client.run(cases, self._judge, lambda prepared, proposal: on_done(prepared.case.key, proposal))

    def plan(self, cells: Iterable[Inspected]) -> Plan:
        async def rehearse(dispatcher: Dispatcher, prepared: PreparedCase) -> None:
            for model, sample in self._members:
                with suppress(NoVerdict):
                    await self._reading(dispatcher, prepared, model, sample).verdict(prepared.sections)

        return self._client.rehearse((cell.prepared or prepare(cell.case) for cell in cells if cell.case), rehearse)

    def _reading(self, dispatcher: Dispatcher, prepared: PreparedCase, model: str, sample: int) -> Reading:
        case = prepared.case
        shape = (case.rubric.sha256, prepared.questions, examples_for(self._definition, case))
        if shape not in self._forms:
            if len(self._forms) >= _MOST_FORMS:  # Each task may name facts of its own.
                self._forms.clear()
            form = self._forms[shape] = Form(case.rubric, shape[1], self._definition.instructions or None)
            form.instructions += briefing(self._definition, shape[2])
        return Reading(dispatcher, self._forms[shape], model, sample, self._client.options.repeat, case.images)

    async def _judge(self, dispatcher: Dispatcher, prepared: PreparedCase) -> Proposal:
        case, work = prepared.case, Work(prepared.case)
        readings = [self._reading(dispatcher, prepared, model, sample) for model, sample in self._members]
        members = [
            self._member(dispatcher, prepared, work, each, *who)
            for each, who in zip(readings, self._members, strict=True)
        ]
        proposal = await members[0] if len(members) == 1 else combine(await asyncio.gather(*members), case.rubric)
        # A member whose reply is still to come by file has not failed, so the others are no quorum.
        if waiting := next((reply for each in readings for reply in each.replies if reply.failure == "waiting"), None):
            proposal = Proposal(error=waiting.error)
        proposal.model = self.name
        proposal.prompt_sha256 = self._prompt_sha256
        proposal.flags += prepared.flags
        return proposal

    async def _member(
        self, dispatcher: Dispatcher, prepared: PreparedCase, work: Work, reading: Reading, model: str, sample: int
    ) -> Proposal:
        try:
            answer = await reading.verdict(prepared.sections)
        except NoVerdict as failure:
            proposal = Proposal(error=message_of(failure))
        else:
            assert answer is not None
            proposal = propose(answer, [part for part in reading.part_answers if part], prepared.case, work)
            if reading.parts:
                detail = _(
                    "too long for {model}: read in {parts} parts and scored from the notes on them",
                    model=model,
                    parts=reading.parts,
                )
                proposal.flags.append(Flag(kind="read_in_parts", detail=detail))
        answered = [reply for reply in reading.replies if not reply.error]
        proposal.model = model if self._samples == 1 else f"{model}#{sample}"
        proposal.calls = [reply.key for reply in reading.replies]
        proposal.adaptations = dispatcher.adaptations(model)
        proposal.input_tokens = sum(reply.input_tokens for reply in answered)
        proposal.output_tokens = sum(reply.output_tokens for reply in answered)
        proposal.cost_usd = total_cost(*(reply.cost_usd for reply in answered)) if answered else None
        return proposal
