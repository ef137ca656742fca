"""Failure modes: how often a rate's interval covers the truth, and what a model finds in RAGTruth.

    python benchmarks/modes.py                                          # coverage, in simulation
    python benchmarks/modes.py --calls-out FILE [--replies FILE...]     # RAGTruth

RAGTruth takes two rounds: one call finds the modes, then each answer is asked about them. Replies are OpenAI batch
output; give every file of them each time. The answers are those of faithfulness.py, with people's verdicts and notes.
"""

import argparse
import json
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
from faithfulness import DATA, SHOWN, draw, models, show_errors

import judge
from judge.alignment import tag_modes
from judge.analysis import explain_runs
from judge.importing import import_answers
from judge.llm import CallFiles
from judge.stats import CellArrays, complete
from judge.workspace import Store, Workspace

CELLS, TICKS = 1200, 100
RATES = (0.05, 0.1, 0.2, 0.4)
# The share that each tags of the cells that have the mode, and of those that do not.
TAGGERS = {"poor": (0.6, 0.15), "timid": (0.4, 0.01), "useless": (0.3, 0.3), "good": (0.9, 0.03)}


def coverage(draws: int) -> None:
    """Each draw is a new run of three systems and a new sample, fitted as `estimate` fits a mode."""
    random, (systems, tasks) = np.random.default_rng(0), np.divmod(np.arange(CELLS), CELLS // 3)
    print(f"{CELLS} cells, {TICKS} ticks, {draws} draws. Tagger, rate: coverage overall and by system; width; errors")
    for (name, (recall, false_alarms)), rate in product(TAGGERS.items(), RATES):
        results = []
        for _ in range(draws):
            truth = random.random(CELLS) < rate * (0.5 + systems / 2)
            tags = (random.random(CELLS) < np.where(truth, recall, false_alarms)).astype(float)
            ticks = np.where(random.permutation(CELLS) < TICKS, truth, np.nan)
            cells = CellArrays(tags[:, None], ticks, systems, tasks, [], None, tags)
            run = complete(cells, np.full(CELLS, TICKS / CELLS), np.full(CELLS, np.nan), (0, 1))
            whole, parts = run.mean(), [(run.only(systems == n).mean(), truth[systems == n].mean()) for n in range(3)]
            covered = whole.low <= truth.mean() <= whole.high, np.mean([f.low <= t <= f.high for f, t in parts])
            results.append([*covered, whole.width, abs(whole.value - truth.mean()), abs(tags.mean() - truth.mean())])
        overall, by_system, width, error, raw = np.mean(results, axis=0)
        print(f"{name}, {rate:.0%}: {overall:.1%}, {by_system:.1%}; {width:.1%}; {error:.1%}, the tags alone {raw:.1%}")


def ragtruth(data: Path, files: CallFiles) -> None:
    rows = draw(data, tuning=False)
    with tempfile.TemporaryDirectory() as folder:
        workspace, people = Workspace(folder), Path(folder, "people.jsonl")
        import_answers(workspace, [{key: row[key] for key in SHOWN} for row in rows], "ragtruth", [], "faithful")
        scores = ({"task_id": row["task_id"], "score": row["human"], "comment": row["comment"]} for row in rows)
        people.write_text("\n".join(map(json.dumps, scores)), "utf-8")
        judge.import_scores(people, "ragtruth", workspace=folder, rater="people")
        tag_modes(workspace, ["ragtruth"], models(files), lambda *_: None)
        found = explain_runs(Store(workspace.database), ["ragtruth"], examples=len(rows))
    print(f"{files.finish().to_ask} calls to ask. People failed {found.failures} of {found.cells} answers.")
    # The types are "Evident" or "Subtle", then "Conflict" or "Baseless Info".
    types = {row["task_id"]: {span["type"].partition(" ")[2] for span in row["spans"]} for row in rows}
    for name, count in Counter(name for own in types.values() for name in own).most_common():
        print(f"  {name}: {count} answers, {count / len(rows):.0%}")
    for mode in found.modes:
        beside = Counter(name for cell in mode.examples for name in types[cell.task_id] or ["no span"])
        print(f"\n{mode.name}: {mode.count} answers, {mode.rate.value or 0:.0%}\n  {mode.definition}")
        print(f"  people's spans in them: {dict(beside.most_common())}")
    if tagged := {cell.task_id for mode in found.modes for cell in mode.examples}:
        print(f"\nFailures that no mode explains: {len(found.unexplained)}")
        failed = np.array([row["human"] == "fail" for row in rows])
        show_errors("any mode against any span", failed, np.array([row["task_id"] in tagged for row in rows]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--calls-out", type=Path, metavar="FILE")
    parser.add_argument("--replies", type=Path, nargs="+", default=[])
    parser.add_argument("--draws", type=int, default=1000)
    given = parser.parse_args()
    if not given.calls_out and not given.replies:
        return coverage(given.draws)
    if not given.data.is_file():
        parser.error(f"{given.data} is not there; name RAGTruth's answers.jsonl with --data")
    ragtruth(given.data, CallFiles(given.calls_out, given.replies))


if __name__ == "__main__":
    main()
