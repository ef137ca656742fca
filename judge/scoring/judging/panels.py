"""Put forms to one model or several, and make one opinion of their answers."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

from judge.errors import InputError, listed
from judge.llm import Client, Dispatcher, ModelOptions, Plan, Reply, Usage, total_cost
from judge.messages import _, joined, message_of
from judge.scoring.judging.asking import FormCalls, NoVerdict
from judge.scoring.questions.forms import Answers, Form, prompt_sha256
from judge.workspace import Flag, JudgeDefinition, JudgeInfo, Rubric, Workspace, digest

Label = TypeVar("Label")


class Inquiry(NamedTuple, Generic[Label]):
    """A form with its system message. `label` comes back with the opinion, and is not sent."""

    label: Label
    instructions: str
    form: Form


@dataclass(frozen=True)
class Opinion:
    """What a model or a panel answered on one form, by each question's key. With `error` set there are no answers."""

    model: str
    answers: Answers = field(default_factory=dict)
    error: str | None = None
    flags: Sequence[Flag] = ()
    members: Sequence["Opinion"] = ()
    replies: Sequence[Reply] = ()
    adaptations: Sequence[str] = ()

    def spent(self) -> dict[str, Any]:
        """The calls' keys, tokens and cost, under the names that a `Proposal` has for them."""
        answered = [reply for reply in self.replies if not reply.error]
        return {
            "calls": [reply.key for reply in self.replies],
            "input_tokens": sum(reply.input_tokens for reply in answered),
            "output_tokens": sum(reply.output_tokens for reply in answered),
            "cost_usd": total_cost(*(reply.cost_usd for reply in answered)) if answered else None,
        }


class Panel:
    """One model, or a member for each model and sample. Its calls have the cache, budget, batches and call files."""

    def __init__(self, options: ModelOptions, workspace: Workspace) -> None:
        self._client = Client(options, workspace.root, workspace.settings)
        self._models = sorted(self._client.models)
        if not self._models:
            raise InputError("No model is named. Give --model, or list `models` under [judge] in judge.toml.")
        self._samples = self._client.options.samples or 1
        self._members = list(product(self._models, range(1, self._samples + 1)))
        self.at_once = math.inf if options.batch else self._client.options.concurrency or 1
        self.name = "+".join(self._models) + (f":x{self._samples}" if self._samples > 1 else "")
        self.definition = options.definition or JudgeDefinition()
        own_words = self.definition.config()
        self.prompt_sha256 = digest([prompt_sha256(), own_words]) if own_words else prompt_sha256()
        if own_words:
            self.name = self.definition.name or f"{self.name}:{digest(own_words)[:6]}"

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
            **self.definition.config(),
        }
        config |= {"see": True} if self._client.options.see else {}
        return JudgeInfo(name=self.name, sha256=digest(config), kind="llm", config=config)

    def ask(self, inquiries: Iterable[Inquiry[Label]], on_done: Callable[[Label, Opinion], None]) -> Usage:
        """`inquiries` is read lazily; it and `on_done` run on this thread. Opinions come in any order."""
        return self._client.run(inquiries, self._opinion, lambda inquiry, opinion: on_done(inquiry.label, opinion))

    def plan(self, inquiries: Iterable[Inquiry[Label]]) -> Plan:
        """What `ask` would spend. Nothing is sent."""

        async def rehearse(dispatcher: Dispatcher, inquiry: Inquiry[Label]) -> None:
            for model, sample in self._members:
                with suppress(NoVerdict):
                    await self._asking(dispatcher, inquiry, model, sample).answers()

        return self._client.rehearse(inquiries, rehearse)

    def _asking(self, dispatcher: Dispatcher, inquiry: Inquiry[Label], model: str, sample: int) -> FormCalls:
        return FormCalls(dispatcher, inquiry.instructions, inquiry.form, model, sample, self._client.options.repeat)

    async def _opinion(self, dispatcher: Dispatcher, inquiry: Inquiry[Label]) -> Opinion:
        members = [self._member(dispatcher, inquiry, model, sample) for model, sample in self._members]
        opinion = await members[0] if len(members) == 1 else combine(await asyncio.gather(*members), inquiry.form)
        # A member whose reply is still to come by file has not failed, so the others are no quorum.
        if waiting := next((reply for reply in opinion.replies if reply.failure == "waiting"), None):
            return Opinion(self.name, error=waiting.error)
        return replace(opinion, model=self.name)

    async def _member(self, dispatcher: Dispatcher, inquiry: Inquiry[Label], model: str, sample: int) -> Opinion:
        asking, name = self._asking(dispatcher, inquiry, model, sample), model
        name += f"#{sample}" if self._samples > 1 else ""
        try:
            answers = await asking.answers()
        except NoVerdict as failure:
            opinion = Opinion(name, error=message_of(failure))
        else:
            assert answers is not None
            opinion = Opinion(name, answers, flags=list(asking.flags(answers)))
        return replace(opinion, replies=asking.replies, adaptations=dispatcher.adaptations(model))


def combine(opinions: Sequence[Opinion], form: Form) -> Opinion:
    """Each question merges its own answers. More than half of the members must answer."""
    members = sorted(opinions, key=lambda member: member.model)
    voters = [member for member in members if not member.error]
    replies = [reply for member in members for reply in member.replies]
    adaptations = sorted({note for member in members for note in member.adaptations})
    panel = Opinion("", members=members, replies=replies, adaptations=adaptations)
    if 2 * len(voters) <= len(members):
        error = _(
            "no quorum: {count} of {other_count} members answered ({errors})",
            count=len(voters),
            other_count=len(members),
            errors=joined("; ", dict.fromkeys(member.error for member in members if member.error)),
        )
        return replace(panel, error=error)
    answers = {each.key: each.merge([voter.answers[each.key] for voter in voters]) for each in form.questions}
    flags = list({(flag.kind, flag.detail): flag for voter in voters for flag in voter.flags}.values())
    flags += [Flag(kind="split_panel", detail=detail) for detail in _splits(members, form)]
    return replace(panel, answers=answers, flags=flags)


def _splits(members: Sequence[Opinion], form: Form) -> Iterator[str]:
    votes = defaultdict(set)
    for question, voter in product(form.questions, (member for member in members if not member.error)):
        for name, vote in question.votes(voter.answers[question.key]).items():
            votes[name].add(vote)
    if disputed := [name for name, each in votes.items() if len(each) > 1]:
        yield _("the members disagree on {names}", names=listed(disputed))
    if silent := [member.model for member in members if member.error]:
        yield _("no verdict from {names}", names=listed(silent))
