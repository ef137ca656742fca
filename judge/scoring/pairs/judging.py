"""Judge pairs of cells: by code where it can tell, else by a model in both orders."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from judge.checks import Progress
from judge.llm import ModelOptions, Plan, Usage
from judge.messages import _
from judge.scoring.flow import Flow
from judge.scoring.judging.panels import Inquiry, Opinion, Panel
from judge.scoring.pairs.choosing import CellPair, choose_pairs
from judge.scoring.pairs.preference import SYSTEM, WORDING, material_of, pair_form, pair_instructions
from judge.scoring.pipeline import _quiet, score_run
from judge.scoring.results import ScoreOptions
from judge.scoring.verdicts import Inspected
from judge.workspace import (
    Case,
    CellKey,
    PairSide,
    Store,
    Verdict,
    Vote,
    VoteKind,
    Winner,
    Workspace,
    digest,
    open_source,
    write_votes,
)


@dataclass(frozen=True)
class JudgedPairs:
    """`judge` is `name@hash`. The `failed` pairs can be asked again; `warnings` say why any pair has no vote."""

    judge: str
    read: int
    by_code: int
    failed: int
    warnings: list[str]
    usage: Usage


def plan_pairs(
    workspace: Workspace,
    runs: Sequence[str],
    options: ModelOptions,
    progress: Progress = _quiet,
    *,
    baseline: str | None = None,
    most: int | None = None,
) -> Plan:
    """The calls, tokens and cost that `judge_pairs` would take. Nothing is sent or stored."""
    pairs = _PairsToJudge(workspace, runs, options, progress, baseline, most, store=False)
    return pairs.panel.plan(pairs.inquiries())


def judge_pairs(
    workspace: Workspace,
    runs: Sequence[str],
    options: ModelOptions,
    progress: Progress = _quiet,
    *,
    baseline: str | None = None,
    most: int | None = None,
) -> JudgedPairs:
    """Judge all pairs, those with the `baseline`, or at `most` so many. Only both orders together give a vote."""
    pairs = _PairsToJudge(workspace, runs, options, progress, baseline, most, store=True)
    opinions: dict[CellPair, Opinion] = {}

    def take(order: CellPair, opinion: Opinion) -> None:
        opinions[order] = Opinion(opinion.model, opinion.answers, opinion.error)
        progress("Comparing", len(opinions), 2 * len(pairs.open))

    usage = pairs.panel.ask(pairs.inquiries(), take)
    votes, failed = list[Vote](), Counter[str]()
    for a, b in pairs.open:
        if error := opinions[a, b].error or opinions[b, a].error:
            failed[error] += 1
        else:
            votes += [pairs.vote(order, *opinions[order].answers["winner"]) for order in ((a, b), (b, a))]
    read = len(pairs.open) - failed.total()
    # Where the model got through only some of its pairs, all of code's would outweigh them.
    by_code = pairs.by_code[: round(len(pairs.by_code) * read / len(pairs.open))] if failed else pairs.by_code
    with Store(workspace.database).writing() as connection:
        write_votes(connection, [*votes, *by_code])
    lacking = (pairs.left_out + failed).items()
    warnings: list[str] = [_("Pairs with no vote: {count} ({why}).", count=count, why=why) for why, count in lacking]
    return JudgedPairs(f"{pairs.panel.name}@{pairs.sha256[:8]}", read, len(by_code), failed.total(), warnings, usage)


class _PairsToJudge:
    """The chosen pairs: decided `by_code`, `open` for the model, or `left_out`. The checks score each run first."""

    def __init__(
        self,
        workspace: Workspace,
        runs: Sequence[str],
        options: ModelOptions,
        progress: Progress,
        baseline: str | None,
        most: int | None,
        *,
        store: bool,
    ) -> None:
        self.panel = Panel(options, workspace)
        sources = {source.name: source for source in (open_source(workspace, run) for run in runs)}
        scorings = [score_run(workspace, run, ScoreOptions(store=store), progress) for run in runs]
        rubrics = sorted({sha256 for each in scorings for sha256 in each.judge.config["rubrics"].values()})
        self.sha256 = digest([self.panel.info(()).sha256, rubrics, SYSTEM, WORDING])
        self._verdicts = {v.key: v for each in scorings for v in each.verdicts if v.status not in ("missing", "na")}
        chosen = choose_pairs(self._verdicts, baseline, most)
        keys, self._cases = {key for pair in chosen for key in pair}, dict[CellKey, Case]()
        for source in sources.values():
            flow = Flow(workspace, source, True, None, progress, options.see, shows_all=True)
            refs = [ref for ref in source.refs() if ref.key in keys]
            with closing(flow.cells(refs, len(refs))) as cells:
                self._cases |= {cell.info.key: cell.case for cell in cells if isinstance(cell, Inspected) and cell.case}
        self.by_code, self.open, self.left_out = list[Vote](), list[CellPair](), Counter[str]()
        for pair in chosen:
            self._sort(pair)

    def inquiries(self) -> Iterator[Inquiry[CellPair]]:
        instructions: dict[str, str] = {}
        for pair in self.open:
            rubric = self._cases[pair[0]].rubric
            if rubric.sha256 not in instructions:
                instructions[rubric.sha256] = pair_instructions(self.panel.definition, rubric)
            for a, b in (pair, pair[::-1]):
                yield Inquiry((a, b), instructions[rubric.sha256], pair_form(self._cases[a], self._cases[b]))

    def vote(self, order: CellPair, winner: Winner, reason: str, kind: VoteKind = "read") -> Vote:
        a, b = (
            PairSide(v.key, v.gold_sha256, v.output_sha256, v.length) for v in map(self._verdicts.__getitem__, order)
        )
        return Vote(a, b, winner, "judge", self.panel.name, reason, kind=kind, judge_sha256=self.sha256)

    def _sort(self, pair: CellPair) -> None:
        verdicts, (a, b) = [self._verdicts[key] for key in pair], map(self._cases.get, pair)
        zeros = [each for each in verdicts if _is_proved_zero(each)]
        if unread := [each for each in verdicts if each not in zeros and each.key not in self._cases]:
            self.left_out[unread[0].said or _("a work cannot be shown to the judge")] += 1
        elif a and b and a.key.run != b.key.run and a.prompt.split() != b.prompt.split():
            self.left_out[_("the two runs have different prompts under one task ID")] += 1
        elif zeros or not a or not b:
            winner: Winner = "tie" if len(zeros) > 1 else "b" if zeros[0] is verdicts[0] else "a"
            self.by_code.append(self.vote(pair, winner, zeros[0].reason or "", "zero"))
        elif _contents(a) == _contents(b):
            self.by_code.append(self.vote(pair, "tie", "", "identical"))
        else:
            self.open.append(pair)


def _is_proved_zero(verdict: Verdict) -> bool:
    return verdict.final_score == 0 and not verdict.provisional and not verdict.unread


def _contents(case: Case) -> list[object]:
    return [*((each.kind, each.text.strip()) for each in material_of(case)), *(image.jpeg for image in case.images)]
