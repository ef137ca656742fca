"""Ratings from a judge and a few of people's votes, against the ratings from all of people's votes.

    python benchmarks/pairs.py ../shared/data/arena/votes.csv --judge gpt4 --judge gpt35 --votes 100 300 1000 --speed

The file has task_id, model_a, model_b, `human`, and a column for each judge. Each draw hides all but some random
votes of people. The baselines are people alone, with the ridge that suits each draw best, which flatters them;
the judge alone; and prediction-powered Bradley-Terry with its power tuned (Angelopoulos et al. 2023, PPI++).
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.special import expit

from judge.stats import Battles, elo_ratings, predict_votes

ELO = 400 / np.log(10)
OUTCOMES = {"a": 1.0, "model_a": 1.0, "b": 0.0, "model_b": 0.0}
RIDGES = (0.25, 1, 2, 4, 8)


def logistic_fit(design, targets, weights, ridge):
    """Ratings that solve `design.T @ (targets - weights * chance) = ridge * strengths`, apart from our own code."""
    strengths = np.zeros(design.shape[1])
    for _ in range(12):
        chance = expit(design @ strengths)
        information = design.T @ (design * (weights * chance * (1 - chance))[:, None]) + ridge * np.eye(len(strengths))
        strengths += np.linalg.solve(information, design.T @ (targets - weights * chance) - ridge * strengths)
    return 1000 + ELO * (strengths - strengths.mean())


def baselines(design, judge, people, drawn, truth):
    """Each baseline's mean error, under its best ridge."""
    own, votes, share = design[drawn], people[drawn], len(drawn) / len(judge)
    power = np.clip(np.cov(votes, judge[drawn])[0, 1] / np.var(judge), 0, 1)
    # The judge's loss on all the battles, less its loss on the drawn ones, plus people's loss on those.
    pairs, first, back = np.unique(design @ 2.0 ** np.arange(design.shape[1]), return_index=True, return_inverse=True)
    stacked = np.vstack([own, design[first]])
    targets = np.concatenate([votes - power * judge[drawn], power * share * np.bincount(back, judge, len(pairs))])
    weights = np.concatenate([np.full(len(drawn), 1 - power), power * share * np.bincount(back)])
    return [
        min(np.abs(logistic_fit(*given, ridge) - truth).mean() for ridge in RIDGES)
        for given in ((own, votes, 1.0), (stacked, targets, weights))
    ]


def ours(battles, judge, people, drawn):
    """As `judge pairwise` calls them for a judge that saw one order, and no texts."""
    known = np.full(len(people), np.nan)
    known[drawn] = people[drawn]
    predicted = predict_votes(battles, judge, known, np.ones((len(judge), 1)), np.zeros(len(judge), bool))
    return elo_ratings(battles, predicted.outcomes, predicted.covariance)


def accuracy(rows, judges, sizes, draws):
    names, codes = np.unique([[row["model_a"], row["model_b"]] for row in rows], return_inverse=True)
    codes, tasks = codes.reshape(-1, 2), np.unique([row["task_id"] for row in rows], return_inverse=True)[1]
    battles = Battles(codes[:, 0], codes[:, 1], tasks, len(names))
    design, people = battles.design.toarray(), np.array([OUTCOMES.get(row["human"], 0.5) for row in rows])
    truth = logistic_fit(design, people, 1.0, 1e-6)
    print(f"{len(rows)} battles, {len(names)} systems, {draws} draws. Mean error of a rating, in Elo.\n")
    print("| judge | votes | ours | people alone | judge alone | PPI++ | intervals hold | width | clear gaps | wrong |")
    print("|---" * 10 + "|")
    for name in judges:
        judge = np.array([OUTCOMES.get(row[name], 0.5) for row in rows])
        alone = np.abs(logistic_fit(design, judge, 1.0, 1e-6) - truth).mean()
        for size in sizes:
            random, results = np.random.default_rng(2027), []
            for _ in range(draws):
                drawn = random.choice(len(rows), size, replace=False)
                found = ours(battles, judge, people, drawn)
                value, low, high = np.array([[each.value, each.low, each.high] for each in found.ratings]).T
                clear = [truth[gap.a] > truth[gap.b] for gap in found.gaps if gap.p_value <= 0.05]
                errors = [np.abs(value - truth).mean(), *baselines(design, judge, people, drawn, truth)]
                held = np.mean((low <= truth) & (truth <= high))
                results.append([*errors, held, np.mean(high - low), len(clear), not all(clear)])
            error, by_people, by_ppi, held, width, clear, wrong = np.mean(results, axis=0)
            print(
                f"| {name} | {size} | {error:.1f} | {by_people:.1f} | {alone:.1f} | {by_ppi:.1f} | {held:.1%} "
                f"| {width:.0f} | {clear:.0f} | {wrong:.1%} of draws |"
            )


def speed(rows, judge, repeats=5):
    """The CPU of `judge pairwise` beside that of `judge estimate` on as many rows, each with 300 of people's."""
    drawn = [rows[at] for at in np.random.default_rng(0).choice(len(rows), 300, replace=False)]
    with tempfile.TemporaryDirectory() as folder:

        def run(*words):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run([sys.executable, "-m", "judge", *words], cwd=folder, check=True, capture_output=True)
            return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

        for role, column, chosen in (("judge", judge, rows), ("expert", "human", drawn)):
            Path(folder, "votes.jsonl").write_text("\n".join(map(json.dumps, chosen)))
            scores = (
                {"task_id": row["task_id"], "system": row["model_a"], "score": 100 * OUTCOMES.get(row[column], 0.5)}
                for row in chosen
            )
            Path(folder, "scores.jsonl").write_text("\n".join(map(json.dumps, scores)))
            who = "--as", role, "--rater", column
            run("import", "votes", "votes.jsonl", "--run", "votes", "--map", f"winner={column}", *who)
            run("import", "scores", "scores.jsonl", "--run", "scores", "--scale", "0:100", *who)
        times = [(run("pairwise", "votes"), run("estimate", "scores")) for _ in range(repeats)]
    pairwise, estimate = np.median(times, axis=0)
    print(f"\nCPU: pairwise {pairwise:.2f} s, estimate {estimate:.2f} s, ratio {pairwise / estimate:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--judge", action="append", required=True)
    parser.add_argument("--votes", type=int, nargs="*", default=[300])
    parser.add_argument("--draws", type=int, default=300)
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_args()
    with given.file.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    accuracy(rows, given.judge, given.votes, given.draws)
    if given.speed:
        speed(rows, given.judge[0])


if __name__ == "__main__":
    main()
