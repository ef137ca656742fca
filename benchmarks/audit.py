"""How many planted slips the audit brings to the top, beside a ranking by the raw gap.

    python benchmarks/audit.py ../shared/data/hanna --scale 1 5 --judge ChatGPT/p1 --judge Beluga-13B/p2

Each draw takes 100 cells with the mean of people's ratings as one expert's score, and moves 8 of the scores by 40% of
the scale, up or down at random where both fit. The bias adds a quarter of the scale to the judge's scores.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from ranking import RUN, imported

from judge.analysis import audit_runs, load_scores
from judge.workspace import ExpertScore, Store, Verdict

SCORES, SLIPS, SLIP, BIAS, TOP = 100, 8, 0.4, 0.25, 10


def one_draw(table, verdicts, root, random):
    """For the audit and for the raw gap: the share of the slips in the top ten, and of scored cells queued."""
    low, high = table.info.scale
    rows = random.choice(np.flatnonzero(~np.isnan(table.experts - table.judged)), SCORES, replace=False)
    scores, step = table.experts[rows], SLIP * (high - low)
    for at, score in enumerate(scores[:SLIPS]):
        scores[at] = random.choice([moved for moved in (score - step, score + step) if low <= moved <= high])
    keys = [table.keys[row] for row in rows]
    store = Store(root / "judge.duckdb")
    store.save_scoring(table.info, table.judge.model_copy(update={"config": {}}), verdicts)
    store.add_expert_scores(
        [
            ExpertScore(**key._asdict(), rater="people", final_score=score)
            for key, score in zip(keys, scores, strict=True)
        ]
    )
    queues = [[cell.key for cell in audit_runs(store, [RUN], gap=gap).cells] for gap in (None, 20)]
    return [(len({*queue[:TOP]} & {*keys[:SLIPS]}) / SLIPS, len(queue) / SCORES) for queue in queues]


def recorded(table, bias):
    low, high = table.info.scale

    def moved(score):
        return float(min(score + bias * (high - low), high))

    return [
        Verdict(
            **table.keys[row]._asdict(),
            status="scored",
            final_score=moved(table.judged[row]),
            components={name: moved(own[row]) for name, own in table.components.items() if not np.isnan(own[row])},
        )
        for row in np.flatnonzero(~np.isnan(table.judged))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, nargs=2, required=True)
    parser.add_argument("--judge", action="append", required=True)
    parser.add_argument("--draws", type=int, default=30)
    options = parser.parse_args()
    print("| judge | bias | slips in the top ten | queued | by the raw gap: slips | queued |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        store = imported(options.folder, Path(folder), options.judge, tuple(options.scale))
        for judge in options.judge:
            table = load_scores(store, [RUN], judge)
            for bias in (0, BIAS):
                verdicts, random = recorded(table, bias), np.random.default_rng(0)
                roots = (Path(tempfile.mkdtemp(dir=folder)) for _ in range(options.draws))
                means = np.mean([one_draw(table, verdicts, root, random) for root in roots], axis=0).ravel()
                print(f"| {judge} | {bias:.0%} | " + " | ".join(f"{each:.0%}" for each in means) + " |", flush=True)


if __name__ == "__main__":
    main()
