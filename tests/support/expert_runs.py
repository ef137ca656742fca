"""Stored runs and files of scores for the tests of the experts' commands."""

import csv

import numpy as np

from judge.experts import import_scores
from judge.scoring.rules.points import raw_score
from judge.scoring.rules.totals import ZERO_RULES, final_score
from judge.workspace import Workspace
from judge.workspace.formats.results import JudgeInfo, RunInfo, Verdict
from judge.workspace.storage import Store


class Bench:
    """A workspace whose runs are put straight into the store."""

    def __init__(self, root):
        self.root, self.workspace = root, Workspace(root)
        self.store, self.rubric = Store(self.workspace.database), self.workspace.rubric()

    def verdict(self, run, task_id, share, rules=(), proved=(), **fields):
        """A verdict with `share` of every component."""
        points = {name: part.high * share for name, part in self.rubric.components.items()}
        rules, raw = [*proved, *rules], raw_score(points, self.rubric)
        made = {
            "status": "zero" if set(rules) & set(ZERO_RULES) else "scored",
            "components": points,
            "raw_score": raw,
            "final_score": final_score(raw, rules, self.rubric),
            "rubric_sha256": self.rubric.sha256,
            "prompt_sha256": "prompt",
            "output_sha256": "output",
            "module": "word" if task_id.startswith("D") else "rag",
        }
        return Verdict(run=run, system=run, task_id=task_id, rules=rules, proved_rules=list(proved), **made | fields)

    def save(self, verdicts, judge="model", sha256="a" * 64):
        info = RunInfo(name=verdicts[0].run, rubric=self.rubric, criteria=list(self.rubric.components))
        self.store.save_scoring(info, JudgeInfo(name=judge, sha256=sha256, kind="llm"), verdicts)

    def lenient_run(self, run, size=120, seed=0, zeros=0, extra=(), sha256="a" * 64, **fields):
        """Store a run that the judge overrates by about 15 points, and give the experts' true totals."""
        random = np.random.default_rng(seed)
        truth = {f"R{number:03}": round(random.uniform(20, 80)) for number in range(size)}
        shares = {task: float(np.clip(total + random.normal(15, 4), 0, 100)) / 100 for task, total in truth.items()}
        verdicts = [self.verdict(run, task, share, **fields) for task, share in shares.items()]
        verdicts += [self.verdict(run, f"D{number:03}", 0, proved=["missing_file"]) for number in range(zeros)]
        self.save([*verdicts, *extra], sha256=sha256)
        return truth

    def file(self, rows, name="scores.csv"):
        path = self.root / name
        if isinstance(rows, str):
            path.write_text(rows, encoding="utf-8")
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        return path

    def load(self, rows, run="demo", role="expert", name="scores.csv", **options):
        return import_scores(self.workspace, self.file(rows, name), run, role, **options)

    def totals(self, scores, run="demo", rater="anna", **options):
        return self.load([["task_id", "score"], *scores.items()], run, rater=rater, **options)

    def finals(self, run="demo"):
        return {(score.task_id, score.rater): score.final_score for score in self.store.expert_scores(run)}
