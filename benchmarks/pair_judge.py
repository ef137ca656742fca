"""The prompt for pairs on LLMBar, through call files, beside the judges that its authors recorded.

    python benchmarks/pair_judge.py calls ../shared/data/llmbar/pairs.jsonl FOLDER
    python benchmarks/pair_judge.py score ../shared/data/llmbar/pairs.jsonl REPLIES.jsonl...

`calls` writes two files of batch calls, with one order of each pair in each, so that whoever answers one file never
sees both. It reads no label. `score` takes the batch output and counts the votes that `judge pairwise` stores.
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from judge.importing import import_answers
from judge.llm import CallFiles, ModelOptions
from judge.scoring import PairsToJudge
from judge.stats import share_interval
from judge.workspace import Store, Workspace

MODEL, RUN = "openai/model", "llmbar"


def judged(pairs, folder, calls_out=None, replies=()):
    """The systems are named `a` and `b`, as the file names the answers."""
    workspace, files = Workspace(folder), CallFiles(calls_out, replies)
    rows = [
        {"task_id": pair["task_id"], "system": side, "prompt": pair["prompt"], "answer": pair[f"answer_{side}"]}
        for pair in pairs
        for side in "ab"
    ]
    import_answers(workspace, rows, RUN)
    done = PairsToJudge(workspace, [RUN], ModelOptions((MODEL,), files=files)).judge()
    print(f"Read in both orders: {done.read}. Decided by code: {done.by_code}. Calls open: {files.finish().to_ask}.")
    return Store(workspace.database)


def write_calls(pairs, out):
    with tempfile.TemporaryDirectory() as folder:
        judged(pairs, folder, path := Path(folder, "calls.jsonl"))
        lines = path.read_text("utf-8").split("\n")[:-1]
    # The two orders of a pair have the same lines of text.
    by_pair = defaultdict(list)
    for line in lines:
        text = json.loads(line)["body"]["messages"][-1]["content"].replace(": B: ", ": A: ")
        by_pair[tuple(sorted(text.split("\n")))].append(line)
    halves, dice = ([], []), random.Random(0)
    for orders in by_pair.values():
        for half, line in zip(halves, dice.sample(orders, len(orders)), strict=True):
            half.append(line)
    out.mkdir(parents=True, exist_ok=True)
    for number, half in enumerate(halves, 1):
        (out / f"calls-{number}.jsonl").write_text("".join(f"{line}\n" for line in sorted(half)), "utf-8")
    print(f"Wrote two files of {len(by_pair)} calls to {out}.")


def score(pairs, replies):
    with tempfile.TemporaryDirectory() as folder:
        sql = "SELECT task_id, CASE winner WHEN 'a' THEN system_a WHEN 'b' THEN system_b ELSE 'tie' END FROM votes"
        ours = defaultdict(list)
        for task_id, winner in judged(pairs, folder, replies=replies).query(f"{sql} ORDER BY system_a"):
            ours[task_id].append(winner)
    # Code gives one vote for both orders. A pair with no vote counts as wrong.
    judges = {"the replies": [(ours[pair["task_id"]] * 2 + ["none"] * 2)[:2] for pair in pairs]}
    judges |= {f"{name}, recorded": [pair["recorded"][name] for pair in pairs] for name in pairs[0]["recorded"]}
    truth, parts = np.array([[pair["human"], pair["task_id"].split("-")[0]] for pair in pairs]).T
    names = list(dict.fromkeys(parts))
    print(
        f"\n| judge | right, one order | {' | '.join(names)} | right in both orders [95%] | flips | picks the first |"
    )
    print("|---" * (5 + len(names)) + "|")
    for name, votes in judges.items():
        votes = np.array(votes)
        right, decided = votes == truth[:, None], np.isin(votes, ["a", "b"])
        both = share_interval(right.all(axis=1).sum(), len(pairs))
        by_part = " | ".join(f"{right[parts == part].mean():.1%}" for part in names)
        print(
            f"| {name} | {right.mean():.1%} | {by_part} | {both.value:.1%} [{both.low:.1%}, {both.high:.1%}] "
            f"| {np.mean(votes[:, 0] != votes[:, 1]):.1%} | {(votes == ['a', 'b'])[decided].mean():.1%} |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["calls", "score"])
    parser.add_argument("pairs", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="The folder for the calls, or the files of replies.")
    given = parser.parse_args()
    pairs = [json.loads(line) for line in given.pairs.read_text("utf-8").split("\n") if line]
    if given.step == "calls":
        write_calls(pairs, given.paths[0])
    else:
        score(pairs, given.paths)


if __name__ == "__main__":
    main()
