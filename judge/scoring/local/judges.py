"""The local judge: the checks' verdict, with facts and references in words read by an entailment model."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from statistics import fmean

from judge.errors import InputError
from judge.llm import ModelOptions, Usage
from judge.messages import _
from judge.scoring.local.entailment import EntailmentModel, TextPair
from judge.scoring.local.readings import LEAST_TO_OVERTURN, ROOM, WEIGHTS, OpenFinding, open_findings
from judge.scoring.verdicts import Inspected, judged
from judge.text import without_comments, without_reasoning
from judge.workspace import JudgeInfo, Rubric, Verdict, Workspace, digest

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


class LocalJudge:
    reads = True
    at_once: float = 128  # enough cells to batch their pairs by length

    def __init__(self, options: ModelOptions, workspace: Workspace) -> None:
        if len(options.models) > 1 or options.files or options.batch or options.see or options.definition:
            raise InputError(_("--model local takes no other model, instructions, --batch, --see or --calls-out."))
        self._name = options.models[0]
        source = self._name.partition("/")[2] or DEFAULT_MODEL
        self._model = EntailmentModel(source, workspace.cache_dir / "entailment.sqlite")

    def info(self, rubrics: Iterable[Rubric]) -> JudgeInfo:
        hashes = {rubric.name: rubric.sha256 for rubric in rubrics}
        fit = [WEIGHTS, LEAST_TO_OVERTURN, ROOM]
        config = {"models": [self._name], "weights": self._model.version, "fit": fit, "rubrics": hashes}
        return JudgeInfo(name=self._name, sha256=digest(config), kind="llm", config=config)

    def judge(self, cells: Iterable[Inspected], take: Callable[[Verdict], None]) -> Usage:
        waiting: list[tuple[Inspected, list[OpenFinding]]] = []

        def read_waiting() -> None:
            entails = self._model.entails([pair for _cell, asked in waiting for each in asked for pair in each.pairs])
            for cell, asked in waiting:
                take(_verdict(cell, asked, entails))
            waiting.clear()

        for cell in cells:
            if asked := _open(cell):
                waiting.append((cell, asked))
            else:
                take(_verdict(cell, [], {}))
            if len(waiting) >= self.at_once:
                read_waiting()
        read_waiting()
        return Usage(calls=self._model.computed, cached=self._model.cached)


def _open(cell: Inspected) -> list[OpenFinding]:
    """The model reads only a reply. In files, code's guess stands."""
    case = cell.case
    if not case or case.gold.required_files or not cell.work or cell.delivered:
        return []
    answer = without_comments(without_reasoning(cell.work[-1].text))
    return list(open_findings(case.gold, cell.inspection.findings, case.prompt, answer))


def _verdict(cell: Inspected, asked: list[OpenFinding], entails: Mapping[TextPair, float]) -> Verdict:
    findings = list(cell.inspection.findings)
    # For calibration, what code has settled counts as surely entailed or surely not.
    follows = {n: float(each.status == "pass") for n, each in enumerate(findings) if each.overlap is not None}
    for each in asked:
        findings[each.place], follows[each.place] = each.read(entails), each.entailment(entails)
    verdict = judged(replace(cell, inspection=cell.inspection.model_copy(update={"findings": findings})))
    read = {(each.finding.check, each.finding.subject) for each in asked}
    settled = {"correct"} if read else set()  # The rubric's own question is the reference's.
    unread = [each for each in verdict.unread if (each.check, each.subject) not in read and each.check not in settled]
    signals = verdict.signals | ({"entailment": fmean(follows.values())} if follows else {})
    return verdict.model_copy(update={"unread": unread, "signals": signals})
