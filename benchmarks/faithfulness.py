"""How well the rubrics `faithful` and `general` find the inventions that people marked in RAGTruth.

    python benchmarks/faithfulness.py --calls-out DIR                     # faithful.jsonl and general.jsonl
    python benchmarks/faithfulness.py --replies FILE... --calls-out DIR   # the figures, and the next calls of `align`

Replies are OpenAI batch output. `judge align` needs two more rounds once `faithful` is answered: give every file of
replies each time. The sample is one random answer to each of 120 random contexts. `--tuning` takes the other contexts,
and only those may shape a prompt. The data set is not part of the repository.
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import judge
from judge.alignment import align_judge
from judge.importing import import_answers
from judge.llm import CallFiles, ModelOptions
from judge.scoring import ScoreOptions, plan_run, score_run
from judge.workspace import Verdict, Workspace

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "ragtruth" / "answers.jsonl"
CONTEXTS = 120
PASS_LINE = 75
SHOWN = ("task_id", "module", "question", "context", "answer")

Row = dict[str, Any]


def draw(path: Path, tuning: bool) -> list[Row]:
    by_context, seeded = defaultdict(list), random.Random(0)
    for row in map(json.loads, path.read_bytes().splitlines()):
        by_context[row["task_id"]].append(row)
    rows = [seeded.choice(by_context[task]) for task in seeded.sample(sorted(by_context), len(by_context))]
    return rows[CONTEXTS:] if tuning else rows[:CONTEXTS]


def models(files: CallFiles | None) -> ModelOptions:
    """Nothing is sent: the address only names the calls."""
    return ModelOptions(("openai/reader",), "http://127.0.0.1:9/v1", files=files)


def balanced_accuracy(invented: np.ndarray, failed: np.ndarray) -> float:
    return float(failed[invented].mean() + (~failed[~invented]).mean()) / 2


def show_errors(title: str, invented: np.ndarray, failed: np.ndarray) -> None:
    draws = np.random.default_rng(0).integers(len(failed), size=(2000, len(failed)))
    low, high = np.percentile([balanced_accuracy(invented[each], failed[each]) for each in draws], [2.5, 97.5])
    print(
        f"  {title}: balanced accuracy {balanced_accuracy(invented, failed):.1%} [{low:.1%}, {high:.1%}]; "
        f"missed {(invented & ~failed).sum()} of {invented.sum()}, "
        f"wrongly failed {(~invented & failed).sum()} of {(~invented).sum()}"
    )


def report(rubric: str, rows: Sequence[Row], verdicts: dict[str, Verdict]) -> None:
    pairs = [(row, verdicts[row["task_id"]]) for row in rows if verdicts[row["task_id"]].final_score is not None]
    if not pairs:
        return
    print(f"  {len(pairs)} of {len(rows)} answers scored")
    invented = np.array([row["human"] == "fail" for row, _ in pairs])
    show_errors("as scored", invented, np.array([(verdict.final_score or 0) < PASS_LINE for _, verdict in pairs]))
    if rubric == "faithful":
        show_errors("counting unsure claims too", invented, np.array([bool(verdict.claims) for _, verdict in pairs]))
        for title, sure_only in (("a sure claim", True), ("any claim", False)):
            hits = [overlaps(row, span, verdict, sure_only) for row, verdict in pairs for span in row["spans"]]
            print(f"  people's spans that {title} overlaps: {sum(hits)} of {len(hits)}, {fmean(hits):.0%}")


def overlaps(row: Row, span: Row, verdict: Verdict, sure_only: bool) -> bool:
    shift = len(row["answer"]) - len(row["answer"].lstrip())  # The import trims an answer.
    claims = [claim for claim in verdict.claims if claim.sure or not sure_only]
    places = [(each.start, each.end) for each in claims if each.start is not None and each.end is not None]
    return any(start + shift < span["end"] and span["start"] < end + shift for start, end in places)


def align(workspace: Workspace, rows: Sequence[Row], files: CallFiles) -> None:
    table = workspace.root / "people.jsonl"
    scores = ({"task_id": row["task_id"], "score": row["human"], "comment": row["comment"]} for row in rows)
    table.write_text("\n".join(map(json.dumps, scores)), "utf-8")
    judge.import_scores(table, "faithful", workspace=workspace.root, rater="people")
    found = align_judge(workspace, ["faithful"], "taught", models(files), lambda *_: None)
    print(f"\nalign: {files.finish().to_ask} calls to ask")
    print(found.result.model_dump_json(indent=2, exclude={"train", "test"}) if found.result else found.stopped)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--calls-out", type=Path, metavar="DIR")
    parser.add_argument("--replies", type=Path, nargs="+", default=[])
    parser.add_argument("--tuning", action="store_true")
    given = parser.parse_args()
    if not given.data.is_file():
        parser.error(f"{given.data} is not there; name RAGTruth's answers.jsonl with --data")
    rows, is_answered = draw(given.data, given.tuning), {}

    def files(name: str) -> CallFiles:
        return CallFiles(given.calls_out and given.calls_out / f"{name}.jsonl", given.replies)

    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        for rubric in ("general", "faithful"):
            import_answers(workspace, [{key: row[key] for key in SHOWN} for row in rows], rubric, [], rubric)
            plan = plan_run(workspace, rubric, ScoreOptions(models(None)))
            scoring = score_run(workspace, rubric, ScoreOptions(models(calls := files(rubric))))
            to_ask = calls.finish().to_ask
            is_answered[rubric] = not to_ask
            print(f"\n{rubric}: {to_ask} calls to ask; about {plan.input_tokens / len(rows):.0f} tokens in a prompt")
            if spent := [each.proposal.output_tokens for each in scoring.verdicts if each.proposal and not to_ask]:
                print(f"  {fmean(spent):.0f} tokens in a reply")
            report(rubric, rows, {verdict.task_id: verdict for verdict in scoring.verdicts})
        if is_answered["faithful"]:
            align(workspace, rows, files("align"))


if __name__ == "__main__":
    main()
