"""The judges that need no key, on real short answers that people have judged, beside normalised containment.

python benchmarks/answers.py [FOLDER] [--local] [--facts] [--fit] [--speed SET] [--workspace DIR]

FOLDER holds JSONL files whose rows have `question`, `answer`, `gold` and `human` (pass or fail). Questions fall into
two halves by a hash of their text. Rules and weights were chosen on the development half only. Exits with 1 where a
target is missed.
"""

import argparse
import json
import os
import re
import string
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
from scipy import optimize, special, stats

import judge
from judge.scoring.local.judges import DEFAULT_MODEL
from judge.scoring.local.readings import LEAST_TO_OVERTURN, WEIGHTS, log_odds

DATA = Path(__file__).parents[2] / "shared" / "data" / "answers"
MOST_ERRORS = {("evouna_nq", "checks"): 0.12, ("evouna_nq", "local"): 0.08}
LABELS, DRAWS = 100, 2000


def normalised(text):
    """As SQuAD's scorer does it: lower case, with no punctuation and no articles."""
    text = str(text).lower().translate(str.maketrans("", "", string.punctuation))
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", text).split())


def references(row):
    return [each for value in row["gold"]["facts"].values() for each in (value if isinstance(value, list) else [value])]


def contains(row):
    return any(normalised(each) in normalised(row["answer"]) for each in references(row))


def column(rows, value):
    return np.array([value(row) for row in rows])


def held_out(rows):
    return column(rows, lambda row: zlib.crc32(row["question"].lower().encode()) % 2 == 1)


def accepted(rows):
    return column(rows, lambda row: row["human"] == "pass")


def scored(name, rows, judge_name, folder, as_facts=False):
    """Through the product's own way in: a table of answers, scored as a run."""
    table = Path(folder) / f"{name}{'-facts' * as_facts}.jsonl"
    with table.open("w", encoding="utf-8") as file:
        for number, row in enumerate(rows):
            gold = {"gold": row["gold"]} if as_facts else {"reference": references(row)}
            line = {"task_id": str(number), "prompt": row["question"], "answer": row["answer"], **gold}
            print(json.dumps(line), file=file)
    command = [sys.executable, "-m", "judge", "score", table, "--json", "--workspace", folder]
    done = subprocess.run(command + ["--model", "local"] * (judge_name == "local"), stdout=subprocess.PIPE, check=False)
    cells = {cell["task_id"]: cell for cell in json.loads(done.stdout)["cells"]}
    return [cells[str(number)] for number in range(len(rows))]


def errors(rows, cells):
    """A cell with no score is an error, whatever people said."""
    return column(cells, lambda cell: cell["final_score"]) != np.where(accepted(rows), 100, 0)


def saving(rows, cells):
    """How many times as many experts' scores alone would give as narrow an interval, and the interval's coverage."""
    names = sorted({name for cell in cells for name in cell["signals"]})
    features = [[cell["final_score"], *(100 * cell["signals"].get(name, np.nan) for name in names)] for cell in cells]
    truth, random, found = 100.0 * accepted(rows), np.random.default_rng(0), []
    for _ in range(DRAWS):
        expert, drawn = np.full(len(rows), np.nan), random.choice(len(rows), LABELS, replace=False)
        expert[drawn] = truth[drawn]
        ours = judge.estimate(np.array(features, float), expert, scale=(0, 100))
        # Both intervals are for these rows, so the baseline too has the finite population correction.
        alone = 2 * stats.t.ppf(0.975, LABELS - 1) * stats.sem(truth[drawn]) * (1 - LABELS / len(rows)) ** 0.5
        found.append((alone, ours.high - ours.low, ours.low <= truth.mean() <= ours.high))
    alone, width, coverage = np.mean(found, axis=0)
    return (alone / width) ** 2, coverage


def report(name, rows, judged):
    held = held_out(rows)
    print(f"\n{name}: errors on {sum(~held)} development and {sum(held)} held-out answers")
    wrong = column(rows, contains) != accepted(rows)
    print(f"  containment {wrong[~held].mean():6.1%} {wrong[held].mean():6.1%}")
    is_met, baseline = True, wrong[held].mean()
    for judge_name, cells in judged.items():
        wrong, unjudged = errors(rows, cells), sum(cell["final_score"] is None for cell in cells)
        line = f"  {judge_name:11} {wrong[~held].mean():6.1%} {wrong[held].mean():6.1%}  {unjudged} unjudged"
        if sum(held) > 2 * LABELS:
            times, coverage = saving(np.array(rows)[held], np.array(cells)[held])
            line += f"; {LABELS} held-out labels are worth {times:.2f} times as many, coverage {coverage:.1%}"
        is_missed = wrong[held].mean() > MOST_ERRORS.get((name, judge_name), baseline)
        print(line + "  MISSED" * bool(is_missed))
        is_met &= not is_missed
    return is_met


