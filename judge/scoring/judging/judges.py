"""The LLM judge: cases in, proposals out."""

from collections.abc import Callable, Iterable, Iterator

from judge.checks import Inspection
from judge.llm import ModelOptions, Plan, Usage
from judge.messages import _
from judge.scoring.cases import PreparedCase
from judge.scoring.deciding import decide
from judge.scoring.judging.definitions import Instructions
from judge.scoring.judging.panels import Inquiry, Opinion, Panel
from judge.scoring.verdicts import Inspected, judged
from judge.workspace import Flag, JudgeInfo, Proposal, Rubric, Verdict, Workspace

WIDE_SPREAD = 20


class LlmJudge:
    reads = True

    def __init__(self, options: ModelOptions, workspace: Workspace) -> None:
        self._panel = Panel(options, workspace)
        self._instructions = Instructions(self._panel.definition)
        self.name, self.at_once = self._panel.name, self._panel.at_once

    def info(self, rubrics: Iterable[Rubric]) -> JudgeInfo:
        return self._panel.info(rubrics)

    def judge(self, cells: Iterable[Inspected], take: Callable[[Verdict], None]) -> Usage:
        def inquiries() -> Iterator[Inquiry[Inspected]]:
            for cell in cells:
                if cell.prepared:
                    yield self._inquiry(cell, cell.prepared)
                else:
                    take(judged(cell, wants_model=True))

        def on_done(cell: Inspected, opinion: Opinion) -> None:
            assert cell.prepared
            proposal = _proposal(opinion, cell.prepared)
            proposal.flags += cell.prepared.flags
            proposal.prompt_sha256 = self._panel.prompt_sha256
            take(judged(cell, proposal))

        return self._panel.ask(inquiries(), on_done)

    def plan(self, cells: Iterable[Inspected]) -> Plan:
        return self._panel.plan(self._inquiry(cell, cell.prepared) for cell in cells if cell.prepared)

    def _inquiry(self, cell: Inspected, prepared: PreparedCase) -> Inquiry[Inspected]:
        return Inquiry(cell, self._instructions.of(prepared.case), prepared.form)


def _proposal(opinion: Opinion, prepared: PreparedCase) -> Proposal:
    fields = opinion.spent()
    for question in () if opinion.error else prepared.form.questions:
        fields |= question.proposed(opinion.answers[question.key])
    proposal = Proposal(
        model=opinion.model,
        error=opinion.error,
        flags=list(opinion.flags),
        members=[_proposal(member, prepared) for member in opinion.members],
        adaptations=list(opinion.adaptations),
        **fields,
    )
    if {each.stated for each in proposal.facts.values()} == {"right"} and (
        proposal.off_topic or proposal.refusal == "generic"
    ):
        detail = _("the judge calls the work off topic or a refusal, yet finds every gold fact right in it")
        proposal.flags.append(Flag(kind="conflict", detail=detail))
    if not proposal.error and (scores := list(_own_scores(proposal.members, prepared))):
        proposal.spread = round(max(scores) - min(scores), 4)
        if proposal.spread >= WIDE_SPREAD:
            detail = _("the members' scores lie {spread:g} points apart", spread=proposal.spread)
            proposal.flags.append(Flag(kind="split_panel", detail=detail))
    return proposal


def _own_scores(members: Iterable[Proposal], prepared: PreparedCase) -> Iterator[float]:
    """The raw score that each member would have given alone."""
    case = prepared.case
    for member in members:
        alone = decide(case.gold, case.rubric, Inspection(findings=case.findings), member)
        if alone.raw_score is not None:
            yield alone.raw_score
