"""Named judges: from judge.toml to a judge's options, and from its definition to its part of the prompt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.errors import InputError, listed
from judge.llm import ModelOptions
from judge.scoring.questions.question import prompt, templates
from judge.scoring.questions.sections import Section
from judge.workspace import Case, JudgeDefinition, ScoredExample, Workspace, read_definition


def judge_options(
    workspace: Workspace, options: ModelOptions, name: str | None = None, instructions: Path | None = None
) -> ModelOptions:
    """`options` for the judge that `--judge` or `--instructions` asks for. A flag wins over judge.toml."""
    if name is None:
        return replace(options, definition=read_definition(None, instructions)) if instructions else options
    known = workspace.settings.judges
    if name not in known:
        raise InputError(
            f"--judge {name}: judge.toml has no [judges.{name}] (it has: {listed(known)}). Add one, or use --model."
        )
    named = known[name]
    own, guidelines, examples = (
        workspace.root / path if path else None for path in (named.instructions, named.guidelines, named.examples)
    )
    for path in filter(None, (own, guidelines, examples)):
        if any(path.resolve().is_relative_to((workspace.root / open_).resolve()) for open_ in ("tasks", "runs")):
            raise InputError(f"{path} lies where a tested product may read or write; move it to calibration/.")
    definition = read_definition(name, instructions or own, guidelines, examples)
    options = replace(options, models=options.models or named.models, samples=options.samples or named.samples)
    if not options.with_defaults(workspace.settings).models:
        raise InputError(f"--judge {name} has no model; list `models` under [judges.{name}], or give --model.")
    return replace(options, definition=definition)


class Instructions:
    """A judge's system message for each case. A user's own instructions replace only our words on how to judge."""

    def __init__(self, definition: JudgeDefinition) -> None:
        self._definition = definition
        self._written: dict[tuple[str, bool], str] = {}

    def of(self, case: Case) -> str:
        rubric, is_exact = case.rubric, case.gold.pass_fail
        if (shape := (rubric.sha256, is_exact)) not in self._written:
            components = rubric.components if rubric.gives_points and not is_exact else {}
            self._written[shape] = (
                templates()
                .get_template("system.md")
                .render(
                    guidance=self._definition.instructions or prompt("guidance", short=len(components) < 2),
                    rubric=not is_exact and rubric,
                    components=components,
                    rules={} if is_exact else rubric.asked_rules,
                )
                .strip()
            )
        return self._written[shape] + briefing(self._definition, examples_for(self._definition, case))


def examples_for(definition: JudgeDefinition, case: Case) -> tuple[int, ...]:
    """The numbers of the examples that a cell may be shown: none of its own task, which would give its score away."""
    if not definition.examples:
        return ()
    task, work = _plain(case.prompt), _plain("\n".join(text for _, text in case.work))
    prompts = Counter(_plain(example.prompt) for example in definition.examples)

    def is_own(example: ScoredExample) -> bool:
        same_context = not example.context or (case.context and _plain(case.context) in _plain(example.context))
        same_prompt = _plain(example.prompt) == task and bool(same_context)
        # A prompt that several examples share is a template, and names no task.
        names_task = same_prompt and bool(example.context or (task and prompts[task] == 1))
        same_work = _plain(example.answer) == work and (same_prompt or not example.prompt)
        return example.task_id == case.key.task_id or names_task or same_work

    return tuple(number for number, example in enumerate(definition.examples) if not is_own(example))


def briefing(definition: JudgeDefinition, shown: Sequence[int]) -> str:
    """What follows the rubric in the system message, where providers can cache it."""
    examples = [Section("example", "scored by experts", example_text(definition.examples[n])).fenced() for n in shown]
    if not examples and not definition.guidelines:
        return ""
    return (
        "\n\n"
        + templates().get_template("briefing.md").render(guidelines=definition.guidelines, examples=examples).strip()
    )


def example_text(example: ScoredExample) -> str:
    points = ", ".join(f"{name} {value:g}" for name, value in example.components.items())
    lines = {"Task": example.prompt, "Context": example.context, "Work": example.answer}
    lines |= {"Experts' total": f"{example.score:g}", "Their points": points, "Their comment": example.comment}
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
