"""CPU time and peak memory of the figures, beside those of an earlier commit in the same run.

    python benchmarks/figures.py [--rows 50000] [--against afcd960] [--only report]

The earlier commit comes from git, and builds the workspaces. Each side then gets a copy in its own stored format.
"large" is two runs with `--rows` rows in all, and "many" is 30 runs of 100 rows. Experts scored 100 rows of each
large run, and 20 of each small one.
"""

import argparse
import csv
import io
import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MANY = [f"week{number}" for number in range(30)]
COMMANDS = {
    "estimate": ("large", "estimate", "a", "b"),
    "compare": ("large", "compare", "a", "b"),
    "report, HTML": ("large", "report", "a", "b"),
    "report, XLSX": ("large", "report", "a", "b", "--out", "report.xlsx"),
    "report of 30 runs": ("many", "report", *MANY),
}
PAGES = {
    "calibration page": ("large", "/calibration?run=a&run=b", ""),
    "home page after a save, large": ("large", "/runs?wait=1", "a"),
    "home page after a save, 30 runs": ("many", "/runs?wait=1", MANY[0]),
}
BUILD = """
import sys, judge
for run in sys.argv[1:]:
    judge.score(f"{run}.jsonl")
    judge.import_scores(f"{run}.csv", run, rater="anna", scale=(0, 100))
"""
# Prints the CPU time of one request. With a run, the page is read once, and then again after a score is saved in it.
PAGE = """
import sys, time
from pathlib import Path
from starlette.testclient import TestClient
from judge.llm import ModelOptions
from judge.service.app import build_service
from judge.service.tokens import Tokens
from judge.workspace import Workspace
address, run = sys.argv[1:]
app = build_service(Workspace(Path.cwd()), Tokens(Path.cwd()), ModelOptions())
with TestClient(app, base_url="http://localhost") as client:
    client.get(address if run else "/upload").raise_for_status()
    if run:
        scores = [{"task_id": "Q1", "rater": "boris", "total": 50}]
        client.post(f"/api/v1/runs/{run}/scores", json={"scores": scores}).raise_for_status()
    start = time.process_time()
    client.get(address).raise_for_status()
    print(time.process_time() - start)
"""


def write_run(folder, name, rows, labels):
    chance, verdicts = random.Random(name), []
    with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
        for number in range(rows):
            is_right = chance.random() < 0.7
            answer = f"The count is {1000 + number + (not is_right)}, by {name}'s source {chance.randrange(10**6)}."
            row = {"task_id": f"Q{number}", "question": f"What is count {number}?", "answer": answer}
            file.write(json.dumps(row | {"gold": {"facts": {"count": 1000 + number}}}) + "\n")
            verdicts.append((row["task_id"], 100 * (is_right != (chance.random() < 0.1))))
    with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("task_id", "score"), *chance.sample(verdicts, labels)])


def run(source, folder, *words):
    """The CPU seconds, peak megabytes and output of Python, with the package at `source`."""
    environment = os.environ | {"PYTHONPATH": str(source), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    process = subprocess.Popen([sys.executable, *words], cwd=folder, env=environment, stdout=subprocess.PIPE)
    with process.stdout:
        output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{words[:4]} failed in {folder}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def prepare(scratch, commit, rows):
    archive = subprocess.run(["git", "archive", commit, "judge"], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(scratch / "source", filter="data")
    for name, runs, size, labels in (("large", "ab", rows // 2, 100), ("many", MANY, 100, 20)):
        (folder := scratch / "before" / name).mkdir(parents=True)
        for each in runs:
            write_run(folder, each, size, labels)
        run(scratch / "source", folder, "-c", BUILD, *runs)
        run(ROOT, shutil.copytree(folder, scratch / "now" / name), "-m", "judge", "estimate", runs[0])  # Migrates it.


def measure(source, folder, name):
    if name in COMMANDS:
        workspace, *words = COMMANDS[name]
        return run(source, folder / workspace, "-m", "judge", *words)[:2]
    workspace, *words = PAGES[name]
    _, megabytes, output = run(source, folder / workspace, "-c", PAGE, *words)
    return float(output), megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--against", default="afcd960")
    parser.add_argument("--only", default="", help="The jobs whose name has this text.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        prepare(scratch := Path(name), options.against, options.rows)
        print(f"job | CPU s, {options.against} | now | ratio | peak MB, {options.against} | now | ratio")
        for job in (job for job in (*COMMANDS, *PAGES) if options.only in job):
            before, now = measure(scratch / "source", scratch / "before", job), measure(ROOT, scratch / "now", job)
            pairs = (f"{old:.4g} | {new:.4g} | {new / old:.2f}" for old, new in zip(before, now, strict=True))
            print(job, *pairs, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
