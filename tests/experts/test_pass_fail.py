import numpy as np

from judge.analysis import load_scores
from judge.analysis.labels import labels_of
from judge.analysis.metrics import Metric
from judge.workspace import ExpertScore


def test_verdicts_beside_points_count_for_the_pass_rate_and_not_for_the_mean(cli, bench):
    bench.lenient_run("demo", size=12)

    def label(score, *flags):
        cells = cli.json("sample", "demo", "-n", 3, *flags, "--workspace", bench.root)["cells"]
        bench.store.add_expert_scores(
            ExpertScore(**cell, rater="a", raw_score=score, final_score=score) for cell in cells
        )
        table = load_scores(bench.store, ["demo"])
        found = labels_of(table).scores, labels_of(table, Metric("pass", lambda scores: scores >= 75)).scores
        return [sorted(each[~np.isnan(each)]) for each in found]

    assert label(100, "--pass-fail") == [[100] * 3] * 2
    assert label(80) == [[80] * 3, [80] * 3 + [100] * 3]
