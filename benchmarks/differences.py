"""The published difference between two runs, when experts score a few answers of each.

    python benchmarks/differences.py ../shared/data/answers/evouna_nq.jsonl

FILE is a table of several systems' answers, with people's `human` verdict on each. Every pair of its systems becomes
two runs in a workspace of their own, scored by checks. The truth is the difference of people's means.
"""

import argparse
import csv
import json
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from ranking import PartlyRated

import judge
from judge.analysis import compare, estimate, load_scores
from judge.workspace import Workspace


def rated(root, rows, systems):
    for system in systems:
        own = [row for row in rows if row["system"] == system]
        judge.score([{k: v for k, v in row.items() if k != "human"} for row in own], name=system, workspace=root)
        with (root / "verdicts.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("task_id", "score"), *((row["task_id"], row["human"]) for row in own)])
        judge.import_scores(root / "verdicts.csv", system, workspace=root, rater="people")
    return PartlyRated(Workspace(root).database)


def measure(store, systems, labels, draws):
    """For each way to sample, a row for each draw: the squared error, the width, and whether the interval holds."""
    a, b = load_scores(store, systems).by_run.values()
    truth, random, found = a.score.mean() - b.score.mean(), np.random.default_rng(0), defaultdict(list)
    found["the judge alone"].append(((np.nanmean(a.judged) - np.nanmean(b.judged) - truth) ** 2, np.nan, np.nan))
    frames = {"apart": np.ones(len(a), bool), "paired": a.twin != b.twin}
    for way, frame in frames.items():
        for _ in range(draws):
            first, second = (np.isin(a.position, random.choice(a.position[frame], labels, replace=False)) for _ in "ab")
            drawn = dict(zip(systems, (first, first if way == "paired" else second), strict=True))
            store.draw(drawn, dict.fromkeys(systems, frame))
            lead = compare(*map(estimate, load_scores(store, systems).by_run.values()))
            found[way].append(((lead.value - truth) ** 2, lead.width, lead.low <= truth <= lead.high))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--labels", type=int, default=20, help="For each run.")
    parser.add_argument("--draws", type=int, default=100, help="For each pair of systems.")
    options = parser.parse_args()
    rows, results = [json.loads(line) for line in options.file.read_text("utf-8").splitlines()], defaultdict(list)
    for pair in combinations(sorted({row["system"] for row in rows}), 2):
        with tempfile.TemporaryDirectory() as root:
            for way, draws in measure(rated(Path(root), rows, pair), pair, options.labels, options.draws).items():
                results[way].append(np.mean(draws, axis=0))
    print("sample | RMS error | that of the worst pair | width | coverage | that of the worst pair")
    for way, pairs in results.items():
        squares, widths, held = np.transpose(pairs)
        errors = f"{squares.mean() ** 0.5:.2f} | {squares.max() ** 0.5:.2f}"
        print(f"{way} | {errors} | {widths.mean():.1f} | {held.mean():.1%} | {held.min():.1%}")


if __name__ == "__main__":
    main()
