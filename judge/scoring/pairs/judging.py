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


class PairsToJudge:
    """All pairs, those with the `baseline`, or at `most` so many: each decided by code, open, or left out.

    The checks score each run first. Without `store`, as for a plan, their verdicts are not kept.
    """

    def __init__(
        self,
        workspace: Workspace,
        runs: Sequence[str],
        options: ModelOptions,
        progress: Progress = _quiet,
        *,
        baseline: str | None = None,
        most: int | None = None,
        store: bool = True,
    ) -> None:
        self._panel, self._store, self._progress = Panel(options, workspace), Store(workspace.database), progress
        sources = {source.name: source for source in (open_source(workspace, run) for run in runs)}
        scorings = [score_run(workspace, run, ScoreOptions(store=store), progress) for run in runs]
        rubrics = sorted({sha256 for each in scorings for sha256 in each.judge.config["rubrics"].values()})
        self._sha256 = digest([self._panel.info(()).sha256, rubrics, SYSTEM, WORDING])
        self._verdicts = {v.key: v for each in scorings for v in each.verdicts if v.status not in ("missing", "na")}
        chosen = choose_pairs(self._verdicts, baseline, most)
        keys, self._cases = {key for pair in chosen for key in pair}, dict[CellKey, Case]()
        for source in sources.values():
            flow = Flow(workspace, source, True, None, progress, options.see, shows_all=True)
            refs = [ref for ref in source.refs() if ref.key in keys]
            with closing(flow.cells(refs, len(refs))) as cells:
                self._cases |= {cell.info.key: cell.case for cell in cells if isinstance(cell, Inspected) and cell.case}
        self._by_code, self._open, self._left_out = list[Vote](), list[CellPair](), Counter[str]()
        for pair in chosen:
            self._sort(pair)

    def plan(self) -> Plan:
        """The calls, tokens and cost that `judge` would take. Nothing is sent."""
        return self._panel.plan(self._inquiries())

    def judge(self) -> JudgedPairs:
        """Ask the model, and store the votes. Only both orders together give a vote."""
        opinions: dict[CellPair, Opinion] = {}

        def take(order: CellPair, opinion: Opinion) -> None:
            opinions[order] = Opinion(opinion.model, opinion.answers, opinion.error)
            self._progress("Comparing", len(opinions), 2 * len(self._open))

        usage = self._panel.ask(self._inquiries(), take)
        votes, failed = list[Vote](), Counter[str]()
        for a, b in self._open:
            if error := opinions[a, b].error or opinions[b, a].error:
                failed[error] += 1
            else:
                votes += [self._vote(order, *opinions[order].answers["winner"]) for order in ((a, b), (b, a))]
        read = len(self._open) - failed.total()
        # Where the model got through only some of its pairs, all of code's would outweigh them.
        by_code = self._by_code[: round(len(self._by_code) * read / len(self._open))] if failed else self._by_code
        write_votes(self._store, [*votes, *by_code])
        lacking = (self._left_out + failed).items()
        warnings: list[str] = [
            _("Pairs with no vote: {count} ({why}).", count=count, why=why) for why, count in lacking
        ]
        return JudgedPairs(
            f"{self._panel.name}@{self._sha256[:8]}", read, len(by_code), failed.total(), warnings, usage
        )

    def _inquiries(self) -> Iterator[Inquiry[CellPair]]:
        instructions: dict[str, str] = {}
        for pair in self._open:
            rubric = self._cases[pair[0]].rubric
            if rubric.sha256 not in instructions:
                instructions[rubric.sha256] = pair_instructions(self._panel.definition, rubric)
            for a, b in (pair, pair[::-1]):
                yield Inquiry((a, b), instructions[rubric.sha256], pair_form(self._cases[a], self._cases[b]))

    def _vote(self, order: CellPair, winner: Winner, reason: str, kind: VoteKind = "read") -> Vote:
        a, b = (
            PairSide(v.key, v.gold_sha256, v.output_sha256, v.length) for v in map(self._verdicts.__getitem__, order)
        )
        return Vote(a, b, winner, "judge", self._panel.name, reason, kind=kind, judge_sha256=self._sha256)

    def _sort(self, pair: CellPair) -> None:
        verdicts, (a, b) = [self._verdicts[key] for key in pair], map(self._cases.get, pair)
        zeros = [each for each in verdicts if _is_proved_zero(each)]
        if unread := [each for each in verdicts if each not in zeros and each.key not in self._cases]:
            self._left_out[unread[0].said or _("a work cannot be shown to the judge")] += 1
        elif a and b and a.key.run != b.key.run and a.prompt.split() != b.prompt.split():
            self._left_out[_("the two runs have different prompts under one task ID")] += 1
        elif zeros or not a or not b:
            winner: Winner = "tie" if len(zeros) > 1 else "b" if zeros[0] is verdicts[0] else "a"
            self._by_code.append(self._vote(pair, winner, zeros[0].reason or "", "zero"))
        elif _contents(a) == _contents(b):
            self._by_code.append(self._vote(pair, "tie", "", "identical"))
        else:
            self._open.append(pair)


def _is_proved_zero(verdict: Verdict) -> bool:
    return verdict.final_score == 0 and not verdict.provisional and not verdict.unread


def _contents(case: Case) -> list[object]:
    return [*((each.kind, each.text.strip()) for each in material_of(case)), *(image.jpeg for image in case.images)]
