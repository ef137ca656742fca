"""What `make demo` runs: the example table through the three jobs, with no model and no key.

It stores everything in the folder that is its argument, by default build/demo.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import fill

import judge

TABLE = Path(__file__).parent / "table" / "answers.csv"
COLUMNS = {"score": "simulated_expert", "comment": "simulated_comment"}
FAULTS = {
    "facts": "The right figure is missing",
    "distractors": "An outdated figure is given",
    "reference": "Few words of the reference",
    "regex": "The article is not cited",
    "empty_answer": "The answer is empty",
}

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "build/demo")
folder.mkdir(parents=True, exist_ok=True)

scored = judge.score(TABLE, workspace=folder, rubric="correct", replace=True)
run, answers = scored["run"], len(scored["cells"])
print(f"1. Score      {answers} synthetic answers of a help desk, by code checks alone", flush=True)

judge.import_scores(TABLE, run, workspace=folder, rater="simulated", columns=COLUMNS)
agreement = judge.agree(run, workspace=folder)
print("2. Calibrate  by a SIMULATED expert's verdicts on a random third of them", flush=True)

losses = judge.explain(run, workspace=folder)["points_lost"]
command = [sys.executable, "-m", "judge", "report", run, "--workspace", folder, "--show-gold", "--json"]
report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
print("3. Report     who is best, whether to trust the judge, and what went wrong")

print("\nRank  System  Judge alone  Calibrated  95% interval")
for row in report["ranking"]:
    print("{rank:>4}  {name:<6}  {judge_mean:>11.1f}  {value:>10.1f}  {low:.1f} to {high:.1f}".format(**row))

print("\n" + fill(f"Trust in the judge: {agreement['trust']}. {agreement['verdict']}", 80))

print("\nCommonest faults, by the checks")
for loss in sorted((each for each in losses if each["kind"] != "criterion"), key=lambda each: -each["cells"]):
    systems = ", ".join(f"{system} {count}" for system, count in loss["by_system"].items())
    print(f"{loss['cells']:>4}  {FAULTS.get(loss['name'], loss['name']):<28}  {systems}")

print(f"\nReport: {os.path.relpath(report['out'])}")
print(f"Browse: .venv/bin/judge serve --workspace {folder}")
