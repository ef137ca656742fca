import numpy as np
import openpyxl
import pytest

import judge
from judge.analysis import load_scores
from judge.analysis.labels import labels_of
from judge.analysis.metrics import Metric
from judge.workspace import ExpertScore


def test_verdicts_beside_points_count_for_the_pass_rate_and_not_for_the_mean(cli, bench):
    bench.lenient_run("demo", size=12)

    def label(score, *flags):
        cells = cli.json("sample", "demo", "-n", 3, *flags, "--workspace", bench.root)["cells"]
        bench.store.add_expert_scores(
            ExpertScore(**cell, rater="a", raw_score=score, final_score=score, is_verdict=bool(flags)) for cell in cells
        )
        table = load_scores(bench.store, ["demo"])
        found = labels_of(table).scores, labels_of(table, Metric("pass", lambda scores: scores >= 75)).scores
        return [sorted(each[~np.isnan(each)]) for each in found]

    assert label(100, "--pass-fail") == [[100] * 3] * 2
    assert label(80) == [[80] * 3, [80] * 3 + [100] * 3]


def verdicts_in(counts):
    return sum(counts[name] for name in ("both", "neither", "judge_only", "experts_only"))


@pytest.mark.parametrize("words", [("fail", "pass"), (0, 1)])
def test_verdicts_beside_points_change_no_statistic_of_points_and_are_counted_apart(cli, bench, words):
    truth = bench.lenient_run("demo", size=60)
    bench.totals(dict(list(truth.items())[:30]))

    def figures():
        found = cli.json("agree", "demo", "--workspace", bench.root)
        (ranked,) = judge.ranking("demo", workspace=bench.root)["ranking"]
        return found["pass_fail"], [
            found["total"],
            found["trust"],
            found["decisions"],
            ranked["value"],
            ranked["trust"],
        ]

    counts, before = figures()
    assert counts is None
    bench.totals({task: words[total >= 50] for task, total in truth.items()}, rater="boris")
    counts, after = figures()
    assert after == before and load_scores(bench.store, ["demo"]).summary.basis != "experts"
    assert verdicts_in(counts) == 60
    assert counts["both"] + counts["experts_only"] == sum(each >= 50 for each in truth.values())
    shown = cli("agree", "demo", "--workspace", bench.root).stdout
    assert "Pass or fail" in shown and "against the experts' mean" in shown


def test_a_sheets_verdicts_may_be_ones_and_zeros_and_are_never_points(cli, bench):
    here, path = ("--workspace", bench.root), bench.root / "sheet.xlsx"
    rows = "".join(f"\n{n},Answer {n},Answer {n}" for n in range(9))
    judge.score(bench.file("id,answer,reference" + rows, "t.csv"), workspace=bench.root)
    bench.totals({"0": 60, "1": 70}, "t")
    cli("sample", "t", "-n", 4, "--pass-fail", "--experts", "boris", "--out", path, *here)

    def filled(*values, code=0):
        book = openpyxl.load_workbook(path)
        for row, value in enumerate(values, 2):
            book.active.cell(row, 4, value)
        book.save(path)
        return cli.json("import", "scores", path, "--as", "expert", *here, code=code)

    assert "the verdict is 75" in filled(75, code=2)["error"]
    filled(1, 0, "pass", 100)
    found = cli.json("agree", "t", *here)
    assert (found["total"]["n"], found["pass_fail"]["both"], verdicts_in(found["pass_fail"])) == (2, 3, 4)


def test_a_verdict_on_an_exact_answer_is_its_score(bench):
    judge.score(bench.file("id,answer,expected\n1,Lima,Lima\n2,Quito,", "t.csv"), workspace=bench.root)
    bench.totals({"1": "pass", "2": "pass"}, "t")
    assert [each.is_verdict for each in bench.store.expert_scores("t")] == [False, True]
