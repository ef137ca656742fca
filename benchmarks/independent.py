"""Scores of sound, flawed and reworded work that our generator did not write.

    python benchmarks/independent.py                      # by checks alone
    python benchmarks/independent.py --calls-out FILE     # the judge's calls, in an order that hides the runs
    python benchmarks/independent.py --replies FILE       # checks alone, beside a model's replies

Replies are OpenAI batch output.
The data set is not part of the repository. Its work and its labels are a language model's.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from statistics import fmean

from judge.llm import CallFiles, ModelOptions
from judge.scoring import GOOD_SCORE, ScoreOptions, score_run
from judge.workspace import Verdict, Workspace

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "independent"
RUNS = ("sound", "flawed", "reworded")
# The data set's notes call this cell unsound: it flips a sign that the prompt fixed.
UNSOUND = ("reworded", "C001")
# Too few sources are a flaw, but the recommendation stands.
SAME_DECISION = {"sources short"}

Cells = dict[tuple[str, str], Verdict]


def score(workspace: Workspace, files: CallFiles | None) -> Cells:
    """With `files` nothing is sent, and the address only names the calls."""
    models = ModelOptions(("openai/reader",), "http://127.0.0.1:9/v1", files=files) if files else None
    scorings = (score_run(workspace, run, ScoreOptions(models, store=False)) for run in RUNS)
    return {(each.run, each.task_id): each for scoring in scorings for each in scoring.verdicts}


def report(title: str, cells: Cells, flaws: dict[str, dict[str, str]]) -> None:
    scores = {key: cell.final_score for key, cell in cells.items() if cell.final_score is not None}
    sound = [key for key in cells if key[0] != "flawed" and key != UNSOUND]
    decisive = [("flawed", task) for task, flaw in flaws.items() if flaw["kind"] not in SAME_DECISION]
    failing = {key: [each for each in cells[key].findings if each.status == "fail"] for key in sound}

    def count(what: str, among: list[tuple[str, str]], missed: list[tuple[str, str]]) -> None:
        names = ", ".join(f"{run}/{task}" for run, task in missed)
        print(f"  {what}: {len(among) - len(missed)} of {len(among)}" + (f"; not {names}" if missed else ""))

    print(f"\n{title}: {len(scores)} of {len(cells)} cells scored")
    for run in RUNS:
        if own := [value for key, value in scores.items() if key[0] == run]:
            print(f"  {run}: mean {fmean(own):.1f}, from {min(own):.1f} to {max(own):.1f}")
    count("sound cells with no failed finding", sound, [key for key in sound if failing[key]])
    count("sound cells at 75 or more", sound, [key for key in sound if scores.get(key, 0) < GOOD_SCORE])
    count(
        "flaws that change the decision, below 75", decisive, [k for k in decisive if scores.get(k, 100) >= GOOD_SCORE]
    )
    capped = sum("critical_fabrication" in cell.rules for cell in cells.values())
    print(f"  capped for a fabrication: {capped}; with something unread: {sum(bool(c.unread) for c in cells.values())}")
    for task, flaw in flaws.items():
        row = (f"{scores[run, task]:6.1f}" if (run, task) in scores else "     -" for run in RUNS)
        print(f"  {task} {' '.join(row)}  {flaw['kind']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--calls-out", type=Path)
    parser.add_argument("--replies", type=Path)
    given = parser.parse_args()
    if not (given.data / "flaws.json").is_file():
        parser.error(f"{given.data} holds no flaws.json; name the data set with --data")
    flaws = json.loads((given.data / "flaws.json").read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(shutil.copytree(given.data, Path(folder, "data"))))
        replies = [given.replies] if given.replies else []
        if replies or given.calls_out:
            judged = score(workspace, files := CallFiles(given.calls_out, replies))
            print(f"Calls still to ask: {files.finish().to_ask}")
        report("Checks alone", score(workspace, None), flaws)
        if replies:
            report("With a language model's replies", judged, flaws)


if __name__ == "__main__":
    main()
