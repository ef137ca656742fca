"""The `checks` judge on real short answers that people have judged, beside normalised containment.

python benchmarks/answers.py [FOLDER] [--half development|held-out] [--list]

FOLDER holds JSONL files whose rows have `question`, `answer`, `gold` and `human` (pass or fail). Questions fall into
two halves by a hash of their text. The checks were mended against the development half only. Exits with 1 where a
target is missed. `--list` prints the proved failures that people accepted.
"""

import argparse
import json
import re
import string
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parents[2] / "shared" / "data" / "answers"
HALVES = ("development", "held-out")


class Answer(NamedTuple):
    row: dict
    accepted: bool  # by people
    contained: bool  # by the baseline
    status: str
    proved: bool


def normalised(text):
    """As SQuAD's scorer does it: lower case, with no punctuation and no articles."""
    text = str(text).lower().translate(str.maketrans("", "", string.punctuation))
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", text).split())


def spellings(row):
    return [each for value in row["gold"]["facts"].values() for each in (value if isinstance(value, list) else [value])]


def is_numeric(row):
    """Every gold answer has a figure in it. This is told without our own reading of numbers."""
    return all(re.search(r"\d", str(each)) for each in spellings(row))


def is_plain_number(row):
    return all(re.fullmatch(r"[$€£]?\d[\d,.]*%?", str(each)) for each in spellings(row))


def half_of(row):
    return HALVES[zlib.crc32(row["question"].lower().encode()) % 2]


def scored(rows):
    """Through the product's own way in: a table of answers, scored as a run."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "answers.jsonl"
        lines = (
            {"task_id": str(number), "prompt": row["question"], "answer": row["answer"], "gold": row["gold"]}
            for number, row in enumerate(rows)
        )
        table.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
        command = [sys.executable, "-c", "from judge.cli import main; main()", "score", table, "--json"]
        done = subprocess.run([*command, "--workspace", folder], stdout=subprocess.PIPE, check=False)
        cells = {cell["task_id"]: cell for cell in json.loads(done.stdout)["cells"]}
    for number, row in enumerate(rows):
        contained = any(normalised(each) in normalised(row["answer"]) for each in spellings(row))
        # An empty answer is a proved zero before any check is run.
        found = [(f["status"], f["proved"]) for f in cells[str(number)]["findings"] if f["check"] == "facts"]
        yield Answer(row, row["human"] == "pass", contained, *(found[0] if found else ("fail", True)))


def share(count, total):
    return f"{count} of {total} ({count / total:.1%})" if total else "none"


def report(name, answers):
    proved = [each for each in answers if each.status == "fail" and each.proved]
    accepted = [each for each in answers if each.accepted]
    numeric = [each for each in answers if is_numeric(each.row) and not each.accepted]
    unfair = sum(each.accepted for each in proved)
    caught = sum(each.status == "fail" and each.proved for each in numeric)
    # An `unknown` gives no score, and is counted as an error whatever people said.
    errors = sum(each.status != ("pass" if each.accepted else "fail") for each in answers)
    baseline = sum(each.contained != each.accepted for each in answers)
    print(f"\n{name}: {len(answers)} answers")
    print(f"  proved failures that people accepted    {share(unfair, len(proved))}")
    print(f"  accepted answers with a proved failure  {share(unfair, len(accepted))}")
    print(f"  wrong numeric answers proved wrong      {share(caught, len(numeric))}")
    plain = [each.status == "fail" and each.proved for each in numeric if is_plain_number(each.row)]
    print(f"    where the gold is a plain number      {share(sum(plain), len(plain))}")
    unfairly = [each.accepted for each in proved if is_plain_number(each.row)]
    print(f"    and of those proofs, people accepted  {share(sum(unfairly), len(unfairly))}")
    print(f"  errors of `checks`                      {share(errors, len(answers))}", end="")
    print(f", {sum(each.status == 'unknown' for each in answers)} of them `unknown`")
    print(f"  errors of normalised containment        {share(baseline, len(answers))}")
    return {
        "at most 2% of proved failures were accepted": unfair <= 0.02 * len(proved),
        "at least 85% of wrong numeric answers are proved wrong": caught >= 0.85 * len(numeric),
        "fewer errors than containment": errors < baseline,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--half", choices=HALVES)
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    lines = [line for path in sorted(options.folder.glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    if not (rows := [row for row in map(json.loads, lines) if options.half in (None, half_of(row))]):
        sys.exit(f"{options.folder} has no answers; name a folder of JSONL files.")
    answers, missed = list(scored(rows)), False
    for half in [options.half] if options.half else HALVES:
        for target, is_met in report(half, [each for each in answers if half_of(each.row) == half]).items():
            print(f"  {'met   ' if is_met else 'MISSED'} {target}")
            missed |= not is_met
    for each in answers if options.list else ():
        if each.accepted and each.status == "fail" and each.proved:
            print(f"{each.row['question']} | {spellings(each.row)} | {' '.join(each.row['answer'].split())[:120]}")
    sys.exit(missed)


if __name__ == "__main__":
    main()
