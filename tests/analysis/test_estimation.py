import numpy as np
import pytest

from judge.analysis import Metric, compare, estimate, load_figures, load_scores, sample_runs
from judge.errors import InputError


def unjudged(bench, run, count):
    return [bench.verdict(run, f"R{900 + n}", 0, status="unjudged", final_score=None) for n in range(count)]


@pytest.mark.parametrize(("lacking", "rank"), [(2, 1), (3, None)])
def test_a_few_unscored_cells_widen_the_interval_and_keep_the_rank(bench, lacking, rank):
    for run, share, count in (("better", 0.8, lacking), ("worse", 0.5, 0)):
        scored = [bench.verdict(run, f"R{900 + n}", share) for n in range(count, 40)]
        bench.save([*unjudged(bench, run, count), *scored])
    better, worse = load_figures(bench.store, ["worse", "better"]).ranking
    assert (better.name, better.rank, worse.rank) == ("better", rank, 2)
    assert (better.low, better.high) == pytest.approx((80 - 2 * lacking, 80 + lacking / 2))


def test_any_test_of_the_score_is_a_metric(bench):
    truth = bench.lenient_run("demo")
    bench.totals(dict(list(truth.items())[:40]))
    found = estimate(load_scores(bench.store, ["demo"]), Metric("pass", lambda scores: scores >= 60))
    assert found.interval.low < np.mean([total >= 60 for total in truth.values()]) < found.interval.high < 0.5


def test_a_verdict_s_signals_narrow_the_estimate(bench):
    truth = {f"R{n:03}": total for n, total in enumerate(np.random.default_rng(0).integers(20, 80, 100).tolist())}
    widths = []
    for run, sha256, weight in (("deaf", "a" * 64, 0), ("told", "b" * 64, -0.01)):
        bench.save(
            [bench.verdict(run, task, 0.5, signals={"doubt": weight * truth[task]}) for task in truth], sha256=sha256
        )
        bench.totals(dict(list(truth.items())[:30]), run)
        widths.append(estimate(load_scores(bench.store, [run])).interval.width)
    assert widths[1] < 0.7 * widths[0]


def test_criteria_have_intervals_where_only_experts_scored(cli, bench):
    rows = [(n, system, "fluency", low + n % 3) for n in range(30) for system, low in (("a", 1), ("b", 3))]
    bench.load([("task_id", "system", "criterion", "score"), *rows], "rated", rater="anna", scale=(1, 5))
    criteria = cli.json("report", "rated", "--workspace", bench.root)["criteria"]
    a, b = criteria["a"]["fluency"], criteria["b"]["fluency"]
    assert (a["value"], b["value"], a["basis"]) == (2, 4, "experts")
    assert a["low"] < 2 < a["high"] < b["low"]


def versions(bench, size, changed, gain):
    """Two runs that differ in their first answers, where the second is better by `gain`; and the true totals."""
    random, truth = np.random.default_rng(0), {}
    quality, missed = random.uniform(30, 70, size), random.normal(0, 8, size)
    for run in ("old", "new"):
        is_new = (np.arange(size) < changed) & (run == "new")
        totals = quality + is_new * random.normal(gain, 3, size)
        outputs = [{"gold_sha256": "card", "output_sha256": f"{each}"} for each in is_new]
        bench.save([bench.verdict(run, f"R{n:03}", (totals[n] + missed[n]) / 100, **outputs[n]) for n in range(size)])
        truth[run] = {f"R{n:03}": round(total, 1) for n, total in enumerate(totals)}
    return truth


def score(bench, truth, cells):
    for run in truth:
        bench.totals({cell.task_id: truth[run][cell.task_id] for cell in cells if cell.run == run}, run)


def test_a_paired_sample_skips_identical_answers_and_bounds_the_gap_by_the_rest(bench):
    truth = versions(bench, 200, 50, 20)
    cells = sample_runs(bench.store, ["old", "new"], 40, paired=True, experts=["anna", "boris"], seed=0).cells
    old, new = ([(cell.task_id, cell.experts) for cell in cells if cell.run == run] for run in truth)
    assert old == new and len(old) == 20 and max(old)[0] < "R050"
    score(bench, truth, cells)
    lead = compare(*map(estimate, load_scores(bench.store, ["new", "old"]).by_run.values()))
    assert 0 < lead.low < 5 < lead.high < 10 and lead.value == pytest.approx(5, abs=1)
    with pytest.raises(InputError, match="two runs"):
        sample_runs(bench.store, ["old"], 10, paired=True)


def test_an_unsettled_gap_says_what_it_lacks(cli, bench):
    truth, words = versions(bench, 200, 200, 3), ("compare", "old", "new", "--workspace", bench.root)
    score(bench, truth, sample_runs(bench.store, list(truth), 24, seed=0).cells)
    found = cli.json(*words)
    assert found["could_be_chance"] and not found["difference"]["more_tasks"] and "--paired" in found["conclusion"]
    score(
        bench,
        truth,
        sample_runs(bench.store, list(truth), found["difference"]["more_labels"], paired=True, seed=0).cells,
    )
    assert not cli.json(*words)["could_be_chance"]

    for run, shares in (("few", [0.5] * 8), ("more", [0.9, 0.2] * 4)):
        bench.save([bench.verdict(run, f"R{n}", share) for n, share in enumerate(shares)])
    gap = cli.json("compare", "few", "more", "--workspace", bench.root)["difference"]
    assert gap["more_labels"] == 0 and 150 < gap["more_tasks"] < 600