def fit(rows, cells):
    """Logistic regression on the development answers that the model read."""
    used = ~held_out(rows) & column(cells, lambda cell: any("small model" in f["detail"] for f in cell["findings"]))
    signals = [cell["signals"] for cell in np.array(cells)[used]]
    x, y = np.array([[1, each["overlap"], log_odds(each["entailment"])] for each in signals]), accepted(rows)[used]
    best = optimize.minimize(lambda w: -special.log_expit(np.where(y, 1, -1) * (x @ w)).sum(), np.zeros(3)).x
    print(f"\nweights on {len(y)} answers:", dict(zip(WEIGHTS, best.round(2).tolist(), strict=True)))


def speed(name, rows):
    """A whole `judge score` with nothing cached, beside transformers' pipeline on every whole answer and reference."""
    before = os.times()
    with tempfile.TemporaryDirectory() as folder:
        cells = scored(name, rows, "local", folder)
    after = os.times()
    ours = after.children_user + after.children_system - before.children_user - before.children_system

    started = time.process_time()
    from transformers import pipeline

    classify = pipeline("text-classification", DEFAULT_MODEL, dtype="float32", top_k=None, truncation=True)

    def entails(row, reference):
        premise, hypothesis = (f"question: {row['question']} answer: {each}" for each in (row["answer"], reference))
        scores = classify({"text": premise, "text_pair": hypothesis})
        return next(each["score"] for each in scores if each["label"] == "entailment")

    theirs, follows, contained = time.process_time() - started, np.ones(len(rows)), column(rows, contains)
    # Answers that contain a reference pass whatever the model says, so one in ten of them is timed for all.
    for group, step in ((np.flatnonzero(~contained), 1), (np.flatnonzero(contained), 10)):
        started = time.process_time()
        for n in group[::step]:
            follows[n] = max(entails(rows[n], each) for each in references(rows[n]))
        theirs += (time.process_time() - started) * len(group) / max(1, len(group[::step]))
    share = column(cells, lambda cell: cell["signals"].get("overlap", 0))
    odds = WEIGHTS["intercept"] + WEIGHTS["overlap"] * share + WEIGHTS["entailment"] * column(follows, log_odds)
    passes = contained | ((odds >= 0) & ((share >= 0.5) | (follows >= LEAST_TO_OVERTURN)))
    wrong, baseline = errors(rows, cells).mean(), (passes != accepted(rows)).mean()
    print(f"\n{name}, {len(rows)} answers: local {ours:.0f} CPU s, errors {wrong:.1%}")
    print(f"  the pipeline {theirs:.0f} CPU s, {theirs / ours:.1f} times as long, errors {baseline:.1%}")
    return theirs >= 3 * ours and wrong <= baseline + 0.005


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--local", action="store_true", help="also run --model local")
    parser.add_argument("--facts", action="store_true", help="give the gold as a fact, and not as references")
    parser.add_argument("--fit", action="store_true", help="print the weights for --model local")
    parser.add_argument("--speed", metavar="SET", help="only time --model local, on this file of the folder")
    parser.add_argument("--workspace", help="keep the scores and the model's cache here")
    options = parser.parse_args()
    paths = sorted(options.folder.glob(f"{options.speed or '*'}.jsonl"))
    if not (sets := {path.stem: [*map(json.loads, path.read_bytes().splitlines())] for path in paths}):
        sys.exit(f"{options.folder} has no such answers; name a folder of JSONL files.")
    if options.speed:
        sys.exit(not speed(options.speed, sets[options.speed]))
    judges, met, read = ["checks", *["local"] * (options.local or options.fit)], [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in sets.items():
            judged = {each: scored(name, rows, each, options.workspace or folder, options.facts) for each in judges}
            met.append(report(name, rows, judged))
            read += judged.get("local", [])
    if options.fit:
        fit([row for rows in sets.values() for row in rows], read)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
